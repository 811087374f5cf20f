//! `judge check`

use super::copies::{self, Copier};
use crate::cli::Check;
use crate::report::{self, check::CheckReport};
use crate::signals;
use anyhow::{Context, Result, ensure};
use judge_base::events::Task;
use judge_base::{files, text, workers};
use judge_engine::survey::Surveyor;
use judge_formats::problem_folder::{Library, MANIFEST, PROBLEMS, record_hashes};
use judge_formats::{Options, ProblemSource, Purpose, source};
use judge_model::Problem;
use judge_run::languages::{self, Runtime};
use std::path::{Path, PathBuf};

pub fn run(library: &Library, options: &Check) -> Result<bool> {
    signals::catch()?;
    let names = names(library, options)?;
    let (mut reports, mut errors) = (Vec::new(), Vec::new());
    for name in &names {
        match check(library, name, options) {
            Ok(report) if options.json => reports.push(report),
            Ok(report) => {
                report::print(&format!(
                    "{}{}",
                    if reports.is_empty() { "" } else { "\n" },
                    report.text()?
                ))?;
                reports.push(report);
            }
            Err(error) if names.len() == 1 || workers::interrupted() => return Err(error),
            // The rest of a contest is still worth checking.
            Err(error) => {
                errors.push(format!("{}: {error:#}", name.display()));
                report::complain("error", &errors[errors.len() - 1]);
            }
        }
    }
    match &reports[..] {
        _ if !options.json => {}
        [report] if errors.is_empty() => report::print_json(&report.json())?,
        all => report::print_json(&report::check::merged(all, &errors))?,
    }
    ensure!(
        errors.is_empty(),
        "{} could not be checked",
        text::count(errors.len() as u64, "problem")
    );
    Ok(reports.iter().all(CheckReport::passed))
}

/// With each folder of a workspace or a contest replaced by its problems.
fn names(library: &Library, options: &Check) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    if options.ids.is_empty() {
        names.extend(library.own_ids().into_iter().map(PathBuf::from));
    }
    for name in &options.ids {
        if !name.is_dir() || source::is_problem(library, name) {
            names.push(name.clone());
            continue;
        }
        let mut found = [files::entries(name)?, files::entries(&name.join(PROBLEMS))?].concat();
        found.retain(|folder| folder.join(MANIFEST).is_file());
        // Packages in a workspace are most likely its own exports.
        let found = if found.is_empty() { source::packages_in(name)? } else { found };
        ensure!(!found.is_empty(), source::no_problem_in(name));
        names.extend(found);
    }
    Ok(names)
}

/// In one pool, so that no core waits for a later step. Whatever fails here fails again in its turn.
fn build_all(problem: &Problem, jobs: usize) -> Result<()> {
    let _task = Task::start("building", Some(1));
    let mut builds: Vec<Box<dyn Fn() + Sync>> =
        vec![Box::new(|| _ = problem.output_check.prepare())];
    builds.extend(
        problem.validator.iter().map(|it| Box::new(|| _ = it.prepare()) as Box<dyn Fn() + Sync>),
    );
    let compiled = problem
        .submissions
        .iter()
        .filter(|it| languages::of(&it.path).is_none_or(|it| it.runtime != Runtime::Interpreter));
    builds.extend(
        compiled.map(|it| Box::new(|| _ = (it.enter)(problem.limits)) as Box<dyn Fn() + Sync>),
    );
    workers::map(jobs, &builds, |_, build| {
        build();
        Ok(())
    })
    .map(drop)
}

/// Writes what the problem lacks. A first suite takes a search, which is set up only then.
fn complete(origin: &dyn ProblemSource, jobs: usize) -> Result<()> {
    origin.complete(&|vacancy| {
        let problem =
            origin.problem(Purpose::Stress, &Options { shortcuts: true, ..Options::default() })?;
        let surveyor =
            Surveyor::new(&problem, copies::hints(&problem, &problem.suite()?)?, None, 1, jobs)?;
        surveyor.propose(&problem.within(Some(vacancy.demands)), vacancy)
    })
}

fn check(library: &Library, name: &Path, options: &Check) -> Result<CheckReport> {
    let flags = Options { time_limit: options.time_limit, ..Options::default() };
    if options.record {
        complete(&*source::open_problem(library, name)?, options.jobs.count())?;
    }
    let origin = source::open_problem(library, name)?;
    let mut problem = origin.problem(Purpose::Check, &flags)?;
    build_all(&problem, options.jobs.count())?;
    problem.prepare_validator()?;
    let manifest = origin.folder().map(|folder| folder.join(MANIFEST));
    let time_limit_origin = match problem.timing {
        Some(_) => Some("derived from the submissions"),
        None => problem.is_package.then_some("as stated"),
    };
    let manifest = options
        .record
        .then(|| manifest.context("--record needs a problem folder of your own"))
        .transpose()?;
    problem.output_check.prepare()?;
    let mut suite = problem.suite()?;
    let mut inspection =
        judge_engine::check::inspect(&problem, &mut suite, options.record, options.jobs.count())?;
    manifest.iter().try_for_each(|manifest| record_hashes(manifest, &suite))?;
    if !inspection.rows.is_empty() {
        let copy =
            Copier { origin: &*origin, problem: &problem }.counted_solver(&mut inspection.notes)?;
        judge_engine::check::assess(
            &problem,
            &suite,
            copy.as_ref(),
            options.jobs.count(),
            &mut inspection,
        )?;
    }
    let subtasks = suite.subtasks().iter().map(|subtask| subtask.name.clone()).collect();
    Ok(CheckReport { id: problem.id.unwrap_or_default(), subtasks, time_limit_origin, inspection })
}
