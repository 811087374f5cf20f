//! Runs every solution that comes with a problem, and holds it to what is declared.

use super::{Inspection, Parting, expectation};
use crate::grade::MACHINE;
use crate::{Grade, Grader, timing};
use anyhow::{Context, Result};
use judge_base::events::Task;
use judge_base::{text, workers};
use judge_model::*;

pub struct Row {
    pub name: String,
    /// Or why it was skipped.
    pub grade: Result<Grade, String>,
    pub as_expected: bool,
}

pub struct Tried<'a> {
    pub submission: &'a Submission,
    pub grade: Result<Grade, String>,
}

/// Several at once. One that may stop at a failure has one core, so that no later test is run in vain.
/// The others take any core that is free.
pub fn try_all<'a>(
    problem: &Problem,
    suite: &Suite,
    submissions: &[&'a Submission],
    limits: Limits,
    jobs: usize,
) -> Result<Vec<Tried<'a>>> {
    let label = format!("{}: solutions", problem.id.as_deref().unwrap_or_default());
    let task = Task::start(&label, Some(submissions.len() * suite.tests.len()));
    let cores = workers::Cores::new(jobs);
    workers::map(jobs, submissions, |_, &submission| {
        let limits = Limits {
            seconds: expectation::time_margin(&submission.expectation) * limits.seconds,
            ..limits
        };
        let run_all = submission.expectation.rules().iter().any(|rule| {
            (rule.permitted.is_some() && !rule.ends_at_a_failure)
                || rule.scope.is_some()
                || !rule.except.is_empty()
        });
        let grader = Grader {
            problem,
            suite,
            jobs: if run_all || submission.expectation.is_to_pass() {
                jobs
            } else {
                (jobs / submissions.len()).max(1)
            },
            run_all,
            cores: Some(&cores).filter(|_| jobs > 1),
        };
        let entry = {
            let _shared = MACHINE.read();
            (submission.enter)(limits)?
        };
        let grade = match entry {
            Entry::Ready { contestant, .. } => {
                Ok(grader.grade(&*contestant, &task).with_context(|| submission.name.clone())?)
            }
            Entry::CompileError(complaint) => Ok(Grade::of_compile_error(complaint)),
            Entry::Skipped(reason) => Err(reason),
        };
        Ok(Tried { submission, grade: grade.map(without_cases) })
    })
}

/// A failed case may be large, and only its name is shown.
fn without_cases(mut grade: Grade) -> Grade {
    for (_, finding) in grade.first_failure.iter_mut() {
        (finding.case, finding.outcome.output) = Default::default();
    }
    grade
}

pub fn check(
    problem: &Problem,
    suite: &Suite,
    jobs: usize,
    inspection: &mut Inspection,
) -> Result<()> {
    let (mut limits, mut tried) = (problem.limits, Vec::new());
    if let Some(timing) = &problem.timing {
        let seconds;
        (seconds, tried) = timing::derive(problem, suite, timing, jobs)?;
        limits.seconds = seconds.unwrap_or(limits.seconds);
    }
    let place = |submission: &Submission| {
        problem.submissions.iter().position(|it| std::ptr::eq(it, submission))
    };
    let rest = problem
        .submissions
        .iter()
        .filter(|it| problem.timing.is_none() || !timing::is_timed_whole(it));
    tried.extend(try_all(problem, suite, &Vec::from_iter(rest), limits, jobs)?);
    tried.sort_by_key(|tried| place(tried.submission));

    inspection.time_limit = limits.seconds;
    if !tried.iter().any(|it| it.grade.is_ok() && it.submission.expectation.is_to_pass()) {
        inspection.faults.push("no accepted submission can run here".to_string());
    }
    inspection.parting = Parting::of(&tried, suite);
    for Tried { submission, grade } in tried {
        let name = text::escape(submission.name.as_bytes());
        let fault = grade.as_ref().ok().and_then(|grade| {
            expectation::breach(&submission.expectation, grade, suite, limits, problem.margins)
        });
        let excess = grade.as_ref().ok().and_then(|grade| grade.excess.as_ref());
        inspection
            .faults
            .extend(excess.map(|it| format!("{name} {}", text::escape(it.as_bytes()))));
        inspection.rows.push(Row {
            name: submission.name.clone(),
            as_expected: fault.is_none(),
            grade: match grade {
                Ok(grade) => Ok(grade.within(limits.seconds, suite)?),
                skipped => skipped,
            },
        });
        let is_slow = inspection
            .rows
            .last()
            .and_then(|row| row.grade.as_ref().ok())
            .is_some_and(|it| !it.passed_all() && !it.fails_at_any_time_limit());
        let excuse = String::from_iter(
            submission.slowness.iter().filter(|_| is_slow).map(|it| format!("; {it}")),
        );
        inspection.faults.extend(fault.map(|fault| format!("{name} {fault}{excuse}")));
    }
    Ok(())
}
