//! What two names keep between them: an order or a difference.

use super::{Claim, Miner, posterior};
use crate::table::FILE;
use std::collections::BTreeSet;

/// Pairs are compared among this many names before each, and with the first few.
const NEIGHBOURS: usize = 12;

impl Miner<'_> {
    pub(super) fn relations(&mut self) {
        for own in 0..self.series.len() {
            for earlier in (0..own).filter(|&it| it < 4 || own - it <= NEIGHBOURS) {
                // A word's length that a number gives has that number's rules.
                let is_given =
                    |it: usize| self.series[it].is_length && self.series[it].id_of.is_some();
                match self.paired(own, earlier) {
                    Some(_) if is_given(own) && self.series[own].id_of == Some(earlier) => self
                        .add_other(
                            format!("{} = {}", self.series[own].name, self.series[earlier].name),
                            1.0,
                        ),
                    Some(pairs) if !is_given(own) && !is_given(earlier) && !pairs.is_empty() => {
                        self.compare(own, earlier, &pairs)
                    }
                    _ => {}
                }
            }
            self.length_by_formula(own);
            self.whole_line(own);
            self.bound_by_place(own);
            self.bound_by_two(own);
        }
    }

    fn compare(&mut self, own: usize, earlier: usize, pairs: &[[i128; 2]]) {
        let (later, first) = (&self.series[own], &self.series[earlier]);
        let is_same_round =
            later.scope == first.scope || self.table.are_twins(later.scope, first.scope);
        let is_side_by_side = self.table.columns[own].line == self.table.columns[earlier].line;
        let different = BTreeSet::from_iter(pairs.iter().take(2000)).len() as i32;
        let weight = if is_same_round {
            different
        } else {
            different.min(2 * self.table.scopes[first.scope].rounds.len() as i32)
        }
        .min(200);
        let all = |holds: fn(&i128, &i128) -> bool| {
            pairs.iter().all(|[value, other]| holds(value, other))
        };
        let are_alike = is_same_round && later.id_of.is_some() && later.id_of == first.id_of;
        let (name, other) = (later.name.clone(), first.name.clone());
        if later.is_length != first.is_length
            && !later.is_size.min(first.is_size)
            && later.is_length
        {
            // A length is bounded by a number before it only now and then.
            return self
                .add(Claim::Below(name, "<=", other), if all(i128::le) { 0.15 } else { 0.0 });
        }
        if all(i128::eq) {
            // Two equal counts could be each other, so the layout is only sure while they stay equal.
            let odds = if later.is_size && first.is_size { 0.6 } else { 0.0 };
            return self.add_other(
                format!("{name} = {other}"),
                posterior(0.02, 0.3f64.powi(weight)).max(odds),
            );
        }
        let is_apart = all(i128::ne);
        let (lower, upper) = match () {
            _ if all(i128::le) => (later, first),
            _ if all(i128::ge) => (first, later),
            _ => {
                let spread = (later.high() - later.low())
                    .max(first.high() - first.low())
                    .clamp(2, 12) as f64;
                let prior = if are_alike {
                    0.55
                } else if is_same_round
                    && !later.is_size
                    && !first.is_size
                    && later.id_of == first.id_of
                {
                    // Where a lone line may have two equal numbers, some sample tends to.
                    if later.scope == FILE && self.examples() > 2 { 0.45 } else { 0.1 }
                } else {
                    0.01
                };
                let odds = posterior(
                    prior,
                    (1.0 - 1.0 / spread).powi(if are_alike { weight } else { weight.min(12) }),
                );
                return self
                    .add_other(format!("{other} != {name}"), if is_apart { odds } else { 0.0 });
            }
        };
        let is_bound = lower.column == own;
        let is_adjacent = is_side_by_side && own == earlier + 1;
        let prior = match () {
            _ if later.id_of == Some(earlier) => 0.65,
            _ if are_alike && is_bound => 0.03,
            _ if are_alike => {
                if is_adjacent {
                    0.5
                } else {
                    0.08
                }
            }
            _ if !is_same_round => {
                if !is_bound {
                    0.02
                } else if later.id_of.is_some() {
                    0.01
                } else {
                    0.12
                }
            }
            _ if later.id_of.is_some() || first.id_of.is_some() => 0.01,
            // As the `k` of `n k`.
            _ if upper.is_size && !lower.is_size => 0.4,
            _ if lower.is_size && upper.is_size => {
                if is_bound {
                    0.04
                } else {
                    0.02
                }
            }
            _ if lower.is_size => 0.02,
            _ if is_adjacent || !is_side_by_side => 0.2,
            _ => 0.12,
        };
        // Values of another scale keep an order without meaning to.
        let near = pairs.iter().filter(|[a, b]| a.abs().max(b.abs()) <= 6 * a.abs().min(b.abs()));
        let is_far = 5 * near.count() < pairs.len() && later.id_of != Some(earlier);
        let weight = weight.min(if prior <= 0.02 {
            2.max(self.examples() as i32 / 2)
        } else if is_far {
            5
        } else {
            weight
        });
        let odds = posterior(
            prior,
            if is_far {
                0.95f64
            } else if is_same_round {
                0.6
            } else {
                0.75
            }
            .powi(weight),
        );
        let is_from_zero = !is_same_round && lower.low() == 0;
        let strict = match () {
            _ if !is_apart => 0.0,
            _ if is_from_zero => posterior(0.6, 0.8f64.powi(weight)),
            _ if are_alike => posterior(0.5, 0.8f64.powi(weight)),
            _ => posterior(0.25, if is_far { 1.0f64 } else { 0.85 }.powi(weight)),
        };
        let is_lone_pair =
            self.table.scopes.len() == 1 && !is_far && self.examples() > 2 && !later.is_length;
        let (lower, upper) = (lower.name.clone(), upper.name.clone());
        self.add(Claim::Below(lower.clone(), "<=", upper.clone()), odds);
        self.add(Claim::Below(lower, "<", upper), strict * odds);
        if (are_alike || is_lone_pair) && is_apart {
            let prior = if are_alike { 0.55 } else { 0.3 };
            self.add_other(format!("{other} != {name}"), posterior(prior, 0.8f64.powi(weight)));
        }
    }
}
