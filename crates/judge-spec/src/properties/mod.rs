//! Properties such as `distinct(a)` and `tree(n, u, v)`. Each has a file, with its check, its plan for
//! drawing, its C++ and its wording, and a row in the list below.

use crate::draw::{Graph, Values};
use crate::expr::Expr;
use crate::range::Range;
use crate::syntax::Relation;
use foldhash::HashSet;
use judge_base::dice::Dice;

pub mod acyclic;
pub mod balanced;
pub mod connected;
pub mod degree;
pub mod distinct;
pub mod increasing;
pub mod kinds;
pub mod path;
pub mod permutation;
pub mod prime;
pub mod reachable;
pub mod simple;
pub mod sorted;
pub mod star;
pub mod tree;

/// The C++ of each may call that of those before it.
pub static ALL: &[&PropertyKind] = &[
    &distinct::PROPERTY,
    &sorted::PROPERTY,
    &increasing::PROPERTY,
    &permutation::PROPERTY,
    &balanced::PROPERTY,
    &connected::PROPERTY,
    &tree::PROPERTY,
    &path::PROPERTY,
    &star::PROPERTY,
    &simple::PROPERTY,
    &acyclic::PROPERTY,
    &prime::PROPERTY,
    &reachable::PROPERTY,
    &degree::AT_MOST,
    &degree::AT_LEAST,
    &kinds::AT_MOST,
    &kinds::AT_LEAST,
];

pub struct PropertyKind {
    pub name: &'static str,
    /// In these, `{all}` stands for all the arguments, `{n}` for the first and `{ends}` for the others.
    /// A `{parameter}` is none of those.
    pub english: &'static str,
    pub chinese: &'static str,
    pub(crate) check: Check,
    pub(crate) plan: Plan,
    /// It defines `is_NAME`, which takes what its kind of [`Check`] says.
    pub(crate) cpp: &'static str,
}

/// What is wrong, and in which row if that can be said.
pub type Breach = (Option<usize>, String);
type Finder<T> = fn(&Rows<T>) -> Option<Breach>;

/// What a property is about. One of rows gives its generic check twice, once for each kind of [`Cell`],
/// and its C++ takes the fields of [`Rows`], the last only if it has one.
pub(crate) enum Check {
    /// Each argument's value, which its C++ takes too.
    Value {
        holds: fn(i128) -> bool,
        /// The part of a range from the first value that has the property to the last.
        narrow: fn(Range) -> Option<Range>,
    },
    /// One list, or the letters of a word by their ranks.
    List(Finder<i64>, Finder<i128>),
    /// As `List`, or several lists side by side.
    Rows(Finder<i64>, Finder<i128>),
    /// A number of vertices and the two ends of edges. It is given no edge with an end out of range,
    /// nor a loop if its plan bars those.
    Graph(Finder<i64>, Finder<i128>),
    /// A word and the letters that it may have, which its C++ takes too.
    Word {
        flaw: fn(&[u8], &[u8]) -> Option<String>,
        /// What every length is a multiple of. Or else why the letters will not do, and a way out.
        length_step: fn(&[u8]) -> Result<i128, [&'static str; 2]>,
    },
}

/// What follows from a property. Bounds are narrowed by it, and inputs are built to it. Whatever it
/// leaves out is met by drawing again until the check passes.
pub(crate) struct Plan {
    pub bars_repeats: bool,
    pub is_sorted: bool,
    /// Each of 1 to the length, or each of a word's letters.
    pub has_every_value: bool,
    pub bars_loops: bool,
    pub is_simple: bool,
    pub is_connected: bool,
    pub is_tree: bool,
    pub is_directed: bool,
    pub shape: Option<Graph>,
    pub word: Option<WordMaker>,
    pub parameter: Option<Parameter>,
}

/// A last argument, which is one number for the whole list.
#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    /// If the property is written as a comparison, as in `kinds(a) <= 3`: that function and sign.
    pub spelling: Option<(&'static str, Relation)>,
    pub role: Role,
    /// Pairs of which the first is at most the second. It takes the list's length, the number of
    /// vertices or letters, and the parameter.
    pub implies: fn(Expr, Expr, Expr) -> Vec<[Expr; 2]>,
}

/// How drawing heeds a parameter.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Root,
    MostDegree,
    LeastDegree,
    /// It changes the values of a list, within their range, until they have the property.
    Mender(fn(&mut [i128], Range, i128, &mut Dice)),
}

/// It takes the word's habit, its letters and its length.
type WordMaker = fn(&mut Dice, Values, &[u8], usize) -> Vec<u8>;

impl Plan {
    const NONE: Plan = Plan {
        bars_repeats: false,
        is_sorted: false,
        has_every_value: false,
        bars_loops: false,
        is_simple: false,
        is_connected: false,
        is_tree: false,
        is_directed: false,
        shape: None,
        word: None,
        parameter: None,
    };
}

pub struct Rows<'a, T> {
    pub cells: &'a [T],
    pub width: usize,
    /// For a graph.
    pub vertices: i128,
    pub parameter: i128,
}

/// A long list is held in 64 bits where it can be.
pub trait Cell: Copy + Ord + std::hash::Hash + std::fmt::Display + Into<i128> {
    fn finder(narrow: Finder<i64>, wide: Finder<i128>) -> Finder<Self>;
}

impl Cell for i64 {
    fn finder(narrow: Finder<i64>, _: Finder<i128>) -> Finder<i64> {
        narrow
    }
}

impl Cell for i128 {
    fn finder(_: Finder<i64>, wide: Finder<i128>) -> Finder<i128> {
        wide
    }
}

pub fn named(name: &str) -> Option<&'static PropertyKind> {
    ALL.iter().copied().find(|it| it.name == name)
}

/// The property that a comparison such as `kinds(a) <= 3` stands for.
pub(crate) fn spelt(function: &str, relation: Relation) -> Option<&'static PropertyKind> {
    let spelling = |kind: &PropertyKind| kind.plan.parameter.and_then(|it| it.spelling);
    ALL.iter().copied().find(|it| spelling(it) == Some((function, relation)))
}

impl PartialEq for PropertyKind {
    fn eq(&self, other: &PropertyKind) -> bool {
        self.name == other.name
    }
}

impl PropertyKind {
    pub fn is_of_graph(&self) -> bool {
        matches!(self.check, Check::Graph(..))
    }

    /// Whether no two of its rows are the same.
    pub fn bars_repeats(&self) -> bool {
        self.plan.bars_repeats || self.plan.is_simple || self.plan.is_tree
    }

    pub fn bars_loops(&self) -> bool {
        self.plan.bars_loops
    }

    pub fn is_an_order(&self) -> bool {
        self.plan.is_sorted
    }

    pub fn holds_for(&self, value: i128) -> bool {
        matches!(self.check, Check::Value { holds, .. } if holds(value))
    }

    pub fn has_parameter(&self) -> bool {
        self.plan.parameter.is_some()
    }

    pub fn breach<T: Cell>(&self, rows: &Rows<T>) -> Option<Breach> {
        match self.check {
            Check::List(narrow, wide) | Check::Rows(narrow, wide) => T::finder(narrow, wide)(rows),
            Check::Graph(narrow, wide) => {
                rows.stray_edge(self.plan.bars_loops).or_else(|| T::finder(narrow, wide)(rows))
            }
            Check::Value { .. } | Check::Word { .. } => Some((None, "this is no list".to_string())),
        }
    }

    /// `letters` are those that the word may have, in order.
    pub fn flaw_in_word(&self, word: &[u8], letters: &[u8], parameter: i128) -> Option<String> {
        if let Check::Word { flaw, .. } = self.check {
            return flaw(word, letters);
        }
        if self.plan.has_every_value && word.len() != letters.len() {
            return Some("a letter is missing".to_string());
        }
        let rank = |letter: &u8| letters.partition_point(|it| it <= letter) as i64;
        let cells = &Vec::from_iter(word.iter().map(rank));
        let (place, what) = self.breach(&Rows { cells, width: 1, vertices: 0, parameter })?;
        Some(format!("at letter {}, {what}", place.unwrap_or(0) + 1))
    }
}

impl<'a, T: Cell> Rows<'a, T> {
    /// For a property that has no parameter.
    pub fn new(cells: &'a [T], width: usize, vertices: i128) -> Self {
        Rows { cells, width, vertices, parameter: 0 }
    }

    fn edges(&self) -> &[[T; 2]] {
        self.cells.as_chunks().0
    }

    fn at_edge(&self, row: usize, what: &str) -> Option<Breach> {
        let [u, v] = self.edges()[row];
        at(row, &format!("the edge {u} {v} {what}"))
    }

    fn stray_edge(&self, bars_loops: bool) -> Option<Breach> {
        let vertices = self.vertices;
        match self.cells.iter().position(|&end| !(1..=vertices).contains(&end.into())) {
            Some(end) => self.at_edge(end / 2, &format!("has an end outside 1 to {vertices}")),
            None if bars_loops => {
                self.at_edge(self.edges().iter().position(|[u, v]| u == v)?, "is a loop")
            }
            None => None,
        }
    }
}

fn at(row: usize, what: &str) -> Option<Breach> {
    Some((Some(row), what.to_string()))
}

fn first_repeat<T: std::hash::Hash + Eq>(
    mut rows: impl ExactSizeIterator<Item = T>,
) -> Option<usize> {
    let mut seen = HashSet::with_capacity_and_hasher(rows.len(), Default::default());
    rows.position(|row| !seen.insert(row))
}
