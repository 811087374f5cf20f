//! The two things that every strategy handles: rows of tags, and the best match so far.

use std::slice::ChunksExact;

/// Rows of `width` cells, one after another. The width is not zero.
pub struct Table<T> {
    pub width: usize,
    pub cells: Vec<T>,
}

impl<T> Table<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.cells.len() / self.width
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[T] {
        &self.cells[index * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn rows(&self) -> ChunksExact<'_, T> {
        self.cells.chunks_exact(self.width)
    }
}

/// The number of attributes on which two rows agree.
#[inline(always)]
pub fn score<T: PartialEq>(user: &[T], moment: &[T]) -> u32 {
    user.iter().zip(moment).map(|(wish, tag)| u32::from(wish == tag)).sum()
}

/// A moment and its score. The greater is the better: a higher score, then an earlier moment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match(u64);

impl Match {
    /// The answer when nothing matches.
    pub const FIRST: Match = Match::new(0, 0);

    #[inline(always)]
    pub const fn new(score: u32, moment: u32) -> Match {
        Match((score as u64) << 32 | !moment as u64)
    }

    pub fn points(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn moment(self) -> u32 {
        !(self.0 as u32)
    }
}

/// Takes what was `found` for each `pending` user, in order. Those who have a match move to `best`.
pub fn settle(
    pending: &mut Vec<(u32, Match)>,
    mut found: impl Iterator<Item = Option<Match>>,
    best: &mut [Match],
) {
    pending.retain(|&(user, _)| {
        found.next().flatten().map(|found| best[user as usize] = found).is_none()
    });
}
