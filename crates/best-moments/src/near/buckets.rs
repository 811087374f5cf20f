//! Packed moments sorted into buckets.

use super::blocks::{self, BLOCK, Block};
use super::packed::Row;
use fastio::Backend;
use std::ops::Range;

#[derive(Default)]
pub struct Buckets<const PLANES: usize, const WORDS: usize> {
    starts: Vec<u32>,
    order: Vec<u32>,
    blocks: Vec<Block<PLANES, WORDS>>,
}

impl<const PLANES: usize, const WORDS: usize> Buckets<PLANES, WORDS> {
    /// Each of at most `MOST_MOMENTS` has a key below `buckets`.
    pub fn sort(&mut self, moments: &[Row<PLANES, WORDS>], keys: &[u32], buckets: usize) {
        self.starts.clear();
        self.starts.resize(buckets + 2, 0);
        self.order.resize(moments.len(), 0);
        // While the buckets fill, `starts[b + 1]` is where the next moment of bucket `b` goes.
        let (starts, order) = (&mut self.starts[..], &mut self.order[..]);
        keys.iter().for_each(|&key| starts[key as usize + 2] += 1);
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        for (number, &key) in (0..).zip(keys) {
            let next = &mut starts[key as usize + 1];
            order[*next as usize] = number;
            *next += 1;
        }
        self.blocks.clear();
        self.blocks.extend(order.chunks(BLOCK).map(|numbers| Block::new(moments, numbers)));
    }

    /// Where the bucket of `key` lies. It starts to load.
    #[inline(always)]
    pub fn places(&self, key: usize) -> Range<usize> {
        let places = self.starts[key] as usize..self.starts[key + 1] as usize;
        fastio::prefetch(&self.blocks, places.start / BLOCK);
        places
    }

    /// The fewest misses at `places`, which are not empty, and the first moment that has them.
    /// Their neighbours in a block are scored too, which does no harm.
    #[inline(always)]
    pub fn nearest(
        &self,
        user: &Row<PLANES, WORDS>,
        places: Range<usize>,
        backend: Backend,
    ) -> (u32, u32) {
        let blocks = &self.blocks[places.start / BLOCK..places.end.div_ceil(BLOCK)];
        blocks::nearest(user, blocks, backend)
    }
}
