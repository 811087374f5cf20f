//! The order in which `judge stress` looks: the given input, the tests, new inputs, and last the sanitizers.

use super::samples::Samples;
use crate::cli;
use anyhow::{Context, Result, ensure};
use judge_base::{events, files, workers};
use judge_engine::search::{Budget, Counterexample, Coverage};
use judge_engine::stress::{StressTest, objectives, undefined};
use std::path::Path;
use std::time::Duration;

const USUAL_SECONDS: f64 = 10.0;
const LEAST_HEAD_START: Duration = Duration::from_millis(100);

/// With the test that the finding is one of. For undefined behaviour, that is the debug build's.
pub fn find<'a>(
    stress: StressTest<'a>,
    samples: &Samples,
    options: &cli::Stress,
    building: Duration,
    coverage: &mut Coverage,
) -> Result<(StressTest<'a>, Option<Counterexample>)> {
    let problem = stress.plain.problem;
    if let Some(path) = &options.input {
        return try_given(&stress, path, coverage).map(|found| (stress, found));
    }
    if problem.is_package {
        let found = try_package(&stress, coverage)?;
        if found.is_some() || problem.generator.is_none() || problem.timing.is_some() {
            return Ok((stress, found));
        }
        *coverage = Coverage::default();
    }
    if let Some(found) = samples.try_first(&stress)? {
        return Ok((stress, Some(found)));
    }
    let seconds = options.seconds.or(options.cases.is_none().then_some(USUAL_SECONDS));
    let whole = Budget::new(options.cases, seconds.map(Duration::from_secs_f64));
    let share =
        if stress.plain.contestant.may_be_undefined() { 1.0 - undefined::TIME_SHARE } else { 1.0 };
    let budget = Budget { time: whole.time.map(|it| it.mul_f64(share)), ..whole };
    let objective = |input: &_, finding: &_, coverage: &_| {
        let doubt = match (&problem.doubt, &problem.validator) {
            (Some(doubt), _) => objectives::any_read_failure(doubt, finding, coverage),
            (None, Some(_)) => objectives::any_valid_failure(input, finding, coverage),
            (None, None) => objectives::any_failure(input, finding, coverage),
        };
        doubt.map(|it| objectives::small_first(it, finding))
    };
    // The further builds take about as long as the first did.
    let head_start =
        (2 * building).min(whole.time.unwrap_or(Duration::MAX) / 3).max(LEAST_HEAD_START);
    let builds = stress.builds.context("a search has its builds")?;
    let found = builds.meanwhile(head_start, problem.spec.is_some(), || {
        let mut found = stress.search(budget, &objective, coverage)?;
        if found.is_none() && !workers::interrupted() {
            found = samples.try_last(&stress)?;
            // This waits for a debug build that is under way, which would otherwise be stopped.
            found.is_none().then(|| builds.debug());
        }
        anyhow::Ok(found)
    })?;
    let is_done = found.is_some() || workers::interrupted();
    let Some(debug) = (!is_done).then(|| builds.debug()).flatten() else {
        return Ok((stress, found));
    };
    let in_debug = stress.in_debug(debug);
    Ok(match in_debug.search_undefined(whole, &objective)? {
        None => (stress, None),
        found => (in_debug, found),
    })
}

fn try_given(
    stress: &StressTest,
    path: &Path,
    coverage: &mut Coverage,
) -> Result<Option<Counterexample>> {
    let problem = stress.plain.problem;
    let invalid = || format!("{} is not a valid input", path.display());
    let input =
        problem.tidy(files::read_text(crate::commands::named_file(path))?).with_context(invalid)?;
    let validity =
        problem.validator.as_ref().map(|it| it.validate(&input, &problem.loosest_arguments));
    if let Some(Err(cause)) = validity.transpose()? {
        // A reading may be narrower than its statement, so it refuses nothing that the user gives.
        ensure!(problem.doubt.is_some(), "{}: {cause}", invalid());
        events::warn(format!("by the statement as it was read, {}: {cause}", invalid()));
    }
    stress.try_given(&input, coverage)
}

fn try_package(stress: &StressTest, coverage: &mut Coverage) -> Result<Option<Counterexample>> {
    let suite = stress.plain.problem.suite()?;
    if stress.plain.problem.generator.is_none() {
        suite.require_whole()?;
    }
    suite.left_out.iter().for_each(events::warn);
    stress.try_tests(&suite.tests, coverage)
}
