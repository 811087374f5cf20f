//! Renumbers tags, so that each pair of attribute and tag is a small index: O(N (K + T)).

use crate::table::Table;
use crate::tuning::Tuning;
use fastio::Integer;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The code of a user's tag that is to match no moment.
pub const UNMATCHED_WISH: u32 = 0;
/// The code of a moment's tag that is to match no user.
pub const UNMATCHED_TAG: u32 = 1;
pub const FIRST_CODE: u32 = 2;

/// Users and moments whose cells are equal exactly where their tags match.
pub struct Coded {
    pub users: Table<u32>,
    pub moments: Table<u32>,
    /// Attribute `a` owns the codes `starts[a]..starts[a + 1]`.
    pub starts: Vec<u32>,
    /// Whether no cell has a code that matches nothing.
    pub all_matched: bool,
}

impl Coded {
    /// A tag's code is its distance from its attribute's lowest tag. Attributes whose tags lie too
    /// far apart for that are first ranked through a hash table.
    pub fn new<T: Integer>(mut users: Table<T>, mut moments: Table<T>, tuning: Tuning) -> Coded {
        let (mut lowest, mut highest) = tuning.backend.vectorised(
            #[inline(always)]
            || bounds(&moments),
        );
        let mut starts = vec![FIRST_CODE];
        let mut ranks = Vec::new();
        for (attribute, (lowest, highest)) in lowest.iter_mut().zip(&mut highest).enumerate() {
            let mut span = (*highest).into().abs_diff((*lowest).into()).saturating_add(1);
            if span > (users.len() + moments.len()) as u64 {
                span = if users.len() < moments.len() {
                    rank(attribute, &mut users, &mut moments, &mut ranks)
                } else {
                    rank(attribute, &mut moments, &mut users, &mut ranks)
                };
                (*lowest, *highest) = (T::from(0), T::from(span as i32 - 1));
            }
            starts.push(starts[attribute] + span as u32);
        }
        let (users, wished) = encode(users, [&lowest, &highest], &starts, UNMATCHED_WISH, tuning);
        let (moments, tagged) =
            encode(moments, [&lowest, &highest], &starts, UNMATCHED_TAG, tuning);
        Coded { users, moments, starts, all_matched: wished && tagged }
    }

    /// One more than the highest code.
    pub fn code_count(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }
}

#[inline(always)]
fn bounds<T: Integer>(table: &Table<T>) -> (Vec<T>, Vec<T>) {
    let (mut lowest, mut highest) = (table.row(0).to_vec(), table.row(0).to_vec());
    for row in table.rows() {
        for ((&tag, lowest), highest) in row.iter().zip(&mut lowest).zip(&mut highest) {
            *lowest = tag.min(*lowest);
            *highest = tag.max(*highest);
        }
    }
    (lowest, highest)
}

/// Also tells whether no cell became `unmatched`.
fn encode<T: Integer>(
    table: Table<T>,
    bounds: [&[T]; 2],
    starts: &[u32],
    unmatched: u32,
    tuning: Tuning,
) -> (Table<u32>, bool) {
    let (Table { width, mut cells }, least_code) = (table, AtomicU32::new(!0));
    // Repeated, so that the loop is long enough for vector code however short a row is.
    let rows = 256usize.div_ceil(width).min(cells.len() / width).max(1);
    let [lowest, highest] = bounds.map(|bound| bound.repeat(rows));
    let starts = starts[..width].repeat(rows);
    tuning.spread(cells.len() as f64 * 0.3, (&mut cells, width), |_, part| {
        tuning.backend.vectorised(
            #[inline(always)]
            || {
                // The loop vectorises with a local copy and a minimum, and not with a flag.
                let (mut least, unmatched) = (u32::MAX, unmatched);
                for run in part.chunks_mut(rows * width) {
                    for (((cell, &lowest), &highest), &start) in
                        run.iter_mut().zip(&lowest).zip(&highest).zip(&starts)
                    {
                        let distance = ((*cell).into() as u32).wrapping_sub(lowest.into() as u32);
                        // A mask, as the compiler turns a choice into a branch.
                        let known =
                            u32::from((*cell >= lowest) & (*cell <= highest)).wrapping_neg();
                        let code = start.wrapping_add(distance) & known | unmatched & !known;
                        *cell = T::from(code as i32);
                        least = least.min(code);
                    }
                }
                least_code.fetch_min(least, Relaxed);
            },
        );
    });
    // Collecting reuses the allocation.
    let cells = cells.into_iter().map(|code| code.into() as u32).collect();
    (Table { width, cells }, least_code.into_inner() >= FIRST_CODE)
}

/// Numbers the tags that `shorter` has for `attribute` from 0, and returns how many there are.
/// Tags that only `longer` has become -1.
fn rank<T: Integer>(
    attribute: usize,
    shorter: &mut Table<T>,
    longer: &mut Table<T>,
    slots: &mut Vec<(T, i32)>,
) -> u64 {
    const FREE: i32 = -1;
    let hash = Hash::for_slots(shorter.len().max(256) * 4);
    slots.clear();
    slots.resize(hash.slots(), (T::MIN, FREE));
    let find = |slots: &[(T, i32)], tag: T| {
        let mut slot = hash.slot(tag.into() as u64);
        while (slots[slot].1 != FREE) & (slots[slot].0 != tag) {
            slot = hash.next(slot);
        }
        slot
    };
    let mut count = 0;
    for cell in shorter.cells[attribute..].iter_mut().step_by(shorter.width) {
        let slot = find(slots, *cell);
        if slots[slot].1 == FREE {
            slots[slot] = (*cell, count);
            count += 1;
        }
        *cell = T::from(slots[slot].1);
    }
    for cell in longer.cells[attribute..].iter_mut().step_by(longer.width) {
        *cell = T::from(slots[find(slots, *cell)].1);
    }
    count as u64
}

/// Picks slots for linear probing. It is seeded anew each time, so no input can aim at collisions.
#[derive(Clone, Copy)]
pub struct Hash {
    seed: u64,
    mask: usize,
}

impl Hash {
    pub fn for_slots(at_least: usize) -> Hash {
        Hash { seed: RandomState::new().hash_one(0), mask: at_least.next_power_of_two() - 1 }
    }

    pub fn slots(self) -> usize {
        self.mask + 1
    }

    #[inline(always)]
    pub fn slot(self, key: u64) -> usize {
        let mixed = (key ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as usize & self.mask
    }

    #[inline(always)]
    pub fn next(self, slot: usize) -> usize {
        (slot + 1) & self.mask
    }
}
