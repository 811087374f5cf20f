//! `judge stress`

use super::doubts;
use super::replay::{self, Invocation};
use super::samples::Samples;
use super::subject::{self, Subject};
use crate::built_in::InProcess;
use crate::report::stress::{Conclusion, Failure, StressReport};
use crate::{cli, report, signals};
use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use judge_base::events::{self, Task};
use judge_base::{files, text, workers};
use judge_engine::search::{Budget, Counterexample, Coverage, Provenance, Skip};
use judge_engine::stress::{Guessing, Setup, Shortcuts, StressTest, objectives};
use judge_formats::problem_folder::Library;
use judge_formats::{GeneratorCall, Options, ProblemSource, Purpose, test_folder};
use judge_model::{Contestant, Entry, Verdict};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const USUAL_SECONDS: f64 = 10.0;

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
    let (subject, quick) = (subject(origin, options, false)?, subject(origin, options, true)?);
    let samples = Samples::of(&subject.problem, options)?;
    ensure!(
        options.rules.is_empty() || subject.problem.spec.is_some() || !samples.guesses.is_empty(),
        "--where needs a spec, or samples to guess one from"
    );
    let mut report = StressReport::new(subject.solution_name()?, options.seed);
    let contestant = match build_all(&subject, options)? {
        Entry::Ready { contestant, .. } => contestant,
        Entry::Skipped(reason) => bail!(reason),
        Entry::CompileError(complaint) => {
            report.conclusion = Conclusion::CompileError(complaint);
            return print(&report, options).map(|()| Some(false));
        }
    };
    let quick_contestant = with_shortcuts(origin, &quick, options)?;
    let quick =
        quick_contestant.as_deref().map(|contestant| Setup { problem: &quick.problem, contestant });
    let mut stress = StressTest {
        plain: Setup { problem: &subject.problem, contestant: &*contestant },
        shortcuts: Shortcuts::new(quick),
        trusts_solver: subject.source.is_some() && options.naive.is_none(),
        guessing: if options.no_guess { Guessing::Off } else { Guessing::ForShrinking },
        constants: subject.constants(),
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
    let found = find(&stress, &samples, options, &mut report.coverage)?;
    report.seconds = start.elapsed().as_secs_f64();
    report.read = subject.problem.doubt.as_ref().and(subject.problem.spec.clone());
    report.compares_answers = stress.compares_answers();
    report.takes_any_answer = subject.problem.output_check.takes_any_answer();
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
            report_a_failure(report, origin, &stress, &samples, found, &invocation)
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

fn report_a_failure(
    mut report: StressReport,
    origin: &dyn ProblemSource,
    stress: &StressTest,
    samples: &Samples,
    found: Counterexample,
    invocation: &Invocation,
) -> Result<()> {
    let options = invocation.options;
    let mut failure = shrink(stress, found, invocation)?;
    // Under `--watch`, the solution that failed is no more.
    ensure!(!workers::interrupted() || signals::received(), "interrupted");
    let folder =
        options.save.clone().unwrap_or_else(|| origin.failures()).components().collect::<PathBuf>();
    failure.doubt = doubts::of(stress, &failure, &report.coverage, samples)?;
    let saved = replay::save(&failure.reduction.finding, failure.doubt.as_deref(), &folder);
    let certain = failure.reduction.guessed.as_ref().and_then(|it| it.certain.as_ref());
    let certain = certain.filter(|_| saved.is_ok() && report.guess.is_none());
    failure.also_saved = certain.map(|finding| replay::save(finding, None, &folder)).transpose()?;
    failure.saved = saved.as_ref().ok().cloned();
    failure.replay = saved.is_ok().then(|| invocation.replay(&folder));
    if let Some(fixtures) = origin.fixtures().filter(|_| options.keep) {
        ensure!(
            failure.doubt.is_none() && !failure.reduction.flaky,
            "a case that is in doubt is not kept; see {}",
            folder.display()
        );
        let kept = test_folder::add(&failure.reduction.finding.case, &fixtures, "stress")?;
        events::note(format!("kept as {}", kept.display()));
    }
    report.interrupted = workers::interrupted();
    report.conclusion = Conclusion::Failed(failure.into());
    print(&report, options)?;
    saved.map(drop)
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

fn find(
    stress: &StressTest,
    samples: &Samples,
    options: &cli::Stress,
    coverage: &mut Coverage,
) -> Result<Option<Counterexample>> {
    let problem = stress.plain.problem;
    if let Some(path) = &options.input {
        let invalid = || format!("{} is not a valid input", path.display());
        let input =
            problem.tidy(files::read_text(super::named_file(path))?).with_context(invalid)?;
        let validity =
            problem.validator.as_ref().map(|it| it.validate(&input, &problem.loosest_arguments));
        if let Some(Err(cause)) = validity.transpose()? {
            // A reading may be narrower than its statement, so it refuses nothing that the user gives.
            ensure!(problem.doubt.is_some(), "{}: {cause}", invalid());
            events::warn(format!("by the statement as it was read, {}: {cause}", invalid()));
        }
        return stress.try_given(&input, coverage);
    }
    if problem.is_package {
        let suite = problem.suite()?;
        if problem.generator.is_none() {
            suite.require_whole()?;
        }
        suite.left_out.iter().for_each(events::warn);
        let found = stress.try_tests(&suite.tests, coverage)?;
        if found.is_some() || problem.generator.is_none() || problem.timing.is_some() {
            return Ok(found);
        }
        *coverage = Coverage::default();
    }
    if let Some(found) = samples.try_first(stress)? {
        return Ok(Some(found));
    }
    let seconds = options.seconds.or(options.cases.is_none().then_some(USUAL_SECONDS));
    let budget = Budget { cases: options.cases, time: seconds.map(Duration::from_secs_f64) };
    let objective =
        |input: &_, finding: &_, coverage: &_| match (&problem.doubt, &problem.validator) {
            (Some(doubt), _) => objectives::any_read_failure(doubt, finding, coverage),
            (None, Some(_)) => objectives::any_valid_failure(input, finding, coverage),
            (None, None) => objectives::any_failure(input, finding, coverage),
        };
    match stress.search(budget, &objective, coverage)? {
        None if !workers::interrupted() => samples.try_last(stress),
        found => Ok(found),
    }
}

fn shrink(stress: &StressTest, found: Counterexample, invocation: &Invocation) -> Result<Failure> {
    let (large, number) = (if found.turn.is_large { "large " } else { "" }, found.turn.number + 1);
    let (place, cases) = match &found.provenance {
        Provenance::Given => ("the given input".to_string(), 1),
        Provenance::Test(name) => (format!("the test {}", text::escape(name.as_bytes())), 1),
        Provenance::Drawn | Provenance::Generated { .. } => {
            (format!("{large}case {number} (seed {})", stress.seed), number)
        }
    };
    let generated_by = match &found.provenance {
        Provenance::Generated { recipe, drawn: None }
            if !stress.plain.problem.generator()?.writes_a_file() =>
        {
            Some(invocation.generating(stress, recipe)?)
        }
        _ => None,
    };
    let stored = matches!(found.provenance, Provenance::Test(_) | Provenance::Given)
        .then(|| found.finding.case.input.clone());
    let bytes_before = found.finding.case.input.len();
    let tokens_before = text::token_count(&found.finding.case.input);
    let reduction =
        stress.shrink(found, Duration::from_secs_f64(invocation.options.shrink_seconds))?;
    // The finding is worth saving even if its explanation is interrupted.
    let diagnosis = reduction
        .finding
        .explain(stress.plain.problem, stress.plain.contestant)
        .unwrap_or_default();
    Ok(Failure {
        is_new: stored.as_ref() != Some(&reduction.finding.case.input),
        reduction,
        place,
        cases,
        tokens_before,
        bytes_before,
        output_check: stress.plain.problem.output_check.clone(),
        doubt: None,
        also_saved: None,
        diagnosis,
        generated_by,
        saved: None,
        replay: None,
    })
}
