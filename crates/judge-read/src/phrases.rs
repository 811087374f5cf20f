//! The phrases of statements, as `phrases.txt` lists them.

use regex_lite::{Captures, Regex};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

/// A regular expression that is compiled once, on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("it is valid"));
        &*COMPILED
    }};
}
pub(crate) use regex;

struct Phrase {
    meaning: &'static str,
    pattern: &'static str,
    /// Whether it is in Chinese or Japanese alone.
    is_wide: bool,
    compiled: OnceLock<Regex>,
}

static GROUPS: LazyLock<HashMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
    let (mut groups, mut heading) = (HashMap::<_, Vec<_>>::new(), ("", ""));
    for line in include_str!("../phrases.txt").lines() {
        if let Some(title) = line.strip_prefix("== ") {
            heading = title.split_once(": ").unwrap_or((title, ""));
        } else if !line.is_empty() && !line.starts_with("# ") {
            let is_wide = line.contains(is_wide) && !regex!(r"(^|[^<a-z])[a-z]{2}").is_match(line);
            let phrase =
                Phrase { meaning: heading.1, pattern: line, is_wide, compiled: OnceLock::new() };
            groups.entry(heading.0).or_default().push(phrase);
        }
    }
    groups
});

/// Whether it is a letter or a mark of Chinese or Japanese.
pub fn is_wide(letter: char) -> bool {
    matches!(letter, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

fn expanded(pattern: &str) -> String {
    let insert = |found: &Captures| {
        let any_of = |group: &str| {
            Vec::from_iter(GROUPS[group].iter().map(|it| expanded(it.pattern))).join("|")
        };
        match (found.get(1), found.get(2).map(|it| it.as_str())) {
            (Some(group), _) => format!("(?:{})", any_of(group.as_str())),
            (_, Some("next")) => "(?P<next>)".to_string(),
            (_, Some(name @ ("names" | "code"))) => format!("(?P<{name}>{})", any_of(name)),
            (_, Some(name)) => format!("(?P<{name}>{})", any_of("amount")),
            (None, None) => found[0].to_string(),
        }
    };
    regex!(r"\(\?P<\w+>|\{([a-z][a-z ]+)\}|<([a-z]+)>").replace_all(pattern, insert).into_owned()
}

impl Phrase {
    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let pattern = format!("(?i){}", expanded(self.pattern));
            Regex::new(&pattern).unwrap_or_else(|error| panic!("{}: {error}", self.pattern))
        })
    }
}

/// A phrase where it stands in a text.
#[derive(Clone)]
pub struct Found {
    pub range: Range<usize>,
    pub meaning: &'static str,
    parts: Vec<(&'static str, Range<usize>)>,
}

impl Found {
    /// In a text that has this much more before it.
    pub fn moved_by(mut self, bytes: usize) -> Found {
        let ranges = self.parts.iter_mut().map(|it| &mut it.1).chain([&mut self.range]);
        ranges.for_each(|range| *range = range.start + bytes..range.end + bytes);
        self
    }

    pub fn part(&self, name: &str) -> Option<Range<usize>> {
        self.parts.iter().find(|it| it.0 == name).map(|it| it.1.clone())
    }
}

/// Phrases in Chinese or Japanese are not even compiled for a text that has no such letter.
fn suited(group: &str, text: &str) -> impl Iterator<Item = &'static Phrase> + use<> {
    let has_wide = text.chars().any(is_wide);
    GROUPS[group].iter().filter(move |it| has_wide || !it.is_wide)
}

pub fn has(group: &str, text: &str) -> bool {
    meaning(group, text).is_some()
}

/// That of the first phrase of a group to stand in a text.
pub fn meaning(group: &str, text: &str) -> Option<&'static str> {
    suited(group, text).find(|it| it.regex().is_match(text)).map(|it| it.meaning)
}

/// From left to right. Where two overlap, the one that the table has first wins.
pub fn find(group: &str, text: &str) -> Vec<Found> {
    let mut all = Vec::<Found>::new();
    for phrase in suited(group, text) {
        for captures in phrase.regex().captures_iter(text) {
            let range = captures.get(0).map_or(0..0, |it| it.range());
            if all.iter().all(|it| it.range.end <= range.start || range.end <= it.range.start) {
                let names = phrase.regex().capture_names().flatten();
                let parts = names.filter_map(|name| Some((name, captures.name(name)?.range())));
                all.push(Found { range, meaning: phrase.meaning, parts: parts.collect() });
            }
        }
    }
    all.sort_by_key(|it| it.range.start);
    all
}

/// Spaces take the place of a part, so that all others keep their places.
pub fn blank(text: &mut String, part: &Range<usize>) {
    text.replace_range(part.clone(), &" ".repeat(part.len()));
}

/// With every phrase of a group blanked, even where two overlap.
pub fn without(group: &str, text: &str) -> String {
    let mut left = text.to_string();
    for phrase in suited(group, text) {
        phrase.regex().find_iter(text).for_each(|it| blank(&mut left, &it.range()));
    }
    left
}

/// A number in words, or the formula of a term.
pub fn amount(text: &str) -> String {
    match text.strip_prefix(['‹', '«']) {
        Some(term) => term.trim_end_matches(['›', '»']).to_string(),
        None => meaning("numeral", text).unwrap_or(text).to_string(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_phrase_compiles_and_needs_some_text() {
        for phrase in super::GROUPS.values().flatten() {
            assert!(!phrase.regex().is_match(""), "{}", phrase.pattern);
        }
    }
}
