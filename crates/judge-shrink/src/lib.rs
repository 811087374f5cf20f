//! Makes a failing input smaller. Internal: nothing here is a stable interface.
//!
//! A [`Reducer`] owns the best input, the memory of what was tried, and the budget. A pass only
//! proposes candidates. Its functions return `None` once the search has to end.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod draws;
mod reducer;
pub mod spec;
pub mod text;

pub use reducer::{Oracle, Patience, Reducer, Trial, size};

use judge_base::dice::Dice;
use std::collections::BTreeSet;
use std::ops::Range;

/// Rounds in a row that may drop nothing. Where only scattered values fail, lowering them could
/// creep on for a million rounds.
const IDLE_ROUNDS: usize = 2;

/// `0..count` in `parts` runs. The last comes first, as dropping it disturbs the least.
fn runs(count: usize, parts: usize) -> Vec<Range<usize>> {
    let length = count.div_ceil(parts).max(1);
    (0..count).step_by(length).rev().map(|start| start..count.min(start + length)).collect()
}

/// The numbers at the end of each number type's range, where its bugs show.
fn type_edges() -> impl Iterator<Item = u64> {
    [8, 15, 16, 24, 31, 32, 53].into_iter().flat_map(|bits| (1 << bits) - 1..(1 << bits) + 2)
}

/// 0, 1, 2, 3, 4, 6, 8, 12 and so on, below `end`. Past 256 the steps are wider, and take in the
/// [`type_edges`].
fn ascending(end: u64) -> Vec<u64> {
    let next = |&value: &u64| match value {
        0..4 => Some(value + 1),
        4..256 => Some(value + (1 << (value.ilog2() - 1))),
        _ => value.checked_mul(4),
    };
    let all = BTreeSet::from_iter(std::iter::successors(Some(0), next).chain(type_edges()));
    all.range(..end).copied().collect()
}

/// Looks for the lowest number below `value` that a search takes. `first` tries numbers in order,
/// and tells which it took. Going up from 0 also suits a number that is used modulo something.
fn lower(value: u64, mut first: impl FnMut(&[u64]) -> Option<Option<usize>>) -> Option<()> {
    let steps = ascending(value);
    let found = first(&steps)?;
    let Some(mut refused) = steps[..found.unwrap_or(steps.len())].last().copied() else {
        return Some(());
    };
    let mut taken = found.map_or(value, |index| steps[index]);
    // Where one less will not do, a search is seldom worth its cost.
    if found.is_none() {
        let near = [refused.midpoint(taken), taken - 1];
        let Some(index) = first(&near)? else { return Some(()) };
        taken = near[index];
    }
    while taken - refused > 1 {
        let middle = refused.midpoint(taken);
        *(if first(&[middle])?.is_some() { &mut taken } else { &mut refused }) = middle;
    }
    Some(())
}
