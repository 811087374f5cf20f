//! `judge stress`

mod doubts;
mod failure;
mod finding;
mod replay;
mod samples;

use self::replay::Invocation;
use self::samples::Samples;
use super::subject::{self, Subject};
use crate::built_in::InProcess;
use crate::report::stress::{Conclusion, StressReport};
use crate::{cli, report, signals};
use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use judge_base::events::{self, Task};
use judge_base::workers;
use judge_engine::search::Skip;
use judge_engine::stress::{Builds, Guessing, Setup, Shortcuts, StressTest};
use judge_formats::problem_folder::Library;
use judge_formats::{GeneratorCall, Options, ProblemSource, Purpose};
use judge_model::{Contestant, Entry, Verdict};
use std::path::Path;
use std::time::Instant;

pub fn run(library: &Library, options: &cli::Stress, matches: &ArgMatches) -> Result<bool> {
    ensure!(
        options.id.is_some() || options.judging.solution.is_some(),
        "name a solution or a problem, as in `judge stress a.cpp`"
    );
    let origin = subject::open(library, options.id.as_deref(), &options.judging)?;
    ensure!(
        !options.keep || origin.fixtures().is_some(),
        "--keep needs a problem folder of your own"
    );
    if let Some(passed) = run_on(&*origin, options, matches)? {
        return Ok(passed);
    }
    judge_engine::timing::settle(
        &mut subject(&*origin, options, false)?.problem,
        options.judging.jobs.count(),
    )?;
    run_on(&*origin, options, matches)?.context("the package changed while it was timed")
}

/// `None` if the result depends on a time limit that is still to be derived.
fn run_on(
    origin: &dyn ProblemSource,
    options: &cli::Stress,
    matches: &ArgMatches,
) -> Result<Option<bool>> {
    let mut subject = subject(origin, options, false)?;
    let mut quick = self::subject(origin, options, true)?;
    let samples = Samples::of(&subject.problem, options)?;
    ensure!(
        options.rules.is_empty() || subject.problem.spec.is_some() || !samples.guesses.is_empty(),
        "--where needs a spec, or samples to guess one from"
    );
    let mut report = StressReport::new(&subject.problem, subject.solution_name()?, options.seed);
    let start = Instant::now();
    let contestant = match build_all(&subject, options)? {
        Entry::Ready { contestant, .. } => contestant,
        Entry::Skipped(reason) => bail!(reason),
        Entry::CompileError(complaint) => {
            report.conclusion = Conclusion::CompileError(complaint);
            return print(&report, options).map(|()| Some(false));
        }
    };
    let building = start.elapsed();
    let quick_contestant = with_shortcuts(origin, &quick, options)?;
    report.has_tests_alone = samples.let_tests_answer_alone(&mut subject)?
        && samples.let_tests_answer_alone(&mut quick)?;
    let builds = Builds::of(&*contestant, options.cases.is_some());
    let quick =
        quick_contestant.as_deref().map(|contestant| Setup { problem: &quick.problem, contestant });
    let mut stress = StressTest {
        plain: Setup { problem: &subject.problem, contestant: &*contestant },
        shortcuts: Shortcuts::new(quick),
        trusts_solver: subject.source.is_some() && options.naive.is_none(),
        guessing: if options.no_guess { Guessing::Off } else { Guessing::ForShrinking },
        hints: samples.hints(&subject)?,
        builds: Some(&builds),
        is_in_debug: false,
        seed: options.seed,
        jobs: options.judging.jobs.count(),
    };
    let witness = samples.witness(&stress)?;
    if !samples.guesses.is_empty() {
        let guess = stress.most_readable(&samples.guesses, witness.as_ref())?;
        stress.guessing = Guessing::Search {
            guess,
            allows_empty_answers: samples.has_empty_answer,
            witness: witness.as_ref(),
        };
        report.guess = Some(guess.tight.clone());
    }

    let start = Instant::now();
    let (stress, found) = finding::find(stress, &samples, options, building, &mut report.coverage)?;
    report.seconds = start.elapsed().as_secs_f64();

    report.compares_answers = stress.compares_answers() && !report.has_tests_alone;

    report.has_searched =
        options.input.is_none() && (subject.problem.generator.is_some() || report.guess.is_some());
    let needs_no_limit =
        found.as_ref().is_some_and(|it| it.finding.outcome.verdict() != Verdict::Tle);
    if subject.problem.timing.is_some() && !needs_no_limit {
        return workers::check_interrupt().map(|()| None);
    }
    subject.note_unsettled_limit();
    report.coverage.warnings().for_each(events::warn);
    match found {
        None => report_a_pass(report, options).map(|()| Some(true)),
        Some(found) => {
            let invocation = Invocation { options, matches };
            failure::report(report, origin, &stress, &samples, found, &invocation)
                .map(|()| Some(false))
        }
    }
}

fn print(report: &StressReport, options: &cli::Stress) -> Result<()> {
    match options.judging.json {
        true => report::print_json(&report.json()),
        false => report::print(&report.text()?),
    }
}

fn report_a_pass(mut report: StressReport, options: &cli::Stress) -> Result<()> {
    report.interrupted = workers::interrupted();
    let evidence = report.coverage.require_evidence();
    // Under `--watch`, an interrupt that is no signal means that the solution has changed.
    if evidence.is_ok() && (!report.interrupted || signals::received()) {
        print(&report, options)?;
    }
    workers::check_interrupt()?;
    evidence?;
    ensure!(
        report.coverage.skipped(&[Skip::Unmade]) == 0 || report.coverage.large_passed > 0,
        "no large case could be made, so the full limits went untested"
    );
    Ok(())
}

fn subject(origin: &dyn ProblemSource, options: &cli::Stress, shortcuts: bool) -> Result<Subject> {
    let cli::Stress { judging, generator, naive, validator, spec, rules, .. } = options;
    let generator =
        generator.as_ref().map(|line| GeneratorCall::parse(line, Path::new(""))).transpose()?;
    let flags = Options {
        generator,
        naive: naive.clone(),
        validator: validator.clone(),
        spec: spec.clone(),
        rules: cli::joined(rules),
        shortcuts,
        ..judging.options()
    };
    let mut subject = Subject::new(origin, Purpose::Stress, judging, &flags)?;
    subject.problem.prepare_validator()?;
    Ok(subject)
}

/// The solution and the jury's programs, on all cores.
fn build_all(subject: &Subject, options: &cli::Stress) -> Result<Entry> {
    let _task = Task::start("building", Some(1));
    let roles = Vec::from_iter(subject.problem.stress_roles().into_iter().map(Some).chain([None]));
    let entries = workers::map(options.judging.jobs.count(), &roles, |_, role| match role {
        Some(role) => role.prepare().map(|_| None),
        None => subject.enter().map(Some),
    })?;

    entries.into_iter().flatten().next().context("the solution is among them")
}

/// The solution as it runs with shortcuts, if any program has one.
fn with_shortcuts(
    origin: &dyn ProblemSource,
    quick: &Subject,
    options: &cli::Stress,
) -> Result<Option<Box<dyn Contestant>>> {
    if let (None, Some(row)) = (&quick.source, super::compiled_solver(origin, &quick.problem)) {
        return Ok(Some(Box::new(InProcess(row.solver))));
    }
    let has_one = quick.source.as_ref().is_some_and(|source| source.takes_shortcut())
        || quick.problem.stress_roles().iter().any(|role| role.takes_shortcut());
    Ok(match has_one.then(|| build_all(quick, options)).transpose()? {
        Some(Entry::Ready { contestant, .. }) => Some(contestant),
        _ => None,
    })
}
