//! `sorted(a)`: no value is below the one before it.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, at};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "sorted",
    english: "{all} never decreases",
    chinese: "{all} 单调不降",
    check: Check::List(breach, breach),
    plan: Plan { is_sorted: true, ..Plan::NONE },
    cpp: r#"
inline bool is_sorted(const Numbers &cells, size_t, Number) { return std::is_sorted(cells.begin(), cells.end()); }
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    at(
        rows.cells.windows(2).position(|it| it[0] > it[1])? + 1,
        "a value is below the one before it",
    )
}
