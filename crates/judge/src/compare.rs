//! Compares an output with the answer, token by token.

use crate::show::excerpt;

const TOKEN_BYTES: usize = 32;

/// Where `output` first differs from `answer`. With a tolerance, two numbers may differ by that
/// much, absolutely or relative to the answer, unless both are written as integers.
pub fn first_difference(output: &[u8], answer: &[u8], tolerance: Option<f64>) -> Option<String> {
    if tolerance.is_none() && output == answer {
        return None;
    }
    let (mut found, mut expected) = (tokens(output), tokens(answer));
    loop {
        let (found, expected) = (found.next(), expected.next());
        let (text, token) = match (found, expected) {
            (None, None) => return None,
            (Some(found), Some(expected)) if agree(found, expected, tolerance) => continue,
            (Some(found), _) => (output, found),
            (None, Some(expected)) => (answer, expected),
        };
        let before = &text[..token.as_ptr().addr() - text.as_ptr().addr()];
        let mut lines = before.rsplit(|&byte| byte == b'\n');
        let position = lines.next().map_or(0, |line| tokens(line).count()) + 1;
        let line = lines.count() + 1;
        let (expected, found) = (describe(expected), describe(found));
        return Some(format!("line {line}, token {position}: expected {expected}, found {found}"));
    }
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn describe(token: Option<&[u8]>) -> String {
    token.map_or("the end of the output".to_string(), |token| {
        format!("\"{}\"", excerpt(token, TOKEN_BYTES))
    })
}

fn agree(found: &[u8], expected: &[u8], tolerance: Option<f64>) -> bool {
    let Some(tolerance) = tolerance else { return found == expected };
    let number = |token| str::from_utf8(token).ok()?.parse::<f64>().ok();
    let integer = |token: &[u8]| token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'));
    match (number(found), number(expected)) {
        (Some(value), _) if value.is_nan() => false,
        (Some(value), Some(right)) if integer(found) && integer(expected) => {
            found == expected || (value == 0.0 && right == 0.0)
        }
        (Some(value), Some(right)) if right.is_finite() => {
            // The slack keeps a difference of exactly the tolerance from failing by rounding.
            (value - right).abs() <= (tolerance + 1e-15) * right.abs().max(1.0)
        }
        _ => found == expected,
    }
}

#[cfg(test)]
mod tests {
    use super::first_difference;

    #[test]
    fn white_space_does_not_count() {
        assert_eq!(first_difference(b"1  2 \r\n3\r\n\r\n", b"1 2\n3\n", None), None);
    }

    #[test]
    fn a_difference_is_located() {
        let difference = |output| first_difference(output, b"1 2\n3 4\n", None).unwrap();
        assert_eq!(difference(b"1 2\n3 5"), r#"line 2, token 2: expected "4", found "5""#);
        assert_eq!(
            difference(b"1 2"),
            r#"line 2, token 1: expected "3", found the end of the output"#
        );
        assert_eq!(
            difference(b"1 2\n3 4\n\x1b[2J\xff"),
            r#"line 3, token 1: expected the end of the output, found "\u{1b}[2J\xff""#
        );
    }

    #[test]
    fn a_tolerance_admits_near_numbers_only() {
        let passes = |output: &str, answer: &str| {
            first_difference(output.as_bytes(), answer.as_bytes(), Some(1e-6)).is_none()
        };
        for (output, answer) in
            [("0.500001", "0.5"), ("3.0", "3"), ("2000001.0", "2e6"), ("-0", "0"), ("yes", "yes")]
        {
            assert!(passes(output, answer), "{output} for {answer}");
        }
        for (output, answer) in [
            ("0.50001", "0.5"),
            ("nan", "0.5"),
            ("nan", "nan"),
            ("-nan", "-nan"),
            ("inf", "1e308"),
            ("1e308", "inf"),
            ("1000000001", "1000000000"),
            ("no", "yes"),
        ] {
            assert!(!passes(output, answer), "{output} for {answer}");
        }
    }
}
