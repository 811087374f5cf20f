//! `star(n, u, v)`: a tree in which one vertex has every edge.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, tree};
use crate::draw::Graph;

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "star",
    english: "The edges {ends} form a star on {n} vertices",
    chinese: "所有边 {ends} 构成一个 {n} 个点的菊花图",
    check: Check::Graph(breach, breach),
    plan: Plan { shape: Some(Graph::Star), ..tree::PLAN },
    cpp: r#"
inline bool is_star(const Numbers &ends, size_t, Number size) { return is_tree(ends, 2, size) && highest_degree(ends) == ends.size() / 2; }
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    tree::breach(rows).or_else(|| {
        let edges = rows.edges();
        let [first, second] =
            edges.first()?.map(|centre| edges.iter().position(|edge| !edge.contains(&centre)));
        rows.at_edge(first?.max(second?), "misses the centre")
    })
}
