//! Numbers as an input spells them.

use crate::range::LARGEST;

/// A number that counts in units of ten to the power of minus `scale`, with at least `decimals`.
pub fn write_number(out: &mut Vec<u8>, value: i128, scale: u32, decimals: u32) {
    if let (0, Ok(small)) = (scale, i64::try_from(value)) {
        return out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes());
    }
    let digits = format!("{:01$}", value.unsigned_abs(), scale as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale as usize);
    let fraction = &fraction[..fraction.trim_end_matches('0').len().max(decimals as usize)];
    out.extend(
        [
            if value < 0 { "-" } else { "" },
            whole,
            if fraction.is_empty() { "" } else { "." },
            fraction,
        ]
        .concat()
        .bytes(),
    );
}

/// `None` unless it is written the plain way: no `+`, no leading 0, no `-0`.
pub fn parse_number(token: &[u8], scale: u32, fewest_decimals: u32) -> Option<i128> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let (whole, fraction) =
        match digits.iter().position(|&it| it == b'.').filter(|&it| it + 1 < digits.len()) {
            Some(point) => (&digits[..point], &digits[point + 1..]),
            None => (digits, &[][..]),
        };
    let is_plain = !matches!(whole, [] | [b'0', _, ..])
        && (fewest_decimals..=scale).contains(&(fraction.len() as u32));
    let digit = |value: i128, byte: &u8| {
        byte.is_ascii_digit().then(|| (10 * value + i128::from(byte - b'0')).min(2 * LARGEST))
    };
    let units = whole.iter().chain(fraction).try_fold(0, digit).filter(|_| is_plain)?;
    let units = units.saturating_mul(10i128.pow(scale - fraction.len() as u32)).min(2 * LARGEST);
    if digits.len() == token.len() { Some(units) } else { (units != 0).then_some(-units) }
}
