//! What came of one solution on one input.

use crate::{Cause, Ending};
use judge_base::files::Contents;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    #[default]
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_uppercase())
    }
}

/// A checker's own score for a test.
#[derive(Clone, Copy, PartialEq)]
pub enum Points {
    /// Of what the test is worth, from 0 to 1.
    Share(f64),
    Absolute(f64),
}

/// What a checker or a comparison makes of an output.
#[derive(Default)]
pub struct Ruling {
    pub fault: Option<Cause>,
    pub points: Option<Points>,
    /// All that the checker said, even if it accepts.
    pub remark: Vec<u8>,
    pub next_pass: Option<NextPass>,
}

/// A checker's request to run the solution again.
#[derive(Clone)]
pub struct NextPass {
    pub input: Vec<u8>,
    /// The files that the checker keeps for itself meanwhile.
    pub feedback: Contents,
}

impl From<Option<Cause>> for Ruling {
    fn from(fault: Option<Cause>) -> Ruling {
        Ruling { fault, ..Ruling::default() }
    }
}

#[derive(Clone, Default)]
pub struct Outcome {
    /// Why it is not AC.
    pub cause: Option<Cause>,
    pub points: Option<Points>,
    pub remark: Vec<u8>,
    pub next_pass: Option<NextPass>,
    pub output: Vec<u8>,
    /// Its end only.
    pub stderr: Vec<u8>,
    /// Of an interaction: the interactor's lines after `<`, and the solution's after `>`.
    pub transcript: Option<Vec<u8>>,
    pub seconds: f64,
    pub memory_mib: f64,
    /// Whether a quieter machine might give another verdict.
    pub close_call: bool,
}

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        self.cause.as_ref().map_or(Verdict::Ac, Cause::verdict)
    }

    /// Whether it was stopped while it only waited, so that it would miss any limit.
    pub fn is_idle(&self) -> bool {
        matches!(self.cause, Some(Cause::Deadlock | Cause::Ended(Ending::OutOfWallTime)))
    }

    pub fn ruled(self, Ruling { fault, points, remark, next_pass }: Ruling) -> Outcome {
        Outcome { cause: fault, points, remark, next_pass, ..self }
    }
}
