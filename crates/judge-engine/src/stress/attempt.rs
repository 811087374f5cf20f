//! Tries the contestant on an input that has no stored answer.

use super::StressTest;
use crate::Finding;
use anyhow::{Result, anyhow};
use judge_base::text;
use judge_model::{Case, Conditions, OutputCheck, Solver, TestArguments};
use std::sync::Arc;
use std::time::Duration;

/// Who gives the answer.
#[derive(Clone, Copy)]
pub enum AnswerFrom {
    Naive,
    /// The naive solver while the input is small, and then the trusted one.
    BySize,
    Solver,
}

impl StressTest<'_> {
    fn trusted(&self) -> Option<&dyn Solver> {
        self.problem.solver.as_deref().filter(|_| self.trusts_solver)
    }

    pub(super) fn has_trusted_solver(&self) -> bool {
        self.trusted().is_some()
    }

    /// Without an answer or a program to judge by, only crashes and timeouts can be found.
    pub fn compares_answers(&self) -> bool {
        self.problem.naive.is_some()
            || self.has_trusted_solver()
            || !matches!(self.problem.output_check, OutputCheck::Tokens(_))
    }

    fn answer(
        &self,
        input: &[u8],
        answer_from: AnswerFrom,
        patience: Option<Duration>,
    ) -> Result<Option<Vec<u8>>> {
        let solver = match (self.problem.naive.as_deref(), self.trusted(), answer_from) {
            _ if self.problem.output_check.is_interactive() => None,
            (Some(naive), Some(solver), AnswerFrom::BySize) => match naive.solve_if_small(input)? {
                Some(answer) => return Ok(Some(answer)),
                None => Some(solver),
            },
            (naive, solver, AnswerFrom::Solver) => solver.or(naive),
            (naive, solver, _) => naive.or(solver),
        };
        solver.map(|solver| solver.solve(input, patience)).transpose()
    }

    /// The case and its outcome, whatever that is.
    pub(super) fn attempt(
        &self,
        input: &[u8],
        arguments: &Arc<TestArguments>,
        answer_from: AnswerFrom,
        [jury_patience, patience]: [Option<Duration>; 2],
    ) -> Result<Finding> {
        let attempt = || -> Result<Finding> {
            let answer = self.answer(input, answer_from, jury_patience)?;
            let case = Case { input: input.to_vec(), answer, arguments: arguments.clone() };
            let conditions = Conditions { patience, ..Conditions::default() };
            let outcome = self.problem.output_check.attempt(self.contestant, &case, conditions)?;
            Ok(Finding { case, outcome })
        };
        attempt().map_err(|error| anyhow!("{error:#}\nthe input was:{}", text::head(input, 8)))
    }
}
