//! What a program did on one input, as its counters tell. No clock has a part in it.

use crate::Case;
use anyhow::Result;

#[derive(Clone, Default)]
pub struct Trace {
    /// The blocks of code that it reached, each with how often.
    pub places: Vec<(u32, u32)>,
    /// Unequal values that it compared, as an input would spell them.
    pub operands: Vec<[Vec<u8>; 2]>,
}

/// A build with counters. It only steers a search, and never gives a verdict.
pub trait Tracer: Send + Sync {
    /// The trace is empty if the program crashed or hung.
    fn trace(&self, case: &Case) -> Result<Trace>;
}

impl Trace {
    /// Of several programs on one input, each with places of its own.
    pub fn joined(traces: Vec<Trace>) -> Trace {
        let mut all = Trace::default();
        for (program, Trace { places, operands }) in (0..).zip(traces) {
            all.places
                .extend(places.into_iter().map(|(place, times)| (place ^ (program << 24), times)));
            all.operands.extend(operands);
        }
        all
    }

    pub fn work(&self) -> u64 {
        self.places.iter().map(|&(_, times)| u64::from(times)).sum()
    }

    /// Each place with the scale of its count. An input is worth varying if it has a new one.
    pub fn features(&self) -> impl Iterator<Item = (u32, u32)> {
        self.places.iter().map(|&(place, times)| (place, times.min(3) + times.max(1).ilog2()))
    }
}
