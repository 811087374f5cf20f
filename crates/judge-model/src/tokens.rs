//! Compares an output with the answer, token by token.

use crate::{Cause, Ruling};

/// The remark on an output that is not the answer, and may still be right.
pub const NOT_COMPARED: &str = "not the given answer, which may be one of several";

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tokens {
    /// Without it, numbers are text like any other.
    pub numbers: Option<Numbers>,
    pub ignore_case: bool,
    pub exact_spacing: bool,
    /// Whether other outputs may be right too, so that a difference is no fault.
    pub any_answer: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Absolute or relative to the answer, though two integers must be equal.
    Tolerance(f64),
    /// Either suffices, and integers are numbers like any other.
    Icpc { absolute: Option<f64>, relative: Option<f64> },
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, 9..=13 | b' ')
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|token| !token.is_empty())
}

/// The line and the token, from 1, at which `part` of `text` starts.
fn place(text: &[u8], part: &[u8]) -> (usize, usize) {
    let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
    let mut lines = before.rsplit(|&byte| byte == b'\n');
    let token = lines.next().map_or(0, |line| tokens(line).count()) + 1;
    (lines.count() + 1, token)
}

impl Tokens {
    pub fn rule(self, output: &[u8], answer: &[u8]) -> Ruling {
        match self.first_difference(output, answer) {
            Some(_) if self.any_answer => {
                Ruling { remark: NOT_COMPARED.into(), ..Ruling::default() }
            }
            difference => difference.into(),
        }
    }

    pub fn first_difference(self, output: &[u8], answer: &[u8]) -> Option<Cause> {
        if self.numbers.is_none() && output == answer {
            return None;
        }
        let (mut found, mut expected) = (tokens(output), tokens(answer));
        loop {
            let (found, expected) = (found.next(), expected.next());
            let (line, token) = match (found, expected) {
                (None, None) => return self.exact_spacing.then(|| spacing(output, answer))?,
                (Some(found), Some(expected)) if self.agree(found, expected) => continue,
                (Some(found), _) => place(output, found),
                (None, Some(expected)) => place(answer, expected),
            };
            let [expected, found] = [expected, found].map(|token| token.map(<[u8]>::to_vec));
            return Some(Cause::Differs { line, token, expected, found });
        }
    }

    /// The least looser comparison under which a failed output would pass, if only rounding or letter
    /// case is wrong with it.
    pub fn loosened_for(self, output: &[u8], answer: &[u8]) -> Option<Tokens> {
        let tolerances =
            [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2].map(|it| Some(Numbers::Tolerance(it)));
        let all = [self.numbers].into_iter().chain(tolerances).flat_map(|numbers| {
            [self.ignore_case, true].map(|ignore_case| Tokens { numbers, ignore_case, ..self })
        });
        let passes = |tokens: &Tokens| tokens.first_difference(output, answer).is_none();
        all.clone().next_back().filter(passes).and_then(|_| all.clone().find(passes))
    }

    fn agree(self, found: &[u8], expected: &[u8]) -> bool {
        let same =
            || found == expected || (self.ignore_case && found.eq_ignore_ascii_case(expected));
        let Some(numbers) = self.numbers else { return same() };
        let number = |token| str::from_utf8(token).ok()?.parse::<f64>().ok();
        let integer = |token: &[u8]| token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'));
        match (numbers, number(found), number(expected)) {
            (Numbers::Tolerance(_), Some(value), _) if value.is_nan() => false,
            (Numbers::Tolerance(_), Some(value), Some(right))
                if integer(found) && integer(expected) =>
            {
                same() || (value == 0.0 && right == 0.0)
            }
            (Numbers::Tolerance(tolerance), Some(value), Some(right)) if right.is_finite() => {
                // The slack keeps a difference of exactly the tolerance from failing by rounding.
                (value - right).abs() <= (tolerance + 1e-15) * right.abs().max(1.0)
            }
            (Numbers::Icpc { absolute, relative }, Some(value), Some(right))
                if right.is_finite() =>
            {
                let errors = [absolute, relative.map(|relative| relative * right.abs())];
                errors.into_iter().flatten().any(|error| (value - right).abs() <= error)
            }
            _ => same(),
        }
    }
}

/// The first white space to differ between two texts whose tokens agree.
fn spacing(output: &[u8], answer: &[u8]) -> Option<Cause> {
    let runs = |text| <[u8]>::chunk_by(text, |a, b| is_space(a) == is_space(b));
    let (mut found, mut expected) = (runs(output), runs(answer));
    loop {
        let (line, _) = match (found.next(), expected.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if a == b || !(is_space(&a[0]) || is_space(&b[0])) => continue,
            (Some(found), _) => place(output, found),
            (None, Some(expected)) => place(answer, expected),
        };
        return Some(Cause::Spacing { line });
    }
}

#[cfg(test)]
mod tests {
    use super::{Numbers, Tokens};

    fn first_difference(output: &[u8], answer: &[u8], tolerance: Option<f64>) -> Option<String> {
        let tokens = Tokens { numbers: tolerance.map(Numbers::Tolerance), ..Tokens::default() };
        tokens.first_difference(output, answer).map(|cause| cause.to_string())
    }

    #[test]
    fn a_package_compares_by_its_own_rules() {
        let passes = |(absolute, relative), exact_spacing, output: &str, answer: &str| {
            let numbers = Some(Numbers::Icpc { absolute, relative });
            let tokens = Tokens { numbers, ignore_case: true, exact_spacing, any_answer: false };
            tokens.first_difference(output.as_bytes(), answer.as_bytes()).is_none()
        };
        assert!(passes((Some(1.5), None), false, "9\x0bYES", "8 Yes\n"));
        assert!(passes((None, Some(0.1)), false, "1.05e2 NaN", "100 nan"));
        assert!(!passes((None, Some(0.1)), false, "0.02", "0.01"));
        assert!(!passes((Some(0.1), None), false, "105", "100"));
        assert!(!passes((Some(0.1), None), false, "nan", "1"));
        assert!(passes((Some(0.1), None), true, "1.0  2\n", "1  2\n"));
        for output in ["1 2\n", "1  2", " 1  2\n"] {
            assert!(!passes((Some(0.1), None), true, output, "1  2\n"), "{output:?}");
        }
    }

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
