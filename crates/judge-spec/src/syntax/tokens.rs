//! Cuts a spec into tokens. The spellings of statements, in Unicode and in TeX, end here.

use super::{Op, Relation};
use crate::error::{Mistake, Span, mistake};
use crate::range::LARGEST;
use winnow::ascii::{alpha1, digit1, space0};
use winnow::combinator::{alt, delimited, opt, preceded, repeat};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{any, none_of, one_of, take_till, take_while};

type Text<'a> = LocatingSlice<&'a str>;
type Lexed<T> = winnow::Result<T>;

/// `units` divided by ten to the power of `decimals`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub units: i128,
    pub decimals: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Name(String),
    Number(Decimal),
    Word(String),
    /// `[a-z]`
    Letters(Vec<u8>),
    /// `matches "[A-Z][a-z]*"`
    Pattern(String),
    Op(Op),
    Relation(Relation),
    /// One of `( ) [ ] { } , |`.
    Mark(char),
    /// A raised number, as in `10⁵`.
    Exponent(i128),
    In,
    Repeat,
    Fraction,
    Sigma,
    Dots,
    /// Of a statement.
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Whether it touches the token before it.
    pub is_joined: bool,
}

const SIGNS: [(&str, Kind); 21] = [
    ("<= ≤ ≦ ⩽ \\le \\leq \\leqq \\leqslant", Kind::Relation(Relation::AtMost)),
    (">= ≥ ≧ ⩾ \\ge \\geq \\geqq \\geqslant", Kind::Relation(Relation::AtLeast)),
    ("!= ≠ \\ne \\neq", Kind::Relation(Relation::Differs)),
    ("< ＜ \\lt", Kind::Relation(Relation::Below)),
    ("> ＞ \\gt", Kind::Relation(Relation::Above)),
    ("== =", Kind::Relation(Relation::Equals)),
    ("** ^", Kind::Op(Op::Power)),
    ("+", Kind::Op(Op::Add)),
    ("- − –", Kind::Op(Op::Subtract)),
    ("* × · ⋅ ∙ \\times \\cdot", Kind::Op(Op::Multiply)),
    ("/", Kind::Op(Op::Divide)),
    ("% \\bmod \\mod", Kind::Op(Op::Remainder)),
    ("∈ \\in", Kind::In),
    ("∑ Σ \\sum", Kind::Sigma),
    ("\\frac \\dfrac", Kind::Fraction),
    ("| ∣ \\vert \\lvert \\rvert", Kind::Mark('|')),
    (", ， 、", Kind::Mark(',')),
    ("\\lbrace", Kind::Mark('{')),
    ("\\rbrace", Kind::Mark('}')),
    ("… ⋯ \\dots \\ldots \\cdots", Kind::Dots),
    ("; ； \n", Kind::End),
];
const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

fn is_name_letter(letter: char) -> bool {
    (letter.is_alphabetic() && letter != 'Σ') || letter.is_ascii_digit() || letter == '_'
}

/// White space, comments, and TeX that only lays out.
fn filler(text: &mut Text) -> Lexed<()> {
    let blank =
        one_of(|it: char| (it.is_whitespace() && it != '\n') || "$`•\u{200b}".contains(it)).void();
    let tex = preceded(
        '\\',
        alt((
            one_of(['(', ')', ',', ';', '!', ' ']).void(),
            alt(("left", "right", "qquad", "quad", "displaystyle")).void(),
        )),
    );
    let comment = preceded('#', take_till(0.., '\n')).void();
    repeat(0.., alt((blank, tex, comment))).parse_next(text)
}

/// `None` if it is too large. Commas part thousands only where they cannot part a list.
fn number(text: &mut Text, takes_commas: bool) -> Lexed<Option<Decimal>> {
    let comma = ",".verify(|_: &str| takes_commas);
    let group = (
        alt(("\\,", "{,}", "\u{202f}", "\u{2009}", comma)),
        digit1.verify(|it: &str| it.len() == 3),
    );
    let groups = repeat::<_, _, (), _, _>(0.., alt((group.void(), ('_', digit1).void())));
    let whole = (digit1, groups).take().parse_next(text)?;
    let fraction = opt(preceded('.', digit1)).parse_next(text)?.unwrap_or_default();
    let power = opt(preceded(one_of(['e', 'E']), (opt(one_of(['-', '+'])), digit1).take()))
        .parse_next(text)?;
    let digits =
        String::from_iter(whole.chars().chain(fraction.chars()).filter(char::is_ascii_digit));
    let value = || {
        let shift = i64::from(power.map_or(Ok(0), str::parse::<i16>).ok()?) - fraction.len() as i64;
        let units =
            digits.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(shift.max(0) as u32)?)?;
        let number = Decimal::new(units, (-shift).max(0) as u32);
        (number.units <= LARGEST && number.decimals <= super::MOST_DECIMALS).then_some(number)
    };
    Ok(value())
}

fn name(text: &mut Text) -> Lexed<Kind> {
    let stem = take_while(1.., is_name_letter).parse_next(text)?;
    let braced = delimited('{', take_till(1.., ['}', '\n']), '}');
    let subscript = if stem.ends_with('_') { opt(braced).parse_next(text)? } else { None };
    Ok(match stem {
        "in" => Kind::In,
        "repeat" => Kind::Repeat,
        _ => Kind::Name(format!("{stem}{}", subscript.unwrap_or_default().replace(' ', ""))),
    })
}

fn letters(text: &mut Text) -> Lexed<Vec<u8>> {
    let letter = || {
        alt((preceded('\\', any), none_of([']', '\n'])))
            .verify(|it| matches!(it, ' '..='~'))
            .map(|it| it as u8)
    };
    let run =
        (letter(), opt(preceded('-', letter()))).map(|(first, last)| first..=last.unwrap_or(first));
    let runs: Vec<_> =
        delimited('[', repeat(1.., run.verify(|it| !it.is_empty())), ']').parse_next(text)?;
    let mut letters = Vec::from_iter(runs.into_iter().flatten());
    letters.sort_unstable();
    letters.dedup();
    Ok(letters)
}

fn pattern(text: &mut Text) -> Lexed<Kind> {
    let quoted = |quote: char| delimited(quote, take_till(1.., [quote, '\n']), quote);
    let keyword = ("matches", take_while(1.., ' '));
    preceded(keyword, alt((quoted('"'), quoted('\''))))
        .map(|it: &str| Kind::Pattern(it.into()))
        .parse_next(text)
}

/// A sum with its limits, as in `\sum_{i=1}^{N}`. One that starts later is not of a whole list.
fn whole_sum(text: &mut Text) -> Lexed<Kind> {
    let start = (space0, opt(('=', space0, one_of(['0', '1']))), '}');
    let place = || one_of(['i', 'j', 'k']);
    let below = ('_', alt((('{', place(), start).void(), place().void())));
    let above = ('^', alt((delimited('{', take_till(1.., ['}', '\n']), '}').void(), any.void())));
    ("\\sum", opt("\\limits"), below, opt(above)).value(Kind::Sigma).parse_next(text)
}

fn sign(text: &mut Text) -> Lexed<Kind> {
    let named = |spelling: &str| {
        SIGNS
            .into_iter()
            .find(|(all, _)| all.split(' ').any(|it| it == spelling))
            .map(|(_, kind)| kind)
    };
    alt((
        preceded('\\', alt(("min", "max", "gcd"))).map(|it: &str| Kind::Name(it.to_string())),
        ('\\', alpha1).take().verify_map(named),
        (any, any).take().verify_map(named),
        any.take().verify_map(named),
        preceded(opt('\\'), one_of(['(', ')', '[', ']', '{', '}'])).map(Kind::Mark),
        "...".value(Kind::Dots),
        '（'.value(Kind::Mark('(')),
        '）'.value(Kind::Mark(')')),
    ))
    .parse_next(text)
}

fn plain_token(text: &mut Text) -> Lexed<Kind> {
    let quoted = |quote: char| {
        delimited(quote, take_while(1.., move |it: char| it != quote && !it.is_whitespace()), quote)
    };
    let raised = take_while(1..=2, |it| RAISED_DIGITS.contains(it)).map(|digits: &str| {
        let value = |digit| RAISED_DIGITS.chars().position(|it| it == digit).unwrap_or(0) as i128;
        Kind::Exponent(digits.chars().fold(0, |number, digit| 10 * number + value(digit)))
    });
    let curly = delimited('“', take_till(1.., ['”', '\n', ' ']), '”');
    let word = alt((quoted('"'), quoted('\''), curly)).map(|it: &str| Kind::Word(it.to_string()));
    alt((word, raised, pattern, whole_sum, name, sign)).parse_next(text)
}

/// After `in`, a bracket holds letters. After the sign that statements use, it may hold two ends.
fn starts_interval(before: &str, rest: &str) -> bool {
    let inside = rest[1..].split([']', ')', '\n']).next().unwrap_or_default();
    let has_two_ends =
        inside.split_once(',').is_some_and(|(low, high)| !low.is_empty() && !high.is_empty());
    has_two_ends && ["\\in", "∈", "\\left"].iter().any(|it| before.trim_end().ends_with(it))
}

/// Takes away the brackets around whole lines of rules, as in `(1 <= n <= 9; 1 <= m <= 9)`.
fn unwrapped(source: &str, tokens: &[Token]) -> Vec<Token> {
    let lines = tokens.split_inclusive(|it| &source[it.span.clone()] == "\n");
    let unwrap = |line: &[Token]| {
        let [first, inner @ .., last, end] = line else { return line.to_vec() };
        let mut depth = 0;
        let stays_open = inner.iter().all(|token| {
            depth +=
                i32::from(token.kind == Kind::Mark('(')) - i32::from(token.kind == Kind::Mark(')'));
            depth >= 0
        });
        match (&first.kind, &last.kind) {
            (Kind::Mark('('), Kind::Mark(')')) if stays_open => {
                [inner, std::slice::from_ref(end)].concat()
            }
            _ => line.to_vec(),
        }
    };
    lines.flat_map(unwrap).collect()
}

pub fn cut(source: &str) -> Result<Vec<Token>, Mistake> {
    let (mut text, mut tokens) = (Text::new(source), Vec::<Token>::new());
    // Whether a comma here would part the items of a call or a set.
    let (mut brackets, mut is_in_set) = (0usize, false);
    loop {
        // It takes nothing where there is no filler.
        _ = filler(&mut text);
        let (start, rest) = (text.current_token_start(), *text.as_ref());
        let Some(first) = rest.chars().next() else {
            let mut statements = tokens.split(|token| token.kind == Kind::End);
            return statements
                .try_for_each(|it| refuse_flat_power(source, it))
                .map(|()| unwrapped(source, &tokens));
        };
        let here = start..start + first.len_utf8();
        let last = tokens.last().map_or(&Kind::End, |token| &token.kind);
        let is_bullet = *last == Kind::End && (rest.starts_with("- ") || rest.starts_with("* "));
        let is_full_stop = rest.trim_start_matches(['.', ',', '。', '$', ' ']).starts_with('\n')
            && ".,。".contains(first)
            && !rest.starts_with("...");
        if is_bullet || (is_full_stop && !is_in_set) {
            _ = any::<_, winnow::error::ContextError>(&mut text);
            continue;
        }
        let kind = match first {
            '[' if *last == Kind::In && !starts_interval(&source[..start], rest) => letters(&mut text).map(Kind::Letters).map_err(|_| {
                mistake(&here, "these are no letters", "write ASCII letters and ranges, as in [a-z.#]; a backslash takes ] or - as it is")
            })?,
            '0'..='9' => Kind::Number(number(&mut text, brackets == 0 && !is_in_set).ok().flatten().ok_or_else(|| {
                mistake(&here, "this number is out of range", "numbers go up to 10^30, with up to 18 decimals")
            })?),
            _ => plain_token(&mut text).map_err(|_| unknown(rest, &here))?,
        };
        match (&kind, last) {
            (Kind::Mark('('), _) => brackets += 1,
            (Kind::Mark(')'), _) => brackets = brackets.saturating_sub(1),
            (Kind::Mark('{'), Kind::In) => is_in_set = true,
            (Kind::Mark('}'), _) => is_in_set = false,
            (Kind::End, _) if is_in_set && first == '\n' => continue,
            _ => {}
        }
        let is_joined = tokens.last().is_some_and(|last| last.span.end == start);
        tokens.push(Token { kind, span: start..text.current_token_start(), is_joined });
    }
}

/// The power that a number would be if its last digits were raised, where limits are such powers.
fn raised_again(digits: &str) -> Option<String> {
    let of_ten = digits.strip_prefix("10").filter(|it| !it.starts_with('0'));
    let of_two = digits.strip_prefix('2');
    match (of_ten.map(str::parse), of_two.map(str::parse)) {
        (Some(Ok(exponent @ 3..=18)), _) => Some(format!("10^{exponent}")),
        (_, Some(Ok(exponent @ (30 | 31 | 32 | 60 | 63 | 64)))) => Some(format!("2^{exponent}")),
        _ => None,
    }
}

/// Copying from a page turns 10⁵ into 105. Such text has signs that nobody types, and no power left.
fn refuse_flat_power(source: &str, statement: &[Token]) -> Result<(), Mistake> {
    let is_power = |it: &Token| matches!(it.kind, Kind::Op(Op::Power) | Kind::Exponent(_));
    let is_typeset = |it: &Token| {
        matches!(it.kind, Kind::Relation(_) | Kind::Op(_)) && !source[it.span.clone()].is_ascii()
    };
    let is_copied = statement.iter().any(is_typeset) && !statement.iter().any(is_power);
    for (place, token) in statement.iter().enumerate() {
        let digits = &source[token.span.clone()];
        let Some(power) = raised_again(digits) else { continue };
        let is_factor = matches!(
            statement[..place],
            [.., Token { kind: Kind::Number(_), .. }, Token { kind: Kind::Op(Op::Multiply), .. }]
        );
        if is_copied || (is_factor && power.starts_with("10")) {
            return Err(mistake(
                &token.span,
                format!("this may be {power}, flattened by copying"),
                format!("write {power}; or {digits}e0, if {digits} is meant"),
            ));
        }
    }
    Ok(())
}

fn unknown(rest: &str, here: &Span) -> Mistake {
    let help = match () {
        _ if rest.starts_with(['"', '\'']) => "a word needs a closing quote, and holds no space",
        _ if rest.starts_with('&') => "part two rules with `;`",
        _ => "`#` starts a comment",
    };
    mistake(here, "a spec has no such sign", help)
}
