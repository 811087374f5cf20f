//! Users with a near moment, who need not meet all the others.
//!
//! `slices` and `balls` each prove such a user's best match from a few moments, which they score
//! as `packed` rows. A `sample` of users shows which is cheaper, and whether to try at all.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod balls;
mod blocks;
mod buckets;
mod packed;
mod plan;
mod sample;
mod slices;

use self::blocks::Runs;
use self::packed::{Packer, Row};
use self::plan::{Planner, Plans};
use crate::codes::Coded;
use crate::table::{Match, settle};
use crate::tuning::{Strategy, Tuning};

/// Each takes the users that the one before left.
const ROUNDS: usize = 3;

/// Answers the `pending` users and removes them, as far as that costs less than bitmaps would, and
/// less than `rival` nanoseconds.
pub fn search(
    coded: &Coded,
    pending: &mut Vec<(u32, Match)>,
    rival: f64,
    tuning: Tuning,
    best: &mut [Match],
) {
    let planner = Planner { coded, tuning, rival, words: 0 };
    if !planner.worth_a_sample(pending.len()) {
        return;
    }
    let Some(packer) = Packer::new(coded, tuning) else { return };
    macro_rules! with_planes {
        ($planes:literal) => {
            match coded.users.width.div_ceil(64) {
                1 => in_rounds::<$planes, 1>(planner, &packer, pending, best),
                2 => in_rounds::<$planes, 2>(planner, &packer, pending, best),
                _ => in_rounds::<$planes, 4>(planner, &packer, pending, best),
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
    planner: Planner<'_>,
    packer: &Packer<'_>,
    pending: &mut Vec<(u32, Match)>,
    best: &mut [Match],
) {
    let planner @ Planner { coded, tuning, .. } = Planner { words: PLANES * WORDS, ..planner };
    let moments: Vec<Row<PLANES, WORDS>> =
        packer.pack(coded.moments.len(), |moment| coded.moments.row(moment));
    let runs = Runs::new(&moments);
    let pack = |user: u32| packer.row(coded.users.row(user as usize));
    for round in 0..ROUNDS {
        let Plans { balls, slices } = planner.plans(round, pending.len(), &|sample, index| {
            sample.add(&pack(pending[index].0), (&moments, &runs), tuning.backend);
        });
        if balls.is_none() && slices.is_none() {
            break;
        }
        let users = packer.pack(pending.len(), |index| coded.users.row(pending[index].0 as usize));
        let numbers = pending.iter().map(|&(user, _)| user);
        let by_balls =
            balls.and_then(|plan| balls::search(&plan, coded, (numbers, &users), &moments, tuning));
        let by_slices = || slices.map(|plan| slices::search(&plan, &users, &moments, tuning));
        let strategy = if by_balls.is_some() { Strategy::Balls } else { Strategy::Slices };
        let Some(found) = by_balls.or_else(by_slices) else { break };
        tuning.note(strategy);
        settle(pending, found.into_iter(), best);
    }
    if let Some(work) = planner.cheaper_to_scan(pending.len()) {
        tuning.spread(work, (pending, 1), |_, part| {
            for (user, found) in part {
                let (misses, moment) = runs.nearest(&pack(*user), tuning.backend);
                *found = Match::new(coded.users.width as u32 - misses, moment);
            }
        });
        pending.drain(..).for_each(|(user, found)| best[user as usize] = found);
    }
}
