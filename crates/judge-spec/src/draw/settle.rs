//! Turns a wish into a value that the rules allow.
//!
//! The quick way looks only at the rules within the row, as the others were applied when its list
//! began. The careful way narrows every slot ahead, and searches for the nearest value that leaves
//! no conflict.

use super::{Drawer, Drawn, Failure, Round};
use crate::model::*;
use crate::range::Range;

/// Narrowings that one search for a value may take.
const MOST_PROBES: usize = 300;
const PROBE_FUEL: i64 = 100;

/// The rules that the quick way applies to each slot, each with whether it can be checked by then.
pub fn row_rules(model: &Model) -> Vec<Vec<(usize, bool)>> {
    let mut all = vec![Vec::new(); model.slots.len()];
    for (id, rule) in model.rules.iter().enumerate().filter(|(_, rule)| !rule.is_bound) {
        let own = model.varying_slots(rule);
        let defines_term = own.iter().any(|&it| matches!(model.slots[it].kind, SlotKind::Term(_)));
        for slot in own {
            let is_last = model.slots[slot].checks.contains(&id);
            if is_last || defines_term {
                all[slot].push((id, is_last));
            }
        }
    }
    all
}

impl<'a> Drawer<'a> {
    #[inline]
    pub(super) fn draw_slot(&mut self, slot: usize, order: usize, round: Round) -> Drawn<'a, i128> {
        let is_free = !round.is_careful && self.row_rules[slot].is_empty();
        if !round.is_careful && !is_free {
            self.confine_to_row(slot)?;
        }
        let range = self.ranges[slot];
        let wish = self.next_wish(slot, range);
        match () {
            _ if is_free => self.ranges[slot] = Range::point(wish),
            _ if round.is_careful => self.settle(slot, wish, order, round)?,
            _ => self.settle_in_row(slot, wish, range)?,
        }
        Ok(self.ranges[slot].low)
    }

    fn confine_to_row(&mut self, slot: usize) -> Drawn<'a> {
        for rule in self.row_rules[slot].iter().map(|&(it, _)| &self.model.rules[it]) {
            let mut range = self.ranges[slot];
            let mut narrow = |other, allowed: Range| {
                range = if other == slot { range.meet(allowed) } else { range }
            };
            rule.confine(self.model, &self.ranges, &mut narrow)
                .filter(|()| !range.is_empty())
                .ok_or(Failure::Stuck(&rule.span))?;
            self.ranges[slot] = range;
        }
        Ok(())
    }

    fn settle_in_row(&mut self, slot: usize, wish: i128, range: Range) -> Drawn<'a> {
        self.ranges[slot] = Range::point(wish);
        let Err(failure) = self.check_in_row(slot) else { return Ok(()) };
        for (side, is_above) in
            [(Range::new(wish + 1, range.high), true), (Range::new(range.low, wish - 1), false)]
        {
            self.ranges[slot] = side;
            if !side.is_empty() && self.confine_to_row(slot).is_ok() {
                self.ranges[slot] = Range::point(if is_above {
                    self.ranges[slot].low
                } else {
                    self.ranges[slot].high
                });
                if self.check_in_row(slot).is_ok() {
                    return Ok(());
                }
            }
        }
        Err(failure)
    }

    #[inline]
    pub(super) fn check_in_row(&self, slot: usize) -> Drawn<'a> {
        let mut rules = self.row_rules[slot]
            .iter()
            .filter(|(_, is_last)| *is_last)
            .map(|&(it, _)| &self.model.rules[it]);
        let broken =
            rules.find(|rule| rule.holds(self.model, &|it| self.ranges[it].low) != Some(true));
        broken.map_or(Ok(()), |rule| Err(Failure::Stuck(&rule.span)))
    }

    pub(super) fn narrow(&mut self, order: usize, round: Round) -> Drawn<'a> {
        self.spend(PROBE_FUEL as usize);
        self.model.narrow(round.scope, order, &mut self.ranges).map_err(Failure::Stuck)
    }

    /// The ranges after narrowing with some slots confined, if there is no conflict.
    pub(super) fn probe(
        &self,
        confined: &[(usize, Range)],
        order: usize,
        scope: usize,
    ) -> Drawn<'a, Vec<Range>> {
        self.spend(PROBE_FUEL as usize);
        let mut ranges = self.ranges.clone();
        for &(slot, range) in confined {
            ranges[slot] = Some(ranges[slot].meet(range))
                .filter(|it| !it.is_empty())
                .ok_or(Failure::Stuck(&self.model.slots[slot].span))?;
        }
        self.model.narrow(scope, order, &mut ranges).map_err(Failure::Stuck)?;
        Ok(ranges)
    }

    /// Takes the nearest value above the wish, or else below it.
    pub(super) fn settle(
        &mut self,
        slot: usize,
        wish: i128,
        order: usize,
        round: Round,
    ) -> Drawn<'a> {
        if self.ranges[slot].is_point() {
            return Ok(());
        }
        let failure = match self.probe(&[(slot, Range::point(wish))], order, round.scope) {
            Ok(ranges) => {
                self.ranges = ranges;
                return Ok(());
            }
            Err(failure) => failure,
        };
        for (side, is_above) in
            [(Range::at_least(wish + 1), true), (Range::at_most(wish - 1), false)]
        {
            let mut pending = vec![side];
            for _ in 0..MOST_PROBES {
                let Some(part) = pending.pop() else { break };
                self.fuel -= PROBE_FUEL;
                let Ok(ranges) = self.probe(&[(slot, part)], order, round.scope) else { continue };
                let Range { low, high } = ranges[slot];
                if low == high {
                    self.ranges = ranges;
                    return Ok(());
                }
                let middle = (low + high) >> 1;
                let parts = match is_above {
                    true => [
                        Range::new(middle + 1, high),
                        Range::new(low + 1, middle),
                        Range::point(low),
                    ],
                    false => [
                        Range::new(low, middle),
                        Range::new(middle + 1, high - 1),
                        Range::point(high),
                    ],
                };
                pending.extend(parts.into_iter().filter(|part| !part.is_empty()));
            }
        }
        Err(failure)
    }
}
