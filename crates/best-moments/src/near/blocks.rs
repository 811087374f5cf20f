//! Packed moments, eight side by side, so that vectors score them with no shuffle and no remainder.
#![allow(unsafe_code)]

use super::packed::Row;
use fastio::Backend;

pub const BLOCK: usize = 8;
/// A moment's number and its misses share 32 bits, so that one minimum settles ties too.
pub const NUMBER_BITS: u32 = 23;
/// More moments than this are taken a run at a time.
pub const MOST_MOMENTS: usize = 1 << NUMBER_BITS;

#[repr(C, align(32))]
pub struct Block<const PLANES: usize, const WORDS: usize> {
    /// Each word of each plane, for the even moments and then for the odd ones.
    pub words: [[[[u64; BLOCK / 2]; 2]; PLANES]; WORDS],
    pub numbers: [u32; BLOCK],
}

impl<const PLANES: usize, const WORDS: usize> Block<PLANES, WORDS> {
    /// The `moments` with these `numbers`. The last is repeated if there are too few.
    #[inline(always)]
    pub fn new(moments: &[Row<PLANES, WORDS>], numbers: &[u32]) -> Self {
        let padded = |_| std::array::from_fn(|at| numbers[at.min(numbers.len() - 1)]);
        let numbers: [u32; BLOCK] = numbers.try_into().unwrap_or_else(padded);
        let mut words = [[[[0; BLOCK / 2]; 2]; PLANES]; WORDS];
        for (at, &number) in numbers.iter().enumerate() {
            for (plane, row) in moments[number as usize].0.iter().enumerate() {
                (0..WORDS).for_each(|word| words[word][plane][at % 2][at / 2] = row[word]);
            }
        }
        Block { words, numbers }
    }

    #[inline(always)]
    fn row(&self, at: usize) -> Row<PLANES, WORDS> {
        let plane = |plane: usize| std::array::from_fn(|it| self.words[it][plane][at % 2][at / 2]);
        Row(std::array::from_fn(plane))
    }
}

/// Every moment, for users who are to meet them all.
pub struct Runs<const PLANES: usize, const WORDS: usize>(Vec<Vec<Block<PLANES, WORDS>>>);

impl<const PLANES: usize, const WORDS: usize> Runs<PLANES, WORDS> {
    pub fn new(moments: &[Row<PLANES, WORDS>]) -> Self {
        let blocks = |run: &[Row<PLANES, WORDS>]| {
            let numbers = Vec::from_iter(0..run.len() as u32);
            numbers.chunks(BLOCK).map(|numbers| Block::new(run, numbers)).collect()
        };
        Runs(moments.chunks(MOST_MOMENTS).map(blocks).collect())
    }

    /// The fewest misses, and the first moment that has them.
    pub fn nearest(&self, user: &Row<PLANES, WORDS>, backend: Backend) -> (u32, u32) {
        let runs = (0..).step_by(MOST_MOMENTS).zip(&self.0);
        runs.fold((u32::MAX, 0), |best, (first, blocks)| {
            let (misses, number) = nearest(user, blocks, backend);
            best.min((misses, first + number))
        })
    }
}

/// The fewest misses in `blocks`, of which there is one at least, and the lowest number with them.
#[inline(always)]
pub fn nearest<const PLANES: usize, const WORDS: usize>(
    user: &Row<PLANES, WORDS>,
    blocks: &[Block<PLANES, WORDS>],
    backend: Backend,
) -> (u32, u32) {
    let key = |block: &Block<PLANES, WORDS>, at: usize| {
        user.misses(&block.row(at)) << NUMBER_BITS | block.numbers[at]
    };
    let least = match backend {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the back end has AVX2.
        _ if backend.has_avx2() => unsafe { super::avx2::least_key(user, blocks) },
        _ => blocks.iter().fold(u32::MAX, |least, block| {
            (0..BLOCK).fold(least, |least, at| least.min(key(block, at)))
        }),
    };
    (least >> NUMBER_BITS, least % (1 << NUMBER_BITS))
}
