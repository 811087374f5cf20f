//! What two names keep between them: an order or a difference.

use super::{Found, Miner, Series};
use crate::priors::*;
use crate::table::FILE;
use judge_spec::syntax::Relation::*;
use std::collections::BTreeSet;

/// Pairs are compared among this many names before each, and with the first few.
const NEIGHBOURS: usize = 12;

/// A name and an earlier one, with the values that they have together.
struct Pair<'a> {
    later: &'a Series,
    first: &'a Series,
    values: &'a [[i128; 2]],
    is_same_round: bool,
    /// Whether they are ids of the same things.
    are_alike: bool,
    /// How many of the values count as evidence.
    weight: i32,
}

impl Pair<'_> {
    fn all(&self, holds: fn(&i128, &i128) -> bool) -> bool {
        self.values.iter().all(|[later, first]| holds(later, first))
    }
}

impl Miner<'_> {
    pub(super) fn relations(&self, id: usize) -> Found {
        // A word's length that a number gives has that number's rules.
        let is_given = |it: &Series| it.is_length && it.id_of.is_some();
        let (later, mut found) = (&self.series[id], Found::new());
        for first in
            self.series[..id].iter().filter(|it| it.column < 4 || id - it.column <= NEIGHBOURS)
        {
            let Some(values) = self.paired(id, first.column) else { continue };
            if is_given(later) && later.id_of == Some(first.column) {
                found.push((later.formula.is(Equals, &first.formula), CERTAIN));
            } else if !is_given(later) && !is_given(first) && !values.is_empty() {
                found.extend(self.compare(&self.pair(later, first, &values)));
            }
        }
        found.extend(self.length_by_formula(later));
        found.extend(self.bounds_by_place(later));
        found.extend(self.bound_by_product(later));
        found
    }

    fn pair<'a>(&self, later: &'a Series, first: &'a Series, values: &'a [[i128; 2]]) -> Pair<'a> {
        let is_same_round =
            later.scope == first.scope || self.table.are_twins(later.scope, first.scope);
        let most = if is_same_round {
            200
        } else {
            2 * self.table.scopes[first.scope].rounds.len().min(100)
        };
        let weight = BTreeSet::from_iter(values.iter().take(2000)).len().min(most) as i32;
        let are_alike = is_same_round && later.id_of.is_some() && later.id_of == first.id_of;
        Pair { later, first, values, is_same_round, are_alike, weight }
    }

    fn compare(&self, pair @ &Pair { later, first, weight, .. }: &Pair) -> Found {
        if later.is_length && !first.is_size {
            let bound = (later.formula.is(AtMost, &first.formula), LENGTH_BELOW_A_NUMBER);
            Vec::from_iter(pair.all(i128::le).then_some(bound))
        } else if pair.all(i128::eq) {
            let least = if later.is_size && first.is_size { EQUAL_SIZES } else { 0.0 };
            vec![(later.formula.is(Equals, &first.formula), EQUAL.after(weight).max(least))]
        } else if pair.all(i128::le) {
            self.order(pair, later, first)
        } else if pair.all(i128::ge) {
            self.order(pair, first, later)
        } else {
            let difference =
                || (first.formula.is(Differs, &later.formula), self.odds_to_differ(pair));
            Vec::from_iter(pair.all(i128::ne).then(difference))
        }
    }

    fn odds_to_differ(&self, pair @ &Pair { later, first, weight, .. }: &Pair) -> f64 {
        let spread = (later.high() - later.low()).max(first.high() - first.low());
        let chance = 1.0 - 1.0 / spread.clamp(2, 12) as f64;
        let are_values =
            pair.is_same_round && !later.is_size && !first.is_size && later.id_of == first.id_of;
        let usual = match () {
            _ if pair.are_alike => return Prior(ALIKE_IDS_DIFFER.0, chance).after(weight),
            _ if are_values && later.scope == FILE && self.examples() > 2 => LONE_VALUES_DIFFER,
            _ if are_values => VALUES_DIFFER,
            _ => FAR_FETCHED,
        };
        Prior(usual, chance).after(weight.min(12))
    }

    /// How often contests put two such names in this order.
    fn usual_order(
        &self,
        pair @ &Pair { later, first, .. }: &Pair,
        lower: &Series,
        upper: &Series,
    ) -> f64 {
        let falls = lower.column == later.column;
        let is_one_line =
            self.table.columns[later.column].line == self.table.columns[first.column].line;
        let is_adjacent = is_one_line && later.column == first.column + 1;
        // As in `l r` and in `x1 y1 x2 y2`, whether or not one half looks like ids.
        let width = self
            .table
            .columns
            .iter()
            .filter(|it| it.line == self.table.columns[later.column].line)
            .count();
        let are_halves =
            is_one_line && later.scope != FILE && width == 2 * (later.column - first.column);
        match () {
            _ if later.id_of == Some(first.column) => ID_WITHIN_ITS_COUNT,
            _ if pair.are_alike && falls => ALIKE_IDS_FALL,
            _ if pair.are_alike && is_adjacent => ALIKE_NEIGHBOURS_RISE,
            _ if pair.are_alike => ALIKE_IDS_RISE,
            _ if !pair.is_same_round && !falls => UNUSUAL,
            _ if !pair.is_same_round && later.id_of.is_none() => LIST_WITHIN_A_VALUE,
            _ if are_halves && !falls && !later.is_size && !first.is_size => NEIGHBOURS_IN_ORDER,
            _ if later.id_of.is_some() || first.id_of.is_some() => FAR_FETCHED,
            _ if upper.is_size && !lower.is_size => VALUE_WITHIN_A_SIZE,
            _ if upper.is_size && falls => SIZES_FALL,
            _ if lower.is_size => UNUSUAL,
            _ if is_adjacent || !is_one_line => NEIGHBOURS_IN_ORDER,
            _ => VALUES_IN_ORDER,
        }
    }

    fn order(
        &self,
        pair @ &Pair { later, first, .. }: &Pair,
        lower: &Series,
        upper: &Series,
    ) -> Found {
        let usual = self.usual_order(pair, lower, upper);
        let near =
            pair.values.iter().filter(|[a, b]| a.abs().max(b.abs()) <= 6 * a.abs().min(b.abs()));
        let is_far = 5 * near.count() < pair.values.len() && later.id_of != Some(first.column);
        let weight = match () {
            _ if usual <= UNUSUAL => pair.weight.min(2.max(self.examples() as i32 / 2)),
            _ if is_far => pair.weight.min(5),
            _ => pair.weight,
        };
        let chance = match () {
            _ if is_far => CHANCE_OF_ORDER_FAR_APART,
            _ if pair.is_same_round => CHANCE_OF_ORDER_IN_A_ROUND,
            _ => CHANCE_OF_ORDER_ACROSS_ROUNDS,
        };
        let odds = Prior(usual, chance).after(weight);
        let mut found = vec![(lower.formula.is(AtMost, &upper.formula), odds)];
        if !pair.all(i128::ne) {
            return found;
        }
        let strict = match () {
            _ if !pair.is_same_round && lower.low() == 0 => STRICT_FROM_ZERO.after(weight),
            _ if pair.are_alike => STRICT_BETWEEN_IDS.after(weight),
            _ => STRICT.after(if is_far { 0 } else { weight }),
        };
        found.push((lower.formula.is(Below, &upper.formula), strict * odds));
        let is_lone_pair =
            self.table.scopes.len() == 1 && !is_far && self.examples() > 2 && !later.is_length;
        if pair.are_alike || is_lone_pair {
            let prior = if pair.are_alike { ALIKE_IDS_DIFFER } else { ORDERED_PAIR_DIFFERS };
            found.push((first.formula.is(Differs, &later.formula), prior.after(weight)));
        }
        found
    }
}
