//! What the lines of a C or C++ file mean to the preprocessor.

use judge_mutate::lexer::{self, Kind, Syntax, Token};
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub enum Line<'a> {
    /// The name comes with its quotes or brackets.
    Include(&'a str),
    PragmaOnce,
    /// With the macro's name, if all that it asks is that one is not defined.
    If(Option<&'a str>),
    EndIf,
    Define(&'a str),
    Other,
}

/// Those that have code, each with its span from the first token to the last.
pub fn lines(text: &str) -> Vec<(Line<'_>, Range<usize>)> {
    let mut tokens = lexer::tokens(text, Syntax::C);
    tokens.retain(|it| it.kind != Kind::Comment);
    let spelt = |token: &Token| &text[token.span.clone()];
    let ends_a_line = |it: &Token| {
        it.kind == Kind::Space && spelt(it).contains('\n') && !text[..it.span.start].ends_with('\\')
    };
    let line = |tokens: &[Token]| {
        let code = Vec::from_iter(tokens.iter().filter(|it| it.kind != Kind::Space));
        let span = code.first()?.span.start..code.last()?.span.end;
        Some((Line::of(&Vec::from_iter(code.into_iter().map(spelt))), span))
    };
    tokens.split(ends_a_line).filter_map(line).collect()
}

impl<'a> Line<'a> {
    fn of(words: &[&'a str]) -> Line<'a> {
        match *words {
            ["#", "include", name] if name.starts_with('"') && name.len() > 2 => {
                Line::Include(name)
            }
            // The lexer keeps `include <name>` in one piece.
            ["#", header] if header.starts_with("include") && header.ends_with('>') => {
                Line::Include(header["include".len()..].trim_start())
            }
            ["#", "pragma", "once"] => Line::PragmaOnce,
            ["#", "ifndef", name]
            | ["#", "if", "!", "defined", name]
            | ["#", "if", "!", "defined", "(", name, ")"] => Line::If(Some(name)),
            ["#", "if" | "ifdef" | "ifndef", ..] => Line::If(None),
            ["#", "endif", ..] => Line::EndIf,
            ["#", "define", name, ..] => Line::Define(name),
            _ => Line::Other,
        }
    }

    /// What it adds to the number of open conditionals.
    pub fn deepening(&self) -> i32 {
        i32::from(matches!(self, Line::If(_))) - i32::from(*self == Line::EndIf)
    }
}

/// Whether the file is one conditional, which defines the macro that it asks about.
pub fn has_guard(lines: &[(Line, Range<usize>)]) -> bool {
    let [(Line::If(Some(asked)), _), (Line::Define(defined), _), ..] = lines else { return false };
    let mut depth = 0;
    let end = lines.iter().position(|(line, _)| {
        depth += line.deepening();
        depth == 0
    });
    asked == defined && end == Some(lines.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_hold_no_directive() {
        let text = "/* a */ # include <a.h> // b\n// #include \"b.h\" \\\n#include \"c.h\"\n\
                    auto s = R\"x(\n#include \"d.h\"\n)y\")x\";\n#define A \\\n#include \"e.h\"\n#include\"f.h\"\r\n";
        let meant = Vec::from_iter(lines(text).into_iter().map(|(line, _)| line));
        assert_eq!(
            meant,
            [Line::Include("<a.h>"), Line::Other, Line::Define("A"), Line::Include("\"f.h\"")]
        );
    }
}
