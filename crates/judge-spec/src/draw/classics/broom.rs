//! Trees that are as deep as can be from the first vertex, where most searches start.

use super::{Classic, Edge, Maker};
use judge_base::dice::Dice;

pub static PATH: Classic = Classic {
    name: "plain-path",
    about: "a path from the first vertex",
    maker: Maker::Edges(path),
};
pub static BROOM: Classic =
    Classic { name: "broom", about: "a path that ends in a star", maker: Maker::Edges(broom) };

fn with_handle(dice: &mut Dice, vertices: i128, handle: i128) -> Vec<Edge> {
    let edge = |vertex: i128| Edge {
        ends: [handle.min(vertex - 1), vertex],
        weight: dice.between(900, 1000) as f64 / 1000.0,
    };
    (2..=vertices).map(edge).collect()
}

fn path(dice: &mut Dice, vertices: i128, _: usize) -> Vec<Edge> {
    with_handle(dice, vertices, vertices)
}

fn broom(dice: &mut Dice, vertices: i128, _: usize) -> Vec<Edge> {
    with_handle(dice, vertices, vertices / 2)
}
