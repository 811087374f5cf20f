//! Whole columns of a list, made before its first round: values that differ, are in order, or are
//! the edges of a graph. A round leaves the plan only if its planned row breaks another rule.

use super::Drawer;
use super::style::{Order, Values};
use crate::bounds::within;
use crate::expr::Expr;
use crate::model::*;
use crate::properties::{PropertyKind, Role};
use crate::range::{self, Range};
use foldhash::HashSet;
use judge_base::dice::Dice;

/// A round may try this many other rows of a plan whose order is free.
const MOST_EXCHANGES: usize = 40;

/// What to do with a row that does not fit its round.
#[derive(Clone, Copy, PartialEq)]
pub enum Remedy {
    None,
    TurnRound,
    /// Take a later row. There may be more rows than rounds.
    Exchange,
    /// In a column whose values may come again: take an earlier round's, or any other.
    Copy,
}

pub struct Plan {
    pub properties: Vec<usize>,
    slots: Vec<usize>,
    cells: Vec<i128>,
    remedy: Remedy,
    next: usize,
}

impl Plan {
    pub fn slots(&self) -> &[usize] {
        &self.slots
    }

    pub fn has(&self, slot: usize) -> bool {
        self.slots.contains(&slot)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[i128]> {
        self.cells.chunks_exact(self.slots.len())
    }

    /// The cells from a slot's first on, and how far apart its own are.
    pub fn column(&self, slot: usize) -> Option<(&[i128], usize)> {
        let place = self.slots.iter().position(|&it| it == slot)?;
        Some((&self.cells[place..], self.slots.len()))
    }

    /// `ranges` have the values that the round took.
    pub fn advance(&mut self, ranges: &[Range]) {
        if self.remedy == Remedy::Copy {
            self.cells[self.next] = ranges[self.slots[0]].low;
        }
        self.next += 1;
    }

    /// The slots and their values on a round's `turn`, with `left` rounds to go.
    #[inline]
    pub fn row(
        &mut self,
        turn: usize,
        left: usize,
        dice: &mut Dice,
    ) -> Option<(&[usize], &[i128])> {
        let (width, rows) = (self.slots.len(), self.cells.len() / self.slots.len());
        let start = self.next * width;
        match (self.remedy, turn) {
            _ if self.next >= rows => return None,
            (_, 0) => {}
            (Remedy::TurnRound, 1) => self.cells.swap(start, start + 1),
            (Remedy::Exchange, _) if turn <= MOST_EXCHANGES => {
                let has_spare = rows - self.next > left;
                let other =
                    if has_spare { rows - 1 } else { self.next + dice.below(rows - self.next) };
                (0..width)
                    .for_each(|column| self.cells.swap(start + column, other * width + column));
                self.cells.truncate(if has_spare { other } else { rows } * width);
            }
            (Remedy::Copy, _) if turn <= MOST_EXCHANGES => {
                self.cells[start] =
                    self.cells[dice.below(if turn % 2 == 1 { self.next + 1 } else { rows })];
            }
            _ => return None,
        }
        Some((&self.slots, &self.cells[start..start + width]))
    }
}

impl Drawer<'_> {
    pub(super) fn plans(&mut self, list: usize, length: usize) -> Vec<Plan> {
        let (model, mut plans) = (self.model, Vec::<Plan>::new());
        let mut ids = model.scopes[list].properties.clone();
        ids.sort_by_key(|&id| {
            (!model.properties[id].kind.is_of_graph(), model.properties[id].columns[0].len())
        });
        if let Some((ends, cells, remedy)) = self.classic_edges(list, length) {
            let properties =
                ids.iter().copied().filter(|&it| model.properties[it].columns[0] == ends).collect();
            plans.push(Plan { properties, slots: ends.into(), cells, remedy, next: 0 });
        }
        for &id in &ids {
            let [slots] = &model.properties[id].columns[..] else { continue };
            let is_taken =
                |slot: &usize| self.leans(*slot) || plans.iter().any(|plan| plan.has(*slot));
            if slots.iter().any(|slot| {
                is_taken(slot) || model.slots[*slot].scope != list || model.word(*slot).is_some()
            }) {
                continue;
            }
            let is_graph = model.properties[id].kind.is_of_graph();
            let is_alike = |&other: &usize| {
                model.properties[other].columns[..] == [slots.clone()]
                    && model.properties[other].kind.is_of_graph() == is_graph
            };
            let properties = Vec::from_iter(ids.iter().copied().filter(is_alike));
            let kinds = Vec::from_iter(properties.iter().map(|&it| model.properties[it].kind));
            let parameter = |&it: &usize| {
                self.role_of(model.properties[it].kind, &model.properties[it].parameter)
            };
            let roles = Vec::from_iter(properties.iter().filter_map(parameter));
            let planned = match &slots[..] {
                _ if is_graph => self.edges(&model.properties[id], &kinds, &roles, length),
                &[slot] => self.column(slot, &kinds, &roles, length),
                _ => self.all_rows(slots, length).map(|cells| (cells, Remedy::Exchange)),
            };
            plans.extend(planned.map(|(cells, remedy)| Plan {
                properties,
                slots: slots.clone(),
                cells,
                remedy,
                next: 0,
            }));
        }
        let is_own = |slot: &usize| {
            model.list_around(model.slots[*slot].scope) == list && model.is_token(*slot)
        };
        for &slot in model.scopes[list].inner_slots.iter().filter(|it| is_own(it)) {
            if plans.iter().all(|plan| !plan.has(slot))
                && self.wishes[slot].is_empty()
                && !self.leans(slot)
            {
                self.wishes[slot] = self.wishes_for(slot, list, length).into_iter().rev().collect();
            }
        }
        plans
    }

    /// For a column that no property binds. There are none if each round is to make its own.
    fn wishes_for(&mut self, slot: usize, list: usize, length: usize) -> Vec<i128> {
        if let Some(values) = self.classic_numbers(slot, self.ranges[slot], length) {
            return values;
        }
        let (order, is_in_every_round) =
            (self.habits[slot].order, self.model.slots[slot].scope == list);
        if order == Order::AsDrawn
            || self.is_retrying
            || self.model.word(slot).is_some()
            || !is_in_every_round
        {
            return Vec::new();
        }
        let mut values = Vec::from_iter((0..length).map(|_| self.wish(slot, self.ranges[slot])));
        order.arrange(&mut values, false, &mut self.dice);
        values
    }

    /// What a property's parameter is for, and its value.
    pub(super) fn role_of(
        &self,
        kind: &PropertyKind,
        parameter: &Option<Expr>,
    ) -> Option<(Role, i128)> {
        Some((kind.plan.parameter?.role, value_of(parameter, &|it| self.ranges[it].low)))
    }

    pub(super) fn mend(&mut self, values: &mut [i128], range: Range, roles: &[(Role, i128)]) {
        for &(role, parameter) in roles {
            if let Role::Mender(mend) = role {
                mend(values, range, parameter, &mut self.dice);
            }
        }
    }

    fn column(
        &mut self,
        slot: usize,
        kinds: &[&PropertyKind],
        roles: &[(Role, i128)],
        length: usize,
    ) -> Option<(Vec<i128>, Remedy)> {
        let range = self.ranges[slot];
        let bars_repeats = kinds.iter().any(|kind| kind.plan.bars_repeats);
        let classic = self.classic_numbers(slot, range, length);
        let classic = classic.filter(|it| !bars_repeats || HashSet::from_iter(it).len() == length);
        let mut values = match bars_repeats {
            _ if classic.is_some() => classic?,
            true => self.different_values(slot, range, length)?,
            false => (0..length).map(|_| self.wish(slot, range)).collect(),
        };
        self.mend(&mut values, range, roles);
        if kinds.iter().any(|kind| kind.plan.is_sorted) {
            values.sort_unstable();
            return Some((values, Remedy::None));
        }
        self.habits[slot].order.arrange(&mut values, true, &mut self.dice);
        Some((values, if bars_repeats { Remedy::Exchange } else { Remedy::Copy }))
    }

    fn different_values(&mut self, slot: usize, range: Range, length: usize) -> Option<Vec<i128>> {
        let count = length as i128;
        // Those near an end are taken from just enough of it.
        let range = match self.habits[slot].values {
            _ if self.is_retrying || self.model.slots[slot].choices.is_some() => range,
            Values::Lowest => range.meet(Range::at_most(range.low + count - 1)),
            Values::Highest => range.meet(Range::at_least(range.high - count + 1)),
            Values::NearTop(spare) => range.meet(Range::at_least(range.high - count - spare)),
            Values::Tiny(spare) => range
                .meet(Range::point(range.clamp(0)).plus(Range::new(-count - spare, count + spare))),
            _ => range,
        };
        let saved = std::mem::replace(&mut self.ranges[slot], range);
        let all = self.all_rows(&[slot], length);
        self.ranges[slot] = saved;
        if let Some(mut all) = all {
            all.truncate(length);
            return Some(all).filter(|all| all.len() == length);
        }
        let (mut seen, mut values) = (HashSet::default(), Vec::new());
        let near = self.style.largest_value.map_or(range, |largest| {
            range.meet(
                Range::point(range.clamp(0))
                    .plus(Range::new(-largest - 4 * count, largest + 4 * count)),
            )
        });
        let choices = self.model.slots[slot].choices.as_ref().map(|all| within(all, range));
        while values.len() < length {
            let mut value = self.wish(slot, range);
            while !seen.insert(value) {
                value = choices
                    .and_then(|all| self.dice.pick(all))
                    .copied()
                    .unwrap_or_else(|| self.dice.between(near.low, near.high));
            }
            values.push(value);
        }
        Some(values)
    }

    /// Every row that these slots may have, shuffled, if they are too few to draw at random.
    pub(super) fn all_rows(&mut self, slots: &[usize], length: usize) -> Option<Vec<i128>> {
        let listed = |slot: usize| {
            self.model.slots[slot].choices.as_ref().map(|all| within(all, self.ranges[slot]))
        };
        let size =
            |slot: usize| listed(slot).map_or(self.ranges[slot].size(), |all| all.len() as i128);
        let count = slots.iter().map(|&slot| size(slot)).fold(1, range::times);
        if count > 2 * (slots.len() * length) as i128 + 16 {
            return None;
        }
        let mut numbers = Vec::from_iter(0..count as usize);
        self.dice.shuffle(&mut numbers);
        let mut cells = Vec::with_capacity(numbers.len() * slots.len());
        for mut number in numbers {
            for &slot in slots {
                let place = number % size(slot) as usize;
                number /= size(slot) as usize;
                cells.push(
                    listed(slot).map_or(self.ranges[slot].low + place as i128, |all| all[place]),
                );
            }
        }
        Some(cells)
    }
}
