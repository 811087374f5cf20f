//! Searches with the accepted solutions, for the inputs on which they do different things.
//!
//! It is the one search loop, with an observer that keeps each input's traits and an objective that
//! nothing meets. `check --record` and `harden` choose their tests from what it keeps.

mod choice;
mod first_suite;
mod traits;

pub use choice::Tally;
pub use traits::{Kind, Trait};

use crate::Finding;
use crate::search::{Budget, Coverage, Input, Observation, Search, Skip, Turn};
use crate::stress::{Guessing, Hints, Setup, Shortcuts, StressTest, sources};
use anyhow::Result;
use judge_base::events::{self, Task};
use judge_base::{files, lock, workers};
use judge_guess::Guess;
use judge_model::*;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// More add little, and each has to be built with counters.
const MOST_TRACERS: usize = 3;
/// A larger input is slow to trace, and too long to be written into a manifest.
pub const MOST_SMALL_BYTES: usize = 2000;

pub struct Candidate {
    pub case: Case,
    pub traits: Vec<Trait>,
}

pub struct Surveyor<'a> {
    tracers: Vec<Box<dyn Tracer>>,
    hints: Hints,
    /// Where inputs come from, if the problem has no spec and no generator.
    guess: Option<&'a Guess>,
    seed: u64,
    jobs: usize,
}

impl<'a> Surveyor<'a> {
    pub fn new(
        problem: &Problem,
        hints: Hints,
        guess: Option<&'a Guess>,
        seed: u64,
        jobs: usize,
    ) -> Result<Surveyor<'a>> {
        let _task = Task::start("building with counters", Some(1));
        let mut accepted =
            Vec::from_iter(problem.submissions.iter().filter(|it| it.expectation.is_to_pass()));
        let mut paths = std::collections::HashSet::new();
        accepted.retain(|it| paths.insert(&it.path) && !problem.output_check.is_interactive());
        let mut tracers = Vec::new();
        while tracers.len() < MOST_TRACERS && !accepted.is_empty() {
            let next =
                Vec::from_iter(accepted.drain(..accepted.len().min(MOST_TRACERS - tracers.len())));
            let built = workers::map(jobs, &next, |_, submission| {
                let Entry::Ready { contestant, .. } = (submission.enter)(problem.limits)? else {
                    return Ok(None);
                };
                contestant.tracer().or_else(|cause| {
                    events::warn(format!(
                        "tests are chosen without the counters of {}: {cause:#}",
                        submission.name
                    ));
                    workers::check_interrupt().map(|()| None)
                })
            })?;
            tracers.extend(built.into_iter().flatten());
        }
        Ok(Surveyor { tracers, hints, guess, seed, jobs })
    }

    fn traces(&self, case: &Case) -> Result<Vec<Trace>> {
        self.tracers.iter().map(|it| it.trace(case)).collect()
    }

    fn traits(&self, problem: &Problem, case: &Case, traces: &[Trace]) -> Vec<Trait> {
        let mut all =
            traits::of_case(problem.spec.as_deref(), &case.input, case.answer(), &self.hints.words);
        all.extend(
            traces.iter().enumerate().flat_map(|(solution, it)| traits::of_trace(solution, it)),
        );
        all.sort();
        all.dedup();
        all
    }

    fn answered(problem: &Problem, input: &[u8]) -> Result<Case> {
        let answer = match problem.output_check.is_interactive() {
            true => Vec::new(),
            false => files::as_text(problem.solver()?.solve(input)?),
        };
        Ok(Case {
            input: input.to_vec(),
            answer: Some(answer),
            arguments: problem.loosest_arguments.clone(),
        })
    }

    /// The traits of the small ones among these tests.
    pub fn tally(&self, problem: &Problem, tests: &[Case]) -> Result<Tally> {
        let small = Vec::from_iter(tests.iter().filter(|it| it.input.len() <= MOST_SMALL_BYTES));
        let all = workers::map(self.jobs, &small, |_, case| {
            Ok(self.traits(problem, case, &self.traces(case)?))
        })?;
        let mut tally = Tally::default();
        all.iter().for_each(|traits| tally.add(traits));
        Ok(tally)
    }

    /// Small valid inputs with their answers, and how many cases the search got through.
    pub fn survey(&self, problem: &Problem, budget: Budget) -> Result<(Vec<Candidate>, u64)> {
        let contestant = &*problem.solver()?.enter(problem.limits)?;
        let stress = StressTest {
            plain: Setup { problem, contestant },
            shortcuts: Shortcuts::default(),
            trusts_solver: true,
            guessing: self.guess.map_or(Guessing::Off, |guess| Guessing::Search {
                witness: None,
                guess,
                allows_empty_answers: true,
            }),
            hints: self.hints.clone(),
            builds: None,
            is_in_debug: false,
            seed: self.seed,
            jobs: self.jobs,
        };
        let kept = Mutex::new(BTreeMap::new());
        let observer = |turn: Turn, Input { case, .. }: &Input, cutoff| {
            workers::until(cutoff, || {
                if case.input.len() > MOST_SMALL_BYTES {
                    return Ok(Observation::ran(
                        Finding { case: case.clone(), outcome: Outcome::default() },
                        false,
                    ));
                }
                if let Some(cause) = stress.objection(&case.input)? {
                    return Ok(Observation::Skipped(Skip::Invalid, cause));
                }
                let case = Surveyor::answered(problem, &case.input)
                    .map_err(|it| crate::stress::shown(it, &case.input))?;
                let traces = self.traces(&case)?;
                let traits = self.traits(problem, &case, &traces);
                lock(&kept)
                    .insert((turn.is_large, turn.number), Candidate { case: case.clone(), traits });
                let finding = Box::new(Finding { case, outcome: Outcome::default() });
                Ok(Observation::Ran {
                    finding,
                    is_compared: true,
                    trace: Some(Trace::joined(traces)),
                })
            })
        };
        let search = Search {
            observer: &observer,
            objective: &|_, _, _| None,
            budget,
            jobs: self.jobs,
            label: "trying the accepted solutions",
        };
        let mut coverage = Coverage::default();
        search.run(&mut *sources::of(&stress, budget)?, &mut coverage)?;
        let mut candidates = Vec::from_iter(std::mem::take(&mut *lock(&kept)).into_values());
        let mut seen = std::collections::HashSet::new();
        candidates.retain(|it| seen.insert(files::hash([&it.case.input])));
        Ok((candidates, coverage.passed))
    }
}
