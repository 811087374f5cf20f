//! `tree(n, u, v)`: the edges join all the vertices, and close no cycle.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, connected};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "tree",
    english: "The edges {ends} form a tree on {n} vertices",
    chinese: "所有边 {ends} 构成一棵 {n} 个点的树",
    check: Check::Graph(breach, breach),
    plan: PLAN,
    cpp: r#"
inline bool is_tree(const Numbers &ends, size_t, Number size) {
    return is_connected(ends, 2, size) && Number(ends.size() / 2) == greatest(size - 1, 0);
}
"#,
};

pub(super) const PLAN: Plan =
    Plan { is_connected: true, bars_loops: true, is_tree: true, ..Plan::NONE };

pub(super) fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    connected::join(rows, false)
}
