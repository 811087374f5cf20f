//! The second way to draw, for where the first gives up its sizes.
//!
//! The first way plans each column by itself, and a plan that meets another rule runs into a corner. Here a
//! column only *leans* to its planned values, and each round takes the nearest value that the rules leave.
//! Totals that are tied together are fixed before their list, and the sizes come down step by step.
//! Recorded tests depend on these bytes too.

use super::style::{Order, Values};
use super::{Drawer, Drawn, FUEL, Round, Style};
use crate::Spec;
use crate::expr::{Expr, Linear};
use crate::model::*;
use crate::range::Range;
use crate::read::Reader;
use foldhash::HashSet;

const FULL_SIZE: i128 = 1000;
/// Each step leaves this share of the sizes, until next to nothing is left.
const SIZE_STEP: i128 = 600;
/// An allowed value is looked for this often before the rules are taken to leave none.
const MOST_STEPS: usize = 100;
const TO_THE_LOWEST: u32 = 120;
const TACTICS: [(u32, Option<Order>); 5] = [
    (0, None),
    (1, None),
    (0, Some(Order::Rising)),
    (0, Some(Order::Falling)),
    (TO_THE_LOWEST, None),
];

#[derive(Clone, Copy)]
pub struct Tactic {
    /// Of the greatest sizes, in thousandths.
    size: i128,
    /// How often the range of a planned column is halved, towards its low end.
    halvings: u32,
    /// For columns that no property orders, as `l > prev(r)` orders two.
    order: Option<Order>,
}

/// An input, and whether it has the full sizes.
pub fn draw(spec: &Spec, style: &Style, seed: u64) -> Option<(Vec<u8>, bool)> {
    let mut drawer = Drawer::new(&spec.model, style, seed);
    // A search has other seeds to try.
    let mut fuel = if style.is_frozen() { 8 * FUEL } else { 2 * FUEL };
    let sizes = std::iter::successors(Some(FULL_SIZE), |size| Some(size * SIZE_STEP / FULL_SIZE));
    for size in sizes.take_while(|&size| size > 0) {
        for (halvings, order) in TACTICS {
            drawer.tactic = Some(Tactic { size, halvings, order });
            drawer.fuel = FUEL / 30;
            drawer.effort.set(0);
            if drawer.attempt(0).is_ok() && Reader::read(spec, &drawer.out, true, &mut ()).is_ok() {
                return Some((drawer.out, size == FULL_SIZE));
            }
            fuel -= (drawer.effort.get() / 2) as i64 + drawer.out.len() as i64 + FUEL / 100;
            if fuel < 0 {
                return None;
            }
        }
    }
    None
}

impl<'a> Drawer<'a> {
    /// The greatest size that this attempt is to take.
    pub(super) fn top(&self, range: Range) -> i128 {
        self.tactic
            .map_or(range.high, |it| range.clamp(range.high.saturating_mul(it.size) / FULL_SIZE))
    }

    /// The value that a slot leans to in this round.
    pub(super) fn leaning(&self, slot: usize) -> Option<i128> {
        let own = &self.leanings[slot];
        let index = self.model.scopes[self.model.slots[slot].scope].index;
        let is_heeded = !own.is_empty() && (!self.is_retrying || self.is_ordered[slot]);
        at_place(own, self.ranges[index].low).copied().filter(|_| is_heeded)
    }

    /// The token that a property's column is made of.
    fn token_of(&self, column: usize) -> Option<Linear> {
        let linear = match &self.model.slots[column].kind {
            SlotKind::Term(expr) => expr.linear()?,
            _ => Expr::Slot(column).linear()?,
        };
        let is_number = matches!(self.model.slots[linear.slot].kind, SlotKind::Number { .. });
        Some(linear).filter(|it| is_number && it.factor.abs() == 1)
    }

    pub(super) fn leans(&self, column: usize) -> bool {
        self.token_of(column).is_some_and(|it| !self.leanings[it.slot].is_empty())
    }

    /// A list's rounds see no rule between two of its totals, so such totals get their values first.
    pub(super) fn fix_tied_totals(
        &mut self,
        list: usize,
        around: Round,
        tactic: Tactic,
    ) -> Drawn<'a> {
        let (model, order) = (self.model, self.model.scopes[list].orders[0]);
        let totals = Vec::from_iter(model.scopes[list].totals.iter().map(|&it| &model.totals[it]));
        for (place, total) in totals.iter().enumerate() {
            let is_tied = |other: &&Total| {
                let mut rules = model.rules.iter().map(Rule::slots);
                rules.any(|it| it.contains(&total.slot) && it.contains(&other.slot))
            };
            let terms = total.terms.iter().fold(Range::EMPTY, |all, &it| all.hull(self.ranges[it]));
            let Range { low, high } = match total.fold {
                Fold::Sum => self.ranges[total.slot],
                Fold::Min | Fold::Max => self.ranges[total.slot].meet(terms),
            };
            let width = (high - low).max(0) >> tactic.halvings;
            let wish = match total.fold {
                _ if totals[place + 1..].iter().any(is_tied) => {
                    low + width / 4 + self.dice.between(0, width / 2)
                }
                _ if !totals[..place].iter().any(is_tied) => continue,
                Fold::Min => low,
                Fold::Sum | Fold::Max => high,
            };
            self.settle(total.slot, wish, order, around)?;
        }
        Ok(())
    }

    pub(super) fn lean(&mut self, list: usize, length: usize, tactic: Tactic) {
        let model = self.model;
        for step in &model.scopes[list].steps {
            let &Step::Token(slot) = step else { continue };
            let has_it = |column: &usize| self.token_of(*column).is_some_and(|it| it.slot == slot);
            let own = model.properties.iter().filter(|it| it.columns.len() == 1);
            let own = Vec::from_iter(own.filter(|it| it.columns[0].iter().any(has_it)));
            let pairs = Vec::from_iter(own.iter().copied().filter(|it| it.columns[0].len() == 2));
            if !pairs.is_empty()
                && (self.lean_to_pairs(slot, &pairs, length).is_some()
                    || pairs.iter().any(|it| it.kind.is_of_graph()))
            {
                continue;
            }
            if self.token_of(slot).is_some() && model.slots[slot].sizing_depth.is_none() {
                self.leanings[slot] =
                    self.column_to_lean_to(slot, &own, length, tactic).unwrap_or_default();
            }
        }
    }

    /// Where the halves of edges or of different pairs are in two lists, the first list plans both.
    fn lean_to_pairs(&mut self, slot: usize, pairs: &[&Property], length: usize) -> Option<()> {
        let graphs = Vec::from_iter(pairs.iter().copied().filter(|it| it.kind.is_of_graph()));
        let columns = &graphs.first().or(pairs.first())?.columns[0];
        let ends = [self.token_of(columns[0])?, self.token_of(columns[1])?];
        let [first, second] = ends.each_ref().map(|it| &self.model.slots[it.slot]);
        (first.scope != second.scope).then_some(())?;
        if self.model.slots[slot].order > first.order.min(second.order) {
            return self.leans(slot).then_some(());
        }
        let kinds = Vec::from_iter(graphs.iter().map(|it| it.kind));
        let roles =
            Vec::from_iter(graphs.iter().filter_map(|it| self.role_of(it.kind, &it.parameter)));
        let cells = match graphs.first() {
            Some(graph) => self.edges(graph, &kinds, &roles, length)?.0,
            None => self.all_rows(columns, length)?,
        };
        for (side, Linear { slot, factor, offset }) in ends.into_iter().enumerate() {
            self.leanings[slot] =
                cells[side..].iter().step_by(2).map(|end| (end - offset) * factor).collect();
        }
        Some(())
    }

    fn column_to_lean_to(
        &mut self,
        slot: usize,
        own: &[&Property],
        length: usize,
        tactic: Tactic,
    ) -> Option<Vec<i128>> {
        let lone = || own.iter().filter(|it| it.columns[0].len() == 1);
        let sorted =
            lone().find(|it| it.kind.plan.is_sorted).and_then(|it| self.token_of(it.columns[0][0]));
        let order = sorted
            .map(|it| if it.factor > 0 { Order::Rising } else { Order::Falling })
            .or(tactic.order);
        let bars_repeats = lone().any(|it| it.kind.plan.bars_repeats);
        let is_a_permutation = lone().any(|it| it.kind.plan.has_every_value);
        (order.is_some() || (bars_repeats && !is_a_permutation)).then_some(())?;

        // Values that are spread evenly may go to twice their mean.
        let whole = self.ranges[slot];
        let mean = self.affordable(slot, whole, length).high;
        let width = (whole.high - whole.low).min((mean - whole.low) * 39 / 20);
        let halvings = if self.habits[slot].values == Values::Lowest {
            TO_THE_LOWEST
        } else {
            tactic.halvings
        };
        let range = Range::new(whole.low, whole.low + (width >> halvings));
        let mut values = match bars_repeats {
            true => self.different_allowed_values(slot, range, length)?,
            false => (0..length).map(|_| self.wish(slot, range)).collect(),
        };
        let roles = Vec::from_iter(lone().filter_map(|it| self.role_of(it.kind, &it.parameter)));
        self.mend(&mut values, range, &roles);
        order.unwrap_or(self.habits[slot].order).arrange(&mut values, true, &mut self.dice);
        self.is_ordered[slot] = order.is_some();
        Some(values)
    }

    /// They pass the top of `range` only if it has too few.
    fn different_allowed_values(
        &mut self,
        slot: usize,
        range: Range,
        length: usize,
    ) -> Option<Vec<i128>> {
        let model = self.model;
        let is_own =
            |rule: &&Rule| rule.slots().iter().all(|&it| it == slot || self.ranges[it].is_point());
        let rules =
            Vec::from_iter(self.row_rules[slot].iter().map(|it| &model.rules[it.0]).filter(is_own));
        let mut ranges = self.ranges.clone();
        let mut allowed_from = |low: i128| {
            ranges[slot] = Range::new(low, self.ranges[slot].high);
            least_allowed(model, &rules, slot, &mut ranges)
        };
        let enough = 2 * length + 16;
        let mut lowest = Vec::from_iter(
            std::iter::successors(allowed_from(range.low), |last| allowed_from(last + 1))
                .take(enough),
        );
        lowest.truncate(lowest.partition_point(|&it| it <= range.high).max(length));
        if lowest.len() < enough {
            self.dice.shuffle(&mut lowest);
            return lowest.get(..length).map(Vec::from);
        }
        let (mut seen, mut values) = (HashSet::default(), Vec::new());
        for _ in 0..20 * length {
            let value = allowed_from(self.dice.between(range.low, range.high));
            values.extend(value.filter(|&it| seen.insert(it)));
            if values.len() == length {
                return Some(values);
            }
        }
        None
    }
}

/// The lowest value in a slot's range that keeps these rules.
fn least_allowed(
    model: &Model,
    rules: &[&Rule],
    slot: usize,
    ranges: &mut [Range],
) -> Option<i128> {
    for _ in 0..MOST_STEPS {
        let mut range = Some(ranges[slot]).filter(|it| !it.is_empty())?;
        let Some(broken) =
            rules.iter().find(|it| it.holds(model, &|id| ranges[id].low) != Some(true))
        else {
            return Some(range.low);
        };
        range.low += 1;
        broken.confine(model, ranges, &mut |id, allowed| {
            if id == slot {
                range = range.meet(allowed);
            }
        })?;
        ranges[slot] = range;
    }
    None
}
