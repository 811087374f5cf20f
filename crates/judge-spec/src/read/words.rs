//! Reads a word, and checks its letters, its length and its spelling.

use super::{Invalid, Observer, Read, Reader};
use crate::long_integers;
use crate::model::*;
use judge_base::text;

impl<'a, O: Observer> Reader<'a, O> {
    pub(super) fn word(&mut self, slot: &Slot, word: &Word) -> Read<(&'a [u8], i128)> {
        let token = self.peek(word.letters.contains(&b' '));
        if token.is_empty() && self.model.ranges[word.length].low > 0 {
            return Err(self.unexpected(&slot.name));
        }
        self.check_spelling(token, slot, word)?;
        let mut counts = [0u32; 256];
        token.iter().for_each(|&letter| counts[usize::from(letter)] += 1);
        let known: usize =
            word.letters.iter().map(|&letter| counts[usize::from(letter)] as usize).sum();
        if known < token.len() && self.checks_rules && slot.choices.is_none() {
            let stray = token.iter().position(|letter| !word.letters.contains(letter)).unwrap_or(0);
            let what = format!(
                "letter {} of {} is \"{}\", which is not among its letters",
                stray + 1,
                slot.name,
                text::escape(&token[stray..=stray])
            );
            return Err(Box::new(Invalid { line: self.lines[0], what, rule: None }));
        }
        self.set(word.length, token.len() as i128);
        word.counts
            .iter()
            .for_each(|&(letter, count)| self.set(count, counts[usize::from(letter)].into()));
        self.check(word.length)?;
        word.counts.iter().try_for_each(|&(_, count)| self.check(count))?;
        for WordProperty { kind, parameter, span } in
            word.properties.iter().filter(|_| self.checks_rules)
        {
            kind.flaw_in_word(token, &word.letters, value_of(parameter, &|it| self.values[it]))
                .map_or(Ok(()), |what| Err(self.against(self.lines[0], &what, span)))?;
        }
        Ok((token, if word.is_compared { self.value_of(token) } else { 0 }))
    }

    fn check_spelling(&self, token: &[u8], Slot { name, .. }: &Slot, word: &Word) -> Read {
        if !word.ends.is_empty() && !long_integers::is_plain(token) {
            return Err(self.unexpected(&format!("the integer {name}")));
        }
        let is_past =
            |end: &&LongEnd| !end.admits(token, end.limit(|it| self.values[it], &self.spellings));
        let unmatched = word.patterns.iter().find(|(pattern, _)| !pattern.matches(token));
        let broken =
            unmatched.map(|it| &it.1).or(word.ends.iter().find(is_past).map(|it| &it.span));
        let Some(rule) = broken.filter(|_| self.checks_rules) else { return Ok(()) };
        Err(self.against(self.lines[0], &format!("{name} is {}", text::excerpt(token, 40)), rule))
    }

    fn value_of(&mut self, word: &'a [u8]) -> i128 {
        *self.words.entry(word).or_insert_with(|| {
            self.spellings.push(word);
            self.spellings.len() as i128 - 1
        })
    }
}
