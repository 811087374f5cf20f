//! `increasing(a)`: each value is above the one before it.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, at};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "increasing",
    english: "{all} strictly increases",
    chinese: "{all} 严格递增",
    check: Check::List(breach, breach),
    plan: Plan { is_sorted: true, bars_repeats: true, ..Plan::NONE },
    cpp: r#"
inline bool is_increasing(const Numbers &cells, size_t, Number) { return is_sorted(cells, 1, 0) && is_distinct(cells, 1, 0); }
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    at(
        rows.cells.windows(2).position(|it| it[0] >= it[1])? + 1,
        "a value is not above the one before it",
    )
}
