//! Compares a few users with the moments, to learn how near they lie.

use super::blocks::Runs;
use super::packed::Row;
use fastio::Backend;

/// About so many moments give each user's distances. All are searched for the nearest.
const MOMENTS_TALLIED: usize = 2000;

pub struct Sample {
    /// The number of pairs at each distance.
    pairs: Vec<u64>,
    pub fewest_misses: Vec<usize>,
}

impl Sample {
    pub fn new(attributes: usize) -> Sample {
        Sample { pairs: vec![0; attributes + 1], fewest_misses: Vec::new() }
    }

    pub fn add<const PLANES: usize, const WORDS: usize>(
        &mut self,
        user: &Row<PLANES, WORDS>,
        (moments, runs): (&[Row<PLANES, WORDS>], &Runs<PLANES, WORDS>),
        backend: Backend,
    ) {
        let stride = moments.len().div_ceil(MOMENTS_TALLIED);
        let tallied = moments[self.fewest_misses.len() % stride..].iter().step_by(stride);
        let pairs = &mut self.pairs[..];
        backend.vectorised(
            #[inline(always)]
            || {
                for moment in tallied {
                    pairs[user.misses(moment) as usize] += stride as u64;
                }
            },
        );
        self.fewest_misses.push(runs.nearest(user, backend).0 as usize);
    }

    /// The share of users whose nearest moment misses more than `misses`. A sample without any
    /// does not show that there is none, so half of one is added.
    pub fn share_beyond(&self, misses: usize) -> f64 {
        let beyond = self.fewest_misses.iter().filter(|&&fewest| fewest > misses).count();
        (beyond as f64 + 0.5) / (self.fewest_misses.len() + 1) as f64
    }

    /// How many moments lie within each distance of a user, from 0 to N.
    pub fn within(&self) -> Vec<f64> {
        let add = |total: &mut u64, pairs: &u64| {
            *total += pairs;
            Some(*total as f64 / self.fewest_misses.len() as f64)
        };
        self.pairs.iter().scan(0, add).collect()
    }

    /// How many moments agree with a user on a slice of each width, from 0 to N + 1. One that
    /// misses d of N attributes agrees on w with chance C(N - d, w) / C(N, w).
    pub fn met_by_width(&self) -> Vec<f64> {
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
