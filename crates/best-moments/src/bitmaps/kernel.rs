//! The bitmap search, for any width of vector and either way of counting.

use super::counters::{Bits, Task};
use super::direct::Direct;
use super::tabled::Tabled;
use crate::codes::{Coded, UNMATCHED_WISH};
use crate::table::Match;

pub struct Job<'a> {
    pub coded: &'a Coded,
    pub users: &'a mut [(u32, Match)],
    pub moments: std::ops::Range<usize>,
    pub fewest_misses: u32,
    /// The attributes in a group, if tables are used.
    pub tabled: Option<usize>,
}

/// A user whose best moment may still be ahead.
pub struct Seeker<'a> {
    /// The bitmaps to add.
    pub codes: &'a [u32],
    /// By how much the counting overstates their misses.
    pub surplus: u32,
    pub misses: u32,
    fewest_misses: u32,
    best: &'a mut Match,
}

/// One vector's worth of moments.
pub struct Strip<V> {
    /// For each code, the moments that lack it.
    pub bitmaps: Vec<V>,
    /// Whatever the counting derives from the bitmaps.
    pub table: Vec<V>,
    first: u32,
    pub attributes: u32,
    any_done: bool,
}

/// A way to count each moment's misses.
pub trait Counting {
    /// The codes and the surplus of the `index`th user of the job, whose row is `row`.
    fn user<'a>(&'a self, index: usize, row: &'a [u32]) -> (&'a [u32], u32);

    /// Offers each seeker their best moment in the strip.
    ///
    /// # Safety
    /// Each seeker has the codes that `user` gave, for a row whose codes all have bitmaps.
    unsafe fn count<V: Bits>(&self, strip: &mut Strip<V>, seekers: &mut [Seeker<'_>]);
}

impl<V> Strip<V> {
    #[inline(always)]
    pub fn offer(&mut self, seeker: &mut Seeker<'_>, misses: u64, lane: u32) {
        if misses < u64::from(seeker.misses) {
            seeker.misses = misses as u32;
            *seeker.best = Match::new(self.attributes - seeker.misses, self.first + lane);
            self.any_done |= seeker.misses <= seeker.fewest_misses;
        }
    }
}

impl Task for Job<'_> {
    #[inline(always)]
    fn run<V: Bits>(self) {
        if cfg!(feature = "shortcuts") && self.tabled.is_some() {
            let users = self.users.iter().map(|&(user, _)| user);
            return match self.tabled {
                Some(2) => search_by::<V, _>(&Tabled::<2>::new(self.coded, users), self),
                _ => search_by::<V, _>(&Tabled::<6>::new(self.coded, users), self),
            };
        }
        search_by::<V, _>(&Direct, self);
    }
}

#[inline(always)]
fn search_by<V: Bits, C: Counting>(counting: &C, job: Job<'_>) {
    let Job { coded, users, moments, fewest_misses, .. } = job;
    let (attributes, width) = (coded.users.width as u32, coded.users.width);
    let mut seekers = Vec::with_capacity(users.len());
    for (index, (user, best)) in users.iter_mut().enumerate() {
        let row = coded.users.row(*user as usize);
        let (codes, surplus) = counting.user(index, row);
        assert!((row.iter().fold(0, |top, &code| code.max(top)) as usize) < coded.code_count());
        let unmatched: u32 = row.iter().map(|&code| u32::from(code == UNMATCHED_WISH)).sum();
        let fewest_misses = unmatched.max(fewest_misses);
        seekers.push(Seeker { codes, surplus, best, misses: attributes, fewest_misses });
    }

    let mut strip = Strip {
        bitmaps: vec![V::splat(0); coded.code_count()],
        table: Vec::new(),
        first: moments.start as u32,
        attributes,
        any_done: true,
    };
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
        // SAFETY: the rows were checked against the number of bitmaps above.
        unsafe { counting.count(&mut strip, &mut seekers) };
        strip.first += V::LANES as u32;
    }
}
