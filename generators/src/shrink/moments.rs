//! What can be taken from a best-moments instance.

use super::{Shrink, except};
use reference::moments::Moments;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Axis {
    Users,
    Moments,
    Attributes,
    /// The same positions in every list, each of which keeps one tag at least.
    ListedTags,
}

impl Shrink for Moments {
    type Axis = Axis;
    const AXES: &[Axis] = &[Axis::Users, Axis::Moments, Axis::Attributes, Axis::ListedTags];

    fn len(&self, axis: Axis) -> usize {
        match axis {
            Axis::Users => self.users.len(),
            Axis::Moments => self.moments.len(),
            Axis::Attributes => self.lists.len(),
            Axis::ListedTags => self.lists.iter().map(Vec::len).max().unwrap_or(0),
        }
    }

    fn without(&self, axis: Axis, run: Range<usize>) -> Option<Self> {
        let mut smaller = self.clone();
        match axis {
            Axis::Users => _ = smaller.users.drain(run),
            Axis::Moments => _ = smaller.moments.drain(run),
            Axis::Attributes => {
                smaller
                    .users
                    .iter_mut()
                    .chain(&mut smaller.moments)
                    .for_each(|row| *row = except(row, &run));
                smaller.lists.drain(run);
            }
            Axis::ListedTags => {
                for list in &mut smaller.lists {
                    let end = run.end.min(list.len() - usize::from(run.start == 0));
                    list.drain(run.start.min(end)..end);
                }
            }
        }
        Some(smaller)
    }
}
