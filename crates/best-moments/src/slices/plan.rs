//! Chooses the number of slices by comparing a few users with every moment.
//!
//! A moment that misses d of N attributes agrees on a slice of w with chance C(N - d, w) / C(N, w).
//! So the sample's distances tell how many moments a slice meets, and how many slices a user needs.

use super::packed::Row;
use crate::codes::Coded;
use crate::cost;
use crate::tuning::{Strategy, Tuning};

/// The sample grows through these sizes for as long as slices look promising.
const SAMPLES: [usize; 2] = [6, 24];

pub struct Plan {
    pub attributes: usize,
    pub slices: usize,
    /// A user who shares a slice with more moments than this is left to the bitmaps.
    pub most_met: usize,
    /// In nanoseconds.
    pub work: f64,
}

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub coded: &'a Coded,
    pub tuning: Tuning,
}

/// What the sampled users found.
struct Sample {
    /// The number of pairs at each distance.
    pairs: Vec<u64>,
    fewest_misses: Vec<usize>,
}

impl Planner<'_> {
    pub fn worth_a_sample(&self, users: usize) -> bool {
        let (attributes, moments) = (self.coded.users.width, self.coded.moments.len());
        let attempt = cost::slice_attempt(attributes, users, moments);
        let pays = || users > 0 && attempt * 16.0 < self.bitmaps(users);
        self.tuning.strategy.map_or_else(pays, |forced| forced == Strategy::Slices)
    }

    fn bitmaps(&self, users: usize) -> f64 {
        let Planner { coded, tuning } = self;
        let (attributes, moments) = (coded.users.width, coded.moments.len());
        cost::bitmaps(tuning.backend, attributes, [coded.code_count(); 2], users, moments)
    }

    /// The cost of comparing the last users with every packed moment, if bitmaps cost more.
    pub fn cheaper_to_scan(&self, users: usize, words: usize) -> Option<f64> {
        let work = users as f64 * self.coded.moments.len() as f64 * cost::slice_pair(words);
        (work < self.bitmaps(users)).then_some(work)
    }

    /// `None` if bitmaps would serve these users better.
    pub fn plan<const PLANES: usize, const WORDS: usize>(
        &self,
        round: usize,
        users: usize,
        user: impl Fn(usize) -> Row<PLANES, WORDS>,
        moments: &[Row<PLANES, WORDS>],
    ) -> Option<Plan> {
        let attributes = self.coded.users.width;
        if self.tuning.strategy.is_some() {
            let slices = attributes.div_ceil(4 >> round);
            return Some(Plan { attributes, slices, most_met: moments.len() / 2 + 1, work: 0.0 });
        }
        if users < SAMPLES[1] * 16 {
            return None;
        }
        let mut sample = Sample { pairs: vec![0; attributes + 1], fewest_misses: Vec::new() };
        let mut plan = None;
        for size in SAMPLES {
            for draw in sample.fewest_misses.len()..size {
                // Steps of the golden ratio cover the users evenly, at any size of sample.
                let user = user(((draw as f64 * 0.618_034).fract() * users as f64) as usize);
                self.tuning.backend.vectorised(
                    #[inline(always)]
                    || sample.add(&user, moments),
                );
            }
            plan = Some(self.cheapest(&sample, users, PLANES * WORDS)?);
        }
        plan
    }

    fn cheapest(&self, sample: &Sample, users: usize, words: usize) -> Option<Plan> {
        let (attributes, moments) = (self.coded.users.width, self.coded.moments.len());
        let (bitmaps, sampled) = (self.bitmaps(users), sample.fewest_misses.len());
        let met_by_width = sample.met_by_width();
        let costed = |slices: usize| {
            let (width, wider) =
                (attributes / slices, (attributes % slices) as f64 / slices as f64);
            let met = met_by_width[width] * (1.0 - wider) + met_by_width[width + 1] * wider;
            let probes: usize = sample.fewest_misses.iter().map(|it| slices.min(it + 1)).sum();
            let left = sample.fewest_misses.iter().filter(|&&misses| misses >= slices).count();
            let work = cost::slice_sorting(words, moments) * slices as f64
                + cost::slice_probe(words, met) * (probes * users / sampled) as f64;
            let per_user = bitmaps / users as f64;
            let most_met = (per_user * 2.0 / cost::slice_pair(words)) as usize / slices + 32;
            let plan = Plan { attributes, slices, most_met, work };
            // A sample in which nobody is left does not show that nobody will be.
            (work + bitmaps * (left as f64 + 0.5) / (sampled + 1) as f64, plan)
        };
        let (cost, plan) = (1..=attributes).map(costed).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (cost < bitmaps * 0.8).then_some(plan)
    }
}

impl Sample {
    #[inline(always)]
    fn add<const PLANES: usize, const WORDS: usize>(
        &mut self,
        user: &Row<PLANES, WORDS>,
        moments: &[Row<PLANES, WORDS>],
    ) {
        let mut fewest = usize::MAX;
        for moment in moments {
            let misses = user.misses(moment) as usize;
            self.pairs[misses] += 1;
            fewest = fewest.min(misses);
        }
        self.fewest_misses.push(fewest);
    }

    /// How many moments a user meets on a slice of each width, from 0 to N + 1.
    fn met_by_width(&self) -> Vec<f64> {
        let attributes = self.pairs.len() - 1;
        let mut met = vec![0.0; attributes + 2];
        for (misses, &pairs) in self.pairs.iter().enumerate().filter(|(_, pairs)| **pairs > 0) {
            let mut agreeing = pairs as f64 / self.fewest_misses.len() as f64;
            for (width, met) in met[..=attributes - misses].iter_mut().enumerate() {
                *met += agreeing;
                agreeing *=
                    (attributes - misses - width) as f64 / (attributes - width).max(1) as f64;
            }
        }
        met
    }
}
