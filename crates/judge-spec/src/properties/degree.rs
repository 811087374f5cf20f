//! `degree(n, u, v) <= 3` and `degree(n, u, v) >= 1`: how many ends of edges each vertex has.

use super::{Breach, Cell, Check, Parameter, Plan, PropertyKind, Role, Rows, at};
use crate::expr::Expr;
use crate::syntax::{Op, Relation};
use foldhash::HashMap;

pub static AT_MOST: PropertyKind = PropertyKind {
    name: "degree_at_most",
    english: "Each of the {n} vertices has at most {parameter} of the edges {ends}",
    chinese: "在边 {ends} 构成的 {n} 个点的图中，每个点的度数不超过 {parameter}",
    check: Check::Graph(too_many, too_many),
    plan: plan(Relation::AtMost, Role::MostDegree, |edges, vertices, most| {
        vec![ends(edges, vertices, most)]
    }),
    cpp: r#"
inline bool is_degree_at_most(const Numbers &ends, size_t, Number size, Number most) {
    std::map<Number, Number> degrees;
    return is_within(ends, size) && std::all_of(ends.begin(), ends.end(), [&](Number end) { return ++degrees[end] <= most; });
}
"#,
};

pub static AT_LEAST: PropertyKind = PropertyKind {
    name: "degree_at_least",
    english: "Each of the {n} vertices has at least {parameter} of the edges {ends}",
    chinese: "在边 {ends} 构成的 {n} 个点的图中，每个点的度数至少为 {parameter}",
    check: Check::Graph(too_few, too_few),
    plan: plan(Relation::AtLeast, Role::LeastDegree, |edges, vertices, least| {
        let [all, needed] = ends(edges, vertices, least);
        vec![[needed, all]]
    }),
    cpp: r#"
inline bool is_degree_at_least(const Numbers &ends, size_t, Number size, Number least) {
    std::map<Number, Number> degrees;
    Number full = 0;
    for (Number end : ends) full += ++degrees[end] == least;
    return is_within(ends, size) && (least <= 0 || full >= size);
}
"#,
};

const fn plan(
    relation: Relation,
    role: Role,
    implies: fn(Expr, Expr, Expr) -> Vec<[Expr; 2]>,
) -> Plan {
    Plan {
        parameter: Some(Parameter { spelling: Some(("degree", relation)), role, implies }),
        ..Plan::NONE
    }
}

/// How many ends the edges have, and how many the vertices would have at this degree.
fn ends(edges: Expr, vertices: Expr, degree: Expr) -> [Expr; 2] {
    [
        Expr::binary(Op::Multiply, edges, Expr::Number(2)),
        Expr::binary(Op::Multiply, vertices, degree),
    ]
}

fn too_many<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    let mut degrees = HashMap::<T, i128>::default();
    for (place, &end) in rows.cells.iter().enumerate() {
        let degree = degrees.entry(end).or_default();
        *degree += 1;
        if *degree > rows.parameter {
            return at(place / 2, &format!("the vertex {end} comes to the degree {degree}"));
        }
    }
    None
}

fn too_few<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    let mut degrees = HashMap::<i128, i128>::default();
    rows.cells.iter().for_each(|&end| *degrees.entry(end.into()).or_default() += 1);
    let degree = |vertex: i128| degrees.get(&vertex).copied().unwrap_or(0);
    let mut vertices = (1..=rows.vertices).take_while(|_| rows.parameter > 0);
    let vertex = vertices.find(|&it| degree(it) < rows.parameter)?;
    Some((None, format!("the vertex {vertex} has the degree {}", degree(vertex))))
}
