//! Few attributes, many rows: O(2^N (K + T)).
//!
//! A user's best score is the size of the largest subset of attributes on which some moment agrees
//! with them. So for subsets from large to small, look the users up among the moments' projections
//! onto the subset. A row is packed into one word, and a projection is that word under a mask.

use crate::codes::{Coded, FIRST_CODE, Hash};
use crate::table::{Match, Table};
use crate::tuning::{Strategy, Tuning};
use crate::{bitmaps, cost};
use fastio::prefetch;

const NONE: u32 = u32::MAX;
/// Rows between fetching a slot and using it.
const AHEAD: usize = 24;
/// Bounds a forced search, which would otherwise try 2^N subsets.
const MOST_FORCED_SUBSETS: f64 = 1000.0;

/// The cost of trying every subset, with the codes spread evenly over the attributes.
pub fn worst_cost(attributes: usize, codes: usize, users: usize, moments: usize) -> f64 {
    if attributes * field_bits((codes / attributes.max(1)) as u32) as usize > 64 {
        return f64::INFINITY;
    }
    ((1u64 << attributes) - 1) as f64 * cost::projection(users, moments)
}

/// The cost of trying every subset of at least `score` attributes.
pub fn cost_down_to(coded: &Coded, score: usize) -> f64 {
    let (attributes, mut of_size, mut subsets) = (coded.users.width, 1.0, 1.0);
    for misses in 1..=attributes - score {
        of_size *= (attributes + 1 - misses) as f64 / misses as f64;
        subsets += of_size;
    }
    subsets * cost::projection(coded.users.len(), coded.moments.len())
}

fn field_bits(codes: u32) -> u32 {
    (codes + FIRST_CODE).next_power_of_two().ilog2()
}

/// Answers users for as long as the next size of subset costs less than bitmaps would. All start as
/// `pending`. Returns how many attributes those still there are known to miss.
pub fn search(
    coded: &Coded,
    pending: &mut Vec<(u32, Match)>,
    tuning: Tuning,
    best: &mut [Match],
) -> u32 {
    let (attributes, moment_count) = (coded.users.width, coded.moments.len());
    let worthwhile = |subsets: f64, users: usize| match tuning.strategy {
        None => {
            // Setting aside the users who are answered costs as much as two more subsets.
            subsets * cost::projection(users, moment_count) + cost::projection(2 * users, 0)
                < bitmaps::price(coded, users, tuning) / 2.0
        }
        Some(forced) => forced == Strategy::Projections && subsets <= MOST_FORCED_SUBSETS,
    };
    let bits: Vec<u32> =
        coded.starts.windows(2).map(|range| field_bits(range[1] - range[0])).collect();
    // Where the moments outnumber the possible rows, the first subset answers most users.
    let possible: f64 = coded.starts.windows(2).map(|it| f64::from(it[1] - it[0])).product();
    let likely_subsets = if possible <= moment_count as f64 { 1 } else { attributes.min(4) };
    // Packing the rows costs as much as one more.
    if bits.iter().map(|&bits| u64::from(bits)).sum::<u64>() > 64
        || !worthwhile(likely_subsets as f64 + 1.0, pending.len())
    {
        return 0;
    }

    let (mut users, moments) =
        (pack(&coded.users, coded, &bits, tuning), pack(&coded.moments, coded, &bits, tuning));
    // Each subset's mask, and the first attribute that a smaller subset may drop from it.
    let mut subsets = vec![(u64::MAX, 0)];
    let shifts: Vec<u32> =
        (0..=attributes).map(|attribute| bits[attribute..].iter().sum()).collect();
    let field = |attribute: usize| ((1 << bits[attribute]) - 1) << shifts[attribute + 1];
    for misses in 0..attributes {
        let earliest = earliest_agreeing(&subsets, &users, &moments, tuning);
        let mut kept = 0;
        for (index, &moment) in earliest.iter().enumerate() {
            if moment == NONE {
                (pending[kept], users[kept]) = (pending[index], users[index]);
                kept += 1;
            } else {
                best[pending[index].0 as usize] = Match::new((attributes - misses) as u32, moment);
            }
        }
        pending.truncate(kept);
        users.truncate(kept);
        let next_count = subsets.len() * (attributes - misses) / (misses + 1);
        if kept == 0 || !worthwhile(next_count as f64, kept) {
            return misses as u32 + 1;
        }
        let smaller = |&(mask, first): &(u64, usize)| {
            (first..attributes).map(move |dropped| (mask & !field(dropped), dropped + 1))
        };
        subsets = subsets.iter().flat_map(smaller).collect();
    }
    attributes as u32
}

fn pack(table: &Table<u32>, coded: &Coded, bits: &[u32], tuning: Tuning) -> Vec<u64> {
    let mut words = vec![0; table.len()];
    tuning.spread(table.cells.len() as f64, (&mut words, 1), |first, words| {
        for (word, row) in words.iter_mut().zip(table.rows().skip(first)) {
            *word = row.iter().zip(&coded.starts).zip(bits).fold(
                0,
                |word, ((&code, &start), &bits)| {
                    word << bits
                        | u64::from(if code < FIRST_CODE {
                            code
                        } else {
                            code - start + FIRST_CODE
                        })
                },
            );
        }
    });
    words
}

/// For each user, the first moment that agrees with them on one of the subsets.
fn earliest_agreeing(
    subsets: &[(u64, usize)],
    users: &[u64],
    moments: &[u64],
    tuning: Tuning,
) -> Vec<u32> {
    let work = subsets.len() as f64 * cost::projection(users.len(), moments.len());
    let threads = tuning.threads_for(work).min(subsets.len());
    let mut results = vec![Vec::new(); threads];
    tuning.spread(work, (&mut results, 1), |first, results| {
        let mut join = Join::new(users.len(), moments.len());
        for (thread, earliest) in (first..).zip(results) {
            earliest.resize(users.len(), NONE);
            for &(mask, _) in subsets.iter().skip(thread).step_by(threads) {
                join.run(mask, users, moments, earliest);
            }
        }
    });
    let earlier = |mut all: Vec<u32>, part: Vec<u32>| {
        all.iter_mut().zip(part).for_each(|(all, part)| *all = part.min(*all));
        all
    };
    results.into_iter().reduce(earlier).unwrap_or_default()
}

/// A hash join. Most rows have no partner, so each side is first sifted through a bit set of the
/// other, which fits the cache and needs no branch.
struct Join {
    sieve_hash: Hash,
    sieve: Vec<u64>,
    rows: Vec<u32>,
    slots: Vec<(u64, u32)>,
}

impl Join {
    fn new(users: usize, moments: usize) -> Join {
        let sieve_hash = Hash::for_slots(users.max(4096) * 8);
        Join {
            sieve_hash,
            sieve: vec![0; sieve_hash.slots() / 64],
            rows: vec![0; users.max(moments)],
            slots: Vec::new(),
        }
    }

    fn run(&mut self, mask: u64, users: &[u64], moments: &[u64], earliest: &mut [u32]) {
        let Join { sieve_hash, sieve, rows, slots } = self;
        let add = |sieve: &mut [u64], word: u64| {
            let bit = sieve_hash.slot(word & mask);
            sieve[bit / 64] |= 1 << (bit % 64);
        };
        let sift = |sieve: &[u64], words: &[u64], rows: &mut [u32]| {
            let mut kept = 0;
            for (row, &word) in (0..).zip(words) {
                let bit = sieve_hash.slot(word & mask);
                rows[kept] = row;
                kept += (sieve[bit / 64] >> (bit % 64) & 1) as usize;
            }
            kept
        };

        sieve.fill(0);
        users.iter().for_each(|&word| add(sieve, word));
        let kept = sift(sieve, moments, rows);
        let hash = Hash::for_slots(kept * 2 + 1);
        let find = |slots: &[(u64, u32)], key: u64| {
            let mut slot = hash.slot(key);
            while (slots[slot].1 != NONE) & (slots[slot].0 != key) {
                slot = hash.next(slot);
            }
            slot
        };
        let fetch = |slots: &[(u64, u32)], words: &[u64], row: Option<&u32>| {
            prefetch(slots, row.map_or(0, |&row| hash.slot(words[row as usize] & mask)));
        };
        sieve.fill(0);
        slots.clear();
        slots.resize(hash.slots(), (0, NONE));
        for (index, &moment) in rows[..kept].iter().enumerate().rev() {
            fetch(slots, moments, rows.get(index.wrapping_sub(AHEAD)));
            let key = moments[moment as usize] & mask;
            let slot = find(slots, key);
            slots[slot] = (key, moment);
            add(sieve, key);
        }
        let kept = sift(sieve, users, rows);
        for (index, &user) in rows[..kept].iter().enumerate() {
            fetch(slots, users, rows[..kept].get(index + AHEAD));
            let moment = slots[find(slots, users[user as usize] & mask)].1;
            earliest[user as usize] = moment.min(earliest[user as usize]);
        }
    }
}
