//! Canonical output: single spaces, LF, no sign or zero that is not needed.

use crate::error::Error;
use crate::token;
use std::io::Write;

/// Writes are whole multiples of this, which the kernel's page cache takes fastest.
const BLOCK: usize = 1 << 17;

/// A buffer for rows of integers. Nothing is complete until [`Writer::finish`].
pub struct Writer<'a> {
    sink: &'a mut dyn Write,
    buffer: Vec<u8>,
}

impl<'a> Writer<'a> {
    /// An empty buffer before `sink`.
    pub fn new(sink: &'a mut dyn Write) -> Writer<'a> {
        Writer { sink, buffer: Vec::with_capacity(BLOCK + BLOCK / 2) }
    }

    /// Writes `values` as one line.
    pub fn row(&mut self, values: impl Iterator<Item = i64>) -> Result<(), Error> {
        let mut first = true;
        for value in values {
            if !std::mem::take(&mut first) {
                self.buffer.push(b' ');
            }
            self.integer(value);
            self.drain()?;
        }
        self.buffer.push(b'\n');
        self.drain()
    }

    /// Writes the integers in `text`, a stretch that a reader accepted, as one line. Text that is
    /// canonical already is copied.
    #[inline(always)]
    pub fn row_from_text(&mut self, text: &[u8]) -> Result<(), Error> {
        let text = text.trim_ascii_start();
        if !is_plain(text) {
            let tokens = text.split(u8::is_ascii_whitespace);
            return self.row(tokens.filter_map(|token| Some(token::parse(token, 0)?.0)));
        }
        self.buffer.extend_from_slice(text);
        self.buffer.push(b'\n');
        self.drain()
    }

    /// Writes what is left.
    pub fn finish(self) -> Result<(), Error> {
        self.sink.write_all(&self.buffer).and_then(|()| self.sink.flush()).map_err(Error::Output)
    }

    fn integer(&mut self, value: i64) {
        let mut digits = [b'-'; 20];
        let (mut start, mut rest) = (digits.len(), value.unsigned_abs());
        while rest > 0 || start == digits.len() {
            start -= 1;
            digits[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        self.buffer.extend_from_slice(&digits[start - usize::from(value < 0)..]);
    }

    #[inline]
    fn drain(&mut self) -> Result<(), Error> {
        let whole = self.buffer.len() / BLOCK * BLOCK;
        if whole > 0 {
            self.sink.write_all(&self.buffer[..whole]).map_err(Error::Output)?;
            self.buffer.drain(..whole);
        }
        Ok(())
    }
}

/// Whether every token starts with 1 to 9 and single spaces part them. Signs, zero and white
/// space all sort at or below `'0'`.
#[inline(always)]
fn is_plain(text: &[u8]) -> bool {
    const STEP: usize = 32;
    let flawed = |pairs: &[u8]| {
        let flaw = |before: u8, byte: u8| (before < b' ') | ((before == b' ') & (byte <= b'0'));
        pairs.iter().zip(&pairs[1..]).fold(false, |any, (&before, &byte)| any | flaw(before, byte))
    };
    if text.first().is_none_or(|&byte| byte <= b'0') {
        return false;
    }
    let Some(last) = text.len().checked_sub(STEP + 1) else {
        return !flawed(text);
    };
    // Steps of a fixed length become vector code; the last overlaps the one before it.
    let mut any = flawed(&text[last..][..=STEP]);
    for at in (0..last).step_by(STEP) {
        any |= flawed(&text[at..][..=STEP]);
    }
    !any
}
