//! `connected(n, u, v)`: the edges join all the vertices.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "connected",
    english: "The edges {ends} connect all {n} vertices",
    chinese: "所有边 {ends} 使 {n} 个点连通",
    check: Check::Graph(breach, breach),
    plan: Plan { is_connected: true, ..Plan::NONE },
    cpp: r#"
inline bool is_connected(const Numbers &ends, size_t, Number size) {
    if (!is_within(ends, size) || size > Number(ends.size() / 2 + 1)) return false;
    std::vector<size_t> leaders(greatest(size, 0) + 1);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](size_t vertex) {
        while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
        return vertex;
    };
    for (size_t edge = 0; edge < ends.size(); edge += 2) {
        const size_t u = leader(ends[edge]), v = leader(ends[edge + 1]);
        leaders[std::max(u, v)] = std::min(u, v);
        size -= u != v;
    }
    return size <= 1;
}
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    join(rows, true)
}

pub(super) fn join<T: Cell>(rows: &Rows<T>, allows_cycles: bool) -> Option<Breach> {
    let (edges, vertices) = (rows.edges(), rows.vertices);
    // This also bounds the memory below.
    if vertices > edges.len() as i128 + 1 {
        return Some((None, format!("there are too few edges to join {vertices} vertices")));
    }
    let (mut leaders, mut parts) = (Vec::from_iter(0..=vertices.max(0) as u32), vertices);
    for (row, edge) in edges.iter().enumerate() {
        let [u, v] = edge.map(|end| leader(&mut leaders, end.into() as u32));
        if u == v && !allows_cycles {
            return rows.at_edge(row, "closes a cycle");
        }
        leaders[u.max(v) as usize] = u.min(v);
        parts -= i128::from(u != v);
    }
    (parts > 1).then(|| (None, format!("the graph has {parts} parts")))
}

fn leader(leaders: &mut [u32], mut vertex: u32) -> u32 {
    while leaders[vertex as usize] != vertex {
        leaders[vertex as usize] = leaders[leaders[vertex as usize] as usize];
        vertex = leaders[vertex as usize];
    }
    vertex
}
