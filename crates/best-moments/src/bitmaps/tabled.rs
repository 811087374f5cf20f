//! Where no attribute has a third tag, the misses of several attributes are tabled once a strip.
//!
//! Take a group of 2 or 6 attributes as a word of bits. A user with the word u misses d of them in a
//! moment with the word m, and d is odd just if one of the two words has odd parity. So, with p for
//! parity, d = 2 h + p(m) - p(u), where h = (d + p(u)) / 2, rounded down. This h has one binary digit
//! for 2 attributes and two for 6, and is tabled for every u. The p(m) are summed once a strip.

use super::counters::{Bits, Counters};
use super::kernel::{Counting, Seeker, Strip};
use crate::codes::Coded;
use crate::tuning::{Strategy, Tuning};

/// Past these many attributes the counters would need more planes, and the tables leave the cache.
const WIDEST_IN_SEXTETS: usize = 216;
const WIDEST_IN_PAIRS: usize = 5400;

/// The size of the groups, if tables serve so many `users`.
pub fn group_size(coded: &Coded, users: usize, tuning: Tuning) -> Option<usize> {
    let size = match (tuning.strategy, coded.users.width) {
        (Some(Strategy::SextetTables), ..=WIDEST_IN_SEXTETS) => 6,
        (Some(Strategy::PairTables), ..=WIDEST_IN_PAIRS) => 2,
        // The larger tables take as long to fill as some hundred users take to count.
        (None, 24..=WIDEST_IN_SEXTETS) if users >= 2000 => 6,
        (None, 24..=WIDEST_IN_PAIRS) => 2,
        _ => return None,
    };
    let two_tags = coded.starts.windows(2).all(|range| range[1] - range[0] <= 2);
    (two_tags && coded.all_matched).then_some(size)
}

/// For groups of `SIZE` attributes.
pub struct Tabled<'a, const SIZE: usize> {
    /// Each attribute's lower code, and one past the last code.
    starts: &'a [u32],
    groups: usize,
    /// For each user and group, where their h starts in the table.
    entries: Vec<u32>,
    /// For each user, the sum of p(u).
    odd_groups: Vec<u32>,
}

impl<'a, const SIZE: usize> Tabled<'a, SIZE> {
    const DIGITS: usize = (SIZE / 2).ilog2() as usize + 1;

    #[inline(always)]
    pub fn new(coded: &'a Coded, users: impl ExactSizeIterator<Item = u32>) -> Self {
        let (starts, groups) = (&coded.starts[..], coded.users.width.div_ceil(SIZE));
        let (mut entries, mut odd_groups) = (vec![0; users.len() * groups], vec![0; users.len()]);
        let mut bits = vec![0; groups * SIZE];
        for ((user, entries), odd) in users.zip(entries.chunks_mut(groups)).zip(&mut odd_groups) {
            let tags = coded.users.row(user as usize).iter().zip(starts);
            bits.iter_mut().zip(tags).for_each(|(bit, (code, lower))| *bit = code - lower);
            for (group, (entry, bits)) in
                entries.iter_mut().zip(bits.chunks_exact(SIZE)).enumerate()
            {
                let word: u32 = bits.iter().rev().fold(0, |word, bit| 2 * word + bit);
                *entry = (Self::DIGITS * ((group << SIZE) + word as usize % (1 << SIZE))) as u32;
                *odd += word.count_ones() % 2;
            }
        }
        Tabled { starts, groups, entries, odd_groups }
    }

    /// Fills the strip's table, and returns the sum of p(m).
    #[inline(always)]
    fn fill<V: Bits, const PLANES: usize>(&self, strip: &mut Strip<V>) -> Counters<V, PLANES> {
        let (none, all) = (V::splat(0), V::splat(!0));
        let mut odd_groups = Counters::starting_at(0);
        strip.table.resize(Self::DIGITS * (self.groups << SIZE), none);
        let lowers = self.starts[..self.starts.len() - 1].chunks(SIZE);
        for (lowers, table) in lowers.zip(strip.table.chunks_mut(Self::DIGITS << SIZE)) {
            let (mut higher, mut odd) = ([none; SIZE], none);
            for (higher, &lower) in higher.iter_mut().zip(lowers) {
                *higher = strip.bitmaps[lower as usize];
                odd = odd.xor(*higher);
            }
            odd_groups.ripple(0, odd);
            for (word, digits) in table.chunks_exact_mut(Self::DIGITS).enumerate() {
                let fill = |bit: usize| [none, all][bit % 2];
                let (mut ones, mut twos) = (fill(word.count_ones() as usize), [none; 3]);
                for (two, at) in twos.iter_mut().zip((0..SIZE).step_by(2)) {
                    let first = higher[at].xor(fill(word >> at));
                    *two = ones.add(first.pair(higher[at + 1].xor(fill(word >> (at + 1)))));
                }
                let [mut low, second, third] = twos;
                let high = low.add(second.pair(third));
                digits.copy_from_slice(&[low, high][..Self::DIGITS]);
            }
        }
        odd_groups
    }

    /// # Safety
    /// As for `count`.
    #[inline(always)]
    unsafe fn count_in<V: Bits, const PLANES: usize>(
        &self,
        strip: &mut Strip<V>,
        seekers: &mut [Seeker<'_>],
    ) {
        let (halves, odd) = self.fill::<V, PLANES>(strip).halved();
        // A lane past the last moment has neither of an attribute's tags.
        let [lower, higher] = [self.starts[0], self.starts[1] - 1];
        let spare = strip.bitmaps[lower as usize].and(strip.bitmaps[higher as usize]);
        // Users share a few starts, so each is added to the halves about once a strip.
        let mut sums = [(u32::MAX, Counters::<V, PLANES>::starting_at(0)); 16];
        for seeker in seekers {
            let start = (1 << PLANES) - (seeker.misses + seeker.surplus).div_ceil(2);
            let sum = &mut sums[start as usize % 16];
            if sum.0 != start {
                *sum = (start, Counters::starting_at(start));
                sum.1.add_counts(&halves);
                sum.1.ripple(PLANES, spare);
            }
            let mut counters = sum.1;
            // SAFETY: the caller gives the codes that `user` gave, and `fill` made room for each.
            let is_near = unsafe {
                (Self::DIGITS == 1 || counters.add_all(&strip.table[1..], seeker.codes, 1))
                    && counters.add_all(&strip.table, seeker.codes, 0)
            };
            if is_near {
                let (count, lane) = counters.lowest(&[odd]);
                strip.offer(seeker, count - 2 * u64::from(start) - u64::from(seeker.surplus), lane);
            }
        }
    }
}

impl<const SIZE: usize> Counting for Tabled<'_, SIZE> {
    #[inline(always)]
    fn user<'a>(&'a self, index: usize, _: &'a [u32]) -> (&'a [u32], u32) {
        (&self.entries[index * self.groups..][..self.groups], self.odd_groups[index])
    }

    #[inline(always)]
    unsafe fn count<V: Bits>(&self, strip: &mut Strip<V>, seekers: &mut [Seeker<'_>]) {
        // SAFETY: the caller's contract is passed on.
        unsafe {
            if SIZE == 6 || strip.attributes as usize + self.groups <= 2 << 7 {
                self.count_in::<V, 7>(strip, seekers);
            } else {
                self.count_in::<V, 12>(strip, seekers);
            }
        }
    }
}
