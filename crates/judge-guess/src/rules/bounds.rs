//! What one name's values keep to: its ends, and a parity or a set.

use super::{Claim, Miner, Series, posterior};
use crate::layout::Count;
use judge_spec::properties::prime;
use std::collections::BTreeSet;

/// The sizes that a search may go to, where the examples are smaller, with the odds of a limit there.
const LARGEST_SIZES: [(i128, f64); 3] = [(300, 1.0), (100, 0.2), (8, 0.1)];

/// The least power of ten that is not below a number.
fn round_up(number: i128) -> i128 {
    if number <= 1 { 1 } else { 10i128.pow((number - 1).ilog10() + 1) }
}

impl Miner<'_> {
    /// How many values of a series count as evidence. Those of one example are much alike.
    pub(super) fn weight(&self, own: &Series) -> i32 {
        own.values.len().min(4 * self.examples()).min(500) as i32
    }

    pub(super) fn bounds(&mut self, id: usize) {
        let own = &self.series[id];
        let (name, scope) = (own.name.clone(), &self.table.scopes[own.scope]);
        if own.scale > 0 {
            let is_fixed = self.table.columns[id].tokens.iter().all(|it| {
                it.iter().rev().position(|&letter| letter == b'.') == Some(own.scale as usize)
            });
            self.add_other(
                format!("decimals({name}) {} {}", if is_fixed { "=" } else { "<=" }, own.scale),
                1.0,
            );
        } else if scope.count == Some(Count::Open)
            && !own.is_length
            && self.series.iter().position(|it| it.scope == own.scope) == Some(id)
        {
            let longest = self
                .table
                .lists(own.scope, &own.values)
                .iter()
                .map(|it| it.len())
                .max()
                .unwrap_or(1);
            let shortest = usize::from(
                self.table.lists(own.scope, &own.values).len()
                    == self.table.scopes[scope.parent].rounds.len(),
            );
            self.add_other(format!("{shortest} <= len({name}) <= {}", longest.max(8)), 1.0);
        }
        let own = &self.series[id];
        if own.is_length && own.id_of.is_some() {
            return;
        }
        let counts_vertices =
            id == 0 && own.high() <= 100 && self.series.iter().any(|it| it.id_of == Some(id));
        let [floors, ceilings] = match own.is_size || counts_vertices {
            true => self.ends_of_size(own),
            false => self.ends_of_value(own),
        };
        for (side, ends) in [(Claim::AtLeast as fn(_, _) -> _, floors), (Claim::AtMost, ceilings)] {
            for (end, odds) in ends {
                let (claim, known) =
                    (side(name.clone(), self.series[id].written(end)), self.rules.len());
                let is_size_floor = self.series[id].is_size
                    && odds < 1.0
                    && end > 1
                    && matches!(claim, Claim::AtLeast(..));
                if self.rules.iter().all(|rule| rule.claim != claim) {
                    self.add(claim, odds);
                }
                self.rules[known..]
                    .iter_mut()
                    .for_each(|rule| rule.size_floor = is_size_floor.then_some(end));
            }
        }
        if self.series[id].scale == 0 {
            self.patterns(id);
        }
    }

    /// Ends with their odds, from the widest to the tightest.
    fn ends_of_size(&self, own: &Series) -> [Vec<(i128, f64)>; 2] {
        let (low, high, weight) = (own.low(), own.high(), self.weight(own));
        let is_letter = own.is_length && high == 1;
        let is_fixed = low == high && (weight > 1 || is_letter);
        let prior = if is_letter {
            0.8
        } else if own.is_length {
            0.2
        } else {
            0.01
        };
        let fixed = posterior(prior, 0.15f64.powi(weight - 1));
        let is_of_tests = own.name == "t" || own.name == "q" || self.counts_last_lines(own);
        let mut floors = vec![(low.min(1), 1.0)];
        floors.extend((low >= 2).then_some((
            2,
            if is_of_tests {
                0.08
            } else if own.is_length {
                0.15
            } else {
                0.35
            },
        )));
        floors.extend(
            (low >= 3).then(|| {
                (3, posterior(if is_of_tests { 0.01 } else { 0.04 }, 0.85f64.powi(weight)))
            }),
        );
        floors.extend(
            (low > 3).then(|| {
                (low, if is_fixed { fixed } else { posterior(0.01, 0.9f64.powi(weight)) })
            }),
        );
        floors.extend((is_fixed && low <= 3).then_some((low, fixed)));
        floors.dedup_by(|later, earlier| {
            later.0 == earlier.0 && (earlier.1 = earlier.1.max(later.1), true).1
        });
        let mut ceilings = Vec::from(LARGEST_SIZES.map(|(size, odds)| (high.max(size), odds)));
        ceilings.extend((is_fixed && fixed >= 0.2).then_some((high, fixed)));
        ceilings.dedup_by(|later, earlier| {
            later.0 == earlier.0 && (earlier.1 = earlier.1.max(later.1), true).1
        });
        [floors, ceilings]
    }

    /// Whether it counts nothing but the last repeat, and bounds no id: the tests or the queries.
    fn counts_last_lines(&self, own: &Series) -> bool {
        let is_last = |scope: usize| {
            self.series
                .last()
                .is_some_and(|last| self.table.outwards(last.scope).any(|it| it == scope))
        };
        let mut counted = (0..self.table.scopes.len())
            .filter(|&it| self.table.scopes[it].counted_by.contains(&own.column))
            .peekable();
        own.column > 0
            && counted.peek().is_some()
            && counted.all(|it| is_last(it) && !self.table.scopes[it].is_row)
            && self.series.iter().all(|it| it.id_of != Some(own.column))
    }

    fn ends_of_value(&self, own: &Series) -> [Vec<(i128, f64)>; 2] {
        let (low, high, weight, unit) =
            (own.low(), own.high(), self.weight(own), 10i128.pow(own.scale));
        // A few values that come again and again are all there are.
        let is_crowded = own.values.len() as i128 >= 3 * (high - low + 1) && own.values.len() >= 4;
        let reach = high.max(-low);
        // Samples like to show the limit, which is a power of ten or just below one.
        let is_limit = reach >= 99 * unit && round_up(reach) - reach <= 1;
        let is_near_limit = !is_limit && 2 * reach > round_up(reach) && reach > 10_000 * unit;
        let natural = if is_near_limit { round_up(reach) } else { reach };
        // With no list to make it hard, a problem that had large values would show one.
        let is_small_by_design =
            self.table.scopes.len() == 1 && self.examples() > 1 && reach <= 10 * unit;
        let is_bound = is_crowded || is_limit || is_small_by_design;
        // A value just past 10^9 is a famous prime, shown because the limit is 2^30.
        let roof =
            if (1_000_000_001..1 << 30).contains(&reach) { (1 << 30) - 1 } else { round_up(reach) };
        let widths = [
            (roof.max(1_000_000_000 * unit), 1.0),
            (roof.max(100 * unit), if self.table.scopes.len() == 1 { 0.65 } else { 0.4 }),
            (natural, if is_bound { 0.75 } else { 0.12 }),
        ];
        let mut ceilings = Vec::from(widths);
        let mut floors = match low {
            // -1 alone is a mark for none.
            -1 if own.scale == 0 && high > 1 => vec![(-1, 1.0)],
            ..0 => widths.map(|(width, odds)| (-width, odds)).into(),
            0 => vec![(0, 1.0)],
            _ => vec![
                (0, 1.0),
                (
                    1,
                    if own.id_of.is_some() {
                        0.97
                    } else {
                        posterior(0.7, 0.85f64.powi(weight.min(12)))
                    },
                ),
            ],
        };
        let is_single = own.values.len() <= 2 * self.examples();
        if low >= 2 * unit {
            let missed = |least: i128| {
                (1.0 - (least - 1) as f64 / high.min(10 * least) as f64).max(0.5).powi(weight)
            };
            floors.push((2 * unit, posterior(if is_single { 0.1 } else { 0.03 }, missed(2))));
            floors.extend((low > 2 * unit).then(|| (low, posterior(0.015, missed(low).sqrt()))));
        }
        // An id needs no bound of its own, unless its values are a few codes or its count is vast.
        let are_codes = |bound: i128| is_crowded && high <= 4 && bound > high + 1;
        let bound = own.id_of.map(|it| self.series[it].high());
        if bound.is_some_and(|bound| !are_codes(bound) && bound <= widths[0].0) {
            ceilings.truncate(1);
        }
        [floors, ceilings]
    }

    fn patterns(&mut self, id: usize) {
        let own = &self.series[id];
        let different = BTreeSet::from_iter(own.values.iter().copied().take(2000));
        let (name, weight) = (own.name.clone(), self.weight(own).min(different.len() as i32));
        let all = |holds: &dyn Fn(i128) -> bool| own.values.iter().all(|&it| holds(it));
        let mut found = Vec::new();
        if own.low() < 0 && all(&|it| it != 0) {
            found.push((
                format!("{name} != 0"),
                if own.low() == -1 { 0.9 } else { posterior(0.15, 0.92f64.powi(weight)) },
            ));
        }
        for (modulus, rest, prior, chance) in
            [(2, 1, 0.012, 0.6), (2, 0, 0.012, 0.8), (100, 0, 0.01, 0.7)]
        {
            if all(&|it| it.rem_euclid(modulus) == rest) {
                found.push((
                    format!("{name} % {modulus} = {rest}"),
                    posterior(prior, f64::powi(chance, weight)),
                ));
            }
        }
        if !own.is_size && different.iter().all(|&it| prime::PROPERTY.holds_for(it)) {
            let chance = different.iter().map(|&it| if it > 100 { 0.1 } else { 0.6 }).product();
            found.push((format!("prime({name})"), posterior(0.008, chance)));
        }
        found.into_iter().for_each(|(text, odds)| self.add_other(text, odds));
    }
}
