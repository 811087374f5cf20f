//! Infers which numbers count the rows of a block, or the tokens or characters of a row.
//!
//! A layout cuts the whole input into sections. A line that no count explains is costly, so the
//! cheapest layouts explain the most. A small input has several, and the validator tells them apart.

use super::document::{Document, Place};
use std::collections::BTreeMap;
use std::ops::Range;

const KEPT: usize = 6;
const MOST_SECTIONS: usize = 120;
/// The most tokens in a line that holds counts, and the most counts that are in force at once.
pub const HEADER_TOKENS: usize = 6;

/// A length that is a count's value, or off by one.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Bound {
    pub count: Place,
    pub offset: i64,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Width {
    Tokens(Bound),
    /// Of each line's only token.
    Letters(Bound),
}

#[derive(Clone, Hash)]
pub struct Section {
    pub lines: Range<usize>,
    pub height: Option<Bound>,
    pub width: Option<Width>,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub sections: Vec<Section>,
    cost: u32,
    /// The counts in force, the latest last, each with whether it has been used.
    counts: Vec<(Place, i64, bool)>,
}

impl Width {
    pub fn bound(self) -> Bound {
        let (Width::Tokens(bound) | Width::Letters(bound)) = self;
        bound
    }
}

impl Section {
    pub fn is_header(&self) -> bool {
        self.height.is_none() && self.width.is_none()
    }

    pub fn bounds(&self) -> impl Iterator<Item = Bound> {
        self.height.into_iter().chain(self.width.map(Width::bound))
    }
}

/// The likeliest first.
pub fn layouts(document: &Document) -> Vec<Layout> {
    layouts_within(document, document.all())
}

/// Of the lines in `range`, as if they were the whole input.
pub fn layouts_within(document: &Document, range: Range<usize>) -> Vec<Layout> {
    let lines = &document.lines[..range.end];
    let letters = |line: usize| if let [only] = &lines[line][..] { only.letters() } else { 0 };
    // For each line, where the lines of its length end.
    let run_ends = |length: &dyn Fn(usize) -> usize| {
        let mut ends = vec![lines.len(); lines.len()];
        for line in (range.start + 1..lines.len()).rev() {
            ends[line - 1] = if length(line - 1) == length(line) { ends[line] } else { line };
        }
        ends
    };
    let (same_tokens, same_letters) = (run_ends(&|line| lines[line].len()), run_ends(&letters));

    let mut open = BTreeMap::from([(range.start, vec![Layout::default()])]);
    while let Some((start, mut reached)) = open.pop_first() {
        reached.sort_by_key(|layout| layout.cost);
        reached.truncate(KEPT);
        if start == lines.len() {
            return reached;
        }
        for layout in reached.iter().filter(|layout| layout.sections.len() < MOST_SECTIONS) {
            let blocks = layout
                .bounds(&[0, -1])
                .filter(|&(_, rows)| (1..=lines.len() - start).contains(&rows));
            for (height, rows) in blocks.map(|(bound, rows)| (Some(bound), rows)).chain([(None, 1)])
            {
                let (end, tokens) = (start + rows, lines[start].len());
                let widths = layout.bounds(&[0, -1, 1]).flat_map(|(bound, length)| {
                    let by_tokens = length == tokens && same_tokens[start] >= end;
                    let by_letters =
                        length == letters(start) && length > 0 && same_letters[start] >= end;
                    [
                        by_tokens.then_some(Width::Tokens(bound)),
                        by_letters.then_some(Width::Letters(bound)),
                    ]
                });
                for width in widths.flatten().map(Some).chain([None]) {
                    let section = Section { lines: start..end, height, width };
                    open.entry(end).or_default().push(layout.with(
                        document,
                        section,
                        same_tokens[start] < end,
                    ));
                }
            }
        }
    }
    Vec::new()
}

impl Layout {
    fn bounds(&self, offsets: &[i64]) -> impl Iterator<Item = (Bound, usize)> {
        self.counts.iter().flat_map(move |&(count, value, _)| {
            offsets.iter().filter_map(move |&offset| {
                Some((Bound { count, offset }, value.checked_add(offset)?.try_into().ok()?))
            })
        })
    }

    fn with(&self, document: &Document, section: Section, ragged: bool) -> Layout {
        let mut layout = self.clone();
        let first = &document.lines[section.lines.start];
        let is_wide = first.len() > 4
            || first.iter().any(|token| token.number().is_none() && token.letters() > 1);
        layout.cost += match (section.height, section.width) {
            (None, None) => 8 + 2 * first.len().min(12) as u32 + 8 * u32::from(is_wide),
            (Some(_), None) => 4 + 4 * u32::from(ragged) + 4 * u32::from(is_wide),
            (Some(_), Some(_)) => 4,
            (None, Some(_)) => 3,
        };
        for bound in section.bounds() {
            let Some(index) = layout.counts.iter().position(|count| count.0 == bound.count) else {
                continue;
            };
            let skipped =
                layout.counts[..index].iter().any(|count| count.0.0 == bound.count.0 && !count.2);
            let is_stale =
                layout.counts[index + 1..].iter().any(|count| count.0.0 != bound.count.0);
            let reused = std::mem::replace(&mut layout.counts[index].2, true);
            layout.cost += [1, 0, 3][(bound.offset + 1) as usize]
                + u32::from(skipped)
                + 2 * u32::from(is_stale)
                + u32::from(reused);
        }
        if section.is_header() && first.len() <= HEADER_TOKENS {
            let numbers = document.numbers(section.lines.clone());
            layout.counts.extend(numbers.map(|(place, value)| (place, value, false)));
            layout.counts.drain(..layout.counts.len().saturating_sub(HEADER_TOKENS));
        }
        layout.sections.push(section);
        layout
    }

    pub fn is_count(&self, place: Place) -> bool {
        self.sections.iter().flat_map(Section::bounds).any(|bound| bound.count == place)
    }

    pub fn holds_letters(&self, line: usize) -> bool {
        self.sections
            .iter()
            .any(|it| it.lines.contains(&line) && matches!(it.width, Some(Width::Letters(_))))
    }
}
