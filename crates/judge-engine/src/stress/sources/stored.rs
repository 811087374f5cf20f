//! Inputs that exist already.

use crate::search::{Input, Provenance, Source, Standing, Turn};
use anyhow::Result;
use judge_model::{Case, Problem, Test};

/// Tests, the smallest first.
pub struct Stored<'a> {
    problem: &'a Problem,
    tests: Vec<&'a Test>,
}

/// The one input that the user gave.
pub struct Given(pub Case);

impl<'a> Stored<'a> {
    pub fn new(problem: &'a Problem, tests: &'a [Test]) -> Stored<'a> {
        let mut tests = Vec::from_iter(tests);
        tests.sort_by_cached_key(|test| test.stored_bytes());
        Stored { problem, tests }
    }
}

impl Source for Stored<'_> {
    fn input(&self, turn: Turn) -> Result<Option<Input>> {
        let test = self.tests[turn.number as usize];
        let (case, provenance) = (test.load(self.problem)?, Provenance::Test(test.name.clone()));
        Ok(Some(Input::new(case, Standing::Stored, provenance)))
    }
}

impl Source for Given {
    fn input(&self, _: Turn) -> Result<Option<Input>> {
        let (case, provenance) = (self.0.clone(), Provenance::Given);
        Ok(Some(Input::new(case, Standing::Vouched, provenance)))
    }
}
