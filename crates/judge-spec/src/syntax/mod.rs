//! A spec as it is written: a tree that is parsed from text, or built and then printed.

mod building;
mod chains;
mod dots;
mod grammar;
mod printing;
mod tokens;

pub use building::unplaced;
pub use chains::{Comparison, comparisons};
pub(crate) use grammar::parse;
pub use printing::print;
pub use tokens::Decimal;

pub use crate::error::Span;

pub const MOST_DECIMALS: u32 = 18;
/// Alone in a line of the layout, it stands for an empty line, unless some rule has it for a name.
pub const BLANK: &str = "blank";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    /// It rounds down.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// 1 if the two are equal, else 0. It is how `count` counts.
    Matches,
    Gcd,
    /// The lesser of two slacks. A slack is at most 0 just where some comparison holds.
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Below,
    AtMost,
    Equals,
    Differs,
    AtLeast,
    Above,
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Number(Decimal),
    Word(String),
    Name(String),
    Binary(Op, Box<Formula>, Box<Formula>),
    Call(String, Vec<Formula>),
    /// `a[1]` and `s[x][y]`: a value or a letter by its places.
    At(String, Vec<Formula>),
    /// `|x|`: a word's length, or a number's size.
    Bars(Box<Formula>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// Lists of formulas, with a relation between each two.
    Chain(Vec<Vec<Formula>>, Vec<Relation>),
    OneOf(Vec<Formula>, Vec<Formula>),
    Letters(Vec<Formula>, Vec<u8>),
    /// Words, and a regular expression.
    Matches(Vec<Formula>, String),
    Property(String, Vec<Formula>),
    /// At least one of them holds.
    Either(Vec<Claim>),
    /// A claim, and the places that a statement says it is for, as in `(1 <= i <= n)`.
    AtPlaces(Box<Claim>, Box<Claim>),
}

#[derive(Clone, Debug)]
pub enum Item {
    Fixed(String),
    Name(String),
    /// Without a length, it runs to the end of the line.
    List(String, Option<Formula>),
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// Its alternatives.
    Line(Vec<Vec<(Item, Span)>>),
    Repeat {
        count: Option<Formula>,
        /// The name of the round's number.
        round: Option<String>,
        body: Vec<(Statement, Span)>,
    },
    Rule(Claim),
}

impl Relation {
    /// The lower of two sides, the upper, and whether they may not be equal. `None` if it is no order.
    pub fn as_order<T>(self, left: T, right: T) -> Option<(T, T, bool)> {
        match self {
            Relation::AtMost | Relation::Below => Some((left, right, self == Relation::Below)),
            Relation::AtLeast | Relation::Above => Some((right, left, self == Relation::Above)),
            Relation::Equals | Relation::Differs => None,
        }
    }
}

impl Statement {
    /// Those inside a `repeat` too.
    pub fn claims(statements: &[(Statement, Span)]) -> Vec<(&Claim, &Span)> {
        let each = statements.iter().flat_map(|(statement, span)| match statement {
            Statement::Rule(claim) => vec![(claim, span)],
            Statement::Repeat { body, .. } => Statement::claims(body),
            Statement::Line(_) => Vec::new(),
        });
        each.collect()
    }
}

impl Claim {
    /// Itself, less what it says of places.
    pub fn plain(&self) -> &Claim {
        if let Claim::AtPlaces(claim, _) = self { claim } else { self }
    }

    pub fn formulas_mut(&mut self) -> Vec<&mut Formula> {
        match self {
            Claim::Chain(lists, _) => lists.iter_mut().flatten().collect(),
            Claim::OneOf(names, values) => names.iter_mut().chain(values).collect(),
            Claim::Letters(all, _) | Claim::Matches(all, _) | Claim::Property(_, all) => {
                all.iter_mut().collect()
            }
            Claim::Either(all) => all.iter_mut().flat_map(Claim::formulas_mut).collect(),
            Claim::AtPlaces(claim, _) => claim.formulas_mut(),
        }
    }

    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Claim::Chain(lists, _) => lists.iter().flatten().collect(),
            Claim::OneOf(names, values) => names.iter().chain(values).collect(),
            Claim::Letters(all, _) | Claim::Matches(all, _) | Claim::Property(_, all) => {
                all.iter().collect()
            }
            Claim::Either(all) => all.iter().flat_map(Claim::formulas).collect(),
            Claim::AtPlaces(claim, _) => claim.formulas(),
        }
    }
}

impl Formula {
    /// Calls `visit` on it and on its parts, for as long as that says to go deeper.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Formula) -> bool) {
        if !visit(self) {
            return;
        }
        match &self.form {
            Form::Binary(_, left, right) => [left, right].iter().for_each(|it| it.walk(visit)),
            Form::Call(_, arguments) | Form::At(_, arguments) => {
                arguments.iter().for_each(|it| it.walk(visit))
            }
            Form::Bars(inner) => inner.walk(visit),
            Form::Number(_) | Form::Word(_) | Form::Name(_) => {}
        }
    }

    /// Calls `change` on its parts, and then on itself.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Formula)) {
        match &mut self.form {
            Form::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|it| it.rewrite(change))
            }
            Form::Call(_, parts) | Form::At(_, parts) => {
                parts.iter_mut().for_each(|it| it.rewrite(change))
            }
            Form::Bars(inner) => inner.rewrite(change),
            Form::Number(_) | Form::Word(_) | Form::Name(_) => {}
        }
        change(self);
    }

    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.walk(&mut |part| {
            if let Form::Name(name) | Form::At(name, _) = &part.form {
                names.push(name.as_str());
            }
            true
        });
        names
    }
}
