//! The bitmap search, for any width of vector.

use super::counters::{Bits, Counters, Task};
use crate::codes::{Coded, UNMATCHED_WISH};
use crate::table::Match;

pub struct Job<'a> {
    pub coded: &'a Coded,
    pub users: &'a mut [(u32, Match)],
    pub moments: std::ops::Range<usize>,
    pub fewest_misses: u32,
    /// The size of a filter's groups, if one pays.
    pub filter: Option<usize>,
}

/// A user whose best moment may still be ahead.
pub struct Seeker<'a> {
    pub codes: &'a [u32],
    /// Their place among the job's users.
    pub number: u32,
    pub misses: u32,
    fewest_misses: u32,
}

/// One vector's worth of moments.
struct Strip<'a, V> {
    /// For each code, the moments that lack it.
    bitmaps: Vec<V>,
    first: u32,
    users: &'a mut [(u32, Match)],
    any_done: bool,
}

impl Task for Job<'_> {
    #[inline(always)]
    fn run<V: Bits>(self) {
        let Job { coded, users, moments, fewest_misses, filter } = self;
        let width = coded.users.width;
        let mut seekers = Vec::with_capacity(users.len());
        for (number, &(user, _)) in (0..).zip(&*users) {
            let codes = coded.users.row(user as usize);
            assert!(
                (codes.iter().fold(0, |top, &code| code.max(top)) as usize) < coded.code_count()
            );
            let unmatched: u32 = codes.iter().map(|&code| u32::from(code == UNMATCHED_WISH)).sum();
            seekers.push(Seeker {
                codes,
                number,
                misses: width as u32,
                fewest_misses: unmatched.max(fewest_misses),
            });
        }
        #[cfg(feature = "shortcuts")]
        let mut sifting = filter.map(
            #[inline(always)]
            |size| super::filter::Filter::<V>::new(coded, size, &seekers),
        );

        let bitmaps = vec![V::splat(0); coded.code_count()];
        let mut strip = Strip { bitmaps, first: moments.start as u32, users, any_done: true };
        for cells in
            coded.moments.cells[moments.start * width..moments.end * width].chunks(V::LANES * width)
        {
            if std::mem::take(&mut strip.any_done) {
                seekers.retain(|seeker| seeker.misses > seeker.fewest_misses);
            }
            if seekers.is_empty() {
                return;
            }
            strip.bitmaps.fill(V::splat(!0));
            for (lane, row) in cells.chunks_exact(width).enumerate() {
                for &code in row {
                    strip.bitmaps[code as usize].clear(lane);
                }
            }
            #[cfg(feature = "shortcuts")]
            if let Some(sifting) = &mut sifting {
                for place in sifting.sift(&strip.bitmaps, &seekers) {
                    strip.count(&mut seekers[place as usize..][..1], width);
                }
            }
            if filter.is_none() {
                strip.count(&mut seekers, width);
            }
            strip.first += V::LANES as u32;
        }
    }
}

impl<V: Bits> Strip<'_, V> {
    /// Gives each seeker the best moment here, if that beats theirs.
    #[inline(always)]
    fn count(&mut self, seekers: &mut [Seeker<'_>], width: usize) {
        match width {
            0..=32 => self.count_in::<5>(seekers),
            33..=64 => self.count_in::<6>(seekers),
            65..=128 => self.count_in::<7>(seekers),
            129..=1024 => self.count_in::<10>(seekers),
            _ => self.count_in::<31>(seekers),
        }
    }

    #[inline(always)]
    fn count_in<const PLANES: usize>(&mut self, seekers: &mut [Seeker<'_>]) {
        for seeker in seekers {
            let start = (1 << PLANES) - seeker.misses;
            let mut counters = Counters::<V, PLANES>::starting_at(start);
            // SAFETY: `run` checked each seeker's codes against the number of bitmaps.
            if unsafe { counters.add_all(&self.bitmaps, seeker.codes) } {
                let (count, lane) = counters.lowest();
                seeker.misses = (count - u64::from(start)) as u32;
                self.users[seeker.number as usize].1 =
                    Match::new(seeker.codes.len() as u32 - seeker.misses, self.first + lane);
                self.any_done |= seeker.misses <= seeker.fewest_misses;
            }
        }
    }
}
