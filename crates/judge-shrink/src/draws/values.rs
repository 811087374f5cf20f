//! Makes the draws plainer, which makes the input easier to read and may let more be deleted.

use super::{Search, sites_in_order, with_value};
use crate::runs;
use std::collections::BTreeMap;

/// Longer tapes are only zeroed in runs.
const MOST_LOWERED: usize = 300;
const MOST_PAIRED: usize = 40;

impl Search<'_, '_> {
    pub(super) fn simplify_values(&mut self) -> Option<()> {
        self.zero_runs()?;
        self.rank_values()?;
        if self.best.draws.len() <= MOST_LOWERED {
            self.lower_equal_values()?;
            (0..self.best.draws.len()).try_for_each(|place| self.lower(&[place]))?;
        }
        if self.best.draws.len() <= MOST_PAIRED {
            self.even_out_neighbours()?;
        }
        Some(())
    }

    /// Lowers draws that have one value, together.
    pub(super) fn lower(&mut self, places: &[usize]) -> Option<()> {
        let value = self.best.draws.get(places[0]).map_or(0, |draw| draw.value);
        crate::lower(value, |values| {
            self.first_edit(values.len(), |draws, index| {
                places
                    .iter()
                    .all(|&place| place < draws.len())
                    .then(|| with_value(draws, places, values[index]))
            })
        })
    }

    fn zero_runs(&mut self) -> Option<()> {
        for parts in [1, 2, 4, 8, 16] {
            for places in
                sites_in_order(&self.best.draws).iter().filter(|places| places.len() >= 2 * parts)
            {
                for run in runs(places.len(), parts) {
                    let places = &places[run];
                    self.first_edit(1, |draws, _| {
                        (places[places.len() - 1] < draws.len())
                            .then(|| with_value(draws, places, 0))
                    })?;
                }
            }
        }
        Some(())
    }

    /// Replaces each site's values by their ranks, which keeps their order.
    fn rank_values(&mut self) -> Option<()> {
        for places in sites_in_order(&self.best.draws) {
            self.first_edit(1, |draws, _| {
                let values = places.iter().map(|&place| Some(draws.get(place)?.value));
                let mut sorted = values.collect::<Option<Vec<_>>>()?;
                sorted.sort_unstable();
                sorted.dedup();
                let mut ranked = draws.to_vec();
                places.iter().for_each(|&it| {
                    ranked[it].value =
                        sorted.partition_point(|&other| other < draws[it].value) as u64
                });
                Some(ranked)
            })?;
        }
        Some(())
    }

    fn lower_equal_values(&mut self) -> Option<()> {
        let mut equal = BTreeMap::<_, Vec<usize>>::new();
        for (place, draw) in self.best.draws.iter().enumerate() {
            equal.entry((draw.value, draw.highest)).or_default().push(place);
        }
        equal.values().filter(|places| places.len() > 1).try_for_each(|places| self.lower(places))
    }

    /// Sorts two draws of one site, or moves weight from the first to the second.
    fn even_out_neighbours(&mut self) -> Option<()> {
        for places in sites_in_order(&self.best.draws) {
            for pair in places.windows(2) {
                self.first_edit(2, |draws, way| {
                    let (first, second) = (draws[..].get(pair[0])?, draws.get(pair[1])?);
                    let moved = [
                        first.value.saturating_sub(second.value),
                        first.value.min(second.highest - second.value),
                    ][1 - way];
                    let lowered = with_value(draws, &pair[..1], first.value - moved);
                    Some(with_value(&lowered, &pair[1..], second.value + moved))
                })?;
            }
        }
        Some(())
    }
}
