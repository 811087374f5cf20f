//! Derives a time limit that is not stated, from the submissions that have to meet it.

use crate::check::solutions::{self, Tried};
use anyhow::{Context, Result};
use judge_base::cache::{self, Part};
use judge_base::{events, files};
use judge_model::{Limits, Problem, Submission, Suite, Timing, Verdict, check_seconds};
use std::path::PathBuf;

/// The limit while there is none.
const PROVISIONAL_SECONDS: f64 = 40.0;

fn memory_of(timing: &Timing) -> Result<PathBuf> {
    Ok(cache::folder(Part::TimeLimits)?.join(&timing.fingerprint))
}

pub(crate) fn bounds_the_limit(submission: &Submission) -> bool {
    submission.expectation.rules().iter().any(|rule| rule.bounds_the_time_limit)
}

/// Gives the problem its remembered limit. Without one it gets the lowest that could be derived,
/// which is enough to tell most failures, and keeps its `timing` for [`settle`].
pub fn recall(problem: &mut Problem) -> Result<()> {
    let Some(timing) = &problem.timing else { return Ok(()) };
    let remembered =
        std::fs::read_to_string(memory_of(timing)?).ok().and_then(|text| text.parse().ok());
    match remembered.filter(|&seconds| check_seconds(seconds).is_ok()) {
        Some(seconds) => (problem.limits.seconds, problem.timing) = (seconds, None),
        None => problem.limits.seconds = timing.limit_for(0.0),
    }
    Ok(())
}

/// Derives the problem's limit now, and remembers it.
pub fn settle(problem: &mut Problem, jobs: usize) -> Result<()> {
    let Some(timing) = problem.timing.take() else { return Ok(()) };
    events::note("the package states no time limit, so its submissions are timed, once");
    let (seconds, _) = derive(problem, &problem.suite()?, &timing, jobs)?;
    problem.limits.seconds = seconds.context(
        "no accepted submission runs here, so there is no time limit; give --time-limit",
    )?;
    Ok(())
}

/// The limit, if some submission ran; and the runs that it rests on.
pub(crate) fn derive<'a>(
    problem: &'a Problem,
    suite: &Suite,
    timing: &Timing,
    jobs: usize,
) -> Result<(Option<f64>, Vec<Tried<'a>>)> {
    let bounding = Vec::from_iter(problem.submissions.iter().filter(|it| bounds_the_limit(it)));
    let limits = Limits { seconds: PROVISIONAL_SECONDS, ..problem.limits };
    let tried = solutions::try_all(problem, suite, &bounding, limits, jobs)?;
    let times = tried.iter().flat_map(|Tried { submission, grade }| {
        let rules = submission.expectation.rules().iter().filter(|rule| rule.bounds_the_time_limit);
        let tests = grade
            .iter()
            .flat_map(|grade| &grade.tests)
            .filter(|it| it.outcome.verdict() != Verdict::Tle);
        tests
            .filter(move |test| rules.clone().any(|rule| rule.covers(&test.name)))
            .map(|test| test.outcome.seconds)
    });
    let seconds = times.reduce(f64::max).map(|slowest| timing.limit_for(slowest));
    seconds.iter().try_for_each(|seconds| {
        files::replace(&memory_of(timing)?, seconds.to_string().as_bytes())
    })?;
    Ok((seconds, tried))
}
