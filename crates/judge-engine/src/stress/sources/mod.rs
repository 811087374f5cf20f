//! Where a search gets its inputs. Each source has a file, and a row in [`of`].

mod corpus;
mod generator;
mod guess;
mod large;
mod spec;
mod stored;
mod variation;

pub use stored::{Given, Stored};

use super::{Guessing, StressTest};
use crate::search::{Budget, Source};
use anyhow::Result;
use judge_model::Case;

/// The source of new inputs that suits what the problem has.
pub fn of<'a>(stress: &'a StressTest<'a>, budget: Budget) -> Result<Box<dyn Source + 'a>> {
    let spec = stress.plain.problem.generator.as_ref().and_then(|it| it.spec());
    Ok(match (stress.guessing, spec) {
        (Guessing::Search { guess, .. }, _) => Box::new(guess::FromGuess::new(stress, guess)),
        (_, Some(spec)) => Box::new(spec::FromSpec::new(stress, spec)?),
        (_, None) => Box::new(generator::FromGenerator::new(stress, budget.time)?),
    })
}

impl StressTest<'_> {
    /// For an input that is in no group, and has no answer yet.
    pub(super) fn new_case(&self, input: Vec<u8>) -> Case {
        Case { input, answer: None, arguments: self.plain.problem.loosest_arguments.clone() }
    }
}
