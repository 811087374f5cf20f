//! Moments in clusters that lie well apart: a cover by balls, in O((K + T) N C / lanes) for C balls.
//!
//! Pick centres among the moments until each moment is within r misses of one, and put it in that
//! ball. Misses obey the triangle inequality, so a moment that misses a user by at most b is in a
//! ball whose centre misses them by at most b + r. Bitmaps find those centres, and only their balls
//! are scored. The bound b starts where most users have a match, and falls to their best so far.

use super::buckets::Buckets;
use super::packed::Row;
use crate::bitmaps::{self, Query};
use crate::codes::Coded;
use crate::table::Match;
use crate::tuning::Tuning;

/// Moments that are tried as centres, for each that a strip has room for.
const TRIED_A_LANE: usize = 3;

pub struct Plan {
    pub radius: usize,
    /// For all users, and then a higher one for those who are left.
    pub bounds: [usize; 2],
    /// With more, another strategy would be faster.
    pub most_centres: usize,
}

/// The best match of each of `users`, if it misses no more than the plan allows. `None` if the
/// moments need too many balls.
pub fn search<const PLANES: usize, const WORDS: usize>(
    plan: &Plan,
    coded: &Coded,
    (numbers, users): (impl Iterator<Item = u32>, &[Row<PLANES, WORDS>]),
    moments: &[Row<PLANES, WORDS>],
    tuning: Tuning,
) -> Option<Vec<Option<Match>>> {
    let (centres, owners) = cover(plan, coded, moments, tuning)?;
    let mut balls = Buckets::default();
    balls.sort(moments, &owners, centres.len());
    let query = |(index, row)| Query { row, below: 0, notes: (index, (u32::MAX, 0)) };
    let mut queries = Vec::from_iter((0u32..).zip(numbers).map(query));
    let (radius, mut proven_below) = (plan.radius as u32, 0);
    for bound in plan.bounds.map(|bound| bound as u32) {
        for query in &mut queries {
            let (misses, _) = query.notes.1;
            query.below = if misses < proven_below { 0 } else { misses.min(bound) + radius + 1 };
        }
        bitmaps::within(coded, &centres, (&coded.users, &mut queries), tuning, |query, ball| {
            let (user, nearest) = (&users[query.notes.0 as usize], &mut query.notes.1);
            *nearest = balls.nearest(user, balls.places(ball), tuning.backend).min(*nearest);
            query.below = query.below.min(nearest.0 + radius + 1);
        });
        proven_below = bound + 1;
    }
    let proven = |query: &Query<(_, (u32, u32))>| {
        let (misses, moment) = query.notes.1;
        (misses < proven_below).then(|| Match::new(coded.users.width as u32 - misses, moment))
    };
    Some(queries.iter().map(proven).collect())
}

/// The centres, and each moment's ball.
fn cover<const PLANES: usize, const WORDS: usize>(
    plan: &Plan,
    coded: &Coded,
    moments: &[Row<PLANES, WORDS>],
    tuning: Tuning,
) -> Option<(Vec<u32>, Vec<u32>)> {
    let (radius, lanes) = (plan.radius as u32, bitmaps::lanes(tuning.backend));
    let query = |row| Query { row, below: radius + 1, notes: 0 };
    let mut uncovered = Vec::from_iter((0..moments.len() as u32).map(query));
    let (mut centres, mut owners) = (Vec::new(), vec![0; moments.len()]);
    while !uncovered.is_empty() {
        let (first, before) = (centres.len(), uncovered.len());
        // From all over, as moments may come cluster by cluster.
        let tried = uncovered.iter().step_by(before.div_ceil(TRIED_A_LANE * lanes));
        centres.extend(tuning.backend.vectorised(
            #[inline(always)]
            || far_apart(tried.map(|it| it.row), moments, radius, lanes),
        ));
        let queries = (&coded.moments, &mut uncovered[..]);
        bitmaps::within(coded, &centres[first..], queries, tuning, |query, ball| {
            (query.below, query.notes) = (0, (first + ball) as u32);
        });
        uncovered.iter().for_each(|query| owners[query.row as usize] = query.notes);
        uncovered.retain(|query| query.below > 0);
        // Later balls hold no more than these did.
        let to_come = (centres.len() - first) * uncovered.len() / (before - uncovered.len());
        if centres.len() + to_come.min(uncovered.len()) > plan.most_centres {
            return None;
        }
    }
    Some((centres, owners))
}

/// At most `most` of the `tried` moments, no two of them within `radius`.
#[inline(always)]
fn far_apart<const PLANES: usize, const WORDS: usize>(
    tried: impl Iterator<Item = u32>,
    moments: &[Row<PLANES, WORDS>],
    radius: u32,
    most: usize,
) -> Vec<u32> {
    let (mut numbers, mut rows) = (Vec::new(), Vec::new());
    for number in tried {
        let row = moments[number as usize];
        if numbers.len() < most && rows.iter().all(|centre| row.misses(centre) > radius) {
            numbers.push(number);
            rows.push(row);
        }
    }
    numbers
}
