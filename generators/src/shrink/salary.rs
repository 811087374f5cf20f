//! What can be taken from a salary instance.

use super::{Shrink, except};
use reference::salary::{Attempt, Salary, final_plan};
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Axis {
    Queries,
    Attempts,
    /// They go with their attempts.
    Employees,
    /// Their attempts pass to the first employee left.
    EmployeesWithHeirs,
    /// The first attempts go, and each query becomes the plan that they would have left.
    PlayedAttempts,
}

/// Bounds the cost of playing attempts on every query.
const MOST_PLAYED_STEPS: usize = 10_000_000;

impl<const REORDERED: bool> Shrink for Salary<REORDERED> {
    type Axis = Axis;
    const AXES: &[Axis] = &[
        Axis::Queries,
        Axis::Attempts,
        Axis::Employees,
        Axis::EmployeesWithHeirs,
        Axis::PlayedAttempts,
    ];

    fn len(&self, axis: Axis) -> usize {
        match axis {
            Axis::Queries => self.queries.len(),
            Axis::Attempts | Axis::PlayedAttempts => self.attempts.len(),
            Axis::Employees | Axis::EmployeesWithHeirs => self.employees,
        }
    }

    fn without(&self, axis: Axis, run: Range<usize>) -> Option<Self> {
        let Salary { employees, attempts, queries } = self;
        let (employees, attempts, queries) = match axis {
            Axis::Queries => (*employees, attempts.clone(), except(queries, &run)),
            Axis::Attempts => (*employees, except(attempts, &run), queries.clone()),
            Axis::PlayedAttempts
                if run.start > 0 || run.end * queries.len() > MOST_PLAYED_STEPS =>
            {
                return None;
            }
            Axis::PlayedAttempts => {
                let played =
                    queries.iter().map(|query| final_plan(query, &attempts[..run.end]).to_vec());
                (*employees, except(attempts, &run), played.collect())
            }
            Axis::Employees | Axis::EmployeesWithHeirs => {
                let narrowed = attempts.iter().filter_map(|Attempt { employee, plan }| {
                    let employee = match *employee as usize - 1 {
                        index if index < run.start => *employee,
                        index if index >= run.end => employee - run.len() as i64,
                        _ => matches!(axis, Axis::EmployeesWithHeirs).then_some(1)?,
                    };
                    Some(Attempt { employee, plan: except(plan, &run) })
                });
                (
                    employees - run.len(),
                    narrowed.collect(),
                    queries.iter().map(|query| except(query, &run)).collect(),
                )
            }
        };
        Some(Salary { employees, attempts, queries })
    }
}
