//! Reads integers that any white space separates. Every read is named, and so is every error.

use crate::backend::Backend;
use crate::error::Error;
use crate::{input, token};
use std::convert::TryFrom;
use std::fmt::Display;

/// Tokens per pass, so that the second pass finds the text in the first-level cache.
const PASS: usize = 1024;

/// `i32` or `i64`. Solvers try the first, and start over on [`Error::TooWide`].
pub trait Integer:
    sealed::Sealed + Copy + Ord + Send + Sync + From<i32> + Into<i64> + TryFrom<i64>
{
    /// The smallest value.
    const MIN: Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for i32 {}
    impl Sealed for i64 {}
}

impl Integer for i32 {
    const MIN: i32 = i32::MIN;
}

impl Integer for i64 {
    const MIN: i64 = i64::MIN;
}

/// A position in a text of integers.
#[derive(Clone)]
pub struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    backend: Backend,
    ends: Vec<u32>,
}

impl<'a> Reader<'a> {
    /// Starts after the byte-order mark, if there is one. Refuses a text over the input limit.
    pub fn new(text: &'a [u8], backend: Backend) -> Result<Reader<'a>, Error> {
        input::check_size(text.len() as u64).map_err(|cause| Error::Input(cause.to_string()))?;
        let at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        Ok(Reader { text, at, backend, ends: Vec::new() })
    }

    /// The offset just after the last token read.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// Reads a number that is not negative.
    pub fn count(&mut self, what: impl Display) -> Result<usize, Error> {
        let before = self.at;
        let count = self.integer().ok_or_else(|| self.expected(before, &what))?;
        usize::try_from(count)
            .map_err(|_| self.expected(before, format_args!("{what} to be 0 or more")))
    }

    /// How many values to allocate when a header promises `rows` of `width`. Where the text is too
    /// short for them this is less, yet still so many that reading them all fails.
    pub fn room_for(&self, rows: usize, width: usize) -> usize {
        rows.saturating_mul(width).min((self.text.len() - self.at) / 2 + 2)
    }

    /// Fills `values`, where `name(i)` is what to call the `i`th in an error. Returns one offset
    /// more than there are values: the `i`th lies between offsets `i` and `i + 1`.
    pub fn fill<T: Integer>(
        &mut self,
        values: &mut [T],
        name: impl Fn(usize) -> String,
    ) -> Result<&[u32], Error> {
        self.ends.resize(self.ends.len().max(values.len() + 1), 0);
        self.ends[0] = self.at as u32;
        let mut done = 0;
        while done < values.len() {
            let pass_end = values.len().min(done + PASS);
            #[cfg(target_arch = "x86_64")]
            {
                use crate::avx2;
                self.ends.resize(self.ends.len().max(pass_end + avx2::SLACK), 0);
                done += avx2::read(
                    self.backend,
                    self.text,
                    &mut values[done..pass_end],
                    &mut self.ends[done..],
                );
                self.at = self.ends[done] as usize;
            }
            // What stopped the vector code tends to recur, except for the start of the text.
            let scalar_end = if self.at < 16 { done + 1 } else { pass_end };
            while done < scalar_end {
                let value = self.integer().ok_or_else(|| self.expected(self.at, name(done)))?;
                values[done] = T::try_from(value).map_err(|_| Error::TooWide)?;
                done += 1;
                self.ends[done] = self.at as u32;
            }
        }
        Ok(&self.ends[..=done])
    }

    /// Checks that only white space is left.
    pub fn finish(&self) -> Result<(), Error> {
        if token::skip_space(self.text, self.at) < self.text.len() {
            return Err(self.expected(self.at, "the end of the input"));
        }
        Ok(())
    }

    /// The error for finding the first token after `offset` in place of `what`.
    #[cold]
    pub fn expected(&self, offset: usize, what: impl Display) -> Error {
        let start = token::skip_space(self.text, offset);
        let found = token::describe(self.text, start);
        let line = self.line_of(if start < self.text.len() { start } else { offset });
        Error::Input(format!("line {line}: expected {what}, found {found}"))
    }

    /// The line that holds `offset`, from 1. LF, CRLF and CR each end a line.
    pub fn line_of(&self, offset: usize) -> usize {
        let before = &self.text[..offset];
        let count = |wanted| before.iter().filter(|&&byte| byte == wanted).count();
        1 + count(b'\n') + count(b'\r') - before.windows(2).filter(|pair| pair == b"\r\n").count()
    }

    /// The number of tokens on each line that is left and not blank.
    pub fn row_lengths(&self) -> impl Iterator<Item = usize> + 'a {
        let lines = self.text[self.at..].split(|&byte| byte == b'\n' || byte == b'\r');
        let tokens = |line: &[u8]| {
            line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count()
        };
        lines.map(tokens).filter(|&length| length > 0)
    }

    pub(crate) fn skip_tokens(&mut self, tokens: usize) {
        self.at = self.backend.vectorised(
            #[inline(always)]
            || crate::parts::offset_after(self.text, self.at, tokens),
        );
    }

    #[inline(always)]
    fn integer(&mut self) -> Option<i64> {
        let (value, end) = token::parse(self.text, token::skip_space(self.text, self.at))?;
        self.at = end;
        Some(value)
    }
}
