//! Keys that meet in a hash table whose hash of an integer is that integer.

use super::{Classic, Maker};
use crate::range::Range;
use judge_base::dice::Dice;

pub static CHAINED: Classic = Classic {
    name: "cpp-collisions",
    about: "multiples of a size of C++'s hash tables",
    maker: Maker::Numbers(chained),
};
pub static PROBED: Classic = Classic {
    name: "python-collisions",
    about: "keys on one probe sequence of Python's dictionaries",
    maker: Maker::Numbers(probed),
};
pub static LOW_BITS: Classic = Classic {
    name: "low-bits",
    about: "multiples of a large power of two",
    maker: Maker::Numbers(low_bits),
};

/// The buckets of libstdc++'s tables as they grow. A table takes the next size once it has more keys.
const BUCKETS: [i128; 13] =
    [59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061];

/// The first `count` of them, again and again.
fn multiples(step: i128, count: i128, range: Range, length: usize) -> Vec<i128> {
    let first = range.low.max(1).div_euclid(step) + 1;
    (0..length as i128).map(|it| (first + it % count.max(1)) * step).collect()
}

fn chained(_: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let keys = |buckets: i128| {
        ((range.high - range.low.max(1)) / buckets - 1).min(length as i128).min(buckets)
    };
    let reached = BUCKETS.windows(2).rfind(|it| keys(it[1]) > it[0]);
    let buckets = reached.map_or(BUCKETS[0], |it| it[1]);
    multiples(buckets, keys(buckets), range, length)
}

fn low_bits(_: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let room = (range.high - range.low.max(1)).max(1);
    let step = 1 << (room / length as i128).max(room.isqrt()).ilog2();
    multiples(step, room / step - 1, range, length)
}

/// Half of the keys take the slots that one key tries in turn, and the rest are that key.
fn probed(_: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let blockers = length / 2;
    // A table doubles once it is two thirds full.
    let slots = (blockers * 3 / 2 + 2).next_power_of_two() as i128;
    let key = range.clamp(1).max(range.low + 1);
    let (mut slot, mut perturbation) = (key.rem_euclid(slots), key);
    let mut keys = vec![key + slots];
    while keys.len() < blockers {
        perturbation >>= 5;
        slot = (5 * slot + perturbation + 1).rem_euclid(slots);
        keys.push(if slot == key || slot < range.low { slot + slots } else { slot });
    }
    keys.resize(length, key);
    keys
}
