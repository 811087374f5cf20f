//! How a search runs. Public only so that tests and benchmarks can force it; not a stable API.

use fastio::Backend;
use std::sync::Mutex;

pub use crate::text::solve;

/// A way to search. Each gives the right answer on any input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Compare every pair.
    Scan,
    /// Treat every tag as rare.
    Postings,
    /// Treat every tag as frequent, and use bitmaps.
    Bitmaps,
    /// Treat every tag as frequent, and use projections for as long as they are feasible.
    Projections,
    /// Bitmaps for the tags of at least 2^n moments, and postings for the others.
    Split(u32),
    /// Treat every tag as frequent, and try ever thinner slices before bitmaps.
    Slices,
    /// As `Bitmaps`, behind a filter of tables if no attribute has a third tag.
    Tables,
    /// Treat every tag as frequent, and use bitmaps on the moments of one tag at a time.
    Prefixes,
    /// Treat every tag as frequent, and try balls with ever wider bounds before bitmaps.
    Balls,
}

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub backend: Backend,
    /// `None` chooses by estimated cost.
    pub strategy: Option<Strategy>,
    /// `None` takes as many as the cores and the work justify.
    pub threads: Option<usize>,
    /// One that the choice by cost may not take, which shows what it is worth.
    pub banned: Option<Strategy>,
    /// Gains each of slices, balls and prefixes that gets to answer users.
    pub log: Option<&'static Mutex<Vec<Strategy>>>,
}

impl Tuning {
    pub fn new(backend: Backend) -> Tuning {
        Tuning { backend, strategy: None, threads: None, banned: None, log: None }
    }

    pub(crate) fn allows(self, strategy: Strategy) -> bool {
        self.banned != Some(strategy)
    }

    pub(crate) fn note(self, strategy: Strategy) {
        self.log.iter().for_each(|log| log.lock().expect("noting cannot panic").push(strategy));
    }

    /// The number of threads for work that would take one thread `nanoseconds`.
    pub(crate) fn threads_for(self, nanoseconds: f64) -> usize {
        const WORTH_A_THREAD: f64 = 300_000.0;
        let wanted = (nanoseconds / WORTH_A_THREAD) as usize;
        if cfg!(feature = "threads") && self.threads.is_none() && wanted > 1 {
            return wanted.min(std::thread::available_parallelism().map_or(1, usize::from));
        }
        self.threads.unwrap_or(1)
    }

    /// Cuts `items`, which are rows of `width`, into one part a thread, and calls `work` with each
    /// part's first row number and the part.
    pub(crate) fn spread<T: Send>(
        self,
        nanoseconds: f64,
        (items, width): (&mut [T], usize),
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let threads = self.threads_for(nanoseconds);
        let part_rows = (items.len() / width).div_ceil(threads).max(1);
        let parts = Mutex::new(items.chunks_mut(part_rows * width).enumerate());
        let next_part = || parts.lock().expect("taking a part cannot panic").next();
        let drain = || {
            while let Some((index, part)) = next_part() {
                work(index * part_rows, part);
            }
        };
        if cfg!(feature = "threads") {
            return fastio::on_threads(threads, drain);
        }
        drain();
    }
}
