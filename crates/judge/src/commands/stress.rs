//! `judge stress`

use super::replay::{self, Invocation};
use super::subject::{self, Subject};
use crate::built_in::InProcess;
use crate::report::stress::{Conclusion, Failure, StressReport};
use crate::{cli, report, signals};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ArgMatches;
use judge_base::events::{self, Task};
use judge_base::{files, text, workers};
use judge_engine::stress::{
    Budget, Counterexample, Examples, Guessing, Passes, Provenance, Schedule, Setup, Shortcuts,
    StressTest,
};
use judge_formats::problem_folder::Library;
use judge_formats::{GeneratorCall, Options, ProblemSource, Purpose, test_folder};
use judge_guess::Guess;
use judge_model::{Contestant, Entry, Problem, Suite, Verdict};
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
    let samples = samples(&subject.problem, options)?;
    let guesses = samples.as_ref().map(|it| guesses(&subject.problem, it, options)).transpose()?;
    let mut report = StressReport {
        solution: subject.solution_name()?,
        seconds: 0.0,
        seed: options.seed,
        passes: Passes::default(),
        compares_answers: true,
        interrupted: false,
        guess: None,
        conclusion: Conclusion::Passed,
    };
    let print = |report: &StressReport| match options.judging.json {
        true => report::print_json(&report.json()),
        false => report::print(&report.text()?),
    };
    let contestant = match build_all(&subject, options)? {
        Entry::Ready { contestant, .. } => contestant,
        Entry::Skipped(reason) => bail!(reason),
        Entry::CompileError(complaint) => {
            let conclusion = Conclusion::CompileError(complaint);
            return print(&StressReport { conclusion, ..report }).map(|()| Some(false));
        }
    };
    let quick_contestant = with_shortcuts(origin, &quick, options)?;
    let quick =
        quick_contestant.as_deref().map(|contestant| Setup { problem: &quick.problem, contestant });
    let has_own_generator =
        subject.problem.generator.as_ref().is_some_and(|it| it.takes_settings());
    let mut stress = StressTest {
        plain: Setup { problem: &subject.problem, contestant: &*contestant },
        shortcuts: Shortcuts::new(quick),
        trusts_solver: subject.source.is_some() && options.naive.is_none(),
        schedule: if has_own_generator {
            Schedule::of(&subject.problem.parameters)
        } else {
            Schedule::Seeds
        },
        guessing: if options.no_guess { Guessing::Off } else { Guessing::ForShrinking },
        constants: subject.constants(),
        seed: options.seed,
        jobs: options.judging.jobs.count(),
    };
    if let Some(guesses) = &guesses {
        let guess = stress.most_readable(guesses)?;
        (stress.guessing, report.guess) = (Guessing::Search(guess), Some(guess.tight.clone()));
    }

    let start = Instant::now();
    let found = find(&stress, samples.as_ref(), options, &mut report.passes)?;
    (report.seconds, report.compares_answers) =
        (start.elapsed().as_secs_f64(), stress.compares_answers());
    let needs_no_limit =
        found.as_ref().is_some_and(|it| it.finding.outcome.verdict() != Verdict::Tle);
    if subject.problem.timing.is_some() && !needs_no_limit {
        return workers::check_interrupt().map(|()| None);
    }
    subject.note_unsettled_limit();
    report.passes.warnings().for_each(events::warn);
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
        workers::check_interrupt()?;
        ensure!(
            report.passes.large_skipped.count == 0 || report.passes.large_passed > 0,
            "no large case could be made, so the full limits went untested"
        );
        return Ok(Some(true));
    };

    let invocation = Invocation { options, matches };
    let mut failure = shrink(&stress, found, &invocation)?;
    // Under `--watch`, the solution that failed is no more.
    ensure!(!workers::interrupted() || signals::received(), "interrupted");
    let folder =
        options.save.clone().unwrap_or_else(|| origin.failures()).components().collect::<PathBuf>();
    failure.doubt = report.doubt(&failure);
    let saved = replay::save(&failure.reduction.finding, failure.doubt.as_deref(), &folder);
    let certain = failure
        .reduction
        .guessed
        .as_ref()
        .and_then(|it| it.certain.as_ref())
        .filter(|_| saved.is_ok() && guesses.is_none());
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
    print(&StressReport { conclusion: Conclusion::Failed(failure.into()), ..report })?;
    saved.map(|_| Some(false))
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

/// The tests to guess inputs from, if nothing else can make any.
fn samples(problem: &Problem, options: &cli::Stress) -> Result<Option<Suite>> {
    const WAYS: &str =
        "put an input.spec or a gen.py beside the solution, or give --generator or --input";
    if problem.generator.is_some() || options.input.is_some() || problem.is_package {
        ensure!(
            options.rules.is_empty() || problem.spec.is_some(),
            "--where needs a spec, or samples to guess one from"
        );
        return Ok(None);
    }
    ensure!(!options.no_guess, "this needs a generator: {WAYS}");
    let mut tests = problem
        .suite()
        .map_err(|cause| {
            anyhow!("this needs a generator: {WAYS}\nor else samples to guess from, but {cause:#}")
        })?
        .tests;
    for test in tests.iter().filter(|test| test.is_unanswered) {
        events::note(format!("{} has no answer, so it is not taken for a sample", test.name));
    }
    tests.retain(|test| !test.is_finding && !test.is_unanswered);
    Ok(Some(Suite::plain(tests)))
}

fn guesses(problem: &Problem, samples: &Suite, options: &cli::Stress) -> Result<Vec<Guess>> {
    let rules = cli::joined(&options.rules);
    let guesses = Examples::of_tests(problem, samples)?.guesses(rules.as_deref(), usize::MAX)?;
    events::note(format!(
        "guessing what an input is from {}",
        text::count(samples.tests.len() as u64, "sample")
    ));
    Ok(guesses)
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
    samples: Option<&Suite>,
    options: &cli::Stress,
    passes: &mut Passes,
) -> Result<Option<Counterexample>> {
    let problem = stress.plain.problem;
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
    if problem.is_package {
        let suite = problem.suite()?;
        suite
            .gap()
            .filter(|_| problem.generator.is_none())
            .map_or(Ok(()), |gap| Err(anyhow!(gap)))?;
        let found = stress.try_tests(&suite, passes)?;
        if found.is_some() || problem.generator.is_none() || problem.timing.is_some() {
            return Ok(found);
        }
        *passes = Passes::default();
    }
    if let Some(samples) = samples {
        stress.hold_naive_to(samples)?;
        if let Some(found) = stress.try_tests(samples, &mut Passes::default())? {
            return Ok(Some(found));
        }
    }
    let seconds = options.seconds.or(options.cases.is_none().then_some(USUAL_SECONDS));
    stress
        .search(Budget { cases: options.cases, time: seconds.map(Duration::from_secs_f64) }, passes)
}

fn shrink(stress: &StressTest, found: Counterexample, invocation: &Invocation) -> Result<Failure> {
    let case = |number: u64, is_large| {
        format!(
            "{}case {} (seed {})",
            if is_large { "large " } else { "" },
            number + 1,
            stress.seed
        )
    };
    let (place, cases, generated_by) = match &found.provenance {
        Provenance::Given => ("the given input".to_string(), 1, None),
        Provenance::Test(name) => (format!("the test {}", text::escape(name.as_bytes())), 1, None),
        Provenance::Drawn { number, is_large } => (case(*number, *is_large), number + 1, None),
        Provenance::Generated { number, is_large, recipe, drawn } => (
            case(*number, *is_large),
            number + 1,
            (drawn.is_none() && !stress.plain.problem.generator()?.writes_a_file())
                .then(|| invocation.generating(stress, recipe))
                .transpose()?,
        ),
    };
    let bytes_before = found.finding.case.input.len();
    let tokens_before = text::tokens(&found.finding.case.input).count();
    let reduction =
        stress.shrink(found, Duration::from_secs_f64(invocation.options.shrink_seconds))?;
    // The finding is worth saving even if its explanation is interrupted.
    let diagnosis = reduction
        .finding
        .explain(stress.plain.problem, stress.plain.contestant)
        .unwrap_or_default();
    Ok(Failure {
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
