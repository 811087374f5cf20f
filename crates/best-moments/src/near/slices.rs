//! Multi-index hashing, in time near the number of moments met.
//!
//! Deal the attributes into slices. A moment that misses fewer than j attributes agrees with the
//! user on one of any j slices. So once the moments that agree on each of j slices were scored, and
//! the best of them misses fewer than j, every moment that is as good has been met, ties included.

use super::blocks::MOST_MOMENTS;
use super::buckets::Buckets;
use super::packed::{Row, mask};
use crate::table::Match;
use crate::tuning::Tuning;
use fastio::Backend;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// Users whose buckets are fetched before any is scored.
const BATCH: usize = 32;
/// Slices that are held sorted, which bounds the memory on many cores.
const MOST_AT_ONCE: usize = 4;

pub struct Plan {
    pub attributes: usize,
    pub slices: usize,
    /// A user who shares a slice with more moments than this is given up.
    pub most_met: usize,
    /// In nanoseconds.
    pub work: f64,
}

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
) -> Vec<Option<Match>> {
    let nearest = Vec::from_iter(users.iter().map(|_| Nearest(Nearest::NONE_MET.into())));
    let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
    let threads = tuning.threads_for(plan.work).min(MOST_AT_ONCE).min(plan.slices);
    fastio::on_threads(threads, || {
        let (mut buckets, mut keys) = (Buckets::default(), Vec::new());
        loop {
            let (slice, before) = (next.fetch_add(1, Relaxed), done.load(Acquire));
            if slice >= plan.slices || nearest.iter().all(|it| it.is_closed(before)) {
                return;
            }
            let mask = mask((slice..plan.attributes).step_by(plan.slices));
            for (first, run) in (0..).step_by(MOST_MOMENTS).zip(moments.chunks(MOST_MOMENTS)) {
                let key = Key { mask, bits: (run.len() / 2).max(2).ilog2() };
                tuning.backend.vectorised(
                    #[inline(always)]
                    || {
                        keys.resize(run.len(), 0);
                        for (slot, moment) in keys.iter_mut().zip(run) {
                            *slot = key.of(moment);
                        }
                        buckets.sort(run, &keys, 1 << key.bits);
                        let slice = Slice { key, buckets: &buckets, first };
                        for batch in users.chunks(BATCH).zip(nearest.chunks(BATCH)) {
                            slice.probe(batch, done.load(Acquire), plan.most_met, tuning.backend);
                        }
                    },
                );
            }
            done.fetch_add(1, Release);
        }
    });
    let (done, attributes) = (done.into_inner(), plan.attributes as u32);
    let proven = |nearest: Nearest| {
        let (is_closed, known) = (nearest.is_closed(done), nearest.0.into_inner());
        (is_closed && known != Nearest::GIVEN_UP)
            .then(|| Match::new(attributes + 1 - (known >> 32) as u32, known as u32))
    };
    nearest.into_iter().map(proven).collect()
}

/// Keys that collide only add moments.
#[derive(Clone, Copy)]
struct Key<const WORDS: usize> {
    mask: [u64; WORDS],
    bits: u32,
}

impl<const WORDS: usize> Key<WORDS> {
    #[inline(always)]
    fn of<const PLANES: usize>(&self, row: &Row<PLANES, WORDS>) -> u32 {
        (row.hash(&self.mask) >> (64 - self.bits)) as u32
    }
}

/// The run of moments from `first` on, by their key.
struct Slice<'a, const PLANES: usize, const WORDS: usize> {
    key: Key<WORDS>,
    buckets: &'a Buckets<PLANES, WORDS>,
    first: u32,
}

impl<const PLANES: usize, const WORDS: usize> Slice<'_, PLANES, WORDS> {
    /// Scores the bucket of each user who is open after `done` slices, or gives up if it is too full.
    #[inline(always)]
    fn probe(
        &self,
        (users, known): (&[Row<PLANES, WORDS>], &[Nearest]),
        done: u64,
        most_met: usize,
        backend: Backend,
    ) {
        let (mut open, mut count) = ([const { (0, 0..0) }; BATCH], 0);
        for (index, known) in known.iter().enumerate() {
            open[count].0 = index;
            count += usize::from(!known.is_closed(done));
        }
        for (index, places) in &mut open[..count] {
            *places = self.buckets.places(self.key.of(&users[*index]) as usize);
        }
        for (index, places) in open[..count].iter().cloned() {
            if places.len() > most_met {
                known[index].lower(Nearest::GIVEN_UP);
            } else if !places.is_empty() {
                let (misses, number) = self.buckets.nearest(&users[index], places, backend);
                known[index].lower(u64::from(misses + 1) << 32 | u64::from(self.first + number));
            }
        }
    }
}
