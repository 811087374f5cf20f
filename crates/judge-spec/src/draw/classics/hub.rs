//! Many ways from the first vertex to a hub, each found later and shorter than the last, and many edges
//! out of the hub. A search that goes on from a vertex each time it improves does the product of the two.

use super::{Classic, Edge, Maker};
use judge_base::dice::Dice;

pub static FUNNEL: Classic =
    Classic { name: "funnel", about: "ever shorter ways into a hub", maker: Maker::Edges(funnel) };

fn funnel(_: &mut Dice, vertices: i128, length: usize) -> Vec<Edge> {
    let ways = (vertices / 2).min(length as i128 - vertices + 2).max(1);
    let hub = ways + 2;
    let share = |vertex: i128| (vertex - 1) as f64 / ways as f64;
    let into_hub = |it| Edge { ends: [it, hub], weight: 1.0 - 0.9 * share(it) };
    let outwards = (2..hub).map(|it| Edge { ends: [1, it], weight: 0.04 * share(it) });
    let leaves = (hub + 1..=vertices).map(|it| Edge { ends: [hub, it], weight: 1.0 });
    outwards.chain(leaves).chain((2..hub).map(into_hub)).collect()
}
