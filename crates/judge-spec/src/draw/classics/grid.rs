//! Grids with light rungs and heavy rails of random weights. A search for shortest paths that goes by a
//! queue finds a slightly better way into each row again and again.

use super::{Classic, Edge, Maker};
use judge_base::dice::Dice;

pub static NARROW: Classic = Classic {
    name: "ladder",
    about: "a narrow grid with light rungs",
    maker: Maker::Edges(narrow),
};
pub static BOTH_WAYS: Classic = Classic {
    name: "two-way-ladder",
    about: "a narrow grid with light rungs both ways",
    maker: Maker::Arcs(both_ways),
};
pub static SQUARE: Classic =
    Classic { name: "grid", about: "a square grid with light rungs", maker: Maker::Edges(square) };

fn grid(dice: &mut Dice, vertices: i128, width: i128) -> Vec<Edge> {
    let rungs = (1..vertices)
        .filter(|it| it % width != 0)
        .map(|it| Edge { ends: [it, it + 1], weight: 0.0 });
    let mut rails = Vec::from_iter(1..=vertices - width);
    // The first rail alone joins the rows.
    rails.sort_by_key(|it| it % width != 1);
    let rail = |it| Edge {
        ends: [it, it + width],
        weight: dice.between(0, 1 << 20) as f64 / f64::from(1 << 20),
    };
    rungs.chain(rails.into_iter().map(rail)).collect()
}

fn narrow(dice: &mut Dice, vertices: i128, _: usize) -> Vec<Edge> {
    let width = dice.between(6, 12).min(vertices / 2);
    grid(dice, vertices, width)
}

fn square(dice: &mut Dice, vertices: i128, _: usize) -> Vec<Edge> {
    grid(dice, vertices, vertices.isqrt())
}

/// For a directed graph. The vertices that its edges do not suffice for hang from the first.
fn both_ways(dice: &mut Dice, vertices: i128, length: usize) -> Vec<Edge> {
    let inner = ((length as i128 - vertices) / 2).clamp(4, vertices);
    let mut edges =
        Vec::from_iter((inner + 1..=vertices).map(|it| Edge { ends: [1, it], weight: 1.0 }));
    let grid = narrow(dice, inner, length);
    let rungs = grid.iter().filter(|it| it.ends[1] == it.ends[0] + 1);
    let backwards = Vec::from_iter(rungs.map(|it| Edge { ends: [it.ends[1], it.ends[0]], ..*it }));
    edges.extend(grid.into_iter().chain(backwards));
    edges
}
