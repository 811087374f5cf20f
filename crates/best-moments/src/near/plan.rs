//! Prices slices and balls by a sample of users, against bitmaps and a scan of the packed rows.

use super::blocks::MOST_MOMENTS;
use super::sample::Sample;
use super::{balls, slices};
use crate::codes::Coded;
use crate::cost;
use crate::tuning::{Strategy, Tuning};

/// The sample grows through these sizes for as long as a plan looks promising.
const SAMPLES: [usize; 3] = [6, 16, 48];

/// Balls are tried first. They may give up, and the slices are then used.
#[derive(Default)]
pub struct Plans {
    pub balls: Option<balls::Plan>,
    pub slices: Option<slices::Plan>,
}

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub coded: &'a Coded,
    pub tuning: Tuning,
    /// What another strategy would cost.
    pub rival: f64,
    /// In a packed row.
    pub words: usize,
}

impl Planner<'_> {
    pub fn worth_a_sample(&self, users: usize) -> bool {
        let attempt = cost::near_attempt(self.coded.users.width, users, self.coded.moments.len());
        let pays = || users > 0 && attempt * 16.0 < self.bitmaps(users).min(self.rival);
        self.tuning
            .strategy
            .map_or_else(pays, |it| matches!(it, Strategy::Slices | Strategy::Balls))
    }

    /// `add` puts the user with an index below `users` into a sample.
    pub fn plans(&self, round: usize, users: usize, add: &dyn Fn(&mut Sample, usize)) -> Plans {
        if self.tuning.strategy.is_some() {
            return self.forced(round);
        }
        let (mut sample, mut plans) = (Sample::new(self.coded.users.width), Plans::default());
        for size in SAMPLES.into_iter().filter(|_| users >= SAMPLES[2] * 8) {
            for draw in sample.fewest_misses.len()..size {
                // Steps of the golden ratio cover the users evenly, at any size of sample.
                add(&mut sample, ((draw as f64 * 0.618_034).fract() * users as f64) as usize);
            }
            let plain = self.plain(users as f64).min(self.rival) * 0.8;
            let slices = self
                .slices(&sample, users)
                .filter(|(cost, _)| *cost < plain && self.tuning.allows(Strategy::Slices));
            let rival = slices.as_ref().map_or(plain, |(cost, _)| *cost);
            let balls =
                self.balls(&sample, users, rival).filter(|_| self.tuning.allows(Strategy::Balls));
            plans = Plans { balls, slices: slices.map(|(_, plan)| plan) };
            if plans.balls.is_none() && plans.slices.is_none() {
                break;
            }
        }
        plans
    }

    /// The cost of comparing the last users with every packed moment, if bitmaps cost more.
    pub fn cheaper_to_scan(&self, users: usize) -> Option<f64> {
        Some(self.scan(users as f64)).filter(|&work| work < self.bitmaps(users))
    }

    fn forced(&self, round: usize) -> Plans {
        let (attributes, moments) = (self.coded.users.width, self.coded.moments.len());
        let (slices, most_met) = (attributes.div_ceil(4 >> round), moments / 2 + 1);
        let (radius, bounds) = (attributes / 3, [round, round + 1].map(|it| attributes * it / 5));
        let is_balls = self.tuning.strategy == Some(Strategy::Balls) && moments <= MOST_MOMENTS;
        Plans {
            balls: is_balls.then_some(balls::Plan { radius, bounds, most_centres: moments }),
            slices: Some(slices::Plan { attributes, slices, most_met, work: 0.0 }),
        }
    }

    fn bitmaps(&self, users: usize) -> f64 {
        crate::bitmaps::price(self.coded, users, self.tuning)
    }

    fn scan(&self, users: f64) -> f64 {
        users * cost::packed_scan(self.tuning.backend, self.words, self.coded.moments.len())
    }

    fn plain(&self, users: f64) -> f64 {
        self.bitmaps(users as usize).min(self.scan(users))
    }

    /// The cheapest number of slices, with its cost.
    fn slices(&self, sample: &Sample, users: usize) -> Option<(f64, slices::Plan)> {
        let (attributes, moments) = (self.coded.users.width, self.coded.moments.len());
        let (backend, words, met_by_width) =
            (self.tuning.backend, self.words, sample.met_by_width());
        let pairs_a_user =
            self.plain(users as f64) / users as f64 / cost::packed_pair(backend, words);
        let costed = |slices: usize| {
            let (width, wider) =
                (attributes / slices, (attributes % slices) as f64 / slices as f64);
            let met = met_by_width[width] * (1.0 - wider) + met_by_width[width + 1] * wider;
            let probes: usize = sample.fewest_misses.iter().map(|it| slices.min(it + 1)).sum();
            let work = cost::bucket_sorting(words, moments) * slices as f64
                + cost::bucket(backend, words, met)
                    * (probes * users / sample.fewest_misses.len()) as f64;
            let most_met = (pairs_a_user * 2.0) as usize / slices + 32;
            let left = self.plain(users as f64 * sample.share_beyond(slices - 1));
            (work + left, slices::Plan { attributes, slices, most_met, work })
        };
        (1..=attributes).map(costed).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Balls, if they should cost less than `rival`. The users stand for the moments too.
    fn balls(&self, sample: &Sample, users: usize, rival: f64) -> Option<balls::Plan> {
        let (attributes, moments) = (self.coded.users.width, self.coded.moments.len());
        let (backend, within) = (self.tuning.backend, sample.within());
        let mut fewest = sample.fewest_misses.clone();
        fewest.sort_unstable();
        let usual = fewest[(fewest.len() - 1) * 5 / 6];
        let first = usual + usual / 4;
        // A second pass that meets more of the moments than this is no better than bitmaps.
        let crowded = within.partition_point(|&met| met <= moments as f64 / 32.0);
        let bounds =
            |radius| [first, crowded.saturating_sub(radius + 1).clamp(first, usual * 2 + 1)];
        let per_centre = cost::centre(backend, attributes, users, moments);
        let costed = |radius: usize| {
            let (size, [first, second]) = (within[radius].max(1.0), bounds(radius));
            // One far user may be chance, and the cover gives up early if it was not.
            let alone = fewest.iter().filter(|&&it| it > radius).count().saturating_sub(1);
            let centres = moments as f64 / size + (alone * moments / fewest.len()) as f64;
            let met = |bound: usize| within[attributes.min(radius + bound)];
            let balls = (met(first) + met(second) * sample.share_beyond(first)) / size;
            let rest = cost::bucket_sorting(self.words, moments)
                + users as f64 * balls * cost::bucket(backend, self.words, size)
                + self.plain(users as f64 * sample.share_beyond(second));
            (rest, (centres + crate::bitmaps::lanes(backend) as f64) * per_centre)
        };
        let costs = Vec::from_iter((0..attributes).map(costed));
        let least = costs.iter().map(|(rest, centres)| rest + centres).min_by(f64::total_cmp)?;
        // A tight radius leaves more stragglers than the sample shows, so the widest good one is taken.
        let radius = costs.iter().rposition(|(rest, centres)| rest + centres <= least * 1.1)?;
        let most_centres = ((rival - costs[radius].0) / per_centre) as usize;
        (least * 1.2 < rival && moments <= MOST_MOMENTS).then_some(balls::Plan {
            radius,
            bounds: bounds(radius),
            most_centres,
        })
    }
}
