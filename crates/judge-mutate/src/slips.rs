//! The slips that people make. Each looks at one token, and says what it would write in place of what.

use crate::code::Code;
use crate::lexer::{Kind, Syntax};
use std::ops::Range;

/// Some tokens, and what stands for them.
pub type Edit = (Range<usize>, String);

pub const SLIPS: [fn(&Code, usize) -> Option<Edit>; 12] = [
    other_strictness,
    no_step_of_one,
    no_special_case,
    narrower_integer,
    no_modulus,
    opposite,
    smaller_constant,
    no_statement,
    half_a_condition,
    no_candidate,
    later_start,
    lower_precision,
];

fn swap(place: usize, new: &str) -> Option<Edit> {
    Some((place..place + 1, new.to_string()))
}

fn other_strictness(code: &Code, place: usize) -> Option<Edit> {
    let new = match code.at(place) {
        "<" => "<=",
        "<=" => "<",
        ">" => ">=",
        ">=" => ">",
        "..=" => "..",
        _ => return None,
    };
    swap(place, new).filter(|_| code.before(place) != "operator")
}

fn no_step_of_one(code: &Code, place: usize) -> Option<Edit> {
    let is_step = ["+", "-"].contains(&code.at(place)) && code.at(place + 1) == "1";
    let stands_alone = !["*", "/", "//", "%"].contains(&code.at(place + 2));
    (is_step && stands_alone && code.ends_an_operand(place.checked_sub(1)?))
        .then(|| (place..place + 2, String::new()))
}

fn no_special_case(code: &Code, place: usize) -> Option<Edit> {
    if !["if", "elif"].contains(&code.at(place))
        || code.before(place) == "#"
        || ["let", "__name__"].contains(&code.at(place + 1))
    {
        return None;
    }
    let (condition, never) = match code.syntax {
        Syntax::Python if code.starts_a_line(place) => {
            (place + 1..code.next_of(place + 1, &[":"]), "False")
        }
        Syntax::Python => return None,
        Syntax::Rust => (place + 1..code.next_of(place + 1, &["{", "=>"]), "false"),
        Syntax::Java => (place + 2..code.partner(place + 1)?, "false"),
        Syntax::C => (place + 2..code.partner(place + 1)?, "0"),
    };
    Some((condition, never.to_string()))
}

/// The right side of an `and` or an `or`.
fn half_a_condition(code: &Code, place: usize) -> Option<Edit> {
    const JOINS: [&str; 4] = ["&&", "||", "and", "or"];
    if !JOINS.contains(&code.at(place))
        || code.before(place) == "auto"
        || !code.ends_an_operand(place.checked_sub(1)?)
    {
        return None;
    }
    let end = code.next_of(place + 1, &[&JOINS[..], &[":", "?", ",", "{", "else", "for"]].concat());
    Some((place..end, String::new()))
}

fn narrower_integer(code: &Code, place: usize) -> Option<Edit> {
    match (code.syntax, code.at(place)) {
        (Syntax::C, "long") if code.at(place + 1) == "long" => {
            Some((place..place + 2 + usize::from(code.at(place + 2) == "int"), "int".to_string()))
        }
        (Syntax::C, "ll" | "LL" | "i64" | "int64_t") if code.is(place + 1, Kind::Word) => {
            swap(place, "int")
        }
        (Syntax::C, "__int128" | "__int128_t") => swap(place, "long long"),
        (Syntax::C, "1LL" | "1ll" | "1L") | (Syntax::Java, "1L") => swap(place, "1"),
        (Syntax::C, "0LL" | "0ll") => swap(place, "0"),
        (Syntax::Java, "long") => swap(place, "int"),
        (Syntax::Rust, "i64") => swap(place, "i32"),
        (Syntax::Rust, "u64") => swap(place, "u32"),
        (Syntax::Rust, "i128") => swap(place, "i64"),
        _ => None,
    }
}

fn lower_precision(code: &Code, place: usize) -> Option<Edit> {
    match (code.syntax, code.at(place)) {
        (Syntax::C, "long") if code.at(place + 1) == "double" => {
            Some((place..place + 2, "double".to_string()))
        }
        (Syntax::C, "double") if code.before(place) != "long" => swap(place, "float"),
        _ => None,
    }
}

fn no_modulus(code: &Code, place: usize) -> Option<Edit> {
    let divisor = code.at(place + 1);
    let is_named = divisor.to_lowercase().contains("mod") || ["M", "P", "md"].contains(&divisor);
    if !is_named && integer(divisor).is_none_or(|it| it < 1000) {
        return None;
    }
    match code.at(place) {
        "%" => Some((place..place + 2, String::new())),
        "%=" => Some((place..place + 2, "+= 0".to_string())),
        _ => None,
    }
}

fn opposite(code: &Code, place: usize) -> Option<Edit> {
    const PAIRS: [(&str, &str); 5] = [
        ("min", "max"),
        ("lower_bound", "upper_bound"),
        ("bisect_left", "bisect_right"),
        ("floor", "ceil"),
        ("min_element", "max_element"),
    ];
    let word = Some(code.at(place)).filter(|_| ["(", "<"].contains(&code.at(place + 1)))?;
    let mut both_ways = PAIRS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    swap(place, both_ways.find(|(old, _)| *old == word)?.1)
}

fn integer(token: &str) -> Option<i128> {
    let digits = token.replace(['_', '\''], "");
    digits.trim_end_matches(['l', 'L', 'u', 'U']).parse().ok()
}

/// An array that is too short, or an infinity that is too near.
fn smaller_constant(code: &Code, place: usize) -> Option<Edit> {
    let token = Some(code.at(place)).filter(|_| code.is(place, Kind::Number))?;
    let smaller = |exponent: u32| if exponent > 9 { 9 } else { exponent - 1 };
    if let Some((front, exponent)) = token.split_once('e') {
        let exponent = exponent.parse().ok().filter(|&it| it >= 3 && code.at(place + 2) != "7")?;
        return swap(place, &format!("{front}e{}", smaller(exponent)));
    }
    if (code.before(place), code.before(place.checked_sub(1)?)) == ("*", "*") {
        return swap(
            place,
            &smaller(token.parse().ok().filter(|&it| it >= 5 && code.at(place + 2) != "7")?)
                .to_string(),
        );
    }
    let value =
        integer(token).filter(|&it| it >= 100 && ![998_244_353, 1_000_000_007].contains(&it))?;
    swap(place, &(value / 2).min(1_000_000_000).to_string())
}

/// A reset between tests, a sort, an addition, or a way out of a loop.
fn no_statement(code: &Code, place: usize) -> Option<Edit> {
    const CALLS: [&str; 9] =
        ["clear", "memset", "fill", "assign", "sort", "sort_unstable", "reverse", "swap", "dedup"];
    if !code.starts_a_statement(place) || !code.is(place, Kind::Word) {
        return None;
    }
    // Past `a.b[i].` to the last name.
    let mut last = place;
    let next = loop {
        let mut next = last + 1;
        while code.at(next) == "[" {
            next = code.partner(next)? + 1;
        }
        if ![".", "::", "->"].contains(&code.at(next)) {
            break next;
        }
        last = next + 1;
    };
    let end = code.next_of(place, &[]);
    let is_call = CALLS.contains(&code.at(last)) && code.at(next) == "(";
    let is_reset = code.at(next) == "="
        && ["0", "false", "False"].contains(&code.at(next + 1))
        && end == next + 2;
    let is_jump = ["break", "continue"].contains(&code.at(place)) && end == place + 1;
    let is_addition = ["+=", "-=", "|="].contains(&code.at(next)) && code.at(next + 1) != "1";
    let nothing = if code.syntax == Syntax::Python { "pass" } else { "" };
    (is_call || is_reset || is_jump || is_addition).then(|| (place..end, nothing.to_string()))
}

/// One of the values of which `min` or `max` takes the best, as where a transition is forgotten.
fn no_candidate(code: &Code, place: usize) -> Option<Edit> {
    ["min", "max"].contains(&code.at(place)).then_some(())?;
    let close = code.partner(place + 1).filter(|_| code.at(place + 1) == "(")?;
    let comma = code.next_of(place + 2, &[","]);
    (code.at(comma) == "," && ![".", "::"].contains(&code.before(place))).then_some(())?;
    let last_comma = std::iter::successors(Some(comma), |&it| {
        Some(code.next_of(it + 1, &[","])).filter(|&it| it < close)
    })
    .last()?;
    match last_comma == comma {
        true => Some((
            place..close + 1,
            format!("({})", &code.text[code.span(place + 2..comma.max(place + 3))]),
        )),
        false => Some((last_comma..close, String::new())),
    }
}

fn later_start(code: &Code, place: usize) -> Option<Edit> {
    match (code.syntax, code.at(place)) {
        (Syntax::Python, "range")
            if code.at(place + 1) == "(" && code.at(code.next_of(place + 2, &[","])) == ")" =>
        {
            // A loop that only counts is most often one that reads the input.
            (code.before(place.checked_sub(1)?) != "_")
                .then(|| (place..place + 2, "range(1, ".to_string()))
        }
        (Syntax::Rust, "0") if code.before(place) == "in" => swap(place, "1"),
        (Syntax::C | Syntax::Java, "0")
            if code.before(place) == "=" && code.at(place + 1) == ";" =>
        {
            swap(place, "1").filter(|_| code.at(place.checked_sub(5).unwrap_or(place)) == "for")
        }
        _ => None,
    }
}
