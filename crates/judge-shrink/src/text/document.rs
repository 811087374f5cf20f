//! An input as lines of tokens.

use std::borrow::Cow;
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token {
    /// Written the plain way. A string of digits may be one too.
    Number(i64),
    Word(Arc<[u8]>),
}

/// A line, and a token in it.
pub type Place = (usize, usize);

#[derive(Clone)]
pub struct Document {
    pub lines: Vec<Vec<Token>>,
}

impl Token {
    pub fn parse(text: &[u8]) -> Token {
        let plain = !matches!(text, [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]);
        let number = str::from_utf8(text).ok().filter(|_| plain).and_then(|text| text.parse().ok());
        number.map_or_else(|| Token::Word(text.into()), Token::Number)
    }

    pub fn number(&self) -> Option<i64> {
        match self {
            Token::Number(number) => Some(*number),
            Token::Word(_) => None,
        }
    }

    pub fn text(&self) -> Cow<'_, [u8]> {
        match self {
            Token::Number(number) => number.to_string().into_bytes().into(),
            Token::Word(word) => Cow::Borrowed(word),
        }
    }

    /// How many characters it has, if they can be taken one by one.
    pub fn letters(&self) -> usize {
        match self {
            Token::Number(number) => {
                if *number < 0 {
                    0
                } else {
                    number.checked_ilog10().unwrap_or(0) as usize + 1
                }
            }
            Token::Word(word) => {
                if word.is_ascii() {
                    word.len()
                } else {
                    0
                }
            }
        }
    }

    /// `None` if nothing would be left, or it has no such characters.
    pub fn without(&self, run: Range<usize>) -> Option<Token> {
        let mut text = self.text().into_owned();
        (run.end <= self.letters() && run.len() < text.len()).then(|| drop(text.drain(run)))?;
        Some(Token::parse(&text))
    }
}

impl Document {
    pub fn parse(text: &[u8]) -> Document {
        let lines = text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n');
        Document {
            lines: lines
                .map(|line| judge_base::text::tokens(line).map(Token::parse).collect())
                .collect(),
        }
    }

    pub fn render(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for line in &self.lines {
            for token in line {
                match token {
                    Token::Number(number) => {
                        text.extend(itoa::Buffer::new().format(*number).as_bytes())
                    }
                    Token::Word(word) => text.extend(word.iter()),
                }
                text.push(b' ');
            }
            text.truncate(text.len() - usize::from(!line.is_empty()));
            text.push(b'\n');
        }
        text
    }

    pub fn places(&self, lines: Range<usize>) -> impl DoubleEndedIterator<Item = Place> {
        lines.flat_map(|line| (0..self.lines[line].len()).map(move |token| (line, token)))
    }

    pub fn numbers(&self, lines: Range<usize>) -> impl DoubleEndedIterator<Item = (Place, i64)> {
        self.places(lines).filter_map(|place| Some((place, self[place].number()?)))
    }

    pub fn all(&self) -> Range<usize> {
        0..self.lines.len()
    }

    /// `None` if the count would go below zero.
    pub fn lower_count(&mut self, count: Place, by: usize) -> Option<()> {
        let left = self[count].number()?.checked_sub(by as i64).filter(|&left| left >= 0)?;
        self[count] = Token::Number(left);
        Some(())
    }

    pub fn with(&self, changes: impl IntoIterator<Item = (Place, Token)>) -> Document {
        let mut edited = self.clone();
        changes.into_iter().for_each(|(place, token)| edited[place] = token);
        edited
    }
}

impl Index<Place> for Document {
    type Output = Token;

    fn index(&self, (line, token): Place) -> &Token {
        &self.lines[line][token]
    }
}

impl IndexMut<Place> for Document {
    fn index_mut(&mut self, (line, token): Place) -> &mut Token {
        &mut self.lines[line][token]
    }
}
