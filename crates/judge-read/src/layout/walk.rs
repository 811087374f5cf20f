//! Follows a sample by a layout, or by the start of one. Empty lines are passed over, and noted.

use super::*;
use crate::variable;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    Refuted,
    Part,
    End,
}

/// How often a line of the layout has an empty one before it, and how often not.
#[derive(Clone, Copy, Default)]
pub struct Gaps {
    pub with: usize,
    pub without: usize,
}

pub struct Walk<'a> {
    lines: &'a [Vec<&'a str>],
    at: usize,
    values: BTreeMap<String, i128>,
    is_past_first_round: bool,
    takes_notes: bool,
    pub tokens: BTreeMap<String, Vec<String>>,
    /// By a line's place in the layout, and whether its repeat is past the first round.
    pub gaps: BTreeMap<(usize, bool), Gaps>,
}

pub fn lines(sample: &str) -> Vec<Vec<&str>> {
    sample.trim().lines().map(|it| it.split_whitespace().collect()).collect()
}

pub fn is_number(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    digits.starts_with(|it: char| it.is_ascii_digit())
        && digits.replacen('.', "", 1).bytes().all(|it| it.is_ascii_digit())
}

impl<'a> Walk<'a> {
    pub fn new(lines: &'a [Vec<&'a str>], takes_notes: bool) -> Walk<'a> {
        let (values, tokens, gaps) = Default::default();
        Walk { lines, at: 0, values, is_past_first_round: false, takes_notes, tokens, gaps }
    }

    pub(super) fn through(&mut self, elements: &[Element]) -> Reach {
        match self.block(elements, 0) {
            None => Reach::Refuted,
            Some(()) if self.at < self.lines.len() => Reach::Part,
            Some(()) => Reach::End,
        }
    }

    fn count(&self, formula: &Formula) -> Option<usize> {
        variable::value(formula, &|name| self.values.get(name).copied())?.try_into().ok()
    }

    /// `place` is that of the first element in the whole layout.
    fn block(&mut self, elements: &[Element], place: usize) -> Option<()> {
        match elements {
            [] => Some(()),
            [Element::Open(repeat), inner @ ..] => {
                let (body, rest) = body_and_rest(inner);
                let rounds = self.count(&repeat.count).filter(|&it| it <= self.lines.len() + 1)?;
                for round in 0..if rest.is_some() { rounds } else { rounds.min(1) } {
                    self.values.insert(repeat.round.clone(), round as i128 + 1);
                    self.is_past_first_round = round > 0;
                    self.block(body, place + 1)?;
                }
                self.block(rest.unwrap_or_default(), place + body.len() + 2)
            }
            [Element::Line(kinds), rest @ ..] => {
                self.line(kinds, place)?;
                self.block(rest, place + 1)
            }
            [Element::Close, ..] => None,
        }
    }

    fn line(&mut self, kinds: &[Vec<Item>], place: usize) -> Option<()> {
        let start = self.at;
        let is_empty = |walk: &Walk| walk.lines.get(walk.at).is_some_and(Vec::is_empty);
        if kinds.iter().any(|it| self.items(it, &[]).is_some()) {
            self.at += usize::from(is_empty(self));
            return Some(());
        }
        while is_empty(self) {
            self.at += 1;
        }
        let tokens = self.lines.get(self.at)?;
        let is_marked =
            |kind: &&Vec<Item>| !matches!(&kind[0], Item::Fixed(mark) if mark != tokens[0]);
        self.items(kinds.iter().find(is_marked)?, tokens)?;
        let gaps =
            self.gaps.entry((place, std::mem::take(&mut self.is_past_first_round))).or_default();
        *(if self.at > start { &mut gaps.with } else { &mut gaps.without }) += 1;
        self.at += 1;
        Some(())
    }

    fn items(&mut self, items: &[Item], mut tokens: &[&str]) -> Option<()> {
        for item in items {
            let column = match item {
                Item::Column(column) => column,
                Item::Fixed(mark) => {
                    tokens.split_off_first().filter(|it| *it == mark)?;
                    continue;
                }
            };
            let width = match (&column.row, column.mention.kind) {
                (Some(length), _) => self.count(length)?,
                (None, Kind::Text) => tokens.len().max(1),
                (None, _) => 1,
            };
            let own = tokens.split_off(..width)?;
            let has_length = column.letters.iter().all(|it| self.count(it) == Some(own[0].len()));
            (has_length
                && (column.mention.kind != Kind::Number || own.iter().all(|it| is_number(it))))
            .then_some(())?;
            match own.first().and_then(|it| it.parse::<i64>().ok()).filter(|_| column.row.is_none())
            {
                Some(value) => self.values.insert(column.name.clone(), value.into()),
                None => self.values.remove(&column.name),
            };
            if self.takes_notes {
                let texts = if column.mention.kind == Kind::Text {
                    vec![own.join(" ")]
                } else {
                    own.iter().map(|it| it.to_string()).collect()
                };
                self.tokens.entry(column.name.clone()).or_default().extend(texts);
            }
        }
        tokens.is_empty().then_some(())
    }
}
