//! Learns which drawn inputs the naive solver keeps up with, and how long to wait for it.

use anyhow::Result;
use judge_base::{lock, text};
use judge_model::Solver;
use std::sync::Mutex;

/// The naive solver is given up after the first, and is not asked for the like again after the second.
/// Both are seconds of CPU time, which a busy machine hardly changes. Both are on top of its quickest
/// answer, as some take a second over imports or tables.
const PATIENCE: f64 = 1.0;
const SLUGGISH: f64 = 0.25;
/// Until it has answered at all, each two waits in vain add a patience, up to this many.
const MOST_PATIENCES: u32 = 4;
/// A naive solver that crashes on an input up to this size is at fault, and not just out of room.
const TINY: Extent = Extent { bytes: 60, largest: 100 };

/// Of a long input, only this much is read for its values.
const MOST_READ: usize = 1000;

/// What a naive solver's time may grow with.
#[derive(Clone, Copy)]
pub struct Extent {
    bytes: usize,
    largest: u64,
}

impl Extent {
    pub fn of(input: &[u8]) -> Extent {
        let (input, rest) = input.split_at(input.len().min(MOST_READ));
        let value =
            |token: &[u8]| str::from_utf8(token).ok()?.parse::<i64>().ok().map(i64::unsigned_abs);
        let numbers =
            Vec::from_iter(text::tokens(input).map(|token| value(token).ok_or(token.len())));
        // A number counts as two bytes, so that its size is not counted twice.
        Extent {
            bytes: numbers.iter().map(|it| it.err().unwrap_or(2)).sum::<usize>() + rest.len(),
            largest: numbers.into_iter().flatten().max().unwrap_or(0),
        }
    }

    pub fn is_tiny(self) -> bool {
        self.bytes <= TINY.bytes && self.largest <= TINY.largest
    }

    fn is_near_or_past(self, slow: Extent) -> bool {
        4 * self.bytes >= 3 * slow.bytes && self.largest >= slow.largest / 4
    }
}

#[derive(Default)]
pub struct Pace(Mutex<Learnt>);

#[derive(Default)]
struct Learnt {
    slow: Vec<Extent>,
    quickest: Option<f64>,
    waits_in_vain: u32,
}

impl Pace {
    /// The answer, unless the naive solver is too slow for this input, or was for one like it.
    pub fn ask(&self, naive: &dyn Solver, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let extent = Extent::of(input);
        let Some(seconds) = lock(&self.0).patience_with(extent) else { return Ok(None) };
        let answer = naive.solve_within(input, seconds)?;
        lock(&self.0).note(extent, answer.as_ref().map(|(_, seconds)| *seconds));
        Ok(answer.map(|(answer, _)| answer))
    }

    pub fn avoid(&self, extent: Extent) {
        lock(&self.0).slow.push(extent);
    }
}

impl Learnt {
    fn patience_with(&self, extent: Extent) -> Option<f64> {
        let is_slow = !extent.is_tiny() && self.slow.iter().any(|&it| extent.is_near_or_past(it));
        let at_first = PATIENCE * f64::from((1 + self.waits_in_vain / 2).min(MOST_PATIENCES));
        (!is_slow).then(|| self.quickest.map_or(at_first, |quickest| quickest + PATIENCE))
    }

    /// `seconds` is `None` if no answer came.
    fn note(&mut self, extent: Extent, seconds: Option<f64>) {
        match seconds {
            Some(seconds) => {
                self.quickest = Some(self.quickest.map_or(seconds, |it| it.min(seconds)))
            }
            None => self.waits_in_vain += 1,
        }
        let is_sluggish = |quickest| seconds.is_none_or(|it| it > quickest + SLUGGISH);
        if !extent.is_tiny() && self.quickest.is_some_and(is_sluggish) {
            self.slow.push(extent);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_start_is_waited_for_and_not_held_against_an_input() {
        let (mut learnt, large) = (Learnt::default(), Extent::of(b"1000"));
        let waits = [(); 8].map(|()| (learnt.patience_with(large), learnt.note(large, None)).0);
        assert_eq!(waits, [1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0].map(Some));
        learnt.note(large, Some(1.5));
        assert_eq!(learnt.patience_with(large), Some(2.5));
        learnt.note(large, Some(2.0));
        assert_eq!([large, TINY].map(|it| learnt.patience_with(it)), [None, Some(2.5)]);
    }
}
