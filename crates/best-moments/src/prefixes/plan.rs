//! Ranks the codes, and chooses the floor from the best scores of a sample of users.

use super::lists::{MOST_ATTRIBUTES, ROW_BITS};
use crate::codes::{Coded, FIRST_CODE};
use crate::table::Match;
use crate::tuning::{Strategy, Tuning};
use crate::{bitmaps, cost};
use fastio::Backend;

const SAMPLED_USERS: usize = 96;
/// So many of them may score below the floor.
const SAMPLED_BELOW: usize = 5;
/// Cells of moments that are counted, for each code. Any ranking is correct, and a rough one as fast.
const COUNTED_A_CODE: usize = 32;

pub struct Plan {
    pub width: usize,
    /// Each code's place in the order of falling frequency.
    pub ranks: Vec<u16>,
    /// The highest rank, which both codes that match nothing have.
    pub unmatched: u16,
    /// From 1 to the width.
    pub floor: usize,
    /// The median of the sample.
    pub usual_score: usize,
    /// In nanoseconds, with the bitmaps for those who are left.
    pub work: f64,
    pub backend: Backend,
}

/// `None` if bitmaps would serve these users better.
pub fn plan(coded: &Coded, pending: &[(u32, Match)], tuning: Tuning) -> Option<Plan> {
    let (width, users, moments) = (coded.users.width, pending.len(), coded.moments.len());
    let (forced, backend) = (tuning.strategy == Some(Strategy::Prefixes), tuning.backend);
    let unmatched = u16::try_from(coded.code_count() - FIRST_CODE as usize).ok()?;
    if !tuning.allows(Strategy::Prefixes)
        || width > MOST_ATTRIBUTES
        || users == 0
        || users.max(moments) > 1 << ROW_BITS
    {
        return None;
    }
    let plain = |users| bitmaps::price(coded, users, tuning);
    let pays = |work: f64| forced || (tuning.strategy.is_none() && work < plain(users));
    let listing = |floor| cost::prefix_listing(width, floor, users, moments);
    // Users who are nearer than this to a moment are better served by slices.
    let hoped = width.div_ceil(2);
    if !pays(listing(hoped) + plain(SAMPLED_USERS) * 8.0) {
        return None;
    }

    let mut lengths = vec![0; coded.code_count()];
    let stride = coded.moments.cells.len().div_ceil(lengths.len() * COUNTED_A_CODE);
    coded.moments.rows().step_by(stride).flatten().for_each(|&it| lengths[it as usize] += stride);
    let mut order = Vec::from_iter(FIRST_CODE as usize..lengths.len());
    order.sort_unstable_by_key(|&code| !lengths[code]);
    let mut ranks = vec![unmatched; lengths.len()];
    (0..unmatched).zip(&order).for_each(|(rank, &code)| ranks[code] = rank);

    let mut sample = Vec::from_iter(pending.iter().copied().step_by(users.div_ceil(SAMPLED_USERS)));
    // The sampled users stand for the moments too.
    let work = |sample: &[(u32, Match)], floor: usize| {
        let mut total = 0.0;
        for &(user, best) in sample {
            let codes = coded.users.row(user as usize).iter();
            let mut row = Vec::from_iter(codes.map(|&code| usize::from(ranks[code as usize])));
            row.sort_unstable();
            for (length, &rank) in (1..).zip(&row).skip(floor - 1) {
                let Some(&code) = order.get(rank) else { break };
                total += moments as f64 * cost::prefix_lane(backend, length, rank);
                if length >= best.points() as usize {
                    total += users as f64 * cost::prefix_visit(backend, length, lengths[code]);
                }
            }
        }
        listing(floor) + total / sample.len() as f64
    };
    if !pays(work(&sample, hoped)) {
        return None;
    }
    bitmaps::search(coded, &mut sample, 0, tuning);
    sample.sort_unstable_by_key(|&(_, best)| best);
    // When forced, half stay below, so that tiny inputs take both ways.
    let below = if forced { sample.len() / 2 } else { SAMPLED_BELOW.min(sample.len() - 1) };
    let floor = sample[below].1.points().max(1) as usize;
    let left = sample.partition_point(|(_, best)| (best.points() as usize) < floor);
    let work = work(&sample, floor) + plain(users * (left + 1) / sample.len());
    let usual_score = sample[sample.len() / 2].1.points() as usize;
    pays(work).then_some(Plan { width, ranks, unmatched, floor, usual_score, work, backend })
}
