//! The vector tokeniser. One pass finds where tokens end, 64 bytes at a time; a second converts
//! eight tokens at a time. Both stop at anything unusual (a sign, a stray byte, a long token, a
//! value near 2^31, the edges of the text) and leave it to the scalar code.
#![allow(unsafe_code)]

use crate::backend::Backend;
use crate::lanes::prefetch;
use crate::reader::Integer;
use std::arch::x86_64::*;

/// Entries that `ends` needs beyond one per value: its start, and a whole block's tokens.
pub const SLACK: usize = 33;
/// A token is converted from the 16 bytes before its end.
pub const WINDOW: usize = 16;

/// Converting leaves the memory bus idle, so it fetches the text this far ahead.
const AHEAD: usize = 12 << 10;

/// Reads tokens from the offset `ends[0]` on, which is not inside one, into `values`, and their
/// ends into `ends[1..]`. Returns how many it managed.
pub fn read<T: Integer>(
    backend: Backend,
    text: &[u8],
    values: &mut [T],
    ends: &mut [u32],
) -> usize {
    if !backend.has_avx2() || (ends[0] as usize) < WINDOW {
        return 0;
    }
    // SAFETY: the back end proves the features. The ends that `find_ends` counts rise from
    // `ends[0]`, which is at least WINDOW, and lie inside `text`.
    unsafe {
        let found = find_ends(text, values.len(), ends);
        convert(text, &ends[..=found], &mut values[..found])
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn find_ends(text: &[u8], wanted: usize, ends: &mut [u32]) -> usize {
    let mut offset = ends[0];
    let (mut found, mut digit_before) = (0, 0);
    for block in text[offset as usize..].as_chunks::<64>().0 {
        let ((low_digits, low_known), (high_digits, high_known)) =
            (classify(&block[..32]), classify(&block[32..]));
        if found >= wanted || _mm256_movemask_epi8(_mm256_and_si256(low_known, high_known)) != -1 {
            break;
        }
        let digits = u64::from(low_digits) | u64::from(high_digits) << 32;
        let mut bits = !digits & (digits << 1 | digit_before);
        digit_before = digits >> 63;
        let count = bits.count_ones() as usize;
        // Whole groups of eight: surplus entries cost less than a mispredicted branch.
        let mut write = |slots: &mut [u32]| {
            for slot in slots {
                // Volatile, or the compiler gathers these into a vector, which is slower.
                // SAFETY: the pointer comes from a reference.
                unsafe { std::ptr::write_volatile(slot, offset + bits.trailing_zeros()) };
                bits &= bits.wrapping_sub(1);
            }
        };
        let (first, rest) = ends[found + 1..][..SLACK - 1].split_at_mut(8);
        write(first);
        if count > 8 {
            rest.chunks_exact_mut(8).take((count - 1) / 8).for_each(write);
        }
        found += count;
        offset += 64;
    }
    found.min(wanted)
}

/// For 32 bytes: a bit per digit, and a lane of ones per digit or white space.
#[target_feature(enable = "avx2")]
#[inline]
fn classify(bytes: &[u8]) -> (u32, __m256i) {
    // SAFETY: the slicing checks that 32 bytes are there.
    let bytes = unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) };
    let spaces_by_low_half = _mm_setr_epi8(32, 0, 0, 0, 0, 0, 0, 0, 0, 9, 10, 0, 12, 13, 0, 0);
    let spaces = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(spaces_by_low_half), bytes);
    // The addition moves '0'..='9' to the top ten signed values.
    let digits =
        _mm256_cmpgt_epi8(_mm256_add_epi8(bytes, _mm256_set1_epi8(70)), _mm256_set1_epi8(117));
    (_mm256_movemask_epi8(digits) as u32, _mm256_or_si256(digits, _mm256_cmpeq_epi8(spaces, bytes)))
}

/// Converts all the tokens or, if one is too long or too large, none.
///
/// # Safety
/// `ends` has one entry more than `values`, and all lie in `WINDOW..=text.len()`.
#[target_feature(enable = "avx2")]
unsafe fn convert<T: Integer>(text: &[u8], ends: &[u32], values: &mut [T]) -> usize {
    let Some(last_group) = values.len().checked_sub(8) else {
        return 0;
    };
    let (mut longest, mut highest) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for group in 0..values.len().div_ceil(8) {
        // The last group overlaps the one before it.
        let first = last_group.min(8 * group);
        let ends = &ends[first..first + 9];
        // SAFETY: each load takes eight of the nine entries.
        let [before, after] =
            [0, 1].map(|at| unsafe { _mm256_loadu_si256(ends[at..].as_ptr().cast()) });
        let gaps = _mm256_sub_epi32(after, before);
        // SAFETY: the caller keeps the window before each end inside `text`. The read is volatile,
        // or the compiler takes the end out of a vector, which is slower.
        let windows = |low: usize| unsafe {
            let end = |i: usize| std::ptr::read_volatile(&ends[i + 1]) as usize;
            let window = |i: usize| text.as_ptr().add(end(i) - WINDOW).cast();
            _mm256_loadu2_m128i(window(low + 4), window(low))
        };
        prefetch(text, ends[0] as usize + AHEAD);
        let whole = if exceeds(gaps, 4) {
            prefetch(text, ends[0] as usize + AHEAD + 64);
            let [high, low] = long_tokens([windows(0), windows(1), windows(2), windows(3)], gaps);
            (longest, highest) = (_mm256_max_epu32(longest, gaps), _mm256_max_epu32(highest, high));
            _mm256_add_epi32(_mm256_mullo_epi32(high, _mm256_set1_epi32(100_000_000)), low)
        } else {
            short_tokens(windows(3), after, gaps)
        };
        // SAFETY: both types are 32 bytes in which any bits are valid.
        let lanes = unsafe { std::mem::transmute::<__m256i, [i32; 8]>(whole) };
        values[first..first + 8].copy_from_slice(&lanes.map(T::from));
    }
    let unfit = exceeds(longest, WINDOW as i32) || exceeds(highest, i32::MAX / 100_000_000 - 1);
    if unfit { 0 } else { values.len() }
}

/// The high and the low eight digits of eight tokens. `windows[i]` has tokens `i` and `i + 4`.
#[target_feature(enable = "avx2")]
#[inline]
fn long_tokens(windows: [__m256i; 4], gaps: __m256i) -> [__m256i; 2] {
    let from_end = _mm_setr_epi8(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
    let quads = |i: usize| {
        let gap = _mm256_shuffle_epi8(gaps, _mm256_set1_epi8(4 * i as i8));
        four_digit_values(windows[i], _mm256_cmpgt_epi8(_mm256_broadcastsi128_si256(from_end), gap))
    };
    let halves = |i: usize| {
        let packed = _mm256_packus_epi32(quads(i), quads(i + 1));
        _mm256_castsi256_ps(_mm256_madd_epi16(packed, _mm256_set1_epi32(1 << 16 | 10_000)))
    };
    let (front, back) = (halves(0), halves(2));
    let high = _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(front, back));
    [high, _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(front, back))]
}

/// Tokens that end at most four bytes apart: four share a window, and a shuffle spreads them out.
#[target_feature(enable = "avx2")]
#[inline]
fn short_tokens(windows: __m256i, ends: __m256i, gaps: __m256i) -> __m256i {
    let from_last = _mm256_sub_epi32(_mm256_shuffle_epi32::<0xff>(ends), ends);
    let back = _mm256_mullo_epi32(from_last, _mm256_set1_epi32(0x0101_0101));
    let bytes =
        _mm256_shuffle_epi8(windows, _mm256_sub_epi32(_mm256_set1_epi32(0x0f0e_0d0c), back));
    let earlier = _mm256_srlv_epi32(_mm256_set1_epi8(-1), _mm256_slli_epi32::<3>(gaps));
    four_digit_values(bytes, earlier)
}

/// Subtracting with saturation turns white space, and the bytes of `earlier` tokens, into zeros.
#[target_feature(enable = "avx2")]
#[inline]
fn four_digit_values(bytes: __m256i, earlier: __m256i) -> __m256i {
    let digits = _mm256_subs_epu8(bytes, _mm256_or_si256(earlier, _mm256_set1_epi8(b'0' as i8)));
    let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100))
}

#[target_feature(enable = "avx2")]
#[inline]
fn exceeds(lanes: __m256i, limit: i32) -> bool {
    _mm256_movemask_epi8(_mm256_cmpgt_epi32(lanes, _mm256_set1_epi32(limit))) != 0
}
