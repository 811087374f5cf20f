//! Reads an input strictly, checking each rule as soon as its names are known.

use crate::Spec;
use crate::error::Span;
use crate::model::*;
use crate::properties;
use crate::range::{LARGEST, Range};
use foldhash::HashMap;
use judge_base::text;

/// Rounds that read nothing could go on for ever, so there may be only this many more than bytes.
const SPARE_ROUNDS: usize = 10_000_000;

/// Follows a reading. A kind of line has one round, and is no list.
pub trait Observer {
    /// The value of a word means nothing.
    fn token(&mut self, _slot: usize, _text: &[u8], _value: i128) {}
    fn fixed_token(&mut self) {}
    fn line_end(&mut self) {}
    fn list_start(&mut self, _scope: usize) {}
    fn round_start(&mut self, _scope: usize) {}
    fn list_end(&mut self, _scope: usize) {}
}

impl Observer for () {}

/// Where an input goes wrong, and how.
#[derive(Debug)]
pub struct Invalid {
    /// From 1.
    pub line: usize,
    /// What it has there.
    pub what: String,
    /// The rule that this breaks: its place, and its text.
    pub(crate) rule: Option<(Span, String)>,
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.what)?;
        self.rule.iter().try_for_each(|(_, text)| write!(formatter, ", against `{text}`"))
    }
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
    words: HashMap<&'a [u8], i128>,
}

/// A number that counts in units of ten to the power of minus `scale`, with at least `decimals`.
pub fn write_number(out: &mut Vec<u8>, value: i128, scale: u32, decimals: u32) {
    if let (0, Ok(small)) = (scale, i64::try_from(value)) {
        return out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes());
    }
    let digits = format!("{:01$}", value.unsigned_abs(), scale as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale as usize);
    let fraction = &fraction[..fraction.trim_end_matches('0').len().max(decimals as usize)];
    out.extend(
        [
            if value < 0 { "-" } else { "" },
            whole,
            if fraction.is_empty() { "" } else { "." },
            fraction,
        ]
        .concat()
        .bytes(),
    );
}

/// `None` unless it is written the plain way: no `+`, no leading 0, no `-0`.
fn parse_number(token: &[u8], scale: u32, fewest_decimals: u32) -> Option<i128> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let (whole, fraction) =
        match digits.iter().position(|&it| it == b'.').filter(|&it| it + 1 < digits.len()) {
            Some(point) => (&digits[..point], &digits[point + 1..]),
            None => (digits, &[][..]),
        };
    let is_plain = !matches!(whole, [] | [b'0', _, ..])
        && (fewest_decimals..=scale).contains(&(fraction.len() as u32));
    let digit = |value: i128, byte: &u8| {
        byte.is_ascii_digit().then(|| (10 * value + i128::from(byte - b'0')).min(2 * LARGEST))
    };
    let units = whole.iter().chain(fraction).try_fold(0, digit).filter(|_| is_plain)?;
    let units = units.saturating_mul(10i128.pow(scale - fraction.len() as u32)).min(2 * LARGEST);
    if digits.len() == token.len() { Some(units) } else { (units != 0).then_some(-units) }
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
        };
        reader.round(FILE).map_err(|invalid| *invalid)?;
        if reader.at < text.len() {
            return Err(*reader.unexpected("the end of the input"));
        }
        Ok(reader.seen)
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<Invalid> {
        let rest = &self.text[self.at..];
        let found = match rest {
            [] if self.is_at_line_start => "the end of the input".to_string(),
            [] => "the end of the input, with no line end".to_string(),
            [b'\r', ..] => "a CR; lines end with LF alone".to_string(),
            [b'\n', ..] if self.is_at_line_start => "an empty line".to_string(),
            [b'\n', ..] => "the end of the line".to_string(),
            [b' '] | [b' ', b' ' | b'\n' | b'\r', ..] => "a spare space".to_string(),
            [b' ', ..] if matches!(self.text[..self.at], [] | [.., b' ' | b'\n']) => {
                "a spare space".to_string()
            }
            [b'\t', ..] => "a tab".to_string(),
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                "a byte-order mark".to_string()
            }
            _ => {
                format!("\"{}\"", text::excerpt(text::tokens(rest).next().unwrap_or_default(), 32))
            }
        };
        Box::new(Invalid {
            line: self.lines[1],
            what: format!("expected {wanted}, found {found}"),
            rule: None,
        })
    }

    #[cold]
    fn against(&self, line: usize, what: &str, rule: &Span) -> Box<Invalid> {
        Box::new(Invalid {
            line,
            what: what.to_string(),
            rule: Some((rule.clone(), self.spec.sources.quote(rule))),
        })
    }

    #[cold]
    fn broken(&self, rule: &Rule) -> Box<Invalid> {
        let mut slots = rule.slots();
        slots.sort_by_key(|&slot| std::cmp::Reverse((self.model.slots[slot].order, slot)));
        slots.dedup();
        let describe = |slot: usize| {
            let (Slot { name, scale, .. }, value, mut shown) =
                (&self.model.slots[slot], self.values[slot], Vec::new());
            match self.words.iter().find(|it| self.model.word(slot).is_some() && *it.1 == value) {
                Some((word, _)) => shown = [b"\"", *word, b"\""].concat(),
                None if value.abs() > LARGEST => shown.extend(b"out of range"),
                None => write_number(&mut shown, value, *scale, 0),
            }
            format!("{} is {}", text::escape(name.as_bytes()), text::excerpt(&shown, 40))
        };
        let mut what = Vec::from_iter(slots.into_iter().take(3).map(describe)).join(" and ");
        if rule.holds(self.model, &|slot| self.values[slot]).is_none() {
            what += ", for which the rule cannot be worked out";
        }
        self.against(self.lines[0], &what, &rule.span)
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
            let Slot { kind: SlotKind::Term(expr), span, .. } = &self.model.slots[term] else {
                continue;
            };
            let value = expr.value(&|slot| self.values[slot]);
            self.values[term] = value
                .ok_or_else(|| self.against(self.lines[0], "a value cannot be worked out", span))?;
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
        self.observer.list_start(id);
        let mut rounds = 0;
        while count.map_or_else(|| !self.is_at_end_of(scope), |count| (rounds as i128) < count) {
            self.rounds_left = self.rounds_left.checked_sub(1).ok_or_else(|| {
                self.against(self.lines[0], "there are too many empty rounds", &scope.span)
            })?;
            scope.twins.iter().for_each(|&slot| self.values[slot] = self.kept[slot][rounds]);
            rounds += 1;
            self.values[scope.index] = rounds as i128;
            self.check(scope.index)?;
            self.observer.round_start(id);
            self.round(id)?;
        }
        self.observer.list_end(id);
        for &property in &scope.properties {
            self.check_property(property)?;
        }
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

    fn is_at_end_of(&self, scope: &Scope) -> bool {
        let rest = &self.text[self.at..];
        match scope.kind {
            ScopeKind::Row => matches!(rest, [] | [b'\n' | b'\r', ..]),
            _ => rest.is_empty() || (!scope.marks.is_empty() && has_marks(rest, &scope.marks)),
        }
    }

    fn check_property(&mut self, id: usize) -> Read {
        let (Property { kind, columns, vertices, span, .. }, (cells, lines)) =
            (&self.model.properties[id], std::mem::take(&mut self.rows[id]));
        let vertices =
            vertices.as_ref().and_then(|it| it.value(&|slot| self.values[slot])).unwrap_or(0);
        match self
            .checks_rules
            .then(|| properties::of_list(*kind, &cells, columns[0].len(), vertices))
            .flatten()
        {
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
        self.check(id)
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

    fn word(&mut self, slot: &Slot, word: &Word) -> Read<(&'a [u8], i128)> {
        let token = self.peek(word.letters.contains(&b' '));
        if token.is_empty() && self.model.ranges[word.length].low > 0 {
            return Err(self.unexpected(&slot.name));
        }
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
        for (kind, span) in word.properties.iter().filter(|_| self.checks_rules) {
            properties::of_word(*kind, token, &word.letters)
                .map_or(Ok(()), |what| Err(self.against(self.lines[0], &what, span)))?;
        }
        let next = self.words.len() as i128;
        Ok((token, if word.is_compared { *self.words.entry(token).or_insert(next) } else { 0 }))
    }
}
