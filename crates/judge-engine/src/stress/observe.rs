//! Runs the validator, the jury's solver and the solution on an input of a search.

use super::attempt::{AnswerFrom, Attempt, NoAnswer};
use super::pace::{Extent, Pace};
use super::shortcuts::is_audited;
use super::{Guessing, StressTest};
use crate::Finding;
use crate::grade::MACHINE;
use crate::search::{Input, Observation, Provenance, Skip, Standing, Turn};
use anyhow::{Context, Result};
use judge_base::{text, workers};
use judge_model::Conditions;
use std::time::{Duration, Instant};

/// Past this size, a problem's fast solver answers in place of the naive one.
const MOST_NAIVE_BYTES: usize = 1024;
/// Past this size a quick start gains little, and the time is taken as `judge test` would take it.
const MOST_QUICK_BYTES: usize = 64 << 10;

/// A debug build may be a hundred times slower, and its time means nothing.
const DEBUG_PATIENCE: Duration = Duration::from_secs(1);

impl StressTest<'_> {
    pub(super) fn observe(
        &self,
        turn: Turn,
        input: &Input,
        cutoff: Option<Instant>,
        pace: &Pace,
    ) -> Result<Observation> {
        let observe = |is_audit| self.observe_once(turn, input, cutoff, pace, is_audit);
        let shared = MACHINE.read();
        let observation =
            observe(input.case.input.len() > MOST_QUICK_BYTES || is_audited(turn.number));
        drop(shared);
        let observation = match observation {
            Ok(Observation::Ran { finding, is_compared, .. })
                if finding.is_barely_too_slow() && !self.is_in_debug =>
            {
                let _alone = MACHINE.write();
                let outcome = self.plain.run(&finding.case, is_compared, Conditions::default());
                outcome
                    .map(|outcome| Observation::ran(Finding { outcome, ..*finding }, is_compared))
            }
            Ok(Observation::Ran { finding, is_compared, .. })
                if input.wants_trace && finding.outcome.cause.is_none() =>
            {
                let trace = workers::until(cutoff, || self.trace(&finding.case));
                trace.map(|trace| Observation::Ran { finding, is_compared, trace })
            }
            observation => observation,
        };
        match &input.provenance {
            Provenance::Test(name) => observation.with_context(|| format!("on the test {name}")),
            Provenance::Generated { recipe, .. } => observation.with_context(|| self.named(recipe)),
            Provenance::Given | Provenance::Drawn { .. } => observation,
        }
    }

    fn observe_once(
        &self,
        turn: Turn,
        input: &Input,
        cutoff: Option<Instant>,
        pace: &Pace,
        is_audit: bool,
    ) -> Result<Observation> {
        let case = &input.case;
        if let Standing::Stored = input.standing {
            let outcome = self.plain.run(case, true, Conditions::default())?;
            return Ok(Observation::ran(Finding { case: case.clone(), outcome }, true));
        }
        if input.standing.is_drawn()
            && let Some(cause) = workers::until(cutoff, || self.objection(&case.input))?
        {
            return Ok(Observation::Skipped(Skip::Invalid, cause));
        }
        let answer_from = self.answer_from(turn, input, pace);
        let attempt = Attempt {
            answer_by: cutoff,
            patience: self.is_in_debug.then_some(DEBUG_PATIENCE),
            ..Attempt::new(&case.input, &case.arguments, answer_from)
        };
        let is_audit = is_audit || matches!(input.provenance, Provenance::Given);
        let error = match self.confirmed(attempt, is_audit) {
            Ok(finding) if self.is_mute_on_a_guess(&finding) => {
                let cause = "the naive solver printed nothing".to_string();
                return Ok(Observation::Skipped(Skip::Mute, cause));
            }
            Ok(finding) if finding.outcome.cause.is_some() && self.is_read_past(&case.input)? => {
                let cause = "the naive solver reads past its end".to_string();
                return Ok(Observation::Skipped(Skip::Crashed, cause));
            }
            Ok(finding) => return Ok(Observation::ran(finding, true)),
            Err(error) => error,
        };
        let has_time = workers::until(cutoff, || !workers::must_stop());
        let is_paced = has_time && matches!(answer_from, AnswerFrom::Paced(_));
        let Some(&NoAnswer { is_slow, .. }) = error.downcast_ref().filter(|_| is_paced) else {
            return Err(error);
        };
        let extent = Extent::of(&case.input);
        let may_be_invalid = self.plain.problem.doubt.is_some() && !is_slow && extent.is_tiny();
        if may_be_invalid || matches!(input.standing, Standing::Guessed(_)) {
            let skip = if is_slow { Skip::Slow } else { Skip::Crashed };
            return Ok(Observation::Skipped(skip, error.to_string()));
        }
        if !is_slow && extent.is_tiny() {
            // The naive solver is at fault, if it crashes with no shortcut too.
            let finding =
                self.run(self.plain, Attempt { answer_from: AnswerFrom::Naive, ..attempt })?;
            return Ok(Observation::ran(finding, true));
        }
        if !is_slow {
            pace.avoid(extent);
        }
        let finding =
            self.confirmed(Attempt { answer_from: AnswerFrom::Nobody, ..attempt }, is_audit)?;
        Ok(Observation::ran(finding, false))
    }

    fn answer_from<'p>(&self, turn: Turn, input: &Input, pace: &'p Pace) -> AnswerFrom<'p> {
        let is_drawn = input.standing.is_drawn();
        // A built-in solver is held to the naive one by its own tests, and is far quicker.
        let is_built_in = self.plain.problem.solver.as_ref().is_some_and(|it| it.is_trusted());
        let is_long = input.case.input.len() > MOST_NAIVE_BYTES && (is_drawn || is_built_in);
        if matches!(input.provenance, Provenance::Given) {
            AnswerFrom::BySize
        } else if self.is_in_debug && turn.is_large {
            AnswerFrom::Nobody
        } else if self.has_trusted_solver() && (turn.is_large || is_long) {
            AnswerFrom::Solver
        } else if is_drawn {
            AnswerFrom::Paced(pace)
        } else {
            AnswerFrom::Naive
        }
    }

    /// Why the validator rejects an input, if it does. One that is built in, or is a spec, accepts
    /// whatever the judge itself makes.
    pub(crate) fn objection(&self, input: &[u8]) -> Result<Option<String>> {
        let problem = self.plain.problem;
        let is_own = problem.generator.as_ref().is_some_and(|it| it.is_trusted());
        if problem.validator.as_ref().is_none_or(|it| is_own && it.is_trusted()) {
            return Ok(None);
        }
        let validate = |it| StressTest::validate(it, input, &problem.loosest_arguments);
        let validity = self.quickly(validate, Result::is_ok)?;
        Ok(validity.err().map(|cause| format!("{cause}{}", text::head(input, 8))))
    }

    /// Whether the naive solver wants more than a guessed input has, so that its layout is wrong.
    pub(super) fn is_read_past(&self, input: &[u8]) -> Result<bool> {
        let Guessing::Search { witness: Some(witness), .. } = self.guessing else {
            return Ok(false);
        };
        Ok(self.misreading(witness, input)?.is_some_and(|it| it.is_gt()))
    }

    /// Whether an answer is empty, and that most likely means an invalid input.
    pub(super) fn is_mute_on_a_guess(&self, finding: &Finding) -> bool {
        matches!(self.guessing, Guessing::Search { allows_empty_answers: false, .. })
            && self.plain.problem.validator.is_none()
            && finding.has_empty_answer()
    }
}
