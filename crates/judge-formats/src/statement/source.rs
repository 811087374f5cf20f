//! The setter's Markdown, less what is private, and mended where a parser would drop some of it.

use super::{parse, spellings};
use anyhow::{Result, bail, ensure};
use pulldown_cmark::{Event, Tag};
use regex_lite::{Captures, Regex};
use std::ops::Range;

/// An HTML comment's start, or a whole link definition that leads nowhere, as in `[//]: # (a note)`.
const NOTE: &str = r"(?m)<!--|^ {0,3}\[[^\]\n]*\]: *(?:#|<>)(?: .*)?$";
const TABLE_RULE: &str = r"^[ >]*\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$";
const FORMULA_OR_CODE: &str = r"\$\$[^$]+\$\$|\$[^\s$](?:[^$]*[^\s$])?\$|`[^`]+`";

pub fn prepared(text: &str) -> Result<String> {
    let text = spellings::with_plain_formulas(&without_notes(text)?)?;
    with_whole_cells(&spellings::with_plain_bold(&text)?)
}

fn line_at(text: &str, place: usize) -> usize {
    text[..place].split('\n').count()
}

/// Where the text is code or a formula.
fn verbatim(text: &str) -> Vec<Range<usize>> {
    let events = parse(text).into_offset_iter().filter(|(event, _)| {
        matches!(
            event,
            Event::Start(Tag::CodeBlock(_))
                | Event::Code(_)
                | Event::InlineMath(_)
                | Event::DisplayMath(_)
        )
    });
    events.map(|(_, range)| range).collect()
}

/// A setter's note to self must reach no contestant, in whatever form the statement leaves.
fn without_notes(text: &str) -> Result<String> {
    let (verbatim, mut kept, mut done) = (verbatim(text), String::new(), 0);
    for note in Regex::new(NOTE)?.find_iter(text) {
        if note.start() < done || verbatim.iter().any(|it| it.contains(&note.start())) {
            continue;
        }
        let before = &text[done..note.start()];
        done = match text[note.end()..].find("-->") {
            _ if note.as_str() != "<!--" => note.end(),
            Some(length) => note.end() + length + "-->".len(),
            None => bail!("line {}: this comment is never closed", line_at(text, note.start())),
        };
        kept += before;
        // Indented, the rest of its line would be code. An empty line in its place would end a table.
        if kept.is_empty() || kept.ends_with('\n') {
            let rest = text[done..].trim_start_matches(' ');
            done = text.len() - rest.strip_prefix('\n').unwrap_or(rest).len();
        }
    }
    Ok(kept + &text[done..])
}

fn cells(row: &str) -> usize {
    row.replace(r"\|", "")
        .trim_start_matches([' ', '>'])
        .trim_end()
        .trim_matches('|')
        .split('|')
        .count()
}

/// In a table, every bar ends a cell, even inside `$|s|$`, and surplus cells are dropped.
fn with_whole_cells(text: &str) -> Result<String> {
    let (rule, inline) = (Regex::new(TABLE_RULE)?, Regex::new(FORMULA_OR_CODE)?);
    let escape = |found: &Captures| found[0].replace(r"\|", "|").replace('|', r"\|");
    let verbatim = verbatim(text);
    let mut lines = Vec::from_iter(text.split('\n').map(String::from));
    let mut start = 0;
    for (number, line) in text.split('\n').enumerate() {
        let is_code = verbatim.iter().any(|it| it.contains(&start));
        start += line.len() + 1;
        if number == 0 || is_code || !line.contains('|') || !rule.is_match(line) {
            continue;
        }
        for row in &mut lines[number - 1..] {
            if !row.contains('|') {
                break;
            }
            if cells(row) > cells(line) {
                *row = inline.replace_all(row, escape).into_owned();
            }
            ensure!(
                cells(row) <= cells(line),
                "the row `{}` has more cells than its table; write a bar in a cell as \\|",
                judge_base::text::excerpt(row.as_bytes(), 40)
            );
        }
    }
    Ok(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::prepared;

    #[test]
    fn notes_go_and_all_else_stays() {
        for (text, kept) in [
            ("<!-- a --> Print it.\n", "Print it.\n"),
            ("One <!-- a\n\nb --> two\n", "One  two\n"),
            ("A\n\n[//]: # (a note)\nB\n", "A\n\nB\n"),
            ("`<!-- a -->`\n\n```\n<!-- b\n```\n", "`<!-- a -->`\n\n```\n<!-- b\n```\n"),
            (
                "| $|s|$ | b |\n|---|---|\n| `a|b` | $2$ |\n",
                "| $\\|s\\|$ | b |\n|---|---|\n| `a\\|b` | $2$ |\n",
            ),
            ("| a | b |\n|---|---|\n|$5|$6|\n", "| a | b |\n|---|---|\n|$5|$6|\n"),
        ] {
            assert_eq!(prepared(text).unwrap(), kept);
        }
        for text in ["A <!-- b", "| a |\n|---|\n| b | c |\n"] {
            assert!(prepared(text).is_err(), "{text}");
        }
    }
}
