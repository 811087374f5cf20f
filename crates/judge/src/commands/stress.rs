//! `judge stress`

use super::replay::{self, Invocation};
use super::subject::{Kind, Subject, Target, prepare_package_validator};
use crate::built_in::InProcess;
use crate::report::stress::{Conclusion, Failure, StressReport};
use crate::{cli, report, signals};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ArgMatches;
use judge_base::events::{self, Task};
use judge_base::{files, text, workers};
use judge_engine::stress::{Budget, Counterexample, Passes, Provenance, Schedule, StressTest};
use judge_formats::contest_folder::FAILURES;
use judge_formats::problem_folder::Library;
use judge_formats::{GeneratorCall, Options};
use judge_model::{Entry, Role};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const USUAL_SECONDS: f64 = 10.0;

pub fn run(library: &Library, options: &cli::Stress, matches: &ArgMatches) -> Result<bool> {
    let subject = subject(library, options)?;
    let mut report = StressReport {
        solution: subject.solution_name()?,
        seconds: 0.0,
        seed: options.seed,
        passes: Passes::default(),
        compares_answers: true,
        interrupted: false,
        conclusion: Conclusion::Passed,
    };
    let print = |report: &StressReport| match options.judging.json {
        true => report::print_json(&report.json()),
        false => report::print(&report.text()?),
    };
    let contestant = match (build_all(&subject, options)?, &subject.kind) {
        (_, &Kind::ProblemFolder(Some(solver))) if subject.source.is_none() => {
            Box::new(InProcess(solver))
        }
        (Entry::Ready { contestant, .. }, _) => contestant,
        (Entry::Skipped(reason), _) => bail!(reason),
        (Entry::CompileError(complaint), _) => {
            return print(&StressReport {
                conclusion: Conclusion::CompileError(complaint),
                ..report
            })
            .map(|()| false);
        }
    };
    let has_own_generator =
        matches!(subject.kind, Kind::ProblemFolder(_)) && options.generator.is_none();
    let stress = StressTest {
        problem: &subject.problem,
        contestant: &*contestant,
        trusts_solver: subject.source.is_some() && options.naive.is_none(),
        schedule: if has_own_generator {
            Schedule::of(&subject.problem.parameters)
        } else {
            Schedule::Seeds
        },
        seed: options.seed,
        jobs: options.judging.jobs.count(),
    };

    let start = Instant::now();
    let found = find(&stress, &subject.kind, options, &mut report.passes)?;
    (report.seconds, report.compares_answers) =
        (start.elapsed().as_secs_f64(), stress.compares_answers());
    report.passes.warning().into_iter().for_each(events::warn);
    let Some(found) = found else {
        report.interrupted = workers::interrupted();
        if !report.interrupted {
            report.passes.emptiness().map_or(Ok(()), |cause| Err(anyhow!(cause)))?;
        }
        if !report.interrupted
            || (signals::received()
                && report.passes.passed > 0
                && report.passes.emptiness().is_none())
        {
            print(&report)?;
        }
        return workers::check_interrupt().map(|()| true);
    };

    let invocation = Invocation { options, matches };
    let mut failure = shrink(&stress, found, &invocation)?;
    // Under `--watch`, the solution that failed is no more.
    ensure!(!workers::interrupted() || signals::received(), "interrupted");
    let folder = options
        .save
        .clone()
        .unwrap_or_else(|| usual_folder(&subject))
        .components()
        .collect::<PathBuf>();
    let saved = replay::save(&failure.reduction.finding, &folder);
    failure.saved = saved.as_ref().ok().cloned();
    failure.replay = saved.is_ok().then(|| invocation.replay(&folder));
    report.interrupted = workers::interrupted();
    print(&StressReport { conclusion: Conclusion::Failed(failure.into()), ..report })?;
    saved.map(|_| false)
}

fn subject(library: &Library, options: &cli::Stress) -> Result<Subject> {
    let cli::Stress { id, judging, generator, naive, validator, input, .. } = options;
    ensure!(
        id.is_some() || judging.solution.is_some(),
        "name a solution or a problem, as in `judge stress a.cpp`"
    );
    let generator =
        generator.as_ref().map(|line| GeneratorCall::parse(line, Path::new(""))).transpose()?;
    let flags = Options {
        generator,
        naive: naive.clone(),
        validator: validator.clone(),
        shortcuts: true,
        ..judging.options()
    };
    let mut subject = Subject::new(
        id.as_ref().map(|name| Target::of(library, name)).transpose()?,
        judging,
        flags,
    )?;
    match subject.kind {
        Kind::Package if validator.is_none() => prepare_package_validator(&mut subject.problem)?,
        Kind::Package => {}
        _ => ensure!(
            subject.problem.generator.is_some() || input.is_some(),
            "this needs a generator: put a gen.py or gen.cpp beside the solution, or give --generator or --input"
        ),
    }
    Ok(subject)
}

/// The solution and the jury's programs, on all cores.
fn build_all(subject: &Subject, options: &cli::Stress) -> Result<Entry> {
    let problem = &subject.problem;
    let generator = problem.generator.as_deref().map(|it| it as &dyn Role);
    let roles = [
        problem.validator.as_deref().map(|it| it as &dyn Role),
        problem.naive.as_deref().map(|it| it as &dyn Role),
    ];
    let _task = Task::start("building", Some(1));
    let roles =
        Vec::from_iter([generator].into_iter().chain(roles).flatten().map(Some).chain([None]));
    let entries = workers::map(options.judging.jobs.count(), &roles, |_, role| match role {
        Some(role) => role.prepare().map(|_| None),
        None => subject.enter().map(Some),
    })?;
    problem.output_check.prepare()?;
    entries.into_iter().flatten().next().context("the solution is among them")
}

fn find(
    stress: &StressTest,
    kind: &Kind,
    options: &cli::Stress,
    passes: &mut Passes,
) -> Result<Option<Counterexample>> {
    let problem = stress.problem;
    if let Some(path) = &options.input {
        let invalid = || format!("{} is not a valid input", path.display());
        let input =
            problem.tidy(files::read_text(super::named_file(path))?).with_context(invalid)?;
        if let Some(validator) = &problem.validator {
            validator
                .validate(&input, &problem.loosest_arguments)?
                .map_err(|cause| anyhow!(cause))
                .with_context(invalid)?;
        }
        return stress.try_given(&input, passes);
    }
    if matches!(kind, Kind::Package) {
        let suite = problem.suite()?;
        suite
            .gap()
            .filter(|_| problem.generator.is_none())
            .map_or(Ok(()), |gap| Err(anyhow!(gap)))?;
        let found = stress.try_tests(&suite, passes)?;
        if found.is_some() || problem.generator.is_none() {
            return Ok(found);
        }
        *passes = Passes::default();
    }
    let seconds = options.seconds.or(options.cases.is_none().then_some(USUAL_SECONDS));
    stress
        .search(Budget { cases: options.cases, time: seconds.map(Duration::from_secs_f64) }, passes)
}

fn shrink(stress: &StressTest, found: Counterexample, invocation: &Invocation) -> Result<Failure> {
    let (place, cases, generated_by) = match &found.provenance {
        Provenance::Given => ("the given input".to_string(), 1, None),
        Provenance::Test(name) => (format!("the test {}", text::escape(name.as_bytes())), 1, None),
        Provenance::Generated { number, is_large, recipe, drawn } => (
            format!(
                "{}case {} (seed {})",
                if *is_large { "large " } else { "" },
                number + 1,
                stress.seed
            ),
            number + 1,
            drawn.is_none().then(|| invocation.generating(stress, recipe)).transpose()?,
        ),
    };
    let tokens_before = text::tokens(&found.finding.case.input).count();
    let reduction =
        stress.shrink(found, Duration::from_secs_f64(invocation.options.shrink_seconds))?;
    // The finding is worth saving even if its explanation is interrupted.
    let diagnosis =
        reduction.finding.explain(stress.problem, stress.contestant).unwrap_or_default();
    Ok(Failure {
        reduction,
        place,
        cases,
        tokens_before,
        diagnosis,
        generated_by,
        saved: None,
        replay: None,
    })
}

fn usual_folder(Subject { problem, kind, .. }: &Subject) -> PathBuf {
    let id = Path::new(problem.id.as_deref().unwrap_or_default());
    match (kind, id.canonicalize(), std::env::current_dir()) {
        (Kind::Beside(folder), ..) => folder.failures(),
        (Kind::Package, Ok(package), here) => {
            // Nothing is written into a package, even from inside it.
            let is_inside = here.is_ok_and(|here| here.starts_with(&package));
            let above = package.parent().filter(|_| is_inside).unwrap_or(Path::new(""));
            above.join(FAILURES).join(package.file_name().unwrap_or_default())
        }
        _ => Path::new(FAILURES).join(id),
    }
}
