//! The value that a slot would like to have, within a range.

use super::Drawer;
use super::style::{Sizes, Values};
use crate::bounds::within;
use crate::model::*;
use crate::range::{self, Range};

/// The most rounds of a list that nothing bounds.
const USUAL_ROUNDS: i128 = 1000;

pub(super) fn root(number: i128, degree: u32) -> i128 {
    let (mut low, mut high) = (0, number + 1);
    while high - low > 1 {
        let middle = (low + high) / 2;
        (low, high) = if range::power(middle, degree.into()) <= number {
            (middle, high)
        } else {
            (low, middle)
        };
    }
    low
}

impl Drawer<'_> {
    /// The value that was wished ahead for this round, if it still suits.
    #[inline(always)]
    pub(super) fn next_wish(&mut self, id: usize, range: Range) -> i128 {
        if self.tactic.is_some()
            && let Some(value) = self.leaning(id)
        {
            return range.clamp(value);
        }
        let ahead = self.wishes[id].pop().filter(|&wish| range.contains(wish));
        ahead.unwrap_or_else(|| self.wish(id, range))
    }

    #[inline]
    pub(super) fn wish(&mut self, id: usize, range: Range) -> i128 {
        let slot = &self.model.slots[id];
        if range.is_point() {
            return range.low;
        }
        let values = if self.is_retrying { Values::Uniform } else { self.habits[id].values };
        if let Some(choices) =
            slot.choices.as_ref().map(|all| within(all, range)).filter(|it| !it.is_empty())
        {
            return choices
                [self.pick(id, Range::new(0, choices.len() as i128 - 1), values) as usize];
        }
        match slot.sizing_depth {
            Some(0) if self.style.habit.is_none() && self.dice.one_in(3) => {}
            Some(depth) => return self.size(id, range, depth.max(1)),
            None => {}
        }
        // The values of a list come from its plan.
        if self.model.list_around(slot.scope) == FILE
            && let Some(values) = self.classic_numbers(id, range, 1)
        {
            return values[0];
        }
        // A real number in a search often has fewer decimals than it may.
        let is_round = slot.scale > 0 && self.style.habit.is_none() && !self.dice.one_in(3);
        let unit = 10i128.pow(if is_round {
            slot.scale - (self.dice.below(3) as u32).min(slot.scale)
        } else {
            0
        });
        let in_units = if unit == 1 { range } else { range.quotients(Range::point(unit)) };
        let (mut range, unit) = if in_units.is_empty() { (range, 1) } else { (in_units, unit) };
        if let Some(largest) = self.style.largest_value {
            let reach = range::times(largest, 10i128.pow(slot.scale) / unit);
            range = range.meet(Range::point(range.clamp(0)).plus(Range::new(-reach, reach)));
        }
        let value = self.pick(id, range, values);
        self.recent.rotate_right(1);
        self.recent[0] = value;
        value * unit
    }

    fn size(&mut self, id: usize, range: Range, depth: u32) -> i128 {
        let range = if range.high > range::LARGEST {
            Range::new(range.low, range.low.max(USUAL_ROUNDS))
        } else {
            range
        };
        let range = Range::new(range.low, self.top(range));
        match self.sizes {
            Sizes::Least => range.low,
            Sizes::Most => self.fewest_parts(id).map_or(range.high, |parts| range.clamp(parts)),
            Sizes::MostParts => range.high,
            Sizes::Full(tokens) => {
                range.clamp(self.fewest_parts(id).map_or(root(tokens.into(), depth), |_| 1))
            }
            Sizes::Uneven => {
                let is_size = |it: usize| {
                    self.model.slots[it].sizing_depth.is_some() && self.fewest_parts(it).is_none()
                };
                let is_later = self
                    .model
                    .slots
                    .iter()
                    .enumerate()
                    .any(|(at, it)| it.order < self.model.slots[id].order && is_size(at));
                range
                    .clamp(self.fewest_parts(id).unwrap_or(range.high / (1 + i128::from(is_later))))
            }
            Sizes::LongThenShort => {
                let own = if self.is_last_test { range.high } else { range.high * 3 / 5 };
                range.clamp(self.fewest_parts(id).map_or(own, |parts| parts.max(2)))
            }
            Sizes::About(tokens) => {
                let tokens = i128::from(tokens);
                let mut most = root(tokens, depth).max(tokens.min(4));
                if self.style.habit.is_none() && self.dice.one_in(6) {
                    most *= 2;
                }
                let most = range.clamp(most.max(range.low + most / 2));
                let least =
                    if self.dice.one_in(3) { range.low } else { range.clamp((most + 1) / 2) };
                self.dice.between(least, most)
            }
        }
    }

    /// If a slot counts a list whose sizes share a bounded sum: the fewest rounds that fill it.
    pub(super) fn fewest_parts(&self, id: usize) -> Option<i128> {
        let is_counted = |list: &Scope| {
            list.length == id
                || list.count.as_ref().and_then(|it| it.linear()).is_some_and(|it| it.slot == id)
        };
        let is_size = |&term: &usize| match &self.model.slots[term].kind {
            SlotKind::Term(expr) => {
                expr.slots().iter().any(|&it| self.model.slots[it].sizing_depth > Some(0))
            }
            _ => self.model.slots[term].sizing_depth > Some(0),
        };
        let sums = self.model.totals.iter().filter(|it| {
            it.fold == Fold::Sum
                && is_counted(&self.model.scopes[it.list])
                && it.terms.iter().any(is_size)
        });
        let parts = sums.map(|sum| {
            (self.ranges[sum.slot].high, self.model.term_range(sum, &self.ranges).high.max(1))
        });
        parts.map(|(whole, part)| (whole + part - 1) / part).min()
    }

    #[inline]
    pub(super) fn pick(&mut self, id: usize, range: Range, values: Values) -> i128 {
        let around = |centre: i128, distance: i128| {
            range.meet(Range::new(centre - distance, centre + distance))
        };
        let near = match values {
            Values::Uniform => range,
            Values::Lowest => return range.low,
            Values::Highest => return range.high,
            Values::Tiny(distance) => around(range.clamp(0), distance),
            Values::NearTop(distance) => around(range.high, distance),
            Values::Ends => {
                around([range.low, range.high][self.dice.below(2)], self.dice.between(0, 1))
            }
            Values::AnyScale => around(range.clamp(0), self.any_scale(range.size())),
            Values::Notable => {
                let (value, distance) = (self.notable(range), self.dice.between(0, 1));
                around(if range.low < 0 && self.dice.one_in(2) { -value } else { value }, distance)
            }
            Values::Few(count) => Range::point(self.remembered(id, range, count)).meet(range),
            Values::Cluster(distance) => around(self.remembered(id, range, 1), distance),
            Values::Echo if self.dice.one_in(3) => {
                around(range.clamp(0), self.any_scale(range.size()))
            }
            Values::Echo => {
                let [a, b] = [(); 2].map(|()| self.recent[self.dice.below(self.recent.len())]);
                let multiple = range::times(a, self.dice.between(2, 4));
                let made = [a, a, a + b, (a - b).abs(), range::times(a, b), multiple, a / 2, -a]
                    [self.dice.below(8)];
                around(made, i128::from(self.dice.one_in(3)))
            }
            Values::Mixed => {
                let all = [
                    Values::Uniform,
                    Values::Tiny(3),
                    Values::Ends,
                    Values::AnyScale,
                    Values::Notable,
                    Values::Echo,
                ];
                let values = all[self.dice.below(all.len())];
                return self.pick(id, range, values);
            }
        };
        let near = if near.is_empty() { range } else { near };
        self.dice.between(near.low, near.high)
    }

    fn any_scale(&mut self, size: i128) -> i128 {
        2 << self.dice.below(size.max(1).ilog2() as usize + 1).min(110)
    }

    /// One of the first `count` values that a slot drew.
    fn remembered(&mut self, id: usize, range: Range, count: usize) -> i128 {
        let place = self.dice.below(count);
        while self.memories[id].len() <= place {
            let values = if self.style.habit.is_some() { Values::Uniform } else { Values::Mixed };
            let value = self.pick(id, range, values);
            self.memories[id].push(value);
        }
        self.memories[id][place]
    }

    fn notable(&mut self, range: Range) -> i128 {
        let most = range.absolute().high.max(1);
        let constant = self.dice.pick(&self.style.constants).copied().filter(|it| it.abs() <= most);
        match self.dice.below(8) {
            0..3 if constant.is_some() => {
                constant.unwrap_or(0) * [1, 1, 1, self.dice.between(1, 9)][self.dice.below(4)]
            }
            0 | 3 => 1 << self.dice.below(most.ilog2() as usize + 1),
            1 | 4 => 10i128.pow(self.dice.below(most.ilog10() as usize + 1) as u32),
            degree => {
                let degree = [2, 2, 3][degree % 3];
                let (largest, scale) = (root(most, degree), self.any_scale(root(most, degree)));
                let largest = if self.dice.one_in(2) { largest } else { largest.min(scale) };
                range::power(self.dice.between(1, largest), degree.into())
            }
        }
    }
}
