//! Finds the first bid that beats a plan.
//!
//! Bids are cut into blocks. A leaf holds each employee's highest bid in its block, and an inner
//! node the highest below it, so "does anything under this node beat the plan?" is one comparison
//! of two k-wide vectors. Going left whenever the left child says yes ends in the right block.

use fastio::Integer;

/// Employees compared at once. A plan is read in whole lanes, so it needs this many values after
/// its end; what they are does not matter, as no node has a bid there.
pub const LANES: usize = 8;
/// Descents made side by side, so that one's cache misses hide behind the others' work.
pub const BATCH: usize = 16;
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
}

impl<T: Integer> BidTree<T> {
    #[inline(always)]
    pub fn new(bids: Vec<Bid<T>>, employees: usize) -> BidTree<T> {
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
        let mut tree = BidTree { bids, block_len, leaves, node_len, nodes };
        for node in (1..leaves).rev() {
            tree.refresh(node);
        }
        tree
    }

    #[inline(always)]
    pub fn block(&self, block: usize) -> &[Bid<T>] {
        let rest = self.bids.get(block * self.block_len..).unwrap_or(&[]);
        &rest[..rest.len().min(self.block_len)]
    }

    /// Hides a block from later searches.
    #[inline(always)]
    pub fn remove_block(&mut self, block: usize) {
        let mut node = self.leaves + block;
        self.nodes[node * self.node_len..][..self.node_len].fill([T::MIN; LANES]);
        while node > 1 {
            node /= 2;
            self.refresh(node);
        }
    }

    /// The first replacement of each plan, of at most [`BATCH`], that begins at one of `starts`.
    #[inline(always)]
    pub fn search(&self, values: &[T], starts: &[usize]) -> [u32; BATCH] {
        // A constant length unrolls the comparison.
        match self.node_len {
            1 => self.descend(1, values, starts),
            2 => self.descend(2, values, starts),
            3 => self.descend(3, values, starts),
            node_len => self.descend(node_len, values, starts),
        }
    }

    #[inline(always)]
    fn descend(&self, node_len: usize, values: &[T], starts: &[usize]) -> [u32; BATCH] {
        let mut nodes = [1; BATCH];
        for _ in 0..self.leaves.ilog2() {
            for (node, &start) in nodes.iter_mut().zip(starts) {
                let left = 2 * *node;
                let plan = values[start..][..node_len * LANES].as_chunks().0;
                *node =
                    left + usize::from(!beats(&self.nodes[left * node_len..][..node_len], plan));
            }
        }
        let mut found = [NOBODY; BATCH];
        for ((found, node), &start) in found.iter_mut().zip(&nodes).zip(starts) {
            *found = first_beating(self.block(node - self.leaves), &values[start..]);
        }
        found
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

#[inline(always)]
fn beats<T: Integer>(highest: &[[T; LANES]], plan: &[[T; LANES]]) -> bool {
    let mut above = [0i32; LANES];
    for (highest, plan) in highest.iter().zip(plan) {
        for lane in 0..LANES {
            above[lane] |= -i32::from(highest[lane] > plan[lane]);
        }
    }
    above.iter().fold(0, |any, lane| any | lane) < 0
}
