//! Searches among inputs that are drawn from a spec, written or guessed.
//!
//! Each case picks its own size and its own largest value. Both grow for as long as the naive solver
//! keeps up. With a written spec, inputs at the full limits then hunt timeouts and crashes. A guess
//! is searched tightly first, and then with ever likelier rules left out.

use super::attempt::{AnswerFrom, Attempt, NoAnswer};
use super::pace::{Extent, Pace};
use super::search::{CASES_BEFORE_LARGE, GRACE, LARGE_CASES};
use super::shortcuts::is_audited;
use super::{Budget, Counterexample, Passes, Provenance, StressTest};
use crate::Finding;
use anyhow::{Result, anyhow, ensure};
use judge_base::dice::Dice;
use judge_base::events::Task;
use judge_base::{files, lock, text, workers};
use judge_guess::Guess;
use judge_model::{Verdict, ranges_of};
use judge_spec::{Sizes, Spec, Style};
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// After this many draws in a row with nothing new, the small inputs are taken to be used up.
const MOST_REPEATS: u64 = 3000;
/// The steps of a search by a guess: the share of the budget by which each ends, and the highest odds
/// that its inputs are invalid.
const STEPS: [(f64, f64); 3] = [(0.45, 0.0), (0.85, 0.22), (1.0, 0.36)];

/// Where a step draws from.
#[derive(Clone, Copy)]
enum Ground<'a> {
    Small(&'a Spec),
    Large(&'a Spec),
    /// With the highest odds that an input is invalid.
    Guessed(&'a Guess, f64),
}

struct Drawing<'a> {
    stress: &'a StressTest<'a>,
    budget: Budget,
    start: Instant,
    passes: Mutex<&'a mut Passes>,
    task: Task,
    tried: Mutex<HashSet<String>>,
    repeats: AtomicU64,
    /// The number of the next small case.
    next: AtomicU64,
    pace: Mutex<Pace>,
    /// For each guessed rule: the inputs that broke it, and those of them that the naive solver failed.
    trials: Mutex<Vec<[u32; 2]>>,
}

impl StressTest<'_> {
    pub(super) fn style(&self, sizes: Sizes) -> Style {
        let mut style = Style::search(sizes);
        style.constants.clone_from(&self.constants);
        style
    }

    fn drawing<'a>(&'a self, budget: Budget, passes: &'a mut Passes) -> Drawing<'a> {
        Drawing {
            stress: self,
            budget,
            start: Instant::now(),
            passes: Mutex::new(passes),
            task: Task::start("no failure yet", None),
            tried: Mutex::default(),
            repeats: AtomicU64::new(0),
            next: AtomicU64::new(0),
            pace: Mutex::default(),
            trials: Mutex::default(),
        }
    }

    pub(super) fn search_by_spec(
        &self,
        spec: &Spec,
        budget: Budget,
        passes: &mut Passes,
    ) -> Result<Option<Counterexample>> {
        // Rules that cannot be met are told at once, by their line.
        spec.draw(
            &Style::shape(Style::SHAPES[0].0).ok_or(anyhow!("there is a first shape"))?,
            self.seed,
        )?;
        let (drawing, cases) = (self.drawing(budget, passes), budget.cases.unwrap_or(u64::MAX));
        let large = if cases > CASES_BEFORE_LARGE { LARGE_CASES } else { 0 };
        let steps = [
            (Ground::Small(spec), cases.min(CASES_BEFORE_LARGE), 0.3),
            (Ground::Large(spec), large, 0.7),
            (Ground::Small(spec), cases, 1.0),
        ];
        steps
            .into_iter()
            .find_map(|(ground, cases, share)| drawing.step(ground, cases, share).transpose())
            .transpose()
    }

    pub(super) fn search_by_guess(
        &self,
        guess: &Guess,
        budget: Budget,
        passes: &mut Passes,
    ) -> Result<Option<Counterexample>> {
        let drawing = self.drawing(budget, passes);
        *lock(&drawing.trials) = vec![[0; 2]; guess.odds().len()];
        for (share, risk) in STEPS {
            let cases = budget.cases.map_or(u64::MAX, |cases| (cases as f64 * share).ceil() as u64);
            if let Some(found) = drawing.step(Ground::Guessed(guess, risk), cases, share)? {
                return Ok(Some(found));
            }
        }
        let passes = lock(&drawing.passes);
        ensure!(
            passes.passed > 0 || passes.dropped.count == 0 || workers::interrupted(),
            "the naive solver failed on every guessed input; the first: {}",
            passes.dropped.first_cause
        );
        Ok(None)
    }
}

impl Drawing<'_> {
    /// Goes on until there have been `cases` of its size in all, or a `share` of the time is gone.
    fn step(&self, ground: Ground, cases: u64, share: f64) -> Result<Option<Counterexample>> {
        let is_large = matches!(ground, Ground::Large(_));
        let first = if is_large { 0 } else { self.next.load(Relaxed) };
        let deadline = self.budget.time.map(|time| self.start + time.mul_f64(share));
        self.repeats.store(0, Relaxed);
        let more = |step: u64| {
            let done = if is_large { step } else { lock(&self.passes).passed };
            let has_time = deadline.is_none_or(|it| first + step == 0 || Instant::now() < it);
            done < cases
                && has_time
                && self.repeats.load(Relaxed) < MOST_REPEATS
                && !workers::must_stop()
        };
        let attempt = |step: u64| {
            self.next.fetch_max(if is_large { 0 } else { first + step + 1 }, Relaxed);
            self.try_case(ground, first + step)
                .transpose()
                .filter(|it| it.is_ok() || !workers::must_stop())
        };
        workers::find_first(self.stress.jobs, more, attempt).map(|(_, found)| found).transpose()
    }

    fn small_style(&self, number: u64, dice: &mut Dice) -> Style {
        let most = match dice.below(64) {
            _ if number < 60 => 2 + number / 8,
            0..44 => 10,
            44..56 => 30,
            56..62 => 300,
            _ => 5000,
        };
        let mut style = self
            .stress
            .style(Sizes::About(dice.between((most / 8).max(1).into(), most.into()) as u64));
        style.largest_value = [12, 12, 60, 1000, 100_000].get(dice.below(10)).copied();
        style
    }

    /// The input, and the guessed rules that it breaks. `None` if this case has none worth trying.
    fn input(&self, ground: Ground, number: u64) -> Option<(Vec<u8>, Vec<usize>)> {
        let mut dice = Dice::new(Dice::new(self.stress.seed).word().wrapping_add(number));
        let (guess, risk) = match ground {
            Ground::Small(spec) => {
                return Some((
                    spec.draw(&self.small_style(number, &mut dice), dice.word()).ok()?,
                    Vec::new(),
                ));
            }
            Ground::Large(spec) => {
                return Some((self.large_input(spec, number, !dice.word())?, Vec::new()));
            }
            Ground::Guessed(guess, risk) => (guess, risk),
        };
        // A rule is no coincidence if the naive solver tends to fail without it.
        let is_needed = |rule: usize| matches!(lock(&self.trials)[rule], [tried, failed] if failed >= 2 && 4 * failed >= tried);
        let odds = guess.odds();
        let dropped = Vec::from_iter(
            (0..odds.len()).filter(|&it| odds[it] <= risk && dice.one_in(2) && !is_needed(it)),
        );
        let loosened = if dropped.is_empty() { None } else { guess.without(&dropped) };
        let input = loosened
            .as_ref()
            .unwrap_or(&guess.tight)
            .draw(&self.small_style(number, &mut dice), dice.word())
            .ok()?;
        let doubt = guess.doubt(&input);
        (doubt.odds <= risk).then_some((input, doubt.broken))
    }

    /// The frozen shapes at full size, and then styles of the search. Rules may allow an input that
    /// is too large to draw, and then a million tokens have to do.
    fn large_input(&self, spec: &Spec, number: u64, seed: u64) -> Option<Vec<u8>> {
        let mut shapes =
            Style::SHAPES.iter().filter(|shape| matches!(shape.2, Sizes::Most | Sizes::MostParts));
        let frozen = shapes.nth(number as usize).and_then(|shape| Style::shape(shape.0));
        let sizes = if number % 4 == 3 { Sizes::About(20_000) } else { Sizes::Most };
        let style = frozen.unwrap_or_else(|| self.stress.style(sizes));
        let has_failed = lock(&self.passes).large_skipped.count > 0;
        let fallback = || spec.draw(&style.with_sizes(Sizes::About(1_000_000)), seed).ok();
        if has_failed {
            return fallback();
        }
        spec.draw(&style, seed)
            .map_err(|cause| lock(&self.passes).large_skipped.add(&cause.into()))
            .ok()
            .or_else(fallback)
    }

    /// Right solutions crash, hang or say nothing on invalid inputs, far more often than wrong ones
    /// do just outside the samples. The exceptions are the corners that people forget.
    fn is_set_aside(&self, guess: &Guess, finding: &Finding, broken: &[usize]) -> bool {
        let Some(cause) = &finding.outcome.cause else { return false };
        let mut passes = lock(&self.passes);
        let is_unlikely =
            passes.lacks_a_rule() || broken.iter().any(|&it| !guess.bars_a_corner(it));
        if !is_unlikely || (cause.verdict() == Verdict::Wa && !finding.is_mute()) {
            return false;
        }
        broken.iter().for_each(|&rule| lock(&self.trials)[rule][1] += 1);
        let input = text::head(&finding.case.input, 4);
        passes.unlikely.add(&anyhow!("{} on{input}", cause.verdict()));
        self.repeats.fetch_add(1, Relaxed);
        true
    }

    fn try_case(&self, ground: Ground, number: u64) -> Result<Option<Counterexample>> {
        let (stress, problem) = (self.stress, self.stress.plain.problem);
        let (is_large, is_guess) =
            (matches!(ground, Ground::Large(_)), matches!(ground, Ground::Guessed(..)));
        let made =
            self.input(ground, number).map(|(input, broken)| (Extent::of(&input), input, broken));
        let is_slow = |extent: Extent| lock(&self.pace).is_slow(extent);
        let is_worth_trying = |(extent, input, _): &(Extent, Vec<u8>, _)| {
            (is_large || !is_slow(*extent)) && lock(&self.tried).insert(files::hash([input]))
        };
        let Some((extent, input, broken)) = made.filter(is_worth_trying) else {
            self.repeats.fetch_add(1, Relaxed);
            return Ok(None);
        };
        if !problem.validator.as_ref().is_none_or(|it| it.is_trusted()) {
            let validity = stress.quickly(
                |it| StressTest::validate(it, &input, &it.loosest_arguments),
                Result::is_ok,
            )?;
            match validity {
                Err(_) if is_guess => {
                    self.repeats.fetch_add(1, Relaxed);
                    return Ok(None);
                }
                validity => validity.map_err(|cause| {
                    anyhow!(
                        "the validator rejects an input of the spec: {cause}{}",
                        text::head(&input, 8)
                    )
                })?,
            };
        }

        let has_solver = stress.has_trusted_solver();
        let patience = lock(&self.pace).patience() * if is_large { 2 } else { 1 };
        let mut attempt = Attempt::new(&input, &problem.loosest_arguments, AnswerFrom::Naive);
        let (asked, cutoff) =
            (Instant::now(), self.budget.time.map(|time| self.start + time + GRACE));
        (attempt.answer_from, attempt.answer_by) = match () {
            _ if has_solver && (is_large || extent.bytes > 1024) => (AnswerFrom::Solver, cutoff),
            _ if is_slow(extent) => (AnswerFrom::Nobody, None),
            _ => (AnswerFrom::Naive, Some(asked + patience)),
        };
        let mut result = stress.confirmed(attempt, is_large || is_audited(number));
        let lacks_answer =
            result.as_ref().is_err_and(|error| error.is::<NoAnswer>()) && !workers::must_stop();
        let is_late = attempt.answer_by.is_some_and(|it| Instant::now() >= it);
        let solving = result.as_ref().map_or(0.0, |it| it.outcome.seconds);
        let took = asked.elapsed().saturating_sub(Duration::from_secs_f64(solving));
        let (is_past_tiny, mut pace) = (!extent.is_tiny(), lock(&self.pace));
        match (attempt.answer_from, &result) {
            (AnswerFrom::Naive, Ok(_)) if extent.is_tiny() => pace.note_answer(took),
            (AnswerFrom::Naive, Err(_)) if is_late => pace.note_wait_in_vain(),
            _ => {}
        }
        let is_behind = pace.is_sluggish(took) || (lacks_answer && !is_guess);
        if (is_past_tiny && !is_large && is_behind) || (is_large && lacks_answer) {
            pace.avoid(extent);
        }
        drop(pace);
        if is_guess {
            // Where every sample has an answer, an input without one is most likely invalid.
            let is_mute = result.as_ref().is_ok_and(|it| {
                it.case.answer.as_ref().is_some_and(|it| it.trim_ascii().is_empty())
            });
            broken.iter().for_each(|&rule| lock(&self.trials)[rule][0] += 1);
            if lacks_answer || is_mute {
                broken.iter().for_each(|&rule| lock(&self.trials)[rule][1] += u32::from(!is_late));
                let cause =
                    result.err().unwrap_or_else(|| anyhow!("the naive solver printed nothing"));
                let mut passes = lock(&self.passes);
                passes.dropped.add(&cause);
                passes.dropped_tight += u64::from(broken.is_empty() && lacks_answer && !is_late);
                self.repeats.fetch_add(1, Relaxed);
                return Ok(None);
            }
        } else if lacks_answer && (is_late || is_past_tiny) {
            attempt.answer_from = AnswerFrom::Nobody;
            result = stress.confirmed(attempt, true);
        }
        let mut finding = result?;
        if finding.outcome.close_call && finding.outcome.verdict() == Verdict::Tle {
            finding = stress.confirmed(attempt, true)?;
        }
        if let Ground::Guessed(guess, _) = ground
            && self.is_set_aside(guess, &finding, &broken)
        {
            return Ok(None);
        }
        if finding.outcome.cause.is_some() {
            return Ok(Some(Counterexample {
                finding,
                provenance: Provenance::Drawn { number, is_large },
            }));
        }
        self.task.advance();
        self.repeats.store(0, Relaxed);
        let spans = match ground {
            Ground::Small(spec) | Ground::Large(spec) => {
                spec.spans(&input).map(ranges_of).unwrap_or_default()
            }
            Ground::Guessed(..) => Default::default(),
        };
        let mut passes = lock(&self.passes);
        // Several may have been under way when the last one that was asked for ended.
        if !is_large && Some(passes.passed) == self.budget.cases {
            return Ok(None);
        }
        passes.count(&finding, is_large);
        passes.uncompared += u64::from(matches!(attempt.answer_from, AnswerFrom::Nobody));
        passes.note_settings(spans.into_iter().map(|(name, span)| (name, *span.end())));
        Ok(None)
    }
}
