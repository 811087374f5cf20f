//! Changes to a text, made at the places that its parse gives, so that the rest keeps its layout.

use anyhow::{Result, anyhow};
use proc_macro2::{TokenStream, TokenTree};
use std::ops::Range;

#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    /// Takes its lines too, if it has them to itself.
    pub fn remove(&mut self, text: &str, range: Range<usize>) {
        let (before, after) =
            (text[..range.start].trim_end_matches(' '), text[range.end..].trim_start_matches(' '));
        let is_alone = (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n');
        self.replace(if is_alone { before.len()..text.len() - after.len() + 1 } else { range }, "");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An edit inside another is dropped.
    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        let (mut edited, mut done) = (String::new(), 0);
        for (range, new) in self.0 {
            if range.start >= done {
                edited.extend([&text[done..range.start], &new]);
                done = range.end;
            }
        }
        edited + &text[done..]
    }
}

pub fn tokens(text: &str) -> Result<Vec<TokenTree>> {
    let stream = text
        .parse::<TokenStream>()
        .map_err(|error| anyhow!("line {}: this is not Rust", error.span().start().line))?;
    Ok(Vec::from_iter(stream))
}

pub fn is_mark(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}

/// Calls `visit` on each token at any depth, with those beside it and its place among them.
pub fn walk(tokens: &[TokenTree], visit: &mut dyn FnMut(&[TokenTree], usize)) {
    for (index, token) in tokens.iter().enumerate() {
        visit(tokens, index);
        if let TokenTree::Group(group) = token {
            walk(&Vec::from_iter(group.stream()), visit);
        }
    }
}
