//! Grows the edges of a graph. Each runs from an earlier vertex to a later one, so there is no
//! directed cycle, and only then are vertices renamed and edges shuffled.

use super::Drawer;
use super::plans::Remedy;
use super::style::{Graph, Order};
use crate::model::*;
use crate::properties::{Plan, PropertyKind, Role};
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

/// The least and the greatest degree of a vertex.
#[derive(Clone, Copy)]
struct Degrees {
    least: usize,
    most: usize,
}

/// Moves edges of the grown tree off the vertices that have too many, and adds the other edges.
fn keep_degrees(
    edges: &mut Vec<[i64; 2]>,
    vertices: i64,
    length: usize,
    allowed: Degrees,
    dice: &mut Dice,
) {
    // Far more vertices than the edges have ends would only take room.
    let mut degrees = vec![0; (vertices as usize).min(2 * length + 2) + 1];
    for [parent, vertex] in edges.iter_mut() {
        if degrees[*parent as usize] >= allowed.most {
            *parent = *vertex - 1;
        }
        [*parent, *vertex].iter().for_each(|&end| degrees[end as usize] += 1);
    }
    let (grown, mut taken) = (edges.len(), HashSet::from_iter(edges.iter().copied()));
    let mut needy = Vec::from_iter(1..degrees.len());
    let mut open = needy.clone();
    for _ in 0..20 * length + 100 {
        if edges.len() >= length {
            return;
        }
        let mut take = |pool: &mut Vec<usize>, below: usize| loop {
            let place = dice.below(pool.len());
            match *pool.get(place)? {
                vertex if degrees[vertex] < below => return Some(vertex),
                _ => pool.swap_remove(place),
            };
        };
        let ends = [(); 2]
            .map(|()| take(&mut needy, allowed.least).or_else(|| take(&mut open, allowed.most)));
        let [Some(u), Some(mut v)] = ends else { return };
        if u == v {
            v = take(&mut open, allowed.most).unwrap_or(v);
        }
        let edge = [u.min(v) as i64, u.max(v) as i64];
        if u != v && taken.insert(edge) {
            edges.push(edge);
            [u, v].iter().for_each(|&end| degrees[end] += 1);
        } else if edges.len() > grown && dice.one_in(4) {
            // The last vertices with room may be joined already, so some other edge makes way.
            let freed = edges.swap_remove(grown + dice.below(edges.len() - grown));
            taken.remove(&freed);
            for end in freed.map(|it| it as usize) {
                degrees[end] -= 1;
                open.push(end);
                needy.push(end);
            }
        }
    }
}

impl Drawer<'_> {
    pub(super) fn edges(
        &mut self,
        property: &Property,
        kinds: &[&PropertyKind],
        roles: &[(Role, i128)],
        length: usize,
    ) -> Option<(Vec<i128>, Remedy)> {
        let vertices = i64::try_from(property.vertices.as_ref()?.range(&self.ranges).low)
            .ok()
            .filter(|&it| it > 0)?;
        let has = |wanted: fn(&Plan) -> bool| kinds.iter().any(|kind| wanted(&kind.plan));
        let habit = self.habits[property.columns[0][0]];
        let shape = kinds.iter().find_map(|kind| kind.plan.shape).unwrap_or(habit.graph);
        let is_joined = has(|it| it.is_connected);
        let (mut root, mut degrees) = (None, None);
        for &(role, parameter) in roles {
            let any = Degrees { least: 0, most: usize::MAX };
            match role {
                Role::Root => root = Some(parameter as i64),
                Role::LeastDegree => degrees.get_or_insert(any).least = parameter.max(0) as usize,
                Role::MostDegree => degrees.get_or_insert(any).most = parameter.max(0) as usize,
                Role::Mender(_) => {}
            }
        }
        let has_shape =
            shape != Graph::Random && degrees.is_none_or(|it| it.least == 0 && it.most > 1);
        let grown = if is_joined || has_shape { vertices.min(length as i64 + 1) } else { 1 };
        let mut edges = Vec::from_iter(
            (2..=grown).map(|vertex| [parent(shape, vertex, grown, &mut self.dice), vertex]),
        );
        if let Some(degrees) = degrees {
            keep_degrees(&mut edges, vertices, length, degrees, &mut self.dice);
        } else if edges.len() < length {
            add_edges(&mut edges, vertices, length, has(|it| it.is_simple), &mut self.dice);
        }
        if edges.len() < length {
            return None;
        }
        let others = &mut edges[grown as usize - 1..];
        let may_loop = matches!(kinds, [only] if !only.plan.bars_loops) && degrees.is_none();
        if may_loop && habit.order == Order::Periodic {
            others.iter_mut().step_by(2).for_each(|edge| edge[1] = edge[0]);
        }
        if root.is_some() && !has(|it| it.is_directed && it.bars_loops) {
            others.iter_mut().for_each(|edge| edge.rotate_left(self.dice.below(2)));
        }
        self.arrange(&mut edges, property, vertices, root, has(|it| it.is_directed));
        let cells = edges.as_flattened().iter().map(|&end| end.into()).collect();
        Some((cells, if has(|it| it.is_directed) { Remedy::None } else { Remedy::TurnRound }))
    }

    /// Renames the vertices, so that the first becomes any `root`. Then shuffles and turns the edges.
    fn arrange(
        &mut self,
        edges: &mut [[i64; 2]],
        property: &Property,
        vertices: i64,
        root: Option<i64>,
        is_directed: bool,
    ) {
        let (model, ends) = (self.model, &property.columns[0]);
        let habit = self.habits[ends[0]];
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
        let keeps_names =
            follows_places || (is_directed && may_rise != may_fall) || habit.order == Order::Rising;
        let mut first = 1;
        if !keeps_names && vertices <= 4 * edges.len() as i64 + 16 {
            let mut names = Vec::from_iter(1..=vertices);
            self.dice.shuffle(&mut names);
            edges.iter_mut().for_each(|edge| *edge = edge.map(|end| names[end as usize - 1]));
            first = names[0];
        }
        if let Some(root) = root {
            let swapped =
                edges.as_flattened_mut().iter_mut().filter(|end| [first, root].contains(end));
            swapped.for_each(|end| *end = first + root - *end);
        }
        if !follows_places && habit.order != Order::Rising {
            self.dice.shuffle(edges);
        }
        for edge in edges {
            let is_turned = match () {
                _ if may_rise != may_fall => (edge[0] < edge[1]) != may_rise,
                _ => !is_directed && !keeps_names && self.dice.one_in(2),
            };
            edge.rotate_left(usize::from(is_turned));
        }
    }
}
