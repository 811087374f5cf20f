//! Shrinks an input of unknown format, as lines of tokens. The passes guess at its structure, and a
//! validator rejects the wrong guesses.

mod cuts;
mod dimension;
mod document;
mod layout;
mod records;
mod redraw;
mod values;

use self::cuts::Cut;
use self::document::Document;
use self::redraw::Stock;
use crate::{IDLE_ROUNDS, Reducer, runs, size};
use std::collections::HashMap;

/// Until the values have had their turn, nothing is cut into more parts than this.
const FIRST_MOST_PARTS: usize = 64;
/// A cut that gave only invalid inputs this often is left alone, until it is down to single items.
const STRIKES: usize = 2;

struct Search<'a, 'b> {
    reducer: &'a mut Reducer<'b>,
    best: Document,
}

pub fn shrink(reducer: &mut Reducer) -> Option<()> {
    let best = Document::parse(reducer.best());
    let stock = Stock::of(&best);
    let (mut search, mut idle, mut most_parts) = (Search { reducer, best }, 0, FIRST_MOST_PARTS);
    loop {
        let before = search.reducer.best().to_vec();
        let dropped = |search: &Search| size(search.reducer.best()).0 < size(&before).0;
        for kind in cuts::KINDS {
            if !dropped(&search) {
                search.cut(kind, most_parts)?;
            }
        }
        if !dropped(&search) && (idle > 0 || !search.drop_and_redraw(&stock)?) {
            search.simplify_values()?;
            if std::mem::replace(&mut most_parts, usize::MAX) != usize::MAX
                && size(&before).0 > FIRST_MOST_PARTS
            {
                continue;
            }
        }
        idle = if dropped(&search) { 0 } else { idle + 1 };
        if search.reducer.best() == before || idle > IDLE_ROUNDS {
            return Some(());
        }
    }
}

impl Search<'_, '_> {
    /// Adopts the first of `count` edits that gives a better failing input, and returns its number.
    fn first(
        &mut self,
        count: usize,
        edit: impl Fn(&Document, usize) -> Option<Document> + Sync,
    ) -> Option<Option<usize>> {
        let (document, best) = (&self.best, self.reducer.best().to_vec());
        let best = (size(&best), best);
        let found = self.reducer.first(count, false, |index| {
            let edited = edit(document, index)?;
            let text = edited.render();
            ((size(&text), &text) < (best.0, &best.1)).then_some((text, edited))
        })?;
        Some(found.map(|(index, edited)| {
            self.best = edited;
            index
        }))
    }

    /// Every cut halves before any quarters, so a large input shrinks geometrically.
    fn cut(&mut self, cuts_of: fn(&Document) -> Vec<Cut>, most_parts: usize) -> Option<()> {
        let (mut cuts, mut strikes, mut parts) = (cuts_of(&self.best), HashMap::new(), 2);
        while parts <= most_parts && cuts.iter().any(|cut| cut.len > parts / 2) {
            let (mut index, mut dropped) = (0, false);
            while let Some(cut) = cuts.get(index) {
                let struck = strikes.get(&cut.name).is_some_and(|&count| count >= STRIKES);
                let is_last_chance = cut.len <= parts && cut.len <= 16;
                let runs = if cut.len <= parts / 2 || (struck && !is_last_chance) {
                    Vec::new()
                } else {
                    runs(cut.len, parts)
                };
                if self
                    .first(runs.len(), |document, run| (cut.without)(document, runs[run].clone()))?
                    .is_some()
                {
                    strikes.remove(&cut.name);
                    (cuts, dropped) = (cuts_of(&self.best), true);
                    continue;
                }
                let mut tried =
                    runs.iter().take(8).filter_map(|run| (cut.without)(&self.best, run.clone()));
                if !runs.is_empty()
                    && !tried.any(|edited| self.reducer.knows_valid(&edited.render()))
                {
                    *strikes.entry(cut.name).or_insert(0) += 1;
                }
                index += 1;
            }
            parts = if dropped { (parts / 2).max(2) } else { parts * 2 };
        }
        Some(())
    }
}
