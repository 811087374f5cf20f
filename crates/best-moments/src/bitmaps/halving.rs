//! Where no attribute has a third tag, half of a user's bitmaps are enough.
//!
//! Call each attribute's lower tag side 0, and its higher side 1. Let U be the attributes where a
//! user is on their rarer side, and M those where a moment is on that side. The moment misses
//! |M| - |U| + 2 |U - M| attributes. |M| is counted once a strip, and |U - M| takes |U| bitmaps.

use super::counters::{Bits, Counters};
use super::kernel::{Counting, Seeker, Strip, check};
use crate::codes::{Coded, UNMATCHED_TAG, UNMATCHED_WISH};
use crate::tuning::Tuning;

/// No cell has this code, so its bitmap is free to be empty.
const PADDING: u32 = UNMATCHED_TAG;
/// With fewer attributes, adding |M| costs more than is saved.
const FEWEST_ATTRIBUTES: usize = 40;

pub fn applies(coded: &Coded, tuning: Tuning) -> bool {
    coded.users.width >= FEWEST_ATTRIBUTES
        && coded.starts.windows(2).all(|range| range[1] - range[0] <= 2)
        && coded.all_matched(tuning)
}

pub struct Halving {
    /// For each side, the codes whose bitmaps add up to |M|.
    opposites: [Vec<u32>; 2],
    /// Each user's side and |U|.
    sides: Vec<(u32, u32)>,
    /// Each user's codes in U, padded to `stride`.
    codes: Vec<u32>,
    stride: usize,
}

impl Halving {
    #[inline(always)]
    pub fn new(coded: &Coded, users: impl ExactSizeIterator<Item = u32>) -> Halving {
        let (lower, stride) =
            (&coded.starts[..coded.users.width], (coded.users.width / 2 + 1).next_multiple_of(8));
        let higher =
            |range: &[u32]| if range[1] - range[0] == 2 { range[0] + 1 } else { UNMATCHED_WISH };
        let opposites = [coded.starts.windows(2).map(higher).collect(), lower.to_vec()];
        let (mut sides, mut codes) =
            (Vec::with_capacity(users.len()), vec![PADDING; users.len() * stride]);
        for (user, codes) in users.zip(codes.chunks_mut(stride)) {
            let tags = coded.users.row(user as usize).iter().zip(lower);
            let high: u32 = tags.clone().map(|(code, lower)| code - lower).sum();
            let (side, mut count) = (u32::from(2 * high as usize <= lower.len()), 0);
            for (&code, lower) in tags {
                codes[count] = code;
                count += usize::from(code - lower == side);
            }
            codes[count] = PADDING;
            sides.push((side, count as u32));
        }
        Halving { opposites, sides, codes, stride }
    }
}

impl Counting for Halving {
    const FILLS_LANES: bool = true;

    /// Whole groups of eight, which cost less than an uneven rest.
    #[inline(always)]
    fn user<'a>(&'a self, index: usize, _: &'a [u32]) -> (&'a [u32], (u32, u32)) {
        let side = self.sides[index];
        (&self.codes[index * self.stride..][..side.1.next_multiple_of(8) as usize], side)
    }

    #[inline(always)]
    unsafe fn count<V: Bits, const PLANES: usize>(
        &self,
        strip: &mut Strip<V>,
        seekers: &mut [Seeker<'_>],
    ) {
        strip.bitmaps[PADDING as usize] = V::splat(0);
        let mut on_side = [([V::splat(0); PLANES], V::splat(0)); 2];
        for (on_side, opposites) in on_side.iter_mut().zip(&self.opposites) {
            let mut counters = Counters::<V, PLANES>::starting_at(0);
            check(opposites, strip.bitmaps.len());
            // SAFETY: the codes were just checked.
            unsafe { counters.add_all(&strip.bitmaps, opposites) };
            *on_side = counters.halved();
        }
        // Users share a few starts, so each is added to |M| about once a strip.
        let mut sums = [(u32::MAX, Counters::<V, PLANES>::starting_at(0)); 32];
        for seeker in seekers {
            let (side, own) = (seeker.side.0 as usize % 2, seeker.side.1);
            let (halves, odd) = &on_side[side];
            let start = (1 << PLANES) - (seeker.misses + own).div_ceil(2);
            let sum = &mut sums[start as usize % 16 * 2 + side];
            if sum.0 != start {
                *sum = (start, Counters::starting_at(start));
                sum.1.add_counts(halves);
            }
            let mut counters = sum.1;
            // SAFETY: the caller vouches for the codes.
            if unsafe { counters.add_all(&strip.bitmaps, seeker.codes) } {
                let (count, lane) = counters.lowest(&[*odd]);
                strip.offer(seeker, count - 2 * u64::from(start) - u64::from(own), lane);
            }
        }
    }
}
