//! The time limits that would part the accepted solutions from the slow ones.

use super::solutions::Tried;
use judge_model::{Expectation, Suite, Verdict};

#[derive(Clone, Copy)]
pub struct Parting {
    /// The longest run that has to pass.
    pub accepted_seconds: f64,
    /// The least in which a slow solution gets through what it is to fail. A run that was stopped
    /// counts as it stood, so the true figure may be higher.
    pub slow_seconds: f64,
}

fn is_to_be_slow(expectation: &Expectation) -> bool {
    let only_slow = |verdicts: &Option<Vec<Verdict>>| verdicts.as_deref() == Some(&[Verdict::Tle]);
    matches!(expectation, Expectation::Exactly(Verdict::Tle, _))
        || expectation
            .rules()
            .iter()
            .any(|rule| only_slow(&rule.overall) || only_slow(&rule.required))
}

impl Parting {
    pub(super) fn of(tried: &[Tried], suite: &Suite) -> Option<Parting> {
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for Tried { submission, grade } in tried {
            let Ok(grade) = grade else { continue };
            let slowest = grade.slowest().map(|test| test.outcome.seconds);
            if submission.expectation.is_to_pass() {
                passing.extend(slowest);
            } else if is_to_be_slow(&submission.expectation)
                && !grade.tests.iter().any(|it| it.outcome.is_idle())
            {
                failing.extend(slowest);
                for subtask in suite.subtasks().into_iter().filter(|_| grade.verdict != Verdict::Ac)
                {
                    let own = grade
                        .tests
                        .iter()
                        .filter(|test| subtask.tests().any(|(index, _)| index == test.index));
                    let slowest = own.map(|test| test.outcome.seconds).reduce(f64::max);
                    match grade
                        .groups
                        .iter()
                        .find(|it| it.name == subtask.name)
                        .map(|it| it.verdict)
                    {
                        Some(Verdict::Ac) => passing.extend(slowest),
                        Some(Verdict::Tle) => failing.extend(slowest),
                        _ => {}
                    }
                }
            }
        }
        Some(Parting {
            accepted_seconds: passing.into_iter().reduce(f64::max)?,
            slow_seconds: failing.into_iter().reduce(f64::min)?,
        })
    }
}
