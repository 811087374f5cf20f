//! A program's tokens, with as much of its structure as a slip needs.

use crate::lexer::{self, Kind, Syntax, Token};
use std::collections::HashMap;
use std::ops::Range;

pub struct Code<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    /// With no spaces and no comments.
    tokens: Vec<Token>,
    /// For each bracket, the one that it pairs with.
    partners: HashMap<usize, usize>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Code<'a> {
        let mut tokens = lexer::tokens(text, syntax);
        tokens.retain(|it| ![Kind::Space, Kind::Comment].contains(&it.kind));
        let (mut open, mut partners) = (Vec::new(), HashMap::new());
        for (place, token) in tokens.iter().enumerate() {
            match &text[token.span.clone()] {
                "(" | "[" | "{" => open.push(place),
                ")" | "]" | "}" => partners
                    .extend(open.pop().into_iter().flat_map(|it| [(it, place), (place, it)])),
                _ => {}
            }
        }
        Code { text, syntax, tokens, partners }
    }

    /// Empty past the end.
    pub fn at(&self, place: usize) -> &'a str {
        self.tokens.get(place).map_or("", |it| &self.text[it.span.clone()])
    }

    pub fn before(&self, place: usize) -> &'a str {
        self.at(place.wrapping_sub(1))
    }

    pub fn is(&self, place: usize, kind: Kind) -> bool {
        self.tokens.get(place).is_some_and(|it| it.kind == kind)
    }

    /// The bytes of the tokens in `places`, which must not be empty.
    pub fn span(&self, places: Range<usize>) -> Range<usize> {
        self.tokens[places.start].span.start..self.tokens[places.end - 1].span.end
    }

    pub fn partner(&self, place: usize) -> Option<usize> {
        self.partners.get(&place).copied()
    }

    pub fn starts_a_line(&self, place: usize) -> bool {
        place == 0 || place >= self.tokens.len() || {
            let gap = self.tokens[place - 1].span.end..self.tokens[place].span.start;
            self.text[gap].contains('\n') && self.before(place) != "\\"
        }
    }

    /// How many bytes of its line come before it.
    pub fn column(&self, place: usize) -> usize {
        self.text[..self.tokens[place].span.start]
            .bytes()
            .rev()
            .take_while(|&it| it != b'\n')
            .count()
    }

    /// Whether it is part of a line for C's preprocessor.
    pub fn is_in_a_directive(&self, place: usize) -> bool {
        (0..=place).rfind(|&it| self.starts_a_line(it)).is_some_and(|it| self.at(it) == "#")
    }

    pub fn is_in_braces(&self, place: usize) -> bool {
        (0..place).any(|it| self.at(it) == "{" && self.partner(it) > Some(place))
    }

    pub fn defines_macro(&self, name: &str) -> bool {
        (0..self.tokens.len()).any(|it| self.at(it) == "define" && self.at(it + 1) == name)
    }

    pub fn ends_an_operand(&self, place: usize) -> bool {
        let is_keyword = ["return", "in", "if", "else", "and", "or"].contains(&self.at(place));
        (self.is(place, Kind::Word) && !is_keyword)
            || self.is(place, Kind::Number)
            || [")", "]"].contains(&self.at(place))
    }

    pub fn starts_a_statement(&self, place: usize) -> bool {
        match self.syntax {
            Syntax::Python => {
                self.starts_a_line(place) && !["(", "[", "{", ","].contains(&self.before(place))
            }
            _ => [";", "{", "}", ")", "else"].contains(&self.before(place)),
        }
    }

    /// The first token from `place` on that is one of `ends`, or closes what `place` is in, or ends the
    /// statement. What brackets hold is passed over.
    pub fn next_of(&self, mut place: usize, ends: &[&str]) -> usize {
        let start = place;
        loop {
            let token = self.at(place);
            let is_new_statement =
                self.syntax == Syntax::Python && place > start && self.starts_a_line(place);
            if is_new_statement
                || ends.contains(&token)
                || ["", ";", ")", "]", "}"].contains(&token)
            {
                return place;
            }
            place = self.partner(place).unwrap_or(place) + 1;
        }
    }

    /// The places where a slip could matter: not the angle brackets of types, and nothing in a macro or
    /// a function that is never named again, as contestants' templates have many.
    pub fn places_in_use(&self) -> Vec<usize> {
        let mut uses = HashMap::<&str, usize>::new();
        (0..self.tokens.len()).for_each(|it| *uses.entry(self.at(it)).or_default() += 1);
        let (mut places, mut closers, mut place) = (Vec::new(), Vec::new(), 0);
        while place < self.tokens.len() {
            if let Some((name, end)) = self.definition(place)
                && uses[name] == 1
                && name != "main"
            {
                place = end;
                continue;
            }
            match self.end_of_type_arguments(place) {
                Some(end) => closers.push(end),
                None if closers.contains(&place) => closers.retain(|&it| it != place),
                None => places.push(place),
            }
            place += 1;
        }
        places
    }

    /// The name and the end of a macro or a function that starts here.
    fn definition(&self, place: usize) -> Option<(&'a str, usize)> {
        let mut rest = place + 1..self.tokens.len();
        match (self.syntax, self.at(place)) {
            (Syntax::C, "#")
                if self.at(place + 1) == "define" && self.is(place + 2, Kind::Word) =>
            {
                Some((self.at(place + 2), rest.find(|&it| self.starts_a_line(it))?))
            }
            (Syntax::Python, "def")
                if self.is(place + 1, Kind::Word) && !self.at(place + 1).starts_with("__") =>
            {
                let end = rest
                    .find(|&it| self.starts_a_line(it) && self.column(it) <= self.column(place));
                Some((self.at(place + 1), end.unwrap_or(self.tokens.len())))
            }
            (Syntax::C | Syntax::Java, name)
                if self.is(place, Kind::Word) && self.at(place + 1) == "(" =>
            {
                let has_type = self.is(place.checked_sub(1)?, Kind::Word)
                    && !["else", "new", "do"].contains(&self.before(place));
                let is_called_unseen =
                    ["compare", "compareTo", "equals", "hashCode", "run", "toString"]
                        .contains(&name);
                let body = self.partner(place + 1)? + 1;
                (has_type && !is_called_unseen && self.at(body) == "{")
                    .then_some((name, self.partner(body)? + 1))
            }
            _ => None,
        }
    }

    /// Where the `>` is, if a `<` here has only names, numbers and commas before it.
    fn end_of_type_arguments(&self, place: usize) -> Option<usize> {
        if self.at(place) != "<" || self.syntax == Syntax::Python {
            return None;
        }
        let mut depth = 0;
        for next in place..self.tokens.len().min(place + 64) {
            depth += match self.at(next) {
                "<" => 1,
                ">" => -1,
                ">>" => -2,
                "," | "::" | "*" | "&" | "[" | "]" | "(" | ")" | "?" | ":" | "." | "=" => 0,
                _ if self.is(next, Kind::Mark) => return None,
                _ => 0,
            };
            if self.partner(next).is_some_and(|it| it < place) {
                return None;
            }
            if depth <= 0 {
                return Some(next);
            }
        }
        None
    }
}
