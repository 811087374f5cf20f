//! 256 lanes.

use super::counters::{Bits, Task};
use std::arch::x86_64::*;

#[target_feature(enable = "avx2")]
pub fn run(task: impl Task) {
    task.run::<Avx2>();
}

/// Private to this file and used only under `run`, so its methods run only with AVX2.
#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Bits for Avx2 {
    by_intrinsics!(_mm256_set1_epi64x, and: _mm256_and_si256, or: _mm256_or_si256, xor: _mm256_xor_si256);

    #[inline(always)]
    fn is_full(self) -> bool {
        // SAFETY: see the type.
        unsafe { _mm256_testc_si256(self.0, Self::splat(!0).0) == 1 }
    }
}
