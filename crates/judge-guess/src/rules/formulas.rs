//! What a name keeps to that takes a formula: of its place in a list, or of other names.

use super::{Claim, Miner, Series, posterior};
use crate::table::FILE;

impl Miner<'_> {
    /// As in `len(s) = 2 * n` and `len(s) = n - 1`.
    pub(super) fn length_by_multiple(&mut self, id: usize) {
        let own = &self.series[id];
        for earlier in (0..id).filter(|&it| {
            own.is_length
                && own.id_of.is_none()
                && own.low() < own.high()
                && !self.series[it].is_length
        }) {
            let pairs = self.paired(id, earlier).unwrap_or_default();
            let mut forms =
                [(2, 0, "2 * {}"), (3, 0, "3 * {}"), (1, -1, "{} - 1"), (1, 1, "{} + 1")]
                    .into_iter();
            if let Some((.., form)) = forms.find(|(factor, offset, _)| {
                !pairs.is_empty()
                    && pairs.iter().all(|[length, it]| *length == factor * it + offset)
            }) {
                return self.add_other(
                    format!("{} = {}", own.name, form.replace("{}", &self.series[earlier].name)),
                    0.97,
                );
            }
        }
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
