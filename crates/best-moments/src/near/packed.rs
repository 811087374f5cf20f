//! Rows as bit planes: plane p holds bit p of every attribute's tag, and two rows differ on an
//! attribute where any plane does.

use crate::codes::{Coded, FIRST_CODE};
use crate::tuning::Tuning;

const MOST_ATTRIBUTES: usize = 256;
/// A byte holds them, and the two codes that match nothing.
const MOST_TAGS: u32 = 254;

#[derive(Clone, Copy)]
pub struct Row<const PLANES: usize, const WORDS: usize>(pub [[u64; WORDS]; PLANES]);

impl<const PLANES: usize, const WORDS: usize> Row<PLANES, WORDS> {
    pub const BLANK: Self = Row([[0; WORDS]; PLANES]);

    #[inline(always)]
    pub fn misses(&self, other: &Self) -> u32 {
        let differing = |word: usize| {
            (0..PLANES).fold(0, |bits, plane| bits | self.0[plane][word] ^ other.0[plane][word])
        };
        (0..WORDS).map(|word| differing(word).count_ones()).sum()
    }

    /// Equal for rows that agree under `mask`. Its high bits are the well-mixed ones.
    #[inline(always)]
    pub fn hash(&self, mask: &[u64; WORDS]) -> u64 {
        let words = self.0.iter().flat_map(|plane| plane.iter().zip(mask));
        let mut factor = 1u64;
        words.fold(0, |key, (word, mask)| {
            factor = factor.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let product = u128::from(word & mask) * u128::from(factor);
            key ^ product as u64 ^ (product >> 64) as u64
        })
    }
}

/// The bits of `attributes` in a plane. Each 64 are transposed as 8 by 8, which packs faster.
pub fn mask<const WORDS: usize>(attributes: impl Iterator<Item = usize>) -> [u64; WORDS] {
    let mut mask = [0; WORDS];
    attributes.for_each(|it| mask[it / 64] |= 1 << (it % 8 * 8 + it % 64 / 8));
    mask
}

pub struct Packer<'a> {
    starts: &'a [u32],
    /// The most tags that an attribute has. Codes that match nothing are numbered from here.
    tags: u32,
    pub planes: u32,
    tuning: Tuning,
}

impl<'a> Packer<'a> {
    /// `None` if the rows are too wide, or the tags too many.
    pub fn new(coded: &'a Coded, tuning: Tuning) -> Option<Packer<'a>> {
        let tags = coded.starts.windows(2).map(|range| range[1] - range[0]).max()?;
        if coded.users.width > MOST_ATTRIBUTES || tags > MOST_TAGS {
            return None;
        }
        let values = if coded.all_matched { tags } else { tags + FIRST_CODE };
        let planes = values.next_power_of_two().ilog2();
        Some(Packer { starts: &coded.starts, tags, planes, tuning })
    }

    pub fn pack<const PLANES: usize, const WORDS: usize>(
        &self,
        count: usize,
        codes: impl Fn(usize) -> &'a [u32] + Sync,
    ) -> Vec<Row<PLANES, WORDS>> {
        let mut rows = vec![Row::BLANK; count];
        let work = (count * self.starts.len()) as f64 * 0.5;
        self.tuning.spread(work, (&mut rows, 1), |first, rows| {
            self.tuning.backend.vectorised(
                #[inline(always)]
                || {
                    for (index, row) in (first..).zip(rows) {
                        *row = self.row(codes(index));
                    }
                },
            );
        });
        rows
    }

    #[inline(always)]
    pub fn row<const PLANES: usize, const WORDS: usize>(
        &self,
        codes: &[u32],
    ) -> Row<PLANES, WORDS> {
        let mut row = Row::BLANK;
        for (word, (codes, starts)) in codes.chunks(64).zip(self.starts.chunks(64)).enumerate() {
            let mut tags = [0u8; 64];
            for ((tag, &code), &start) in tags.iter_mut().zip(codes).zip(starts) {
                // An unmatched code is below every start, so its difference wraps.
                *tag = code.wrapping_sub(start).min(self.tags + code) as u8;
            }
            for (shift, &eight) in tags.as_chunks::<8>().0.iter().enumerate() {
                for (plane, words) in row.0.iter_mut().enumerate() {
                    words[word] |=
                        (u64::from_le_bytes(eight) >> plane & 0x0101_0101_0101_0101) << shift;
                }
            }
        }
        row
    }
}
