//! Searches for an input on which a contestant fails, and makes it small.

mod attempt;
mod candidates;
mod drawing;
mod examples;
mod inputs;
mod pace;
mod passes;
mod schedule;
mod search;
mod shortcuts;
mod shrink;

pub use examples::Examples;
pub use passes::Passes;
pub use schedule::Schedule;
pub use search::Budget;
pub use shortcuts::{Setup, Shortcuts};
pub use shrink::{Guessed, Reduction, Shrinking};

use crate::Finding;
use judge_guess::Guess;
use judge_model::{Drawn, Recipe};

pub struct StressTest<'a> {
    /// As `judge test` runs them. Only this decides a verdict.
    pub plain: Setup<'a>,
    pub shortcuts: Shortcuts<'a>,
    /// Whether the problem's solver may stand in for the naive one. Not when it is the contestant.
    pub trusts_solver: bool,
    pub schedule: Schedule,
    /// Where inputs are guessed from, if nothing else says what one is.
    pub guessing: Guessing<'a>,
    /// Numbers that the solution's source mentions, which drawn values lean to.
    pub constants: Vec<i128>,
    pub seed: u64,
    pub jobs: usize,
}

#[derive(Clone, Copy, Default)]
pub enum Guessing<'a> {
    #[default]
    Off,
    /// From the generator's inputs or the tests, once there is something to shrink.
    ForShrinking,
    /// This guess from the samples makes the inputs too.
    Search(&'a Guess),
}

/// A finding, and where it came from.
pub struct Counterexample {
    pub finding: Finding,
    pub provenance: Provenance,
}

pub enum Provenance {
    Given,
    Test(String),
    /// From a spec, in a style of the search.
    Drawn {
        number: u64,
        is_large: bool,
    },
    Generated {
        /// From 0. Large cases are numbered apart.
        number: u64,
        is_large: bool,
        recipe: Recipe,
        /// If the judge supplied them. The recipe alone then gives another input.
        drawn: Option<Drawn>,
    },
}
