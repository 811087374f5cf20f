//! The ways in which an input might lose some of its parts.

use super::document::{Document, Place, Token};
use super::layout::{self, HEADER_TOKENS};
use super::{dimension, records};
use crate::reducer::digest;
use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

/// Guesses are made about this many lines or words, the longest first.
const MOST_GUESSED: usize = 8;

/// The likeliest to work comes first.
pub const KINDS: [fn(&Document) -> Vec<Cut>; 3] = [by_structure, by_test, by_guessing];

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

fn by_structure(document: &Document) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (reading, starts) in records::readings(document).into_iter().enumerate() {
        cuts.push(recounted(
            ("tests", reading),
            starts.len() - 1,
            Some(((0, 0), 1)),
            move |edited, run| {
                edited.lines.drain(starts[run.start]..starts[run.end]);
                Some(())
            },
        ));
    }
    // A line that gives its own length, or its word's.
    let first_numbers =
        document.all().filter_map(|line| Some((line, document.lines[line].first()?.number()?)));
    let own_lengths =
        first_numbers.filter(|it| it.1 > 1).filter_map(|(line, count)| {
            match &document.lines[line][1..] {
                [word] if word.letters() as i64 == count => {
                    Some(of_letters(document, (line, 1), Some(((line, 0), 1))))
                }
                rest => (rest.len() as i64 == count)
                    .then(|| of_tokens(document, (line, 1), Some(((line, 0), 1)))),
            }
        });
    let own_lengths = Vec::from_iter(own_lengths.take(MOST_GUESSED));
    cuts.extend(of_dimensions(document, document.all()));
    cuts.extend(own_lengths);
    distinct(cuts)
}

/// Reads each of several tests alone, as one test's counts may happen to fit another's rows.
fn by_test(document: &Document) -> Vec<Cut> {
    let readings = records::readings(document);
    let tests = readings.iter().flat_map(|starts| starts.windows(2).map(|it| it[0]..it[1]));
    let mut tests = Vec::from_iter(tests);
    tests.sort_by_key(|test| std::cmp::Reverse(test.len()));
    tests.truncate(MOST_GUESSED);
    distinct(tests.into_iter().flat_map(|test| of_dimensions(document, test)).collect())
}

fn of_dimensions(document: &Document, lines: Range<usize>) -> impl Iterator<Item = Cut> {
    let layouts = layout::layouts_within(document, lines).into_iter();
    layouts.flat_map(|layout| dimension::dimensions(document, layout)).map(|dimension| {
        let name = digest(dimension.name());
        cut(name, dimension.len, move |document, run| dimension.without(document, run))
    })
}

fn distinct(mut cuts: Vec<Cut>) -> Vec<Cut> {
    let mut names = HashSet::new();
    cuts.retain(|cut| names.insert(cut.name));
    cuts
}

/// For what no layout explains: lines, tokens or characters go, with any nearby count or with none.
fn by_guessing(document: &Document) -> Vec<Cut> {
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
