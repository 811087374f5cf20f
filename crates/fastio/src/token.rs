//! One token at a time, on any processor. This defines what an integer is.

/// The offset of the first byte from `at` on that is no white space.
#[inline]
pub fn skip_space(text: &[u8], mut at: usize) -> usize {
    while text.get(at).is_some_and(u8::is_ascii_whitespace) {
        at += 1;
    }
    at
}

/// The value and end of the token at `start`, if `str::parse::<i64>` would take it.
#[inline(always)]
pub fn parse(text: &[u8], start: usize) -> Option<(i64, usize)> {
    const POWERS: [u64; 9] =
        [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let sign = *text.get(start)?;
    let first_digit = start + usize::from(sign == b'-' || sign == b'+');
    let (mut magnitude, mut end) = (0u64, first_digit);
    loop {
        let (value, digits) = leading_digits(&text[end..]);
        magnitude = magnitude.checked_mul(POWERS[digits])?.checked_add(value)?;
        end += digits;
        if text.get(end).is_none_or(u8::is_ascii_whitespace) {
            break;
        }
        if digits < 8 {
            return None;
        }
    }
    let value = match sign {
        _ if end == first_digit => None,
        b'-' => 0i64.checked_sub_unsigned(magnitude),
        _ => 0i64.checked_add_unsigned(magnitude),
    };
    Some((value?, end))
}

/// The value and number of the digits, at most eight, that `text` starts with.
#[inline(always)]
fn leading_digits(text: &[u8]) -> (u64, usize) {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let bytes = text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [b' '; 8];
        padded[..text.len()].copy_from_slice(text);
        padded
    });
    let word = u64::from_le_bytes(bytes) ^ (EACH_BYTE * 0x30);
    // Adding 0x76 sets the top bit of a byte above 9. Its carry can only spoil later bytes.
    let not_digit = (word | word.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
    let digits = not_digit.trailing_zeros() / 8;
    let word = word.checked_shl(64 - 8 * digits).unwrap_or(0);
    let pairs = (word.wrapping_mul((10 << 8) + 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_ffff_0000_ffff;
    (quads.wrapping_mul((10_000 << 32) + 1) >> 32, digits as usize)
}

/// Words for the token at `start` in a message: short, and safe for a terminal.
pub fn describe(text: &[u8], start: usize) -> String {
    const SHOWN: usize = 32;
    let rest = &text[start..text.len().min(start + SHOWN + 1)];
    let token = rest.split(u8::is_ascii_whitespace).next().unwrap_or(rest);
    if token.is_empty() {
        return "the end of the input".to_string();
    }
    let shown = String::from_utf8_lossy(&token[..token.len().min(SHOWN)]);
    let unsigned = shown.strip_prefix(['+', '-']).unwrap_or(&shown);
    let numeric = !unsigned.is_empty() && unsigned.bytes().all(|byte| byte.is_ascii_digit());
    let cut = if token.len() > SHOWN { "..." } else { "" };
    let remark = match parse(text, start) {
        Some(_) => "",
        None if numeric => ", which is no 64-bit integer",
        None => ", which is no integer",
    };
    format!("\"{}{cut}\"{remark}", shown.escape_debug())
}
