//! Programs may start faster when linked statically or forked, but then may also behave otherwise.
//! So a shortcut only ever passes a case: each failure is run again the plain way, as some of the
//! other cases are, and at the first disagreement all shortcuts are dropped.

use super::StressTest;
use super::attempt::{AnswerFrom, Attempt, NoAnswer};
use crate::Finding;
use anyhow::Result;
use judge_base::{events, workers};
use judge_model::{Contestant, Problem};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A solution that fails only sometimes gets this many chances to fail the plain way too.
const CHANCES: usize = 5;

/// A problem and a solution, with their programs set to start in one way.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub problem: &'a Problem,
    pub contestant: &'a dyn Contestant,
}

#[derive(Default)]
pub struct Shortcuts<'a> {
    quick: Option<Setup<'a>>,
    dropped: AtomicBool,
}

impl<'a> Shortcuts<'a> {
    /// `None` if no program has a shortcut.
    pub fn new(quick: Option<Setup<'a>>) -> Shortcuts<'a> {
        Shortcuts { quick, dropped: AtomicBool::new(false) }
    }

    /// Whether dropped or not.
    pub(super) fn offered(&self) -> Option<Setup<'a>> {
        self.quick
    }

    pub(super) fn quick(&self) -> Option<Setup<'a>> {
        self.quick.filter(|_| !self.dropped.load(Relaxed))
    }

    pub(super) fn drop_all(&self) {
        if !self.dropped.swap(true, Relaxed) {
            events::note(
                "a quick start changed a result, so programs now start as in `judge test`",
            );
        }
    }
}

/// Whether a case is run the plain way even if it would pass.
pub fn is_audited(case: u64) -> bool {
    [1, 4, 8, 16, 64].contains(&case) || case.is_multiple_of(256)
}

impl<'a> StressTest<'a> {
    pub(super) fn fastest(&self) -> Setup<'a> {
        self.shortcuts.quick().unwrap_or(self.plain)
    }

    /// Any failure, of the solution or of the jury, is that of the plain setup.
    pub(super) fn confirmed(&self, attempt: Attempt, is_audit: bool) -> Result<Finding> {
        let Some(quick) = self.shortcuts.quick().filter(|_| !is_audit) else {
            return self.run(self.plain, attempt);
        };
        let is_paced = matches!(attempt.answer_from, AnswerFrom::Paced(_));
        let attempt = match self.run(quick, attempt) {
            Ok(finding) if finding.outcome.cause.is_none() || self.is_mute_on_a_guess(&finding) => {
                return Ok(finding);
            }
            // The solution may have used up the time, and the jury has shown that it can answer.
            Ok(_) => {
                let answer_from = if is_paced { AnswerFrom::Naive } else { attempt.answer_from };
                Attempt { answer_from, answer_by: None, ..attempt }
            }
            // On drawn inputs this is common, and decides nothing.
            Err(error) if is_paced && error.is::<NoAnswer>() => return Err(error),
            Err(error) if workers::until(attempt.answer_by, workers::must_stop) => {
                return Err(error);
            }
            Err(_) => attempt,
        };
        let mut plain = self.run(self.plain, attempt)?;
        // A time near the limit varies by itself.
        for _ in 1..if plain.outcome.close_call { 1 } else { CHANCES } {
            if plain.outcome.cause.is_none() {
                plain = self.run(self.plain, attempt)?;
            }
        }
        if plain.outcome.cause.is_none() && !plain.outcome.close_call {
            self.shortcuts.drop_all();
        }
        Ok(plain)
    }

    /// Does some work of the jury's with shortcuts, and again without if that did not `succeed`.
    pub(super) fn quickly<T>(
        &self,
        work: impl Fn(&'a Problem) -> Result<T>,
        succeeded: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let Some(quick) = self.shortcuts.quick() else { return work(self.plain.problem) };
        if let Some(result) = work(quick.problem).ok().filter(&succeeded) {
            return Ok(result);
        }
        work(self.plain.problem)
    }
}
