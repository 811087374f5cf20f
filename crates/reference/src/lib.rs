//! Each problem as its statement gives it: a typed instance, a strict reader, a naive solver.
//! Nothing here depends on the fast solvers or their IO, so the two can share no bug.
#![forbid(unsafe_code)]

pub mod moments;
mod rows;
pub mod salary;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A range for each named quantity: the limits on an input, or what one input was seen to span.
pub type Ranges = BTreeMap<String, RangeInclusive<i64>>;

/// How the numbers of an input may be laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Plain decimals, single spaces, and LF after every row.
    Exact,
    /// Any white space between numbers.
    Free,
}

/// One input of a problem. It asks a number of questions, one for each query or user.
pub trait Instance: Clone + PartialEq {
    /// Reads an input, and reports the range of each quantity. A quantity that `limits` does not
    /// name may have any value.
    fn read(text: &[u8], layout: Layout, limits: &Ranges) -> anyhow::Result<(Self, Ranges)>;

    /// The text, in the exact layout.
    fn render(&self) -> Vec<u8>;

    /// How many questions there are.
    fn questions(&self) -> usize;

    /// Roughly how many steps [`Instance::answer`] takes.
    fn steps_per_question(&self) -> usize;

    /// The numbers that answer one question.
    fn answer(&self, question: usize) -> Vec<i64>;

    /// The whole output.
    fn solve(&self) -> Vec<u8>;
}

fn write_row(text: &mut Vec<u8>, values: impl IntoIterator<Item = i64>) {
    for (position, value) in values.into_iter().enumerate() {
        if position > 0 {
            text.push(b' ');
        }
        text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    }
    text.push(b'\n');
}
