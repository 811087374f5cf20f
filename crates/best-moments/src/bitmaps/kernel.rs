//! The bitmap search, for any width of vector.

use super::counters::{Bits, Counters};
use super::halving::{self, Halving};
use crate::codes::{Coded, UNMATCHED_WISH};
use crate::table::Match;

pub struct Job<'a> {
    pub coded: &'a Coded,
    pub users: &'a mut [(u32, Match)],
    pub fewest_misses: u32,
    pub halve: bool,
}

/// A user whose best moment may still be ahead.
struct Seeker<'a> {
    /// The bitmaps to add.
    codes: &'a [u32],
    /// When halving: their side, and how many of their tags are on it.
    side: (u32, u32),
    best: &'a mut Match,
    misses: u32,
    fewest_misses: u32,
}

#[inline(always)]
pub fn search<V: Bits>(job: Job<'_>) {
    match job.coded.users.width {
        0..=32 => search_with::<V, 5>(job),
        33..=64 => search_with::<V, 6>(job),
        65..=128 => search_with::<V, 7>(job),
        129..=1024 => search_with::<V, 10>(job),
        _ => search_with::<V, 31>(job),
    }
}

/// There are at most 2^PLANES attributes.
#[inline(always)]
fn search_with<V: Bits, const PLANES: usize>(job: Job<'_>) {
    let Job { coded, users, fewest_misses, halve } = job;
    let (attributes, moments) = (coded.users.width as u32, &coded.moments);
    let mut bitmaps = vec![V::splat(0); coded.code_count()];
    let check = |codes: &[u32]| {
        assert!(
            (codes.iter().fold(0, |highest, &code| code.max(highest)) as usize)
                < coded.code_count()
        );
    };
    let halving = halve.then(|| Halving::new(coded, users.iter().map(|&(user, _)| user)));
    halving.iter().flat_map(|it| &it.opposites).for_each(|codes| check(codes));
    let mut seekers = Vec::with_capacity(users.len());
    for (index, (user, best)) in users.iter_mut().enumerate() {
        let row = coded.users.row(*user as usize);
        let (codes, side) = halving.as_ref().map_or((row, (0, 0)), |halving| halving.user(index));
        check(codes);
        let unmatched: u32 = codes.iter().map(|&code| u32::from(code == UNMATCHED_WISH)).sum();
        let fewest_misses = unmatched.max(fewest_misses);
        seekers.push(Seeker { codes, side, best, misses: attributes, fewest_misses });
    }

    let mut any_done = true;
    for (first, strip) in
        (0..).step_by(V::LANES).zip(moments.cells.chunks(V::LANES * moments.width))
    {
        if std::mem::take(&mut any_done) {
            seekers.retain(|seeker| seeker.misses > seeker.fewest_misses);
        }
        if seekers.is_empty() {
            return;
        }
        bitmaps.fill(V::splat(!0));
        let rows = strip.chunks_exact(moments.width);
        // Halving takes every lane for a moment, so spare ones copy the last, and lose the tie.
        let copies =
            std::iter::repeat_n(&strip[strip.len() - moments.width..], V::LANES - rows.len());
        for (lane, row) in rows.chain(copies.filter(|_| halve)).enumerate() {
            for &code in row {
                bitmaps[code as usize].words()[lane % V::LANES / 64] &= !(1 << (lane % 64));
            }
        }
        let mut improve = |seeker: &mut Seeker<'_>, misses: u64, lane: u32| {
            if misses < u64::from(seeker.misses) {
                seeker.misses = misses as u32;
                *seeker.best = Match::new(attributes - seeker.misses, first + lane);
                any_done |= seeker.misses <= seeker.fewest_misses;
            }
        };
        let Some(halving) = &halving else {
            for seeker in &mut seekers {
                let start = (1 << PLANES) - seeker.misses;
                let mut counters = Counters::<V, PLANES>::starting_at(start);
                // SAFETY: the codes were checked against the number of bitmaps above.
                if unsafe { counters.add_all(&bitmaps, seeker.codes) } {
                    let (count, lane) = counters.lowest(&[]);
                    improve(seeker, count - u64::from(start), lane);
                }
            }
            continue;
        };

        bitmaps[halving::PADDING as usize] = V::splat(0);
        let mut on_side = [([V::splat(0); PLANES], V::splat(0)); 2];
        for (on_side, opposites) in on_side.iter_mut().zip(&halving.opposites) {
            let mut counters = Counters::<V, PLANES>::starting_at(0);
            // SAFETY: as above.
            unsafe { counters.add_all(&bitmaps, opposites) };
            *on_side = counters.halved();
        }
        // Users share a few starts, so each is added to |M| about once a strip.
        let mut sums = [(u32::MAX, Counters::<V, PLANES>::starting_at(0)); 32];
        for seeker in &mut seekers {
            let (side, own) = (seeker.side.0 as usize % 2, seeker.side.1);
            let (halves, odd) = &on_side[side];
            let start = (1 << PLANES) - (seeker.misses + own).div_ceil(2);
            let sum = &mut sums[start as usize % 16 * 2 + side];
            if sum.0 != start {
                *sum = (start, Counters::starting_at(start));
                sum.1.add_counts(halves);
            }
            let mut counters = sum.1;
            // SAFETY: as above.
            if unsafe { counters.add_all(&bitmaps, seeker.codes) } {
                let (count, lane) = counters.lowest(&[*odd]);
                improve(seeker, count - 2 * u64::from(start) - u64::from(own), lane);
            }
        }
    }
}
