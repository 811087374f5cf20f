//! `reachable(n, u, v, s)`: the edges run from `u` to `v`, and lead from `s` to every vertex.

use super::{Breach, Cell, Check, Parameter, Plan, PropertyKind, Role, Rows};
use crate::expr::Expr;

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "reachable",
    english: "The directed edges {ends} lead from {parameter} to all {n} vertices",
    chinese: "从 {parameter} 出发，沿有向边 {ends} 可以到达全部 {n} 个点",
    check: Check::Graph(breach, breach),
    plan: Plan {
        is_connected: true,
        is_directed: true,
        parameter: Some(Parameter { spelling: None, role: Role::Root, implies }),
        ..Plan::NONE
    },
    cpp: r#"
inline bool is_reachable(const Numbers &ends, size_t, Number size, Number root) {
    std::map<Number, Numbers> leaving;
    for (size_t edge = 0; edge < ends.size(); edge += 2) leaving[ends[edge]].push_back(ends[edge + 1]);
    std::set<Number> reached = {root};
    Numbers queue = {root};
    for (size_t next = 0; next < queue.size(); next++) {
        for (Number to : leaving[queue[next]]) {
            if (reached.insert(to).second) queue.push_back(to);
        }
    }
    return is_within(ends, size) && is_within({root}, size) && Number(queue.size()) == size;
}
"#,
};

fn implies(_: Expr, vertices: Expr, root: Expr) -> Vec<[Expr; 2]> {
    vec![[Expr::Number(1), root.clone()], [root, vertices]]
}

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    let Rows { vertices, parameter: root, .. } = *rows;
    // This also bounds the memory below.
    if vertices > rows.edges().len() as i128 + 1 || !(1..=vertices).contains(&root) {
        return Some((None, format!("the edges cannot lead from {root} to {vertices} vertices")));
    }
    let mut leaving = vec![Vec::new(); vertices as usize + 1];
    for edge in rows.edges() {
        let [from, to] = edge.map(|end| end.into() as usize);
        leaving[from].push(to);
    }
    let mut is_reached = vec![false; leaving.len()];
    let mut open = vec![root as usize];
    while let Some(vertex) = open.pop() {
        is_reached[vertex] = true;
        open.append(&mut leaving[vertex]);
    }
    let missed = (1..is_reached.len()).find(|&it| !is_reached[it])?;
    Some((None, format!("no path leads from {root} to {missed}")))
}
