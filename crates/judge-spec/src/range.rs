//! Arithmetic on ranges of integers. Each result holds every value that the operands could give.

/// No name's value may be larger.
pub const LARGEST: i128 = 10i128.pow(30);
/// Stands for "no bound". Results that would pass it stop at it.
pub const ENDLESS: i128 = i128::MAX / 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

fn capped(value: i128) -> i128 {
    value.clamp(-ENDLESS, ENDLESS)
}

pub fn times(a: i128, b: i128) -> i128 {
    capped(a.saturating_mul(b))
}

pub fn floor_divide(a: i128, b: i128) -> i128 {
    if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) }
}

pub fn power(base: i128, exponent: i128) -> i128 {
    // Past 200, only whether it is odd still matters.
    capped(base.saturating_pow(exponent.clamp(0, 200 + exponent.rem_euclid(2)) as u32))
}

impl Range {
    pub const ALL: Range = Range { low: -ENDLESS, high: ENDLESS };
    pub const EMPTY: Range = Range { low: ENDLESS, high: -ENDLESS };

    pub fn new(low: i128, high: i128) -> Range {
        Range { low, high }
    }

    pub fn point(value: i128) -> Range {
        Range::new(value, value)
    }

    pub fn at_least(low: i128) -> Range {
        Range::new(low, ENDLESS)
    }

    pub fn at_most(high: i128) -> Range {
        Range::new(-ENDLESS, high)
    }

    fn spanning(values: impl IntoIterator<Item = i128>) -> Range {
        values.into_iter().fold(Range::EMPTY, |range, value| range.hull(Range::point(value)))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_point(self) -> bool {
        self.low == self.high && self.low.abs() < ENDLESS
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn size(self) -> i128 {
        (self.high - self.low + 1).clamp(0, ENDLESS)
    }

    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn meet(self, other: Range) -> Range {
        Range::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn hull(self, other: Range) -> Range {
        Range::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Less a value, if that is at one of its ends.
    pub fn without(self, value: i128) -> Range {
        Range::new(
            self.low + i128::from(self.low == value),
            self.high - i128::from(self.high == value),
        )
    }

    pub fn negated(self) -> Range {
        Range::new(-self.high, -self.low)
    }

    pub fn plus(self, other: Range) -> Range {
        let end = |a: i128, b: i128, endless: i128| {
            if a == endless || b == endless { endless } else { capped(a + b) }
        };
        Range::new(end(self.low, other.low, -ENDLESS), end(self.high, other.high, ENDLESS))
    }

    pub fn minus(self, other: Range) -> Range {
        self.plus(other.negated())
    }

    fn corners(self, other: Range, op: impl Fn(i128, i128) -> i128) -> Range {
        let (a, b) = (self, other);
        Range::spanning([
            op(a.low, b.low),
            op(a.low, b.high),
            op(a.high, b.low),
            op(a.high, b.high),
        ])
    }

    pub fn times(self, other: Range) -> Range {
        self.corners(other, times)
    }

    /// Rounded down, by the divisors that are not 0.
    pub fn divided(self, by: Range) -> Range {
        let divide =
            |a: i128, b: i128| if a.abs() == ENDLESS { a * b.signum() } else { floor_divide(a, b) };
        let parts = [by.meet(Range::at_most(-1)), by.meet(Range::at_least(1))].into_iter();
        parts
            .filter(|part| !part.is_empty())
            .fold(Range::EMPTY, |all, part| all.hull(self.corners(part, divide)))
    }

    /// The values that give one of these when multiplied by one of `factor`.
    pub fn quotients(self, factor: Range) -> Range {
        if self.contains(0) && factor.contains(0) {
            return Range::ALL;
        }
        Range::new(-self.negated().divided(factor).high, self.divided(factor).high)
    }

    /// Never below 0, whatever the signs.
    pub fn remainder(self, by: Range) -> Range {
        let size = by.absolute();
        if size.high == 0 {
            return Range::EMPTY;
        }
        if size.is_point() && self.size() <= size.low && self.absolute().high < ENDLESS {
            let ends = Range::new(self.low.rem_euclid(size.low), self.high.rem_euclid(size.low));
            if !ends.is_empty() {
                return ends;
            }
        }
        let below_divisor = Range::new(0, size.minus(Range::point(1)).high);
        if self.low >= 0 { below_divisor.meet(Range::at_most(self.high)) } else { below_divisor }
    }

    pub fn raised(self, exponent: Range) -> Range {
        let exponent = exponent.meet(Range::at_least(0));
        match () {
            _ if exponent.is_empty() => Range::EMPTY,
            _ if self.low >= 0 || (exponent.is_point() && exponent.low % 2 == 1) => {
                self.corners(exponent, power)
            }
            _ if exponent.is_point() => self.absolute().corners(exponent, power),
            _ => {
                let most = power(self.absolute().high, exponent.high);
                Range::new(-most, most)
            }
        }
    }

    pub fn absolute(self) -> Range {
        Range::new(self.low.max(-self.high).max(0), self.high.max(-self.low))
    }
}
