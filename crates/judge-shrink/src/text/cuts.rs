//! The ways in which an input might lose some of its parts.

use super::dimension;
use super::document::{Document, Place, Token};
use super::outline::{Outline, Rounds};
use crate::reducer::digest;
use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

/// Guesses are made about this many lines or words, the longest first.
const MOST_GUESSED: usize = 8;

/// The most tokens in a line that holds counts.
const HEADER_TOKENS: usize = 6;

type Without = dyn Fn(&Document, Range<usize>) -> Option<Document> + Sync;

/// A row of `len` like things, any run of which may go.
pub struct Cut {
    /// The same for the like cut of a smaller input.
    pub name: u64,
    pub len: usize,
    pub without: Box<Without>,
}

fn cut(
    name: impl Hash,
    len: usize,
    without: impl Fn(&Document, Range<usize>) -> Option<Document> + Sync + 'static,
) -> Cut {
    Cut { name: digest(name), len, without: Box::new(without) }
}

/// Takes something away, and lowers a count by one for each `per_count` of it.
fn recounted(
    name: impl Hash,
    len: usize,
    count: Option<(Place, usize)>,
    remove: impl Fn(&mut Document, Range<usize>) -> Option<()> + Sync + 'static,
) -> Cut {
    let per_count = count.map_or(1, |(_, per_count)| per_count);
    cut((name, count), len / per_count, move |document, run| {
        let mut edited = document.clone();
        count.iter().try_for_each(|&(count, _)| edited.lower_count(count, run.len()))?;
        remove(&mut edited, run.start * per_count..run.end * per_count).map(|()| edited)
    })
}

fn of_tokens(document: &Document, (line, first): Place, count: Option<(Place, usize)>) -> Cut {
    recounted(("tokens", line), document.lines[line].len() - first, count, move |edited, run| {
        edited.lines[line].drain(first + run.start..first + run.end);
        Some(())
    })
}

fn of_letters(document: &Document, word: Place, count: Option<(Place, usize)>) -> Cut {
    recounted(("letters", word), document[word].letters(), count, move |edited, run| {
        edited[word] = edited[word].without(run)?;
        Some(())
    })
}

/// A bracket goes with its partner, so a balanced string stays balanced.
fn of_brackets(document: &Document, word: Place, count: Option<(Place, usize)>) -> Option<Cut> {
    let (text, mut open, mut pairs) = (document[word].text().into_owned(), Vec::new(), Vec::new());
    for (at, letter) in text.iter().enumerate() {
        match letter {
            b'(' | b'[' | b'{' | b'<' => open.push(at),
            b')' | b']' | b'}' | b'>' => pairs.extend(open.pop().map(|start| [start, at])),
            _ => {}
        }
    }
    (!pairs.is_empty()).then(|| {
        cut(("brackets", word, count), pairs.len(), move |document, run| {
            let (mut edited, gone) =
                (document.clone(), HashSet::<&usize>::from_iter(pairs[run].iter().flatten()));
            count.iter().try_for_each(|&(count, per_count)| {
                edited.lower_count(count, gone.len() / per_count)
            })?;
            edited[word] = Token::parse(&Vec::from_iter(
                (0..text.len()).filter(|at| !gone.contains(at)).map(|at| text[at]),
            ));
            Some(edited)
        })
    })
}

/// Each count of an outline, and each list that has none.
pub fn by_outline(document: &Document, outline: &Arc<Outline>, reading: usize) -> Vec<Cut> {
    let mut counts =
        Vec::from_iter((0..outline.counts.len()).filter(|&it| outline.counts[it].value > 0));
    counts
        .sort_by_key(|&it| (outline.counts[it].slot, std::cmp::Reverse(outline.counts[it].value)));
    let longest = counts
        .chunk_by(|&a, &b| outline.counts[a].slot == outline.counts[b].slot)
        .flat_map(|same| same.iter().take(MOST_GUESSED));
    let mut cuts = Vec::new();
    for &count in longest {
        for dimension in dimension::dimensions(outline, count) {
            let name =
                (reading, outline.counts[count].place, dimension.heir, dimension.is_of_edges_only);
            cuts.push(cut(name, dimension.len, move |document, run| {
                dimension.without(document, run)
            }));
        }
    }
    let mut lists =
        Vec::from_iter((0..outline.lists.len()).filter(|&it| outline.lists[it].len > 1));
    lists.sort_by_key(|&it| std::cmp::Reverse(outline.lists[it].len));
    for list in
        lists.iter().copied().filter(|&it| outline.lists[it].count.is_none()).take(MOST_GUESSED)
    {
        let outline = outline.clone();
        cuts.push(cut((reading, list), outline.lists[list].len, move |document, run| {
            dimension::drop_rounds(&outline, document.clone(), &[(list, vec![run])].into())
        }));
    }
    for list in lists.iter().take(MOST_GUESSED).map(|&it| &outline.lists[it]) {
        if let Rounds::Letters(word) = list.rounds {
            cuts.extend(of_brackets(
                document,
                word,
                list.count
                    .map(|(count, length)| (outline.counts[count].place, length.factor as usize)),
            ));
        }
    }
    cuts
}

/// For what no layout explains: lines, tokens or characters go, with any nearby count or with none.
pub fn by_guessing(document: &Document) -> Vec<Cut> {
    let counts_before = |place: Place, length: usize| {
        let near = document
            .numbers(0..1)
            .chain(document.numbers(place.0.saturating_sub(1).max(1)..place.0 + 1));
        let near =
            near.filter(move |&(at, _)| at < place && document.lines[at.0].len() <= HEADER_TOKENS);
        let fitting = near.flat_map(move |(at, value)| {
            [1, 2]
                .into_iter()
                .filter(move |per_count| {
                    value > 0 && (length / per_count).abs_diff(value as usize) <= 1
                })
                .map(move |it| Some((at, it)))
        });
        Vec::from_iter(fitting.chain([None]))
    };
    let mut cuts = Vec::new();
    let first_counts = document
        .numbers(0..1)
        .take(3)
        .flat_map(|(place, _)| (1..=3).map(move |per_count| Some((place, per_count))));
    for (count, first) in first_counts.flat_map(|count| [(count, 1), (count, 2)]).chain([(None, 0)])
    {
        cuts.push(recounted(
            ("lines", first),
            document.lines.len().saturating_sub(first),
            count,
            move |edited, run| {
                edited.lines.drain(first + run.start..first + run.end);
                (!edited.lines.is_empty()).then_some(())
            },
        ));
    }
    let mut lines = Vec::from_iter(document.all().filter(|&line| document.lines[line].len() > 1));
    lines.sort_by_key(|&line| std::cmp::Reverse(document.lines[line].len()));
    for &line in lines.iter().take(MOST_GUESSED) {
        let counts = counts_before((line, 0), document.lines[line].len());
        cuts.extend(counts.into_iter().map(|count| of_tokens(document, (line, 0), count)));
    }
    let is_word =
        |&place: &Place| document[place].number().is_none() || document.lines[place.0].len() == 1;
    let mut words = Vec::from_iter(document.places(document.all()).filter(is_word));
    words.sort_by_key(|&word| std::cmp::Reverse(document[word].letters()));
    for &word in words.iter().take(MOST_GUESSED).filter(|&&word| document[word].letters() > 1) {
        cuts.extend(
            counts_before(word, document[word].letters())
                .into_iter()
                .map(|count| of_letters(document, word, count)),
        );
        cuts.extend(
            counts_before(word, document[word].letters())
                .into_iter()
                .flat_map(|count| of_brackets(document, word, count)),
        );
    }
    // The columns of a grid whose size is not given.
    let width = words.first().map_or(0, |&word| document[word].letters());
    words.retain(|&word| document[word].letters() == width);
    cuts.extend((words.len() > 1 && width > 1).then(|| {
        recounted("columns", width, None, move |edited, run| {
            words.iter().try_for_each(|&word| {
                edited[word].without(run.clone()).map(|rest| edited[word] = rest)
            })
        })
    }));
    cuts
}
