//! `simple(n, u, v)`: no edge is a loop, and no two join the same vertices.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, first_repeat};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "simple",
    english: "The edges {ends} lie among {n} vertices, and none is a loop or comes twice",
    chinese: "所有边 {ends} 构成一张 {n} 个点的图，没有重边和自环",
    check: Check::Graph(breach, breach),
    plan: Plan { bars_loops: true, is_simple: true, ..Plan::NONE },
    cpp: r#"
inline bool is_simple(Numbers ends, size_t, Number size) {
    for (size_t edge = 0; edge < ends.size(); edge += 2) {
        if (ends[edge] == ends[edge + 1]) return false;
        if (ends[edge] > ends[edge + 1]) std::swap(ends[edge], ends[edge + 1]);
    }
    return is_within(ends, size) && is_distinct(ends, 2, 0);
}
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    let pairs = rows.edges().iter().map(|&[u, v]| (u.min(v), u.max(v)));
    rows.at_edge(first_repeat(pairs)?, "comes again")
}
