//! Draws the rounds of a list: shares out its sums, keeps its properties, and tries again.

use super::plans::Plan;
use super::{Drawer, Drawn, Failure, MOST_BYTES, Round, Sizes};
use crate::model::*;
use crate::range::{ENDLESS, Range};
use foldhash::HashSet;

/// For a row, and for a round that holds lists.
const MOST_TRIES: [usize; 2] = [60, 8];
/// From this try on, a row is settled the careful way.
const FIRST_CAREFUL_TRY: usize = 4;
/// What a round earns when it is done, so that a large input may waste more than a small one.
const ROUND_FUEL: i64 = 200;
const ROUND_EFFORT: usize = 10;

/// The rows of a property so far.
#[derive(Default)]
pub struct Rows {
    cells: Vec<i128>,
    /// Whether a plan made them all, so that they need no checking.
    pub is_planned: bool,
    /// The rows again, up to this many cells, for telling a repeat.
    seen: (HashSet<Vec<i128>>, usize),
}

impl Rows {
    fn would_repeat(&mut self, row: Vec<i128>, is_edge: bool) -> bool {
        let plain = |mut row: Vec<i128>| (is_edge.then(|| row.sort_unstable()), row).1;
        self.seen
            .0
            .extend(self.cells[self.seen.1..].chunks(row.len()).map(|it| plain(it.to_vec())));
        self.seen.1 = self.cells.len();
        self.seen.0.contains(&plain(row))
    }
}

impl<'a> Drawer<'a> {
    pub(super) fn list(&mut self, id: usize, around: Round) -> Drawn<'a> {
        let (model, scope) = (self.model, &self.model.scopes[id]);
        let length = self.draw_slot(scope.length, scope.orders[0], around)?;
        if length > (MOST_BYTES / 2) as i128 {
            return Err(Failure::TooLarge(&scope.span));
        }
        self.spend(ROUND_EFFORT * length as usize);
        if let Some(tactic) = self.tactic.filter(|_| length > 0) {
            self.fix_tied_totals(id, around, tactic)?;
            self.lean(id, length as usize, tactic);
        }
        let slots = scope.inner_slots.iter().chain(&scope.twins);
        let start = Vec::from_iter(slots.map(|&slot| (slot, self.ranges[slot])));
        scope.inner_slots.iter().for_each(|&slot| self.kept[slot].clear());
        scope
            .totals
            .iter()
            .for_each(|&total| self.totals[total] = model.totals[total].fold.start());
        let mut plans = if length > 0 { self.plans(id, length as usize) } else { Vec::new() };
        for &property in &scope.properties {
            let is_planned = plans.iter().any(|plan| plan.properties.contains(&property));
            self.rows[property] = Rows { is_planned, ..Rows::default() };
        }
        let drawn = match self.flat_list(scope, length as usize, &plans) {
            Some(()) => {
                self.fuel += ROUND_FUEL * length as i64;
                Ok(())
            }
            None => self.rounds(id, length as usize, &start, &mut plans),
        };
        start.iter().for_each(|&(slot, range)| self.ranges[slot] = range);
        scope.inner_slots.iter().for_each(|&slot| self.wishes[slot].clear());
        drawn?;

        for &property in scope.properties.iter().filter(|&&it| !self.rows[it].is_planned) {
            let own = &model.properties[property];
            let breach = own.breach(&self.rows[property].cells, &|it| self.ranges[it].low);
            breach.map_or(Ok(()), |_| Err(Failure::Stuck(&own.span)))?;
        }
        for &total in &scope.totals {
            let slot = model.totals[total].slot;
            let value = Range::point(self.totals[total]).meet(self.ranges[slot]);
            self.ranges[slot] = Some(value)
                .filter(|it| !it.is_empty())
                .ok_or(Failure::Stuck(&model.slots[slot].span))?;
        }
        if scope.totals.is_empty() { Ok(()) } else { self.narrow(scope.orders[1] + 1, around) }
    }

    fn rounds(
        &mut self,
        id: usize,
        length: usize,
        start: &[(usize, Range)],
        plans: &mut [Plan],
    ) -> Drawn<'a> {
        let (model, scope) = (self.model, &self.model.scopes[id]);
        let has_lists =
            scope.inner_scopes[1..].iter().any(|&it| model.scopes[it].kind != ScopeKind::Branch);
        let is_test = has_lists
            && scope
                .steps
                .iter()
                .filter(|step| matches!(step, Step::EndLine | Step::List(_)))
                .count()
                > 2;
        let kept = Vec::from_iter(
            scope
                .inner_slots
                .iter()
                .copied()
                .filter(|&it| model.slots[it].is_kept && model.slots[it].scope == id),
        );
        let terms = Vec::from_iter(
            scope.totals.iter().map(|&it| model.term_range(&model.totals[it], &self.ranges)),
        );
        let (was_retrying, first_byte) = (self.is_retrying, self.out.len());
        let mut carried = vec![0; scope.carries.len()];
        for place in 0..length {
            let (byte, was_at_line_start, fuel) =
                (self.out.len(), self.is_at_line_start, self.fuel);
            if is_test {
                self.is_last_test = place + 1 == length;
            }
            if is_test
                && place > 0
                && self.sizes != Sizes::LongThenShort
                && self.style.habit.is_none()
            {
                self.choose_habits(id);
            }
            for turn in 0.. {
                start.iter().for_each(|&(slot, range)| self.ranges[slot] = range);
                self.ranges[scope.index] = Range::point(place as i128 + 1);
                scope
                    .twins
                    .iter()
                    .for_each(|&slot| self.ranges[slot] = Range::point(self.kept[slot][place]));
                for (carry, &value) in scope.carries.iter().zip(&carried) {
                    self.ranges[carry.slot] = Range::point(value);
                }
                self.is_retrying = was_retrying || turn > 0;
                let round = Round { scope: id, is_careful: has_lists || turn >= FIRST_CAREFUL_TRY };
                let drawn = self
                    .start_round(round, length - place, &terms, plans, turn)
                    .and_then(|()| self.round(round));
                let is_like_the_end = || {
                    scope.count.is_none()
                        && !scope.marks.is_empty()
                        && has_marks(&self.out[byte..], &scope.marks)
                };
                let failure = match drawn {
                    Ok(()) if is_like_the_end() => Failure::Stuck(&scope.span),
                    Ok(()) => break,
                    Err(failure) => failure,
                };
                self.fuel = self.fuel.min(fuel) - (20 * (turn + 1) + self.out.len() - byte) as i64;
                if matches!(failure, Failure::TooLarge(_))
                    || turn >= MOST_TRIES[usize::from(has_lists)]
                    || self.fuel < 0
                {
                    self.is_retrying = was_retrying;
                    return Err(failure);
                }
                self.out.truncate(byte);
                self.is_at_line_start = was_at_line_start;
            }
            self.fuel += ROUND_FUEL;
            plans.iter_mut().for_each(|plan| plan.advance(&self.ranges));
            for (carry, value) in scope.carries.iter().zip(&mut carried) {
                *value = carry.after(*value, self.ranges[carry.source].low);
            }
            kept.iter().for_each(|&slot| self.kept[slot].push(self.ranges[slot].low));
            // The first rounds of a shared sum may be twice their share.
            let is_heading_past =
                place == 0 && (self.out.len() - first_byte).saturating_mul(length) > 3 * MOST_BYTES;
            if is_heading_past || self.out.len() > MOST_BYTES {
                return Err(Failure::TooLarge(&scope.span));
            }
        }
        self.is_retrying = was_retrying;
        Ok(())
    }

    /// Confines the round's slots by what the other rounds need. `left` includes this one.
    #[inline]
    fn start_round(
        &mut self,
        round: Round,
        left: usize,
        terms: &[Range],
        plans: &mut [Plan],
        turn: usize,
    ) -> Drawn<'a> {
        let (model, scope) = (self.model, &self.model.scopes[round.scope]);
        for (&total, &term) in scope.totals.iter().zip(terms) {
            let share = self.share(
                total,
                term,
                left as i128,
                turn < 2 && plans.is_empty() && self.sizes != Sizes::LongThenShort,
            );
            for &slot in &model.totals[total].terms {
                self.confine(slot, share, &model.slots[model.totals[total].slot].span)?;
            }
        }
        for plan in plans {
            match plan.row(turn, left, &mut self.dice) {
                Some((slots, row)) => slots.iter().zip(row).try_for_each(|(&slot, &value)| {
                    self.confine(slot, Range::point(value), &model.slots[slot].span)
                })?,
                None => plan.properties.iter().for_each(|&it| self.rows[it].is_planned = false),
            }
        }
        for &id in &scope.properties {
            let Property { kind, columns, span, .. } = &model.properties[id];
            if let (true, Some(&last)) = (kind.plan.is_sorted, self.rows[id].cells.last()) {
                let least = Range::at_least(last + i128::from(kind.plan.bars_repeats));
                columns.iter().try_for_each(|column| self.confine(column[0], least, span))?;
            }
        }
        if round.is_careful { self.narrow(scope.orders[0], round) } else { Ok(()) }
    }

    /// If nothing is left of a slot in one kind of line, that kind is ruled out.
    #[inline]
    fn confine(&mut self, slot: usize, range: Range, span: &'a crate::error::Span) -> Drawn<'a> {
        let (range, scope) =
            (self.ranges[slot].meet(range), &self.model.scopes[self.model.slots[slot].scope]);
        match () {
            _ if !range.is_empty() => self.ranges[slot] = range,
            _ if scope.kind == ScopeKind::Branch => self.ranges[scope.length] = Range::point(0),
            _ => return Err(Failure::Stuck(span)),
        }
        Ok(())
    }

    /// What this round may add to a total. A fair share is at most twice the mean of what is left.
    fn share(&mut self, id: usize, term: Range, left: i128, is_fair: bool) -> Range {
        let (Total { fold, slot, .. }, so_far) = (&self.model.totals[id], self.totals[id]);
        let whole = self.ranges[*slot];
        if *fold != Fold::Sum {
            // An extreme that has to be reached is, in one of the rounds that are left.
            let is_due = !whole.contains(so_far) && self.dice.below(left as usize) == 0;
            return if is_due { whole } else { Range::ALL };
        }
        let rest = whole.minus(Range::point(so_far));
        let possible = rest.minus(Range::point(left - 1).times(term)).meet(term);
        let all = Range::point(left).times(term);
        if !is_fair || all.absolute().high == ENDLESS {
            return possible;
        }
        let mut twice_the_mean =
            |room: i128| (2 * room.clamp(0, ENDLESS) + self.dice.between(0, left - 1)) / left;
        let fair = Range::new(
            term.high - twice_the_mean(all.high - rest.low),
            term.low + twice_the_mean(rest.high - all.low),
        );
        Some(possible.meet(fair)).filter(|it| !it.is_empty()).unwrap_or(possible)
    }

    #[inline]
    pub(super) fn finish_round(&mut self, scope: &Scope) -> Drawn<'a> {
        for (id, columns) in &scope.feeds {
            let (Property { kind, span, .. }, rows) =
                (&self.model.properties[*id], &mut self.rows[*id]);
            let row = || columns.iter().map(|&slot| self.ranges[slot].low).collect();
            if !rows.is_planned
                && (kind.plan.bars_repeats || kind.plan.is_simple)
                && rows.would_repeat(row(), kind.is_of_graph())
            {
                return Err(Failure::Stuck(span));
            }
        }
        for (id, columns) in &scope.feeds {
            columns.iter().for_each(|&slot| self.rows[*id].cells.push(self.ranges[slot].low));
        }
        for &(total, term) in &scope.adds {
            self.totals[total] =
                self.model.totals[total].fold.add(self.totals[total], self.ranges[term].low);
        }
        Ok(())
    }
}
