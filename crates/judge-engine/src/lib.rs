//! Grades, stress-tests, checks and hardens. It returns values and emits events, and cannot tell how a
//! problem was stored or what plays its roles. Internal: nothing here is a stable interface.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod check;
mod grade;
pub mod harden;
mod score;
pub mod search;
pub mod stress;
pub mod survey;
pub mod timing;

pub use grade::{Grade, Grader, KEPT_BYTES, Streams, TestResult};
pub use score::GroupResult;

use anyhow::Result;
use judge_base::events::Task;
use judge_model::{
    Case, Cause, Conditions, Contestant, Diagnosis, Ending, Outcome, Problem, Verdict,
};

/// A case, and how a solution failed it.
#[derive(Clone)]
pub struct Finding {
    pub case: Case,
    pub outcome: Outcome,
}

impl Finding {
    /// Whether the solution ended well and printed nothing, where there is an answer.
    pub fn is_mute(&self) -> bool {
        self.outcome.verdict() == Verdict::Wa
            && self.outcome.transcript.is_none()
            && self.outcome.output.trim_ascii().is_empty()
    }

    pub fn has_empty_answer(&self) -> bool {
        self.case.answer.as_ref().is_some_and(|it| it.trim_ascii().is_empty())
    }

    /// Whether it is a timeout that might not be one on another day.
    pub fn is_barely_too_slow(&self) -> bool {
        self.outcome.verdict() == Verdict::Tle && self.outcome.close_call
    }

    /// Runs a crash again in a debug build, for its cause and place. So it does a wrong answer, if that
    /// build `is_at_hand` or is the quick one of a language with overflow checks. The verdict stays.
    pub fn explain(
        &self,
        problem: &Problem,
        contestant: &dyn Contestant,
        is_at_hand: bool,
    ) -> Result<Option<Diagnosis>> {
        let is_crash = matches!(
            self.outcome.cause,
            Some(Cause::Ended(Ending::Signalled(_) | Ending::Exited(_)))
        );
        let is_cheap = is_at_hand || !contestant.may_be_undefined();
        let is_wanted = is_crash || (is_cheap && self.outcome.verdict() == Verdict::Wa);
        if !is_wanted {
            return Ok(None);
        }
        let _task = Task::start("running the failure again in a debug build", Some(1));
        let attempt = |debug: Box<dyn Contestant>| {
            problem.output_check.attempt(&*debug, &self.case, Conditions::default())
        };
        Ok(match contestant.debug_build().and_then(|it| it.map(attempt).transpose()) {
            Ok(Some(Outcome { cause: Some(Cause::Crashed(diagnosis)), .. })) => Some(diagnosis),
            Ok(_) => None,
            Err(error) => {
                judge_base::workers::check_interrupt()?;
                judge_base::events::warn(format!("the debug build explains nothing: {error:#}"));
                None
            }
        })
    }
}
