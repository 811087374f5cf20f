//! Makes copies of a program: *mutants*, with one slip each, and one that counts its blocks. It knows no process and no file.
//! Internal: nothing here is a stable interface.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod blocks;
mod code;
pub mod lexer;
mod slips;
pub mod switches;

pub use lexer::Syntax;

use self::code::Code;
use judge_base::dice::Dice;
use std::ops::Range;

const MOST_QUOTED: usize = 32;

pub struct Mutant {
    pub line: usize,
    /// For people to read.
    pub change: String,
    /// The bytes that it replaces.
    pub span: Range<usize>,
    new: String,
    switch: Option<switches::Switch>,
}

impl Mutant {
    pub fn apply(&self, original: &str) -> String {
        // The spaces keep the neighbours from joining into one token.
        let gap = if self.new.is_empty() { " " } else { "" };
        [&original[..self.span.start], &self.new, gap, &original[self.span.end..]].concat()
    }
}

/// The kinds of slip take turns, and the places are shuffled, so any first few are a fair sample.
/// The order is always the same. Some mutants will not compile.
pub fn mutants(text: &str, syntax: Syntax) -> Vec<Mutant> {
    let code = Code::new(text, syntax);
    let (places, mut dice, mut ranked) = (code.places_in_use(), Dice::new(0), Vec::new());
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    for slip in slips::SLIPS {
        let edits = places.iter().filter_map(|&place| slip(&code, place));
        let mut edits = Vec::from_iter(edits.filter(|(tokens, _)| !tokens.is_empty()));
        dice.shuffle(&mut edits);
        ranked.extend(edits.into_iter().enumerate().map(|(turn, (tokens, new))| {
            let switch = switches::Switch::of(&code, tokens.clone(), &new);
            let span = code.span(tokens);
            let line = 1 + line_ends.partition_point(|&end| end < span.start);
            (turn, Mutant { line, change: describe(&text[span.clone()], &new), span, new, switch })
        }));
    }
    ranked.sort_by_key(|(turn, _)| *turn);
    ranked.into_iter().map(|(_, mutant)| mutant).collect()
}

fn describe(old: &str, new: &str) -> String {
    let old = Vec::from_iter(old.split_whitespace()).join(" ");
    let old = match old.char_indices().nth(MOST_QUOTED) {
        Some((cut, _)) => format!("{}...", &old[..cut]),
        None => old,
    };
    match new {
        "" | "pass" | "+= 0" => format!("without `{old}`"),
        _ => format!("`{}` for `{old}`", new.trim_end()),
    }
}

/// The insertions have to be in order.
fn with_insertions(
    original: &str,
    insertions: impl IntoIterator<Item = (usize, String)>,
) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (byte, inserted) in insertions {
        text.extend([&original[done..byte], &inserted]);
        done = byte;
    }
    text + &original[done..]
}
