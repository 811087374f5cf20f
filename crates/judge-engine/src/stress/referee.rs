//! Tries the contestant on an input that has no stored answer.

use super::Hunt;
use crate::Finding;
use anyhow::{Result, anyhow};
use judge_base::text;
use judge_model::{Case, Conditions, Referee, Solver, TestArguments};
use std::sync::Arc;
use std::time::Duration;

/// Who gives the answer.
#[derive(Clone, Copy)]
pub enum Authority {
    Naive,
    /// The naive solver while the input is small, and then the trusted one.
    BySize,
    Solver,
}

impl Hunt<'_> {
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
            || !matches!(self.problem.referee, Referee::Tokens(_))
    }

    fn answer(
        &self,
        input: &[u8],
        authority: Authority,
        patience: Option<Duration>,
    ) -> Result<Option<Vec<u8>>> {
        let solver = match (self.problem.naive.as_deref(), self.trusted(), authority) {
            _ if self.problem.referee.is_interactive() => None,
            (Some(naive), Some(solver), Authority::BySize) => match naive.solve_if_small(input)? {
                Some(answer) => return Ok(Some(answer)),
                None => Some(solver),
            },
            (naive, solver, Authority::Solver) => solver.or(naive),
            (naive, solver, _) => naive.or(solver),
        };
        solver.map(|solver| solver.solve(input, patience)).transpose()
    }

    /// The case and its outcome, whatever that is.
    pub(super) fn attempt(
        &self,
        input: &[u8],
        arguments: &Arc<TestArguments>,
        authority: Authority,
        [jury_patience, patience]: [Option<Duration>; 2],
    ) -> Result<Finding> {
        let attempt = || -> Result<Finding> {
            let answer = self.answer(input, authority, jury_patience)?;
            let case = Case { input: input.to_vec(), answer, arguments: arguments.clone() };
            let conditions = Conditions { patience, ..Conditions::default() };
            let outcome = self.problem.referee.attempt(self.contestant, &case, conditions)?;
            Ok(Finding { case, outcome })
        };
        attempt().map_err(|error| anyhow!("{error:#}\nthe input was:{}", text::head(input, 8)))
    }
}
