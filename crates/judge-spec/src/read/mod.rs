//! Reads an input strictly, checking each rule as soon as its names are known.

mod flat;
mod invalid;
mod words;

pub use invalid::Invalid;

use crate::Spec;
use crate::model::*;
use crate::numbers::parse_number;
use crate::range::Range;
use foldhash::HashMap;
use judge_base::text;

/// Rounds that read nothing could go on for ever, so there may be only this many more than bytes.
const SPARE_ROUNDS: usize = 10_000_000;

/// Follows a reading. A kind of line has one round, and is no list.
pub trait Observer {
    /// Whether it may be told nothing.
    const IS_IDLE: bool = false;

    /// The value of a word means nothing.
    fn token(&mut self, _slot: usize, _text: &[u8], _value: i128) {}
    fn fixed_token(&mut self) {}
    fn line_end(&mut self) {}
    fn list_start(&mut self, _scope: usize) {}
    fn round_start(&mut self, _scope: usize) {}
    fn list_end(&mut self, _scope: usize) {}
}

impl Observer for () {
    const IS_IDLE: bool = true;
}

type Read<T = ()> = Result<T, Box<Invalid>>;

pub struct Reader<'a, O> {
    spec: &'a Spec,
    model: &'a Model,
    observer: &'a mut O,
    checks_rules: bool,
    text: &'a [u8],
    at: usize,
    /// That of the last token, and that of `at`.
    lines: [usize; 2],
    is_at_line_start: bool,
    rounds_left: usize,
    values: Vec<i128>,
    seen: Vec<Range>,
    kept: Vec<Vec<i128>>,
    /// For each property, the values that it is about and the line of each row.
    rows: Vec<(Vec<i128>, Vec<u32>)>,
    /// The value of each word that is compared, and each value's word.
    words: HashMap<&'a [u8], i128>,
    spellings: Vec<&'a [u8]>,
}

impl<'a, O: Observer> Reader<'a, O> {
    /// Returns what each slot was seen to span.
    pub fn read(
        spec: &'a Spec,
        text: &'a [u8],
        checks_rules: bool,
        observer: &'a mut O,
    ) -> Result<Vec<Range>, Invalid> {
        let model = &spec.model;
        let mut reader = Reader {
            spec,
            model,
            observer,
            checks_rules,
            text,
            at: 0,
            lines: [1; 2],
            is_at_line_start: true,
            rounds_left: text.len() + SPARE_ROUNDS,
            values: vec![0; model.slots.len()],
            seen: vec![Range::EMPTY; model.slots.len()],
            kept: vec![Vec::new(); model.slots.len()],
            rows: vec![Default::default(); model.properties.len()],
            words: model.words.iter().map(Vec::as_slice).zip(0..).collect(),
            spellings: model.words.iter().map(Vec::as_slice).collect(),
        };
        reader.round(FILE).map_err(|invalid| *invalid)?;
        if reader.at < text.len() {
            return Err(*reader.unexpected("the end of the input"));
        }
        Ok(reader.seen)
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, value: i128) {
        self.values[slot] = value;
        self.seen[slot] = self.seen[slot].hull(Range::point(value));
    }

    #[inline(always)]
    fn check(&mut self, slot: usize) -> Read {
        let Slot { checks, is_kept, .. } = &self.model.slots[slot];
        if *is_kept {
            self.kept[slot].push(self.values[slot]);
        }
        for rule in checks.iter().map(|&it| &self.model.rules[it]) {
            if !rule.is_implied
                && self.checks_rules
                && rule.holds(self.model, &|it| self.values[it]) != Some(true)
            {
                return Err(self.broken(rule));
            }
        }
        Ok(())
    }

    fn round(&mut self, id: usize) -> Read {
        let scope = &self.model.scopes[id];
        for step in &scope.steps {
            match step {
                Step::Token(slot) => self.token(*slot)?,
                Step::Fixed(mark) => {
                    let wanted = || format!("\"{}\"", text::escape(mark));
                    self.start_token(wanted)?;
                    if self.peek(false) != &mark[..] {
                        return Err(self.unexpected(&wanted()));
                    }
                    self.at += mark.len();
                    self.observer.fixed_token();
                }
                Step::List(list) => self.list(*list)?,
                Step::Choice(branches) => self.choice(branches)?,
                Step::EndLine if self.text.get(self.at) == Some(&b'\n') => {
                    (self.at, self.is_at_line_start) = (self.at + 1, true);
                    self.lines = [self.lines[1], self.lines[1] + 1];
                    self.observer.line_end();
                }
                Step::EndLine => return Err(self.unexpected("the end of the line")),
            }
        }
        for &term in &scope.terms {
            let own = &self.model.slots[term];
            let value = own.work_out(&|slot| self.values[slot], &self.kept, &self.spellings);
            self.values[term] = value.ok_or_else(|| {
                self.against(self.lines[0], "a value cannot be worked out", &own.span)
            })?;
            self.check(term)?;
        }
        for &(total, term) in &scope.adds {
            let Total { fold, slot, .. } = self.model.totals[total];
            self.values[slot] = fold.add(self.values[slot], self.values[term]);
        }
        for (property, columns) in &scope.feeds {
            let (cells, lines) = &mut self.rows[*property];
            columns.iter().for_each(|&slot| cells.push(self.values[slot]));
            lines.push(self.lines[0] as u32);
        }
        Ok(())
    }

    fn choice(&mut self, branches: &[usize]) -> Read {
        let marks = |branch: usize| &self.model.scopes[branch].marks;
        if let Some(&branch) =
            branches.iter().find(|&&it| has_marks(&self.text[self.at..], marks(it)))
        {
            self.observer.round_start(branch);
            return self.round(branch);
        }
        let kinds = branches
            .iter()
            .map(|&it| format!("`{}`", self.spec.sources.quote(&self.model.scopes[it].span)));
        Err(self.unexpected(&Vec::from_iter(kinds).join(" or ")))
    }

    fn list(&mut self, id: usize) -> Read {
        let (model, scope) = (self.model, &self.model.scopes[id]);
        let count = scope
            .count
            .as_ref()
            .map(|count| count.value(&|slot| self.values[slot]).filter(|&it| it >= 0));
        let count = count
            .map(|it| {
                it.ok_or_else(|| self.against(self.lines[0], "a length is below 0", &scope.span))
            })
            .transpose()?;
        if let Some(count) = count {
            self.set(scope.length, count);
            self.check(scope.length)?;
        }
        for total in scope.totals.iter().map(|&it| &model.totals[it]) {
            self.values[total.slot] = total.fold.start();
        }
        scope.inner_slots.iter().for_each(|&slot| self.kept[slot].clear());
        let rows = count.and_then(|count| usize::try_from(count).ok());
        let rounds = match rows.filter(|&rows| self.flat_list(scope, rows).is_some()) {
            Some(rows) => rows,
            None => self.rounds(id, count)?,
        };
        scope
            .totals
            .iter()
            .map(|&it| model.totals[it].slot)
            .for_each(|slot| self.set(slot, self.values[slot]));
        if count.is_none() {
            self.set(scope.length, rounds as i128);
            self.check(scope.length)?;
        }
        scope.totals.iter().try_for_each(|&total| self.check(model.totals[total].slot))
    }

    /// Returns how many there were.
    fn rounds(&mut self, id: usize, count: Option<i128>) -> Read<usize> {
        let scope = &self.model.scopes[id];
        self.observer.list_start(id);
        let mut rounds = 0;
        scope.carries.iter().for_each(|carry| self.values[carry.slot] = 0);
        while count.map_or_else(|| !self.is_at_end_of(scope), |count| (rounds as i128) < count) {
            self.rounds_left = self.rounds_left.checked_sub(1).ok_or_else(|| {
                self.against(self.lines[0], "there are too many empty rounds", &scope.span)
            })?;
            scope.twins.iter().for_each(|&slot| self.values[slot] = self.kept[slot][rounds]);
            rounds += 1;
            self.values[scope.index] = rounds as i128;
            self.check(scope.index)?;
            scope.carries.iter().try_for_each(|carry| self.check(carry.slot))?;
            self.observer.round_start(id);
            self.round(id)?;
            for carry @ &Carry { slot, source, .. } in &scope.carries {
                self.values[slot] = carry.after(self.values[slot], self.values[source]);
            }
        }
        self.observer.list_end(id);
        for &property in &scope.properties {
            self.check_property(property)?;
        }
        Ok(rounds)
    }

    fn is_at_end_of(&self, scope: &Scope) -> bool {
        let rest = &self.text[self.at..];
        match scope.kind {
            ScopeKind::Row => matches!(rest, [] | [b'\n' | b'\r', ..]),
            _ => rest.is_empty() || (!scope.marks.is_empty() && has_marks(rest, &scope.marks)),
        }
    }

    fn check_property(&mut self, id: usize) -> Read {
        let property @ Property { span, .. } = &self.model.properties[id];
        let (cells, lines) = std::mem::take(&mut self.rows[id]);
        match self.checks_rules.then(|| property.breach(&cells, &|it| self.values[it])).flatten() {
            Some((row, what)) => {
                Err(self.against(row.map_or(self.lines[0], |row| lines[row] as usize), &what, span))
            }
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn start_token(&mut self, wanted: impl Fn() -> String) -> Read {
        if !self.is_at_line_start {
            if self.text.get(self.at) != Some(&b' ') {
                return Err(self.unexpected(&wanted()));
            }
            self.at += 1;
        } else if self.at == self.text.len() {
            return Err(self.unexpected(&wanted()));
        }
        (self.is_at_line_start, self.lines[0]) = (false, self.lines[1]);
        Ok(())
    }

    fn peek(&self, takes_spaces: bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let is_end = |&byte: &u8| byte.is_ascii_whitespace() && !(takes_spaces && byte == b' ');
        &rest[..rest.iter().position(is_end).unwrap_or(rest.len())]
    }

    /// The usual token, in one pass: up to 18 digits with no sign.
    #[inline(always)]
    fn short_number(&self) -> Option<(&'a [u8], i128)> {
        let (rest, mut value) = (&self.text[self.at..], 0u64);
        for (length, &byte) in rest.iter().take(19).enumerate() {
            match byte {
                b'0'..=b'9' => value = 10 * value + u64::from(byte - b'0'),
                b' ' | b'\n' if length == 1 || (length > 1 && rest[0] != b'0') => {
                    return Some((&rest[..length], value.into()));
                }
                _ => break,
            }
        }
        None
    }

    #[inline(always)]
    fn token(&mut self, id: usize) -> Read {
        let slot = &self.model.slots[id];
        self.start_token(|| slot.name.clone())?;
        let (token, value) = match (&slot.kind, self.short_number()) {
            (SlotKind::Word(word), _) => self.word(slot, word)?,
            (_, Some(short)) if slot.scale == 0 => short,
            _ => self.number(slot)?,
        };
        self.at += token.len();
        self.observer.token(id, token, value);
        self.set(id, value);
        self.check(id)?;
        if let SlotKind::Word(word) = &slot.kind {
            for (place, pick) in &word.picks {
                let letter = place.value(&|it| self.values[it]).and_then(|it| at_place(token, it));
                self.values[*pick] = letter.map_or(0, |&it| it.into());
                self.check(*pick)?;
            }
        }
        Ok(())
    }

    fn number(&self, slot: &Slot) -> Read<(&'a [u8], i128)> {
        let fewest =
            if let SlotKind::Number { decimals } = &slot.kind { *decimals.start() } else { 0 };
        let (token, name) = (self.peek(false), &slot.name);
        let value = parse_number(token, slot.scale, fewest).ok_or_else(|| match slot.scale {
            0 => self.unexpected(&format!("the integer {name}")),
            most if most == fewest => self.unexpected(&format!("{name}, with {most} decimals")),
            most => self.unexpected(&format!("{name}, with {fewest} to {most} decimals")),
        })?;
        Ok((token, value))
    }
}
