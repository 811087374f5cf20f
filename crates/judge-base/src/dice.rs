//! Random numbers that are the same on every machine and with every release of `rand`.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Raw words of a named generator, and integer arithmetic on them. Recorded tests depend on both.
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// 0 if `count` is.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.word()) * count as u128) >> 64) as usize
    }

    /// Both ends included; `low` if there is nothing between them.
    #[inline]
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let (count, word) = (high.max(low).abs_diff(low) + 1, u128::from(self.word()));
        let step = if count <= 1 << 64 {
            (word * count) >> 64
        } else {
            (word << 64 | u128::from(self.word())) % count
        };
        low + step as i128
    }

    /// As [`Self::between`], in 64 bits.
    #[inline]
    pub fn integer(&mut self, low: i64, high: i64) -> i64 {
        self.between(low.into(), high.into()) as i64
    }

    /// In `1..=high`, with every number of binary digits equally likely.
    pub fn any_scale(&mut self, high: i64) -> i64 {
        let low = 1 << self.below(high.max(1).ilog2() as usize + 1);
        self.integer(low, high.min(low - 1 + low))
    }

    /// `0..count` in random order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order = Vec::from_iter(0..count);
        self.shuffle(&mut order);
        order
    }

    #[inline]
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
