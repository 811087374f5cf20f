//! What is said of an input that goes wrong.

use super::Reader;
use crate::error::Span;
use crate::model::*;
use crate::numbers::write_number;
use crate::range::LARGEST;
use judge_base::text;

/// Where an input goes wrong, and how.
#[derive(Debug)]
pub struct Invalid {
    /// From 1.
    pub line: usize,
    /// What it has there.
    pub what: String,
    /// The rule that this breaks: its place, and its text.
    pub(crate) rule: Option<(Span, String)>,
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.what)?;
        self.rule.iter().try_for_each(|(_, text)| write!(formatter, ", against `{text}`"))
    }
}

impl<O> Reader<'_, O> {
    #[cold]
    pub(super) fn unexpected(&self, wanted: &str) -> Box<Invalid> {
        let rest = &self.text[self.at..];
        let found = match rest {
            [] if self.is_at_line_start => "the end of the input".to_string(),
            [] => "the end of the input, with no line end".to_string(),
            [b'\r', ..] => "a CR; lines end with LF alone".to_string(),
            [b'\n', ..] if self.is_at_line_start => "an empty line".to_string(),
            [b'\n', ..] => "the end of the line".to_string(),
            [b' '] | [b' ', b' ' | b'\n' | b'\r', ..] => "a spare space".to_string(),
            [b' ', ..] if matches!(self.text[..self.at], [] | [.., b' ' | b'\n']) => {
                "a spare space".to_string()
            }
            [b'\t', ..] => "a tab".to_string(),
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                "a byte-order mark".to_string()
            }
            _ => {
                format!("\"{}\"", text::excerpt(text::tokens(rest).next().unwrap_or_default(), 32))
            }
        };
        Box::new(Invalid {
            line: self.lines[1],
            what: format!("expected {wanted}, found {found}"),
            rule: None,
        })
    }

    #[cold]
    pub(super) fn against(&self, line: usize, what: &str, rule: &Span) -> Box<Invalid> {
        Box::new(Invalid {
            line,
            what: what.to_string(),
            rule: Some((rule.clone(), self.spec.sources.quote(rule))),
        })
    }

    #[cold]
    pub(super) fn broken(&self, rule: &Rule) -> Box<Invalid> {
        let mut slots = rule.slots();
        slots.sort_by_key(|&slot| std::cmp::Reverse((self.model.slots[slot].order, slot)));
        slots.dedup();
        let describe = |slot: usize| {
            let (Slot { name, scale, is_letter, .. }, value, mut shown) =
                (&self.model.slots[slot], self.values[slot], Vec::new());
            match self.words.iter().find(|it| self.model.word(slot).is_some() && *it.1 == value) {
                Some((word, _)) => shown = [b"\"", *word, b"\""].concat(),
                None if *is_letter => shown = vec![b'"', value as u8, b'"'],
                None if value.abs() > LARGEST => shown.extend(b"out of range"),
                None => write_number(&mut shown, value, *scale, 0),
            }
            format!("{} is {}", text::escape(name.as_bytes()), text::excerpt(&shown, 40))
        };
        let mut what = Vec::from_iter(slots.into_iter().take(3).map(describe)).join(" and ");
        if rule.holds(self.model, &|slot| self.values[slot]).is_none() {
            what += ", for which the rule cannot be worked out";
        }
        self.against(self.lines[0], &what, &rule.span)
    }
}
