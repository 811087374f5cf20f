//! Splits source into tokens, so that nothing in a comment or a string is taken for code.

use std::ops::Range;
use winnow::combinator::{alt, not, opt, repeat};
use winnow::error::{EmptyError, ParserError};
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, rest, take_till, take_until, take_while};

type Lexed<T> = Result<T, EmptyError>;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Syntax {
    /// And C++.
    C,
    Java,
    Python,
    Rust,
}

impl Syntax {
    /// By a language's code, as in ICPC packages.
    pub fn of(code: &str) -> Option<Syntax> {
        match code {
            "c" | "cpp" => Some(Syntax::C),
            "java" => Some(Syntax::Java),
            "python2" | "python3" => Some(Syntax::Python),
            "rust" => Some(Syntax::Rust),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Space,
    Comment,
    /// A string, a character, a lifetime, or the header that an `#include` names.
    Literal,
    Number,
    Word,
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Each comes before those that it starts with.
const LONG_MARKS: [&str; 29] = [
    "<<=", ">>=", "<=>", "//=", "**=", "..=", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "->", "=>", "::", "//", "..",
];

/// Together the tokens are the whole text, even if that does not compile.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<Token> {
    let (mut left, mut tokens) = (text, Vec::new());
    loop {
        let start = text.len() - left.len();
        let Ok(kind) = token(&mut left, syntax) else { return tokens };
        tokens.push(Token { kind, span: start..text.len() - left.len() });
    }
}

fn token(input: &mut &str, syntax: Syntax) -> Lexed<Kind> {
    alt((
        take_while(1.., char::is_whitespace).value(Kind::Space),
        (|it: &mut &str| comment(it, syntax)).value(Kind::Comment),
        (|it: &mut &str| literal(it, syntax)).value(Kind::Literal),
        (|it: &mut &str| number(it, syntax)).value(Kind::Number),
        take_while(1.., is_of_a_word).value(Kind::Word),
        mark.value(Kind::Mark),
    ))
    .parse_next(input)
}

fn is_of_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn mark(input: &mut &str) -> Lexed<()> {
    match LONG_MARKS.into_iter().find(|it| input.starts_with(it)) {
        Some(long) => long.void().parse_next(input),
        None => any.void().parse_next(input),
    }
}

/// Up to and with `end`, or all that is left.
fn through(input: &mut &str, end: &str) -> Lexed<()> {
    alt(((take_until(0.., end), end).void(), rest.void())).parse_next(input)
}

fn comment(input: &mut &str, syntax: Syntax) -> Lexed<()> {
    let line = || take_till(0.., '\n');
    let block = |it: &mut &str| through(it, "*/");
    match syntax {
        Syntax::Python => ('#', line()).void().parse_next(input),
        Syntax::Java => alt((("//", line()).void(), ("/*", block).void())).parse_next(input),
        Syntax::Rust => alt((("//", line()).void(), nested_comment)).parse_next(input),
        Syntax::C => {
            let spliced = repeat::<_, _, (), _, _>(
                0..,
                alt(("\\\n".void(), "\\\r\n".void(), none_of('\n').void())),
            );
            alt((("//", spliced).void(), ("/*", block).void())).parse_next(input)
        }
    }
}

fn nested_comment(input: &mut &str) -> Lexed<()> {
    "/*".parse_next(input)?;
    let mut depth = 1;
    while depth > 0 && !input.is_empty() {
        depth += alt(("/*".value(1), "*/".value(-1), any.value(0))).parse_next(input)?;
    }
    Ok(())
}

fn quoted<'a>(quote: &'static str, spans_lines: bool) -> impl Parser<&'a str, (), EmptyError> {
    let plain = (not(quote), any.verify(move |&it| spans_lines || it != '\n')).void();
    (quote, repeat::<_, _, (), _, _>(0.., alt(("\\\r\n".void(), ('\\', any).void(), plain))), quote)
        .void()
}

fn literal(input: &mut &str, syntax: Syntax) -> Lexed<()> {
    let (string, letter, block) =
        (quoted("\"", syntax == Syntax::Rust), quoted("'", false), quoted("\"\"\"", true));
    match syntax {
        Syntax::Python => alt((block, quoted("'''", true), string, letter)).parse_next(input),
        Syntax::Java => alt((block, string, letter)).parse_next(input),
        Syntax::C => {
            let header =
                ("include", take_while(0.., [' ', '\t']), '<', take_till(1.., ['>', '\n']), '>');
            alt((raw_in_c, header.void(), string, letter)).parse_next(input)
        }
        Syntax::Rust => {
            let lifetime = ('\'', take_while(1.., is_of_a_word), not('\''));
            alt((raw_in_rust, string, lifetime.void(), letter)).parse_next(input)
        }
    }
}

fn raw_in_c(input: &mut &str) -> Lexed<()> {
    let prefix = (opt(alt(("u8", "u", "U", "L"))), "R\"");
    let (_, fence, _) = (prefix, take_till(0..=16, '('), '(').parse_next(input)?;
    through(input, &format!("){fence}\""))
}

fn raw_in_rust(input: &mut &str) -> Lexed<()> {
    let (_, fence, _) = (alt(("r", "br", "cr")), take_while(0.., '#'), '"').parse_next(input)?;
    through(input, &format!("\"{fence}"))
}

fn number(input: &mut &str, syntax: Syntax) -> Lexed<()> {
    if !input.starts_with(|it: char| it.is_ascii_digit()) {
        return Err(EmptyError::from_input(input));
    }
    let digit = || one_of('0'..='9');
    let part = alt((
        (one_of(['e', 'E']), one_of(['+', '-']), digit()).void(),
        one_of(is_of_a_word).void(),
        // In Rust a dot may start a range or a method instead.
        ('.', not(one_of(|it: char| syntax == Syntax::Rust && (it == '.' || it.is_alphabetic()))))
            .void(),
        ('\'', one_of(|it: char| syntax == Syntax::C && it.is_ascii_hexdigit())).void(),
    ));
    repeat(1.., part).parse_next(input)
}
