//! Where no attribute has a third tag, tables rule out nearly every user of a strip.
//!
//! Take a *group* of up to eight attributes as a word of bits. A user with the word u misses d of them in
//! a moment with the word m, and d has the parity p(u) + p(m). So d = 2h + p(m) - p(u), where h is
//! (d + p(u)) / 2, rounded down. Two binary digits of h are tabled for every u, with a 4 taken for 3, and the
//! p(m) are summed once a strip. No sum is too high, so a user whose sums all reach their bound can be passed.

use super::counters::{Bits, Counters};
use super::kernel::Seeker;
use crate::codes::Coded;
use crate::tuning::{Strategy, Tuning};

/// With 256 lanes, so many entries leave a quarter of a 512 KiB cache free.
const MOST_ENTRIES: usize = 6000;
/// An entry takes about as long to fill as a user takes to read this many.
const READS_A_FILL: usize = 12;

/// Aligned, so that it is read in as few cache lines as it can be.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Entry<V>([V; 2]);

pub struct Filter<'a, V> {
    /// Each attribute's first code.
    starts: &'a [u32],
    size: usize,
    /// With those that fill up the last batch, which read the first entry, of zeros.
    groups: usize,
    /// For each user: each group's place in the table, in bytes, and then the sum of p(u).
    places: Vec<u32>,
    table: Vec<Entry<V>>,
}

/// The largest size of group that pays for so many `users`.
pub fn group_size(coded: &Coded, users: usize, tuning: Tuning) -> Option<usize> {
    let width = coded.users.width;
    let pays = |&size: &usize| {
        let is_worth_it =
            width >= 24 && tuning.allows(Strategy::Tables) && READS_A_FILL << size <= users;
        width.div_ceil(size) << size <= MOST_ENTRIES
            && tuning.strategy.map_or(is_worth_it, |it| it == Strategy::Tables)
    };
    let has_two_tags =
        coded.starts.windows(2).all(|codes| (1..=2).contains(&(codes[1] - codes[0])));
    [8, 6, 4].into_iter().find(pays).filter(|_| has_two_tags)
}

impl<'a, V: Bits> Filter<'a, V> {
    #[inline(always)]
    pub fn new(coded: &'a Coded, size: usize, seekers: &[Seeker<'_>]) -> Self {
        let (starts, used) = (&coded.starts[..coded.users.width], coded.users.width.div_ceil(size));
        let groups = used.next_multiple_of(8);
        let (mut places, mut bits) =
            (vec![0; seekers.len() * (groups + 1)], vec![0u8; used * size + 8]);
        for (seeker, places) in seekers.iter().zip(places.chunks_mut(groups + 1)) {
            // A code that matches nothing stands for the first tag, which only lowers a sum.
            for ((bit, code), start) in bits.iter_mut().zip(seeker.codes).zip(starts) {
                *bit = u8::from(code > start);
            }
            for group in 0..used {
                let bytes = u64::from_le_bytes(
                    *bits[group * size..].first_chunk().expect("there are 8 to spare"),
                );
                // The product gathers each byte's low bit in its top byte.
                let word = (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize % (1 << size);
                places[group] = ((1 + (group << size) + word) * size_of::<Entry<V>>()) as u32;
                places[groups] += word.count_ones() % 2;
            }
        }
        Filter {
            starts,
            size,
            groups,
            places,
            table: vec![Entry([V::splat(0); 2]); 1 + (used << size)],
        }
    }

    /// Fills the table from a strip's `bitmaps`, and returns the sum of p(m).
    #[inline(always)]
    fn fill<const PLANES: usize>(&mut self, bitmaps: &[V]) -> Counters<V, PLANES> {
        let (fills, half) = ([V::splat(0), V::splat(!0)], self.size / 2);
        let mut odd_groups = Counters::starting_at(0);
        for (starts, table) in
            self.starts.chunks(self.size).zip(self.table[1..].chunks_mut(1 << self.size))
        {
            // The misses on each half of the group, for every word.
            let (mut halves, mut odd) = ([[[fills[0]; 3]; 16]; 2], fills[0]);
            for (place, &start) in starts.iter().enumerate() {
                odd = odd.xor(bitmaps[start as usize]);
                for (word, [ones, twos, fours]) in halves[place / half].iter_mut().enumerate() {
                    let miss = bitmaps[start as usize].xor(fills[word >> (place % half) & 1]);
                    let carry = ones.and(miss);
                    (*ones, *twos, *fours) =
                        (ones.xor(miss), twos.xor(carry), fours.or(twos.and(carry)));
                }
            }
            odd_groups.ripple(0, odd);
            for (word, entry) in table.iter_mut().enumerate() {
                let ([mut ones, mut twos, fours], back) =
                    (halves[0][word % (1 << half)], halves[1][word >> half]);
                let carry = ones.add(back[0].pair(fills[word.count_ones() as usize % 2]));
                let carry = twos.add(back[1].pair(carry));
                let eights = fours.and(back[2].or(carry)).or(back[2].and(carry));
                *entry = Entry([twos.or(eights), fours.or(back[2]).or(carry)]);
            }
        }
        odd_groups
    }

    /// Lists the places of those `seekers` who may have a better moment in the strip.
    #[inline(always)]
    pub fn sift(&mut self, bitmaps: &[V], seekers: &[Seeker<'_>]) -> Vec<u32> {
        match self.groups {
            8 => self.sift_in::<8, 5>(8, bitmaps, seekers),
            16 => self.sift_in::<16, 5>(16, bitmaps, seekers),
            groups @ ..=96 => self.sift_in::<8, 8>(groups, bitmaps, seekers),
            groups => self.sift_in::<8, 12>(groups, bitmaps, seekers),
        }
    }

    #[inline(always)]
    fn sift_in<const BATCH: usize, const PLANES: usize>(
        &mut self,
        groups: usize,
        bitmaps: &[V],
        seekers: &[Seeker<'_>],
    ) -> Vec<u32> {
        let ((halves, odd), table) = (self.fill::<PLANES>(bitmaps).halved(), self.table.as_ptr());
        // SAFETY: `new` made the table, and every place as that of one of its entries.
        let entry = |place: u32| unsafe { (*table.byte_add(place as usize)).0 };
        // Users share a few bounds, so the counters for each are started about once a strip.
        let (mut bounds, mut started) =
            ([u32::MAX; 32], [Counters::<V, PLANES>::starting_at(0); 32]);
        let mut left = Vec::new();
        for (index, seeker) in (0..).zip(seekers) {
            let places = &self.places[seeker.number as usize * (groups + 1)..][..=groups];
            let bound = seeker.misses + places[groups];
            let (known, start) =
                (&mut bounds[bound as usize % 32], &mut started[bound as usize % 32]);
            if *known != bound {
                // Past what the planes hold, the user is kept whatever the sums are.
                let Some(first) = (1u32 << PLANES).checked_sub(bound.div_ceil(2)) else {
                    left.push(index);
                    continue;
                };
                (*known, *start) = (bound, Counters::starting_at(first));
                start.add_counts(&halves);
                start.ripple(0, if bound % 2 == 1 { odd } else { V::splat(0) });
            }
            let mut counters = *start;
            for batch in places[..groups].as_chunks::<BATCH>().0 {
                counters.add_numbers(batch, entry);
            }
            if !counters.have_all_overflowed() {
                left.push(index);
            }
        }
        left
    }
}
