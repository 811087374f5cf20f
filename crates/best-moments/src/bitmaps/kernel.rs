//! The bitmap search, for any width of vector.

use crate::codes::{Coded, UNMATCHED_WISH};
use crate::table::Match;

/// A vector of one-bit lanes, as plain memory of whole words.
pub trait Bits: Copy {
    const LANES: usize = 8 * size_of::<Self>();
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn is_full(self) -> bool;
    fn words(&mut self) -> &mut [u64];

    /// Adds `a` and `b` to this plane, and returns the carry.
    #[inline(always)]
    fn add(&mut self, a: Self, b: Self) -> Self {
        let odd = a.xor(b);
        let carry = a.and(b).or(odd.and(*self));
        *self = self.xor(odd);
        carry
    }
}

pub struct Job<'a> {
    pub coded: &'a Coded,
    pub users: &'a mut [(u32, Match)],
    pub fewest_misses: u32,
}

/// A user whose best moment may still be ahead.
struct Seeker<'a> {
    codes: &'a [u32],
    best: &'a mut Match,
    misses: u32,
    fewest_misses: u32,
}

#[inline(always)]
pub fn search<V: Bits>(job: Job<'_>) {
    match job.coded.users.width {
        0..=32 => search_with::<V, 5>(job),
        33..=64 => search_with::<V, 6>(job),
        65..=128 => search_with::<V, 7>(job),
        129..=1024 => search_with::<V, 10>(job),
        _ => search_with::<V, 31>(job),
    }
}

/// There are at most 2^PLANES attributes.
#[inline(always)]
fn search_with<V: Bits, const PLANES: usize>(job: Job<'_>) {
    let Coded { users, moments, .. } = job.coded;
    let attributes = users.width as u32;
    let mut bitmaps = vec![V::splat(0); job.coded.code_count()];
    let mut seekers = Vec::with_capacity(job.users.len());
    for (user, best) in job.users {
        let codes = users.row(*user as usize);
        assert!(
            (codes.iter().fold(0, |highest, &code| code.max(highest)) as usize) < bitmaps.len()
        );
        let unmatched: u32 = codes.iter().map(|&code| u32::from(code == UNMATCHED_WISH)).sum();
        seekers.push(Seeker {
            codes,
            best,
            misses: attributes,
            fewest_misses: unmatched.max(job.fewest_misses),
        });
    }

    let mut any_done = true;
    for (first, strip) in
        (0..).step_by(V::LANES).zip(moments.cells.chunks(V::LANES * moments.width))
    {
        if std::mem::take(&mut any_done) {
            seekers.retain(|seeker| seeker.misses > seeker.fewest_misses);
        }
        if seekers.is_empty() {
            return;
        }
        bitmaps.fill(V::splat(!0));
        for (lane, row) in strip.chunks_exact(moments.width).enumerate() {
            for &code in row {
                bitmaps[code as usize].words()[lane % V::LANES / 64] &= !(1 << (lane % 64));
            }
        }
        for seeker in &mut seekers {
            let start = (1 << PLANES) - seeker.misses;
            let mut counters = Counters::<V, PLANES>::starting_at(start);
            // SAFETY: every seeker's codes were checked against the number of bitmaps above.
            if unsafe { counters.add_all(&bitmaps, seeker.codes) } {
                let (count, lane) = counters.lowest();
                seeker.misses = count - start;
                *seeker.best = Match::new(attributes - seeker.misses, first + lane);
                any_done |= seeker.misses <= seeker.fewest_misses;
            }
        }
    }
}

struct Counters<V, const PLANES: usize> {
    planes: [V; PLANES],
    overflowed: V,
}

/// The carry into plane n from adding 2^n bitmaps, as a tree of carry-save adders.
macro_rules! carry {
    ($planes:expr, $bitmap:expr, $at:expr;) => {
        $bitmap($at)
    };
    ($planes:expr, $bitmap:expr, $at:expr; $plane:tt $($lower:tt)*) => {{
        let front = carry!($planes, $bitmap, $at; $($lower)*);
        let back = carry!($planes, $bitmap, $at + (1 << $plane); $($lower)*);
        $planes[$plane].add(front, back)
    }};
}

impl<V: Bits, const PLANES: usize> Counters<V, PLANES> {
    #[inline(always)]
    fn starting_at(count: u32) -> Self {
        let mut planes = [V::splat(0); PLANES];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = V::splat([0, !0][count as usize >> bit & 1]);
        }
        Counters { planes, overflowed: V::splat(0) }
    }

    /// Adds the bitmap of each code, and tells whether some lane has not overflowed.
    ///
    /// # Safety
    /// Every code is an index into `bitmaps`.
    #[inline(always)]
    unsafe fn add_all(&mut self, bitmaps: &[V], mut codes: &[u32]) -> bool {
        macro_rules! add_group {
            ($level:tt; $($lower:tt)*) => {{
                let (group, rest) = codes.split_at(1 << $level);
                // SAFETY: the caller vouches for the codes.
                let bitmap = |at: usize| unsafe { *bitmaps.get_unchecked(group[at] as usize) };
                let carry = carry!(self.planes, bitmap, 0; $($lower)*);
                self.ripple($level, carry);
                codes = rest;
            }};
        }
        while codes.len() >= 32 {
            add_group!(5; 4 3 2 1 0);
            if self.overflowed.is_full() {
                return false;
            }
        }
        if codes.len() >= 16 {
            add_group!(4; 3 2 1 0);
        }
        if codes.len() >= 8 {
            add_group!(3; 2 1 0);
        }
        if codes.len() >= 4 {
            add_group!(2; 1 0);
        }
        while !codes.is_empty() {
            add_group!(0;);
        }
        !self.overflowed.is_full()
    }

    #[inline(always)]
    fn ripple(&mut self, level: usize, mut carry: V) {
        for plane in &mut self.planes[level..] {
            (*plane, carry) = (plane.xor(carry), plane.and(carry));
        }
        self.overflowed = self.overflowed.or(carry);
    }

    /// The lowest count that has not overflowed, and the first lane with it.
    #[inline(always)]
    fn lowest(&self) -> (u32, u32) {
        let (mut count, mut beaten) = (0, self.overflowed);
        for &plane in self.planes.iter().rev() {
            let all_set = beaten.or(plane).is_full();
            beaten = beaten.or(plane.and(V::splat([!0, 0][usize::from(all_set)])));
            count = count << 1 | u32::from(all_set);
        }
        let mut lane = 0;
        for &word in beaten.words().iter().rev() {
            lane = if word == !0 { lane + 64 } else { word.trailing_ones() };
        }
        (count, lane)
    }
}
