//! Finds, among a few moments, all that miss a row by less than a bound.

use super::counters::{Bits, Counters, Task};
use crate::codes::Coded;
use crate::cost;
use crate::table::Table;
use crate::tuning::Tuning;

/// No row is wider.
const MOST_ATTRIBUTES: usize = 256;

pub struct Query<Notes> {
    pub row: u32,
    /// The bound. It may be lowered on the way, and 0 ends the query.
    pub below: u32,
    /// The caller's own.
    pub notes: Notes,
}

/// Calls `meet` with each query, which is a row of `table`, and the index of each of `moments`
/// that is within its bound. A bound that falls may take effect late.
pub fn within<Notes: Send>(
    coded: &Coded,
    moments: &[u32],
    (table, queries): (&Table<u32>, &mut [Query<Notes>]),
    tuning: Tuning,
    meet: impl Fn(&mut Query<Notes>, usize) + Sync,
) {
    assert!(table.width <= MOST_ATTRIBUTES);
    let codes = [coded.code_count(); 2];
    let work = cost::bitmaps(tuning.backend, table.width, codes, queries.len(), moments.len());
    tuning.spread(work, (queries, 1), |_, queries| {
        super::run(Job { coded, moments, table, queries, meet: &meet }, tuning.backend);
    });
}

struct Job<'a, Notes> {
    coded: &'a Coded,
    moments: &'a [u32],
    table: &'a Table<u32>,
    queries: &'a mut [Query<Notes>],
    meet: &'a dyn Fn(&mut Query<Notes>, usize),
}

impl<Notes> Task for Job<'_, Notes> {
    #[inline(always)]
    fn run<V: Bits>(self) {
        match self.table.width {
            ..128 => self.run_in::<V, 7>(),
            _ => self.run_in::<V, 9>(),
        }
    }
}

impl<Notes> Job<'_, Notes> {
    #[inline(always)]
    fn run_in<V: Bits, const PLANES: usize>(self) {
        let Job { coded, moments, table, queries, meet } = self;
        let mut bitmaps = vec![V::splat(0); coded.code_count()];
        for (first, strip) in (0..).step_by(V::LANES).zip(moments.chunks(V::LANES)) {
            let mut spare = V::splat(!0);
            bitmaps.fill(spare);
            for (lane, &moment) in strip.iter().enumerate() {
                spare.clear(lane);
                for &code in coded.moments.row(moment as usize) {
                    bitmaps[code as usize].clear(lane);
                }
            }
            for query in queries.iter_mut().filter(|query| query.below > 0) {
                let row = table.row(query.row as usize);
                assert!((row.iter().fold(0, |top, &code| code.max(top)) as usize) < bitmaps.len());
                let below = query.below.min(table.width as u32 + 1);
                let mut counters = Counters::<V, PLANES>::starting_at((1 << PLANES) - below);
                counters.ripple(PLANES, spare);
                // SAFETY: the row was just checked against the number of bitmaps.
                if unsafe { counters.add_all(&bitmaps, row) } {
                    for lane in counters.lanes_left() {
                        meet(query, first + lane);
                        if query.below == 0 {
                            break;
                        }
                    }
                }
            }
        }
    }
}
