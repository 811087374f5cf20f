//! Values that are slowest to factor, and those with the most divisors.

use super::{Classic, Maker};
use crate::properties::prime;
use crate::range::Range;
use judge_base::dice::Dice;

pub static PRIMES: Classic =
    Classic { name: "primes", about: "the largest primes", maker: Maker::Numbers(primes) };
pub static MANY: Classic = Classic {
    name: "divisors",
    about: "a value with very many divisors",
    maker: Maker::Numbers(many),
};

const KINDS_OF_PRIME: usize = 200;
/// No two primes below 2^64 lie further apart.
const WIDEST_GAP: usize = 1600;

fn primes(_: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let kinds = length.min(KINDS_OF_PRIME);
    let from_the_top = (range.low..=range.high.min(u64::MAX.into())).rev().take(kinds * WIDEST_GAP);
    let primes =
        Vec::from_iter(from_the_top.filter(|&it| prime::PROPERTY.holds_for(it)).take(kinds));
    primes.into_iter().cycle().take(length).collect()
}

/// Each step takes the prime that gives the most divisors for its size.
fn many(_: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let mut powers =
        [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47].map(|prime| (prime, 0.0));
    let gain =
        |&(prime, power): &(i128, f64)| ((power + 2.0) / (power + 1.0)).ln() / (prime as f64).ln();
    let mut value = 1;
    while let Some(best) = powers
        .iter_mut()
        .filter(|it| value * it.0 <= range.high)
        .max_by(|a, b| gain(a).total_cmp(&gain(b)))
    {
        value *= best.0;
        best.1 += 1.0;
    }
    vec![value; length]
}
