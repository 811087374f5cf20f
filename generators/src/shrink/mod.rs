//! The steps that make an instance of each problem smaller. The search among them is the judge's.

mod moments;
mod salary;

use reference::Instance;
use std::ops::Range;

/// What can be taken from an instance.
pub trait Shrink: Instance {
    /// A kind of row or column.
    type Axis: Copy + 'static;
    /// Every kind, with the most promising first.
    const AXES: &[Self::Axis];

    /// How many there are of a kind.
    fn len(&self, axis: Self::Axis) -> usize;
    /// The instance less some, but not all, of a kind, if that makes sense.
    fn without(&self, axis: Self::Axis, run: Range<usize>) -> Option<Self>;
}

fn except<T: Clone>(items: &[T], run: &Range<usize>) -> Vec<T> {
    [&items[..run.start], &items[run.end..]].concat()
}
