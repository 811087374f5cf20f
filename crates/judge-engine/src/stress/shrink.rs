//! Makes a finding smaller, while it stays valid and keeps its verdict.

use super::attempt::{AnswerFrom, Attempt};
use super::candidates::Candidates;
use super::{Guessing, Setup, StressTest};
use crate::Finding;
use crate::search::{Counterexample, Provenance};
use anyhow::Result;
use judge_base::{events, workers};
use judge_guess::{Doubt, Guess, priors};
use judge_model::*;
use judge_shrink::{Patience, Reducer, draws, size};
use judge_spec::{Sizes, Spec};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Where nothing can be edited, this many more inputs are generated, within this time.
const MORE_CASES: usize = 1000;
const MORE_TIME: Duration = Duration::from_secs(5);
/// An input is run again this often, within this time, to see whether it always fails.
const REPEATS: usize = 20;
const REPEAT_TIME: Duration = Duration::from_millis(1500);
/// With nothing smaller found for this long, searches by chance end.
const GAMBLING_TIME: Duration = Duration::from_secs(3);
/// And after this long, or a fifth of the time allowed if that is more, all shrinking does.
const STALLING_TIME: Duration = Duration::from_secs(9);
/// A much smaller input has half the size, and is at least this much smaller.
const MUCH_SMALLER: usize = 8;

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
    pub guessed: Option<Guessed>,
}

/// What a finding that rests on a guess comes with.
pub struct Guessed {
    pub spec: Arc<Spec>,
    pub doubt: Doubt,
    /// How many examples the guess had, if it was made for shrinking.
    pub examples: Option<usize>,
    /// The smallest failing input that needed no guess, if there is one.
    pub certain: Option<Finding>,
}

/// What all the passes over one finding share.
struct Shrink<'a> {
    stress: &'a StressTest<'a>,
    found: &'a Counterexample,
    patience: Patience,
    is_flaky: bool,
}

impl StressTest<'_> {
    pub fn shrink(&self, found: Counterexample, time: Duration) -> Result<Reduction> {
        let (first, deadline) = (&found.finding, Instant::now() + time);
        let is_slow = first.outcome.verdict() == Verdict::Tle;
        let is_flaky = !is_slow && self.is_flaky(first, REPEATS / 4, REPEAT_TIME / 4);
        let same_verdict = |setup: Setup, finding: &Finding| {
            let answer_from = StressTest::answer_like(first, setup.problem);
            let attempt = Attempt::new(&finding.case.input, &finding.case.arguments, answer_from);
            let mut chances =
                (0..if is_flaky { REPEATS } else { 1 }).map(|_| self.run(setup, attempt));
            chances
                .find_map(|it| it.ok().filter(|it| it.outcome.verdict() == first.outcome.verdict()))
        };
        let is_drawn_or_generated =
            matches!(found.provenance, Provenance::Drawn { .. } | Provenance::Generated { .. });
        let differs =
            |quick| !is_slow && is_drawn_or_generated && same_verdict(quick, first).is_none();
        if self.shortcuts.quick().is_some_and(differs) && !workers::interrupted() {
            self.shortcuts.drop_all();
        }
        let patience = Patience {
            with_chance: GAMBLING_TIME.min(time / 3),
            overall: STALLING_TIME.max(time / 5),
        };
        let shrink = Shrink { stress: self, found: &found, patience, is_flaky };
        let reduce = || workers::until(Some(deadline), || shrink.all());
        let mut reduction = reduce()?;
        if self.shortcuts.quick().is_some() && reduction.finding.case.input != first.case.input {
            // Even Ctrl-C must not leave a case that only a shortcut fails.
            match workers::in_spite_of_interrupt(|| same_verdict(self.plain, &reduction.finding)) {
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
        reduction.flaky = (is_flaky && finding.case.input == first.case.input)
            || ((!is_slow || finding.outcome.close_call)
                && self.is_flaky(finding, REPEATS, REPEAT_TIME));
        self.doubt_the_checker(finding);
        Ok(reduction)
    }

    fn is_flaky(&self, finding: &Finding, repeats: usize, time: Duration) -> bool {
        let answer_from = StressTest::answer_like(finding, self.plain.problem);
        let is_compared = !matches!(answer_from, AnswerFrom::Nobody);
        let again = |_| self.plain.run(&finding.case, is_compared, Conditions::default()).ok();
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

impl Shrink<'_> {
    fn all(&self) -> Result<Reduction> {
        let (stress, first) = (self.stress, &self.found.finding);
        let mut reduction = Reduction {
            finding: first.clone(),
            shrinking: Shrinking::CutShort,
            unreached: None,
            flaky: false,
            guessed: None,
        };
        if let Guessing::Search { guess, .. } = stress.guessing {
            let broken = guess.doubt(&first.case.input).broken;
            (reduction.finding, reduction.shrinking) = self.by_guess(first, guess, broken)?;
            let (spec, doubt) = (guess.tight.clone(), guess.doubt(&reduction.finding.case.input));
            // A sample that fails needs no guess, so it is worth keeping beside what it shrank to.
            let is_sample = !matches!(self.found.provenance, Provenance::Drawn { .. });
            let certain = (is_sample && reduction.finding.case.input != first.case.input)
                .then(|| first.clone());
            let guessed = Some(Guessed { spec, doubt, examples: None, certain });
            return Ok(Reduction { guessed, ..reduction });
        }
        if workers::must_stop() {
            return Ok(reduction);
        }
        reduction = self.surely()?;
        let may_guess = matches!(stress.guessing, Guessing::ForShrinking)
            && stress.plain.problem.validator.is_none();
        if !may_guess || workers::must_stop() {
            return Ok(reduction);
        }
        let examples = stress.examples(self.found, &reduction.finding.case.input);
        // Where no layout fits, the result stays the generator's own.
        let Ok(guess) = examples.guess(None) else { return Ok(reduction) };
        let idle = guess.weak_rules(priors::IDLE, 3);
        let (finding, shrinking) = self.by_guess(&reduction.finding, &guess, idle)?;
        if size(&finding.case.input).0 >= size(&reduction.finding.case.input).0 {
            return Ok(reduction);
        }
        let guessed = Guessed {
            spec: guess.tight.clone(),
            doubt: guess.doubt(&finding.case.input),
            examples: Some(examples.len()),
            certain: Some(reduction.finding),
        };
        Ok(Reduction { finding, shrinking, guessed: Some(guessed), ..reduction })
    }

    fn reduce(
        &self,
        first: &Finding,
        guessed: Option<Arc<Spec>>,
        passes: impl FnOnce(&mut Reducer) -> Option<()>,
    ) -> Result<(Finding, Shrinking)> {
        let candidates = match Candidates::new(self.stress, first, guessed, self.is_flaky) {
            Err(_) if workers::must_stop() => return Ok((first.clone(), Shrinking::CutShort)),
            candidates => candidates?,
        };
        let (input, jobs) = (first.case.input.clone(), self.stress.jobs);
        let ended = passes(&mut Reducer::new(input, &candidates, jobs, Some(self.patience)));
        let shrinking = if ended.is_some() { Shrinking::Finished } else { Shrinking::CutShort };
        Ok((candidates.best(), shrinking))
    }

    /// Within the guess less the rules `dropped`. Only a much smaller input may break more of them.
    fn by_guess(
        &self,
        first: &Finding,
        guess: &Guess,
        mut dropped: Vec<usize>,
    ) -> Result<(Finding, Shrinking)> {
        let within = |first: &Finding, dropped: &[usize]| {
            let spec = guess.without(dropped).map_or(guess.tight.clone(), Arc::new);
            let style = self.stress.style(Sizes::Least);
            self.reduce(first, Some(spec.clone()), |it| {
                judge_shrink::spec::shrink(it, &spec, &style)
            })
        };
        let (near, shrinking) = within(first, &dropped)?;
        let (mut looser, units) = (guess.weak_rules(priors::WEAK, 2), size(&near.case.input).0);
        looser.retain(|rule| !dropped.contains(rule));
        if units < 2 * MUCH_SMALLER || looser.is_empty() {
            return Ok((near, shrinking));
        }
        dropped.extend(looser);
        let far = within(&near, &dropped)?;
        Ok(if 2 * size(&far.0.case.input).0 <= units { far } else { (near, shrinking) })
    }

    /// By what is known for sure: the generator's draws, and a validator or a written spec.
    fn surely(&self) -> Result<Reduction> {
        let (stress, found, problem) = (self.stress, self.found, self.stress.plain.problem);
        let is_program =
            problem.generator.as_ref().is_some_and(|generator| !generator.is_trusted());
        let replay = is_program.then(|| stress.replay(found)).transpose();
        let has_draws = matches!(replay, Ok(Some(_)));
        let (finding, shrinking) = self.reduce(&found.finding, None, |reducer| {
            let is_generated = matches!(found.provenance, Provenance::Generated { .. });
            if !is_generated {
                self.shrink_text(reducer)?;
            }
            let before = reducer.best().to_vec();
            if let Ok(Some(replay)) = &replay {
                draws::shrink(reducer, replay.start.clone(), &|script| replay.play(script))?;
            }
            // A generator may also have sources that the hooks miss.
            if problem.validator.is_none() && (!has_draws || size(reducer.best()).0 > 200) {
                self.generate_smaller(reducer)?;
            }
            if is_generated || reducer.best() != before {
                self.shrink_text(reducer)
            } else {
                Some(())
            }
        })?;
        let unreached = match replay {
            Ok(replay) => replay.and_then(|replay| replay.gap()),
            Err(reason) => Some(reason).filter(|_| !workers::interrupted()),
        };
        let shrinking =
            if problem.validator.is_none() && !has_draws { Shrinking::Unedited } else { shrinking };
        Ok(Reduction { finding, shrinking, unreached, flaky: false, guessed: None })
    }

    fn shrink_text(&self, reducer: &mut Reducer) -> Option<()> {
        let problem = self.stress.plain.problem;
        match &problem.spec {
            _ if problem.validator.is_none() => Some(()),
            Some(spec) => {
                judge_shrink::spec::shrink(reducer, spec, &self.stress.style(Sizes::Least))
            }
            None => judge_shrink::text::shrink(reducer, None),
        }
    }

    /// Only the generator's own inputs are tried. Most of the time is left for a guess to use.
    fn generate_smaller(&self, reducer: &mut Reducer) -> Option<()> {
        let (stress, Provenance::Generated { .. }) = (self.stress, &self.found.provenance) else {
            return Some(());
        };
        let number = self.found.turn.number;
        let time = if matches!(stress.guessing, Guessing::Off) {
            MORE_TIME
        } else {
            self.patience.with_chance / 2
        };
        let (start, mut tried) = (Instant::now(), 0);
        loop {
            let best = reducer.best().len();
            let found = reducer.first(MORE_CASES - tried, true, |step| {
                let recipe =
                    stress.schedule().recipe(stress.seed, number + 1 + (tried + step) as u64);
                let input = (start.elapsed() < time).then(|| stress.generate(&recipe).ok())??;
                (input.len() < best).then_some((input, ()))
            })?;
            let Some((step, ())) = found else { return Some(()) };
            tried += step + 1;
        }
    }
}
