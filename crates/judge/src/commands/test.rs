//! `judge test`

use super::subject::{self, Subject};
use crate::cli::Test;
use crate::report::{self, test::TestReport};
use anyhow::{Context, Result, bail};
use judge_base::events::{self, Task};
use judge_base::{cache, files};
use judge_engine::stress::undefined::Rechecked;
use judge_engine::{Finding, Grade, Grader};
use judge_formats::contest_folder::ContestFolder;
use judge_formats::problem_folder::Library;
use judge_formats::{Purpose, test_folder};
use judge_model::{Conditions, Contestant, Entry, Origin, Problem, Suite, Verdict};
use std::path::{Path, PathBuf};

const INPUT: &str = "input";

pub fn run(library: &Library, options: &Test) -> Result<bool> {
    let targets = match options {
        Test { id: Some(name), .. } => vec![Some(name.clone())],
        Test { tests: Some(_), .. } => vec![None],
        Test { judging, .. } if judging.solution.is_some() => {
            bail!("name a problem, or a folder with --tests")
        }
        _ => match ContestFolder::lone_solution(library.root.is_some())? {
            Some(solution) => vec![Some(solution)],
            None => library.ids().iter().map(|id| Some(PathBuf::from(id))).collect(),
        },
    };
    let mut reports = Vec::new();
    for target in targets {
        let origin = subject::open(library, target.as_deref(), &options.judging)?;
        let flags = options.judging.options();
        let mut subject = Subject::new(&*origin, Purpose::Test, &options.judging, &flags)?;
        let mut report = judge(&subject, options)?;
        if subject.problem.timing.is_some() && !report.grade.fails_at_any_time_limit() {
            judge_engine::timing::settle(&mut subject.problem, options.judging.jobs.count())?;
            report = judge(&subject, options)?;
        }
        subject.note_unsettled_limit();
        if !options.judging.json {
            report::print(if reports.is_empty() { "" } else { "\n" })?;
            report::print(&report.text()?)?;
        }
        reports.push(report);
    }
    match &reports[..] {
        _ if !options.judging.json => {}
        [report] => report::print_json(&report.json())?,
        all => report::print_json(&report::test::merged(all))?,
    }
    Ok(reports.iter().all(|report| report.grade.passed_all() && report.unjudged.is_empty()))
}

fn suite(Subject { problem, .. }: &Subject, options: &Test) -> Result<Suite> {
    let suite = options
        .tests
        .as_ref()
        .map_or_else(|| problem.suite(), |folder| subject::tests_under(folder, problem))?;
    // A score that leaves a test out would not be the problem's.
    suite.require_whole().map(|()| suite)
}

/// A saved case of undefined behaviour fails until that is mended, though the usual build passes it.
fn rechecked(
    plain: Box<dyn Contestant>,
    problem: &Problem,
    suite: &Suite,
) -> Result<Box<dyn Contestant>> {
    let is_marked = |test: &&judge_model::Test| matches!(&test.origin, Origin::Files { input, .. } if files::exists(&input.with_extension(test_folder::UNDEFINED)));
    let marked = suite.tests.iter().filter(|_| plain.may_be_undefined()).filter(is_marked);
    let inputs = marked.map(|test| Ok(test.load(problem)?.input)).collect::<Result<Vec<_>>>()?;
    let debug = if inputs.is_empty() {
        None
    } else {
        plain.debug_build().context("a saved case needs the debug build")?
    };
    Ok(match debug {
        Some(debug) => Box::new(Rechecked { plain, debug, inputs }),
        None => plain,
    })
}

/// For a crash on an input that comes on the standard stream.
fn debugger_line(
    problem: &Problem,
    contestant: &dyn Contestant,
    finding: &Finding,
) -> Result<Option<String>> {
    if finding.outcome.verdict() != Verdict::Re
        || problem.output_check.is_interactive()
        || problem.files.input.is_some()
    {
        return Ok(None);
    }
    // A debug build that fails has been warned of. One that is lacking may be the contestant itself.
    let Ok(debug) = contestant.debug_build() else { return Ok(None) };
    let contestant = debug.as_deref().unwrap_or(contestant);
    if contestant.debugger(Path::new(INPUT)).is_none() {
        return Ok(None);
    }
    let input = cache::unpack(&[(INPUT.into(), &finding.case.input)])?.join(INPUT);
    Ok(contestant.debugger(&input).map(report::shell::line))
}

fn judge(subject: &Subject, options: &Test) -> Result<TestReport> {
    let (problem, solution) = (&subject.problem, subject.solution_name()?);
    problem.output_check.prepare()?;
    let (mut suite, mut unanswered, mut unjudged) =
        (suite(subject, options)?, Vec::new(), Vec::new());
    if suite.tests.iter().any(|test| test.is_unanswered) {
        unanswered.extend(suite.tests.extract_if(.., |test| test.is_unanswered));
        suite = Suite::plain(suite.tests);
    }
    let grader = Grader {
        problem,
        suite: &suite,
        jobs: options.judging.jobs.count(),
        run_all: options.all,
        cores: None,
    };
    let mut debugger = None;
    let (grade, warnings, diagnosis) = match subject.enter()? {
        Entry::Ready { contestant, warnings } => {
            let contestant = match options.debug {
                true => {
                    contestant.debug_build()?.context("--debug needs a source in C, C++ or Rust")?
                }
                false => rechecked(contestant, problem, &suite)?,
            };
            let grade =
                grader.grade(&*contestant, &Task::start(&solution, Some(suite.tests.len())))?;
            // A package is judged as its contest was, and `--tests` may go past the limits on purpose.
            if let Some((name, Finding { case, .. })) = &grade.first_failure
                && problem.id.is_some()
                && !problem.is_package
                && options.tests.is_none()
            {
                let validity =
                    problem.require_valid(&problem.tidy(case.input.clone())?, &case.arguments);
                validity.with_context(|| format!("the test {name}"))?;
            }
            for test in &unanswered {
                let outcome = contestant.run(&test.load(problem)?, Conditions::default())?;
                unjudged.push((test.name.clone(), outcome));
            }
            let diagnosis = grade
                .first_failure
                .as_ref()
                .map(|(_, finding)| finding.explain(problem, &*contestant, false));
            if let Some((_, finding)) = &grade.first_failure {
                debugger = debugger_line(problem, &*contestant, finding)?;
            }
            (grade, warnings, diagnosis.transpose()?.flatten())
        }
        Entry::CompileError(complaint) => (Grade::of_compile_error(complaint), Vec::new(), None),
        Entry::Skipped(reason) => bail!(reason),
    };
    judge_base::workers::check_interrupt()?;
    grade
        .excess
        .iter()
        .for_each(|it| events::warn(format!("the package is at fault: the solution {it}")));
    let (limits, output_check) = (problem.limits, problem.output_check.clone());
    Ok(TestReport {
        problem: problem.id.clone(),
        solution,
        path: subject.source.as_ref().map(|it| it.path.clone()),
        debugger,
        limits,
        output_check,
        grade,
        unjudged,
        warnings,
        diagnosis,
    })
}
