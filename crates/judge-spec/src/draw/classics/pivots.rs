//! Orders in which a quicksort's pivot is always at an end of what is left. Sorted lists do that to a
//! pivot from either end, so these are for the others.

use super::{Classic, Maker};
use crate::range::Range;
use judge_base::dice::Dice;

pub static MIDDLE: Classic = Classic {
    name: "middle-pivot",
    about: "an order that defeats a middle pivot",
    maker: Maker::Numbers(middle),
};
pub static MEDIAN_OF_THREE: Classic = Classic {
    name: "median-pivot",
    about: "an order that defeats a median of three",
    maker: Maker::Numbers(median_of_three),
};

/// From 0. They keep their order, and stay different if the range has room.
fn of_ranks(ranks: impl Iterator<Item = usize>, range: Range, length: usize) -> Vec<i128> {
    let room = range.size().min(length as i128);
    ranks.map(|rank| range.low + rank as i128 * room / length as i128).collect()
}

/// A partition swaps the greatest value from the middle to the end. This undoes those swaps.
fn middle(dice: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let (mut ranks, rounds_up) = (Vec::from_iter(0..length), dice.one_in(3));
    (1..length).for_each(|last| ranks.swap(last, (last + usize::from(rounds_up)) / 2));
    of_ranks(ranks.into_iter(), range, length)
}

/// Musser's order: the first and the middle value are always the two least.
fn median_of_three(_: &mut Dice, range: Range, length: usize) -> Vec<i128> {
    let half = length / 4 * 2;
    let rank = |place: usize| match place {
        _ if place >= 2 * half => place,
        _ if place >= half => 2 * (place - half) + 1,
        _ if place.is_multiple_of(2) => place,
        _ => half + place - 1,
    };
    of_ranks((0..length).map(rank), range, length)
}
