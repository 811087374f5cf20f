//! Makes a finding smaller, while it stays valid and keeps its verdict.

use super::attempt::AnswerFrom;
use super::{Counterexample, Provenance, StressTest};
use crate::Finding;
use anyhow::Result;
use judge_base::events::{self, Task};
use judge_base::{files, lock, text, workers};
use judge_model::*;
use judge_shrink::{Oracle, Reducer, Trial, draws};
use std::collections::HashMap;
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

/// Where nothing can be edited, this many more inputs are generated, within this time.
const MORE_CASES: usize = 1000;
const MORE_TIME: Duration = Duration::from_secs(5);
/// An input is run again this often, within this time, to see whether it always fails.
const REPEATS: usize = 20;
const REPEAT_TIME: Duration = Duration::from_millis(1500);
/// For a solution that fails only sometimes, a candidate gets this many chances.
const FLAKY_CHANCES: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Shrinking {
    Finished,
    CutShort,
    /// Neither a validator nor the generator's draws could vouch for an edit.
    Unedited,
}

pub struct Reduction {
    pub finding: Finding,
    pub shrinking: Shrinking,
    /// Why the generator's draws were not shrunk, if it is a program.
    pub unreached: Option<Unreached>,
    /// Whether the input does not fail every time.
    pub flaky: bool,
}

struct Candidates<'a> {
    stress: &'a StressTest<'a>,
    first: &'a Finding,
    /// A trusted solver that has to pass too, where stored answers need not be outputs.
    control: Option<Box<dyn Contestant>>,
    chances: usize,
    /// The seconds that validating and that running have lately taken.
    costs: Mutex<[f64; 2]>,
    failures: Mutex<HashMap<String, Finding>>,
    best: Mutex<Option<Finding>>,
    warned: Once,
    task: Task,
}

impl StressTest<'_> {
    pub fn shrink(&self, found: Counterexample, time: Duration) -> Result<Reduction> {
        let (problem, first, deadline) = (self.problem, &found.finding, Instant::now() + time);
        let was_flaky = self.is_flaky(first, REPEATS / 4, REPEAT_TIME / 4);
        let needs_control =
            problem.naive.is_none() && !matches!(problem.output_check, OutputCheck::Tokens(_));
        let control = problem.solver.as_ref().filter(|_| needs_control && self.trusts_solver);
        let candidates = Candidates {
            stress: self,
            first,
            control: control.map(|solver| solver.enter(problem.limits)).transpose()?,
            chances: if was_flaky { FLAKY_CHANCES } else { 1 },
            costs: Mutex::default(),
            failures: Mutex::default(),
            best: Mutex::default(),
            warned: Once::new(),
            task: Task::start(&format!("shrinking {}", first.outcome.verdict()), None),
        };
        let mut reducer =
            Reducer::new(first.case.input.clone(), &candidates, self.jobs, Some(deadline));
        let is_program =
            problem.generator.as_ref().is_some_and(|generator| !generator.is_trusted());
        let replay = is_program.then(|| self.replay(&found)).transpose();
        let mut passes = || {
            let is_generated = matches!(found.provenance, Provenance::Generated { .. });
            if !is_generated {
                self.shrink_text(&mut reducer)?;
            }
            let before = reducer.best().to_vec();
            if let Ok(Some(replay)) = &replay {
                draws::shrink(&mut reducer, replay.start.clone(), &|script| replay.play(script))?;
            }
            // A generator may also have sources that the hooks miss.
            let is_large = judge_shrink::size(reducer.best()).0 > 200;
            if problem.validator.is_none() && (!matches!(replay, Ok(Some(_))) || is_large) {
                self.generate_smaller(&mut reducer, &found.provenance)?;
            }
            if is_generated || reducer.best() != before {
                self.shrink_text(&mut reducer)
            } else {
                Some(())
            }
        };
        let shrinking = match passes() {
            _ if problem.validator.is_none() && !matches!(replay, Ok(Some(_))) => {
                Shrinking::Unedited
            }
            Some(()) if !workers::interrupted() => Shrinking::Finished,
            _ => Shrinking::CutShort,
        };
        let finding = lock(&candidates.best).take().unwrap_or_else(|| first.clone());
        let flaky = self.is_flaky(&finding, REPEATS, REPEAT_TIME)
            || (was_flaky && finding.case.input == first.case.input);
        self.doubt_the_checker(&finding);
        Ok(Reduction {
            finding,
            shrinking,
            unreached: replay.err().filter(|_| !workers::interrupted()),
            flaky,
        })
    }

    fn shrink_text(&self, reducer: &mut Reducer) -> Option<()> {
        let Some(validator) = &self.problem.validator else { return Some(()) };
        let (start, mut ending) = (reducer.best().to_vec(), Some(()));
        let typed = validator.shrink(&start, &mut |candidate| {
            let adopted = reducer.offer(candidate);
            ending = ending.and(adopted.map(drop));
            adopted
        });
        if typed { ending } else { judge_shrink::text::shrink(reducer) }
    }

    /// Only the generator's own inputs are tried.
    fn generate_smaller(&self, reducer: &mut Reducer, provenance: &Provenance) -> Option<()> {
        let (Provenance::Generated { number, .. }, Some(generator)) =
            (provenance, &self.problem.generator)
        else {
            return Some(());
        };
        let (start, mut tried) = (Instant::now(), 0);
        loop {
            let best = reducer.best().len();
            let found = reducer.first(MORE_CASES - tried, true, |step| {
                let recipe = self.schedule.recipe(self.seed, number + 1 + (tried + step) as u64);
                let input =
                    (start.elapsed() < MORE_TIME).then(|| generator.generate(&recipe).ok())??;
                (input.len() < best).then_some((input, ()))
            })?;
            let Some((step, ())) = found else { return Some(()) };
            tried += step + 1;
        }
    }

    /// In a package, an input may leave its test's group for the last, which is usually the widest.
    pub(super) fn validate(&self, input: &[u8], arguments: &TestArguments) -> Result<Validity> {
        let Some(validator) = &self.problem.validator else { return Ok(Ok(Ranges::new())) };
        match validator.validate(input, arguments)? {
            Err(_) if *arguments != *self.problem.loosest_arguments => {
                validator.validate(input, &self.problem.loosest_arguments)
            }
            validity => Ok(validity),
        }
    }

    fn is_flaky(&self, finding: &Finding, repeats: usize, time: Duration) -> bool {
        let (start, output_check) = (Instant::now(), &self.problem.output_check);
        let again = |_| {
            output_check
                .attempt(
                    self.contestant,
                    &finding.case,
                    Conditions { fresh: true, ..Conditions::default() },
                )
                .ok()
        };
        let mut outcomes = (0..repeats).take_while(|_| start.elapsed() < time).map_while(again);
        outcomes.any(|outcome| outcome.cause.is_none())
    }

    fn doubt_the_checker(&self, Finding { case, outcome }: &Finding) {
        if let (OutputCheck::Checker(checker), Some(answer), Verdict::Wa) =
            (&self.problem.output_check, &case.answer, outcome.verdict())
            && self.problem.naive.is_some()
            && checker.check(case, answer).is_ok_and(|ruling| ruling.fault.is_some())
        {
            events::warn(
                "the checker rejects the naive solver's output too; unless that is only a hint, one of them is wrong",
            );
        }
    }
}

impl Candidates<'_> {
    fn timed<T>(&self, which: usize, work: impl FnOnce() -> T) -> T {
        let (start, result) = (Instant::now(), work());
        let mut costs = lock(&self.costs);
        costs[which] = 0.8 * costs[which] + 0.2 * start.elapsed().as_secs_f64();
        result
    }

    /// A candidate need not wait for the time limit to show that it does not fail the same way.
    fn patience(&self) -> Option<Duration> {
        let patience = Duration::from_secs_f64((10.0 * self.first.outcome.seconds).max(1.0));
        (self.first.outcome.verdict() != Verdict::Tle).then_some(patience)
    }

    fn attempt(&self, input: &[u8], patience: [Option<Duration>; 2]) -> Result<Finding> {
        self.timed(1, || {
            self.stress.attempt(input, &self.first.case.arguments, AnswerFrom::BySize, patience)
        })
    }

    fn fails_alike(&self, Finding { outcome, .. }: &Finding) -> bool {
        let first = &self.first.outcome;
        // A smaller input that is only just too slow would pass on another day.
        outcome.verdict() == first.verdict()
            && !(outcome.verdict() == Verdict::Tle && outcome.close_call)
    }

    fn trial(&self, input: &[u8], generated: bool) -> Result<Trial> {
        // The cheapest goes first. On an input that may be invalid, the programs get little time.
        let [validating, running] = *lock(&self.costs);
        let is_run_first = running > 0.0
            && validating > 3.0 * running
            && self.chances == 1
            && self.patience().is_some();
        if is_run_first && !generated {
            let brief = Some(Duration::from_secs_f64(validating));
            if self.attempt(input, [brief; 2]).is_ok_and(|tried| tried.outcome.cause.is_none()) {
                return Ok(Trial::Passes);
            }
        }
        if self.timed(0, || self.stress.validate(input, &self.first.case.arguments))?.is_err() {
            return Ok(Trial::Invalid);
        }
        for _ in 0..self.chances {
            let tried = self.attempt(input, [None, self.patience()])?;
            if self.fails_alike(&tried) {
                let output_check = &self.stress.problem.output_check;
                let control = self
                    .control
                    .as_ref()
                    .map(|it| output_check.attempt(&**it, &tried.case, Conditions::default()));
                if control.transpose()?.is_some_and(|outcome| outcome.cause.is_some()) {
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
            Err(_) if workers::interrupted() => None,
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
        let tokens = text::count(text::tokens(input).count() as u64, "token");
        self.task.relabel(&format!(
            "{} on {tokens}, {}",
            self.first.outcome.verdict(),
            text::count(input.len() as u64, "byte")
        ));
    }
}
