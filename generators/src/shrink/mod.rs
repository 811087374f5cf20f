//! Makes a failing instance smaller. The search is the judge's; each problem here adds its steps.

mod moments;
mod salary;
pub mod text;

use judge_model::Steps;
use reference::{Instance, Layout, Ranges};
use std::ops::Range;

/// Tells whether a candidate is valid and still fails, or `None` to end the search.
pub type Fails<'a, Candidate> = &'a mut dyn FnMut(&Candidate) -> Option<bool>;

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
    /// The numbers that are only compared with each other. They are 1 or more.
    fn values(&mut self) -> Vec<&mut i64>;
    /// The other numbers that may be lowered.
    fn labels(&mut self) -> Vec<&mut i64>;
}

fn read<I: Shrink>(input: &[u8]) -> Option<I> {
    Some(I::read(input, Layout::Exact, &Ranges::new()).ok()?.0)
}

/// A problem's steps, as the judge takes them.
#[doc(hidden)]
pub fn steps<I: Shrink>() -> Steps {
    Steps {
        lengths: |input| {
            read::<I>(input)
                .map(|it| I::AXES.iter().map(|&axis| it.len(axis)).collect())
                .unwrap_or_default()
        },
        without: |input, axis, run| {
            let (instance, axis) = (read::<I>(input)?, I::AXES[axis]);
            Some((run.len() < instance.len(axis)).then(|| instance.without(axis, run))??.render())
        },
    }
}

/// Shrinks until no step helps. The result is the last candidate that failed.
pub fn shrink<I: Shrink>(start: I, fails: Fails<I>) -> I {
    let mut test = |input: &[u8]| {
        let Some(mut candidate) = read::<I>(input) else { return Some(false) };
        let is_positive = |numbers: Vec<&mut i64>| numbers.into_iter().all(|number| *number > 0);
        let is_whole = I::AXES.iter().all(|&axis| candidate.len(axis) >= start.len(axis).min(1));
        if is_whole && is_positive(candidate.values()) && is_positive(candidate.labels()) {
            fails(&candidate)
        } else {
            Some(false)
        }
    };
    read(&text::shrink_bytes(start.render(), Some(steps::<I>()), &mut test)).unwrap_or(start)
}

fn except<T: Clone>(items: &[T], run: &Range<usize>) -> Vec<T> {
    [&items[..run.start], &items[run.end..]].concat()
}
