//! Are a problem's tests sound, and are they strong enough for the solutions that come with it?

mod blocks;
mod doubts;
pub(crate) mod expectation;
mod parting;
mod reach;
pub(crate) mod solutions;
mod strength;
mod tests;

pub(crate) use tests::audit;

pub use blocks::CountedCopy;
pub use parting::Parting;
pub use solutions::Row;
pub use strength::{Spread, assess};

use anyhow::Result;
use judge_model::{Problem, Suite, ranges_of};

#[derive(Default)]
pub struct Inspection {
    pub tests: usize,
    /// Whether some could not be made as recorded.
    lacks_tests: bool,
    pub bytes: usize,
    /// How many were compared with the naive solver, if there is one.
    pub audited: Option<usize>,
    pub time_limit: f64,
    /// Empty if the tests are too faulty to judge by.
    pub rows: Vec<Row>,
    /// Known if some solution is declared too slow.
    pub parting: Option<Parting>,
    /// Of the answers, once the suite has been assessed.
    pub spread: Option<Spread>,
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
    inspection.faults.extend(disagreements(problem));
    let root = suite.root.clone();
    let wanted = reach::wanted(problem, &root);
    let reaches = tests::examine_all(problem, suite, &wanted, rehash, jobs, &mut inspection)?;
    // Solutions could prove nothing by answers that are in doubt. Stored answers are not made here.
    if inspection.faults.is_empty()
        || (problem.is_package && !suite.tests.is_empty() && !inspection.lacks_tests)
    {
        reach::check(problem, &wanted, &reaches, &mut inspection);
        tests::check_probes(problem, suite, jobs, &mut inspection)?;
        solutions::check(problem, suite, jobs, &mut inspection)?;
    }
    Ok(inspection)
}

/// Tests and validators follow the stated limits, and a statement shows the spec's.
fn disagreements(problem: &Problem) -> impl Iterator<Item = String> {
    problem.spec.iter().flat_map(|spec| ranges_of(spec.limits())).filter_map(|(name, own)| {
        let stated = problem.parameters.limits.get(&name).filter(|it| **it != own)?;
        Some(format!("[limits] has {name} in {stated:?}, and the spec has it in {own:?}"))
    })
}
