//! Counts misses by adding one bitmap for each of a user's attributes.

use super::counters::{Bits, Counters};
use super::kernel::{Counting, Seeker, Strip};

pub struct Direct;

impl Counting for Direct {
    const FILLS_LANES: bool = false;

    #[inline(always)]
    fn user<'a>(&'a self, _: usize, row: &'a [u32]) -> (&'a [u32], (u32, u32)) {
        (row, (0, 0))
    }

    #[inline(always)]
    unsafe fn count<V: Bits, const PLANES: usize>(
        &self,
        strip: &mut Strip<V>,
        seekers: &mut [Seeker<'_>],
    ) {
        for seeker in seekers {
            let start = (1 << PLANES) - seeker.misses;
            let mut counters = Counters::<V, PLANES>::starting_at(start);
            // SAFETY: the caller vouches for the codes.
            if unsafe { counters.add_all(&strip.bitmaps, seeker.codes) } {
                let (count, lane) = counters.lowest(&[]);
                strip.offer(seeker, count - u64::from(start), lane);
            }
        }
    }
}
