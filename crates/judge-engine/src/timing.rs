//! Derives a time limit that is not stated, from the submissions that have to meet it.

use crate::Grader;
use crate::check::solutions::{self, Tried};
use anyhow::{Context, Result};
use judge_base::cache::{self, Part};
use judge_base::{events, files, workers};
use judge_model::{
    Entry, Limits, Problem, Rule, Submission, Suite, Timing, Verdict, check_seconds,
};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The limit while there is none.
const PROVISIONAL_SECONDS: f64 = 40.0;

fn memory_of(timing: &Timing) -> Result<PathBuf> {
    Ok(cache::folder(Part::TimeLimits)?.join(&timing.fingerprint))
}

fn bounding_rules(submission: &Submission) -> impl Iterator<Item = &Rule> + Clone {
    submission.expectation.rules().iter().filter(|rule| rule.bounds_the_time_limit)
}

/// Whether the limit has to let it pass every test, so that the run which derives the limit grades it too.
pub(crate) fn is_timed_whole(submission: &Submission) -> bool {
    bounding_rules(submission).any(|rule| rule.scope.is_none())
}

/// Its times on the tests that it has to pass. On the others it may never end.
fn times_in_part(submission: &Submission, grader: Grader, limits: Limits) -> Result<Vec<f64>> {
    let covered = grader
        .suite
        .root
        .tests()
        .filter(|(_, name)| bounding_rules(submission).any(|rule| rule.covers(name)));
    let covered = Vec::from_iter(BTreeSet::from_iter(covered.map(|(index, _)| index)));
    if covered.is_empty() {
        return Ok(Vec::new());
    }
    let Entry::Ready { contestant, .. } = (submission.enter)(limits)? else {
        return Ok(Vec::new());
    };
    let runs = workers::map(grader.jobs, &covered, |_, &index| {
        let outcome =
            grader.run(&*contestant, &grader.suite.tests[index], &|| false)?.map(|it| it.outcome);
        Ok(outcome.filter(|it| it.verdict() != Verdict::Tle).map(|it| it.seconds))
    })?;
    Ok(runs.into_iter().flatten().collect())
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
        "no accepted submission runs here, so there is no time limit; state one in .timelimit",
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
    let (whole, others) =
        problem.submissions.iter().partition::<Vec<_>, _>(|it| is_timed_whole(it));
    let limits = Limits { seconds: PROVISIONAL_SECONDS, ..problem.limits };
    let tried = solutions::try_all(problem, suite, &whole, limits, jobs)?;
    let outcomes =
        tried.iter().flat_map(|it| &it.grade).flat_map(|grade| &grade.tests).map(|it| &it.outcome);
    let mut times =
        Vec::from_iter(outcomes.filter(|it| it.verdict() != Verdict::Tle).map(|it| it.seconds));
    for submission in others {
        times.extend(times_in_part(
            submission,
            Grader { problem, suite, jobs, run_all: true, cores: None },
            limits,
        )?);
    }
    let seconds = times.into_iter().reduce(f64::max).map(|slowest| timing.limit_for(slowest));
    seconds.iter().try_for_each(|seconds| {
        files::replace(&memory_of(timing)?, seconds.to_string().as_bytes())
    })?;
    Ok((seconds, tried))
}
