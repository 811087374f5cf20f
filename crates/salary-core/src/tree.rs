//! Finds the first bid that beats a plan.
//!
//! Bids are cut into blocks. A leaf holds each employee's highest bid in its block, and an inner
//! node the highest below it, so "does anything under this node beat the plan?" is one comparison
//! of two k-wide vectors. Going left whenever the left child says yes ends in the right block.

use fastio::{Backend, Integer, prefetch};

/// Employees compared at once. A plan is read in whole lanes, so it needs this many values after
/// its end; what they are does not matter, as no node has a bid there.
pub const LANES: usize = 8;
/// Plans searched at once, so that one's cache misses hide behind the others' work.
pub const BATCH: usize = 32;
/// In place of an attempt's index: there is no replacement.
pub const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Bid<T> {
    pub salary: T,
    pub employee: u32,
    pub attempt: u32,
}

/// The attempt of the first of `bids` that beats `plan`.
#[inline(always)]
pub fn first_beating<T: Integer>(bids: &[Bid<T>], plan: &[T]) -> u32 {
    bids.iter()
        .find(|bid| bid.salary > plan[bid.employee as usize])
        .map_or(NOBODY, |bid| bid.attempt)
}

pub struct BidTree<T> {
    bids: Vec<Bid<T>>,
    /// Bids in a block. It grows with k, to keep the tree no larger than the bids.
    pub block_len: usize,
    /// A power of two. The last is empty, and takes the plans that nothing beats.
    leaves: usize,
    node_len: usize,
    /// Node 1 is the root, and node i has the children 2i and 2i + 1.
    nodes: Vec<[T; LANES]>,
    backend: Backend,
}

impl<T: Integer> BidTree<T> {
    #[inline(always)]
    pub fn new(bids: Vec<Bid<T>>, employees: usize, backend: Backend) -> BidTree<T> {
        let block_len = employees.max(16);
        let leaves = (bids.len().div_ceil(block_len) + 1).next_power_of_two();
        let node_len = employees.div_ceil(LANES);
        let mut nodes = vec![[T::MIN; LANES]; 2 * leaves * node_len];
        for (leaf, block) in nodes.chunks_mut(node_len).skip(leaves).zip(bids.chunks(block_len)) {
            for bid in block {
                let highest = &mut leaf.as_flattened_mut()[bid.employee as usize];
                *highest = bid.salary.max(*highest);
            }
        }
        let mut tree = BidTree { bids, block_len, leaves, node_len, nodes, backend };
        for node in (1..leaves).rev() {
            tree.refresh(node);
        }
        tree
    }

    /// The bids in a range, which may reach past the last.
    #[inline(always)]
    pub fn bids(&self, start: usize, end: usize) -> &[Bid<T>] {
        &self.bids[start.min(self.bids.len())..end.min(self.bids.len())]
    }

    /// Hides a block, and all before it, from later searches.
    #[inline(always)]
    pub fn hide_through(&mut self, block: usize) {
        let mut node = self.leaves + block;
        self.clear(node);
        while node > 1 {
            if node % 2 == 1 {
                self.clear(node - 1);
            }
            node /= 2;
            self.refresh(node);
        }
    }

    #[inline(always)]
    fn clear(&mut self, node: usize) {
        self.nodes[node * self.node_len..][..self.node_len].fill([T::MIN; LANES]);
    }

    /// The first replacement of each plan, of at most [`BATCH`], that begins at one of `starts`.
    #[inline(always)]
    pub fn search(&self, values: &[T], starts: &[usize]) -> [u32; BATCH] {
        // A constant length unrolls the comparison.
        let blocks = match self.node_len {
            1 => self.descend(1, values, starts),
            2 => self.descend(2, values, starts),
            3 => self.descend(3, values, starts),
            node_len => self.descend(node_len, values, starts),
        };
        let mut found = [NOBODY; BATCH];
        for ((found, &block), &start) in found.iter_mut().zip(&blocks).zip(starts) {
            let bids = self.bids(block * self.block_len, (block + 1) * self.block_len);
            *found = first_beating(bids, &values[start..]);
        }
        found
    }

    /// The block that each plan is first beaten in. All go down a level before any goes further.
    #[inline(always)]
    fn descend(&self, node_len: usize, values: &[T], starts: &[usize]) -> [usize; BATCH] {
        let (all, backend) = (&self.nodes[..], self.backend);
        let mut plans = [&all[..0]; BATCH];
        for (plan, &start) in plans.iter_mut().zip(starts) {
            *plan = values[start..][..node_len * LANES].as_chunks().0;
        }
        // Where the left child of each plan's node starts.
        let mut lefts = [2 * node_len; BATCH];
        for _ in 0..self.leaves.ilog2() {
            for (left, plan) in lefts.iter_mut().zip(&plans[..starts.len()]) {
                let beaten = backend.any_above(&all[*left..*left + node_len], &plan[..node_len]);
                *left = 2 * (*left + usize::from(!beaten) * node_len);
                prefetch(all, *left);
                prefetch(all, *left + node_len - 1);
            }
        }
        for left in &mut lefts[..starts.len()] {
            *left = *left / (2 * node_len) - self.leaves;
            (0..4).for_each(|line| prefetch(&self.bids, *left * self.block_len + 5 * line));
        }
        lefts
    }

    #[inline(always)]
    fn refresh(&mut self, node: usize) {
        for part in 0..self.node_len {
            let left = 2 * node * self.node_len + part;
            let (mut highest, right) = (self.nodes[left], self.nodes[left + self.node_len]);
            for lane in 0..LANES {
                highest[lane] = highest[lane].max(right[lane]);
            }
            self.nodes[node * self.node_len + part] = highest;
        }
    }
}
