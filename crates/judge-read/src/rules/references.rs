//! Which values of the input a name in a statement means, as `a_{i+1}` or `S_{x,y}` do.

use crate::layout::{Column, Layout, Subscript};
use crate::phrases::regex;
use crate::variable::{self, Variable};
use judge_spec::syntax::Formula;

/// A list that a subscript goes through.
#[derive(Clone)]
pub struct Dimension {
    /// The subscript of its first value.
    pub first: i128,
    pub count: Option<Formula>,
    /// Its place, from 1. `None` for the letters of a word.
    pub index: Option<Formula>,
    /// How many lists lie around it. Lists of one depth and one count pair up.
    pub depth: usize,
}

#[derive(Clone, PartialEq)]
pub enum Place {
    /// A letter that stands for every place, and what is added to it.
    Any(String, i128),
    At(String),
}

#[derive(Clone)]
pub struct Reference<'a> {
    pub column: &'a Column,
    pub places: Vec<(Dimension, Place)>,
}

impl Reference<'_> {
    pub fn is_letter(&self) -> bool {
        self.places.iter().any(|it| it.0.index.is_none())
    }
}

/// The outermost first. A word's letters come last.
fn dimensions(column: &Column) -> Vec<Dimension> {
    let own_index = Formula::call("index", &[&Formula::name(&column.name)]);
    let (depth, first) = (column.repeats.len(), column.mention.first.unwrap_or(1));
    let written = column.mention.subscripts.iter().filter(|it| **it == Subscript::Place).count();
    let inner = usize::from(column.row.is_some() || column.letters.is_some());
    let mut all = Vec::new();
    for (at, repeat) in column.repeats.iter().enumerate() {
        let is_innermost = at + 1 == depth && column.row.is_none();
        let index =
            Some(if is_innermost { own_index.clone() } else { Formula::name(&repeat.round) });
        if depth - at + inner <= written.max(usize::from(!repeat.is_of_tests)) {
            all.push(Dimension {
                first: repeat.first,
                count: Some(repeat.count.clone()),
                index,
                depth: at,
            });
        }
    }
    all.extend(column.row.clone().map(|count| Dimension {
        first,
        count: Some(count),
        index: Some(own_index),
        depth,
    }));
    let first = if column.row.is_some() { 1 } else { first };
    all.extend(column.is_word().then(|| Dimension {
        first,
        count: column.letters.clone(),
        index: None,
        depth: depth + 1,
    }));
    all
}

impl Layout {
    pub fn is_stem(&self, stem: &str) -> bool {
        self.columns.iter().any(|it| it.mention.stem == stem)
    }

    fn place(&self, subscript: &str) -> Place {
        let is_single = |stem: &str| {
            self.columns.iter().any(|it| {
                it.mention.stem.eq_ignore_ascii_case(stem)
                    && it.mention.stem == stem
                    && it.row.is_none()
            })
        };
        let letter = regex!(r"^([a-zJ])([+-]\d)?$")
            .captures(subscript)
            .filter(|it| "ijJ".contains(&it[1]) || !is_single(&it[1]));
        match letter {
            Some(it) => Place::Any(
                it[1].to_lowercase(),
                it.get(2).and_then(|it| it.as_str().parse().ok()).unwrap_or(0),
            ),
            None => Place::At(subscript.to_string()),
        }
    }

    /// With how badly it fits, if it can be meant at all.
    fn reference<'a>(
        &self,
        column: &'a Column,
        variable: &Variable,
    ) -> Option<(usize, Reference<'a>)> {
        let written = &column.mention.subscripts;
        let mut dimensions = dimensions(column).into_iter();
        let (mut places, mut misfit) =
            (Vec::new(), 2 * written.len().abs_diff(variable.subscripts.len()));
        for (at, subscript) in variable.subscripts.iter().enumerate() {
            match (written.get(at), self.place(subscript)) {
                (Some(Subscript::Label(label)), _) if label == subscript => {}
                (Some(Subscript::Label(_)), Place::Any(_, 0)) => misfit += 1,
                (Some(Subscript::Label(_)), _) => return None,
                (_, place) => match (dimensions.next(), place) {
                    (Some(dimension), place) => places.push((dimension, place)),
                    (None, Place::Any(_, 0)) => {}
                    (None, _) => return None,
                },
            }
        }
        Some((misfit, Reference { column, places }))
    }

    /// Several where one name stands for a family, as `x_i` does for `x_1 x_2 x_3`.
    pub fn references(&self, name: &str, paragraph: usize) -> Vec<Reference<'_>> {
        let variable = Variable::parse(name);
        let own = self.columns.iter().filter(|it| it.mention.stem == variable.stem);
        let mut all = Vec::from_iter(own.filter_map(|it| self.reference(it, &variable)));
        let rank = |(misfit, it): &(usize, Reference)| {
            (it.column.mention.paragraph != Some(paragraph), *misfit)
        };
        let best = all.iter().map(rank).min();
        all.retain(|it| Some(rank(it)) == best);
        all.into_iter().map(|it| it.1).collect()
    }

    pub fn terms(&self, list: &str) -> Option<Vec<Formula>> {
        variable::terms(list, &|it| self.is_stem(it))
    }
}
