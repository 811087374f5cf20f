//! Chooses among the strategies and joins their results.

use crate::codes::Coded;
use crate::split::Census;
use crate::table::{Match, Table};
use crate::tuning::{Strategy, Tuning};
use crate::{bitmaps, cost, postings, scan};
use fastio::Integer;

/// With no more tags an attribute than this, none is rare enough to be worth counting them.
const FEW_TAGS: usize = 256;

/// There is a moment unless there is no user.
pub fn search<T: Integer>(users: Table<T>, moments: Table<T>, tuning: Tuning) -> Vec<Match> {
    let (attributes, user_count, moment_count) = (users.width, users.len(), moments.len());
    let sample = || users.cells.iter().take(256).chain(moments.cells.iter().take(256));
    let far_apart = sample()
        .min()
        .zip(sample().max())
        .is_some_and(|(&low, &high)| high.into().abs_diff(low.into()) > 1 << 14);
    let scan_work = cost::scan(attributes, user_count, moment_count);
    let threads = tuning.threads_for(scan_work) as f64;
    // Each step reveals more about the cost of the next, so the scan gets three chances.
    let scan_beats =
        |cost: f64| tuning.strategy.map_or(scan_work / threads <= cost, |it| it == Strategy::Scan);
    if user_count == 0
        || scan_beats(cost::preparation(attributes, user_count, moment_count, far_apart))
    {
        return scan::search(&users, &moments, tuning);
    }

    let coded = Coded::new(users, moments, tuning);
    let mut best = vec![Match::FIRST; user_count];
    let few_tags = coded.code_count() <= attributes * FEW_TAGS.min(moment_count / 4);
    if tuning.strategy.is_none() && few_tags {
        search_frequent(&coded, tuning, &mut best);
        return best;
    }
    if scan_beats(cost::census(attributes * (user_count + moment_count), coded.code_count())) {
        return scan::search(&coded.users, &coded.moments, tuning);
    }
    let census = Census::new(&coded, tuning);
    let threshold = match tuning.strategy {
        None => {
            let (cost, threshold) = census.cheapest_threshold(&coded, tuning.backend, threads);
            if scan_beats(cost) {
                return scan::search(&coded.users, &coded.moments, tuning);
            }
            threshold
        }
        Some(Strategy::Postings) => u32::BITS,
        Some(Strategy::Split(threshold)) => threshold,
        Some(_) => 0,
    };
    let frequent = census.frequent_part(&coded, threshold, tuning);
    if let Some(frequent) = &frequent {
        search_frequent(frequent, tuning, &mut best);
    }
    let (lengths, hits) = census.rare_part(threshold);
    if hits > 0 {
        postings::search(&coded, lengths, hits, frequent.as_ref(), tuning, &mut best);
    }
    best
}

fn search_frequent(coded: &Coded, tuning: Tuning, best: &mut [Match]) {
    let mut pending: Vec<_> = (0..best.len() as u32).map(|user| (user, Match::FIRST)).collect();
    let mut fewest_misses = 0;
    if cfg!(feature = "shortcuts") {
        fewest_misses = crate::shortcuts::search(coded, &mut pending, tuning, best);
    }
    bitmaps::search(coded, &mut pending, fewest_misses, tuning);
    for &(user, found) in &pending {
        best[user as usize] = found;
    }
}
