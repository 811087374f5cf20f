//! What words keep: their letters, a few fixed spellings, and how often a letter comes.

use super::lists::chance_to_differ;
use super::{Claim, Miner, posterior};
use crate::table::FILE;
use judge_spec::properties::*;
use std::collections::BTreeSet;

const FAMILIES: [std::ops::RangeInclusive<u8>; 3] = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];

/// &sorted::PROPERTY letters, as in `[a-z.#]`.
fn class(letters: &[u8]) -> String {
    let one = |letter: u8| {
        format!("{}{}", if b"]-\\".contains(&letter) { "\\" } else { "" }, char::from(letter))
    };
    let runs = letters
        .chunk_by(|a, b| a + 1 == *b && b.is_ascii_alphanumeric() && a.is_ascii_alphanumeric());
    let run = |run: &[u8]| {
        if run.len() > 3 {
            format!("{}-{}", one(run[0]), one(run[run.len() - 1]))
        } else {
            run.iter().copied().map(one).collect()
        }
    };
    format!("[{}]", String::from_iter(runs.map(run)))
}

impl Miner<'_> {
    /// `None` if a word has a letter that no spec can name.
    pub(super) fn word_rules(&mut self, id: usize) -> Option<()> {
        let (words, name) =
            (self.table.columns[id].tokens.clone(), self.table.columns[id].name.clone());
        let mut counts = [0usize; 256];
        words.iter().copied().flatten().for_each(|&letter| counts[usize::from(letter)] += 1);
        let seen = Vec::from_iter((0..=255).filter(|&it| counts[usize::from(it)] > 0));
        seen.iter().all(u8::is_ascii_graphic).then_some(())?;
        let total: usize = counts.iter().sum();
        let is_in_family = |letter: &u8| {
            FAMILIES
                .iter()
                .any(|family| family.contains(letter) && seen.iter().any(|it| family.contains(it)))
        };
        let wide = Vec::from_iter((0..=255).filter(|it| seen.contains(it) || is_in_family(it)));
        let is_closed = seen.len() <= 5 && total >= 2 * seen.len() || total > 20 * seen.len();
        self.add(Claim::Letters(name.clone(), class(&wide)), 1.0);
        if wide != seen {
            // `abc` is how people spell any word.
            let is_idle = seen.starts_with(b"ab") && total <= 20 * seen.len();
            self.add(
                Claim::Letters(name.clone(), class(&seen)),
                if is_closed && !is_idle {
                    0.92
                } else if seen.len() <= 8 {
                    0.2
                } else {
                    0.0
                },
            );
        }

        let different = BTreeSet::from_iter(words.iter().copied().take(5000));
        let is_quotable = !seen.contains(&b'"') && words.len() <= 5000;
        let is_keyword = words.len() >= 3 * different.len()
            && different.iter().all(|it| it.len() > 1)
            && self.series[id].id_of.is_none();
        let shared = (0..words[0].len())
            .take_while(|&at| words.iter().all(|word| word.get(at) == Some(&words[0][at])))
            .count();
        let has_stem = shared >= 2 && different.len() >= 3 && !is_closed;
        if is_quotable && different.len() <= 12 && (is_keyword || has_stem) {
            let listed = Vec::from_iter(
                different.iter().map(|it| format!("\"{}\"", String::from_utf8_lossy(it))),
            );
            self.add_other(format!("{name} in {{{}}}", listed.join(", ")), 0.7);
        }
        let by_chance = |each: f64| {
            words.iter().take(200).map(|word| if word.len() > 2 { each } else { 1.0 }).product()
        };
        let all =
            |kind| words.iter().all(|word| PropertyKind::flaw_in_word(kind, word, &seen).is_none());
        if !balanced::brackets(&seen).is_empty() && all(&balanced::PROPERTY) {
            self.add_other(format!("balanced({name})"), posterior(0.4, by_chance(0.3)));
        }
        let scope = self.series[id].scope;
        let is_row = scope != FILE
            && self
                .table
                .columns
                .iter()
                .all(|it| it.scope != scope || it.line == self.table.columns[id].line)
            && self.table.scopes[1..].iter().all(|it| it.parent != scope || it.is_row);
        if is_row
            && !self.table.scopes[scope].is_kind
            && self
                .table
                .lists(scope, &words)
                .iter()
                .all(|list| BTreeSet::from_iter(*list).len() == list.len())
            && !is_closed
        {
            self.add_other(
                format!("distinct({name})"),
                posterior(0.2, 0.75f64.powi(self.examples().min(50) as i32)),
            );
        }
        match () {
            _ if wide.len() > 1
                && words.iter().all(|word| word.len() == wide.len())
                && all(&distinct::PROPERTY) =>
            {
                self.add_other(format!("permutation({name})"), 0.95)
            }
            _ if scope == FILE && all(&distinct::PROPERTY) => {
                let differ =
                    |word: &&[u8]| chance_to_differ(word.len(), wide.len() as f64).max(0.1);
                let chance = words.iter().map(differ).product::<f64>().min(by_chance(0.6));
                self.add_other(format!("distinct({name})"), posterior(0.04, chance))
            }
            _ => {}
        }
        if all(&sorted::PROPERTY) && seen.len() > 1 {
            self.add_other(format!("sorted({name})"), posterior(0.01, by_chance(0.5)));
        }
        if is_closed && seen.len() > 1 {
            seen.iter()
                .filter(|&&it| it != b'"')
                .take(8)
                .for_each(|&letter| self.letter_rules(id, letter, is_row));
        }
        Some(())
    }

    /// A start or a goal comes once in a grid, and a number may be bounded by how often a letter comes.
    fn letter_rules(&mut self, id: usize, letter: u8, is_row: bool) {
        let (column, scope) = (&self.table.columns[id], self.series[id].scope);
        let mut counts = Vec::from_iter(
            column
                .tokens
                .iter()
                .map(|word| word.iter().filter(|&&it| it == letter).count() as i128),
        );
        let mut counted = format!("count({}, \"{}\")", column.name, char::from(letter));
        if is_row && !self.table.scopes[scope].is_kind {
            counts =
                self.table.lists(scope, &counts).iter().map(|list| list.iter().sum()).collect();
            counted = format!("sum({counted})");
        }
        let (weight, mut found) = (counts.len().min(100) as i32, Vec::new());
        let letters: usize = column.tokens.iter().map(|word| word.len()).sum();
        match counts[..] {
            [first @ 1..=2, ..]
                if counts.iter().all(|&it| it == first) && letters >= 4 * counts.len() =>
            {
                found.push((format!("{counted} = {first}"), posterior(0.3, 0.25f64.powi(weight))))
            }
            _ if counts.iter().all(|&it| it > 0) => {
                found.push((format!("{counted} >= 1"), posterior(0.06, 0.9f64.powi(weight.min(8)))))
            }
            _ => {}
        }
        for other in self.series[..id]
            .iter()
            .filter(|it| it.scope == scope && !it.is_size && it.scale == 0 && !is_row)
        {
            if other.values == counts {
                found.push((
                    format!("{counted} = {}", other.name),
                    posterior(0.1, 0.2f64.powi(weight)),
                ));
            } else if other.values.iter().zip(&counts).all(|(value, count)| value <= count) {
                found.push((
                    format!("{} <= {counted}", other.name),
                    posterior(0.2, 0.7f64.powi(weight)),
                ));
            }
        }
        found.into_iter().for_each(|(text, odds)| self.add_other(text, odds));
    }
}
