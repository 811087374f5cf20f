//! Makes a finding smaller, while it stays valid and keeps its verdict.

use super::attempt::{AnswerFrom, Attempt};
use super::{Counterexample, Provenance, Setup, StressTest};
use crate::Finding;
use anyhow::Result;
use judge_base::events::{self, Task};
use judge_base::{files, lock, text, workers};
use judge_model::*;
use judge_shrink::{Oracle, Patience, Reducer, Trial, draws};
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
/// With nothing smaller found for this long, searches by chance end.
const GAMBLING_TIME: Duration = Duration::from_secs(3);
/// And after this long, or a fifth of the time allowed if that is more, all shrinking does.
const STALLING_TIME: Duration = Duration::from_secs(9);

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
    setup: Setup<'a>,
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
        let (first, deadline) = (&found.finding, Instant::now() + time);
        let is_slow = first.outcome.verdict() == Verdict::Tle;
        let was_flaky = !is_slow && self.is_flaky(first, REPEATS / 4, REPEAT_TIME / 4);
        let same_verdict = |setup, finding: &Finding| {
            let again = || {
                self.run(
                    setup,
                    Attempt::new(&finding.case.input, &finding.case.arguments, AnswerFrom::BySize),
                )
            };
            let mut chances = (0..if was_flaky { REPEATS } else { 1 }).map(|_| again());
            chances
                .find_map(|it| it.ok().filter(|it| it.outcome.verdict() == first.outcome.verdict()))
        };
        if self
            .shortcuts
            .quick()
            .is_some_and(|quick| !is_slow && same_verdict(quick, first).is_none())
            && !workers::interrupted()
        {
            self.shortcuts.drop_all();
        }
        let reduce = || workers::until(Some(deadline), || self.reduce(&found, time, was_flaky));
        let mut reduction = reduce()?;
        if self.shortcuts.quick().is_some() && reduction.finding.case.input != first.case.input {
            // Even Ctrl-C must not leave a case that only a shortcut fails.
            let confirmed =
                workers::in_spite_of_interrupt(|| same_verdict(self.plain, &reduction.finding));
            match confirmed {
                Some(finding) => reduction.finding = finding,
                None => {
                    if !workers::interrupted() {
                        self.shortcuts.drop_all();
                    }
                    reduction = reduce()?;
                }
            }
        }
        let finding = &reduction.finding;
        reduction.flaky = (was_flaky && finding.case.input == first.case.input)
            || ((!is_slow || finding.outcome.close_call)
                && self.is_flaky(finding, REPEATS, REPEAT_TIME));
        self.doubt_the_checker(finding);
        Ok(reduction)
    }

    /// Runs the passes, in the fastest setup that is left.
    fn reduce(&self, found: &Counterexample, time: Duration, is_flaky: bool) -> Result<Reduction> {
        let (setup, first) = (self.fastest(), &found.finding);
        let problem = setup.problem;
        let needs_control = problem.naive.is_none() && problem.output_check.role().is_some();
        let control = problem.solver.as_ref().filter(|_| needs_control && self.trusts_solver);
        let candidates = Candidates {
            stress: self,
            setup,
            first,
            control: control.map(|solver| solver.enter(problem.limits)).transpose()?,
            chances: if is_flaky { FLAKY_CHANCES } else { 1 },
            costs: Mutex::default(),
            failures: Mutex::default(),
            best: Mutex::default(),
            warned: Once::new(),
            task: Task::start(&format!("shrinking {}", first.outcome.verdict()), None),
        };
        let is_program =
            problem.generator.as_ref().is_some_and(|generator| !generator.is_trusted());
        let replay = is_program.then(|| self.replay(found)).transpose();
        let patience =
            Patience { with_chance: GAMBLING_TIME, overall: STALLING_TIME.max(time / 5) };
        let mut reducer =
            Reducer::new(first.case.input.clone(), &candidates, self.jobs, Some(patience));
        let is_out_of_time = workers::must_stop();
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
            _ if is_out_of_time => Shrinking::CutShort,
            _ if problem.validator.is_none() && !matches!(replay, Ok(Some(_))) => {
                Shrinking::Unedited
            }
            Some(()) => Shrinking::Finished,
            None => Shrinking::CutShort,
        };
        let unreached = match replay {
            Ok(replay) => replay.and_then(|replay| replay.gap()),
            Err(reason) => Some(reason).filter(|_| !is_out_of_time),
        };
        let finding = lock(&candidates.best).take().unwrap_or_else(|| first.clone());
        Ok(Reduction { finding, shrinking, unreached, flaky: false })
    }

    fn shrink_text(&self, reducer: &mut Reducer) -> Option<()> {
        let Some(validator) = &self.plain.problem.validator else { return Some(()) };
        judge_shrink::text::shrink(
            reducer,
            &judge_shrink::text::Format { spec: None, steps: validator.steps() },
        )
    }

    /// Only the generator's own inputs are tried.
    fn generate_smaller(&self, reducer: &mut Reducer, provenance: &Provenance) -> Option<()> {
        let Provenance::Generated { number, .. } = provenance else { return Some(()) };
        let (start, mut tried) = (Instant::now(), 0);
        loop {
            let best = reducer.best().len();
            let found = reducer.first(MORE_CASES - tried, true, |step| {
                let recipe = self.schedule.recipe(self.seed, number + 1 + (tried + step) as u64);
                let input =
                    (start.elapsed() < MORE_TIME).then(|| self.generate(&recipe).ok())??;
                (input.len() < best).then_some((input, ()))
            })?;
            let Some((step, ())) = found else { return Some(()) };
            tried += step + 1;
        }
    }

    fn is_flaky(&self, finding: &Finding, repeats: usize, time: Duration) -> bool {
        let Setup { problem, contestant } = self.plain;
        let again =
            |_| problem.output_check.attempt(contestant, &finding.case, Conditions::default()).ok();
        // A run that the deadline stops shows nothing, and ends the repeats.
        workers::until(Some(Instant::now() + time), || {
            (0..repeats).map_while(again).any(|outcome| outcome.cause.is_none())
        })
    }

    fn doubt_the_checker(&self, Finding { case, outcome }: &Finding) {
        if let (OutputCheck::Checker(checker), Some(answer), Verdict::Wa) =
            (&self.plain.problem.output_check, &case.answer, outcome.verdict())
            && self.plain.problem.naive.is_some()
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

    fn attempt(&self, input: &[u8], patience: Option<Duration>) -> Result<Finding> {
        let attempt = Attempt {
            patience,
            ..Attempt::new(input, &self.first.case.arguments, AnswerFrom::BySize)
        };
        self.timed(1, || self.stress.run(self.setup, attempt))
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
            let brief = Instant::now() + Duration::from_secs_f64(2.0 * validating);
            let tried = workers::until(Some(brief), || self.attempt(input, None));
            if tried.is_ok_and(|tried| tried.outcome.cause.is_none()) {
                return Ok(Trial::Passes);
            }
        }
        if self
            .timed(0, || {
                StressTest::validate(self.setup.problem, input, &self.first.case.arguments)
            })?
            .is_err()
        {
            return Ok(Trial::Invalid);
        }
        for _ in 0..self.chances {
            let tried = self.attempt(input, self.patience())?;
            if self.fails_alike(&tried) {
                let output_check = &self.setup.problem.output_check;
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
            Err(_) if workers::must_stop() => None,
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
