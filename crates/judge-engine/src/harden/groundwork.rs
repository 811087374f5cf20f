//! What is learnt of the suite and the accepted solutions before any suspect is tried.

use super::Hardening;
use crate::Grader;
use crate::check::CountedCopy;
use crate::search::Budget;
use crate::stress::Hints;
use crate::survey::{Candidate, Kind, Surveyor, Tally, Trait};
use anyhow::Result;
use judge_base::events::{self, Task};
use judge_base::{lock, text, workers};
use judge_model::*;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const SURVEYED_CASES: u64 = 5000;
const SURVEY_SHARE: f64 = 0.15;
/// For the accepted solutions on the large tests.
const ACCEPTED_SHARE: f64 = 0.15;
const POOL_SIZE: usize = 600;
/// The first so many of the pool have every block that any has.
const COUNTED_CASES: usize = 40;
const MOST_SMALL_BYTES: usize = 16 << 10;
/// A mutant may take this many times as long as its original on a small test, and this much more.
const SLOWDOWN: f64 = 10.0;
const LEAST_PATIENCE: f64 = 0.25;

/// The inputs that mutants are tried on.
pub struct Pool<'a> {
    /// The suite's, the smallest first.
    pub(super) small_tests: Vec<Case>,
    pub(super) large_tests: Vec<&'a Test>,
    /// From a survey. Each differs as much as it can from those before it.
    pub(super) candidates: Vec<Candidate>,
    /// How many cases that took.
    pub(super) surveyed: u64,
    pub(super) surveyor: Surveyor<'a>,
}

impl<'a> Hardening<'a> {
    /// The problem within its last subtask, which is usually the widest.
    fn widest(&self) -> Problem {
        self.quick
            .within(self.suite.subtasks().into_iter().rev().find_map(|it| it.demands.as_ref()))
    }

    pub fn pool(&self, hints: Hints) -> Result<Pool<'a>> {
        let Hardening { problem, suite, jobs, .. } = *self;
        let mut loaded = workers::map(jobs, &suite.tests, |index, test| {
            let case = test.load(problem)?;
            Ok((
                case.input.len(),
                index,
                Some(case).filter(|it| it.input.len() <= MOST_SMALL_BYTES),
            ))
        })?;
        loaded.sort_by_key(|it| it.0);
        let large_tests =
            loaded.iter().filter(|it| it.2.is_none()).map(|it| &suite.tests[it.1]).collect();
        let small_tests = Vec::from_iter(loaded.into_iter().filter_map(|it| it.2));

        let surveyor = Surveyor::new(problem, hints, self.guess, self.seed, jobs)?;
        let cases = self.recall()?.map_or(SURVEYED_CASES, |it| it.surveyed);
        let budget = Budget {
            large_cases: 0,
            ..Budget::new(Some(cases), Some(self.time.mul_f64(SURVEY_SHARE)))
        };
        let (found, surveyed) = surveyor.survey(&self.widest(), budget)?;
        let all_traits = Vec::from_iter(found.iter().map(|it| &it.traits[..]));
        let order = Tally::default().choose(&all_traits, POOL_SIZE, |_, _| true);
        let mut found = Vec::from_iter(found.into_iter().map(Some));
        let candidates = order.into_iter().filter_map(|place| found[place].take()).collect();
        Ok(Pool { small_tests, large_tests, candidates, surveyed, surveyor })
    }

    /// Each accepted solution that can run here, with how it fails the suite if it does. The large tests
    /// get only a share of the time.
    pub fn try_the_accepted(&self, pool: &Pool) -> Result<Vec<(&'a Submission, Option<String>)>> {
        let Hardening { problem, suite, jobs, .. } = *self;
        let grader = Grader { problem, suite, jobs, run_all: false, cores: None };
        let accepted =
            Vec::from_iter(problem.submissions.iter().filter(|it| it.expectation.is_to_pass()));
        let task =
            Task::start("trying the accepted solutions", Some(accepted.len() * suite.tests.len()));
        let entries = workers::map(jobs, &accepted, |_, it| (it.enter)(problem.limits))?;
        let (mut results, mut deadline, untried) = (Vec::new(), None, Mutex::new(0));
        let is_large = |test: &Test| pool.large_tests.iter().any(|it| std::ptr::eq(*it, test));
        for (submission, entry) in accepted.into_iter().zip(entries) {
            let contestant = match entry {
                Entry::Ready { contestant, .. } => contestant,
                Entry::CompileError(_) => {
                    results.push((submission, Some("it does not compile".to_string())));
                    continue;
                }
                Entry::Skipped(_) => continue,
            };
            let deadline =
                *deadline.get_or_insert(Instant::now() + self.time.mul_f64(ACCEPTED_SHARE));
            let faults = workers::map(jobs, &suite.tests, |_, test| {
                let found = grader
                    .run(&*contestant, test, &|| is_large(test) && Instant::now() > deadline)?;
                task.advance();
                *lock(&untried) += u64::from(found.is_none());
                Ok(found
                    .and_then(|it| it.outcome.cause)
                    .map(|it| format!("it gets {} on {}", it.verdict(), test.name)))
            })?;
            results.push((submission, faults.into_iter().flatten().next()));
        }
        if let untried @ 1.. = *lock(&untried) {
            events::note(format!(
                "{} of accepted solutions on large tests did not fit the time; `judge check` makes them",
                text::count(untried, "run")
            ));
        }
        Ok(results)
    }

    /// How long the mutants of a copy get for a small test, or else how the copy fails one.
    pub fn patience_with(
        &self,
        copy: &dyn Contestant,
        pool: &Pool,
    ) -> Result<Result<Duration, String>> {
        let mut slowest = 0f64;
        for case in &pool.small_tests {
            let outcome = self.quick.output_check.attempt(copy, case, Conditions::default())?;
            if outcome.cause.is_some() {
                return Ok(Err(format!("it gets {}", outcome.verdict())));
            }
            slowest = slowest.max(outcome.seconds);
        }
        Ok(Ok(Duration::from_secs_f64(LEAST_PATIENCE + SLOWDOWN * slowest)))
    }

    /// The bytes of the blocks that no small test and no surveyed input reaches.
    pub fn unreached(&self, copy: &CountedCopy, pool: &Pool) -> Result<Vec<Range<usize>>> {
        let cases = pool
            .small_tests
            .iter()
            .chain(pool.candidates.iter().take(COUNTED_CASES).map(|it| &it.case));
        let runs =
            cases.map(|case| copy.counts(self.quick, case)).collect::<Result<Option<Vec<_>>>>()?;
        Ok(runs.iter().flat_map(|runs| copy.unreached(runs)).map(|it| it.span.clone()).collect())
    }

    /// Up to `room` inputs on which an accepted solution does what it does on no test, `added` included.
    pub(super) fn fresh<'p>(
        &self,
        pool: &'p Pool,
        added: &[Case],
        room: usize,
    ) -> Result<Vec<&'p Case>> {
        let mut tally = pool
            .surveyor
            .tally(&self.widest(), &[&pool.small_tests[..], &self.saved, added].concat())?;
        let all_traits = Vec::from_iter(pool.candidates.iter().map(|it| &it.traits[..]));
        let is_new =
            |tally: &Tally, traits: &[Trait]| tally.lacks(traits, &[Kind::Block, Kind::Repeats]);
        Ok(tally
            .choose(&all_traits, room, is_new)
            .into_iter()
            .map(|it| &pool.candidates[it].case)
            .collect())
    }
}
