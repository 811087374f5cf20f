//! Scores the users of each list against its moments. Short lists share a strip, each in its own
//! lanes, which spares clearing the bitmaps for each.
#![allow(unsafe_code)]

use super::lists::{Lists, Prefix, ROW_BITS};
use crate::bitmaps::{Bits, Counters, Task};
use crate::table::Match;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A `Match` in half the room, as these are read in no order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found(u32);

impl Found {
    const LAST: u32 = (1 << ROW_BITS) - 1;

    /// Loses to any score from `floor` up, and to no other.
    pub fn below(floor: usize) -> Found {
        Found::new(floor as u32 - 1, 0)
    }

    #[inline(always)]
    fn new(score: u32, moment: usize) -> Found {
        Found(score << ROW_BITS | (Found::LAST - moment as u32))
    }

    /// The score that a moment from `first` on needs to be better.
    #[inline(always)]
    fn needed_from(self, first: usize) -> u32 {
        ((u64::from(self.0) + first as u64 + 1) >> ROW_BITS) as u32
    }
}

impl From<Found> for Match {
    fn from(Found(found): Found) -> Match {
        Match::new(found >> ROW_BITS, !found & Found::LAST)
    }
}

pub struct Job<'a> {
    pub users: &'a Lists,
    pub moments: &'a Lists,
    /// How many ranks the threads have taken, from the rarest on.
    pub taken: &'a AtomicUsize,
    pub found: &'a mut [Found],
}

impl Task for Job<'_> {
    #[inline(always)]
    fn run<V: Bits>(self) {
        match self.users.width {
            ..=16 => self.run_in::<V, 4>(),
            17..=32 => self.run_in::<V, 5>(),
            _ => self.run_in::<V, 8>(),
        }
    }
}

impl Job<'_> {
    #[inline(always)]
    fn run_in<V: Bits, const PLANES: usize>(self) {
        let Job { users, moments, taken, found } = self;
        let mut strip = Strip { bitmaps: vec![V::splat(!0); users.ranks() + 1], used: 0 };
        let mut seekers = Vec::new();
        while let Some(rank) = users.ranks().checked_sub(taken.fetch_add(1, Relaxed) + 1) {
            let list = moments.ending_with(rank);
            list.iter().take(V::LANES).for_each(|&moment| moments.prefetch(moment));
            let seekers = hopeful(users, rank, found, &mut seekers);
            for part in list.chunks(V::LANES).take_while(|_| !seekers.is_empty()) {
                let (first_lane, outside) = strip.enter(moments, part, rank);
                for &user in seekers {
                    let found = &mut found[user.row()];
                    let needed = found.needed_from(part[0].row());
                    let Some(misses) = user.length().checked_sub(needed) else { continue };
                    let start = (1 << PLANES) - 1 - misses;
                    let mut counters = Counters::<V, PLANES>::starting_at(start);
                    counters.ripple(PLANES, outside);
                    // SAFETY: every rank has a bitmap.
                    if unsafe { counters.add_all(&strip.bitmaps, users.before_last(user)) } {
                        let (count, lane) = counters.lowest();
                        let score = user.length() - (count as u32 - start);
                        let moment = part[lane as usize - first_lane].row();
                        *found = Found::new(score, moment).max(*found);
                    }
                }
            }
        }
    }
}

/// The prefixes of `rank` that are long enough to better their users' matches.
#[inline(always)]
fn hopeful<'a>(
    users: &Lists,
    rank: usize,
    found: &[Found],
    kept: &'a mut Vec<Prefix>,
) -> &'a [Prefix] {
    let (all, mut count) = (users.ending_with(rank), 0);
    kept.resize(kept.len().max(all.len()), Prefix::default());
    for &user in all {
        users.prefetch(user);
        kept[count] = user;
        count += usize::from(user.length() >= found[user.row()].needed_from(0));
    }
    &kept[..count]
}

struct Strip<V> {
    /// For each rank, the lanes that lack it.
    bitmaps: Vec<V>,
    used: usize,
}

impl<V: Bits> Strip<V> {
    /// Gives lanes to `part` of a list. Returns the first of them, and a bitmap of all the others.
    /// No later list has a higher `rank`.
    #[inline(always)]
    fn enter(&mut self, moments: &Lists, part: &[Prefix], rank: usize) -> (usize, V) {
        if self.used + part.len() > V::LANES {
            self.bitmaps[..rank].fill(V::splat(!0));
            self.used = 0;
        }
        let (first, mut outside, bitmaps) = (self.used, V::splat(!0), &mut self.bitmaps[..]);
        for (index, &moment) in part.iter().enumerate() {
            part.get(index + 8).inspect(|&&coming| moments.prefetch(coming));
            outside.clear(first + index);
            for &rank in moments.before_last(moment) {
                bitmaps[usize::from(rank)].clear(first + index);
            }
        }
        self.used += part.len();
        (first, outside)
    }
}
