//! `path(n, u, v)`: a tree in which no vertex has three edges.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, tree};
use crate::draw::Graph;

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "path",
    english: "The edges {ends} form a path on {n} vertices",
    chinese: "所有边 {ends} 构成一条 {n} 个点的链",
    check: Check::Graph(breach, breach),
    plan: Plan { shape: Some(Graph::Path), ..tree::PLAN },
    cpp: r#"
inline bool is_path(const Numbers &ends, size_t, Number size) { return is_tree(ends, 2, size) && highest_degree(ends) <= 2; }
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    tree::breach(rows).or_else(|| {
        let mut degrees = vec![0u8; rows.vertices.max(0) as usize + 1];
        let mut is_third = |end: T| {
            let degree = &mut degrees[end.into() as usize];
            *degree += 1;
            *degree > 2
        };
        let row = rows.edges().iter().position(|&[u, v]| is_third(u) | is_third(v))?;
        rows.at_edge(row, "is the third at a vertex")
    })
}
