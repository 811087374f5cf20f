//! Salary distribution: which plan is on the desk at the end of the day?
//!
//! Call an attempt's salary for its own employee its *bid*. A plan is replaced by the first later
//! attempt whose bid is above the plan's salary for that employee. From then on the day no longer
//! depends on the query, so a query needs only its first replacement, and each attempt that some
//! query reaches needs only its own. Both are one descent of a tree of highest bids.
//!
//! Time is O((n + q) k log n), eight employees an instruction; memory is O(n k + q).
#![forbid(unsafe_code)]

mod day;
mod text;
mod tree;

pub use self::text::{REORDERED, THUWC};

use self::day::Day;
use self::tree::{LANES, NOBODY};
use fastio::Backend;
use std::fmt;

/// An employee enters with a forged plan.
#[derive(Clone, Copy, Debug)]
pub struct Attempt<'a> {
    /// Who enters, as an index into the plan.
    pub employee: usize,
    /// Every employee's salary.
    pub plan: &'a [i64],
}

/// The arguments of [`surviving_attempts`] do not fit together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError(&'static str);

impl fmt::Display for ShapeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl std::error::Error for ShapeError {}

/// For each query, the index of the attempt whose plan ends the day on the desk, or `None` where
/// the query's own plan stays.
///
/// ```
/// use salary_core::{Attempt, surviving_attempts};
///
/// let attempts = [Attempt { employee: 0, plan: &[5, 1] }, Attempt { employee: 1, plan: &[9, 1] }];
/// assert_eq!(surviving_attempts(&attempts, &[&[4, 4], &[5, 4]]), Ok(vec![Some(0), None]));
/// ```
///
/// # Errors
/// If plans differ in length, an employee is outside them, or there are 2^31 attempts or employees.
pub fn surviving_attempts(
    attempts: &[Attempt<'_>],
    queries: &[&[i64]],
) -> Result<Vec<Option<usize>>, ShapeError> {
    let plans = || attempts.iter().map(|attempt| attempt.plan).chain(queries.iter().copied());
    let employees = plans().next().map_or(0, <[i64]>::len);
    if plans().any(|plan| plan.len() != employees) {
        return Err(ShapeError("the plans differ in length"));
    }
    if attempts.iter().any(|attempt| attempt.employee >= employees) {
        return Err(ShapeError("an attempt's employee is outside its plan"));
    }
    if attempts.len().max(employees) > i32::MAX as usize {
        return Err(ShapeError("there are 2^31 attempts or employees, or more"));
    }
    if attempts.is_empty() {
        return Ok(vec![None; queries.len()]);
    }

    let mut rows = Vec::with_capacity(attempts.len() * (employees + 1) + LANES);
    for attempt in attempts {
        rows.push(attempt.employee as i64 + 1);
        rows.extend_from_slice(attempt.plan);
    }
    rows.extend([0; LANES]);
    let day = Day::new(employees, rows, Backend::best());
    let mut padded_queries = queries.concat();
    padded_queries.extend([0; LANES]);
    let mut outcomes = vec![NOBODY; queries.len()];
    day.first_replacements(&padded_queries, &mut outcomes);
    day.follow_to_the_end(&mut outcomes);
    Ok(outcomes.iter().map(|&attempt| (attempt != NOBODY).then_some(attempt as usize)).collect())
}
