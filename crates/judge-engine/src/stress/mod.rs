//! Searches for an input on which a contestant fails, and makes it small.

mod alone;
mod attempt;
mod builds;
mod candidates;
mod examples;
mod generating;
mod intake;
pub mod objectives;
mod observe;
mod pace;
mod schedule;
mod shortcuts;
mod shrink;
pub(crate) mod sources;
pub mod undefined;

pub use alone::EachTestAlone;
pub(crate) use attempt::shown;
pub use builds::Builds;
pub use examples::Examples;
pub use intake::Witness;
pub use schedule::Schedule;
pub use shortcuts::{Setup, Shortcuts};
pub use shrink::{Guessed, Reduction, Shrinking};

use self::pace::Pace;
use crate::search::{Budget, Counterexample, Coverage, Objective, Search, Source};
use anyhow::Result;
use judge_guess::Guess;
use judge_model::Test;

pub struct StressTest<'a> {
    /// As `judge test` runs them. Only this decides a verdict.
    pub plain: Setup<'a>,
    pub shortcuts: Shortcuts<'a>,
    /// Whether the problem's solver may stand in for the naive one. Not when it is the contestant.
    pub trusts_solver: bool,
    /// Where inputs are guessed from, if nothing else says what one is.
    pub guessing: Guessing<'a>,
    pub hints: Hints,
    /// Without them, nothing that the solution does steers the search.
    pub builds: Option<&'a Builds<'a>>,
    /// Whether the contestant is a build with sanitizers.
    pub is_in_debug: bool,
    pub seed: u64,
    pub jobs: usize,
}

/// What drawn inputs lean to.
#[derive(Clone, Default)]
pub struct Hints {
    /// The numbers and the strings of the solution's source.
    pub constants: Vec<i128>,
    pub words: Vec<Vec<u8>>,
    pub samples: Vec<Vec<u8>>,
}

#[derive(Clone, Copy)]
pub enum Guessing<'a> {
    Off,
    /// From the generator's inputs or the tests, once there is something to shrink.
    ForShrinking,
    /// This guess from the samples makes the inputs too.
    Search {
        guess: &'a Guess,
        /// Unless a sample's answer is empty, an input with an empty one is taken to be invalid.
        allows_empty_answers: bool,
        /// An input that it reads past is no finding.
        witness: Option<&'a Witness>,
    },
}

impl StressTest<'_> {
    /// Among new inputs.
    pub fn search(
        &self,
        budget: Budget,
        objective: Objective,
        coverage: &mut Coverage,
    ) -> Result<Option<Counterexample>> {
        self.among(&mut *sources::of(self, budget)?, budget, objective, coverage)
    }

    /// The smallest test that fails.
    pub fn try_tests(
        &self,
        tests: &[Test],
        coverage: &mut Coverage,
    ) -> Result<Option<Counterexample>> {
        let budget = Budget::new(Some(tests.len() as u64), None);
        let mut source = sources::Stored::new(self.plain.problem, tests);
        self.among(&mut source, budget, &objectives::any_failure, coverage)
    }

    /// Tries a valid input of any size.
    pub fn try_given(
        &self,
        input: &[u8],
        coverage: &mut Coverage,
    ) -> Result<Option<Counterexample>> {
        let mut source = sources::Given(self.new_case(input.to_vec()));
        let budget = Budget::new(Some(1), None);
        self.among(&mut source, budget, &objectives::any_failure, coverage)
    }

    fn among(
        &self,
        source: &mut dyn Source,
        budget: Budget,
        objective: Objective,
        coverage: &mut Coverage,
    ) -> Result<Option<Counterexample>> {
        let pace = Pace::default();
        let observer = &|turn, input: &_, cutoff| self.observe(turn, input, cutoff, &pace);
        Search { observer, objective, budget, jobs: self.jobs, label: "no failure yet" }
            .run(source, coverage)
    }
}
