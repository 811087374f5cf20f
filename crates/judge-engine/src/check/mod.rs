//! Are a problem's tests sound, and are they strong enough for the solutions that come with it?

pub(crate) mod expectation;
mod parting;
mod reach;
pub(crate) mod solutions;
mod tests;

pub use parting::Parting;
pub use solutions::Row;

use anyhow::Result;
use judge_model::{Problem, Suite};

#[derive(Default)]
pub struct Inspection {
    pub tests: usize,
    /// Whether some could not be made as recorded.
    lacks_tests: bool,
    pub bytes: usize,
    /// How many were compared with the naive solver, if there is one.
    pub audited: Option<usize>,
    /// Of the generated tests, as they are now.
    pub hashes: Vec<String>,
    pub time_limit: f64,
    /// Empty if the tests are too faulty to judge by.
    pub rows: Vec<Row>,
    /// Known if some solution is declared too slow.
    pub parting: Option<Parting>,
    pub notes: Vec<String>,
    pub faults: Vec<String>,
}

/// With `rehash`, a test that differs from its recorded hash is no fault.
pub fn inspect(
    problem: &Problem,
    suite: &mut Suite,
    rehash: bool,
    jobs: usize,
) -> Result<Inspection> {
    let mut inspection = Inspection {
        time_limit: problem.limits.seconds,
        notes: problem.notes.clone(),
        ..Inspection::default()
    };
    inspection.faults.extend(suite.gap().into_iter().chain(suite.left_out.clone()));
    let reaches = tests::examine_all(problem, suite, rehash, jobs, &mut inspection)?;
    // Solutions could prove nothing by answers that are in doubt. Stored answers are not made here.
    if inspection.faults.is_empty()
        || (problem.is_package && !suite.tests.is_empty() && !inspection.lacks_tests)
    {
        reach::check(problem, suite, &reaches, &mut inspection);
        tests::check_probes(problem, suite, jobs, &mut inspection)?;
        solutions::check(problem, suite, jobs, &mut inspection)?;
    }
    Ok(inspection)
}
