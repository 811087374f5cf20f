//! Reads a long flat list in one tight loop.
//!
//! It only ever accepts. At anything odd it leaves the reader as it was, and the list is read round
//! by round, which also finds the words for what is wrong.

use super::{Observer, Reader};
use crate::model::*;

/// The integer that is spelt plainly at `at` and followed by `end`, and the place after that.
#[inline(always)]
fn cell(text: &[u8], at: usize, end: u8) -> Option<(i64, usize)> {
    let (value, after) = fastio::parse_token(text, at)?;
    let is_plain = text[at + usize::from(value < 0)] > b'0' || after == at + 1;
    (is_plain && text.get(after) == Some(&end)).then_some((value, after + 1))
}

/// What a list's text holds.
struct Table {
    /// Row after row, if they were asked for.
    cells: Vec<i64>,
    /// The least and the greatest value of each column.
    ends: Vec<[i64; 2]>,
    /// The place after the last cell.
    after: usize,
}

impl Table {
    /// `last_ends` follow a row, and the last row.
    fn parse(
        text: &[u8],
        rows: usize,
        width: usize,
        last_ends: [u8; 2],
        keeps: bool,
    ) -> Option<Table> {
        // This bounds the memory by the text's length.
        let count = rows.checked_mul(width).filter(|&count| count <= text.len() / 2)?;
        let mut cells = Vec::with_capacity(if keeps { count } else { 0 });
        let (mut ends, mut at) = (vec![[i64::MAX, i64::MIN]; width], 0);
        for row in 1..=rows {
            for (column, [low, high]) in (1..).zip(&mut ends) {
                let end = if column < width { b' ' } else { last_ends[usize::from(row == rows)] };
                let value;
                (value, at) = cell(text, at, end)?;
                (*low, *high) = (value.min(*low), value.max(*high));
                if keeps {
                    cells.push(value);
                }
            }
        }
        Some(Table { cells, ends, after: at - 1 })
    }

    fn rows(&self) -> impl Iterator<Item = &[i64]> {
        self.cells.chunks_exact(self.ends.len())
    }
}

impl<O: Observer> Reader<'_, O> {
    /// Does all that the rounds would, and checks the list's properties.
    pub(super) fn flat_list(&mut self, scope: &Scope, rows: usize) -> Option<()> {
        let (model, columns) = (self.model, &scope.flat_columns[..]);
        if !O::IS_IDLE || columns.is_empty() || rows < SHORTEST_FLAT_LIST {
            return None;
        }
        let rules =
            columns.iter().flat_map(|&slot| &model.slots[slot].checks).map(|&it| &model.rules[it]);
        let (bounds, row_rules): (Vec<_>, Vec<_>) =
            rules.filter(|it| self.checks_rules && !it.is_implied).partition(|it| it.is_bound);
        let needs_cells =
            !(row_rules.is_empty() && scope.feeds.is_empty() && scope.adds.is_empty())
                || columns.iter().any(|&slot| model.slots[slot].is_kept);
        let is_row = scope.kind == ScopeKind::Row;
        let start = self.at + usize::from(!self.is_at_line_start);
        (self.is_at_line_start || self.text.get(self.at) == Some(&b' ')).then_some(())?;
        let last_ends = if is_row { *b" \n" } else { *b"\n\n" };
        let table = Table::parse(&self.text[start..], rows, columns.len(), last_ends, needs_cells)?;

        let mut values = self.values.clone();
        let mut all_hold = |rules: &[&Rule], row: &[i64]| {
            columns.iter().zip(row).for_each(|(&slot, &value)| values[slot] = value.into());
            rules.iter().all(|rule| rule.holds(model, &|it| values[it]) == Some(true))
        };
        let extremes = [0, 1].map(|side| Vec::from_iter(table.ends.iter().map(|it| it[side])));
        let is_valid = extremes.iter().all(|row| all_hold(&bounds, row))
            && (row_rules.is_empty() || table.rows().all(|row| all_hold(&row_rules, row)))
            && (!self.checks_rules || self.has_properties(scope, &table));
        is_valid.then_some(())?;

        for (place, &slot) in columns.iter().enumerate() {
            table.ends[place].iter().for_each(|&end| self.set(slot, end.into()));
            let column = || table.rows().map(|row| i128::from(row[place]));
            if model.slots[slot].is_kept {
                self.kept[slot].extend(column());
            }
            for &(total, _) in scope.adds.iter().filter(|(_, term)| *term == slot) {
                let Total { fold, slot, .. } = model.totals[total];
                self.values[slot] = column().fold(self.values[slot], |all, it| fold.add(all, it));
            }
        }
        // A row leaves its line's end to the line.
        let lines = if is_row { 0 } else { rows };
        self.at = start + table.after + usize::from(!is_row);
        self.lines = [self.lines[1] + lines.saturating_sub(1), self.lines[1] + lines];
        self.is_at_line_start = !is_row;
        Some(())
    }

    fn has_properties(&self, scope: &Scope, table: &Table) -> bool {
        scope.feeds.iter().all(|(id, slots)| {
            let property = &self.model.properties[*id];
            let breach = |cells: &[i64]| property.breach(cells, &|it| self.values[it]);
            if *slots == scope.flat_columns {
                return breach(&table.cells).is_none();
            }
            let place = |slot| scope.flat_columns.iter().position(|it| it == slot);
            let places = Vec::from_iter(slots.iter().filter_map(place));
            let cells = table.rows().flat_map(|row| places.iter().map(|&it| row[it]));
            breach(&Vec::from_iter(cells)).is_none()
        })
    }
}
