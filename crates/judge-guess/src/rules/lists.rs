//! What whole lists keep: distinct values, an order, a sum, or being a kind of graph.

use super::{Miner, Series, posterior};
use crate::table::FILE;
use judge_spec::properties::*;

/// The chance that lists keep a property, from that of each. People like tidy samples, so it is
/// never below `floor` for one list.
fn chance_of<'a>(
    lists: impl IntoIterator<Item = &'a &'a [i128]>,
    floor: f64,
    each: impl Fn(&[i128]) -> f64,
) -> f64 {
    lists
        .into_iter()
        .map(|list| each(list).max(if list.len() > 40 { 0.01 } else { floor }))
        .product()
}

pub fn chance_to_differ(count: usize, variety: f64) -> f64 {
    (0..count.min(5000)).map(|taken| (1.0 - taken as f64 / variety).max(0.0)).product()
}

fn spread(list: &[i128]) -> f64 {
    (list.iter().max().unwrap_or(&0) - list.iter().min().unwrap_or(&0)) as f64 + 2.0
}

impl Miner<'_> {
    pub(super) fn list_rules(&mut self) {
        for id in 0..self.series.len() {
            let Series { scope, is_length, is_size, .. } = self.series[id];
            if scope != FILE && !self.table.scopes[scope].is_kind && !is_length && !is_size {
                self.one_column(id);
                self.sums(id);
                self.two_columns(id);
            }
        }
    }

    /// Rounds that hold lists of their own are tests or queries, and have no rule between them.
    fn holds_lists(&self, scope: usize) -> bool {
        self.table.scopes[1..].iter().any(|it| it.parent == scope)
    }

    fn one_column(&mut self, id: usize) {
        let own = &self.series[id];
        let (name, lists) = (own.name.clone(), self.table.lists(own.scope, &own.values));
        let all = |kind: &PropertyKind, sign: i128, shift: i128| {
            lists.iter().all(|list| {
                PropertyKind::breach(
                    kind,
                    &Vec::from_iter(list.iter().map(|it| sign * it + shift)),
                    1,
                    0,
                )
                .is_none()
            })
        };
        let is_alone = self.series.iter().filter(|it| it.scope == own.scope).count() == 1;
        let is_end_of_edge = !is_alone && own.id_of.is_some();
        let is_later_column = self.series[..id].iter().any(|it| it.scope == own.scope);
        let usual = if self.holds_lists(own.scope) || is_end_of_edge || is_later_column {
            0.05
        } else if self.table.scopes[own.scope].is_row {
            1.0
        } else if is_alone {
            0.4
        } else {
            0.2
        };
        let orders =
            |list: &[i128]| (1..=list.len().min(20)).map(|it| 1.0 / it as f64).product::<f64>();
        let in_order = chance_of(&lists, 0.2, orders);
        let differ = chance_of(&lists, 0.3, |list| {
            chance_to_differ(list.len(), spread(list)).max(
                if spread(list) > 2.0 * list.len() as f64 && list.len() < 40 { 0.7 } else { 0.0 },
            )
        });
        let whole = chance_of(&lists, 0.1, |list| chance_to_differ(list.len(), list.len() as f64));
        let is_distinct = all(&distinct::PROPERTY, 1, 0);
        let mut found = Vec::new();
        for (shift, shown) in [(0, name.clone()), (1, format!("{name} + 1"))] {
            found.extend(
                (own.scale == 0 && all(&permutation::PROPERTY, 1, shift))
                    .then(|| (format!("permutation({shown})"), posterior(0.4 * usual, whole))),
            );
        }
        // A list in order may have to start at the start, as a set of coins does.
        let starts_at_one = own.scale == 0 && lists.iter().all(|list| list[0] == 1);
        if starts_at_one && all(&increasing::PROPERTY, 1, 0) && !all(&permutation::PROPERTY, 1, 0) {
            let chance = 0.5f64.powi(lists.len().min(20) as i32);
            found.push((format!("min({name}) = 1"), posterior(0.08 * usual, chance)));
        }
        let distinct = posterior(0.2 * usual, differ);
        found.extend(is_distinct.then(|| (format!("distinct({name})"), distinct)));
        for (sign, shown, prior) in [(1, name.clone(), 0.12), (-1, format!("-{name}"), 0.02)] {
            let odds = posterior(prior * usual, in_order);
            found.extend(
                all(&sorted::PROPERTY, sign, 0).then(|| (format!("sorted({shown})"), odds)),
            );
            found.extend(
                all(&increasing::PROPERTY, sign, 0)
                    .then(|| (format!("increasing({shown})"), 0.7 * odds)),
            );
        }
        found.into_iter().for_each(|(text, odds)| self.add_other(text, odds));
    }

    fn sums(&mut self, id: usize) {
        let own = &self.series[id];
        let scope = &self.table.scopes[own.scope];
        let mut sums = vec![0; self.table.scopes[scope.parent].rounds.len()];
        own.values
            .iter()
            .zip(&scope.rounds)
            .for_each(|(value, round)| sums[round.0 as usize] += value);
        let (mut found, weight) = (Vec::new(), sums.len().min(100) as i32);
        for other in self.series[..id]
            .iter()
            .filter(|it| it.scope == scope.parent && it.scale == own.scale && !it.is_length)
        {
            let all = |holds: fn(&i128, &i128) -> bool| {
                sums.iter().zip(&other.values).all(|(sum, value)| holds(sum, value))
            };
            let is_near = sums
                .iter()
                .zip(&other.values)
                .all(|(sum, value)| 4 * sum.min(value) >= *sum.max(value));
            let (relation, odds) = match () {
                _ if all(i128::eq) => ("=", posterior(0.05, 0.1f64.powi(weight))),
                _ if !is_near || other.is_size || own.id_of == Some(other.column) => continue,
                _ if all(i128::le) => ("<=", posterior(0.05, 0.6f64.powi(weight))),
                _ if all(i128::ge) => (">=", posterior(0.05, 0.7f64.powi(weight))),
                _ => continue,
            };
            found.push((format!("sum({}) {relation} {}", own.name, other.name), odds));
        }
        found.into_iter().for_each(|(text, odds)| self.add_other(text, odds));
    }

    /// A column and the next, as edges or as points.
    fn two_columns(&mut self, id: usize) {
        let own = &self.series[id];
        let is_beside = |next: &&Series| {
            (next.scope == own.scope || self.table.are_twins(next.scope, own.scope))
                && !next.is_length
                && !next.is_size
        };
        let Some(next) =
            self.series.get(id + 1).filter(is_beside).filter(|_| !self.holds_lists(own.scope))
        else {
            return;
        };
        let cells = Vec::from_iter(own.values.iter().zip(&next.values).map(|(a, b)| [*a, *b]));
        let lists = Vec::from_iter(
            self.table.lists(own.scope, &cells).into_iter().map(<[_]>::as_flattened),
        );
        let names = format!("{}, {}", own.name, next.name);
        let is_pair = self.series.iter().filter(|it| it.scope == own.scope).count() == 2;
        let mut found = Vec::new();
        // The two ends may each have been taken for ids of another count.
        let bounds = [own.id_of, next.id_of, Some(0)]
            .into_iter()
            .flatten()
            .filter(|_| own.id_of.or(next.id_of).is_some());
        let mut graphs = bounds
            .filter_map(|vertices| self.graph(id, vertices, &lists))
            .filter(|it| !it.is_empty());
        found.extend(graphs.next().into_iter().flatten());
        let is_first = self.series.iter().position(|it| it.scope == own.scope) == Some(id);
        if lists.iter().all(|list| PropertyKind::breach(&distinct::PROPERTY, list, 2, 0).is_none())
            && (is_first || own.id_of.is_some())
        {
            let chance = chance_of(&lists, 0.5, |list| {
                chance_to_differ(list.len() / 2, spread(list).powi(2))
            });
            let prior =
                if is_pair || (own.id_of.is_some() && next.id_of.is_some()) { 0.2 } else { 0.06 };
            found.push((format!("distinct({names})"), posterior(prior, chance)));
        }
        found.into_iter().for_each(|(text, odds)| self.add_other(text, odds));
    }

    fn graph(&self, id: usize, vertices: usize, lists: &[&[i128]]) -> Option<Vec<(String, f64)>> {
        let (own, next, count) = (&self.series[id], &self.series[id + 1], &self.series[vertices]);
        let scope = &self.table.scopes[own.scope];
        let rounds = self
            .table
            .rounds_of(count.scope, scope.parent)
            .filter(|_| !count.is_length && vertices < id)?;
        let shift = i128::from(own.low().min(next.low()) == 0);
        // An example with no edge has no list, and still has to keep the property.
        let mut edges = vec![&[][..]; rounds.len()];
        scope
            .rounds
            .chunk_by(|a, b| a.0 == b.0)
            .zip(lists)
            .for_each(|(run, list)| edges[run[0].0 as usize] = list);
        let all = |kind| {
            let mut graphs = edges.iter().zip(&rounds);
            graphs.all(|(list, &round)| {
                PropertyKind::breach(
                    kind,
                    &Vec::from_iter(list.iter().map(|it| it + shift)),
                    2,
                    count.values[round],
                )
                .is_none()
            })
        };
        let plus = if shift == 1 { " + 1" } else { "" };
        let rule = |name: &str, odds| {
            (format!("{name}({}, {}{plus}, {}{plus})", count.name, own.name, next.name), odds)
        };
        let by_chance =
            |each: f64| chance_of(lists, 0.0, |list| if list.len() > 2 { each } else { 1.0 });
        let is_sized_as_tree = scope.counted_by == [vertices];
        if all(&tree::PROPERTY) && (is_sized_as_tree || lists.len() > 3) {
            return Some(vec![rule("tree", 0.99)]);
        }
        // Two lists, or values below some limit, are seldom edges.
        if own.scope != next.scope || vertices > 0 && !count.is_size {
            return None;
        }
        let is_ordered = own.values.iter().zip(&next.values).all(|(a, b)| a < b);
        let properties = [
            (&simple::PROPERTY, "simple", 0.5, 0.75),
            (&connected::PROPERTY, "connected", 0.25, 0.7),
            (&acyclic::PROPERTY, "acyclic", if is_ordered { 0.0 } else { 0.08 }, 0.5),
        ];
        Some(
            properties
                .into_iter()
                .filter(|it| all(it.0))
                .map(|(_, name, prior, each)| rule(name, posterior(prior, by_chance(each))))
                .collect(),
        )
    }
}
