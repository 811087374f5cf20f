//! The natural rules that all the examples keep, each with the odds that it is meant.

mod bounds;
mod formulas;
mod lists;
mod relations;
mod series;
mod words;

use self::series::Series;
use crate::table::{FILE, Table};
use crate::{Layout, priors};
use judge_spec::properties::distinct;
use judge_spec::syntax::{Claim, Decimal, Formula, Relation};

#[derive(Clone)]
pub struct Rule {
    pub claim: Claim,
    pub origin: Origin,
    /// That it is meant, from 0 to 1.
    pub odds: f64,
    /// If it only keeps an input from being shorter: the least size that it allows.
    pub size_floor: Option<i128>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    User,
    Examples,
}

impl Rule {
    pub fn is_certain(&self) -> bool {
        self.odds >= priors::CERTAIN
    }

    /// Whether it only bars a case that people forget: the least size, or two equal values.
    pub fn bars_a_corner(&self) -> bool {
        self.size_floor.is_some()
            || self.claim.as_property().is_some_and(|it| *it.0 == distinct::PROPERTY)
    }

    /// If it holds a formula to a constant from one side.
    pub(crate) fn as_bound(&self) -> Option<(&Formula, Relation, Decimal)> {
        let (subject, relation, bound) = self.claim.as_comparison()?;
        let is_order = matches!(relation, Relation::AtLeast | Relation::AtMost);
        Some((subject, relation, bound.as_number().filter(|_| is_order)?))
    }

    /// Moves a bound out, if it has to, to hold what an example spans.
    pub(crate) fn widen(&mut self, spans: &judge_spec::Spans) {
        let Some((subject, relation, Decimal { units, .. })) = self.as_bound() else { return };
        let Some(span) = spans.get(&subject.to_string()) else { return };
        let end =
            if relation == Relation::AtMost { units.max(span.high) } else { units.min(span.low) };
        self.claim = subject.is(relation, &Formula::whole(end));
    }
}

struct Miner<'a> {
    table: Table<'a>,
    series: Vec<Series>,
    rules: Vec<Rule>,
}

/// `None` if a word has letters that no spec can name.
pub fn mine(table: Table) -> Option<(Layout, Vec<Rule>)> {
    let mut miner = Miner { table, series: Vec::new(), rules: Vec::new() };
    miner.find_series();
    for id in 0..miner.series.len() {
        if miner.series[id].is_length {
            miner.add(miner.word_rules(id)?);
        }
        miner.add_bounds(id);
    }
    (0..miner.series.len()).for_each(|id| miner.add(miner.relations(id)));
    (0..miner.series.len()).for_each(|id| miner.add(miner.list_rules(id)));
    Some((miner.table.layout(), miner.rules))
}

/// Claims, each with its odds.
type Found = Vec<(Claim, f64)>;

impl Miner<'_> {
    fn add(&mut self, found: Found) {
        let likely = found.into_iter().filter(|(_, odds)| *odds >= priors::LEAST);
        let rule = |(claim, odds)| Rule { claim, origin: Origin::Examples, odds, size_floor: None };
        self.rules.extend(likely.map(rule));
    }

    fn examples(&self) -> usize {
        self.table.scopes[FILE].rounds.len()
    }

    /// How many values of a series count as evidence. Those of one example are much alike.
    fn weight(&self, own: &Series) -> i32 {
        own.values.len().min(4 * self.examples()).min(500) as i32
    }

    /// The series that go round with a scope.
    fn columns_of(&self, scope: usize) -> Vec<usize> {
        (0..self.series.len()).filter(|&it| self.series[it].scope == scope).collect()
    }
}
