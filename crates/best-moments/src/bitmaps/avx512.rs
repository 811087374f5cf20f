//! 512 lanes.

use super::counters::{Bits, Task};
use std::arch::x86_64::*;

#[target_feature(enable = "avx512f")]
pub fn run(task: impl Task) {
    task.run::<Avx512>();
}

/// Private to this file and used only under `run`, so its methods run only with AVX-512F.
#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Bits for Avx512 {
    by_intrinsics!(_mm512_set1_epi64, and: _mm512_and_si512, or: _mm512_or_si512, xor: _mm512_xor_si512);

    #[inline(always)]
    fn is_full(self) -> bool {
        // SAFETY: see the type.
        unsafe { _mm512_cmpneq_epi64_mask(self.0, Self::splat(!0).0) == 0 }
    }

    /// With three-input logic, a pair is best left as it is.
    #[inline(always)]
    fn pair(self, other: Self) -> [Self; 2] {
        [self, other]
    }

    /// Two instructions. The carry is taken from the new sum, so that no register is copied.
    #[inline(always)]
    fn add(&mut self, [a, b]: [Self; 2]) -> Self {
        const ODD: i32 = 0b1001_0110;
        const BOTH_OR_ONE_WITHOUT_SUM: i32 = 0b1101_0100;
        // SAFETY: see the type.
        unsafe {
            self.0 = _mm512_ternarylogic_epi64::<ODD>(self.0, a.0, b.0);
            Avx512(_mm512_ternarylogic_epi64::<BOTH_OR_ONE_WITHOUT_SUM>(a.0, b.0, self.0))
        }
    }

    #[inline(always)]
    fn add_two(&mut self, front: [Self; 2], back: [Self; 2]) -> [Self; 2] {
        [self.add(front), self.add(back)]
    }
}
