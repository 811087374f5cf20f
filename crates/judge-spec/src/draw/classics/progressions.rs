//! Lists that count. They have every small value, and all their values agree once the place is taken off
//! or added on.

use super::{Classic, Maker};
use crate::range::Range;
use judge_base::dice::Dice;

pub static COUNTING_UP: Classic =
    Classic { name: "counting-up", about: "values that count up", maker: Maker::Numbers(up) };
pub static COUNTING_DOWN: Classic =
    Classic { name: "counting-down", about: "values that count down", maker: Maker::Numbers(down) };
pub static ONES: Classic = Classic {
    name: "ones",
    about: "every value 1",
    maker: Maker::Numbers(|_, _, length| vec![1; length]),
};
pub static MOUNTAIN: Classic = Classic {
    name: "mountain",
    about: "values that count up and down again",
    maker: Maker::Numbers(mountain),
};

fn up(_: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let first = range.clamp(range.low.max(0));
    (0..length as i128).map(|it| first + it % (range.high - first + 1)).collect()
}

fn down(dice: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    up(dice, range, length).into_iter().rev().collect()
}

fn mountain(dice: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    [up(dice, range, length / 2), down(dice, range, length.div_ceil(2))].concat()
}
