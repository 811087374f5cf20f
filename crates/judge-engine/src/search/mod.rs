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
use judge_base::{files, lock, workers};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The small cases have the first chance, and the large ones come once those have had it.
const CASES_BEFORE_LARGE: u64 = 300;
const LARGE_CASES: u64 = 48;
/// The shares of the time by which the first small cases end, and by which the large ones do.
const SMALL_SHARE: f64 = 0.35;
const LARGE_SHARE: f64 = 0.8;
/// A batch is as long as the search before it, within these ends.
const LEAST_BATCH: u64 = 16;
const MOST_BATCH: u64 = 256;
/// After this many turns in a row with nothing new, a source is taken to be used up.
const MOST_BARREN: u64 = 3000;
/// The jury may work on a case for this long after the time is up.
const GRACE: Duration = Duration::from_millis(700);
/// The first case gets longer, as a search that finishes none says nothing.
const FIRST_GRACE: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Default)]
pub struct Budget {
    /// Large cases are counted apart.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
}

pub struct Search<'a> {
    pub observer: Observer<'a>,
    pub objective: Objective<'a>,
    pub budget: Budget,
    pub jobs: usize,
}

/// A search under way.
struct Run<'a> {
    search: &'a Search<'a>,
    source: &'a mut dyn Source,
    coverage: &'a mut Coverage,
    start: Instant,
    task: Task,
    /// The hashes of the drawn inputs of earlier batches.
    seen: HashSet<String>,
    /// The failure with the least doubt so far.
    surest: Option<Counterexample>,
}

/// How far the cases of one size have come.
#[derive(Default)]
struct Progress {
    is_large: bool,
    next: u64,
    tried: u64,
    barren: u64,
}

impl Search<'_> {
    /// The first failure that is beyond doubt, or else the surest one within the budget.
    pub fn run(
        &self,
        source: &mut dyn Source,
        coverage: &mut Coverage,
    ) -> Result<Option<Counterexample>> {
        let cases = self.budget.cases.unwrap_or(u64::MAX);
        let has_large = source.has_large() && cases > CASES_BEFORE_LARGE;
        let (start, task) = (Instant::now(), Task::start("no failure yet", None));
        let mut run =
            Run { search: self, source, coverage, start, task, seen: HashSet::new(), surest: None };
        let mut small = Progress::default();
        if has_large {
            run.stretch(&mut small, CASES_BEFORE_LARGE, SMALL_SHARE)?;
            let mut large = Progress { is_large: true, ..Progress::default() };
            run.stretch(&mut large, LARGE_CASES, LARGE_SHARE)?;
        }
        run.stretch(&mut small, cases, 1.0)?;
        Ok(run.surest)
    }
}

impl Run<'_> {
    /// Goes on until `cases` have been tried in all, or a `share` of the time is gone.
    fn stretch(&mut self, progress: &mut Progress, cases: u64, share: f64) -> Result<()> {
        let deadline = self.search.budget.time.map(|time| self.start + time.mul_f64(share));
        // A large input is slow to make, so a source gets few chances to repeat itself there.
        let most_barren = if progress.is_large { LARGE_CASES / 4 } else { MOST_BARREN };
        while progress.tried < cases && progress.barren < most_barren && !self.is_settled() {
            let length = progress.next.clamp(LEAST_BATCH, MOST_BATCH).min(cases - progress.tried);
            let batch =
                self.batch(progress.next..progress.next + length, progress.is_large, deadline);
            if batch.is_empty() {
                break;
            }
            for trial in batch {
                if !self.is_settled() {
                    self.take_in(trial?, progress);
                }
            }
        }
        Ok(())
    }

    fn is_settled(&self) -> bool {
        self.surest.as_ref().is_some_and(|it| it.doubt == 0.0)
    }

    /// In order, up to the deadline or the first result that ends the search. A turn that gave
    /// nothing new has no trial.
    fn batch(
        &self,
        numbers: Range<u64>,
        is_large: bool,
        deadline: Option<Instant>,
    ) -> Vec<Result<Option<Trial>>> {
        let (first, length) = (numbers.start, numbers.end - numbers.start);
        let has_time = |step| first + step == 0 || deadline.is_none_or(|it| Instant::now() < it);
        let more = |step| step < length && has_time(step) && !workers::must_stop();
        let results = Mutex::new(Vec::new());
        workers::find_first(self.search.jobs.min(length as usize), more, |step| {
            let result = self.take_turn(Turn { is_large, number: first + step });
            let is_last = match &result {
                Ok(Some(Trial { end: End::Failed(found), .. })) => found.doubt == 0.0,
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

    fn take_turn(&self, turn: Turn) -> Result<Option<Trial>> {
        let Some(time) = self.search.budget.time else { return self.try_input(turn, None) };
        let grace = if turn == Turn::default() { FIRST_GRACE } else { GRACE };
        let (started, cutoff) = (Instant::now(), self.start + time + grace);
        match self.try_input(turn, Some(cutoff)) {
            Err(error) if Instant::now() >= cutoff && !workers::must_stop() => {
                // Only a case that took long says something about the jury.
                let took_long = started.elapsed() > (time / 2).min(3 * GRACE);
                Ok(took_long.then(|| Trial::skipped(turn, Skip::Unfinished, &error)))
            }
            result => result,
        }
    }

    fn try_input(&self, turn: Turn, cutoff: Option<Instant>) -> Result<Option<Trial>> {
        let made = workers::until(cutoff, || match self.source.input(turn) {
            Err(error) if turn.is_large && !workers::must_stop() => Ok(Err(error)),
            made => made.map(Ok),
        });
        let input = match made? {
            Ok(Some(input)) => input,
            Ok(None) => return Ok(None),
            Err(error) => return Ok(Some(Trial::skipped(turn, Skip::Unmade, &error))),
        };
        let hash = files::hash([&input.case.input]);
        if input.standing.is_drawn() && self.seen.contains(&hash) {
            return Ok(None);
        }
        let end = match (self.search.observer)(turn, &input, cutoff)? {
            Observation::Skipped(skip, cause) => End::Skipped(skip, cause),
            Observation::Ran { finding, is_compared } => {
                self.task.advance();
                match (self.search.objective)(&input, &finding, self.coverage) {
                    None => End::Passed(Pass::of(&finding, is_compared, input.reached)),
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
        let is_new = |it: &Trial| !it.standing.is_drawn() || self.seen.insert(it.hash.clone());
        let Some(trial) = trial.filter(is_new) else { return };
        // What the validator rejects is drawn again.
        if !matches!(trial.end, End::Skipped(Skip::Invalid, _)) {
            progress.tried += 1;
            progress.barren = 0;
        }
        self.source.hear(&trial);
        self.coverage.count(&trial);
        if let End::Failed(found) = trial.end
            && self.surest.as_ref().is_none_or(|surest| found.doubt < surest.doubt)
        {
            self.task.relabel("one failure in doubt, and no surer one yet");
            self.surest = Some(*found);
        }
    }
}
