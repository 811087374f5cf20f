//! Draws a long flat list in one tight loop, where no round can fail. The bytes are those that
//! drawing round by round would give.

use super::plans::Plan;
use super::{Drawer, MOST_BYTES};
use crate::model::*;
use crate::numbers::write_number;

/// The bytes of a 64-bit integer and the space after it.
const WIDEST_CELL: usize = 21;

impl Drawer<'_> {
    /// `None`, with nothing drawn, if the list has to go round by round.
    pub(super) fn flat_list(&mut self, scope: &Scope, rows: usize, plans: &[Plan]) -> Option<()> {
        let columns = &scope.flat_columns[..];
        let is_free = |&slot: &usize| {
            let range = self.ranges[slot];
            self.row_rules[slot].is_empty() && !range.is_empty()
        };
        let is_planned = |slot: &usize| plans.iter().any(|plan| plan.has(*slot));
        let is_narrow = |&slot: &usize| self.ranges[slot].absolute().high <= i64::MAX.into();
        let room = rows * columns.len() * WIDEST_CELL;
        let cannot_fail = !columns.is_empty()
            && columns.iter().all(|&it| !self.leans(it))
            && rows >= SHORTEST_FLAT_LIST
            && self.out.len() + room <= MOST_BYTES
            && scope.totals.is_empty()
            && scope.properties.iter().all(|&it| self.rows[it].is_planned)
            && columns.iter().all(|slot| is_narrow(slot) && (is_planned(slot) || is_free(slot)))
            && plans.iter().all(|plan| self.fits(plan, rows));
        cannot_fail.then_some(())?;

        let end = if scope.kind == ScopeKind::Row { b' ' } else { b'\n' };
        let sources = Vec::from_iter(columns.iter().map(|&slot| {
            let planned = plans.iter().find_map(|plan| plan.column(slot));
            (slot, self.ranges[slot], planned, self.model.slots[slot].is_kept)
        }));
        self.start_token();
        for row in 0..rows {
            for (place, &(slot, range, planned, is_kept)) in (1..).zip(&sources) {
                let value = match planned {
                    Some((cells, width)) => cells[row * width],
                    None => self.next_wish(slot, range),
                };
                write_number(&mut self.out, value, 0, 0);
                self.out.push(if place < sources.len() { b' ' } else { end });
                if is_kept {
                    self.kept[slot].push(value);
                }
            }
        }
        // A row leaves what follows it to its line.
        self.is_at_line_start = end == b'\n';
        self.out.truncate(self.out.len() - usize::from(end == b' '));
        Some(())
    }

    /// Whether a plan's first rows keep to their ranges, and to rules that are about them alone.
    fn fits(&self, plan: &Plan, rows: usize) -> bool {
        let (model, slots) = (self.model, plan.slots());
        let mut ids =
            Vec::from_iter(slots.iter().flat_map(|&it| &self.row_rules[it]).map(|it| it.0));
        ids.dedup();
        let rules = Vec::from_iter(ids.into_iter().map(|it| &model.rules[it]));
        let is_known = |slot: &usize| slots.contains(slot) || self.ranges[*slot].is_point();
        let mut values = Vec::from_iter(self.ranges.iter().map(|it| it.low));
        let row_fits = |row: &[i128]| {
            slots.iter().zip(row).for_each(|(&slot, &value)| values[slot] = value);
            slots.iter().all(|&slot| self.ranges[slot].contains(values[slot]))
                && rules.iter().all(|rule| rule.holds(model, &|it| values[it]) == Some(true))
        };
        rules.iter().all(|rule| rule.slots().iter().all(is_known))
            && plan.rows().len() >= rows
            && plan.rows().take(rows).all(row_fits)
    }
}
