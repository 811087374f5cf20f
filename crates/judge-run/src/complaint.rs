//! What a compiler said, cut to the part that names the cause.

use crate::build::is_the_systems;
use judge_base::text;
use regex_lite::Regex;
use std::path::Path;

/// With a heading and a prompt, these fill a screen of 80 by 24.
const ROWS: usize = 16;
const COLUMNS: usize = 68;
const LINK_FAILURE: &str = "^collect2|linker command failed|^error: linking with";
const LINK_CAUSE: &str = "undefined (?:reference|symbol)|multiple definition|duplicate symbol|relocation|cannot find|unable to find";
const MOST_LINES: usize = 100_000;

/// How much of what the compiler said is shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Errors {
    /// Of a program that the command's flags do not reach.
    #[default]
    Cut,
    CutUnlessAsked,
    All,
}

/// As lines that are escaped and indented.
pub fn excerpt(said: &[u8], errors: Errors) -> String {
    if errors == Errors::All {
        let lines = text::lines(said).take(MOST_LINES);
        return lines
            .map(|line| format!("\n    {}", text::escape(&text::untabbed(line))))
            .collect();
    }
    let lines = Vec::from_iter(text::lines(said));
    let mut rows = 0;
    let shown = Vec::from_iter(from_the_cause(&lines).map(text::indented).take_while(|line| {
        rows += line.len() / COLUMNS + 1;
        rows <= ROWS
    }));
    match lines.len() - shown.len() {
        0 => shown.concat(),
        more => format!(
            "{}\n    ... and {}; {} shows them",
            shown.concat(),
            text::count(more as u64, "more line"),
            if errors == Errors::CutUnlessAsked {
                "--all-errors"
            } else {
                "`judge run --all-errors`"
            }
        ),
    }
}

/// From the first error on. If that lies in a library, the user's line that led to it comes first.
fn from_the_cause<'a>(lines: &[&'a [u8]]) -> impl Iterator<Item = &'a [u8]> {
    let pattern = |source| Regex::new(source).expect("the patterns are valid");
    let (error, place) =
        (pattern(r"^error\b|^\S.*?: (?:fatal )?error:"), pattern(r"^(\S[^:]*):\d+:\d+: "));
    let text = |index: usize| String::from_utf8_lossy(lines[index]);
    let is_own = |index: usize| Some(!is_the_systems(Path::new(&place.captures(&text(index))?[1])));
    let find = |sign: &Regex| (0..lines.len()).find(|&index| sign.is_match(&text(index)));
    let mut first = find(&error).unwrap_or(0);
    // What is marked as the error then only says that the linker failed.
    if pattern(LINK_FAILURE).is_match(&text(first)) {
        first = find(&pattern(LINK_CAUSE)).unwrap_or(0);
    }
    let leads_to_it =
        |&index: &usize| is_own(index) == Some(true) && !text(index).contains(": warning:");
    // GCC names that line before the error, and Clang after it.
    let mut before = (0..first).rev().take_while(|&index| !text(index).contains(": warning:"));
    let lead = (is_own(first) == Some(false))
        .then(|| before.find(leads_to_it).or((first..lines.len()).find(leads_to_it)))
        .flatten();
    let rest = (first..lines.len()).filter(move |&index| Some(index) != lead);
    Vec::from_iter(lead.into_iter().chain(rest).map(|index| lines[index])).into_iter()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_users_own_line_comes_first() {
        let library = "/usr/include/algo.h:9:1: error: no match";
        for (said, first_two) in [
            ("a.cpp:1:1: warning: w\na.cpp:2:1: error: e\n\tx", ["a.cpp:2:1: error: e", "x"]),
            (
                &format!("In file included\na.cpp:7:3:   required from here\n{library}"),
                ["a.cpp:7:3:   required from here", library],
            ),
            (
                &format!("{library}\n/usr/x.h:1:1: note: n\na.cpp:7:3: note: here"),
                ["a.cpp:7:3: note: here", library],
            ),
            (
                "/usr/bin/ld: a.o: in function `f':\na.c:(.text): undefined reference to `g'\ncollect2: error: ld returned 1",
                ["a.c:(.text): undefined reference to `g'", "collect2: error: ld returned 1"],
            ),
            (
                "warning: w\nerror[E0308]: types\n --> a.rs:1:1",
                ["error[E0308]: types", "--> a.rs:1:1"],
            ),
        ] {
            let shown = super::excerpt(said.as_bytes(), super::Errors::Cut);
            assert_eq!(Vec::from_iter(shown.lines().skip(1).take(2).map(str::trim)), first_two);
        }
    }
}
