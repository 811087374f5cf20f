//! Tags of middling or uneven frequency: prefix filtering, with bitmaps inside each list.
//!
//! Rank the codes from the most frequent down, and sort every row by rank. If the rarest code that
//! a user and a moment share is c, then all that they share lies in the *prefix* of each row that
//! ends with c. So for each code, its users are scored against its moments, on their prefixes
//! alone. No such score is too high, and each pair gets its true one under its rarest shared code.
//!
//! The longest lists have the shortest prefixes, and a score of s needs prefixes of s codes. So
//! only scores from a *floor* up are sought, which a sample of users nearly all reach. A user who
//! does not is left to the plain bitmaps.

mod count;
mod lists;
mod plan;

use self::count::{Found, Job};
use self::lists::Lists;
pub use self::plan::{Plan, plan};
use crate::codes::Coded;
use crate::table::{Match, settle};
use crate::tuning::Tuning;
use crate::{bitmaps, cost};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;

/// Answers the `pending` users who reach the plan's floor, and removes them.
pub fn search(
    plan: &Plan,
    coded: &Coded,
    pending: &mut Vec<(u32, Match)>,
    tuning: Tuning,
    best: &mut [Match],
) {
    let (width, mut sides) = (coded.users.width, [None, None]);
    let listing = cost::prefix_listing(width, plan.floor, pending.len(), coded.moments.len());
    tuning.spread(listing, (&mut sides, 1), |first, sides| {
        for (side, lists) in (first..).zip(sides) {
            let users = pending.iter().map(|&(user, _)| coded.users.row(user as usize));
            *lists = Some(match side {
                0 => Lists::by_length(users, plan),
                _ => Lists::by_row(coded.moments.rows(), plan),
            });
        }
    });
    let [Some(users), Some(moments)] = &sides else { unreachable!("both were just filled") };

    let nothing = vec![Found::below(plan.floor); pending.len()];
    let (taken, merged) = (AtomicUsize::new(0), Mutex::new(nothing.clone()));
    fastio::on_threads(tuning.threads_for(plan.work), || {
        let mut found = nothing.clone();
        bitmaps::run(Job { users, moments, taken: &taken, found: &mut found }, tuning.backend);
        let mut merged = merged.lock().expect("merging cannot panic");
        merged.iter_mut().zip(found).for_each(|(merged, found)| *merged = found.max(*merged));
    });
    let found = merged.into_inner().expect("merging cannot panic").into_iter();
    settle(pending, found.map(|it| (it > Found::below(plan.floor)).then(|| it.into())), best);
}
