//! Signs that the jury's own programs are wrong, though they agree with each other.

use crate::Finding;
use crate::stress::undefined::is_undefined;
use anyhow::Result;
use judge_base::events::Task;
use judge_base::{text, workers};
use judge_model::*;
use std::time::Duration;

const PROBED_TESTS: usize = 6;
const JUNK: [(&str, &[u8]); 2] = [("an empty output", b""), ("a garbled output", b"#?! 9x \"-\n")];
/// A debug build is slow, so it gets this many of the larger tests, and this long for each.
const DEBUGGED_LARGE_TESTS: usize = 4;
const DEBUG_PATIENCE: Duration = Duration::from_secs(2);

fn earns_something(ruling: &Ruling) -> bool {
    match ruling.points {
        Some(Points::Share(points) | Points::Absolute(points)) => points > 0.0,
        None => ruling.fault.is_none() && ruling.next_pass.is_none(),
    }
}

/// `tests` are in the order of their sizes.
pub fn of_the_checker(problem: &Problem, tests: &[&Test]) -> Result<Vec<String>> {
    let OutputCheck::Checker(checker) = &problem.output_check else { return Ok(Vec::new()) };
    let mut notes = Vec::new();
    for (what, output) in JUNK {
        for test in tests.iter().step_by(tests.len() / (2 * PROBED_TESTS) + 1).take(PROBED_TESTS) {
            let case = test.load(problem)?;
            if output.is_empty() && case.answer().trim_ascii().is_empty() {
                continue;
            }
            let name = text::escape(test.name.as_bytes());
            notes.push(match checker.check(&case, output) {
                Ok(ruling) if earns_something(&ruling) => {
                    format!("the checker accepts {what} on the test {name}")
                }
                Ok(_) => continue,
                Err(cause) => format!("on {what} for the test {name}, {cause:#}"),
            });
            workers::check_interrupt()?;
            break;
        }
    }
    for test in tests.iter().filter(|it| it.is_sample && it.arguments.most_passes.is_none()) {
        let case = test.load(problem)?;
        let shown = test.shown.as_ref().unwrap_or(&case).answer();
        if let Ok(Ruling { fault: Some(cause), points: None, .. }) = checker.check(&case, shown) {
            let name = text::escape(test.name.as_bytes());
            notes.push(format!(
                "the checker rejects the answer of {name}, which a statement shows: {cause}"
            ));
        }
    }
    Ok(notes)
}

/// Of a package's accepted submissions only the first is tried, as it may have dozens.
pub fn of_accepted_solutions(
    problem: &Problem,
    tests: &[&Test],
    jobs: usize,
) -> Result<Vec<String>> {
    let accepted = problem.submissions.iter().filter(|it| it.expectation.is_to_pass());
    let accepted = Vec::from_iter(accepted.take(if problem.is_package { 1 } else { usize::MAX }));
    let _task = Task::start("looking for undefined behaviour", Some(1));
    let notes = workers::map(jobs, &accepted, |_, submission| {
        let name = text::escape(submission.name.as_bytes());
        let Entry::Ready { contestant, .. } = (submission.enter)(problem.limits)? else {
            return Ok(None);
        };
        let debug = match contestant.may_be_undefined().then(|| contestant.debug_build()) {
            Some(Ok(Some(debug))) => debug,
            Some(Err(cause)) if !workers::must_stop() => {
                return Ok(Some(format!("{name} is not tried with sanitizers: {cause:#}")));
            }
            _ => return Ok(None),
        };
        for (place, test) in tests.iter().enumerate() {
            let case = test.load(problem)?;
            if case.input.len() > NAIVE_BYTES && place + DEBUGGED_LARGE_TESTS < tests.len() {
                continue;
            }
            let conditions = Conditions { patience: Some(DEBUG_PATIENCE), ..Conditions::default() };
            let finding = Finding {
                outcome: problem.output_check.attempt(&*debug, &case, conditions)?,
                case,
            };
            if let Some(cause) = finding.outcome.cause.as_ref().filter(|_| is_undefined(&finding)) {
                let test = text::escape(test.name.as_bytes());
                return Ok(Some(format!(
                    "{name} has undefined behaviour on the test {test}: {cause}"
                )));
            }
        }
        Ok(None)
    })?;
    Ok(notes.into_iter().flatten().collect())
}
