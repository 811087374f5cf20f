//! How a search runs. Public only so that tests and benchmarks can force it; not a stable API.

use fastio::Backend;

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
    /// As `Bitmaps`, through tables for two attributes at a time if none has a third tag.
    PairTables,
    /// The same, for six at a time.
    SextetTables,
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
}

impl Tuning {
    pub fn new(backend: Backend) -> Tuning {
        Tuning { backend, strategy: None, threads: None }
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
        let parts = std::sync::Mutex::new(items.chunks_mut(part_rows * width).enumerate());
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
