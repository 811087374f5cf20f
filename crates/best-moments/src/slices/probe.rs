//! One slice at a time: sort the moments by their key on it, and score each user's bucket.

use super::packed::{Row, mask};
use super::plan::Plan;
use crate::table::Match;
use crate::tuning::Tuning;
use fastio::prefetch;

/// A place in a bucket and a number of misses share 32 bits, so that their minimum vectorises.
const PLACE_BITS: u32 = 23;
/// Users whose buckets are fetched before any is scored.
const BATCH: usize = 32;
/// Slices that are held sorted, which bounds the memory on many cores.
const MOST_AT_ONCE: usize = 4;

struct Seeker {
    user: u32,
    /// `u32::MAX` until a moment is met, and again if the user is given up.
    misses: u32,
    moment: u32,
    open: bool,
}

/// The best match of each user for whom it could be proven.
pub fn search<const PLANES: usize, const WORDS: usize>(
    plan: &Plan,
    users: &[Row<PLANES, WORDS>],
    moments: &[Row<PLANES, WORDS>],
    tuning: Tuning,
) -> Vec<Option<Match>> {
    let start = |user| Seeker { user, misses: u32::MAX, moment: 0, open: true };
    let mut seekers = Vec::from_iter((0..users.len() as u32).map(start));
    let mut found = vec![None; users.len()];
    // Each thread sorts one slice, and then they share the users.
    let at_once = tuning.threads_for(plan.work).min(MOST_AT_ONCE);
    let work = plan.work / plan.slices as f64 * at_once as f64;
    let mut sorted = Vec::from_iter((0..at_once).map(|_| Buckets::new(moments.len())));
    for first in (0..plan.slices).step_by(at_once) {
        let sorted = &mut sorted[..at_once.min(plan.slices - first)];
        tuning.spread(work, (sorted, 1), |offset, part| {
            for (slice, buckets) in (first + offset..).zip(part) {
                buckets.sort(moments, mask((slice..plan.attributes).step_by(plan.slices)));
            }
        });
        tuning.spread(work, (&mut seekers, 1), |_, seekers| {
            tuning.backend.vectorised(
                #[inline(always)]
                || {
                    for (slice, buckets) in (first..).zip(sorted.iter()) {
                        for batch in seekers.chunks_mut(BATCH) {
                            buckets.probe(users, batch, slice as u32, plan.most_met);
                        }
                    }
                },
            );
        });
        seekers.retain(|seeker| {
            if !seeker.open && seeker.misses != u32::MAX {
                let score = plan.attributes as u32 - seeker.misses;
                found[seeker.user as usize] = Some(Match::new(score, seeker.moment));
            }
            seeker.open
        });
        if seekers.is_empty() {
            break;
        }
    }
    found
}

/// Compares a user with every moment, which for a few users costs less than setting up bitmaps.
#[inline(always)]
pub fn scan<const PLANES: usize, const WORDS: usize>(
    attributes: usize,
    user: &Row<PLANES, WORDS>,
    moments: &[Row<PLANES, WORDS>],
) -> Match {
    let mut best = Match::FIRST;
    for (first, run) in (0..).step_by(1 << PLACE_BITS).zip(moments.chunks(1 << PLACE_BITS)) {
        let (misses, place) = nearest(user, run);
        best = best.max(Match::new(attributes as u32 - misses, first + place));
    }
    best
}

/// The fewest misses among `moments`, and the first place that has them.
#[inline(always)]
fn nearest<const PLANES: usize, const WORDS: usize>(
    user: &Row<PLANES, WORDS>,
    moments: &[Row<PLANES, WORDS>],
) -> (u32, u32) {
    let mut least = u32::MAX;
    for (place, moment) in moments.iter().enumerate() {
        least = least.min(user.misses(moment) << PLACE_BITS | place as u32);
    }
    (least >> PLACE_BITS, least % (1 << PLACE_BITS))
}

/// Moments by key, and in their own order within a bucket. Keys that collide only add moments.
struct Buckets<const PLANES: usize, const WORDS: usize> {
    bits: u32,
    mask: [u64; WORDS],
    starts: Vec<u32>,
    keys: Vec<u32>,
    rows: Vec<Row<PLANES, WORDS>>,
    numbers: Vec<u32>,
}

impl<const PLANES: usize, const WORDS: usize> Buckets<PLANES, WORDS> {
    fn new(moments: usize) -> Self {
        let bits = (moments / 2).max(2).ilog2();
        Buckets {
            bits,
            mask: [0; WORDS],
            starts: vec![0; (1 << bits) + 2],
            keys: vec![0; moments],
            rows: vec![Row::BLANK; moments],
            numbers: vec![0; moments],
        }
    }

    #[inline(always)]
    fn of(&self, row: &Row<PLANES, WORDS>) -> usize {
        (row.key(&self.mask) >> (64 - self.bits)) as usize
    }

    fn sort(&mut self, moments: &[Row<PLANES, WORDS>], mask: [u64; WORDS]) {
        self.mask = mask;
        let mut keys = std::mem::take(&mut self.keys);
        keys.iter_mut().zip(moments).for_each(|(key, moment)| *key = self.of(moment) as u32);
        // While the buckets fill, `starts[b + 1]` is where the next moment of bucket `b` goes.
        let (starts, numbers) = (&mut self.starts[..], &mut self.numbers[..]);
        starts.fill(0);
        keys.iter().for_each(|&key| starts[key as usize + 2] += 1);
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        for (number, &key) in (0..).zip(&keys) {
            let next = &mut starts[key as usize + 1];
            numbers[*next as usize] = number;
            *next += 1;
        }
        self.rows
            .iter_mut()
            .zip(numbers)
            .for_each(|(row, number)| *row = moments[*number as usize]);
        self.keys = keys;
    }

    /// Closes the seekers whom this, the slice numbered `slice`, proves or has too many moments for.
    #[inline(always)]
    fn probe(
        &self,
        users: &[Row<PLANES, WORDS>],
        batch: &mut [Seeker],
        slice: u32,
        most_met: usize,
    ) {
        let mut ranges = [(0, 0); BATCH];
        for (seeker, range) in batch.iter().zip(&mut ranges) {
            let bucket = self.of(&users[seeker.user as usize]);
            *range = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
            prefetch(&self.rows, range.0);
            prefetch(&self.numbers, range.0);
        }
        for (seeker, (start, end)) in batch.iter_mut().zip(ranges).filter(|it| it.0.open) {
            if end - start > most_met.min(1 << PLACE_BITS) {
                (seeker.misses, seeker.open) = (u32::MAX, false);
                continue;
            }
            if start < end {
                let (misses, place) = nearest(&users[seeker.user as usize], &self.rows[start..end]);
                let met = (misses, self.numbers[start + place as usize]);
                (seeker.misses, seeker.moment) = met.min((seeker.misses, seeker.moment));
            }
            seeker.open = seeker.misses > slice;
        }
    }
}
