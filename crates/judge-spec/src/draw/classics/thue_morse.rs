//! A block of 1,024 or more letters of this word and its complement have the same polynomial hash modulo
//! 2^64, for every odd base.

use super::{Classic, Maker};
use judge_base::dice::Dice;

pub static WORD: Classic =
    Classic { name: "thue-morse", about: "a Thue-Morse word", maker: Maker::Letters(word) };

const BLOCK: usize = 2048;

/// It has both blocks at many places. At its end stands the complement of its start.
fn word(_: &mut Dice, length: usize) -> Vec<usize> {
    let letter = |place: usize| place.count_ones() as usize % 2;
    let tail = if length >= 2 * BLOCK { BLOCK } else { length / 2 };
    (0..length - tail).map(letter).chain((0..tail).map(|it| 1 - letter(it))).collect()
}
