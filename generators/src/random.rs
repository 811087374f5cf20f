//! Random numbers that are the same on every machine and with every release of `rand`.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Raw words of a named generator, and integer arithmetic on them. `StdRng`, `rand`'s range
/// sampling and floating point are all free to change.
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream for `seed`.
    pub fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 64 random bits.
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `low..=high`, or `low` if that is empty.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let count = u128::from(high.max(low).abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.word()) * count) >> 64) as i64)
    }

    /// Uniform in `0..count`.
    pub fn index(&mut self, count: usize) -> usize {
        self.between(0, count as i64 - 1) as usize
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.index(times) == 0
    }

    /// In `1..=high`, with every number of binary digits equally likely.
    pub fn any_scale(&mut self, high: i64) -> i64 {
        let low = 1 << self.between(0, i64::from(high.max(1).ilog2()));
        self.between(low, high.min(low - 1 + low))
    }

    /// `0..count` in random order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        for last in (1..count).rev() {
            order.swap(last, self.index(last + 1));
        }
        order
    }
}
