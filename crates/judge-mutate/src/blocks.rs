//! A copy of a program that counts its *blocks*: the bodies of its branches and loops.
//!
//! Each time a block's count reaches a power of two, the copy writes [`MARK`] and the block's number as a
//! line of stderr. So nothing has to happen as it ends.

use crate::code::Code;
use crate::lexer::{Kind, Syntax};
use std::ops::{Range, RangeInclusive};

pub const MARK: &str = "judge-block ";

const C: &str = r#"#include <stdio.h>
static unsigned long long judge_counts[BLOCKS];
static int judge_count(int block) {
    unsigned long long count = ++judge_counts[block];
    return (count & (count - 1)) == 0 && fprintf(stderr, "\njudge-block %d\n", block);
}
#ifdef __cplusplus
#define judge_count(block) (void)(!__builtin_is_constant_evaluated() && judge_count(block))
#endif
"#;
const JAVA: &str = r#"
class JudgeCounts {
    static long[] counts = new long[BLOCKS];
    static void count(int block) {
        if (Long.bitCount(++counts[block]) == 1) System.err.println("\njudge-block " + block);
    }
}
"#;
const PYTHON: &str = r#"import os as judge_os
judge_counts = [0] * BLOCKS
def judge_count(block):
    count = judge_counts[block] = judge_counts[block] + 1
    if not count & (count - 1):
        judge_os.write(2, b"\njudge-block %d\n" % block)
"#;
const RUST: &str = r#"
fn judge_count(block: usize) {
    use std::sync::atomic::{AtomicU64, Ordering};
    static COUNTS: [AtomicU64; BLOCKS] = [const { AtomicU64::new(0) }; BLOCKS];
    if (COUNTS[block].fetch_add(1, Ordering::Relaxed) + 1).is_power_of_two() {
        let line = format!("\njudge-block {block}\n");
        let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    }
}
"#;

pub struct Block {
    pub span: Range<usize>,
    pub lines: RangeInclusive<usize>,
}

/// In C or Java: where the body starts, if a branch or a loop has its head here. A macro may be a loop.
fn start_of_body(code: &Code, place: usize) -> Option<usize> {
    let after_brackets =
        |open: usize| Some(code.partner(open).filter(|_| code.at(open) == "(")? + 1);
    match code.at(place) {
        "else" | "do" => Some(place + 1),
        "if" if code.at(place + 1) == "constexpr" => after_brackets(place + 2),
        "if" | "for" | "while" => after_brackets(place + 1),
        name => after_brackets(place + 1).filter(|&body| {
            (code.at(body) == "{" || code.is(body, Kind::Word))
                && code.starts_a_statement(place)
                && code.defines_macro(name)
        }),
    }
}

/// The place after a statement of C or Java.
fn end_of_statement(code: &Code, place: usize) -> Option<usize> {
    let end = match start_of_body(code, place) {
        _ if code.at(place) == "{" => return Some(code.partner(place)? + 1),
        _ if ["switch", "try"].contains(&code.at(place)) => return None,
        Some(body) => end_of_statement(code, body)?,
        None => return Some(code.next_of(place, &[]) + 1).filter(|&it| code.before(it) == ";"),
    };
    match (code.at(place), code.at(end)) {
        ("if", "else") | ("do", "while") => end_of_statement(code, end),
        _ => Some(end),
    }
}

/// The tokens of the block whose head starts here.
fn body(code: &Code, place: usize) -> Option<Range<usize>> {
    let is_a_head = ["if", "elif", "else", "for", "while"].contains(&code.at(place));
    match code.syntax {
        Syntax::C | Syntax::Java => {
            let start = start_of_body(code, place).filter(|_| !code.is_in_a_directive(place))?;
            let is_chained = code.at(place) == "else" && code.at(start) == "if";
            (code.at(start) != ";" && !is_chained).then_some(start..end_of_statement(code, start)?)
        }
        Syntax::Python if is_a_head && code.starts_a_line(place) => {
            let colon = code.next_of(place + 1, &[":"]);
            (code.at(colon) == ":" && !["", "="].contains(&code.at(colon + 1))).then_some(())?;
            let mut end = colon + 1;
            let is_inside = |it| !code.starts_a_line(it) || code.column(it) > code.column(place);
            while !code.at(end).is_empty() && is_inside(end) {
                end = code.partner(end).unwrap_or(end).max(end) + 1;
            }
            Some(colon + 1..end)
        }
        Syntax::Rust if is_a_head && code.at(place + 1) != "if" => {
            let open = code.next_of(place + 1, &["{", "=>"]);
            let is_a_loop = code.at(place) != "for" || (place..open).any(|it| code.at(it) == "in");
            let is_a_pattern =
                code.partner(open).is_some_and(|it| ["=", "in"].contains(&code.at(it + 1)));
            (code.at(open) == "{" && is_a_loop && !is_a_pattern)
                .then_some(open..code.partner(open)? + 1)
        }
        Syntax::Python | Syntax::Rust => None,
    }
}

/// The copy and its blocks, those that hold others first. Code that is never used has none.
pub fn counted(text: &str, syntax: Syntax) -> (String, Vec<Block>) {
    let code = Code::new(text, syntax);
    let bodies = code.places_in_use().into_iter().filter_map(|place| body(&code, place));
    let (mut blocks, mut insertions) = (Vec::new(), Vec::new());
    for (number, body) in bodies.filter(|it| !it.is_empty()).enumerate() {
        let span = code.span(body.clone());
        let line_at = |byte: usize| text[..byte].split('\n').count();
        let indent = &text[span.start - code.column(body.start)..span.start];
        insertions.push(match syntax {
            Syntax::C => (span.start, format!("{{ judge_count({number}); ")),
            Syntax::Java => (span.start, format!("{{ JudgeCounts.count({number}); ")),
            Syntax::Rust => (span.start + 1, format!("crate::judge_count({number});")),
            Syntax::Python if code.starts_a_line(body.start) => {
                (span.start, format!("judge_count({number})\n{indent}"))
            }
            Syntax::Python => (span.start, format!("judge_count({number}); ")),
        });
        insertions.extend(
            [Syntax::C, Syntax::Java].contains(&syntax).then(|| (span.end, " }".to_string())),
        );
        blocks.push(Block { lines: line_at(span.start)..=line_at(span.end), span });
    }
    // Python takes nothing before an import of the future.
    let future = text.rfind("from __future__").and_then(|at| Some(at + text[at..].find('\n')? + 1));
    let (place, counter) = match syntax {
        Syntax::C => (0, C),
        Syntax::Python => (future.unwrap_or(0), PYTHON),
        Syntax::Java => (text.len(), JAVA),
        Syntax::Rust => (text.len(), RUST),
    };
    insertions.push((place, counter.replace("BLOCKS", &(blocks.len() + 1).to_string())));
    insertions.sort_by_key(|(byte, _)| *byte);
    (crate::with_insertions(text, insertions), blocks)
}
