//! The bitmap search, for any width of vector and either way of counting.

use super::counters::Bits;
use super::direct::Direct;
use super::halving::Halving;
use crate::codes::{Coded, UNMATCHED_WISH};
use crate::table::Match;

pub struct Job<'a> {
    pub coded: &'a Coded,
    pub users: &'a mut [(u32, Match)],
    pub fewest_misses: u32,
    pub halve: bool,
}

/// A user whose best moment may still be ahead.
pub struct Seeker<'a> {
    /// The bitmaps to add.
    pub codes: &'a [u32],
    /// When halving: their side, and how many of their tags are on it.
    pub side: (u32, u32),
    pub misses: u32,
    fewest_misses: u32,
    best: &'a mut Match,
}

/// One vector's worth of moments.
pub struct Strip<V> {
    /// For each code, the moments that lack it.
    pub bitmaps: Vec<V>,
    first: u32,
    attributes: u32,
    any_done: bool,
}

/// A way to count each moment's misses.
pub trait Counting {
    /// Whether it takes every lane for a moment. Spare ones then copy the last, and lose the tie.
    const FILLS_LANES: bool;

    /// The codes and the side of the `index`th user of the job, whose row is `row`.
    fn user<'a>(&'a self, index: usize, row: &'a [u32]) -> (&'a [u32], (u32, u32));

    /// Offers each seeker their best moment in the strip. There are at most 2^PLANES attributes.
    ///
    /// # Safety
    /// Every code that a seeker has is an index into the strip's bitmaps.
    unsafe fn count<V: Bits, const PLANES: usize>(
        &self,
        strip: &mut Strip<V>,
        seekers: &mut [Seeker<'_>],
    );
}

impl<V> Strip<V> {
    #[inline(always)]
    pub fn offer(&mut self, seeker: &mut Seeker<'_>, misses: u64, lane: u32) {
        if misses < u64::from(seeker.misses) {
            seeker.misses = misses as u32;
            *seeker.best = Match::new(self.attributes - seeker.misses, self.first + lane);
            self.any_done |= seeker.misses <= seeker.fewest_misses;
        }
    }
}

#[inline(always)]
pub fn check(codes: &[u32], count: usize) {
    assert!((codes.iter().fold(0, |highest, &code| code.max(highest)) as usize) < count);
}

#[inline(always)]
pub fn search<V: Bits>(job: Job<'_>) {
    if cfg!(feature = "shortcuts") && job.halve {
        let halving = Halving::new(job.coded, job.users.iter().map(|&(user, _)| user));
        return search_by::<V, _>(&halving, job);
    }
    search_by::<V, _>(&Direct, job);
}

#[inline(always)]
fn search_by<V: Bits, C: Counting>(counting: &C, job: Job<'_>) {
    let Job { coded, users, fewest_misses, .. } = job;
    let (attributes, moments) = (coded.users.width as u32, &coded.moments);
    let mut seekers = Vec::with_capacity(users.len());
    for (index, (user, best)) in users.iter_mut().enumerate() {
        let (codes, side) = counting.user(index, coded.users.row(*user as usize));
        check(codes, coded.code_count());
        let unmatched: u32 = codes.iter().map(|&code| u32::from(code == UNMATCHED_WISH)).sum();
        let fewest_misses = unmatched.max(fewest_misses);
        seekers.push(Seeker { codes, side, best, misses: attributes, fewest_misses });
    }

    let mut strip = Strip {
        bitmaps: vec![V::splat(0); coded.code_count()],
        first: 0,
        attributes,
        any_done: true,
    };
    for cells in moments.cells.chunks(V::LANES * moments.width) {
        if std::mem::take(&mut strip.any_done) {
            seekers.retain(|seeker| seeker.misses > seeker.fewest_misses);
        }
        if seekers.is_empty() {
            return;
        }
        strip.bitmaps.fill(V::splat(!0));
        let rows = cells.chunks_exact(moments.width);
        let spare = if C::FILLS_LANES { V::LANES - rows.len() } else { 0 };
        for (lane, row) in rows
            .chain(std::iter::repeat_n(&cells[cells.len() - moments.width..], spare))
            .enumerate()
        {
            for &code in row {
                strip.bitmaps[code as usize].words()[lane % V::LANES / 64] &= !(1 << (lane % 64));
            }
        }
        // SAFETY: the codes were checked against the number of bitmaps above.
        unsafe {
            match attributes {
                0..=32 => counting.count::<V, 5>(&mut strip, &mut seekers),
                33..=64 => counting.count::<V, 6>(&mut strip, &mut seekers),
                65..=128 => counting.count::<V, 7>(&mut strip, &mut seekers),
                129..=1024 => counting.count::<V, 10>(&mut strip, &mut seekers),
                _ => counting.count::<V, 31>(&mut strip, &mut seekers),
            }
        }
        strip.first += V::LANES as u32;
    }
}
