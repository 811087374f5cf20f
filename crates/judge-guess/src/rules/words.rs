//! What words keep: their letters, a few fixed spellings, and how often a letter comes.

use super::lists::chance_to_differ;
use super::{Found, Miner};
use crate::priors::*;
use crate::table::FILE;
use judge_spec::properties::{PropertyKind, balanced, distinct};
use judge_spec::syntax::{Claim, Form, Formula, Relation};
use std::collections::BTreeSet;

const FAMILIES: [std::ops::RangeInclusive<u8>; 3] = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];

fn word(text: &[u8]) -> Formula {
    Form::Word(String::from_utf8_lossy(text).into_owned()).into()
}

impl Miner<'_> {
    /// `None` if a word has a letter that no spec can name.
    pub(super) fn word_rules(&self, id: usize) -> Option<Found> {
        let (words, name) = (&self.table.columns[id].tokens, self.table.name(id));
        let mut counts = [0usize; 256];
        words.iter().copied().flatten().for_each(|&letter| counts[usize::from(letter)] += 1);
        let seen = Vec::from_iter((0..=255).filter(|&it| counts[usize::from(it)] > 0));
        seen.iter().all(u8::is_ascii_graphic).then_some(())?;
        let families =
            FAMILIES.into_iter().filter(|family| seen.iter().any(|it| family.contains(it)));
        let wide = Vec::from_iter(BTreeSet::from_iter(families.flatten().chain(seen.clone())));
        let total: usize = counts.iter().sum();
        let is_closed = seen.len() <= 5 && total >= 2 * seen.len() || total > 20 * seen.len();
        // `abc` is how people spell any word.
        let is_idle = seen.starts_with(b"ab") && total <= 20 * seen.len();

        let mut found = vec![(Claim::Letters(vec![name.clone()], wide.clone()), CERTAIN)];
        if wide != seen && (seen.len() <= 8 || (is_closed && !is_idle)) {
            let odds = if is_closed && !is_idle { CLOSED_ALPHABET } else { SMALL_ALPHABET };
            found.push((Claim::Letters(vec![name.clone()], seen.clone()), odds));
        }
        found.extend(self.keywords(id, is_closed).filter(|_| !seen.contains(&b'"')));
        let all =
            |kind: &PropertyKind| words.iter().all(|it| kind.flaw_in_word(it, &seen, 0).is_none());
        let weight = words.iter().take(200).filter(|it| it.len() > 2).count() as i32;
        if !balanced::brackets(&seen).is_empty() && all(&balanced::PROPERTY) {
            found.push((balanced::PROPERTY.of(&[&name]), BALANCED.after(weight)));
        }
        let lists = self.table.lists(self.series[id].scope, words);
        let are_different = |list: &&[&[u8]]| BTreeSet::from_iter(*list).len() == list.len();
        if self.is_a_row(id) && !is_closed && lists.iter().all(are_different) {
            found.push((
                distinct::PROPERTY.of(&[&name]),
                DISTINCT_WORDS.after(self.examples().min(50) as i32),
            ));
        } else if self.series[id].scope == FILE && all(&distinct::PROPERTY) {
            let chance = |it: &&[u8]| {
                chance_to_differ(it.len(), wide.len() as f64).max(LEAST_CHANCE_OF_DISTINCT_LETTERS)
            };
            let by_length = posterior(DISTINCT_LETTERS.0, words.iter().map(chance).product());
            found.push((
                distinct::PROPERTY.of(&[&name]),
                by_length.max(DISTINCT_LETTERS.after(weight)),
            ));
        }
        let letters = seen.iter().filter(|&&it| is_closed && seen.len() > 1 && it != b'"');
        found.extend(letters.take(8).filter_map(|&letter| self.count_of(id, letter)));
        Some(found)
    }

    /// Whether each of its words is a row of a list, as in a grid.
    fn is_a_row(&self, id: usize) -> bool {
        let (scope, line) = (self.series[id].scope, self.table.columns[id].line);
        scope != FILE
            && !self.table.scopes[scope].is_kind
            && self.table.columns.iter().all(|it| it.scope != scope || it.line == line)
            && self.table.scopes[1..].iter().all(|it| it.parent != scope || it.is_row)
    }

    /// A few words that come again and again, or that start alike, are all there are.
    fn keywords(&self, id: usize, has_closed_alphabet: bool) -> Option<(Claim, f64)> {
        let words = Some(&self.table.columns[id].tokens).filter(|it| it.len() <= 5000)?;
        let different = BTreeSet::from_iter(words.iter().copied());
        let is_keyword = words.len() >= 3 * different.len()
            && different.iter().all(|it| it.len() > 1)
            && self.series[id].id_of.is_none();
        let stem = words.first()?.get(..2);
        let has_stem = stem.is_some() && words.iter().all(|it| it.get(..2) == stem);
        let is_family = has_stem && different.len() >= 3 && !has_closed_alphabet;
        (different.len() <= 12 && (is_keyword || is_family)).then(|| {
            (
                Claim::OneOf(vec![self.table.name(id)], different.into_iter().map(word).collect()),
                KEYWORDS,
            )
        })
    }

    /// A start or a goal comes once in a grid.
    fn count_of(&self, id: usize, letter: u8) -> Option<(Claim, f64)> {
        let words = &self.table.columns[id].tokens;
        let count = |word: &&[u8]| word.iter().filter(|&&it| it == letter).count() as i128;
        let mut counts = Vec::from_iter(words.iter().map(count));
        let mut counted = Formula::call("count", &[&self.table.name(id), &word(&[letter])]);
        if self.is_a_row(id) {
            let lists = self.table.lists(self.series[id].scope, &counts);
            counts = lists.iter().map(|list| list.iter().sum()).collect();
            counted = Formula::call("sum", &[&counted]);
        }
        let (first, weight) = (*counts.first()?, counts.len().min(100) as i32);
        let is_rare = words.iter().map(|it| it.len()).sum::<usize>() >= 4 * counts.len();
        if (1..=2).contains(&first) && is_rare && counts.iter().all(|&it| it == first) {
            return Some((
                counted.is(Relation::Equals, &Formula::whole(first)),
                LETTER_COMES_SO_OFTEN.after(weight),
            ));
        }
        let comes = counted.is(Relation::AtLeast, &Formula::whole(1));
        (!counts.contains(&0)).then(|| (comes, LETTER_COMES.after(weight.min(8))))
    }
}
