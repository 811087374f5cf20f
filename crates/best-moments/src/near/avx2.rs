//! Scores a block of moments in about two dozen instructions.
#![allow(unsafe_code)]

use super::blocks::{Block, NUMBER_BITS};
use super::packed::Row;
use std::arch::x86_64::*;
use std::mem::transmute;

/// The least, over `blocks`, of a moment's misses above its number.
#[target_feature(enable = "avx2")]
#[inline]
pub fn least_key<const PLANES: usize, const WORDS: usize>(
    user: &Row<PLANES, WORDS>,
    blocks: &[Block<PLANES, WORDS>],
) -> u32 {
    let (zero, mut least) = (_mm256_setzero_si256(), _mm256_set1_epi32(-1));
    for block in blocks {
        let mut counts = [zero; 2];
        for (side, counts) in counts.iter_mut().enumerate() {
            for (word, planes) in block.words.iter().enumerate() {
                let mut differing = zero;
                for (wishes, tags) in user.0.iter().zip(planes) {
                    // SAFETY: both types are 32 bytes in which any bits are valid.
                    let tags = unsafe { transmute::<[u64; 4], __m256i>(tags[side]) };
                    let wishes = _mm256_set1_epi64x(wishes[word] as i64);
                    differing = _mm256_or_si256(differing, _mm256_xor_si256(wishes, tags));
                }
                *counts = _mm256_add_epi8(*counts, ones_in_each_byte(differing));
            }
        }
        let even = _mm256_slli_epi64::<{ NUMBER_BITS as i32 }>(_mm256_sad_epu8(counts[0], zero));
        let odd =
            _mm256_slli_epi64::<{ NUMBER_BITS as i32 + 32 }>(_mm256_sad_epu8(counts[1], zero));
        // SAFETY: as above.
        let numbers = unsafe { transmute::<[u32; 8], __m256i>(block.numbers) };
        least = _mm256_min_epu32(least, _mm256_or_si256(_mm256_or_si256(even, odd), numbers));
    }
    let four = _mm_min_epu32(_mm256_castsi256_si128(least), _mm256_extracti128_si256::<1>(least));
    let two = _mm_min_epu32(four, _mm_shuffle_epi32::<0b11_10>(four));
    _mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32::<1>(two))) as u32
}

#[target_feature(enable = "avx2")]
#[inline]
fn ones_in_each_byte(bits: __m256i) -> __m256i {
    let by_half = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    let ones = |halves| {
        let halves = _mm256_and_si256(halves, _mm256_set1_epi8(15));
        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(by_half), halves)
    };
    _mm256_add_epi8(ones(bits), ones(_mm256_srli_epi16::<4>(bits)))
}
