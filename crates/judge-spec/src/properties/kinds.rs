//! `kinds(a) <= 3` and `kinds(a) >= 2`: how many different values a list has, or letters a word.

use super::{Breach, Cell, Check, Parameter, Plan, PropertyKind, Role, Rows, at};
use crate::expr::Expr;
use crate::range::Range;
use crate::syntax::{Op, Relation};
use foldhash::HashSet;
use judge_base::dice::Dice;

pub static AT_MOST: PropertyKind = PropertyKind {
    name: "kinds_at_most",
    english: "{all} has at most {parameter} different values",
    chinese: "{all} 至多有 {parameter} 种不同的值",
    check: Check::List(too_many, too_many),
    plan: Plan {
        parameter: Some(Parameter {
            spelling: Some(("kinds", Relation::AtMost)),
            role: Role::Mender(merge),
            implies: |length, _, most| vec![[Expr::binary(Op::Min, length, Expr::Number(1)), most]],
        }),
        ..Plan::NONE
    },
    cpp: r#"
inline bool is_kinds_at_most(const Numbers &cells, size_t, Number, Number most) {
    return Number(std::set<Number>(cells.begin(), cells.end()).size()) <= most;
}
"#,
};

pub static AT_LEAST: PropertyKind = PropertyKind {
    name: "kinds_at_least",
    english: "{all} has at least {parameter} different values",
    chinese: "{all} 至少有 {parameter} 种不同的值",
    check: Check::List(too_few, too_few),
    plan: Plan {
        parameter: Some(Parameter {
            spelling: Some(("kinds", Relation::AtLeast)),
            role: Role::Mender(spread),
            implies: |length, letters, least| vec![[least.clone(), length], [least, letters]],
        }),
        ..Plan::NONE
    },
    cpp: r#"
inline bool is_kinds_at_least(const Numbers &cells, size_t, Number, Number least) {
    return !is_kinds_at_most(cells, 1, 0, least - 1);
}
"#,
};

fn too_many<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    let mut seen = HashSet::default();
    let row =
        rows.cells.iter().position(|it| seen.insert(it) && seen.len() as i128 > rows.parameter)?;
    at(row, &format!("there are {} different values", seen.len()))
}

fn too_few<T: Cell>(rows: &Rows<T>) -> Option<Breach> {
    let kinds = HashSet::from_iter(rows.cells).len();
    ((kinds as i128) < rows.parameter)
        .then(|| (None, format!("the number of different values is {kinds}")))
}

/// Once there are enough kinds, a new value gives way to an earlier one.
fn merge(values: &mut [i128], _: Range, most: i128, dice: &mut Dice) {
    let mut seen = HashSet::default();
    for place in 0..values.len() {
        if (seen.len() as i128) < most {
            seen.insert(values[place]);
        } else if !seen.contains(&values[place]) {
            values[place] = values[dice.below(place)];
        }
    }
}

/// While there are too few kinds, a repeated value gives way to the next one that is unused.
fn spread(values: &mut [i128], range: Range, least: i128, dice: &mut Dice) {
    let used = HashSet::from_iter(values.iter().copied());
    let start = values.first().copied().unwrap_or(range.low);
    let unused =
        (start..=range.high).chain((range.low..start).rev()).filter(|it| !used.contains(it));
    let mut seen = HashSet::default();
    let mut repeats = dice.permutation(values.len());
    repeats.retain(|&place| !seen.insert(values[place]));
    for (place, value) in
        repeats.into_iter().zip(unused).take((least - used.len() as i128).max(0) as usize)
    {
        values[place] = value;
    }
}
