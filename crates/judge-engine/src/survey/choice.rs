//! Chooses tests one by one: each time, the one whose traits the others have least of.

use super::traits::{Kind, Trait};
use std::collections::HashMap;

/// A trait is worth this share of what it was for each test that has it.
const FADING: f64 = 0.3;

/// How many tests have each trait.
#[derive(Default)]
pub struct Tally(HashMap<Trait, i32>);

impl Tally {
    pub fn add(&mut self, traits: &[Trait]) {
        traits.iter().for_each(|it| *self.0.entry(*it).or_default() += 1);
    }

    fn worth(&self, traits: &[Trait]) -> f64 {
        traits
            .iter()
            .map(|it| it.kind.weight() * FADING.powi(self.0.get(it).copied().unwrap_or(0)))
            .sum()
    }

    /// Whether one of them is new, and of one of these kinds.
    pub fn lacks(&self, traits: &[Trait], kinds: &[Kind]) -> bool {
        traits.iter().any(|it| kinds.contains(&it.kind) && !self.0.contains_key(it))
    }

    /// The places of up to `room` candidates, the best first. `is_wanted` is asked anew after each choice.
    pub fn choose(
        &mut self,
        candidates: &[&[Trait]],
        room: usize,
        is_wanted: impl Fn(&Tally, &[Trait]) -> bool,
    ) -> Vec<usize> {
        // Worth only falls, so an old figure is an upper bound, and most need not be worked out again.
        let mut left = Vec::from_iter(candidates.iter().map(|it| self.worth(it)).zip(0..));
        let mut chosen = Vec::new();
        left.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        while let Some((_, place)) = left.pop().filter(|_| chosen.len() < room) {
            let worth = self.worth(candidates[place]);
            if left.last().is_some_and(|next| next.0 > worth) {
                left.insert(left.partition_point(|it| it.0 < worth), (worth, place));
            } else if is_wanted(self, candidates[place]) {
                self.add(candidates[place]);
                chosen.push(place);
            }
        }
        chosen
    }
}
