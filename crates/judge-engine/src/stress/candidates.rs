//! Tells the shrinker whether a candidate is valid and fails as the finding did.

use super::attempt::{AnswerFrom, Attempt, NoAnswer};
use super::undefined::is_undefined;
use super::{Guessing, Setup, StressTest};
use crate::Finding;
use anyhow::Result;
use judge_base::events::{self, Task};
use judge_base::{files, lock, text, workers};
use judge_model::*;
use judge_shrink::{Oracle, Trial};
use judge_spec::Spec;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

/// For a solution that fails only sometimes, a candidate gets this many chances.
const FLAKY_CHANCES: usize = 5;
/// Under a guess, this many of a package's accepted submissions have to agree.
const MOST_WITNESSES: usize = 3;

/// The seconds that each has lately taken.
#[derive(Clone, Copy, Default)]
struct Costs {
    validating: f64,
    running: f64,
}

pub struct Candidates<'a> {
    stress: &'a StressTest<'a>,
    setup: Setup<'a>,
    first: &'a Finding,
    /// A guessed spec that a candidate has to keep.
    guessed: Option<Arc<Spec>>,
    /// Right solutions that have to pass too, where an answer alone proves too little.
    witnesses: Vec<Box<dyn Contestant>>,
    chances: usize,
    /// Drawn candidates may have values that take the naive solver for ever.
    answer_time: Option<Duration>,
    costs: Mutex<Costs>,
    failures: Mutex<HashMap<String, Finding>>,
    best: Mutex<Option<Finding>>,
    warned: Once,
    task: Task,
}

impl StressTest<'_> {
    /// A finding that had no answer is shrunk without one.
    pub(super) fn answer_like(first: &Finding, problem: &Problem) -> AnswerFrom<'static> {
        let is_checked_alone =
            problem.output_check.role().is_some() && first.outcome.verdict() == Verdict::Wa;
        if first.case.answer.is_some() || is_checked_alone {
            AnswerFrom::BySize
        } else {
            AnswerFrom::Nobody
        }
    }
}

impl<'a> Candidates<'a> {
    pub fn new(
        stress: &'a StressTest<'a>,
        first: &'a Finding,
        guessed: Option<Arc<Spec>>,
        is_flaky: bool,
    ) -> Result<Candidates<'a>> {
        let (setup, mut witnesses) = (stress.fastest(), Vec::new());
        let problem = setup.problem;
        if let Some(solver) = problem.solver.as_ref().filter(|_| {
            problem.naive.is_none() && problem.output_check.role().is_some() && stress.trusts_solver
        }) {
            witnesses.push(solver.enter(problem.limits)?);
        }
        let accepted = problem
            .submissions
            .iter()
            .filter(|it| guessed.is_some() && it.expectation.is_to_pass());
        for submission in accepted.take(MOST_WITNESSES) {
            if let Entry::Ready { contestant, .. } = (submission.enter)(problem.limits)? {
                witnesses.push(contestant);
            }
        }
        let is_drawn = guessed.is_some() || problem.spec.is_some();
        Ok(Candidates {
            stress,
            setup,
            first,
            guessed,
            witnesses,
            chances: if is_flaky { FLAKY_CHANCES } else { 1 },
            answer_time: (is_drawn && !stress.has_trusted_solver())
                .then_some(Duration::from_secs(2)),
            costs: Mutex::default(),
            failures: Mutex::default(),
            best: Mutex::default(),
            warned: Once::new(),
            task: Task::start(&format!("shrinking {}", first.outcome.verdict()), None),
        })
    }

    pub fn best(&self) -> Finding {
        lock(&self.best).take().unwrap_or_else(|| self.first.clone())
    }

    fn timed<T>(&self, cost: fn(&mut Costs) -> &mut f64, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        let costs = &mut lock(&self.costs);
        *cost(costs) = 0.8 * *cost(costs) + 0.2 * start.elapsed().as_secs_f64();
        result
    }

    /// A candidate need not wait for the time limit to show that it does not fail the same way.
    fn patience(&self) -> Option<Duration> {
        let patience = Duration::from_secs_f64((10.0 * self.first.outcome.seconds).max(1.0));
        (self.first.outcome.verdict() != Verdict::Tle).then_some(patience)
    }

    fn attempt(&self, input: &[u8], patience: Option<Duration>) -> Result<Finding> {
        let answer_from = StressTest::answer_like(self.first, self.setup.problem);
        let answer_by = self.answer_time.map(|time| Instant::now() + time);
        let usual = Attempt::new(input, &self.first.case.arguments, answer_from);
        let attempt = Attempt { patience, answer_by, ..usual };
        self.timed(|it| &mut it.running, || self.stress.run(self.setup, attempt))
    }

    fn fails_alike(&self, tried: &Finding) -> bool {
        tried.outcome.verdict() == self.first.outcome.verdict()
            && !tried.is_barely_too_slow()
            && (!self.stress.is_in_debug || is_undefined(tried))
    }

    /// Whether anything but the validator speaks against an input that fails.
    fn is_doubted(&self, tried: &Finding) -> Result<bool> {
        let is_invalid = match self.stress.guessing {
            Guessing::Search { .. } => {
                self.stress.is_mute_on_a_guess(tried)
                    || self.stress.is_read_past(&tried.case.input)?
            }
            _ => {
                self.guessed.is_some() && tried.has_empty_answer() && !self.first.has_empty_answer()
            }
        };
        for witness in self.witnesses.iter().filter(|_| !is_invalid) {
            let setup = Setup { contestant: &**witness, ..self.setup };
            if setup.run(&tried.case, true, Conditions::default())?.cause.is_some() {
                return Ok(true);
            }
        }
        Ok(is_invalid)
    }

    fn trial(&self, input: &[u8], generated: bool) -> Result<Trial> {
        if self.guessed.as_ref().is_some_and(|spec| !spec.admits(input)) {
            return Ok(Trial::Invalid);
        }
        // The cheapest goes first. On an input that may be invalid, the programs get little time.
        let Costs { validating, running } = *lock(&self.costs);
        let is_run_first = running > 0.0
            && validating > 3.0 * running
            && self.chances == 1
            && self.patience().is_some();
        if is_run_first && !generated {
            let brief = Instant::now() + Duration::from_secs_f64(2.0 * validating);
            let tried = workers::until(Some(brief), || self.attempt(input, None));
            if tried.is_ok_and(|tried| tried.outcome.cause.is_none()) {
                return Ok(Trial::Passes);
            }
        }
        let validate =
            || StressTest::validate(self.setup.problem, input, &self.first.case.arguments);
        if self.timed(|it| &mut it.validating, validate)?.is_err() {
            return Ok(Trial::Invalid);
        }
        for _ in 0..self.chances {
            let tried = self.attempt(input, self.patience())?;
            if self.fails_alike(&tried) {
                if self.is_doubted(&tried)? {
                    return Ok(Trial::Invalid);
                }
                lock(&self.failures).insert(files::hash([input]), tried);
                return Ok(Trial::Fails);
            }
        }
        Ok(Trial::Passes)
    }
}

impl Oracle for Candidates<'_> {
    fn judge(&self, input: &[u8], generated: bool) -> Option<Trial> {
        self.task.advance();
        if input.len() <= NAIVE_BYTES && lock(&self.failures).contains_key(&files::hash([input])) {
            return Some(Trial::Fails);
        }
        match self.trial(input, generated) {
            Ok(trial) => Some(trial),
            Err(_) if workers::must_stop() => None,
            Err(error) if error.is::<NoAnswer>() && self.answer_time.is_some() => {
                Some(Trial::Invalid)
            }
            Err(_) if self.guessed.is_some() => Some(Trial::Invalid),
            Err(error) => {
                self.warned
                    .call_once(|| events::warn(format!("a smaller input was dropped: {error:#}")));
                Some(Trial::Invalid)
            }
        }
    }

    fn adopted(&self, input: &[u8]) {
        let mut failures = lock(&self.failures);
        *lock(&self.best) = failures.get(&files::hash([input])).cloned();
        failures.retain(|_, finding| finding.case.input.len() <= NAIVE_BYTES);
        let tokens = text::count(text::token_count(input) as u64, "token");
        let bytes = text::count(input.len() as u64, "byte");
        self.task.relabel(&format!("{} on {tokens}, {bytes}", self.first.outcome.verdict()));
    }
}
