//! Divides the codes into frequent and rare. Under threshold t, a code is frequent when at least
//! 2^t moments have it. A code that no user or no moment has is neither.

use crate::codes::{Coded, FIRST_CODE, UNMATCHED_TAG, UNMATCHED_WISH};
use crate::cost;
use crate::projections;
use crate::table::Table;
use crate::tuning::Tuning;
use fastio::Backend;

const CLASSES: usize = u32::BITS as usize;

/// How many users and how many moments have each code.
pub struct Census {
    users: Vec<u32>,
    moments: Vec<u32>,
}

impl Census {
    pub fn new(coded: &Coded, tuning: Tuning) -> Census {
        let tables = [&coded.users, &coded.moments];
        let mut counts = tables.map(|_| vec![0; coded.code_count()]);
        let cells = coded.users.cells.len() + coded.moments.cells.len();
        tuning.spread(cells as f64, (&mut counts, 1), |first, part| {
            for (counts, table) in part.iter_mut().zip(&tables[first..]) {
                table.cells.iter().for_each(|&code| counts[code as usize] += 1);
            }
        });
        let [users, moments] = counts;
        Census { users, moments }
    }

    /// The highest threshold under which `code` is frequent.
    fn class(&self, code: u32) -> Option<u32> {
        self.moments[code as usize].checked_ilog2().filter(|_| self.users[code as usize] > 0)
    }

    /// The pairs of a user and a moment that share `code`.
    fn hits(&self, code: u32) -> u64 {
        u64::from(self.users[code as usize]) * u64::from(self.moments[code as usize])
    }

    /// Its cost comes first.
    pub fn cheapest_threshold(&self, coded: &Coded, backend: Backend, threads: f64) -> (f64, u32) {
        let mut entries = [0; CLASSES];
        let (mut hits, mut codes, mut attributes) = ([0; CLASSES], [0; CLASSES], [0; CLASSES]);
        for range in coded.starts.windows(2) {
            let mut top_class = None;
            for code in range[0]..range[1] {
                if let Some(class) = self.class(code) {
                    hits[class as usize] += self.hits(code);
                    codes[class as usize] += 1;
                    entries[class as usize] += u64::from(self.moments[code as usize]);
                    top_class = top_class.max(Some(class));
                }
            }
            if let Some(class) = top_class {
                attributes[class as usize] += 1;
            }
        }
        let (users, moments) = (coded.users.len(), coded.moments.len());
        let total = |threshold: usize| {
            let (attributes, codes): (usize, usize) =
                (attributes[threshold..].iter().sum(), codes[threshold..].iter().sum());
            // So many codes, used evenly, would meet as often.
            let pairs = (attributes * users) as f64 * (attributes * moments) as f64;
            let popular =
                codes.min((pairs / hits[threshold..].iter().sum::<u64>() as f64) as usize);
            let mut frequent = cost::bitmaps(backend, attributes, [codes, popular], users, moments);
            if cfg!(feature = "shortcuts") {
                frequent = frequent.min(projections::worst_cost(attributes, codes, users, moments));
            }
            let hits = hits[..threshold].iter().sum();
            let rare = cost::postings(hits, attributes, moments);
            if attributes > 0 {
                frequent += cost::census(attributes * (users + moments), coded.code_count());
            }
            let passes = if hits > 0 { 2 * coded.users.width } else { 0 };
            let lookups = cost::lookups(passes * (users + moments), coded.code_count());
            (frequent + rare + lookups) / threads + cost::listing(entries[..threshold].iter().sum())
        };
        let costs = (0..=CLASSES).map(|threshold| (total(threshold), threshold as u32));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    /// The tables with the frequent codes alone, less the attributes that have none.
    pub fn frequent_part(&self, coded: &Coded, threshold: u32, tuning: Tuning) -> Option<Coded> {
        let mut new_codes = vec![UNMATCHED_WISH; coded.code_count()];
        let (mut kept, mut starts, mut next) = (Vec::new(), vec![FIRST_CODE], FIRST_CODE);
        for (attribute, range) in coded.starts.windows(2).enumerate() {
            for code in (range[0]..range[1]).filter(|&code| self.class(code) >= Some(threshold)) {
                new_codes[code as usize] = next;
                next += 1;
            }
            if next > starts[kept.len()] {
                kept.push(attribute);
                starts.push(next);
            }
        }
        let recode = |table: &Table<u32>, unmatched: u32| {
            let mut cells = vec![0; table.len() * kept.len()];
            tuning.spread(cells.len() as f64, (&mut cells, kept.len()), |first, part| {
                for (new, row) in part.chunks_mut(kept.len()).zip(table.rows().skip(first)) {
                    for (cell, &attribute) in new.iter_mut().zip(&kept) {
                        *cell = new_codes[row[attribute] as usize].max(unmatched);
                    }
                }
            });
            Table { width: kept.len(), cells }
        };
        (!kept.is_empty()).then(|| {
            let users = recode(&coded.users, UNMATCHED_WISH);
            let moments = recode(&coded.moments, UNMATCHED_TAG);
            let all_matched = users.cells.iter().chain(&moments.cells).all(|&it| it >= FIRST_CODE);
            Coded { users, moments, starts, all_matched }
        })
    }

    /// The number of moments with each rare code, 0 for other codes; and the rare codes' hits.
    pub fn rare_part(mut self, threshold: u32) -> (Vec<u32>, u64) {
        let mut hits = 0;
        for code in 0..self.moments.len() as u32 {
            let moments = &mut self.moments[code as usize];
            let is_rare = moments.unbounded_shr(threshold) == 0 && self.users[code as usize] > 0;
            *moments *= u32::from(is_rare);
            hits += self.hits(code);
        }
        (self.moments, hits)
    }
}
