//! Shrinks an input as lines of tokens. A spec says which numbers count what and which are ids.
//! Without one, the input's own layout is guessed, and a validator rejects the wrong guesses.

mod cuts;
mod dimension;
mod document;
mod outline;
mod redraw;
mod values;

use self::cuts::Cut;
use self::document::Document;
use self::outline::Outline;
use self::redraw::Stock;
use crate::{IDLE_ROUNDS, Reducer, runs, size};
use judge_guess::Guess;
use judge_spec::Spec;
use std::collections::HashMap;
use std::sync::Arc;

/// Until the values have had their turn, nothing is cut into more parts than this.
const FIRST_MOST_PARTS: usize = 64;
/// In a *large* input each try is slow, and one by one its parts would never all get their turn.
const LARGE_UNITS: usize = 2000;
/// So it is cut into this many parts at most, and then trimmed at its ends.
const FEW_PARTS: usize = 8;
/// A cut that gave only invalid inputs this often is left alone, until it is down to single items.
const STRIKES: usize = 2;
const MOST_READINGS: usize = 3;

/// Where cuts come from, the likeliest to work first.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Outline,
    Guesswork,
}

struct Search<'a, 'b> {
    reducer: &'a mut Reducer<'b>,
    has_spec: bool,
    /// The spec, or else the guesses at it.
    readings: Vec<Arc<Spec>>,
    best: Document,
    best_size: (usize, usize),
}

/// With no spec, the layout is guessed from the input.
pub fn shrink(reducer: &mut Reducer, spec: Option<&Arc<Spec>>) -> Option<()> {
    reducer.proceed()?;
    let (best, best_size) = (Document::parse(reducer.best()), size(reducer.best()));
    let stock = Stock::of(&best);
    let mut search = Search {
        reducer,
        has_spec: spec.is_some(),
        readings: Vec::from_iter(spec.cloned()),
        best,
        best_size,
    };
    let (mut idle, mut most_parts) = (0, FIRST_MOST_PARTS);
    loop {
        let (before, units) = (search.reducer.best().to_vec(), search.best_size.0);
        let dropped = |search: &Search| search.best_size.0 < units;
        search.guess_again();
        for source in search.sources() {
            if !dropped(&search) {
                search.cut(source, most_parts)?;
            }
        }
        if !dropped(&search) && (idle > 0 || !search.drop_and_redraw(&stock)?) {
            search.simplify_values()?;
            if std::mem::replace(&mut most_parts, usize::MAX) != usize::MAX
                && units > FIRST_MOST_PARTS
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
    fn is_large(&self) -> bool {
        self.best_size.0 > LARGE_UNITS
    }

    /// A large input shows its layout best, so the first guess stays for as long as it fits.
    fn guess_again(&mut self) {
        if !self.has_spec {
            let input = self.best.render();
            self.readings.truncate(1);
            self.readings.retain(|spec| spec.follow(&input, &mut ()).is_ok());
            if !self.is_large() || self.readings.is_empty() {
                let guesses =
                    Guess::best(&[&input], if self.is_large() { 1 } else { MOST_READINGS });
                self.readings.extend(guesses.into_iter().flatten().map(|guess| guess.tight));
            }
        }
    }

    fn sources(&self) -> Vec<Source> {
        let guesswork = !self.has_spec || !self.is_large();
        [Source::Outline].into_iter().chain(guesswork.then_some(Source::Guesswork)).collect()
    }

    fn outlines(&self, document: &Document) -> impl Iterator<Item = Outline> {
        let input = document.render();
        self.readings.iter().filter_map(move |spec| Outline::of(spec, &input))
    }

    fn cuts(&self, source: Source) -> Vec<Cut> {
        match source {
            Source::Outline => self
                .outlines(&self.best)
                .enumerate()
                .flat_map(|(reading, outline)| {
                    cuts::by_outline(&self.best, &Arc::new(outline), reading)
                })
                .collect(),
            Source::Guesswork => cuts::by_guessing(&self.best),
        }
    }

    /// Adopts the first of `count` edits that gives a better failing input, and returns its number.
    fn first(
        &mut self,
        count: usize,
        edit: impl Fn(&Document, usize) -> Option<Document> + Sync,
    ) -> Option<Option<usize>> {
        let (document, best, best_size) = (&self.best, self.reducer.shared_best(), self.best_size);
        let found = self.reducer.first(count, false, |index| {
            let edited = edit(document, index)?;
            let text = edited.render();
            let own = size(&text);
            ((own, &text) < (best_size, &best)).then_some((text, (edited, own)))
        })?;
        Some(found.map(|(index, adopted)| {
            (self.best, self.best_size) = adopted;
            index
        }))
    }

    /// Every cut halves before any quarters, so a large input shrinks geometrically.
    fn cut(&mut self, source: Source, most_parts: usize) -> Option<()> {
        let (mut cuts, mut strikes, mut parts) = (self.cuts(source), HashMap::new(), 2);
        let is_struck = |strikes: &HashMap<u64, usize>, cut: &Cut| {
            strikes.get(&cut.name).is_some_and(|&count| count >= STRIKES)
        };
        while parts <= (if self.is_large() { FEW_PARTS } else { most_parts.min(LARGE_UNITS) })
            && cuts.iter().any(|cut| cut.len > parts / 2)
        {
            let (mut index, mut dropped) = (0, false);
            while let Some(cut) = cuts.get(index) {
                let is_last_chance = cut.len <= parts && cut.len <= 16;
                // A count that only bounds ids may be far larger than the input.
                let is_spent = cut.len <= parts / 2 || parts > 2 * self.best_size.0;
                let runs = if is_spent || (is_struck(&strikes, cut) && !is_last_chance) {
                    Vec::new()
                } else {
                    runs(cut.len, parts)
                };
                let valid = self.reducer.valid_count();
                if self
                    .first(runs.len(), |document, run| (cut.without)(document, runs[run].clone()))?
                    .is_some()
                {
                    strikes.remove(&cut.name);
                    (cuts, dropped) = (self.cuts(source), true);
                    continue;
                }
                if !runs.is_empty() && self.reducer.valid_count() == valid {
                    *strikes.entry(cut.name).or_insert(0) += 1;
                }
                index += 1;
            }
            parts = if dropped { (parts / 2).max(2) } else { parts * 2 };
        }
        let names =
            Vec::from_iter(cuts.iter().filter(|cut| !is_struck(&strikes, cut)).map(|cut| cut.name));
        names.into_iter().try_for_each(|name| self.trim(source, name, &mut cuts))
    }

    /// Where a bug needs many things, bisects for how many may go from either end.
    fn trim(&mut self, source: Source, name: u64, cuts: &mut Vec<Cut>) -> Option<()> {
        for from_start in [false, true] {
            let (mut step, mut is_proven) = (usize::MAX, false);
            while let Some(cut) =
                cuts.iter().find(|cut| cut.name == name && self.is_large() && step > 0)
            {
                // If not even one thing can go from this end, a search is not worth its cost.
                step = step.min(cut.len / FEW_PARTS);
                let length = if is_proven { step } else { step.min(1) };
                let run = if from_start { 0..length } else { cut.len - length..cut.len };
                match self.first(usize::from(length > 0), |document, _| {
                    (cut.without)(document, run.clone())
                })? {
                    Some(_) => (*cuts, is_proven) = (self.cuts(source), true),
                    None if is_proven => step /= 2,
                    None => break,
                }
            }
        }
        Some(())
    }
}
