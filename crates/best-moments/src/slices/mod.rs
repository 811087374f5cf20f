//! Users with a near moment: multi-index hashing, in time near the number of moments met.
//!
//! Deal the attributes into slices. A moment that misses fewer than j attributes agrees with the
//! user on one of any j slices. So once the moments that agree on each of j slices were scored, and
//! the best of them misses fewer than j, every moment that is as good has been met, ties included.
//! A sample of users decides how many slices to cut, and whether to try at all.

mod packed;
mod plan;
mod probe;

use self::packed::{Packer, Row};
use self::plan::Planner;
use crate::codes::Coded;
use crate::table::Match;
use crate::tuning::Tuning;

/// Each takes the users that the one before left, with thinner slices.
const ROUNDS: usize = 3;

/// Answers the `pending` users whom slices serve better than bitmaps would, and removes them.
pub fn search(coded: &Coded, pending: &mut Vec<(u32, Match)>, tuning: Tuning, best: &mut [Match]) {
    let planner = Planner { coded, tuning };
    if !planner.worth_a_sample(pending.len()) {
        return;
    }
    let Some(packer) = Packer::new(coded, tuning) else { return };
    macro_rules! with_planes {
        ($planes:literal) => {
            match coded.users.width.div_ceil(64) {
                1 => in_rounds::<$planes, 1>(&packer, &planner, pending, best),
                2 => in_rounds::<$planes, 2>(&packer, &planner, pending, best),
                _ => in_rounds::<$planes, 4>(&packer, &planner, pending, best),
            }
        };
    }
    match packer.planes {
        0..=1 => with_planes!(1),
        2 => with_planes!(2),
        3..=4 => with_planes!(4),
        _ => with_planes!(8),
    }
}

fn in_rounds<const PLANES: usize, const WORDS: usize>(
    packer: &Packer<'_>,
    planner: &Planner<'_>,
    pending: &mut Vec<(u32, Match)>,
    best: &mut [Match],
) {
    let Planner { coded, tuning } = *planner;
    let moments: Vec<Row<PLANES, WORDS>> =
        packer.pack(coded.moments.len(), |moment| coded.moments.row(moment));
    for round in 0..ROUNDS {
        let user = |index: usize| coded.users.row(pending[index].0 as usize);
        let Some(plan) = planner.plan(round, pending.len(), |it| packer.row(user(it)), &moments)
        else {
            break;
        };
        let users = packer.pack(pending.len(), user);
        let mut found = probe::search(&plan, &users, &moments, tuning);
        pending.retain(|&(user, _)| {
            found.next().flatten().map(|found| best[user as usize] = found).is_none()
        });
    }
    if let Some(work) = planner.cheaper_to_scan(pending.len(), PLANES * WORDS) {
        tuning.spread(work, (pending, 1), |_, part| {
            tuning.backend.vectorised(
                #[inline(always)]
                || {
                    for (user, found) in part {
                        let user = packer.row(coded.users.row(*user as usize));
                        *found = probe::scan(coded.users.width, &user, &moments);
                    }
                },
            );
        });
        pending.drain(..).for_each(|(user, found)| best[user as usize] = found);
    }
}
