//! `permutation(p)`: each of 1 to the length comes once.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, at, distinct};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "permutation",
    english: "The {all} form a permutation",
    chinese: "{all} 构成一个排列",
    check: Check::List(breach, breach),
    plan: Plan { bars_repeats: true, has_every_value: true, ..Plan::NONE },
    cpp: r#"
inline bool is_permutation(const Numbers &cells, size_t, Number) { return is_within(cells, cells.size()) && is_distinct(cells, 1, 0); }
"#,
};

fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    let length = rows.cells.len();
    match rows.cells.iter().position(|&it| !(1..=length as i128).contains(&it.into())) {
        Some(row) => at(row, &format!("a value is outside 1 to {length}")),
        None => distinct::breach(rows),
    }
}
