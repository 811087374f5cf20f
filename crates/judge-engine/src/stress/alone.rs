//! With no naive solver, a solution can still be held to itself: each test of a file has to get the same
//! answer alone as in company. That finds what one test leaves behind for the next.

use anyhow::{Context, Result};
use judge_model::*;
use judge_spec::Spec;
use std::sync::Arc;

/// A file with more is answered as a whole, so it only has to end well.
const MOST_TESTS: usize = 30;

pub struct EachTestAlone {
    solution: Box<dyn Contestant>,
    spec: Arc<Spec>,
}

impl EachTestAlone {
    /// `None` unless the samples show that the tests of a file are answered apart. They do not where
    /// answers are numbered, for one.
    pub fn of(
        solution: Box<dyn Contestant>,
        problem: &Problem,
        samples: &[Case],
    ) -> Result<Option<EachTestAlone>> {
        let (Some(spec), OutputCheck::Tokens(tokens)) =
            (problem.spec.clone(), &problem.output_check)
        else {
            return Ok(None);
        };
        let (alone, mut is_shown) = (EachTestAlone { solution, spec }, false);
        for sample in samples {
            let input = alone.spec.tidy(sample.input.clone());
            if alone.spec.tests_alone(&input).is_some_and(|it| it.len() > 1) {
                let answer = alone.solve_within(&input, f64::INFINITY)?;
                if answer.is_none_or(|it| tokens.first_difference(&it.0, sample.answer()).is_some())
                {
                    return Ok(None);
                }
                is_shown = true;
            }
        }
        Ok((is_shown && !tokens.any_answer).then_some(alone))
    }
}

impl Role for EachTestAlone {
    fn is_trusted(&self) -> bool {
        true
    }
}

impl Solver for EachTestAlone {
    fn name(&self) -> String {
        "on each test alone".to_string()
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.solve_if_small(input)?.context("the solution fails one of the tests alone")
    }

    /// Each run counts as a little more than its own time, for its start.
    fn solve_within(&self, input: &[u8], most_seconds: f64) -> Result<Option<(Vec<u8>, f64)>> {
        const START_SECONDS: f64 = 0.005;
        let (mut answer, mut seconds) = (Vec::new(), 0.0);
        let Some(tests) = self.spec.tests_alone(input) else { return Ok(None) };
        for input in if tests.len() > MOST_TESTS { vec![input.to_vec()] } else { tests } {
            let outcome =
                self.solution.run(&Case { input, ..Case::default() }, Conditions::default())?;
            seconds += outcome.seconds + START_SECONDS;
            if outcome.cause.is_some() || seconds > most_seconds {
                return Ok(None);
            }
            answer.extend(with_final_newline(outcome.output));
        }
        Ok(Some((answer, seconds)))
    }

    fn solve_if_small(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.solve_within(input, f64::INFINITY)?.map(|it| it.0))
    }

    fn enter(&self, _: Limits) -> Result<Box<dyn Contestant>> {
        anyhow::bail!("it only gives answers")
    }
}
