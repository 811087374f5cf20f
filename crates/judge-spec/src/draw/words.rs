//! Draws a word: its length and its counted letters first, and then the rest.

use super::style::Values;
use super::{Drawer, Drawn, Failure, MOST_BYTES, Round};
use crate::long_integers::{self, compare};
use crate::model::*;
use crate::properties::Plan;
use crate::range::Range;
use std::cmp::{max_by, min_by};

impl<'a> Drawer<'a> {
    pub(super) fn word(&mut self, id: usize, word: &'a Word, round: Round) -> Drawn<'a> {
        let slot = &self.model.slots[id];
        let mut text = match &slot.choices {
            Some(_) => {
                let value = self.draw_slot(id, slot.order, round)?;
                self.model.words[value as usize].clone()
            }
            None if !word.ends.is_empty() => self.long_integer(id, word, round)?,
            None if !word.patterns.is_empty() => self.matching_word(id, word, round)?,
            None => self.new_word(id, word, round)?,
        };
        for (place, pick) in &word.picks {
            let letters = if slot.choices.is_some() { &[][..] } else { &word.letters };
            self.mend_letter(&mut text, place.range(&self.ranges).low, *pick, letters)?;
        }
        let counts = word
            .counts
            .iter()
            .map(|&(letter, slot)| (slot, text.iter().filter(|&&it| it == letter).count()));
        for (measure, value) in counts.chain([(word.length, text.len())]) {
            let value = Some(value as i128).filter(|&it| self.ranges[measure].contains(it));
            self.ranges[measure] =
                Range::point(value.ok_or(Failure::Stuck(&self.model.slots[measure].span))?);
        }
        self.out.extend(&text);
        if word.is_compared {
            let value = self.words.entry(text).or_insert_with_key(|text| {
                self.spellings.push(text.clone());
                self.spellings.len() as i128 - 1
            });
            self.ranges[id] = Range::point(*value);
            self.check_in_row(id)?;
        }
        if round.is_careful { self.narrow(slot.order, round) } else { Ok(()) }
    }

    /// Keeps the letter at a place if the rules allow it, and else puts one of `letters` there.
    fn mend_letter(
        &mut self,
        text: &mut [u8],
        place: i128,
        pick: usize,
        letters: &[u8],
    ) -> Drawn<'a> {
        let Some(&own) = at_place(text, place) else {
            self.ranges[pick] = Range::point(0);
            return Ok(());
        };
        let (model, slot) = (self.model, &self.model.slots[pick]);
        let suits = |letter: &u8| {
            let value = |it: usize| if it == pick { (*letter).into() } else { self.ranges[it].low };
            slot.checks.iter().all(|&it| model.rules[it].holds(model, &value) == Some(true))
        };
        let allowed = match suits(&own) {
            true => vec![own],
            false => letters.iter().copied().filter(suits).collect(),
        };
        let letter = *self.dice.pick(&allowed).ok_or(Failure::Stuck(&slot.span))?;
        text[place as usize - 1] = letter;
        self.ranges[pick] = Range::point(letter.into());
        Ok(())
    }

    fn long_integer(&mut self, id: usize, word: &'a Word, round: Round) -> Drawn<'a, Vec<u8>> {
        let limit = |end: &LongEnd| end.limit(|it| self.ranges[it].low, &self.spellings).to_vec();
        let limits = Vec::from_iter(word.ends.iter().map(|end| (end, limit(end))));
        let stuck = Failure::Stuck(&word.ends[0].span);
        let ends = long_integers::tightest(limits.iter().map(|(end, it)| (end.is_upper, &it[..])));
        let [low, high] = ends.ok_or(stuck)?;
        let lengths = self.ranges[word.length].meet(long_integers::lengths(low, high));
        self.ranges[word.length] = Some(lengths).filter(|it| !it.is_empty()).ok_or(stuck)?;
        let length = self.draw_slot(word.length, self.model.slots[id].order, round)? as usize;
        let mut text = self.letters(id, b"0123456789", length);
        let needs_sign = high[0] == b'-' || length > high.len();
        let is_negative = low[0] == b'-' && length > 1 && (needs_sign || self.dice.one_in(2));
        let first = usize::from(is_negative);
        text[..first].fill(b'-');
        if text[first] == b'0' && length > 1 {
            text[first] = b'1';
        }
        let text = max_by(min_by(&text[..], high, |a, b| compare(a, b)), low, |a, b| compare(a, b));
        limits
            .iter()
            .all(|(end, limit)| end.admits(text, limit))
            .then(|| text.to_vec())
            .ok_or(stuck)
    }

    /// It is drawn as any other word, and then mended.
    fn matching_word(&mut self, id: usize, word: &'a Word, round: Round) -> Drawn<'a, Vec<u8>> {
        let ((pattern, span), lengths) = (&word.patterns[0], self.ranges[word.length]);
        let wish = self.wish(word.length, lengths);
        let [wish, least, most] =
            [wish, lengths.low, lengths.high].map(|it| it.min(MOST_BYTES as i128) as usize);
        let length = pattern.length_near(wish, least, most).ok_or(Failure::Stuck(span))?;
        self.wishes[word.length].push(length as i128);
        let mut text = self.new_word(id, word, round)?;
        pattern.mend(&mut text, &mut self.dice).ok_or(Failure::Stuck(span))?;
        Ok(text)
    }

    fn new_word(&mut self, id: usize, word: &'a Word, round: Round) -> Drawn<'a, Vec<u8>> {
        let Slot { order, span, .. } = &self.model.slots[id];
        let length = self.draw_slot(word.length, *order, round)?;
        if length + self.out.len() as i128 > MOST_BYTES as i128 {
            return Err(Failure::TooLarge(span));
        }
        let (length, plans) = (length as usize, || word.properties.iter().map(|it| &it.kind.plan));
        let has = |wanted: fn(&Plan) -> bool| plans().any(wanted);
        if let Some(make) = plans().find_map(|it| it.word) {
            return Ok(make(&mut self.dice, self.habits[id].values, &word.letters, length));
        }
        let mut counted = Vec::new();
        for &(letter, count) in &word.counts {
            let count = self.draw_slot(count, *order, round)?;
            counted.resize(
                counted.len() + count.clamp(0, (length - counted.len()) as i128) as usize,
                letter,
            );
        }
        let mut free = Vec::from_iter(
            word.letters
                .iter()
                .copied()
                .filter(|it| word.counts.iter().all(|(letter, _)| letter != it)),
        );
        let (left, keeps_all) = (length - counted.len(), has(|it| it.bars_repeats));
        let mut text = match () {
            _ if keeps_all => {
                self.dice.shuffle(&mut free);
                free.into_iter().take(left).collect()
            }
            _ if free.is_empty() => Vec::new(),
            _ => self.letters(id, &free, left),
        };
        self.habits[id].order.arrange(&mut text, keeps_all, &mut self.dice);
        if !counted.is_empty() {
            text.extend(counted);
            self.dice.shuffle(&mut text);
        }
        let roles = Vec::from_iter(
            word.properties.iter().filter_map(|it| self.role_of(it.kind, &it.parameter)),
        );
        if !roles.is_empty() {
            let rank = |letter: &u8| word.letters.partition_point(|it| it < letter) as i128;
            let mut ranks = Vec::from_iter(text.iter().map(rank));
            self.mend(&mut ranks, Range::new(0, word.letters.len() as i128 - 1), &roles);
            text = ranks.into_iter().map(|rank| word.letters[rank as usize]).collect();
        }
        if has(|it| it.is_sorted) {
            text.sort_unstable();
        }
        Ok(text)
    }

    fn letters(&mut self, id: usize, letters: &[u8], length: usize) -> Vec<u8> {
        if let Some(word) = self.classic_letters(id, letters, length) {
            return word;
        }
        let all = Range::new(0, letters.len() as i128 - 1);
        let values = if self.is_retrying { Values::Uniform } else { self.habits[id].values };
        // Letters have no sums and no powers, so those habits make one letter usual, or make runs.
        let usual = self.pick(id, all, Values::Few(1));
        let mut last = usual;
        let mut next = || {
            last = match values {
                Values::Notable | Values::AnyScale if !self.dice.one_in(4) => usual,
                Values::Echo if !self.dice.one_in(3) => last,
                Values::Notable | Values::AnyScale | Values::Echo | Values::Mixed => {
                    self.pick(id, all, Values::Uniform)
                }
                Values::Few(count) => self.pick(id, all, Values::Few(count.max(2))),
                values => self.pick(id, all, values),
            };
            letters[last as usize]
        };
        (0..length).map(|_| next()).collect()
    }
}
