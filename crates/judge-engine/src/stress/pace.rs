//! Learns which drawn inputs the naive solver keeps up with, and how long to wait for it.

use judge_base::text;
use std::time::Duration;

/// The naive solver is given up after the first, and is not asked for the like again after the second.
/// Both are on top of its quickest answer, as some take a second over imports or tables.
const PATIENCE: Duration = Duration::from_millis(1000);
const SLUGGISH: Duration = Duration::from_millis(250);
/// Until it has answered at all, each two waits in vain add a patience, up to this many.
const MOST_PATIENCES: u32 = 4;
/// A naive solver that crashes on an input up to this size is at fault, and not just out of room.
const TINY: Extent = Extent { bytes: 60, largest: 100 };

/// What a naive solver's time may grow with.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bytes: usize,
    largest: u64,
}

impl Extent {
    pub fn of(input: &[u8]) -> Extent {
        let value =
            |token: &[u8]| str::from_utf8(token).ok()?.parse::<i64>().ok().map(i64::unsigned_abs);
        let numbers =
            Vec::from_iter(text::tokens(input).map(|token| value(token).ok_or(token.len())));
        // A number counts as two bytes, so that its size is not counted twice.
        Extent {
            bytes: numbers.iter().map(|it| it.err().unwrap_or(2)).sum(),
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
pub struct Pace {
    slow: Vec<Extent>,
    quickest: Option<Duration>,
    waits_in_vain: u32,
}

impl Pace {
    pub fn patience(&self) -> Duration {
        let at_first = PATIENCE * (1 + self.waits_in_vain / 2).min(MOST_PATIENCES);
        self.quickest.map_or(at_first, |quickest| quickest + PATIENCE)
    }

    pub fn is_slow(&self, extent: Extent) -> bool {
        self.slow.iter().any(|&slow| extent.is_near_or_past(slow))
    }

    pub fn note_answer(&mut self, took: Duration) {
        self.quickest = Some(self.quickest.map_or(took, |quickest| quickest.min(took)));
    }

    pub fn note_wait_in_vain(&mut self) {
        self.waits_in_vain += 1;
    }

    pub fn is_sluggish(&self, took: Duration) -> bool {
        took > self.quickest.unwrap_or_default() + SLUGGISH
    }

    pub fn avoid(&mut self, extent: Extent) {
        self.slow.push(extent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_start_is_waited_for_and_not_held_against_an_input() {
        let (mut pace, start) = (Pace::default(), Duration::from_millis(1500));
        let waits = [(); 8].map(|()| (pace.patience().as_secs(), pace.note_wait_in_vain()).0);
        assert_eq!(waits, [1, 1, 2, 2, 3, 3, 4, 4]);
        assert!(pace.is_sluggish(start));
        [start, 2 * start].into_iter().for_each(|took| pace.note_answer(took));
        assert_eq!(pace.patience(), start + PATIENCE);
        assert_eq!([start, 2 * start].map(|took| pace.is_sluggish(took)), [false, true]);
    }
}
