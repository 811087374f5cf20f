//! A candidate layout, and how it reads an example.

use judge_base::text;
use std::cell::Cell;

/// An example, as lines that know how many tokens they have.
pub struct Example<'a> {
    pub lines: Vec<(&'a [u8], usize)>,
    /// By all the layouts that were tried on it.
    pub lines_read: Cell<usize>,
}

/// A length. Its numbers are places among the values in force: those of the plain lines so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Linear {
        value: usize,
        factor: i64,
        offset: i64,
    },
    Product(usize, usize),
    Sum(usize, usize),
    PowerOfTwo(usize),
    Fixed(usize),
    /// In the rows of a triangle: the row's number, counted from the top or from the bottom.
    Rising,
    Falling,
    /// To the end of the line or of the example.
    Open,
}

/// A fixed token, single values, and then a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub mark: Option<Vec<u8>>,
    pub singles: usize,
    pub list: Option<Count>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// Its kinds. If there are several, each has a mark.
    Line(Vec<Line>),
    Repeat(Count, Vec<Block>),
}

/// A place in an example.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub example: &'a Example<'a>,
    pub line: usize,
    /// `None` for a token that cannot be a count.
    pub values: Vec<Option<i64>>,
}

pub fn as_count(token: &[u8]) -> Option<i64> {
    let is_plain =
        token.len() < 10 && token.iter().all(u8::is_ascii_digit) && !matches!(token, [b'0', _, ..]);
    str::from_utf8(token).ok().filter(|_| is_plain)?.parse().ok()
}

impl<'a> Example<'a> {
    pub fn new(text: &'a [u8]) -> Example<'a> {
        let lines =
            text::lines(text.trim_ascii_start()).map(|line| (line, text::tokens(line).count()));
        let mut lines = Vec::from_iter(lines);
        // Copying from some pages puts an empty line after every line.
        if lines.len() > 1
            && lines.iter().zip(0..).all(|(line, place)| (line.1 == 0) == (place % 2 == 1))
        {
            lines.retain(|line| line.1 > 0);
        }
        Example { lines, lines_read: Cell::new(0) }
    }

    /// Past the end are empty lines, as editors drop those.
    pub fn line(&self, number: usize) -> (&'a [u8], usize) {
        self.lines.get(number).copied().unwrap_or_default()
    }
}

impl Count {
    pub fn value(self, values: &[Option<i64>]) -> Option<usize> {
        let at = |place: usize| *values.get(place)?;
        let count = match self {
            Count::Linear { value, factor, offset } => at(value)? * factor + offset,
            Count::Product(a, b) => at(a)? * at(b)?,
            Count::Sum(a, b) => at(a)? + at(b)?,
            Count::PowerOfTwo(value) => 1 << at(value).filter(|&it| it < 40)?,
            Count::Fixed(count) => count as i64,
            Count::Rising | Count::Falling | Count::Open => return None,
        };
        count.try_into().ok()
    }

    pub fn places(self) -> Vec<usize> {
        match self {
            Count::Linear { value, .. } | Count::PowerOfTwo(value) => vec![value],
            Count::Product(a, b) | Count::Sum(a, b) => vec![a, b],
            Count::Fixed(_) | Count::Rising | Count::Falling | Count::Open => Vec::new(),
        }
    }
}

impl Line {
    pub const BLANK: Line = Line { mark: None, singles: 0, list: None };

    pub fn has_mark(&self, line: &[u8]) -> bool {
        self.mark.as_deref().is_none_or(|mark| text::tokens(line).next() == Some(mark))
    }

    /// Adds its single values to `values`.
    pub fn read(
        &self,
        (line, tokens): (&[u8], usize),
        values: &mut Vec<Option<i64>>,
    ) -> Option<()> {
        let marks = usize::from(self.mark.is_some());
        let rest = tokens.checked_sub(marks + self.singles)?;
        values.extend(text::tokens(line).skip(marks).take(self.singles).map(as_count));
        let expected = match self.list {
            None => 0,
            Some(Count::Rising | Count::Falling | Count::Open) => rest,
            Some(count) => count.value(values)?,
        };
        (rest == expected).then_some(())
    }
}

impl Block {
    /// Whether a length in it is made of the value at this place.
    pub fn is_counted_by(&self, place: usize) -> bool {
        match self {
            Block::Line(kinds) => {
                kinds.iter().flat_map(|it| it.list).any(|it| it.places().contains(&place))
            }
            Block::Repeat(count, body) => {
                count.places().contains(&place) || body.iter().any(|it| it.is_counted_by(place))
            }
        }
    }
}

/// `round` counts from 0.
fn triangle_width(body: &[Block], round: usize, rounds: usize) -> Option<usize> {
    let [Block::Line(kinds)] = body else { return None };
    match kinds[0].list? {
        Count::Rising => Some(round + 1),
        Count::Falling => Some(rounds - round),
        _ => None,
    }
}

impl Cursor<'_> {
    pub fn lines_left(&self) -> usize {
        self.example.lines.len().saturating_sub(self.line)
    }

    pub fn read(&mut self, block: &Block) -> Option<()> {
        let known = self.values.len();
        match block {
            Block::Line(kinds) => {
                let line = self.example.line(self.line);
                let kind = kinds.iter().find(|kind| kind.has_mark(line.0))?;
                kind.read(line, &mut self.values)?;
                self.values.truncate(if kind.mark.is_some() {
                    known
                } else {
                    known + kind.singles
                });
                self.line += 1;
            }
            Block::Repeat(count, body) => {
                let rounds = if *count == Count::Open {
                    usize::MAX
                } else {
                    count.value(&self.values).filter(|&it| it <= self.lines_left() + 1)?
                };
                // The usual rows need no more than their widths compared.
                if let ([Block::Line(kinds)], true) = (&body[..], *count != Count::Open)
                    && let [Line { mark: None, singles, list: None }] = kinds[..]
                {
                    let rows = self
                        .example
                        .lines
                        .get(self.line.min(self.example.lines.len())..)?
                        .get(..rounds)?;
                    self.line += rounds;
                    return rows.iter().all(|row| row.1 == singles).then_some(());
                }
                for round in 0..rounds {
                    let start = self.line;
                    if *count == Count::Open && self.lines_left() == 0 {
                        break;
                    }
                    let width = self.example.line(start).1;
                    (triangle_width(body, round, rounds).unwrap_or(width) == width).then_some(())?;
                    body.iter().try_for_each(|block| self.read(block))?;
                    self.values.truncate(known);
                    (self.line > start).then_some(())?;
                }
            }
        }
        Some(())
    }
}
