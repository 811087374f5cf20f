//! Puts many mutants of a C or C++ program into one copy, so that one build serves them all.
//!
//! The expression `E` around a slip becomes `(judge_mutant == 7 ? (slipped E) : (E))`. Text is only
//! inserted, so switches may nest, and every line keeps its number.

use crate::Mutant;
use crate::code::Code;
use crate::lexer::{Kind, Syntax};
use std::cmp::Reverse;
use std::ops::Range;

/// It holds the number of the mutant that is to run.
pub const VARIABLE: &str = "JUDGE_MUTANT";
const PRELUDE: &str = r#"#include <stdlib.h>
static int judge_mutant = -1;
__attribute__((constructor(102))) static void judge_choose(void) {
    if (getenv("JUDGE_MUTANT")) judge_mutant = atoi(getenv("JUDGE_MUTANT"));
}
#line 1
"#;
const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
const JOINS: [&str; 2] = ["and", "or"];

pub(crate) struct Switch {
    span: Range<usize>,
    /// The expression with the slip, in one line. `None` for a statement that is left out.
    slipped: Option<String>,
}

/// Whether a bracket closes the head of an `if` or a loop, where a cast's would not.
fn closes_a_head(code: &Code, place: usize) -> bool {
    let is_a_name = |it: usize| {
        code.is(it, Kind::Word) && !JOINS.contains(&code.at(it)) && code.at(it) != "return"
    };
    let head = code.partner(place).map(|it| it.wrapping_sub(1));
    code.at(place) == ")"
        && head.is_some_and(|it| {
            ["if", "for", "while"].contains(&code.at(it)) || (is_a_name(it) && is_a_name(place + 1))
        })
}

fn start_of_expression(code: &Code, mut place: usize) -> usize {
    const STARTS: [&str; 12] = ["", "(", "[", "{", "}", ",", ";", "?", ":", "return", "else", "do"];
    loop {
        let before = code.before(place);
        if STARTS.contains(&before)
            || ASSIGNMENTS.contains(&before)
            || closes_a_head(code, place - 1)
        {
            return place;
        }
        place = code.partner(place - 1).unwrap_or(place - 1);
    }
}

impl Switch {
    /// `None` if the slip is in a type, a macro or a global, which only a build of its own can change.
    pub(crate) fn of(code: &Code, places: Range<usize>, new: &str) -> Option<Switch> {
        let is_a_type = ["int", "long long", "double", "float"].contains(&new);
        if code.syntax != Syntax::C
            || is_a_type
            || code.at(places.start) == ","
            || !code.is_in_braces(places.start)
            || code.is_in_a_directive(places.start)
        {
            return None;
        }
        let is_a_statement =
            code.starts_a_statement(places.start) && code.is(places.start, Kind::Word);
        if new.is_empty() && is_a_statement && !JOINS.contains(&code.at(places.start)) {
            return Some(Switch { span: code.span(places), slipped: None });
        }
        let start = start_of_expression(code, places.start);
        let end = code.next_of(places.end, &[&ASSIGNMENTS[..], &[",", "?", ":", "{"]].concat());
        let words = (start..places.start)
            .map(|it| code.at(it))
            .chain([new])
            .chain((places.end..end).map(|it| code.at(it)));
        let slipped = Some(Vec::from_iter(words).join(" ").replace('\n', " "));
        (code.at(end) != "{").then(|| Switch { span: code.span(start..end), slipped })
    }
}

impl Mutant {
    /// The lines that its switch takes up, if it can have one.
    pub fn switched_lines(&self, original: &str) -> Option<Range<usize>> {
        let line_at = |byte: usize| original[..byte].split('\n').count();
        self.switch.as_ref().map(|it| line_at(it.span.start)..line_at(it.span.end) + 1)
    }
}

/// Each mutant comes with its number. Some switches will not compile, as where a constant is needed.
pub fn switched(original: &str, mutants: &[(usize, &Mutant)]) -> String {
    let mut insertions = Vec::new();
    for (number, mutant) in mutants {
        let Some(Switch { span, slipped }) = &mutant.switch else { continue };
        // At one place, what ends comes first, then statements, and then the widest expression.
        match slipped {
            None => insertions.push((
                span.start,
                1,
                Reverse(0),
                format!(" if (judge_mutant == {number}) {{}} else "),
            )),
            Some(slipped) => insertions.extend([
                (
                    span.start,
                    2,
                    Reverse(span.end),
                    format!(" (judge_mutant == {number} ? ({slipped}) : ("),
                ),
                (span.end, 0, Reverse(0), "))".to_string()),
            ]),
        }
    }
    insertions.sort();
    let insertions = insertions.into_iter().map(|(byte, .., text)| (byte, text));
    PRELUDE.to_string() + &crate::with_insertions(original, insertions)
}
