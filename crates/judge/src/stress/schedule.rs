//! Which input each case of a stress run gets. A case depends on the seed and its number alone.
//!
//! The first cases are tiny. Then wide ones join in, with one size of any scale, and large ones,
//! which push sizes to their limits. Large cases are slow, so they come thick early and then thin.

use crate::problem::manifest::Stress;
use crate::problem::{Manifest, Recipe};
use generators::{Random, Settings};
use reference::Ranges;

const TINY_CASES: u64 = 60;
const RAMP_CASES: u64 = 500;
/// For a manifest without `[stress]`.
const USUAL_SIZE: i64 = 1000;

pub enum Schedule {
    /// A generator that takes a seed and nothing else.
    Seeds,
    Ramp {
        shapes: Vec<String>,
        limits: Ranges,
        stress: Stress,
    },
}

impl Schedule {
    pub fn of(manifest: &Manifest) -> Schedule {
        let limits = manifest.limits();
        let usual = || Stress {
            sizes: limits
                .iter()
                .map(|(name, it)| (name.clone(), USUAL_SIZE.clamp(*it.start(), *it.end())))
                .collect(),
            values: Vec::new(),
            work: None,
        };
        let stress = manifest.stress.as_ref().map_or_else(usual, |stress| stress.get_ref().clone());
        let shapes = manifest.shapes().into_iter().map(|shape| shape.name).collect();
        Schedule::Ramp { shapes, limits, stress }
    }

    pub fn recipe(&self, seed: u64, case: u64) -> Recipe {
        let Schedule::Ramp { shapes, limits, stress } = self else {
            return Recipe {
                seed: seed.wrapping_add(case),
                shape: None,
                settings: Settings::new(),
            };
        };
        let mut random = Random::new(Random::new(seed).word().wrapping_add(case));
        let mut settings =
            Settings::from_iter(limits.iter().map(|(name, it)| (name.clone(), *it.end())));
        let mut set = |name: &String, value: i64| {
            let value = value.clamp(*limits[name].start(), *limits[name].end());
            settings.insert(name.clone(), value);
            value
        };

        let (wide, large) = match case {
            0..TINY_CASES => (false, false),
            TINY_CASES..RAMP_CASES => (case % 4 >= 2, case % 4 == 1),
            _ => (case % 8 == 2, case % 256 == 1),
        };
        let small = (1 + case / 10).min(if random.one_in(8) { 40 } else { 7 }) as i64;
        let sizes = Vec::from_iter(&stress.sizes);
        let mut work = stress.work.map_or(i64::MAX, |work| work.min(i64::MAX as u64) as i64);
        for (turn, size) in random.permutation(sizes.len()).into_iter().enumerate() {
            let (name, highest) = (sizes[size].0, work.min(*sizes[size].1));
            let value = match () {
                _ if large && (turn == 0 || random.one_in(2)) => highest,
                _ if large || (wide && turn == 0) => random.any_scale(highest),
                _ => random.between(1, small.min(highest)),
            };
            work /= set(name, value).max(1);
        }
        for name in &stress.values {
            let highest = *limits[name].end();
            match random.index(4) {
                0 => set(name, random.between(2, 5)),
                1 => set(name, random.any_scale(highest.max(1))),
                _ => set(name, highest),
            };
        }
        // In turn at first, so that every shape is met while the inputs are tiny.
        let shape = if case < TINY_CASES { case as usize } else { random.word() as usize };
        let shape = shape.checked_rem(shapes.len()).map(|shape| shapes[shape].clone());
        Recipe { seed: random.between(0, 999_999_999) as u64, shape, settings }
    }
}
