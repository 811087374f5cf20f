//! Integers of any length. They are kept as an input spells them, since they are only ever compared.

use crate::range::Range;
use crate::syntax::{Form, Formula, Op};
use std::cmp::Ordering;

/// A bound may have this many digits. Any other power than one of ten has to be multiplied out.
const MOST_DIGITS: i128 = 10_000_000;
const MOST_MULTIPLIED_BITS: i128 = 20_000;
const LARGEST_FACTOR: i128 = 10i128.pow(18);

/// With no `+`, no leading 0 and no `-0`.
pub fn is_plain(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    text == b"0" || (matches!(digits, [b'1'..=b'9', ..]) && digits.iter().all(u8::is_ascii_digit))
}

/// Both have to be plain.
pub fn compare(a: &[u8], b: &[u8]) -> Ordering {
    match (a.strip_prefix(b"-"), b.strip_prefix(b"-")) {
        (Some(a), Some(b)) => compare(b, a),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) => (a.len(), a).cmp(&(b.len(), b)),
    }
}

/// The greatest lower end and the least upper one. Each comes with whether it is an upper one.
pub fn tightest<'a>(ends: impl Iterator<Item = (bool, &'a [u8])> + Clone) -> Option<[&'a [u8]; 2]> {
    let side = |is_upper: bool| ends.clone().filter(move |it| it.0 == is_upper).map(|it| it.1);
    Some([side(false).max_by(|a, b| compare(a, b))?, side(true).min_by(|a, b| compare(a, b))?])
}

/// Those of the integers from `low` to `high`, with their sign.
pub fn lengths(low: &[u8], high: &[u8]) -> Range {
    let [of_low, of_high] = [low, high].map(|it| it.len() as i128);
    let spans_zero = low[0] == b'-' && high[0] != b'-';
    Range::new(if spans_zero { 1 } else { of_low.min(of_high) }, of_low.max(of_high))
}

pub fn negated(text: &[u8]) -> Vec<u8> {
    match text {
        b"0" => text.to_vec(),
        [b'-', digits @ ..] => digits.to_vec(),
        digits => [b"-", digits].concat(),
    }
}

/// `text * factor + addend`, where that keeps the sign of `text`.
fn times_plus(text: &[u8], factor: i128, addend: i128) -> Vec<u8> {
    if let [b'-', digits @ ..] = text {
        return negated(&times_plus(digits, factor, -addend));
    }
    let (mut carry, mut backwards) = (addend, Vec::new());
    for digit in text.iter().rev() {
        carry += i128::from(digit - b'0') * factor;
        backwards.push(b'0' + carry.rem_euclid(10) as u8);
        carry = carry.div_euclid(10);
    }
    let digits = carry.to_string().into_bytes().into_iter().chain(backwards.into_iter().rev());
    digits.skip_while(|&it| it == b'0').collect()
}

fn power(base: i128, exponent: i128) -> Option<Vec<u8>> {
    match base {
        10 if (0..=MOST_DIGITS).contains(&exponent) => {
            Some([&b"1"[..], &b"0".repeat(exponent as usize)].concat())
        }
        2..=LARGEST_FACTOR
            if (0..=MOST_MULTIPLIED_BITS / i128::from(base.ilog2())).contains(&exponent) =>
        {
            let at_once = i128::from(LARGEST_FACTOR.ilog(base));
            let first = base.pow((exponent % at_once) as u32).to_string().into_bytes();
            let factor = base.pow(at_once as u32);
            Some((0..exponent / at_once).fold(first, |all, _| times_plus(&all, factor, 0)))
        }
        _ => None,
    }
}

/// A constant such as `5 * 10^100 - 1`. `short` works out the parts that are ordinary numbers.
pub fn constant(
    formula: &Formula,
    short: &mut impl FnMut(&Formula) -> Option<i128>,
) -> Option<Vec<u8>> {
    if let Some(value) = short(formula) {
        return Some(value.to_string().into_bytes());
    }
    let Form::Binary(op, left, right) = &formula.form else { return None };
    let [a, b] = [left, right].map(|it| short(it).filter(|it| it.abs() <= LARGEST_FACTOR));
    Some(match (op, a, b) {
        (Op::Power, Some(base), Some(exponent)) => power(base, exponent)?,
        (Op::Multiply, Some(factor @ 1..), _) => times_plus(&constant(right, short)?, factor, 0),
        (Op::Multiply, Some(factor @ ..=-1), _) => {
            negated(&times_plus(&constant(right, short)?, -factor, 0))
        }
        (Op::Add, _, Some(addend)) => times_plus(&constant(left, short)?, 1, addend),
        (Op::Subtract, _, Some(addend)) => times_plus(&constant(left, short)?, 1, -addend),
        (Op::Subtract, Some(addend), _) => {
            times_plus(&negated(&constant(right, short)?), 1, addend)
        }
        _ => return None,
    })
}
