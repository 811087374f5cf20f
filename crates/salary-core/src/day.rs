//! The day's attempts, and the two questions asked of them.

use crate::tree::{BATCH, Bid, BidTree, NOBODY, first_beating};
use fastio::{Backend, Integer};

/// Most plans fall within a few attempts, so this many are tried even past the end of a block.
const NEAR: usize = 8;

pub struct Day<T> {
    employees: usize,
    /// As in the input: each attempt's employee, from 1, then its plan. Padded by `LANES`.
    rows: Vec<T>,
    bids: Vec<Bid<T>>,
    /// The bids above all their employee's earlier ones. No other is a query's first replacement.
    records: BidTree<T>,
    backend: Backend,
}

impl<T: Integer> Day<T> {
    /// `rows` has at least one attempt, and every employee in it is in range.
    pub fn new(employees: usize, rows: Vec<T>, backend: Backend) -> Day<T> {
        let attempts = rows[..rows.len() - crate::tree::LANES].chunks_exact(employees + 1);
        let bid = |(attempt, row): (usize, &[T])| {
            let employee = row[0].into() as usize;
            Bid { salary: row[employee], employee: employee as u32 - 1, attempt: attempt as u32 }
        };
        let bids: Vec<Bid<T>> = attempts.enumerate().map(bid).collect();
        let mut highest = vec![T::MIN; employees];
        let mut records = Vec::with_capacity(bids.len());
        for &bid in &bids {
            if bid.salary > highest[bid.employee as usize] {
                highest[bid.employee as usize] = bid.salary;
                records.push(bid);
            }
        }
        if employees == 1 {
            // Whatever replaces a lone salary, the day ends with the last record.
            records.drain(..records.len().saturating_sub(1));
        }
        let records = backend.vectorised(
            #[inline(always)]
            || BidTree::new(records, employees, backend),
        );
        Day { employees, rows, bids, records, backend }
    }

    /// Fills `found` with the first replacement of each of `plans`, which are padded by `LANES`.
    pub fn first_replacements(&self, plans: &[T], found: &mut [u32]) {
        self.backend.vectorised(
            #[inline(always)]
            || {
                for (first, found) in (0..).step_by(BATCH).zip(found.chunks_mut(BATCH)) {
                    let starts: [usize; BATCH] =
                        std::array::from_fn(|i| (first + i) * self.employees);
                    let len = found.len();
                    found.copy_from_slice(&self.records.search(plans, &starts[..len])[..len]);
                }
            },
        );
    }

    /// Turns each first replacement into the attempt whose plan ends the day.
    pub fn follow_to_the_end(self, outcomes: &mut [u32]) {
        if self.employees == 1 {
            return;
        }
        let mut reached = vec![false; self.bids.len()];
        for &attempt in outcomes.iter() {
            mark(&mut reached, attempt);
        }
        let mut endings = self.backend.vectorised(
            #[inline(always)]
            || self.successors(reached),
        );
        for attempt in (0..endings.len()).rev() {
            endings[attempt] =
                endings.get(endings[attempt] as usize).copied().unwrap_or(attempt as u32);
        }
        for outcome in outcomes {
            *outcome = endings.get(*outcome as usize).copied().unwrap_or(NOBODY);
        }
    }

    /// What replaces each attempt that is reached, by a query or by another reached attempt.
    /// Blocks leave the tree as the day passes, so a search from the root sees only later bids.
    #[inline(always)]
    fn successors(self, mut reached: Vec<bool>) -> Vec<u32> {
        let width = self.employees + 1;
        let mut successors = vec![NOBODY; reached.len()];
        let mut tree = BidTree::new(self.bids, self.employees, self.backend);
        let (mut outlasting, mut starts) = (Vec::new(), Vec::new());
        for block in 0..reached.len().div_ceil(tree.block_len) {
            let end = reached.len().min((block + 1) * tree.block_len);
            for attempt in block * tree.block_len..end {
                if reached[attempt] {
                    let start = attempt * width + 1;
                    let near = tree.bids(attempt + 1, end.max(attempt + NEAR));
                    successors[attempt] = first_beating(near, &self.rows[start..]);
                    mark(&mut reached, successors[attempt]);
                    if successors[attempt] == NOBODY {
                        outlasting.push(attempt);
                        starts.push(start);
                    }
                }
            }
            if !outlasting.is_empty() {
                tree.hide_through(block);
            }
            for (attempts, starts) in outlasting.chunks(BATCH).zip(starts.chunks(BATCH)) {
                for (&attempt, &successor) in attempts.iter().zip(&tree.search(&self.rows, starts))
                {
                    successors[attempt] = successor;
                    mark(&mut reached, successor);
                }
            }
            outlasting.clear();
            starts.clear();
        }
        successors
    }
}

#[inline(always)]
fn mark(reached: &mut [bool], attempt: u32) {
    if attempt != NOBODY {
        reached[attempt as usize] = true;
    }
}
