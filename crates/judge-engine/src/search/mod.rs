//! The one loop that looks for a failing input.
//!
//! ```text
//! source ──▶ input ──▶ observer ──▶ observation ──▶ objective ──▶ failure?
//!    ▲                                   │
//!    └──────────── hears of it ◀─────────┘
//! ```
//!
//! Cases go in batches whose ends do not depend on the number of jobs, and a source hears how they
//! went only between two batches. So one seed and one count give the same inputs on any machine.

mod coverage;
mod parts;

pub use coverage::{Coverage, Pass, Skip};
pub use parts::*;

use anyhow::Result;
use judge_base::events::Task;
use judge_base::{lock, workers};
use judge_model::Verdict;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The small cases have the first chance, and the large ones come once those have had it: after this
/// many, or after this share of the time.
const CASES_BEFORE_LARGE: u64 = 300;
const SMALL_SHARE: f64 = 0.3;
/// The first large cases may have this share of the time to themselves, unless the small ones are slow too. Later ones get half as long as
/// the small cases do.
const FIRST_LARGE_CASES: u64 = 64;
const FIRST_LARGE_SHARE: f64 = 0.55;
/// A batch is as long as the search before it, within these ends.
const LEAST_BATCH: u64 = 16;
const MOST_BATCH: u64 = 256;
/// After this many turns in a row with nothing new, a source is taken to be used up.
const MOST_BARREN: u64 = 3000;
/// The jury may work on a case for this long after the time is up.
const GRACE: Duration = Duration::from_millis(700);
/// The first case gets longer, as a search that finishes none says nothing.
const FIRST_GRACE: Duration = Duration::from_secs(8);

#[derive(Clone, Copy)]
pub struct Budget {
    pub cases: u64,
    /// They are counted apart, and start after `cases_before_large` of the others.
    pub large_cases: u64,
    pub cases_before_large: u64,
    pub time: Option<Duration>,
}

impl Budget {
    pub fn new(cases: Option<u64>, time: Option<Duration>) -> Budget {
        let cases = cases.unwrap_or(u64::MAX);
        let large_cases =
            if cases > CASES_BEFORE_LARGE { FIRST_LARGE_CASES.max(cases / 50) } else { 0 };
        Budget { cases, large_cases, cases_before_large: CASES_BEFORE_LARGE, time }
    }
}

pub struct Search<'a> {
    pub observer: Observer<'a>,
    pub objective: Objective<'a>,
    pub budget: Budget,
    pub jobs: usize,
    /// For the progress line.
    pub label: &'a str,
}

/// A search under way.
struct Run<'a> {
    search: &'a Search<'a>,
    source: &'a mut dyn Source,
    coverage: &'a mut Coverage,
    start: Instant,
    task: Task,

    /// The failure with the least doubt so far.
    surest: Option<Counterexample>,
}

/// How far the cases of one size have come.
#[derive(Default)]
struct Progress {
    is_large: bool,
    /// How many are to be tried.
    wanted: u64,
    next: u64,
    tried: u64,
    barren: u64,
    spent: Duration,
    /// The hashes of the drawn inputs of earlier batches.
    seen: HashSet<u64>,
}

impl Progress {
    fn has_more(&self) -> bool {
        // A large input is slow to make, so a source gets few chances to repeat itself there.
        self.tried < self.wanted
            && self.barren < if self.is_large { LEAST_BATCH } else { MOST_BARREN }
    }
}

impl Search<'_> {
    /// The first failure that is beyond doubt, or else the surest one within the budget.
    pub fn run(
        &self,
        source: &mut dyn Source,
        coverage: &mut Coverage,
    ) -> Result<Option<Counterexample>> {
        let (start, task) = (Instant::now(), Task::start(self.label, None));
        let mut small = Progress { wanted: self.budget.cases, ..Progress::default() };
        let wanted = self.budget.large_cases.min(source.large_cases());
        let mut large = Progress { is_large: true, wanted, ..Progress::default() };
        let mut run = Run { search: self, source, coverage, start, task, surest: None };
        while !run.is_settled() && (small.has_more() || large.has_more()) {
            let progress = if run.is_large_due(&small, &large) { &mut large } else { &mut small };
            let is_first = progress.next == 0 && !progress.is_large;
            if !is_first && run.has_used(1.0) || workers::must_stop() {
                break;
            }
            run.take_a_batch(progress)?;
        }
        Ok(run.surest)
    }
}

impl Run<'_> {
    fn has_used(&self, share: f64) -> bool {
        self.search.budget.time.is_some_and(|time| self.start.elapsed() >= time.mul_f64(share))
    }

    /// The clock only says how far each size gets: neither's inputs depend on the other's.
    fn is_large_due(&self, small: &Progress, large: &Progress) -> bool {
        let Budget { cases_before_large, time, .. } = self.search.budget;
        let may_start = small.tried >= cases_before_large || self.has_used(SMALL_SHARE);
        let share = match () {
            _ if large.next >= FIRST_LARGE_CASES => 0.0,
            _ if small.tried < cases_before_large => SMALL_SHARE / 2.0,
            _ => FIRST_LARGE_SHARE,
        };
        let has_credit =
            time.is_none_or(|time| large.spent < time.mul_f64(share) + small.spent / 2);
        large.has_more() && (!small.has_more() || (may_start && has_credit))
    }

    fn take_a_batch(&mut self, progress: &mut Progress) -> Result<()> {
        let before_large =
            self.search.budget.cases_before_large.checked_sub(progress.tried).filter(|&it| it > 0);
        let length = match progress.is_large {
            true => 2 * self.search.jobs as u64,
            false => {
                progress.next.clamp(LEAST_BATCH, MOST_BATCH).min(before_large.unwrap_or(MOST_BATCH))
            }
        };
        let (numbers, started) = (
            progress.next..progress.next + length.min(progress.wanted - progress.tried),
            Instant::now(),
        );
        for trial in self.batch(numbers, progress) {
            if !self.is_settled() && progress.has_more() {
                self.take_in(trial?, progress);
            }
        }
        progress.spent += started.elapsed();
        Ok(())
    }

    fn is_settled(&self) -> bool {
        self.surest.as_ref().is_some_and(|it| it.doubt == 0.0)
    }

    /// In order, up to the deadline or the first result that ends the search. A turn that gave
    /// nothing new has no trial.
    fn batch(&self, numbers: Range<u64>, progress: &Progress) -> Vec<Result<Option<Trial>>> {
        let (first, length) = (numbers.start, numbers.end - numbers.start);
        let has_time = |step| first + step == 0 || !self.has_used(1.0);
        let more = |step| step < length && has_time(step) && !workers::must_stop();
        let results = Mutex::new(Vec::new());
        workers::find_first(self.search.jobs.min(length as usize), more, |step| {
            let result = self.take_turn(
                Turn { is_large: progress.is_large, number: first + step },
                &progress.seen,
            );
            let is_last = match &result {
                Ok(Some(Trial { end: End::Failed(found), .. })) => {
                    found.doubt == 0.0 || progress.is_large
                }
                Ok(_) => false,
                Err(_) if workers::must_stop() => return None,
                Err(_) => true,
            };
            lock(&results).push((step, result));
            is_last.then_some(())
        });
        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_by_key(|(step, _)| *step);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn take_turn(&self, turn: Turn, seen: &HashSet<u64>) -> Result<Option<Trial>> {
        let Some(time) = self.search.budget.time else { return self.try_input(turn, seen, None) };
        let grace = if turn == Turn::default() { FIRST_GRACE } else { GRACE };
        let (started, cutoff) = (Instant::now(), self.start + time + grace);
        match self.try_input(turn, seen, Some(cutoff)) {
            Err(error) if Instant::now() >= cutoff && !workers::must_stop() => {
                // Only a case that took long says something about the jury.
                let took_long = started.elapsed() > (time / 2).min(3 * GRACE);
                Ok(took_long.then(|| Trial::skipped(turn, Skip::Unfinished, &error)))
            }
            result => result,
        }
    }

    fn try_input(
        &self,
        turn: Turn,
        seen: &HashSet<u64>,
        cutoff: Option<Instant>,
    ) -> Result<Option<Trial>> {
        let made = workers::until(cutoff, || match self.source.input(turn) {
            Err(error) if turn.is_large && !workers::must_stop() => Ok(Err(error)),
            made => made.map(Ok),
        });
        let input = match made? {
            Ok(Some(input)) => input,
            Ok(None) => return Ok(None),
            Err(error) => return Ok(Some(Trial::skipped(turn, Skip::Unmade, &error))),
        };
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&input.case.input);
        if input.standing.is_drawn() && seen.contains(&hash) {
            return Ok(None);
        }
        let end = match (self.search.observer)(turn, &input, cutoff)? {
            Observation::Skipped(skip, cause) => End::Skipped(skip, cause),
            Observation::Ran { finding, is_compared, trace } => {
                self.task.advance();
                let finding = *finding;
                match (self.search.objective)(&input, &finding, self.coverage) {
                    None => End::Passed(Pass::of(finding, is_compared, input.reached, trace)),
                    Some(doubt) => {
                        let provenance = input.provenance;
                        End::Failed(Box::new(Counterexample { finding, provenance, turn, doubt }))
                    }
                }
            }
        };
        Ok(Some(Trial { turn, hash, standing: input.standing, end }))
    }

    fn take_in(&mut self, trial: Option<Trial>, progress: &mut Progress) {
        progress.next += 1;
        progress.barren += 1;
        let is_new = |it: &Trial| !it.standing.is_drawn() || progress.seen.insert(it.hash);
        let Some(trial) = trial.filter(is_new) else { return };
        // What the validator rejects is drawn again.
        if !matches!(trial.end, End::Skipped(Skip::Invalid, _)) {
            progress.tried += 1;
            progress.barren = 0;
        }
        if !progress.is_large {
            self.source.hear(&trial);
        }
        self.coverage.count(&trial);
        // Each further large failure would take as long, and be no more use.
        if progress.is_large
            && matches!(&trial.end, End::Failed(it) if it.finding.outcome.verdict() == Verdict::Tle)
        {
            progress.wanted = 0;
        }
        if let End::Failed(found) = trial.end
            && self.surest.as_ref().is_none_or(|surest| found.doubt < surest.doubt)
        {
            self.task.relabel("one failure, and no surer or smaller one yet");
            self.surest = Some(*found);
        }
    }
}
