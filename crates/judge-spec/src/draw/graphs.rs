//! Grows the edges of a graph. Each runs from an earlier vertex to a later one, so there is no
//! directed cycle, and only then are vertices renamed and edges shuffled.

use super::Drawer;
use super::plans::Remedy;
use super::style::{Graph, Order};
use crate::model::*;
use crate::properties::{Plan, PropertyKind};
use crate::range::Range;
use foldhash::HashSet;
use judge_base::dice::Dice;

/// The parent of each vertex after the first.
fn parent(shape: Graph, vertex: i64, vertices: i64, dice: &mut Dice) -> i64 {
    let mut earlier = |from: i64, to: i64| dice.between(from.max(1).into(), to.into()) as i64;
    match shape {
        Graph::Random => earlier(1, vertex - 1),
        Graph::Path => vertex - 1,
        Graph::Star => 1,
        Graph::Caterpillar if 2 * vertex <= vertices + 2 => vertex - 1,
        Graph::Caterpillar => earlier(1, vertices / 2 + 1),
        Graph::Binary => vertex / 2,
        Graph::Deep => earlier(vertex - 3, vertex - 1),
    }
}

fn add_edges(
    edges: &mut Vec<[i64; 2]>,
    vertices: i64,
    length: usize,
    is_simple: bool,
    dice: &mut Dice,
) {
    let mut taken =
        if is_simple { HashSet::from_iter(edges.iter().copied()) } else { HashSet::default() };
    if is_simple && i128::from(vertices) * i128::from(vertices - 1) <= 4 * length as i128 {
        let all = (1..=vertices).flat_map(|later| (1..later).map(move |earlier| [earlier, later]));
        let mut free = Vec::from_iter(all.filter(|edge| !taken.contains(edge)));
        dice.shuffle(&mut free);
        return edges.extend(free.into_iter().take(length - edges.len()));
    }
    while edges.len() < length {
        let [u, v] =
            [vertices, (vertices - 1).max(1)].map(|most| dice.between(1, most.into()) as i64);
        let edge = if v < u { [v, u] } else { [u, (v + 1).min(vertices)] };
        if !is_simple || taken.insert(edge) {
            edges.push(edge);
        }
    }
}

impl Drawer<'_> {
    pub(super) fn edges(
        &mut self,
        property: &Property,
        kinds: &[&PropertyKind],
        length: usize,
    ) -> Option<(Vec<i128>, Remedy)> {
        let (model, ends) = (self.model, &property.columns[0]);
        let vertices = i64::try_from(property.vertices.as_ref()?.range(&self.ranges).low)
            .ok()
            .filter(|&it| it > 0)?;
        let has = |wanted: fn(&Plan) -> bool| kinds.iter().any(|kind| wanted(&kind.plan));
        let habit = self.habits[ends[0]];
        let shape = kinds.iter().find_map(|kind| kind.plan.shape).unwrap_or(habit.graph);
        let is_joined = has(|it| it.is_connected);
        let grown =
            if is_joined || shape != Graph::Random { vertices.min(length as i64 + 1) } else { 1 };
        let mut edges = Vec::from_iter(
            (2..=grown).map(|vertex| [parent(shape, vertex, grown, &mut self.dice), vertex]),
        );
        if edges.len() < length {
            add_edges(&mut edges, vertices, length, has(|it| it.is_simple), &mut self.dice);
        }
        if edges.len() < length {
            return None;
        }
        if matches!(kinds, [only] if !only.plan.bars_loops) && habit.order == Order::Periodic {
            edges[grown as usize - 1..].iter_mut().step_by(2).for_each(|edge| edge[1] = edge[0]);
        }

        // A rule such as `u < v` allows one direction only, and one on places fixes the order.
        let order = model.scopes[property.list].orders[0];
        let [may_rise, may_fall] = [[1, 2], [2, 1]].map(|values| {
            self.probe(
                &[0, 1].map(|end| (ends[end], Range::point(values[end]))),
                order,
                property.list,
            )
            .is_ok()
        });
        let index = model.scopes[property.list].index;
        let follows_places = model.scopes[property.list]
            .inner_rules
            .iter()
            .any(|&it| model.rules[it].slots().contains(&index));
        let is_directed = has(|it| it.is_directed);
        let keeps_names =
            follows_places || (is_directed && may_rise != may_fall) || habit.order == Order::Rising;
        if !keeps_names && vertices <= 4 * length as i64 + 16 {
            let mut names = Vec::from_iter(1..=vertices);
            self.dice.shuffle(&mut names);
            edges.iter_mut().for_each(|edge| *edge = edge.map(|end| names[end as usize - 1]));
        }
        if !follows_places && habit.order != Order::Rising {
            self.dice.shuffle(&mut edges);
        }
        for edge in &mut edges {
            let is_turned = match () {
                _ if may_rise != may_fall => (edge[0] < edge[1]) != may_rise,
                _ => !is_directed && !keeps_names && self.dice.one_in(2),
            };
            edge.rotate_left(usize::from(is_turned));
        }
        let cells = edges.as_flattened().iter().map(|&end| end.into()).collect();
        Some((cells, if is_directed { Remedy::None } else { Remedy::TurnRound }))
    }
}
