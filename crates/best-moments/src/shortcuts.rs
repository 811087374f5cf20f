//! Tries the strategies that spare users a pass over every moment.

use crate::codes::Coded;
use crate::table::Match;
use crate::tuning::{Strategy, Tuning};
use crate::{near, prefixes, projections};

/// All users start as `pending`, and those who are answered are removed. Returns how many
/// attributes the others are known to miss.
pub fn search(
    coded: &Coded,
    pending: &mut Vec<(u32, Match)>,
    tuning: Tuning,
    best: &mut [Match],
) -> u32 {
    // Prefixes come last, but their price decides what the others may spend.
    let mut plan = prefixes::plan(coded, pending, tuning);
    let mut fewest_misses = 0;
    if tuning.allows(Strategy::Projections)
        && plan.as_ref().is_none_or(|it| projections::cost_down_to(coded, it.usual_score) < it.work)
    {
        fewest_misses = projections::search(coded, pending, tuning, best);
    }
    near::search(coded, pending, plan.as_ref().map_or(f64::INFINITY, |it| it.work), tuning, best);
    if pending.len() < coded.users.len() {
        plan = prefixes::plan(coded, pending, tuning);
    }
    if let Some(plan) = plan {
        tuning.note(Strategy::Prefixes);
        prefixes::search(&plan, coded, pending, tuning, best);
    }
    fewest_misses
}
