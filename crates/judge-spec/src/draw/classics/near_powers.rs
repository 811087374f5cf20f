//! Large values at and beside those where a root or a logarithm is whole. Past 2^53 a double rounds across.

use super::{Classic, Maker};
use crate::draw::values::root;
use crate::range::{self, Range};
use judge_base::dice::Dice;

pub static SQUARES: Classic = Classic {
    name: "squares",
    about: "values beside large squares and cubes",
    maker: Maker::Numbers(squares),
};
pub static TRIANGLES: Classic = Classic {
    name: "triangles",
    about: "values beside large triangular numbers",
    maker: Maker::Numbers(triangles),
};
pub static POWERS: Classic = Classic {
    name: "powers",
    about: "values beside powers of small bases",
    maker: Maker::Numbers(powers),
};

fn beside(dice: &mut Dice, length: usize, centre: impl Fn(&mut Dice) -> i128) -> Vec<i128> {
    (0..length).map(|_| centre(dice) + [-1, -1, 0, 1][dice.below(4)]).collect()
}

fn squares(dice: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let tops = [2, 2, 2, 3].map(|degree| (root(range.high.max(0), degree), degree));
    beside(dice, length, |dice| {
        let (top, degree) = tops[dice.below(tops.len())];
        range::power(dice.between(top / 2, top), degree.into())
    })
}

fn triangles(dice: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let top = (2 * range.high.max(0)).isqrt();
    beside(dice, length, |dice| {
        let side = dice.between(top / 2, top);
        side * (side - 1) / 2
    })
}

fn powers(dice: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    beside(dice, length, |dice| {
        let base = [2, 2, 2, 3, 5, 10, 10][dice.below(7)];
        let top = i128::from(range.high.max(1).ilog(base));
        range::power(base, dice.between(top / 2, top))
    })
}
