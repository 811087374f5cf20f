//! Searches for an input on which a contestant fails, and makes it small.

mod attempt;
mod inputs;
mod schedule;
mod search;
mod shortcuts;
mod shrink;

pub use schedule::Schedule;
pub use search::{Budget, Passes};
pub use shortcuts::{Setup, Shortcuts};
pub use shrink::{Reduction, Shrinking};

use crate::Finding;
use judge_model::{Drawn, Recipe};

pub struct StressTest<'a> {
    /// As `judge test` runs them. Only this decides a verdict.
    pub plain: Setup<'a>,
    pub shortcuts: Shortcuts<'a>,
    /// Whether the problem's solver may stand in for the naive one. Not when it is the contestant.
    pub trusts_solver: bool,
    pub schedule: Schedule,
    pub seed: u64,
    pub jobs: usize,
}

/// A finding, and where it came from.
pub struct Counterexample {
    pub finding: Finding,
    pub provenance: Provenance,
}

pub enum Provenance {
    Given,
    Test(String),
    Generated {
        /// From 0. Large cases are numbered apart.
        number: u64,
        is_large: bool,
        recipe: Recipe,
        /// If the judge supplied them. The recipe alone then gives another input.
        drawn: Option<Drawn>,
    },
}
