//! Deletes some of the items that a count announces, and lowers the count with them. Lowering the
//! count by one shows which sites draw for its items, and how often.

use super::{Search, by_site};
use crate::runs;
use judge_model::Draw;
use std::collections::BTreeSet;
use std::ops::Range;

/// Runs are cut no finer than this into parts. A deletion makes the parts smaller in any case.
const MOST_PARTS: usize = 64;

/// The draws that depend on one count.
struct Items {
    count: usize,
    step: u64,
    /// For each site that draws less under a lower count: its places, and its draws an item.
    loops: Vec<(Vec<usize>, usize)>,
    /// The places of draws whose range the count bounds, so they may name items.
    references: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Way {
    /// All that is drawn from one item's first draw to the next one's.
    InTime { leader: usize },
    /// The same items of every loop, as for parallel arrays.
    Across { renumber: bool },
    /// The same positions in every row.
    Columns,
}

impl Search<'_, '_> {
    pub(super) fn delete_items(&mut self) -> Option<()> {
        for index in 0.. {
            let Some(mut items) = self.count(index).map(|count| self.items(count)) else { break };
            let mut parts = 2;
            while parts <= MOST_PARTS && items.ways().iter().any(|&way| items.len(way) > parts / 2)
            {
                let ways = items.ways().into_iter();
                let cuts = Vec::from_iter(ways.flat_map(|way| {
                    runs(items.len(way), parts).into_iter().map(move |run| (way, run))
                }));
                if self
                    .first_edit(cuts.len(), |draws, cut| {
                        items.without(draws, cuts[cut].0, &cuts[cut].1)
                    })?
                    .is_none()
                {
                    parts *= 2;
                } else if let Some(count) = self.count(index) {
                    (items, parts) = (self.items(count), (parts / 2).max(2));
                }
            }
        }
        Some(())
    }

    fn items(&self, count: usize) -> Items {
        let (draws, step) = (&self.best.draws, self.sizing[&self.best.draws[count].site]);
        let mut items = Items { count, step, loops: Vec::new(), references: Vec::new() };
        let Some(fewer) =
            draws[count].value.checked_sub(step).and_then(|value| self.with(count, value))
        else {
            return items;
        };
        let next_count =
            (count + 1..draws.len()).find(|&place| draws[place].site == draws[count].site);
        let scope = count + 1..next_count.unwrap_or(draws.len());
        let fewer_sites = by_site(&fewer.draws);
        let highest =
            |draws: &[Draw], places: &[usize]| places.iter().map(|&it| draws[it].highest).max();
        for (site, mut places) in by_site(draws) {
            let left = fewer_sites.get(&site).map_or(&[][..], Vec::as_slice);
            let (lost, narrowed) = (
                places.len().saturating_sub(left.len()),
                highest(&fewer.draws, left) < highest(draws, &places),
            );
            places.retain(|place| scope.contains(place));
            items
                .references
                .extend(places.iter().filter(|_| narrowed && !self.sizing.contains_key(&site)));
            if lost > 0 && !places.is_empty() {
                items.loops.push((places, lost));
            }
        }
        items.loops.sort();
        items
    }
}

impl Items {
    fn ways(&self) -> Vec<Way> {
        let mut ways =
            Vec::from_iter((0..self.loops.len().min(3)).map(|leader| Way::InTime { leader }));
        ways.push(Way::Across { renumber: false });
        ways.extend((!self.references.is_empty()).then_some(Way::Across { renumber: true }));
        ways.extend(self.loops.iter().any(|(_, each)| *each > 1).then_some(Way::Columns));
        ways
    }

    fn len(&self, way: Way) -> usize {
        let lengths = self.loops.iter().map(|(places, each)| places.len() / each);
        match way {
            Way::InTime { leader } => lengths.clone().nth(leader),
            _ => lengths.max(),
        }
        .unwrap_or(0)
    }

    fn without(&self, draws: &[Draw], way: Way, run: &Range<usize>) -> Option<Vec<Draw>> {
        let mut edited = draws.to_vec();
        edited[self.count].value =
            draws[self.count].value.checked_sub(run.len() as u64 * self.step)?;
        let mut gone = BTreeSet::new();
        if let Way::InTime { leader } = way {
            let (places, each) = &self.loops[leader];
            // The last items go by the lower count alone.
            gone.extend(
                places
                    .get(run.end * each)
                    .into_iter()
                    .flat_map(|&end| places[run.start * each]..end),
            );
        }
        for (places, each) in self.loops.iter().filter(|_| !matches!(way, Way::InTime { .. })) {
            let length = (places.len() / each).max(1);
            // A loop that is one short, as a tree's edges are, has nothing for the first item.
            let skipped = usize::from(length + 1 == self.len(way));
            let item = |index: usize| {
                if matches!(way, Way::Columns) { index % length } else { index / each }
            };
            gone.extend(
                places
                    .iter()
                    .enumerate()
                    .filter(|(it, _)| run.contains(&(item(*it) + skipped)))
                    .map(|(_, it)| *it),
            );
        }
        if let Way::Across { renumber: true } = way {
            for &place in &self.references {
                let value = &mut edited[place].value;
                *value -= value.saturating_sub(run.start as u64).min(run.len() as u64);
            }
        }
        Some(
            (0..)
                .zip(edited)
                .filter(|(place, _)| !gone.contains(place))
                .map(|(_, draw)| draw)
                .collect(),
        )
    }
}
