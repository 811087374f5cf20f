//! Two steps of the solvers' inner loops that a compiler does not find by itself.
#![allow(unsafe_code)]

use crate::backend::Backend;
use crate::reader::Integer;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Starts loading the cache line of `items[index]`, which need not exist.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: this is a hint. It reads nothing, and no address makes it fault.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

impl Backend {
    /// Whether some value of `these` is above its place in `those`. For use under `vectorised`.
    #[inline(always)]
    pub fn any_above<T: Integer>(self, these: &[[T; 8]], those: &[[T; 8]]) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() && size_of::<T>() == 4 {
            // SAFETY: the back end has AVX2, and eight `Integer`s of four bytes are `i32`s.
            return unsafe {
                let mut above = _mm256_setzero_si256();
                for (this, that) in these.iter().zip(those) {
                    let this = _mm256_loadu_si256(this.as_ptr().cast());
                    let that = _mm256_loadu_si256(that.as_ptr().cast());
                    above = _mm256_or_si256(above, _mm256_cmpgt_epi32(this, that));
                }
                _mm256_movemask_epi8(above) != 0
            };
        }
        let pairs = these.as_flattened().iter().zip(those.as_flattened());
        pairs.fold(false, |any, (this, that)| any | (this > that))
    }
}
