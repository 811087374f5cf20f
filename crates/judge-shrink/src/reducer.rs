//! The one loop that every pass goes through.

use judge_base::{lock, workers};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A search is not called stalled before it has tried this many inputs in vain.
const FEWEST_TRIES: usize = 30;
/// Nobody reads an input past this size, so there only a tenth less is progress, and patience is short.
const MOST_READABLE: usize = 1000;
const FEWEST_TRIES_IF_LARGE: usize = 6;

/// When to give up on work that has stopped paying. With none, results do not depend on the clock.
#[derive(Clone, Copy)]
pub struct Patience {
    /// Searches by chance end when the input has not got smaller for this long.
    pub with_chance: Duration,
    /// The whole search does.
    pub overall: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trial {
    Invalid,
    /// It does not fail, or not in the same way.
    Passes,
    Fails,
}

pub trait Oracle: Sync {
    /// `generated` inputs come from the generator. `None` ends the search.
    fn judge(&self, input: &[u8], generated: bool) -> Option<Trial>;

    /// This failing input is the best so far.
    fn adopted(&self, _input: &[u8]) {}
}

impl<F: Fn(&[u8]) -> Option<Trial> + Sync> Oracle for F {
    fn judge(&self, input: &[u8], _: bool) -> Option<Trial> {
        self(input)
    }
}

/// What inputs are ordered by: the count of numbers and other visible characters, then the bytes.
/// A number too long for 64 bits counts as a string.
pub fn size(input: &[u8]) -> (usize, usize) {
    let runs = input.chunk_by(|a, b| (a.is_ascii_digit() || *a == b'-') && b.is_ascii_digit());
    let units = runs
        .filter(|run| !run[0].is_ascii_whitespace())
        .map(|run| if run.len() > 20 { run.len() } else { 1 });
    (units.sum(), input.len())
}

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub struct Reducer<'a> {
    best: Arc<Vec<u8>>,
    oracle: &'a dyn Oracle,
    known: Mutex<HashMap<u64, Trial>>,
    /// How many proposals were valid, new or not.
    valid: AtomicUsize,
    jobs: usize,
    patience: Option<Patience>,
    /// When the input last got smaller, and how many had been tried by then.
    progress: (Instant, usize),
    progress_size: (usize, usize),
    luck_since: Instant,
}

impl<'a> Reducer<'a> {
    pub fn new(
        failing: Vec<u8>,
        oracle: &'a dyn Oracle,
        jobs: usize,
        patience: Option<Patience>,
    ) -> Reducer<'a> {
        let progress = (Instant::now(), 0);
        Reducer {
            progress_size: size(&failing),
            best: failing.into(),
            valid: AtomicUsize::new(0),
            oracle,
            known: Mutex::default(),
            jobs,
            patience,
            progress,
            luck_since: progress.0,
        }
    }

    /// `None` once the search has to end.
    pub fn proceed(&self) -> Option<()> {
        let (since, tried) = self.progress;
        let is_large = self.progress_size.0 > MOST_READABLE;
        let is_stalled = self
            .patience
            .is_some_and(|it| since.elapsed() > if is_large { it.with_chance } else { it.overall })
            && self.known_count()
                >= tried + if is_large { FEWEST_TRIES_IF_LARGE } else { FEWEST_TRIES };
        (!is_stalled && !workers::must_stop()).then_some(())
    }

    /// Whether a search by chance is still worth its time.
    pub fn may_gamble(&self) -> bool {
        self.patience.is_none_or(|it| self.luck_since.elapsed() < it.with_chance)
    }

    /// Gives a search by chance of another kind its own time.
    pub(crate) fn renew_luck(&mut self) {
        self.luck_since = Instant::now();
    }

    pub fn best(&self) -> &[u8] {
        &self.best
    }

    pub(crate) fn shared_best(&self) -> Arc<Vec<u8>> {
        self.best.clone()
    }

    pub(crate) fn valid_count(&self) -> usize {
        self.valid.load(Relaxed)
    }

    /// Tries proposals on all cores, and adopts the first that fails. So the count of cores does
    /// not change the result. A pass proposes only what it takes for better than the best.
    pub fn first<T: Send>(
        &mut self,
        count: usize,
        generated: bool,
        propose: impl Fn(usize) -> Option<(Vec<u8>, T)> + Sync,
    ) -> Option<Option<(usize, T)>> {
        self.proceed()?;
        let attempt = |index: u64| {
            if self.proceed().is_none() {
                return Some(None);
            }
            let (input, extra) = propose(index as usize)?;
            match self.trial(&input, generated) {
                Some(Trial::Fails) => Some(Some((input, extra))),
                Some(_) => None,
                None => Some(None),
            }
        };
        let Some((index, found)) =
            workers::find_first(self.jobs.min(count), |it| it < count as u64, attempt)
        else {
            return Some(None);
        };
        let (input, extra) = found?;
        if input != *self.best {
            let (new, old) = (size(&input), self.progress_size);
            if new < old && (new.0 <= MOST_READABLE || 10 * new.0 <= 9 * old.0) {
                self.progress_size = new;
                self.progress = (Instant::now(), self.known_count());
                self.renew_luck();
            }
            self.oracle.adopted(&input);
            self.best = input.into();
        }
        Some(Some((index as usize, extra)))
    }

    fn trial(&self, input: &[u8], generated: bool) -> Option<Trial> {
        if input == *self.best {
            return Some(Trial::Fails);
        }
        let key = digest(input);
        let known = lock(&self.known).get(&key).copied();
        let trial = known
            .filter(|&known| known != Trial::Fails)
            .or_else(|| self.oracle.judge(input, generated))?;
        lock(&self.known).insert(key, trial);
        self.valid.fetch_add(usize::from(trial != Trial::Invalid), Relaxed);
        Some(trial)
    }

    pub(crate) fn known_count(&self) -> usize {
        lock(&self.known).len()
    }

    pub(crate) fn has_tried(&self, input: &[u8]) -> bool {
        lock(&self.known).contains_key(&digest(input))
    }

    /// Whether this input was tried, and found valid.
    pub(crate) fn knows_valid(&self, input: &[u8]) -> bool {
        lock(&self.known).get(&digest(input)).is_some_and(|&trial| trial != Trial::Invalid)
    }
}
