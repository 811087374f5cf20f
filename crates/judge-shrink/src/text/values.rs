//! Makes the values plainer, which makes the input easier to read and may let more be dropped.

use super::document::{Document, Place, Token};
use super::{Search, layout};
use crate::runs;
use std::collections::{BTreeMap, BTreeSet};

/// With more tokens than this, they are changed only in groups.
const MOST_SINGLY: usize = 300;
const MOST_COLUMNS: usize = 6;

impl Search<'_, '_> {
    pub(super) fn simplify_values(&mut self) -> Option<()> {
        let layout = layout::layouts(&self.best).into_iter().next().unwrap_or_default();
        let document = &self.best;
        let is_text =
            |place: Place| document[place].number().is_none() || layout.holds_letters(place.0);
        let (words, numbers): (Vec<_>, Vec<_>) =
            document.places(document.all()).partition(|&place| is_text(place));
        let body =
            Vec::from_iter(numbers.iter().copied().filter(|it| it.0 > 0 && !layout.is_count(*it)));
        let mut groups = vec![body.clone()];
        for section in &layout.sections {
            let own =
                Vec::from_iter(body.iter().copied().filter(|it| section.lines.contains(&it.0)));
            let columns = if section.height.is_some() { MOST_COLUMNS } else { 0 };
            groups.extend(
                (0..columns)
                    .map(|column| own.iter().copied().filter(|it| it.1 == column).collect()),
            );
            groups.push(own);
        }
        groups.retain(|group| group.len() > 1);

        groups.iter().try_for_each(|group| self.rank(group))?;
        groups.iter().try_for_each(|group| self.flatten_runs(group))?;
        self.flatten_letters(&words)?;
        if numbers.len() <= MOST_SINGLY {
            let mut equal = BTreeMap::<_, Vec<Place>>::new();
            numbers
                .iter()
                .for_each(|&place| equal.entry(self.best[place].number()).or_default().push(place));
            equal
                .values()
                .filter(|places| places.len() > 1)
                .try_for_each(|places| self.lower(places))?;
            numbers.iter().try_for_each(|&place| self.lower(&[place]))?;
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
        for parts in [1, 2, 4, 8, 16].into_iter().filter(|parts| places.len() >= 2 * parts) {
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
