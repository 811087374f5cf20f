//! Compares every user with every moment: O(K T N), and nothing to prepare.

use crate::cost;
use crate::table::{Match, Table, score};
use crate::tuning::Tuning;

/// Cells of moments that all users meet before the next are loaded.
const BLOCK_CELLS: usize = 4096;

pub fn search<T: PartialEq + Sync>(
    users: &Table<T>,
    moments: &Table<T>,
    tuning: Tuning,
) -> Vec<Match> {
    let mut best = vec![Match::FIRST; users.len()];
    let width = users.width;
    let block_rows = BLOCK_CELLS.div_ceil(width);
    let work = cost::scan(width, users.len(), moments.len());
    tuning.spread(work, (&mut best, 1), |first_user, best| {
        tuning.backend.vectorised(
            #[inline(always)]
            || {
                for (first, block) in
                    (0..).step_by(block_rows).zip(moments.cells.chunks(block_rows * width))
                {
                    for (best, user) in best.iter_mut().zip(users.rows().skip(first_user)) {
                        let mut leader = *best;
                        for (moment, tags) in (first..).zip(block.chunks_exact(width)) {
                            leader = leader.max(Match::new(score(user, tags), moment));
                        }
                        *best = leader;
                    }
                }
            },
        );
    });
    best
}
