//! Makes a failing instance smaller, step by step, for as long as it goes on failing.
//!
//! Every step lowers the count of numbers, or keeps it and lowers their values, so the search ends.

mod moments;
mod salary;
pub mod text;

use crate::Random;
use reference::Instance;
use std::collections::BTreeSet;
use std::ops::Range;

/// Rounds in a row that may drop nothing. Where only scattered values fail, lowering them could
/// creep on for a million rounds.
const IDLE_ROUNDS: usize = 4;

/// Of more things than this, each try is slow, and one by one they would never all get their turn.
const MANY: usize = 2000;
/// Many things are cut into this many parts at most.
const FEW_PARTS: usize = 8;

/// Tells whether a candidate is valid and still fails, or `None` to end the search.
pub type Fails<'a, Candidate> = &'a mut dyn FnMut(&Candidate) -> Option<bool>;

/// What can be taken from an instance.
pub trait Shrink: Instance {
    /// A kind of row or column.
    type Axis: Copy + 'static;
    /// Every kind, with the most promising first.
    const AXES: &[Self::Axis];

    /// How many there are of a kind.
    fn len(&self, axis: Self::Axis) -> usize;
    /// The instance less some, but not all, of a kind, if that makes sense.
    fn without(&self, axis: Self::Axis, run: Range<usize>) -> Option<Self>;
    /// The numbers that are only compared with each other. They are 1 or more.
    fn values(&mut self) -> Vec<&mut i64>;
    /// The other numbers that may be lowered.
    fn labels(&mut self) -> Vec<&mut i64>;
}

/// Shrinks until no step helps. The result is the last candidate that failed.
pub fn shrink<I: Shrink>(start: I, fails: Fails<I>) -> I {
    let mut search = Search { best: start, fails };
    search.run();
    search.best
}

struct Search<'a, I> {
    best: I,
    fails: Fails<'a, I>,
}

impl<I: Shrink> Search<'_, I> {
    fn run(&mut self) -> Option<()> {
        let mut idle = 0;
        loop {
            let mut before = self.best.clone();
            self.drop_runs()?;
            self.trim_ends()?;
            self.renumber()?;
            self.flatten_runs()?;
            if self.best.values().len() <= MANY {
                self.close_gaps()?;
                self.lower_each(I::labels)?;
                self.lower_each(I::values)?;
            } else {
                self.coarsen()?;
            }
            idle = if self.best.values().len() < before.values().len() { 0 } else { idle + 1 };
            if (self.best == before || idle >= IDLE_ROUNDS) && !self.drop_and_redraw()? {
                return Some(());
            }
        }
    }

    fn adopt(&mut self, candidate: Option<I>) -> Option<bool> {
        match candidate {
            Some(candidate) if candidate != self.best && (self.fails)(&candidate)? => {
                self.best = candidate;
                Some(true)
            }
            _ => Some(false),
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut I)) -> Option<bool> {
        let mut candidate = self.best.clone();
        change(&mut candidate);
        self.adopt(Some(candidate))
    }

    /// All axes are halved before any is quartered, so a large input shrinks geometrically.
    fn drop_runs(&mut self) -> Option<()> {
        let mut parts = 2;
        while I::AXES.iter().any(|&axis| self.best.len(axis) > parts / 2)
            && (parts <= FEW_PARTS || I::AXES.iter().all(|&axis| self.best.len(axis) <= MANY))
        {
            let mut dropped = false;
            for &axis in I::AXES {
                let len = self.best.len(axis);
                if len <= parts / 2 {
                    continue;
                }
                for run in runs(len, len.div_ceil(parts)) {
                    if run.len() < self.best.len(axis) {
                        dropped |= self.adopt(self.best.without(axis, run))?;
                    }
                }
            }
            parts = if dropped { (parts / 2).max(2) } else { parts * 2 };
        }
        Some(())
    }

    /// Where a bug needs many things, bisects for how many may go from either end.
    fn trim_ends(&mut self) -> Option<()> {
        for (&axis, from_start) in I::AXES.iter().flat_map(|axis| [(axis, false), (axis, true)]) {
            let mut step = self.best.len(axis) / FEW_PARTS;
            while step > 0 && self.best.len(axis) > MANY {
                let len = self.best.len(axis);
                let run = if from_start { 0..step } else { len - step..len };
                if !self.adopt(self.best.without(axis, run))? {
                    step /= 2;
                }
            }
        }
        Some(())
    }

    /// Makes many values small at once: the lowest become 1, or all keep only their high digits.
    fn coarsen(&mut self) -> Option<()> {
        let highest = |search: &mut Self| {
            search.best.values().into_iter().map(|value| *value).max().unwrap_or(1)
        };
        let mut by = highest(self) / 2;
        while by > 0 {
            let lowered = self.edit(|it| {
                it.values().into_iter().for_each(|value| *value = (*value - by).max(1))
            })?;
            by = if lowered { by.min(highest(self) / 2) } else { by / 2 };
        }
        while self.edit(|it| it.values().into_iter().for_each(|value| *value = (*value + 1) / 2))? {
        }
        Some(())
    }

    fn distinct_values(&mut self) -> Vec<i64> {
        Vec::from_iter(self.best.values().into_iter().map(|value| *value).collect::<BTreeSet<_>>())
    }

    /// Replaces each value by its rank.
    fn renumber(&mut self) -> Option<bool> {
        let sorted = self.distinct_values();
        let rank = |value: i64| sorted.partition_point(|&other| other <= value) as i64;
        self.edit(|candidate| {
            candidate.values().into_iter().for_each(|value| *value = rank(*value).min(*value))
        })
    }

    /// Sets runs of values to 1.
    fn flatten_runs(&mut self) -> Option<()> {
        let count = self.best.values().len();
        let lengths = halvings(count).filter(|length| count <= MANY || length * FEW_PARTS >= count);
        for run in lengths.flat_map(|length| runs(count, length)) {
            self.edit(|candidate| {
                candidate.values()[run].iter_mut().for_each(|value| **value = 1.min(**value))
            })?;
        }
        Some(())
    }

    /// Lowers a value along with all above it, which keeps neighbours together.
    fn close_gaps(&mut self) -> Option<()> {
        let sorted = self.distinct_values();
        for (position, &value) in sorted.iter().enumerate().rev() {
            let mut value = value;
            lower(position.checked_sub(1).map_or(1, |below| sorted[below]), value, |target| {
                let (from, by) = (value, value - target);
                let shifted = self.edit(|candidate| {
                    candidate
                        .values()
                        .into_iter()
                        .filter(|other| **other >= from)
                        .for_each(|other| *other -= by);
                })?;
                value = if shifted { target } else { value };
                Some(shifted)
            })?;
        }
        Some(())
    }

    fn lower_each(&mut self, numbers: fn(&mut I) -> Vec<&mut i64>) -> Option<()> {
        let current: Vec<i64> = numbers(&mut self.best).into_iter().map(|number| *number).collect();
        for (position, number) in current.into_iter().enumerate() {
            lower(1, number, |target| {
                self.edit(|candidate| *numbers(candidate)[position] = target)
            })?;
        }
        Some(())
    }

    /// The way out of a dead end: the bug may need fewer rows, but other values in them.
    fn drop_and_redraw(&mut self) -> Option<bool> {
        const SMALL: usize = 40;
        const DRAWS: usize = 48;
        if self.best.values().len() > SMALL {
            return Some(false);
        }
        let mut random = Random::new(0);
        for &axis in I::AXES {
            let len = self.best.len(axis);
            for draw in 0..if len > 1 { DRAWS } else { 0 } {
                let mut candidate = self.best.without(axis, draw % len..draw % len + 1);
                candidate
                    .iter_mut()
                    .flat_map(I::values)
                    .for_each(|value| *value = random.between(1, 3));
                if self.adopt(candidate)? {
                    return Some(true);
                }
            }
        }
        Some(false)
    }
}

/// `length`, half of it, and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length.max(1)), |&length| (length > 1).then(|| length.div_ceil(2)))
}

/// `0..count` in runs of `length`. The last comes first, so dropping one moves none still to come.
fn runs(count: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(length).rev().map(move |start| start..count.min(start + length))
}

/// Bisects for the lowest value from `floor` up to `value` that `adopt` takes.
fn lower(floor: i64, value: i64, mut adopt: impl FnMut(i64) -> Option<bool>) -> Option<()> {
    if value <= floor || adopt(floor)? {
        return Some(());
    }
    let (mut refused, mut taken) = (floor, value);
    // A bug of a number type shows just past its range, where bisection may not look.
    let edges = [8, 15, 16, 24, 31, 32].into_iter().flat_map(|bits| (1 << bits)..(1 << bits) + 3);
    for edge in edges.filter(|&edge| floor < edge && edge < value) {
        if adopt(edge)? {
            taken = edge;
            break;
        }
        refused = edge;
    }
    while taken.abs_diff(refused) > 1 {
        let middle = refused.midpoint(taken);
        *(if adopt(middle)? { &mut taken } else { &mut refused }) = middle;
    }
    Some(())
}

fn except<T: Clone>(items: &[T], run: &Range<usize>) -> Vec<T> {
    [&items[..run.start], &items[run.end..]].concat()
}
