//! Makes the values plainer, which makes the input easier to read and may let more be dropped.

use super::Search;
use super::document::{Document, Place, Token};
use super::outline::Column;
use crate::runs;
use std::collections::{BTreeMap, BTreeSet};

/// With more tokens than this, they are changed only in groups.
const MOST_SINGLY: usize = 300;
const MOST_COARSENINGS: usize = 24;
const MOST_GAPS: usize = 12;

impl Search<'_, '_> {
    /// By the outline, and then any tokens that it calls fixed. Without one, the first line is taken
    /// to hold the counts.
    pub(super) fn columns(&self, document: &Document) -> Vec<Column> {
        let mut columns = self.outlines(document).next().map(|it| it.columns).unwrap_or_default();
        if columns.iter().map(|it| it.places.len()).sum::<usize>() <= MOST_SINGLY
            || columns.is_empty()
        {
            let known =
                BTreeSet::from_iter(columns.iter().flat_map(|it| it.places.iter().copied()));
            let mut rest = [(false, false), (true, false), (false, true)]
                .map(|(is_word, is_size)| Column { places: Vec::new(), is_word, is_size });
            for place in document.places(document.all()).filter(|it| !known.contains(it)) {
                let is_count = place.0 == 0 && document.lines.len() > 1;
                rest[if document[place].number().is_none() {
                    1
                } else {
                    2 * usize::from(is_count)
                }]
                .places
                .push(place);
            }
            columns.extend(rest);
        }
        columns
    }

    pub(super) fn simplify_values(&mut self) -> Option<()> {
        let columns = self.columns(&self.best);
        let places = |wanted: fn(&Column) -> bool| {
            let mut places = Vec::from_iter(
                columns.iter().filter(|it| wanted(it)).flat_map(|it| it.places.iter().copied()),
            );
            places.sort_unstable();
            places
        };
        let (words, numbers, body) = (
            places(|it| it.is_word),
            places(|it| !it.is_word),
            places(|it| !it.is_word && !it.is_size),
        );
        let mut groups = vec![body.clone()];
        groups.extend(
            columns.into_iter().filter(|it| !it.is_word && !it.is_size).map(|it| it.places),
        );
        groups.retain(|group| group.len() > 1);
        groups.dedup();

        groups.iter().try_for_each(|group| self.rank(group))?;
        groups.iter().try_for_each(|group| self.flatten_runs(group))?;
        self.flatten_letters(&words)?;
        if numbers.len() > MOST_SINGLY {
            groups.iter().try_for_each(|group| self.coarsen(group))?;
        } else {
            self.close_gaps(&body)?;
            let mut equal = BTreeMap::<_, Vec<Place>>::new();
            numbers
                .iter()
                .for_each(|&place| equal.entry(self.best[place].number()).or_default().push(place));
            equal
                .values()
                .filter(|places| places.len() > 1)
                .try_for_each(|places| self.lower(places))?;
            numbers.iter().try_for_each(|&place| self.lower(&[place]))?;
            numbers.iter().try_for_each(|&place| self.round_off(place))?;
            self.sort_neighbours(&body)?;
        }
        Some(())
    }

    /// Replaces numbers by their ranks, which keeps their order, their signs and their equalities.
    fn rank(&mut self, places: &[Place]) -> Option<()> {
        let ranked = |document: &Document, _| {
            let sizes: BTreeSet<u64> = places
                .iter()
                .filter_map(|&it| Some(document[it].number()?.unsigned_abs()))
                .collect();
            let sizes = Vec::from_iter(sizes.into_iter().filter(|&size| size > 0));
            let rank = |number: i64| {
                number.signum() * sizes.partition_point(|&it| it <= number.unsigned_abs()) as i64
            };
            Some(
                document.with(
                    places
                        .iter()
                        .filter_map(|&it| Some((it, Token::Number(rank(document[it].number()?))))),
                ),
            )
        };
        self.first(1, ranked).map(drop)
    }

    fn flatten_runs(&mut self, places: &[Place]) -> Option<()> {
        let most_parts = if self.is_large() { 2 } else { 16 };
        for parts in [1, 2, 4, 8, 16]
            .into_iter()
            .filter(|&parts| places.len() >= 2 * parts && parts <= most_parts)
        {
            for run in runs(places.len(), parts) {
                self.first(2, |document, least| {
                    Some(document.with(
                        places[run.clone()].iter().map(|&it| (it, Token::Number(least as i64))),
                    ))
                })?;
            }
        }
        Some(())
    }

    /// Tries these changes of all the numbers at some places, and returns the first that it took.
    fn first_change(
        &mut self,
        places: &[Place],
        count: usize,
        change: impl Fn(usize, i64) -> i64 + Sync,
    ) -> Option<Option<usize>> {
        self.first(count, |document, index| {
            Some(document.with(places.iter().filter_map(|&it| {
                Some((it, Token::Number(change(index, document[it].number()?))))
            })))
        })
    }

    /// Makes many values small at once: the lowest become 1, or all keep only their high digits.
    fn coarsen(&mut self, places: &[Place]) -> Option<()> {
        let highest = |search: &Self| {
            places.iter().filter_map(|&it| search.best[it].number()).max().unwrap_or(1)
        };
        let mut by = highest(self) / 2;
        for _ in 0..MOST_COARSENINGS {
            let lowered = self.first_change(places, usize::from(by > 0), |_, it| {
                if it > 1 { (it - by).max(1) } else { it }
            })?;
            by = if lowered.is_some() { by.min(highest(self) / 2) } else { by / 8 };
        }
        while self.first_change(places, 1, |_, it| it - it / 2)?.is_some() {}
        Some(())
    }

    /// Lowers a value along with all above it, which keeps neighbours together.
    fn close_gaps(&mut self, places: &[Place]) -> Option<()> {
        let sorted = Vec::from_iter(BTreeSet::from_iter(
            places.iter().filter_map(|&it| self.best[it].number()).filter(|&it| it > 0),
        ));
        for (place, mut value) in sorted.iter().copied().enumerate().rev().skip(1).take(MOST_GAPS) {
            let floor = place.checked_sub(1).map_or(0, |below| sorted[below]);
            crate::lower((value - floor - 1) as u64, |gaps| {
                let target = |index: usize| floor + 1 + gaps[index] as i64;
                let found = self.first_change(places, gaps.len(), |index, it| {
                    if it >= value { it - value + target(index) } else { it }
                })?;
                value = found.map_or(value, target);
                Some(found)
            })?;
            let edges = crate::type_edges().map(|it| it as i64);
            let edges = Vec::from_iter(edges.filter(|edge| (floor + 1..value).contains(edge)));
            self.first_change(places, edges.len(), |index, it| {
                if it >= value { it - value + edges[index] } else { it }
            })?;
        }
        Some(())
    }

    /// A real number loses its decimals, the more the better.
    fn round_off(&mut self, place: Place) -> Option<()> {
        let text = self.best[place].text().into_owned();
        let Some(point) = text
            .iter()
            .position(|&it| it == b'.')
            .filter(|_| text.last().is_some_and(u8::is_ascii_digit))
        else {
            return Some(());
        };
        let mut plain = vec![b"0".to_vec(), b"1".to_vec(), [b"0", &text[point..]].concat()];
        plain.extend((point..text.len()).map(|end| text[..end].to_vec()));
        self.first(plain.len(), |document, index| {
            Some(document.with([(place, Token::parse(&plain[index]))]))
        })
        .map(drop)
    }

    /// Sets runs of characters to the lowest in use.
    fn flatten_letters(&mut self, words: &[Place]) -> Option<()> {
        let letters: BTreeSet<u8> =
            words.iter().flat_map(|&word| self.best[word].text().into_owned()).collect();
        let mut lowest = Vec::from_iter(letters.iter().copied().take(2));
        lowest.extend(
            [b'a', b'A', b'0']
                .into_iter()
                .filter(|first| letters.range(first..&(first + 26)).next().is_some()),
        );
        for &word in words.iter().take(MOST_SINGLY) {
            let length = self.best[word].letters();
            for parts in (0..7)
                .map(|step| 1 << step)
                .filter(|parts| parts / 2 < length && (words.len() < 20 || *parts == 1))
            {
                for run in runs(length, parts) {
                    self.first(lowest.len(), |document, letter| {
                        let mut text = document[word].text().into_owned();
                        text.get_mut(run.clone())?.fill(lowest[letter]);
                        Some(document.with([(word, Token::parse(&text))]))
                    })?;
                }
            }
        }
        Some(())
    }

    /// Moves equal numbers towards zero, together.
    fn lower(&mut self, places: &[Place]) -> Option<()> {
        let Some(value) = self.best[places[0]].number() else { return Some(()) };
        let set = |document: &Document, value: i64| {
            document.with(places.iter().map(|&it| (it, Token::Number(value))))
        };
        let flipped = value < 0
            && self.first(1, |document, _| Some(set(document, value.checked_neg()?)))?.is_some();
        let sign = if flipped { 1 } else { value.signum() };
        crate::lower(value.unsigned_abs(), |sizes| {
            self.first(sizes.len(), |document, index| {
                Some(set(document, sign * sizes[index] as i64))
            })
        })
    }

    fn sort_neighbours(&mut self, places: &[Place]) -> Option<()> {
        for pair in places.windows(2) {
            self.first(1, |document, _| {
                let mut sorted = document.clone();
                let (first, second) = (pair[0], pair[1]);
                if first.0 == second.0 {
                    sorted.lines[first.0].swap(first.1, second.1);
                } else if document.lines[first.0].len() == document.lines[second.0].len() {
                    sorted.lines.swap(first.0, second.0);
                }
                Some(sorted)
            })?;
        }
        Some(())
    }
}
