//! The search for undefined behaviour: the same inputs again, in a build with sanitizers.
//!
//! It comes after a search that found nothing. Harmless slips are common in accepted code, so one never
//! takes the place of a plain failure.

use super::{Setup, Shortcuts, StressTest};
use crate::Finding;
use crate::search::{Budget, Counterexample, Coverage, Input, Objective};
use anyhow::Result;
use judge_model::{Case, Cause, Conditions, Contestant, Limits, Outcome};
use std::time::{Duration, Instant};

/// Of the time of the whole search.
pub const TIME_SHARE: f64 = 0.12;
const CASES: u64 = 120;
const LARGE_CASES: u64 = 6;
/// Memory that was never set differs from run to run, so a saved case gets several chances to stop a debug build.
const RECHECKS: usize = 30;
const RECHECKING_TIME: Duration = Duration::from_millis(500);

/// A debug build's frames are larger, so its stack may run out where the plain one's does not.
pub(crate) fn is_undefined(finding: &Finding) -> bool {
    matches!(&finding.outcome.cause, Some(Cause::Crashed(it)) if it.what != "stack-overflow")
}

impl<'a> StressTest<'a> {
    pub fn in_debug(&self, contestant: &'a dyn Contestant) -> StressTest<'a> {
        StressTest {
            plain: Setup { contestant, ..self.plain },
            shortcuts: Shortcuts::default(),
            builds: None,
            is_in_debug: true,
            hints: self.hints.clone(),
            ..*self
        }
    }

    /// For what [`Self::in_debug`] gives. `whole` is the budget of the whole search.
    pub fn search_undefined(
        &self,
        whole: Budget,
        objective: Objective,
    ) -> Result<Option<Counterexample>> {
        let budget = Budget {
            cases: whole.cases.min(CASES),
            large_cases: whole.large_cases.min(LARGE_CASES),
            cases_before_large: CASES / 2,
            time: whole.time.map(|it| it.mul_f64(TIME_SHARE)),
        };
        let objective = |input: &Input, finding: &Finding, coverage: &Coverage| {
            objective(input, finding, coverage).filter(|_| is_undefined(finding))
        };
        self.search(budget, &objective, &mut Coverage::default())
    }
}

/// A solution that also has to get through some inputs in its debug build: those on which that build once stopped.
pub struct Rechecked {
    pub plain: Box<dyn Contestant>,
    pub debug: Box<dyn Contestant>,
    pub inputs: Vec<Vec<u8>>,
}

impl Contestant for Rechecked {
    fn run(&self, case: &Case, conditions: Conditions) -> Result<Outcome> {
        // An interaction can be held only once.
        let is_marked = conditions.pipes.is_none() && self.inputs.contains(&case.input);
        let start = Instant::now();
        for _ in (0..RECHECKS).take_while(|_| is_marked && start.elapsed() < RECHECKING_TIME) {
            let finding = Finding {
                case: case.clone(),
                outcome: self.debug.run(case, Conditions::default())?,
            };
            if is_undefined(&finding) {
                return Ok(finding.outcome);
            }
        }
        self.plain.run(case, conditions)
    }

    fn limits(&self) -> Limits {
        self.plain.limits()
    }

    fn debug_build(&self) -> Result<Option<Box<dyn Contestant>>> {
        self.plain.debug_build()
    }

    fn may_be_undefined(&self) -> bool {
        true
    }
}
