//! What a name keeps to that takes a formula: of its place in a list, or of other names.

use super::{Claim, Miner, Series, posterior};
use crate::table::FILE;
use judge_spec::properties::prime;
use std::collections::BTreeSet;

fn names(all: &[&Series], between: &str) -> String {
    Vec::from_iter(all.iter().map(|it| &it.name[..])).join(between)
}

impl Miner<'_> {
    /// As in `len(s) = 2 * n`, `len(s) = n + m` and `len(t) = len(s) + 1`.
    pub(super) fn length_by_formula(&mut self, id: usize) {
        let own = &self.series[id];
        if !own.is_length || own.id_of.is_some() || own.low() == own.high() {
            return;
        }
        let pairs = |earlier: usize| self.paired(id, earlier).filter(|it| !it.is_empty());
        let linear = (0..id).find_map(|earlier| {
            let (pairs, other) = (pairs(earlier)?, &self.series[earlier]);
            let forms = [(2, 0, "2 * {}"), (3, 0, "3 * {}"), (1, -1, "{} - 1"), (1, 1, "{} + 1")];
            let (.., form) = forms.into_iter().find(|(factor, offset, _)| {
                pairs.iter().all(|[length, it]| *length == factor * it + offset)
            })?;
            let by_chance = 0.15f64.powi(self.weight(own));
            let odds = if other.is_length { posterior(0.02, by_chance) } else { 0.97 };
            Some((form.replace("{}", &other.name), odds))
        });
        let sum = || {
            (1..id).find_map(|second| {
                let (a, b) = (pairs(second - 1)?, pairs(second)?);
                let names = [second - 1, second].map(|it| &self.series[it].name[..]);
                let holds = a.iter().zip(&b).all(|([length, a], [_, b])| *length == a + b);
                holds.then(|| (names.join(" + "), 0.97))
            })
        };
        if let Some((formula, odds)) = linear.or_else(sum) {
            self.add_other(format!("{} = {formula}", own.name), odds);
        }
    }

    /// What the numbers of a line keep to its first, if the line ends with `last`.
    pub(super) fn whole_line(&mut self, last: usize) {
        let is_on_line = |it: &usize| {
            self.table.columns.get(*it).is_some_and(|it| it.line == self.table.columns[last].line)
                && self.series[*it].scope == self.series[last].scope
        };
        let columns = Vec::from_iter((0..=last).filter(is_on_line).map(|it| &self.series[it]));
        let is_plain = |it: &&Series| !it.is_length && it.scale == 0 && it.low() >= 0;
        let [first, rest @ ..] = &columns[..] else { return };
        if rest.len() >= 2 && !is_on_line(&(last + 1)) && columns.iter().all(is_plain) {
            let found = [self.shares(first, rest), self.modulus(first, rest)];
            found.into_iter().flatten().for_each(|(text, odds)| self.add_other(text, odds));
        }
    }

    /// As in `p a b`, with a prime and its residues.
    fn modulus(&self, first: &Series, rest: &[&Series]) -> Option<(String, f64)> {
        let is_below = |it: &&Series| it.values.iter().zip(&first.values).all(|(a, b)| a < b);
        let holds = !first.is_size
            && rest.iter().all(is_below)
            && first.values.iter().take(2000).all(|&it| prime::PROPERTY.holds_for(it));
        let primes = BTreeSet::from_iter(first.values.iter().take(20)).len() as i32;
        let text = format!("{} < {1}; prime({1})", names(rest, ", "), first.name);
        holds.then(|| (text, posterior(0.15, 0.5f64.powi(primes))))
    }

    /// As in `x + y + z <= n`.
    fn shares(&self, whole: &Series, parts: &[&Series]) -> Option<(String, f64)> {
        let left = |round: usize| {
            whole.values[round] - parts.iter().map(|it| it.values[round]).sum::<i128>()
        };
        let left = Vec::from_iter((0..whole.values.len()).map(left));
        let weight = self.weight(whole);
        let (relation, odds) = match (left.iter().min(), left.iter().max()) {
            (Some(0), Some(0)) => ("=", posterior(0.02, 0.15f64.powi(weight))),
            // Samples like to show a bound being reached.
            (Some(0), _) => ("<=", posterior(0.15, 0.5f64.powi(weight))),
            (Some(1..), _) => ("<=", posterior(0.03, 0.7f64.powi(weight.min(6)))),
            _ => return None,
        };
        Some((format!("{} {relation} {}", names(parts, " + "), whole.name), odds))
    }

    /// As a parent comes before its child.
    pub(super) fn bound_by_place(&mut self, id: usize) {
        let Series { scope, values, name, id_of: Some(_), is_length: false, .. } = &self.series[id]
        else {
            return;
        };
        let mut found = Vec::new();
        for list in
            self.table.outwards(*scope).filter(|&it| it != FILE && !self.table.scopes[it].is_kind)
        {
            let anchor = self.series.iter().find(|it| it.scope == list && !it.is_length);
            let Some((anchor, rounds)) = anchor.zip(self.table.rounds_of(list, *scope)) else {
                continue;
            };
            let places = Vec::from_iter(
                rounds.iter().map(|&round| i128::from(self.table.scopes[list].rounds[round].1)),
            );
            let excess =
                values.iter().zip(&places).map(|(value, place)| value - place).max().unwrap_or(1);
            let is_short = matches!(
                self.table.scopes[list].count,
                Some(crate::layout::Count::Linear { offset: -1, .. })
            );
            let is_own =
                self.table.scopes[list].counted_by.first() == self.series[id].id_of.as_ref();
            let prior = if (is_short || (is_own && list != *scope))
                && self.series.iter().filter(|it| it.scope == *scope).count() != 2
            {
                0.5
            } else {
                0.02
            };
            if excess <= 0 {
                let odds = posterior(
                    prior,
                    0.8f64
                        .powi(self.weight(&self.series[id]))
                        .max(0.3f64.powi(self.examples() as i32)),
                );
                found.push((
                    Claim::Below(
                        name.clone(),
                        if excess < 0 { "<" } else { "<=" },
                        format!("index({})", anchor.name),
                    ),
                    odds,
                ));
            }
        }
        found.into_iter().for_each(|(claim, odds)| self.add(claim, odds));
    }

    /// As in `k <= n * m`, where neither alone is a bound.
    pub(super) fn bound_by_two(&mut self, id: usize) {
        let own = &self.series[id];
        let is_plain = |it: &Series| !it.is_length && it.scale == 0;
        let Some(first) = self
            .series
            .iter()
            .position(|it| it.scope == own.scope)
            .filter(|&it| it + 1 < id && is_plain(own))
        else {
            return;
        };
        let Some((a, b)) = self.paired(id, first).zip(self.paired(id, first + 1)) else { return };
        let exceeds = |pairs: &[[i128; 2]]| pairs.iter().any(|[value, bound]| value > bound);
        let is_within = a.iter().zip(&b).all(|([value, a], [_, b])| *value <= a.saturating_mul(*b));
        if is_within
            && exceeds(&a)
            && exceeds(&b)
            && self.series[first..first + 2].iter().all(is_plain)
        {
            let product = format!("{} * {}", self.series[first].name, self.series[first + 1].name);
            self.add(
                Claim::Below(own.name.clone(), "<=", product),
                posterior(0.15, 0.8f64.powi(self.weight(own))),
            );
        }
    }
}
