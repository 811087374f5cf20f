//! A spec once its names are resolved: what reading and drawing both walk.
//!
//! A *slot* holds one number at a time: a token's value, or something worked out, such as a length
//! or a sum. A *scope* is what goes round: the file, a `repeat`, a list in a line, or one kind of
//! line. Each slot and rule belongs to one scope, and is renewed or checked in each of its rounds.

use crate::error::Span;
use crate::expr::Expr;
use crate::long_integers;
use crate::pattern::Pattern;
use crate::properties::{Breach, Cell, PropertyKind, Rows};
use crate::range::Range;
use std::ops::RangeInclusive;

pub const FILE: usize = 0;
/// Below this many rounds, the tight loop for a flat list costs more to set up than it saves.
pub const SHORTEST_FLAT_LIST: usize = 16;

#[derive(Default)]
pub struct Model {
    pub slots: Vec<Slot>,
    /// Each comes after its parent.
    pub scopes: Vec<Scope>,
    pub rules: Vec<Rule>,
    pub totals: Vec<Total>,
    pub properties: Vec<Property>,
    /// The words that rules name. A word's value is its place here, or else a later number.
    pub words: Vec<Vec<u8>>,
    /// What each slot may be in any input.
    pub ranges: Vec<Range>,
}

pub struct Slot {
    pub name: String,
    pub span: Span,
    pub scope: usize,
    pub kind: SlotKind,
    /// Slots become known in this order.
    pub order: usize,
    /// It counts in units of ten to the power of minus this.
    pub scale: u32,
    /// The rules that can be checked once it is known.
    pub checks: Vec<usize>,
    /// All the values that it may have, in order, if a rule lists them.
    pub choices: Option<Vec<i128>>,
    /// Whether a later list of the same length needs its values.
    pub is_kept: bool,
    /// Whether its value is the code of a letter.
    pub is_letter: bool,
    /// If it is a size: through how many nested lists it decides how much is printed. One that only
    /// bounds other names has 0.
    pub sizing_depth: Option<u32>,
}

pub enum SlotKind {
    Number {
        decimals: RangeInclusive<u32>,
    },
    Word(Word),
    /// A length, a count of letters, or a place in a list.
    Measure,
    Total,
    /// Worked out at the end of each round.
    Term(Expr),
    /// Looked up at the end of each round. Where there is no such place, it is 0.
    Lookup(Lookup),
}

pub enum Lookup {
    /// The value that a kept slot had in a round of its list.
    Value { slot: usize, place: Expr },
    /// The code of a letter of a word that is compared.
    Letter { word: Expr, place: Expr },
}

/// What a list's earlier rounds hand to the present one. It starts at 0.
pub struct Carry {
    pub slot: usize,
    pub source: usize,
    /// Whether it is the sum of them all, and not just the last.
    pub adds_up: bool,
}

#[derive(Clone)]
pub struct WordProperty {
    pub kind: &'static PropertyKind,
    pub parameter: Option<Expr>,
    pub span: Span,
}

/// A bound on an integer of any length.
pub struct LongEnd {
    pub limit: Limit,
    pub is_upper: bool,
    pub is_strict: bool,
    pub span: Span,
}

pub enum Limit {
    Constant(Vec<u8>),
    /// An earlier such integer, which is compared.
    Slot(usize),
}

#[derive(Default)]
pub struct Word {
    pub letters: Vec<u8>,
    pub length: usize,
    /// Letters, and the slots that count them.
    pub counts: Vec<(u8, usize)>,
    /// Places, and the slots that have the code of the letter there, or else 0.
    pub picks: Vec<(Expr, usize)>,
    pub properties: Vec<WordProperty>,
    pub patterns: Vec<(Pattern, Span)>,
    /// It is an integer of any length if it has these.
    pub ends: Vec<LongEnd>,
    /// Whether its value is ever compared.
    pub is_compared: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ScopeKind {
    #[default]
    File,
    Repeat,
    /// `a[n]`
    Row,
    /// One kind of line.
    Branch,
}

#[derive(Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: usize,
    pub span: Span,
    /// The slot, in the parent, for its number of rounds. A branch has one or none.
    pub length: usize,
    /// `None` where the text shows its end.
    pub count: Option<Expr>,
    pub index: usize,
    pub steps: Vec<Step>,
    /// Fixed tokens by their place in a line: those that tell a branch, or that end an open repeat.
    pub marks: Vec<(usize, Vec<u8>)>,
    /// The `order` of its start and of its end.
    pub orders: [usize; 2],
    /// Slots of earlier lists of the same length, whose values it goes through again.
    pub twins: Vec<usize>,
    pub terms: Vec<usize>,
    pub carries: Vec<Carry>,
    /// What each round adds to: totals with a term, and properties with their arguments.
    pub adds: Vec<(usize, usize)>,
    pub feeds: Vec<(usize, Vec<usize>)>,
    /// Those that are over its rounds.
    pub totals: Vec<usize>,
    pub properties: Vec<usize>,
    /// It and the scopes within it, their slots, and their rules.
    pub inner_scopes: Vec<usize>,
    pub inner_slots: Vec<usize>,
    pub inner_rules: Vec<usize>,
    /// Its tokens, if it is *flat*: a counted list of a row's or a line's integers, which no rule
    /// ties to their places or to another list.
    pub flat_columns: Vec<usize>,
}

pub enum Step {
    Fixed(Vec<u8>),
    Token(usize),
    List(usize),
    Choice(Vec<usize>),
    EndLine,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    AtMost,
    Equals,
    Differs,
    /// The left side is a slot with `choices`.
    IsChoice,
    /// A property of the left side's value.
    Has(&'static PropertyKind),
}

pub struct Rule {
    pub sides: [Expr; 2],
    pub test: Test,
    pub scope: usize,
    pub span: Span,
    /// It follows from something else, which gives a better message.
    pub is_implied: bool,
    /// Of what changes from round to round, it only keeps one slot within a range.
    pub is_bound: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

pub struct Total {
    pub fold: Fold,
    pub slot: usize,
    pub list: usize,
    /// One for each kind of line that has it.
    pub terms: Vec<usize>,
}

pub struct Property {
    pub kind: &'static PropertyKind,
    pub list: usize,
    /// Its arguments, once for each kind of line that has them. For a graph, the ends of an edge.
    pub columns: Vec<Vec<usize>>,
    pub vertices: Option<Expr>,
    pub parameter: Option<Expr>,
    pub span: Span,
}

impl Fold {
    /// Its value over nothing, which passes any bound on the terms.
    pub fn start(self) -> i128 {
        match self {
            Fold::Sum => 0,
            Fold::Min => 2 * crate::range::LARGEST,
            Fold::Max => -2 * crate::range::LARGEST,
        }
    }

    pub fn add(self, total: i128, term: i128) -> i128 {
        match self {
            Fold::Sum => Range::ALL.clamp(total + term),
            Fold::Min => total.min(term),
            Fold::Max => total.max(term),
        }
    }
}

/// The item at a place that counts from 1.
pub fn at_place<T>(items: &[T], place: i128) -> Option<&T> {
    items.get(usize::try_from(place - 1).ok()?)
}

impl Property {
    pub fn breach<T: Cell>(
        &self,
        cells: &[T],
        slot_value: &impl Fn(usize) -> i128,
    ) -> Option<Breach> {
        let [vertices, parameter] =
            [&self.vertices, &self.parameter].map(|it| value_of(it, slot_value));
        self.kind.breach(&Rows { cells, width: self.columns[0].len(), vertices, parameter })
    }
}

/// Of an argument that a property may lack.
pub fn value_of(argument: &Option<Expr>, slot_value: &impl Fn(usize) -> i128) -> i128 {
    argument.as_ref().and_then(|it| it.value(slot_value)).unwrap_or(0)
}

impl LongEnd {
    pub fn limit<'a>(
        &'a self,
        slot_value: impl Fn(usize) -> i128,
        spellings: &'a [impl AsRef<[u8]>],
    ) -> &'a [u8] {
        match &self.limit {
            Limit::Constant(digits) => digits,
            Limit::Slot(slot) => spellings[slot_value(*slot) as usize].as_ref(),
        }
    }

    pub fn admits(&self, integer: &[u8], limit: &[u8]) -> bool {
        let order = long_integers::compare(integer, limit);
        if order.is_eq() { !self.is_strict } else { order.is_lt() == self.is_upper }
    }
}

impl Carry {
    pub fn after(&self, carried: i128, value: i128) -> i128 {
        if self.adds_up { Fold::Sum.add(carried, value) } else { value }
    }
}

impl Slot {
    /// For one of a scope's `terms`. `kept` is by slot, and `spellings` by a word's value.
    #[inline]
    pub fn work_out(
        &self,
        slot_value: &impl Fn(usize) -> i128,
        kept: &[Vec<i128>],
        spellings: &[impl AsRef<[u8]>],
    ) -> Option<i128> {
        match &self.kind {
            SlotKind::Term(expr) => expr.value(slot_value),
            SlotKind::Lookup(Lookup::Value { slot, place }) => {
                Some(at_place(&kept[*slot], place.value(slot_value)?).copied().unwrap_or(0))
            }
            SlotKind::Lookup(Lookup::Letter { word, place }) => {
                let word = at_place(spellings, word.value(slot_value)? + 1);
                let place = place.value(slot_value)?;
                Some(word.and_then(|it| at_place(it.as_ref(), place)).map_or(0, |&it| it.into()))
            }
            _ => None,
        }
    }
}

impl Rule {
    /// `None` if a side cannot be worked out.
    #[inline(always)]
    pub fn holds(&self, model: &Model, slot_value: &impl Fn(usize) -> i128) -> Option<bool> {
        let (left, right) = (self.sides[0].value(slot_value)?, self.sides[1].value(slot_value)?);
        Some(match self.test {
            Test::AtMost => left <= right,
            Test::Equals => left == right,
            Test::Differs => left != right,
            Test::IsChoice => self.choices(model).binary_search(&left).is_ok(),
            Test::Has(property) => property.holds_for(left),
        })
    }

    pub fn choices<'a>(&self, model: &'a Model) -> &'a [i128] {
        let Expr::Slot(slot) = self.sides[0] else { return &[] };
        model.slots[slot].choices.as_deref().unwrap_or_default()
    }

    pub fn slots(&self) -> Vec<usize> {
        self.sides.iter().flat_map(Expr::slots).collect()
    }
}

impl Model {
    /// A scope, its parent, and so on up to the file.
    pub fn outwards(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&it| (it != FILE).then(|| self.scopes[it].parent))
    }

    /// The innermost list around a scope's slots, or else the file.
    pub fn list_around(&self, scope: usize) -> usize {
        if self.scopes[scope].kind == ScopeKind::Branch { self.scopes[scope].parent } else { scope }
    }

    /// The slots of a rule that change with each round of its list, once for each mention.
    pub fn varying_slots(&self, rule: &Rule) -> Vec<usize> {
        Vec::from_iter(rule.slots().into_iter().filter(|&slot| self.varies(slot, rule)))
    }

    pub fn varies(&self, slot: usize, rule: &Rule) -> bool {
        let list = self.list_around(rule.scope);
        self.list_around(self.slots[slot].scope) == list || self.scopes[list].twins.contains(&slot)
    }

    pub fn word(&self, slot: usize) -> Option<&Word> {
        if let SlotKind::Word(word) = &self.slots[slot].kind { Some(word) } else { None }
    }

    pub fn is_token(&self, slot: usize) -> bool {
        matches!(self.slots[slot].kind, SlotKind::Number { .. } | SlotKind::Word(_))
    }
}

/// Whether the line that starts here has these fixed tokens.
pub fn has_marks(text: &[u8], marks: &[(usize, Vec<u8>)]) -> bool {
    let line = text.split(|&byte| byte == b'\n' || byte == b'\r').next().unwrap_or_default();
    marks.iter().all(|(place, mark)| line.split(|&byte| byte == b' ').nth(*place) == Some(mark))
}
