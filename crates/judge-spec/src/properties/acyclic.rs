//! `acyclic(n, u, v)`: the edges run from `u` to `v`, and close no cycle.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "acyclic",
    english: "The directed edges {ends} among {n} vertices form no cycle",
    chinese: "所有有向边 {ends} 构成一张 {n} 个点的无环图",
    check: Check::Graph(breach, breach),
    plan: Plan { bars_loops: true, is_directed: true, ..Plan::NONE },
    cpp: r#"
// Vertices that nothing enters are taken away, until no edge is left.
inline bool is_acyclic(const Numbers &ends, size_t, Number size) {
    std::map<Number, Numbers> leaving;
    std::map<Number, size_t> entering;
    for (size_t edge = 0; edge < ends.size(); edge += 2) {
        leaving[ends[edge]].push_back(ends[edge + 1]);
        entering[ends[edge + 1]]++;
    }
    Numbers ready;
    for (const auto &vertex : leaving) {
        if (!entering.count(vertex.first)) ready.push_back(vertex.first);
    }
    size_t removed = 0;
    for (size_t next = 0; next < ready.size(); next++) {
        for (Number to : leaving[ready[next]]) {
            removed++;
            if (--entering[to] == 0) ready.push_back(to);
        }
    }
    return is_within(ends, size) && 2 * removed == ends.size();
}
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    rows.at_edge(edge_on_cycle(rows.edges())?, "lies on a cycle")
}

/// By a search in depth. Vertices are ranked first, as few of them may have edges.
fn edge_on_cycle<T: Cell>(edges: &[[T; 2]]) -> Option<usize> {
    let mut names = edges.as_flattened().to_vec();
    names.sort_unstable();
    names.dedup();
    let mut leaving = vec![Vec::new(); names.len()];
    for (row, edge) in edges.iter().enumerate() {
        let [from, to] = edge.map(|end| names.partition_point(|&it| it < end));
        leaving[from].push((to, row));
    }
    let mut is_open = vec![false; names.len()];
    for start in 0..names.len() {
        let mut stack = vec![start];
        while let Some(&vertex) = stack.last() {
            let next = leaving[vertex].pop();
            is_open[vertex] = next.is_some();
            match next {
                Some((to, row)) if is_open[to] => return Some(row),
                Some((to, _)) => stack.push(to),
                None => _ = stack.pop(),
            }
        }
    }
    None
}
