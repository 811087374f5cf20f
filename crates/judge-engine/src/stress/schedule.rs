//! Which input each case of a stress run gets. A case depends on the seed and its number alone.
//!
//! The first cases are tiny. Then wide ones join in, with one size of any scale, and large ones,
//! which push sizes to their limits. Large cases are slow, so they come thick early and then thin.

use super::StressTest;
use judge_base::dice::Dice;
use judge_model::{Parameters, Problem, Recipe, Settings, StressSizes};

const TINY_CASES: u64 = 60;
const RAMP_CASES: u64 = 500;
/// For a manifest without `[stress]`.
const USUAL_SIZE: i64 = 1000;

pub struct Schedule<'a> {
    /// `None` for a generator that takes a seed and nothing else.
    parameters: Option<&'a Parameters>,
}

impl StressTest<'_> {
    pub(super) fn schedule(&self) -> Schedule<'_> {
        Schedule::of(self.plain.problem)
    }
}

fn stress_sizes(Parameters { limits, stress, .. }: &Parameters) -> StressSizes {
    let usual =
        limits.iter().map(|(name, it)| (name.clone(), USUAL_SIZE.clamp(*it.start(), *it.end())));
    stress.clone().unwrap_or_else(|| StressSizes {
        sizes: usual.collect(),
        values: Vec::new(),
        work: None,
    })
}

impl Schedule<'_> {
    pub fn of(problem: &Problem) -> Schedule<'_> {
        Schedule { parameters: problem.takes_settings().then_some(&problem.parameters) }
    }

    /// A case past the naive solver's reach, if the limits go that far. Each size in turn is at its
    /// limit, and now and then all are. A problem may also bound their product, so there follow
    /// ever smaller versions, to take the first that is valid.
    pub fn large_recipes(&self, seed: u64, case: u64) -> Vec<Recipe> {
        let Some(parameters @ Parameters { shapes, limits, .. }) = self.parameters else {
            return Vec::new();
        };
        let stress = stress_sizes(parameters);
        let growing = Vec::from_iter(
            stress.sizes.keys().filter(|&name| stress.sizes[name] < *limits[name].end()),
        );
        let Some(turn) = (case as usize).checked_rem(growing.len()) else { return Vec::new() };
        let mut dice = Dice::new(!Dice::new(seed).word().wrapping_add(case));
        let mut recipe = self.recipe(!seed, case);
        recipe.shape = (case as usize / growing.len())
            .checked_rem(shapes.len())
            .map(|it| shapes[it].name.clone());
        let (all_at_once, mut recipes) = (case % 12 == 11, Vec::new());
        for name in stress.sizes.keys() {
            let (lowest, highest) = limits[name].clone().into_inner();
            let value = match () {
                _ if all_at_once || name == growing[turn] => highest,
                _ if growing.contains(&name) => dice.any_scale(stress.sizes[name].max(1)),
                _ => dice.any_scale(highest.max(1)),
            };
            recipe.settings.insert(name.clone(), value.max(lowest));
        }
        loop {
            recipes.push(recipe.clone());
            let others = stress.sizes.keys().filter(|&it| {
                it != growing[turn] && recipe.settings[it] / 3 >= (*limits[it].start()).max(1)
            });
            let Some(largest) = others.max_by_key(|&name| recipe.settings[name]) else {
                return recipes;
            };
            recipe.settings.insert(largest.clone(), recipe.settings[largest] / 3);
        }
    }

    pub fn recipe(&self, seed: u64, case: u64) -> Recipe {
        let Some(parameters @ Parameters { shapes, limits, .. }) = self.parameters else {
            return Recipe { seed: seed.wrapping_add(case), ..Recipe::default() };
        };
        let stress = stress_sizes(parameters);
        let mut dice = Dice::new(Dice::new(seed).word().wrapping_add(case));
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
        let small = (1 + case / 10).min(if dice.one_in(8) { 40 } else { 7 }) as i64;
        let sizes = Vec::from_iter(&stress.sizes);
        let mut work = stress.work.map_or(i64::MAX, |work| work.min(i64::MAX as u64) as i64);
        for (turn, size) in dice.permutation(sizes.len()).into_iter().enumerate() {
            let (name, highest) = (sizes[size].0, work.min(*sizes[size].1));
            let value = match () {
                _ if large && (turn == 0 || dice.one_in(2)) => highest,
                _ if large || (wide && turn == 0) => dice.any_scale(highest),
                _ => dice.integer(1, small.min(highest)),
            };
            work /= set(name, value).max(1);
        }
        for name in &stress.values {
            let highest = *limits[name].end();
            match dice.below(4) {
                0 => set(name, dice.integer(2, 5)),
                1 => set(name, dice.any_scale(highest.max(1))),
                _ => set(name, highest),
            };
        }
        // In turn at first, so that every shape is met while the inputs are tiny.
        let shape = if case < TINY_CASES { case as usize } else { dice.word() as usize };
        let shape = shape.checked_rem(shapes.len()).map(|shape| shapes[shape].name.clone());
        Recipe { seed: dice.integer(0, 999_999_999) as u64, shape, settings, ..Recipe::default() }
    }
}
