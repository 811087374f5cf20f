//! What whole lists keep: distinct values, an order, a sum, or being a kind of graph.

use super::{Found, Miner, Series};
use crate::priors::*;
use crate::table::FILE;
use judge_spec::properties::*;
use judge_spec::syntax::{Claim, Formula, Relation};

/// A list with more values than this was not typed.
const MOST_TYPED: usize = 40;

/// The odds of a property that all the lists keep, from the chance of each to keep it.
fn odds_of(
    Prior(usual, least): Prior,
    share: f64,
    lists: &[&[i128]],
    chance: impl Fn(&[i128]) -> f64,
) -> f64 {
    let least =
        |list: &[i128]| if list.len() > MOST_TYPED { LEAST_CHANCE_OF_A_LONG_LIST } else { least };
    posterior(usual * share, lists.iter().map(|list| chance(list).max(least(list))).product())
}

pub fn chance_to_differ(count: usize, variety: f64) -> f64 {
    (0..count.min(5000)).map(|taken| (1.0 - taken as f64 / variety).max(0.0)).product()
}

fn spread(list: &[i128]) -> f64 {
    (list.iter().max().unwrap_or(&0) - list.iter().min().unwrap_or(&0)) as f64 + 2.0
}

fn shifted(list: &[i128], factor: i128, offset: i128) -> Vec<i128> {
    list.iter().map(|it| factor * it + offset).collect()
}

impl Miner<'_> {
    pub(super) fn list_rules(&self, id: usize) -> Found {
        let own = &self.series[id];
        if own.scope == FILE || self.table.scopes[own.scope].is_kind || own.is_length || own.is_size
        {
            return Found::new();
        }
        [self.one_column(own), self.sums(own), self.two_columns(own).unwrap_or_default()].concat()
    }

    /// Rounds that hold lists of their own are tests or queries, and have no rule between them.
    fn holds_lists(&self, scope: usize) -> bool {
        self.table.scopes[1..].iter().any(|it| it.parent == scope)
    }

    fn one_column(&self, own: &Series) -> Found {
        let (lists, columns) =
            (self.table.lists(own.scope, &own.values), self.columns_of(own.scope));
        let is_end_of_edge = columns.len() > 1 && own.id_of.is_some();
        let share = match () {
            _ if self.holds_lists(own.scope) || is_end_of_edge || columns[0] != own.column => {
                SHARE_OF_ANOTHER_COLUMN
            }
            _ if self.table.scopes[own.scope].is_row => 1.0,
            _ if columns.len() == 1 => SHARE_OF_A_COLUMN,
            _ => SHARE_OF_A_FIRST_COLUMN,
        };
        let whole =
            odds_of(PERMUTATION, share, &lists, |it| chance_to_differ(it.len(), it.len() as f64));
        let differ = odds_of(DISTINCT, share, &lists, |list| {
            let is_sparse = spread(list) > 2.0 * list.len() as f64 && list.len() < MOST_TYPED;
            let least = if is_sparse { CHANCE_OF_SPARSE_VALUES_TO_DIFFER } else { 0.0 };
            chance_to_differ(list.len(), spread(list)).max(least)
        });
        let in_order = |list: &[i128]| (1..=list.len().min(20)).map(|it| 1.0 / it as f64).product();
        let [rising, falling] =
            [RISING, FALLING].map(|prior| odds_of(prior, share, &lists, in_order));
        let whole = if own.scale == 0 { whole } else { 0.0 };
        // Each is of the column times a factor, plus an offset.
        let candidates = [
            (&permutation::PROPERTY, 1, 0, whole),
            (&permutation::PROPERTY, 1, 1, whole),
            (&distinct::PROPERTY, 1, 0, differ),
            (&sorted::PROPERTY, 1, 0, rising),
            (&increasing::PROPERTY, 1, 0, STRICTLY_IF_IN_ORDER * rising),
            (&sorted::PROPERTY, -1, 0, falling),
            (&increasing::PROPERTY, -1, 0, STRICTLY_IF_IN_ORDER * falling),
        ];
        let kept = candidates.into_iter().filter(|(kind, factor, offset, _)| {
            lists.iter().all(|list| {
                kind.breach(&Rows::new(&shifted(list, *factor, *offset), 1, 0)).is_none()
            })
        });
        kept.map(|(kind, factor, offset, odds)| {
            (kind.of(&[&own.formula.linear(factor, offset)]), odds)
        })
        .collect()
    }

    fn sums(&self, own: &Series) -> Found {
        let scope = &self.table.scopes[own.scope];
        let mut sums = vec![0; self.table.scopes[scope.parent].rounds.len()];
        own.values
            .iter()
            .zip(&scope.rounds)
            .for_each(|(value, round)| sums[round.0 as usize] += value);
        let relation = |other: &Series| {
            let pairs = || sums.iter().zip(&other.values);
            let is_near = pairs().all(|(sum, value)| 4 * sum.min(value) >= *sum.max(value));
            let (relation, prior) = match () {
                _ if pairs().all(|(sum, value)| sum == value) => (Relation::Equals, SUM_EQUALS),
                _ if !is_near || other.is_size || own.id_of == Some(other.column) => return None,
                _ if pairs().all(|(sum, value)| sum <= value) => (Relation::AtMost, SUM_AT_MOST),
                _ if pairs().all(|(sum, value)| sum >= value) => (Relation::AtLeast, SUM_AT_LEAST),
                _ => return None,
            };
            let claim = Formula::call("sum", &[&own.formula]).is(relation, &other.formula);
            Some((claim, prior.after(sums.len().min(100) as i32)))
        };
        let is_outer =
            |it: &&Series| it.scope == scope.parent && it.scale == own.scale && !it.is_length;
        self.series[..own.column].iter().filter(is_outer).filter_map(relation).collect()
    }

    /// A column and the next, as edges or as points.
    fn two_columns(&self, own: &Series) -> Option<Found> {
        let next = self.series.get(own.column + 1).filter(|it| !it.is_length && !it.is_size)?;
        let is_beside = next.scope == own.scope || self.table.are_twins(next.scope, own.scope);
        (is_beside && !self.holds_lists(own.scope)).then_some(())?;
        let cells = Vec::from_iter(own.values.iter().zip(&next.values).map(|(a, b)| [*a, *b]));
        let lists = Vec::from_iter(
            self.table.lists(own.scope, &cells).into_iter().map(<[_]>::as_flattened),
        );
        // The two ends may each have been taken for ids of another count.
        let counts = [own.id_of, next.id_of, own.id_of.or(next.id_of).and(Some(0))];
        let mut graphs =
            counts.into_iter().filter_map(|count| self.graph(own, &self.series[count?], &lists));
        let mut found = graphs.find(|it| !it.is_empty()).unwrap_or_default();
        let columns = self.columns_of(own.scope);
        if (columns[0] == own.column || own.id_of.is_some())
            && lists.iter().all(|list| distinct::PROPERTY.breach(&Rows::new(list, 2, 0)).is_none())
        {
            let are_points = columns.len() == 2 || (own.id_of.is_some() && next.id_of.is_some());
            let prior = if are_points { DISTINCT_POINTS } else { DISTINCT_PAIRS };
            let odds = odds_of(prior, 1.0, &lists, |it| {
                chance_to_differ(it.len() / 2, spread(it).powi(2))
            });
            found.push((distinct::PROPERTY.of(&[&own.formula, &next.formula]), odds));
        }
        Some(found)
    }

    fn graph(&self, own: &Series, count: &Series, lists: &[&[i128]]) -> Option<Found> {
        let (next, scope) = (&self.series[own.column + 1], &self.table.scopes[own.scope]);
        let rounds = self.table.rounds_of(count.scope, scope.parent);
        let rounds = rounds.filter(|_| !count.is_length && count.column < own.column)?;
        let shift = i128::from(own.low().min(next.low()) == 0);
        // An example with no edge has no list, and still has to keep the property.
        let mut edges = vec![Vec::new(); rounds.len()];
        for (run, list) in scope.rounds.chunk_by(|a, b| a.0 == b.0).zip(lists) {
            edges[run[0].0 as usize] = shifted(list, 1, shift);
        }
        let claim = |kind: &PropertyKind| -> Option<Claim> {
            let mut graphs = edges.iter().zip(&rounds);
            let holds = graphs.all(|(list, &round)| {
                kind.breach(&Rows::new(list, 2, count.values[round])).is_none()
            });
            holds.then(|| {
                kind.of(&[
                    &count.formula,
                    &own.formula.linear(1, shift),
                    &next.formula.linear(1, shift),
                ])
            })
        };
        if let Some(tree) =
            claim(&tree::PROPERTY).filter(|_| scope.counted_by == [count.column] || lists.len() > 3)
        {
            return Some(vec![(tree, NEARLY_CERTAIN)]);
        }
        // Two lists, or values below some limit, are seldom edges.
        if own.scope != next.scope || count.column > 0 && !count.is_size {
            return None;
        }
        let mut kinds = vec![(&simple::PROPERTY, SIMPLE), (&connected::PROPERTY, CONNECTED)];
        let is_ordered = own.values.iter().zip(&next.values).all(|(a, b)| a < b);
        kinds.extend((!is_ordered).then_some((&acyclic::PROPERTY, ACYCLIC)));
        let weight = lists.iter().filter(|it| it.len() > 2).count().min(1000) as i32;
        Some(
            kinds
                .into_iter()
                .filter_map(|(kind, prior)| Some((claim(kind)?, prior.after(weight))))
                .collect(),
        )
    }
}
