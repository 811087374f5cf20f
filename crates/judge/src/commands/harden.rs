//! `judge harden`

use super::copies::{self, Copier};
use super::suspects;
use crate::cli::Harden;
use crate::report::harden::HardenReport;
use crate::{report, signals};
use anyhow::{Context, Result, ensure};
use judge_base::{events, files, lock, workers};
use judge_engine::harden::Hardening;
use judge_engine::stress::Examples;
use judge_formats::problem_folder::Library;
use judge_formats::{Options, ProblemSource, Purpose, source, test_folder};
use judge_model::{Case, Problem};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub fn run(library: &Library, options: &Harden) -> Result<bool> {
    signals::catch()?;
    let (start, origin) = (Instant::now(), &*source::open_problem(library, &options.id)?);
    let folder = options.save.clone().or(origin.fixtures());
    let folder = folder
        .context("this problem is only read, so name a folder for the new tests with --save")?;
    let (problem, quick) = (open(origin, options, false)?, open(origin, options, true)?);
    ensure!(
        problem.validator.is_some(),
        "a new test has to be valid, so this needs a validator or --spec"
    );
    problem.solver()?;
    let suite = problem.suite()?;
    suite.require_whole()?;
    let guess = || Examples::of_tests(&problem, &suite.tests)?.guess(None);
    let guess = problem.generator.is_none().then(guess).transpose()?;
    if guess.is_some() {
        events::note("guessing what an input is from the tests; the validator has the last word");
    }
    let drafts = Drafts::new(&folder);
    // A folder of sources is told by its name alone, which at worst lets a second run go further.
    let sources = problem
        .submissions
        .iter()
        .flat_map(|it| [it.name.clone().into(), std::fs::read(&it.path).unwrap_or_default()]);
    let hardening = Hardening {
        sources: files::hash(sources),
        problem: &problem,
        quick: &quick,
        suite: &suite,
        saved: saved(&problem, options)?,
        guess: guess.as_ref(),
        keep: &|case| drafts.add(case),
        start,
        time: Duration::from_secs_f64(options.seconds),
        seed: options.seed,
        jobs: options.jobs.count(),
    };

    let pool = hardening.pool(copies::hints(&problem, &suite)?)?;
    let suspects = suspects::gather(Copier { origin, problem: &problem }, &hardening, &pool)?;
    let hardened = hardening.run(&suspects.all, &pool)?;
    let added = hardened.cases.iter().map(|case| test_folder::add(case, &folder, "hardened"));
    let added = added.collect::<Result<_>>()?;
    drafts.remove()?;
    let report = HardenReport { suspects: &suspects, added, hardened };
    match options.json {
        true => report::print_json(&report.json())?,
        false => report::print(&report.text()?)?,
    }
    workers::check_interrupt()?;
    Ok(report.passed())
}

fn open(origin: &dyn ProblemSource, options: &Harden, shortcuts: bool) -> Result<Problem> {
    let flags = Options { spec: options.spec.clone(), shortcuts, ..Options::default() };
    let mut problem = origin.problem(Purpose::Stress, &flags)?;
    judge_engine::timing::recall(&mut problem)?;
    judge_engine::timing::settle(&mut problem, options.jobs.count())?;
    problem.prepare_validator()?;
    Ok(problem)
}

/// What earlier runs put into the folder of `--save`.
fn saved(problem: &Problem, options: &Harden) -> Result<Vec<Case>> {
    let Some(folder) = options.save.as_ref().filter(|it| it.is_dir()) else {
        return Ok(Vec::new());
    };
    let arguments = || problem.loosest_arguments.clone();
    let tests = test_folder::fixtures(folder, false)?;
    tests.iter().map(|test| Ok(Case { arguments: arguments(), ..test.load(problem)? })).collect()
}

/// Each finding is a test from the moment it is made, until the few that are needed replace them all.
struct Drafts<'a> {
    folder: &'a Path,
    /// An earlier run that was cut short may have left drafts, and those are tests by now.
    earlier: Vec<PathBuf>,
    inputs: Mutex<Vec<PathBuf>>,
}

impl Drafts<'_> {
    fn new(folder: &Path) -> Drafts<'_> {
        Drafts {
            folder,
            earlier: files::tree(folder).unwrap_or_default(),
            inputs: Mutex::default(),
        }
    }

    fn add(&self, case: &Case) -> Result<()> {
        let mut inputs = lock(&self.inputs);
        let input = test_folder::add(case, self.folder, "found")?;
        if !inputs.contains(&input) && !self.earlier.contains(&input) {
            inputs.push(input);
        }
        Ok(())
    }

    fn remove(&self) -> Result<()> {
        let inputs = lock(&self.inputs);
        let mut paths =
            inputs.iter().flat_map(|input| [input.clone(), input.with_extension("ans")]);
        Ok(paths.try_for_each(std::fs::remove_file)?)
    }
}
