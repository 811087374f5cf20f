//! Tries the contestant on an input that has no stored answer.

use super::pace::Pace;
use super::{Setup, StressTest};
use crate::Finding;
use anyhow::{Result, anyhow};
use judge_base::{files, text, workers};
use judge_model::*;
use std::sync::Arc;
use std::time::Instant;

#[derive(Clone, Copy)]
pub enum AnswerFrom<'a> {
    Naive,
    /// The naive solver, for as long as it keeps up.
    Paced(&'a Pace),
    /// The naive solver while the input is small, and then the problem's solver.
    BySize,
    Solver,
    /// The solution only has to survive.
    Nobody,
}

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub input: &'a [u8],
    pub arguments: &'a Arc<TestArguments>,
    pub answer_from: AnswerFrom<'a>,
    /// When to give up on the answer.
    pub answer_by: Option<Instant>,
    /// A wall-clock limit for the solution, in place of the usual one.
    pub patience: Option<std::time::Duration>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        input: &'a [u8],
        arguments: &'a Arc<TestArguments>,
        answer_from: AnswerFrom<'a>,
    ) -> Self {
        Attempt { input, arguments, answer_from, answer_by: None, patience: None }
    }
}

/// The program that was to give the answer failed, or was given up.
#[derive(Debug)]
pub struct NoAnswer {
    cause: String,
    pub is_slow: bool,
}

impl std::fmt::Display for NoAnswer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for NoAnswer {}

pub fn shown(error: anyhow::Error, input: &[u8]) -> anyhow::Error {
    anyhow!("{error:#}\nthe input was:{}", text::head(input, 8))
}

impl Setup<'_> {
    /// Runs the solution on a case as it is. Unless it `is_compared`, it only has to end well.
    pub(super) fn run(
        &self,
        case: &Case,
        is_compared: bool,
        conditions: Conditions,
    ) -> Result<Outcome> {
        match is_compared || self.problem.output_check.is_interactive() {
            true => self.problem.output_check.attempt(self.contestant, case, conditions),
            false => self.contestant.run(case, conditions),
        }
    }
}

impl StressTest<'_> {
    fn trusted<'p>(&self, problem: &'p Problem) -> Option<&'p dyn Solver> {
        problem.solver.as_deref().filter(|_| self.trusts_solver)
    }

    pub(super) fn has_trusted_solver(&self) -> bool {
        self.trusted(self.plain.problem).is_some()
    }

    /// Without an answer or a program to judge by, only crashes and timeouts can be found.
    pub fn compares_answers(&self) -> bool {
        let problem = self.plain.problem;
        let has_answers = problem.naive.is_some() || self.has_trusted_solver();
        (has_answers && !problem.output_check.takes_any_answer())
            || problem.output_check.role().is_some()
    }

    fn answer(&self, problem: &Problem, input: &[u8], from: AnswerFrom) -> Result<Option<Vec<u8>>> {
        let solver = match (problem.naive.as_deref(), self.trusted(problem), from) {
            _ if problem.output_check.is_interactive() => None,
            (.., AnswerFrom::Nobody) => None,
            (Some(naive), _, AnswerFrom::Paced(pace)) => {
                let cause = format!("the naive solver {} is too slow", naive.name());
                return Ok(Some(pace.ask(naive, input)?.ok_or(NoAnswer { cause, is_slow: true })?));
            }
            (Some(naive), Some(solver), AnswerFrom::BySize) => match naive.solve_if_small(input)? {
                Some(answer) => return Ok(Some(answer)),
                None => Some(solver),
            },
            (naive, solver, AnswerFrom::Solver) => solver.or(naive),
            (naive, solver, _) => naive.or(solver),
        };
        solver.map(|solver| solver.solve(input)).transpose()
    }

    /// The case and its outcome, whatever that is.
    pub(super) fn run(&self, setup: Setup, attempt: Attempt) -> Result<Finding> {
        let Attempt { input, arguments, answer_from, answer_by, patience } = attempt;
        let answer = workers::until(answer_by, || self.answer(setup.problem, input, answer_from));
        let answer = answer.map_err(|error| {
            let failed =
                |error| NoAnswer { cause: shown(error, input).to_string(), is_slow: false };
            error.downcast().unwrap_or_else(failed)
        })?;
        let (answer, arguments) = (answer.map(files::as_text), arguments.clone());
        let case = Case { input: input.to_vec(), answer, arguments };
        let is_compared = !matches!(answer_from, AnswerFrom::Nobody);
        let outcome =
            setup.run(&case, is_compared, Conditions { patience, ..Conditions::default() });
        Ok(Finding { outcome: outcome.map_err(|error| shown(error, input))?, case })
    }

    /// In a package, an input may leave its test's group for the last, which is usually the widest.
    pub(super) fn validate(
        problem: &Problem,
        input: &[u8],
        arguments: &TestArguments,
    ) -> Result<Validity> {
        let Some(validator) = &problem.validator else { return Ok(Ok(Ranges::new())) };
        match validator.validate(input, arguments)? {
            Err(_) if *arguments != *problem.loosest_arguments => {
                validator.validate(input, &problem.loosest_arguments)
            }
            validity => Ok(validity),
        }
    }
}
