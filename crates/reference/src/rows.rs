//! Reads rows of numbers. Every read is named and ranged, and every error has its line.

use crate::{Layout, Ranges};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::ops::RangeInclusive;

pub struct Rows<'a> {
    rest: &'a [u8],
    line: usize,
    layout: Layout,
    limits: &'a Ranges,
    seen: Ranges,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a [u8], layout: Layout, limits: &'a Ranges) -> Result<Self> {
        let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
        ensure!(
            !marks.iter().any(|mark| text.starts_with(mark)),
            "line 1: the file starts with a byte-order mark; save it as plain ASCII"
        );
        let line = usize::from(layout == Layout::Free);
        Ok(Rows { rest: text, line, layout, limits, seen: Ranges::new() })
    }

    /// A row of `length` numbers.
    pub fn row(&mut self, what: &str, length: usize) -> Result<Vec<i64>> {
        if self.layout == Layout::Free {
            return (0..length).map(|_| self.free_number(what)).collect();
        }
        let row = self.exact_line(what)?;
        ensure!(
            row.len() == length,
            "line {}: expected {length} numbers for {what}, found {}",
            self.line,
            row.len()
        );
        Ok(row)
    }

    /// A row that starts with the count of its other numbers; the count is left out.
    pub fn counted_row(&mut self, what: &str) -> Result<Vec<i64>> {
        if self.layout == Layout::Free {
            return (0..self.free_number(what)?).map(|_| self.free_number(what)).collect();
        }
        let mut row = self.exact_line(what)?;
        let (line, count, found) = (self.line, row.remove(0), row.len());
        ensure!(count == found as i64, "line {line}: expected {what} of {count}, found {found}");
        Ok(row)
    }

    fn free_number(&mut self, what: &str) -> Result<i64> {
        let (space, rest) =
            self.rest.split_at(self.rest.len() - self.rest.trim_ascii_start().len());
        self.line += space.iter().filter(|&&byte| byte == b'\n').count();
        let token = rest.split(u8::is_ascii_whitespace).next().unwrap_or(rest);
        self.rest = &rest[token.len()..];
        let value = str::from_utf8(token).ok().and_then(|token| token.parse().ok());
        value.with_context(|| format!("line {}: expected an integer for {what}", self.line))
    }

    fn exact_line(&mut self, what: &str) -> Result<Vec<i64>> {
        self.line += 1;
        let line = self.line;
        ensure!(!self.rest.is_empty(), "line {line}: expected {what}, found the end of the input");
        let end = self.rest.iter().position(|&byte| byte == b'\n').unwrap_or(self.rest.len());
        let text = &self.rest[..end];
        ensure!(!text.is_empty(), "line {line}: expected {what}, found a blank line");
        ensure!(
            !text.contains(&b'\r'),
            "line {line}: found a carriage return; lines end with LF alone"
        );
        let row = text.split(|&byte| byte == b' ').map(number).collect::<Result<_>>();
        let row = row.map_err(|cause| anyhow!("line {line}: {cause}"))?;
        self.rest = self
            .rest
            .get(end + 1..)
            .with_context(|| format!("line {line}: the final newline is missing"))?;
        Ok(row)
    }

    /// Checks values of the current line against the limit called `name`, and records their range.
    pub fn limited(&mut self, name: &str, values: &[i64]) -> Result<()> {
        let (Some(&low), Some(&high)) = (values.iter().min(), values.iter().max()) else {
            return Ok(());
        };
        if let Some(limit) = self.limits.get(name) {
            self.within(name, low, limit.clone())?;
            self.within(name, high, limit.clone())?;
        }
        match self.seen.get_mut(name) {
            Some(seen) => *seen = low.min(*seen.start())..=high.max(*seen.end()),
            None => _ = self.seen.insert(name.to_string(), low..=high),
        }
        Ok(())
    }

    /// As [`Rows::limited`], for a number of rows or columns.
    pub fn count(&mut self, name: &str, value: i64) -> Result<usize> {
        self.limited(name, &[value])?;
        self.within(name, value, 0..=i64::from(i32::MAX))?;
        Ok(value as usize)
    }

    pub fn within(&self, name: &str, value: i64, range: RangeInclusive<i64>) -> Result<()> {
        ensure!(range.contains(&value), "line {}: {name} {value} is outside {range:?}", self.line);
        Ok(())
    }

    pub fn finish(self) -> Result<Ranges> {
        ensure!(
            self.rest.is_empty()
                || self.layout == Layout::Free && self.rest.trim_ascii().is_empty(),
            "line {}: expected the end of the input, found another line",
            self.line + 1
        );
        Ok(self.seen)
    }
}

fn number(token: &[u8]) -> Result<i64> {
    let value = str::from_utf8(token).ok().and_then(|token| token.parse().ok());
    let shown = || String::from_utf8_lossy(&token[..token.len().min(32)]);
    match (value, token) {
        (_, []) => bail!("found an extra space"),
        (None, _) => bail!("expected a 64-bit integer, found {:?}", shown()),
        (Some(value), [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]) => {
            bail!("expected {value}, found {:?}", shown())
        }
        (Some(value), _) => Ok(value),
    }
}
