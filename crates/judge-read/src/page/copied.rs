//! Puts back the formulas that copying from a browser has taken apart.
//!
//! KaTeX gives a formula twice: sign by sign, one to a line, and then as it is drawn, with each
//! subscript and power on a line of its own. MathJax 2 gives it flat, so that 10⁵ is 105, and ends it
//! with a line break. MathJax 3 gives nothing.

use crate::phrases::{is_wide, regex};
use regex_lite::Captures;

/// The longest formula that is looked for, in signs.
const MOST_SIGNS: usize = 150;
/// It stands for the line break before a formula, which may or may not end a line of the page.
const MAYBE_BREAK: char = '\u{1}';

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Typed,
    Stacked,
    Flat,
}

/// A letter in the italics of mathematics, as a plain one.
fn upright(letter: char) -> char {
    match u32::from(letter).checked_sub(0x1d434) {
        Some(place @ 0..26) => char::from(b'A' + place as u8),
        Some(place @ 26..52) => char::from(b'a' + place as u8 - 26),
        _ if letter == 'ℎ' => 'h',
        _ => letter,
    }
}

fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|it| !it.is_whitespace() && !"\u{200b}\u{2061}\u{2062}".contains(*it))
}

fn sorted(signs: impl Iterator<Item = char>) -> Vec<char> {
    let mut signs = Vec::from_iter(signs);
    signs.sort_unstable();
    signs
}

/// Each number of these lines that could be the signs of a formula, with those signs.
fn runs_of_signs(lines: &[&str]) -> impl Iterator<Item = (usize, Vec<char>)> {
    let is_sign =
        |line: &&&str| line.len() < 24 && visible(line).next().is_some() && !line.ends_with(' ');
    let count = lines.iter().take(MOST_SIGNS).take_while(is_sign).count();
    (1..=count)
        .map(|count| (count, sorted(lines[..count].iter().flat_map(|it| visible(it)).map(upright))))
}

/// Drops the signs that come one to a line before the formula, or else after it.
fn without_doubles(text: &str, come_first: bool) -> String {
    let lines = Vec::from_iter(text.split('\n'));
    let (mut kept, mut at) = (String::new(), 0);
    // The lines of the drawn formula are no signs, though they may look so.
    let mut still_drawn = 0usize;
    while at < lines.len() {
        let is_doubled = |(count, signs): &(usize, Vec<char>)| match come_first {
            true => {
                sorted(lines[at + count..].iter().flat_map(|it| visible(it)).take(signs.len()))
                    == *signs
            }
            false => sorted(kept.chars().rev().take(signs.len()).map(upright)) == *signs,
        };
        let double = runs_of_signs(&lines[at..]).take_while(|_| still_drawn == 0).find(is_doubled);
        match double {
            Some((count, signs)) if come_first => {
                kept.push(MAYBE_BREAK);
                (at, still_drawn) = (at + count, signs.len());
            }
            Some((count, _)) => at += count,
            None => kept.push('\n'),
        }
        if let Some(line) = lines.get(at).filter(|_| come_first || kept.ends_with('\n')) {
            kept += line;
            still_drawn = still_drawn.saturating_sub(visible(line).count());
            at += 1;
        }
    }
    kept.chars().map(upright).collect()
}

/// Subscripts, powers and fractions, the innermost first. All but a power end with a zero-width space.
fn unstacked(text: &str) -> String {
    let stack = regex!(
        " \n([^\n\u{1}]*[^\n \u{1}\u{200b}])\n(?:([^\n \u{200b}][^\n]*)\n\u{200b}\n |(\u{200b}\n )| )"
    );
    // A large sum has its ends below and above it.
    let mut text = regex!("([^\n \u{1}]+)\n∑\n([^\n]+)\n\u{200b}\n ")
        .replace_all(text, "∑_{$1}^{$2}")
        .into_owned();
    for _ in 0..3 {
        let flatten = |found: &Captures| {
            let before = text[..found.get(0).map_or(0, |it| it.start())].chars().next_back();
            let has_base = before.is_some_and(|it| it.is_alphanumeric() || it == '∑');
            match (found.get(2), found.get(3)) {
                (Some(above), _) if has_base => {
                    format!("_{{{}}}^{{{}}}", &found[1], above.as_str())
                }
                (Some(above), _) => format!("({})/({})", above.as_str(), &found[1]),
                (None, Some(_)) => format!("_{{{}}}", &found[1]),
                (None, None) => format!("^{{{}}}", &found[1]),
            }
        };
        text = stack.replace_all(&text, flatten).into_owned();
    }
    let mut joined = String::new();
    for letter in text.chars() {
        let goes_on =
            joined.ends_with(|it: char| " (（\"“".contains(it) || (is_wide(it) && it != '。'));
        joined.extend(if letter == MAYBE_BREAK {
            (!goes_on).then_some('\n')
        } else {
            Some(letter)
        });
    }
    joined
}

fn unflattened(text: &str, raised: &mut Vec<(String, String)>) -> String {
    let text = regex!(r"\n([ ),.;:\-，。、）])").replace_all(text, "$1");
    let mut raise = |before: &str, base: &str, exponent: &str| {
        let pair = (format!("{base}{exponent}"), format!("{base}^{exponent}"));
        if !raised.contains(&pair) {
            raised.push(pair);
        }
        format!("{before}{base}^{{{exponent}}}")
    };
    let of_ten = regex!(r"(^|[^\d.,])10([2-9]|1[0-8]|−\d\d?)\b");
    let text = of_ten.replace_all(&text, |it: &Captures| raise(&it[1], "10", &it[2]));
    let of_two = regex!(r"([<≤] ?)2(3[012]|6[0234])\b");
    let text = of_two.replace_all(&text, |it: &Captures| raise(&it[1], "2", &it[2]));
    [
        (regex!(r"\)2\b"), ")/2"),
        (regex!(r"∑(?:\w?[ij]=[01])"), "∑"),
        (regex!(r"(…,? ?[A-Za-z])([a-zA-Z0-9]{1,2}(?:,\w)?(?:[−+]\d)?)\b"), "${1}_{$2}"),
        (regex!(r"\b([A-Za-z])([ij][−+]1)([<>≤≥≠=][A-Za-z][ij])\b"), "${1}_{$2}$3"),
        (regex!(r"\b([A-Za-z][ij][<>≤≥≠=][A-Za-z])([ij][−+]1)\b"), "${1}_{$2}"),
        (regex!(r"\b([A-Za-z])([ij](?:,[j\d])?|\d)\b"), "${1}_{$2}"),
    ]
    .into_iter()
    .fold(text.into_owned(), |text, (flat, mended)| flat.replace_all(&text, mended).into_owned())
}

impl Way {
    pub fn of(text: &str) -> Way {
        if regex!("\n\u{200b}\n|10 \n\\d+\n |[\u{1d434}-\u{1d467}]\n[A-Za-z]\\b.*\n").is_match(text)
        {
            Way::Stacked
        } else if text.contains(['≤', '≦']) && !text.contains(['$', '^', '_']) {
            Way::Flat
        } else {
            Way::Typed
        }
    }

    pub fn restored(self, text: &str, raised: &mut Vec<(String, String)>) -> String {
        match self {
            Way::Typed => text.to_string(),
            Way::Stacked => {
                unstacked(&without_doubles(&regex!("\n?\u{e020}\n?=").replace_all(text, "≠"), true))
            }
            Way::Flat => unflattened(&without_doubles(text, false), raised),
        }
    }
}
