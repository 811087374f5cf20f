//! Counts misses by adding one bitmap for each of a user's attributes.

use super::counters::{Bits, Counters};
use super::kernel::{Counting, Seeker, Strip};

pub struct Direct;

impl Counting for Direct {
    #[inline(always)]
    fn user<'a>(&'a self, _: usize, row: &'a [u32]) -> (&'a [u32], u32) {
        (row, 0)
    }

    #[inline(always)]
    unsafe fn count<V: Bits>(&self, strip: &mut Strip<V>, seekers: &mut [Seeker<'_>]) {
        // SAFETY: the codes are a user's row, and so have bitmaps.
        unsafe {
            match strip.attributes {
                0..=32 => count_in::<V, 5>(strip, seekers),
                33..=64 => count_in::<V, 6>(strip, seekers),
                65..=128 => count_in::<V, 7>(strip, seekers),
                129..=1024 => count_in::<V, 10>(strip, seekers),
                _ => count_in::<V, 31>(strip, seekers),
            }
        }
    }
}

/// # Safety
/// Every seeker's codes have bitmaps.
#[inline(always)]
unsafe fn count_in<V: Bits, const PLANES: usize>(strip: &mut Strip<V>, seekers: &mut [Seeker<'_>]) {
    for seeker in seekers {
        let start = (1 << PLANES) - seeker.misses;
        let mut counters = Counters::<V, PLANES>::starting_at(start);
        // SAFETY: the caller vouches for the codes.
        if unsafe { counters.add_all(&strip.bitmaps, seeker.codes, 0) } {
            let (count, lane) = counters.lowest(&[]);
            strip.offer(seeker, count - u64::from(start), lane);
        }
    }
}
