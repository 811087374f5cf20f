//! `distinct(a)` and `distinct(x, y)`: no row comes twice.

use super::{Breach, Cell, Check, Plan, PropertyKind, Rows, at, first_repeat};

pub static PROPERTY: PropertyKind = PropertyKind {
    name: "distinct",
    english: "All {all} are different",
    chinese: "{all} 两两不同",
    check: Check::Rows(breach, breach),
    plan: Plan { bars_repeats: true, ..Plan::NONE },
    cpp: r#"
inline bool is_distinct(const Numbers &cells, size_t width, Number) {
    std::vector<Numbers::const_iterator> rows;
    for (auto row = cells.begin(); row != cells.end(); row += width) rows.push_back(row);
    const auto is_before = [&](Numbers::const_iterator a, Numbers::const_iterator b) {
        return std::lexicographical_compare(a, a + width, b, b + width);
    };
    std::sort(rows.begin(), rows.end(), is_before);
    for (size_t row = 1; row < rows.size(); row++) {
        if (!is_before(rows[row - 1], rows[row])) return false;
    }
    return true;
}
"#,
};

pub(super) fn breach<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    at(first_repeat(rows.cells.chunks(rows.width))?, "a value comes again")
}
