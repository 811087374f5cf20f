//! Words that match themselves, and each other, at very many places.

use super::{Classic, Maker};
use judge_base::dice::Dice;

pub static ONE_LETTER: Classic = Classic {
    name: "one-letter",
    about: "one repeated letter",
    maker: Maker::Letters(|_, length| vec![0; length]),
};
/// Among digits, that is the 1.
pub static SECOND_LETTER: Classic = Classic {
    name: "second-letter",
    about: "the second letter, repeated",
    maker: Maker::Letters(|_, length| vec![1; length]),
};
pub static LAST_DIFFERS: Classic = Classic {
    name: "last-differs",
    about: "one repeated letter, and another at the end",
    maker: Maker::Letters(last_differs),
};
pub static FIBONACCI: Classic =
    Classic { name: "fibonacci", about: "a Fibonacci word", maker: Maker::Letters(fibonacci) };

fn last_differs(_: &mut Dice, length: usize) -> Vec<usize> {
    (1..=length).map(|place| usize::from(place == length)).collect()
}

fn fibonacci(_: &mut Dice, length: usize) -> Vec<usize> {
    let (mut word, mut shorter) = (vec![0, 1], 1);
    while word.len() < length {
        let longer = word.len();
        word.extend_from_within(..shorter);
        shorter = longer;
    }
    word.truncate(length);
    word
}
