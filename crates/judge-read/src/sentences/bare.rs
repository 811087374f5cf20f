//! Finds the formulas of a text, with or without dollars around them, and joins those that go together.

use crate::phrases::regex;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Operand,
    /// It is an operand only beside an operator: "a" may be a word.
    Doubtful,
    Operator,
    Comma,
    Opening,
    Closing,
    Space,
    Word,
}

/// A text as it is cut into prose and formulas.
pub enum Piece {
    Prose(String),
    Code(String),
    Formula(String),
}

struct Token<'a> {
    text: &'a str,
    kind: Kind,
}

fn kind_of(token: &str, before: &str, after: &str) -> Kind {
    let letters = token.chars().filter(char::is_ascii_alphabetic).count();
    match token.chars().next().unwrap_or(' ') {
        '$' if token.len() > 1 => Kind::Operand,
        '`' if token.len() > 1 => Kind::Doubtful,
        '0'..='9' => Kind::Operand,
        '-' if before.ends_with(|it: char| it.is_alphabetic())
            && !after.starts_with(|it: char| it.is_ascii_digit()) =>
        {
            Kind::Word
        }
        '-' if after.starts_with(|it: char| it.is_alphabetic())
            && regex!("^[a-z]{2}").is_match(after) =>
        {
            Kind::Word
        }
        '-' if before.ends_with([' ', '-']) && after.starts_with([' ', '-']) => Kind::Word,
        '-' if regex!("[a-z]{3}$").is_match(before) => Kind::Word,
        '.' if token.len() == 1 => Kind::Word,
        '(' | '（' => Kind::Opening,
        ')' | '）' => Kind::Closing,
        ',' => Kind::Comma,
        first if first.is_whitespace() => Kind::Space,
        first if "<>=≤≥≦≠∈+-−×·⋅*/^.…⋯|∣∑_".contains(first) => {
            Kind::Operator
        }
        _ if letters == 0
            || before.ends_with(['\'', '’', '%'])
            || regex!(r"[ie]\.$").is_match(before)
            || regex!(r"^(\.[eg]\.|\+\+)").is_match(after) =>
        {
            Kind::Word
        }
        _ if token.contains('_') || (letters == 1 && !["a", "A", "I"].contains(&token)) => {
            Kind::Operand
        }
        _ if ["min", "max"].contains(&token) && after.starts_with('(') => Kind::Operand,
        _ if token == "a" && regex!(r"^( ?[,.(]|$| and\b| is\b)").is_match(after) => Kind::Operand,
        _ if letters <= 2
            && !regex!("^(?i:a[nst]|b[ey]|i[fnst]|o[fnr]|no|so|to|up|we)$").is_match(token) =>
        {
            Kind::Doubtful
        }
        _ => Kind::Word,
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let token = regex!(
        r"`[^`]+`|\$[^$]+\$|[A-Za-z]+\d?(?:_\{[^}]*\}|_\w)?|\d+(?:[ \u{2009}\u{a0},]\d00\b)*(?:\.\d+)?(?:e-?\d+)?|[_^]\{[^}]*\}|\.{3}|\s+|."
    );
    let tail = |end: usize| {
        &text[text[..end].char_indices().rev().take(4).last().map_or(end, |it| it.0)..end]
    };
    let with_kind = |it: regex_lite::Match| {
        let after = &text[it.end()..];
        let after = &after[..after.char_indices().nth(6).map_or(after.len(), |it| it.0)];
        Token { text: &text[it.range()], kind: kind_of(it.as_str(), tail(it.start()), after) }
    };
    token.find_iter(text).map(with_kind).collect()
}

impl Token<'_> {
    fn inner(&self) -> &str {
        self.text.trim_matches('$').trim()
    }

    fn compares(&self) -> bool {
        self.kind == Kind::Operand
            && regex!(r"[<>=≤≥≠∈]|\\([lg][et]q?|neq?|in)\b").is_match(self.text)
    }

    fn needs_more(&self) -> bool {
        let ends_open = regex!(r"([<>=≤≥≠+*^-]|\\([lg][et]q?|leqslant|neq?|in|times|cdot))$")
            .is_match(self.inner());
        self.kind == Kind::Operator || (self.kind == Kind::Operand && ends_open)
    }

    fn continues(&self) -> bool {
        let starts_open =
            regex!(r"^([<>=≤≥≠^_]|\\([lg][et]q?|leqslant|neq?|in|times)\b)").is_match(self.inner());
        self.kind == Kind::Operator || (self.kind == Kind::Operand && starts_open)
    }
}

/// How many tokens the formula at the start has. It is 0 if none starts there.
fn formula_length(tokens: &[Token]) -> usize {
    let next_from = |at: usize| tokens[at..].iter().find(|it| it.kind != Kind::Space);
    let (mut length, mut depth, mut last) = (0, 0, None::<&Token>);
    for (at, token) in tokens.iter().enumerate().take(300) {
        let is_apart = at > 0 && tokens[at - 1].kind == Kind::Space;
        let is_wanted =
            last.is_none_or(|it| it.needs_more() || matches!(it.kind, Kind::Comma | Kind::Opening));
        let goes_on = match token.kind {
            Kind::Space if at > 0 => continue,
            Kind::Operand => {
                is_wanted || token.continues() || (!is_apart && !token.text.starts_with('$'))
            }
            Kind::Doubtful if token.text.starts_with('`') => {
                last.is_some_and(|it| it.inner().ends_with(['=', '≠', 'q', 'e']) && it.needs_more())
            }
            Kind::Doubtful => {
                last.is_some_and(Token::needs_more)
                    || next_from(at + 1).is_some_and(Token::continues)
            }
            Kind::Operator => last.is_some() || "-−|∣∑…⋯...".contains(token.text),
            // Two rules in their own dollars stay two.
            Kind::Comma => {
                last.is_some_and(|it| !it.compares())
                    && !next_from(at + 1).is_some_and(Token::compares)
            }
            Kind::Opening => is_wanted || !is_apart,
            Kind::Closing => depth > 0,
            Kind::Space | Kind::Word => false,
        };
        if !goes_on {
            break;
        }
        depth += i32::from(token.kind == Kind::Opening) - i32::from(token.kind == Kind::Closing);
        let may_end = match token.kind {
            Kind::Operator => token.text.starts_with(['^', '_', '|', '∣', '…', '⋯', '.']),
            kind => !matches!(kind, Kind::Comma | Kind::Opening),
        };
        if may_end && depth == 0 {
            length = at + 1;
        }
        last = Some(token);
    }
    length
}

pub fn pieces(text: &str) -> Vec<Piece> {
    let (tokens, mut pieces) = (tokens(text), Vec::new());
    let mut rest = &tokens[..];
    while let [first, ..] = rest {
        let length = formula_length(rest);
        let spelt = |token: &Token| match token.text.strip_prefix('`') {
            Some(code) => format!("\"{}\"", code.trim_matches(['`', '\'', '"'])),
            None => {
                token.text.trim_matches('$').to_string()
                    + if token.text.starts_with('$') { " " } else { "" }
            }
        };
        pieces.push(match length {
            0 if first.text.len() > 2 && first.text.starts_with('`') => {
                Piece::Code(first.text.trim_matches('`').into())
            }
            0 => Piece::Prose(first.text.to_string()),
            _ => Piece::Formula(rest[..length].iter().map(spelt).collect()),
        });
        rest = &rest[length.max(1)..];
    }
    pieces
}
