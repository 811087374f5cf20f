//! Expressions over slots: their value, the range that they may have, and what a range for the
//! result says of the slots. Real numbers are integers here, counted in their last decimal.

use crate::range::{self, ENDLESS, Range};
use crate::syntax::Op;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i128),
    Slot(usize),
    Abs(Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
}

/// `None` if it is undefined or too large.
fn apply(op: Op, a: i128, b: i128) -> Option<i128> {
    let value = match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => range::times(a, b),
        Op::Divide => (b != 0).then(|| range::floor_divide(a, b))?,
        Op::Remainder => a.checked_rem_euclid(b)?,
        Op::Power => (b >= 0).then(|| range::power(a, b))?,
        Op::Min | Op::Either => a.min(b),
        Op::Max => a.max(b),
        Op::Matches => i128::from(a == b),
        Op::Gcd => gcd(a.abs(), b.abs()),
    };
    (value.abs() < ENDLESS).then_some(value)
}

impl Op {
    /// `None` if it is undefined or too large.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        apply(self, a, b)
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn combine(op: Op, a: Range, b: Range) -> Range {
    match op {
        _ if a.is_empty() || b.is_empty() => Range::EMPTY,
        Op::Add => a.plus(b),
        Op::Subtract => a.minus(b),
        Op::Multiply => a.times(b),
        Op::Divide => a.divided(b),
        Op::Remainder => a.remainder(b),
        Op::Power => a.raised(b),
        Op::Gcd if a.is_point() && b.is_point() => Range::point(gcd(a.low.abs(), b.low.abs())),
        Op::Gcd => Range::new(0, a.hull(b).absolute().high),
        Op::Min | Op::Either => Range::new(a.low.min(b.low), a.high.min(b.high)),
        Op::Max => Range::new(a.low.max(b.low), a.high.max(b.high)),
        Op::Matches => {
            Range::new(i128::from(a.is_point() && a == b), i128::from(!a.meet(b).is_empty()))
        }
    }
}

/// The values of `own` for which a result in `wanted` is possible, found by bisecting each end.
fn trimmed(own: Range, wanted: Range, result: impl Fn(Range) -> Range) -> Range {
    let least = |own: Range, result: &dyn Fn(Range) -> Range| {
        let is_possible = |high| !result(Range::new(own.low, high)).meet(wanted).is_empty();
        let (mut low, mut high) = (own.low, if is_possible(own.low) { own.low } else { own.high });
        while low < high {
            let middle = (low + high) >> 1;
            (low, high) = if is_possible(middle) { (low, middle) } else { (middle + 1, high) };
        }
        low
    };
    Range::new(least(own, &result), -least(own.negated(), &|it| result(it.negated())))
}

/// What each operand may be, if the result is in `wanted`.
fn operands(op: Op, [a, b]: [Range; 2], wanted: Range) -> [Range; 2] {
    let lesser = |other: Range, wanted: Range| {
        if other.low > wanted.high { wanted } else { Range::at_least(wanted.low) }
    };
    let greater = |other: Range| lesser(other.negated(), wanted.negated()).negated();
    let matching = |own: Range, other: Range| match () {
        _ if wanted.low == 1 => other,
        _ if wanted.high == 0 && other.is_point() => own.without(other.low),
        _ => own,
    };
    match op {
        Op::Add => [wanted.minus(b), wanted.minus(a)],
        Op::Subtract => [wanted.plus(b), a.minus(wanted)],
        Op::Multiply => [wanted.quotients(b), wanted.quotients(a)],
        Op::Divide if b.low > 0 => {
            [wanted.times(b).plus(b.minus(Range::point(1)).hull(Range::point(0))), b]
        }
        Op::Divide => [a, b.without(0)],
        Op::Remainder if b.is_point() && a.absolute().high < ENDLESS => {
            let (size, rest) = (b.low.abs(), |value: i128| value.rem_euclid(b.low));
            let up = if wanted.contains(rest(a.low)) {
                0
            } else {
                (wanted.low - a.low).rem_euclid(size)
            };
            let down = if wanted.contains(rest(a.high)) {
                0
            } else {
                (a.high - wanted.high).rem_euclid(size)
            };
            [Range::new(a.low + up, a.high - down), b]
        }
        Op::Remainder => [a, b.without(0)],
        Op::Power => [trimmed(a, wanted, |it| it.raised(b)), trimmed(b, wanted, |it| a.raised(it))],
        Op::Gcd => [a, b],
        Op::Min | Op::Either => [lesser(b, wanted), lesser(a, wanted)],
        Op::Max => [greater(b), greater(a)],
        Op::Matches => [matching(a, b), matching(b, a)],
    }
}

/// What the slots may be if one of two expressions lies in `wanted`: what either of them allows.
fn either(both: &[Expr; 2], wanted: Range, ranges: &[Range]) -> Option<Vec<(usize, Range)>> {
    let narrowed = both.each_ref().map(|side| {
        let mut found = Vec::<(usize, Range)>::new();
        let mut note = |slot, range: Range| match found.iter_mut().find(|it| it.0 == slot) {
            Some((_, known)) => *known = known.meet(range),
            None => found.push((slot, range)),
        };
        side.confine(wanted, ranges, &mut note as &mut dyn FnMut(usize, Range))?;
        Some(found).filter(|found| found.iter().all(|(_, range)| !range.is_empty()))
    });
    let [Some(first), Some(second)] = narrowed else {
        return narrowed.into_iter().flatten().next();
    };
    let widened = |(slot, range): (usize, Range)| {
        Some((slot, range.hull(second.iter().find(|it| it.0 == slot)?.1)))
    };
    Some(first.into_iter().filter_map(widened).collect())
}

impl Expr {
    /// Numbers are worked out at once, where they can be.
    pub fn binary(op: Op, left: Expr, right: Expr) -> Expr {
        match (&left, &right) {
            (&Expr::Number(a), &Expr::Number(b)) => apply(op, a, b).map(Expr::Number),
            _ => None,
        }
        .unwrap_or_else(|| Expr::Binary(op, [left, right].into()))
    }

    pub fn plus(self, number: i128) -> Expr {
        if number == 0 { self } else { Expr::binary(Op::Add, self, Expr::Number(number)) }
    }

    pub fn slots(&self) -> Vec<usize> {
        match self {
            Expr::Number(_) => Vec::new(),
            Expr::Slot(slot) => vec![*slot],
            Expr::Abs(inner) => inner.slots(),
            Expr::Binary(_, both) => both.iter().flat_map(Expr::slots).collect(),
        }
    }

    /// As one slot times a factor, plus an offset.
    pub fn linear(&self) -> Option<Linear> {
        let Expr::Binary(op, both) = self else {
            let &Expr::Slot(slot) = self else { return None };
            return Some(Linear { slot, factor: 1, offset: 0 });
        };
        let (inner, number) = match (op, &**both) {
            (Op::Subtract, [inner, Expr::Number(number)]) => (inner.linear()?, -number),
            (
                Op::Add | Op::Multiply,
                [inner, Expr::Number(number)] | [Expr::Number(number), inner],
            ) => (inner.linear()?, *number),
            _ => return None,
        };
        Some(match op {
            Op::Multiply => Linear {
                factor: apply(*op, inner.factor, number)?,
                offset: apply(*op, inner.offset, number)?,
                ..inner
            },
            _ => Linear { offset: apply(Op::Add, inner.offset, number)?, ..inner },
        })
    }

    /// `None` if it is undefined or too large.
    #[inline(always)]
    pub fn value(&self, slot_value: &impl Fn(usize) -> i128) -> Option<i128> {
        match *self {
            Expr::Number(number) => Some(number),
            Expr::Slot(slot) => Some(slot_value(slot)),
            _ => self.compound_value(slot_value),
        }
    }

    fn compound_value(&self, slot_value: &impl Fn(usize) -> i128) -> Option<i128> {
        match self {
            Expr::Abs(inner) => inner.value(slot_value).map(i128::abs),
            Expr::Binary(op, both) => {
                apply(*op, both[0].value(slot_value)?, both[1].value(slot_value)?)
            }
            _ => self.value(slot_value),
        }
    }

    pub fn range(&self, ranges: &[Range]) -> Range {
        match self {
            Expr::Number(number) => Range::point(*number),
            Expr::Slot(slot) => ranges[*slot],
            Expr::Abs(inner) => Some(inner.range(ranges))
                .filter(|it| !it.is_empty())
                .map_or(Range::EMPTY, Range::absolute),
            Expr::Binary(op, both) => combine(*op, both[0].range(ranges), both[1].range(ranges)),
        }
    }

    /// Tells `narrow` what each slot may be if this is to lie in `wanted`. `None` if it cannot.
    pub fn confine(
        &self,
        wanted: Range,
        ranges: &[Range],
        narrow: &mut (impl FnMut(usize, Range) + ?Sized),
    ) -> Option<()> {
        let own = self.range(ranges);
        let wanted = Some(wanted.meet(own)).filter(|it| !it.is_empty())?;
        match self {
            _ if wanted == own => {}
            Expr::Number(_) => {}
            Expr::Slot(slot) => narrow(*slot, wanted),
            Expr::Abs(inner) => {
                let sides = [wanted, wanted.negated()].map(|side| side.meet(inner.range(ranges)));
                let both = sides
                    .into_iter()
                    .filter(|side| !side.is_empty())
                    .fold(Range::EMPTY, Range::hull);
                inner.confine(both, ranges, narrow)?;
            }
            Expr::Binary(Op::Either, both) if wanted.low == own.low => {
                either(both, wanted, ranges)?.into_iter().for_each(|(slot, it)| narrow(slot, it));
            }
            Expr::Binary(op, both) => {
                let [a, b] = operands(*op, both.each_ref().map(|it| it.range(ranges)), wanted);
                both[0].confine(a, ranges, narrow)?;
                both[1].confine(b, ranges, narrow)?;
            }
        }
        Some(())
    }
}

#[derive(Clone, Copy)]
pub struct Linear {
    pub slot: usize,
    pub factor: i128,
    pub offset: i128,
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::dice::Dice;

    fn random_expr(dice: &mut Dice, depth: usize) -> Expr {
        use Op::*;
        let ops =
            [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Matches, Gcd, Either];
        match dice.below(if depth == 0 { 3 } else { 12 }) {
            0 => Expr::Number(dice.between(-3, 4)),
            slot @ (1 | 2) => Expr::Slot(slot - 1),
            3 => Expr::Abs(random_expr(dice, depth - 1).into()),
            _ => Expr::binary(
                ops[dice.below(ops.len())],
                random_expr(dice, depth - 1),
                random_expr(dice, depth - 1),
            ),
        }
    }

    #[test]
    fn narrowing_never_loses_a_solution() {
        let mut dice = Dice::new(1);
        for _ in 0..30_000 {
            let (expr, values) = (random_expr(&mut dice, 3), [(); 2].map(|()| dice.between(-6, 6)));
            let Some(value) = expr.value(&|slot| values[slot]) else { continue };
            let mut around = |value: i128| {
                let [below, above] = [(); 2].map(|()| [0, 0, 1, 5, 2 * ENDLESS][dice.below(5)]);
                Range::new(value - below, value + above).meet(Range::ALL)
            };
            let (ranges, wanted) = (values.map(&mut around), around(value));
            let mut check = |slot: usize, range: Range| {
                assert!(range.contains(values[slot]), "{expr:?} {values:?} {ranges:?} {wanted:?}")
            };
            assert!(
                expr.confine(wanted, &ranges, &mut check).is_some(),
                "{expr:?} {values:?} {ranges:?} {wanted:?}"
            );
        }
    }
}
