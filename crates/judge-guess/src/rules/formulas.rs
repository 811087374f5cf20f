//! What a name keeps to that takes a formula: of its place in a list, or of other names.

use super::{Found, Miner, Series};
use crate::layout::Count;
use crate::priors::*;
use crate::table::FILE;
use judge_spec::syntax::{Claim, Formula, Op, Relation::*};

impl Miner<'_> {
    /// As in `len(s) = 2 * n` and `len(t) = len(s) + 1`.
    pub(super) fn length_by_formula(&self, own: &Series) -> Option<(Claim, f64)> {
        if !own.is_length || own.id_of.is_some() || own.low() == own.high() {
            return None;
        }
        self.series[..own.column].iter().find_map(|other| {
            let pairs = self.paired(own.column, other.column)?;
            let (factor, offset) =
                [(2, 0), (3, 0), (1, -1), (1, 1)].into_iter().find(|(factor, offset)| {
                    pairs.iter().all(|[length, it]| *length == factor * it + offset)
                })?;
            let odds = if other.is_length {
                LENGTH_FROM_A_LENGTH.after(self.weight(own))
            } else {
                LENGTH_FROM_A_COUNT
            };
            Some((own.formula.is(Equals, &other.formula.linear(factor, offset)), odds))
        })
    }

    /// As a parent comes before its child.
    pub(super) fn bounds_by_place(&self, own: &Series) -> Found {
        let bound = |list: usize| {
            let (scope, count) = (&self.table.scopes[list], own.id_of.filter(|_| !own.is_length)?);
            let anchor = self.series.iter().find(|it| it.scope == list && !it.is_length)?;
            let rounds =
                self.table.rounds_of(list, own.scope).filter(|_| list != FILE && !scope.is_kind)?;
            let excess = |(value, round): (&i128, usize)| value - i128::from(scope.rounds[round].1);
            let excess = own.values.iter().zip(rounds).map(excess).max().filter(|&it| it <= 0)?;
            let lacks_a_root = matches!(scope.count, Some(Count::Linear { offset: -1, .. }));
            let is_of_parents =
                lacks_a_root || (scope.counted_by.first() == Some(&count) && list != own.scope);
            let is_edge = self.columns_of(own.scope).len() == 2;
            let Prior(usual, chance) =
                if is_of_parents && !is_edge { PARENT_BEFORE_CHILD } else { ID_BEFORE_PLACE };
            let least = LEAST_CHANCE_OF_EARLY_IDS.powi(self.examples() as i32);
            let place = Formula::call("index", &[&anchor.formula]);
            let claim = own.formula.is(if excess < 0 { Below } else { AtMost }, &place);
            Some((claim, posterior(usual, chance.powi(self.weight(own)).max(least))))
        };
        self.table.outwards(own.scope).filter_map(bound).collect()
    }

    /// As in `k <= n * m`, where neither alone is a bound.
    pub(super) fn bound_by_product(&self, own: &Series) -> Option<(Claim, f64)> {
        let first = self.columns_of(own.scope)[0];
        let [left, right, ..] = &self.series[first..own.column] else { return None };
        let (a, b) = (self.paired(own.column, first)?, self.paired(own.column, first + 1)?);
        let exceeds = |pairs: &[[i128; 2]]| pairs.iter().any(|[value, bound]| value > bound);
        let is_within = a.iter().zip(&b).all(|([value, a], [_, b])| *value <= a.saturating_mul(*b));
        let are_plain = [own, left, right].iter().all(|it| !it.is_length && it.scale == 0);
        let claim = own.formula.is(AtMost, &left.formula.with(Op::Multiply, &right.formula));
        (is_within && exceeds(&a) && exceeds(&b) && are_plain)
            .then(|| (claim, BELOW_A_PRODUCT.after(self.weight(own))))
    }
}
