//! One slice at a time: sort the moments by their key on it, and score each user's bucket.

use super::packed::{Row, mask};
use super::plan::Plan;
use crate::table::Match;
use crate::tuning::Tuning;
use fastio::prefetch;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// A place in a bucket and a number of misses share 32 bits, so that their minimum vectorises.
const PLACE_BITS: u32 = 23;
/// Users whose buckets are fetched before any is scored.
const BATCH: usize = 32;
/// Slices that are held sorted, which bounds the memory on many cores.
const MOST_AT_ONCE: usize = 4;

/// What is known of a user: one more than the fewest misses met, then that moment. Lower is better.
struct Nearest(AtomicU64);

impl Nearest {
    const NONE_MET: u64 = u64::MAX;
    const GIVEN_UP: u64 = 0;

    #[inline(always)]
    fn lower(&self, to: u64) {
        // The load spares most calls a locked instruction.
        if to < self.0.load(Relaxed) {
            self.0.fetch_min(to, Relaxed);
        }
    }

    /// Whether more slices can do nothing for the user, once `done` of them are through.
    #[inline(always)]
    fn is_closed(&self, done: u64) -> bool {
        self.0.load(Relaxed) >> 32 <= done
    }
}

/// The best match of each user for whom it could be proven. Any j slices make a proof, so each
/// thread takes the next slice that is left, and keeps it in its own cache.
pub fn search<const PLANES: usize, const WORDS: usize>(
    plan: &Plan,
    users: &[Row<PLANES, WORDS>],
    moments: &[Row<PLANES, WORDS>],
    tuning: Tuning,
) -> impl Iterator<Item = Option<Match>> {
    let nearest = Vec::from_iter(users.iter().map(|_| Nearest(Nearest::NONE_MET.into())));
    let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
    let threads = tuning.threads_for(plan.work).min(MOST_AT_ONCE).min(plan.slices);
    fastio::on_threads(threads, || {
        let mut buckets = Buckets::new(moments.len());
        loop {
            let (slice, before) = (next.fetch_add(1, Relaxed), done.load(Acquire));
            if slice >= plan.slices || nearest.iter().all(|it| it.is_closed(before)) {
                return;
            }
            buckets.sort(moments, mask((slice..plan.attributes).step_by(plan.slices)));
            tuning.backend.vectorised(
                #[inline(always)]
                || {
                    for batch in users.chunks(BATCH).zip(nearest.chunks(BATCH)) {
                        buckets.probe(batch, done.load(Acquire), plan.most_met);
                    }
                },
            );
            done.fetch_add(1, Release);
        }
    });
    let (done, attributes) = (done.into_inner(), plan.attributes as u32);
    nearest.into_iter().map(move |nearest| {
        let (is_closed, known) = (nearest.is_closed(done), nearest.0.into_inner());
        (is_closed && known != Nearest::GIVEN_UP)
            .then(|| Match::new(attributes + 1 - (known >> 32) as u32, known as u32))
    })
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

    /// Scores the bucket of each user who is open after `done` slices, or gives up if it is too full.
    #[inline(always)]
    fn probe(
        &self,
        (users, known): (&[Row<PLANES, WORDS>], &[Nearest]),
        done: u64,
        most_met: usize,
    ) {
        let (mut open, mut count) = ([(0, 0, 0); BATCH], 0);
        for (index, known) in known.iter().enumerate() {
            open[count].0 = index;
            count += usize::from(!known.is_closed(done));
        }
        for (index, start, end) in &mut open[..count] {
            let bucket = self.of(&users[*index]);
            (*start, *end) = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
            prefetch(&self.rows, *start);
            prefetch(&self.numbers, *start);
        }
        for &(index, start, end) in &open[..count] {
            if end - start > most_met.min(1 << PLACE_BITS) {
                known[index].lower(Nearest::GIVEN_UP);
            } else if start < end {
                let (misses, place) = nearest(&users[index], &self.rows[start..end]);
                let moment = self.numbers[start + place as usize];
                known[index].lower(u64::from(misses + 1) << 32 | u64::from(moment));
            }
        }
    }
}
