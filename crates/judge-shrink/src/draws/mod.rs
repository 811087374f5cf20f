//! Shrinks a generator's draws, and runs it again. Every candidate is one that it could have
//! printed, so structure is kept without being known.

mod deletion;
mod fresh;
mod values;

use crate::reducer::digest;
use crate::{IDLE_ROUNDS, Reducer, size};
use judge_model::{Draw, Drawn, Script};
use std::collections::{BTreeMap, HashSet};

/// The highest of a draw that stands for a fraction.
const FRACTION: u64 = (1 << 53) - 1;
/// A site that draws no more often than this is in no long loop.
const RARE: usize = 4;
/// Only this many sites, or counts, are looked at in one round.
const MOST_LOOKED_AT: usize = 48;

/// Runs the generator. `None` if it hangs or crashes, which only drops the candidate.
pub type Play<'a> = &'a (dyn Fn(&Script) -> Option<Drawn> + Sync);

struct Search<'a, 'b> {
    reducer: &'a mut Reducer<'b>,
    play: Play<'a>,
    best: Drawn,
    /// The sites whose draws decide how much is printed, each with the step that one item takes.
    sizing: BTreeMap<u64, u64>,
    tried: HashSet<u64>,
    /// How many fresh scripts have been made.
    rolls: usize,
}

/// `start` need not be the reducer's input. Then it only shows what the generator draws.
pub fn shrink(reducer: &mut Reducer, start: Drawn, play: Play) -> Option<()> {
    let mut search = Search {
        reducer,
        play,
        best: start,
        sizing: BTreeMap::new(),
        tried: HashSet::new(),
        rolls: 0,
    };
    search.find_sizing_sites();
    if search.best.input != search.reducer.best() && !search.restart(fresh::THOROUGH)? {
        return Some(());
    }
    let mut idle = 0;
    loop {
        let before = search.best.clone();
        search.find_sizing_sites();
        search.lower_counts()?;
        while idle == 0 && search.restart(fresh::QUICK)? {}
        search.delete_items()?;
        let dropped = |search: &Search| size(&search.best.input).0 < size(&before.input).0;
        if !dropped(&search) && (idle > 0 || !search.restart(fresh::THOROUGH)?) {
            search.simplify_values()?;
            if idle == 0 {
                search.redraw_small()?;
            }
        }
        idle = if dropped(&search) { 0 } else { idle + 1 };
        if search.best.draws == before.draws || idle >= IDLE_ROUNDS {
            return Some(());
        }
    }
}

pub fn script(draws: Vec<Draw>) -> Script {
    Script { most_draws: 2 * draws.len() as u64 + 2000, draws, zeros: 16, seed: 1, lean: 0 }
}

/// Whether the first draws come again: the generator seeds twice, or copies its engine. It may rely
/// on the two streams being equal, and edits would break that.
pub fn repeats_itself(Drawn { draws, rewinds, .. }: &Drawn) -> bool {
    if *rewinds {
        return true;
    }
    let mut bits = 0.0;
    let telling = draws.iter().take(500).position(|draw| {
        bits += (draw.highest as f64 + 1.0).log2();
        bits > 60.0
    });
    let Some(opening) = telling.map(|last| &draws[..=last]) else { return false };
    let same = |(a, b): (&Draw, &Draw)| (a.value, a.highest) == (b.value, b.highest);
    draws[opening.len()..].windows(opening.len()).any(|later| later.iter().zip(opening).all(same))
}

/// The places of each site's draws.
fn by_site(draws: &[Draw]) -> BTreeMap<u64, Vec<usize>> {
    let mut sites = BTreeMap::<u64, Vec<usize>>::new();
    draws
        .iter()
        .enumerate()
        .for_each(|(place, draw)| sites.entry(draw.site).or_default().push(place));
    sites
}

/// The same, in the order in which the sites first draw.
fn sites_in_order(draws: &[Draw]) -> Vec<Vec<usize>> {
    let mut sites = Vec::from_iter(by_site(draws).into_values());
    sites.sort();
    sites
}

/// About the least fraction that gives something else than 0 does: the step of `int(random() * n)`.
fn first_change<T: PartialEq>(outcome: impl Fn(u64) -> Option<T>) -> Option<u64> {
    let at_zero = outcome(0)?;
    let differs = |value: &u64| outcome(*value).is_none_or(|it| it != at_zero);
    let mut above =
        (0..=10).rev().map(|quarterings| FRACTION >> (2 * quarterings)).find(differs)?;
    let mut below = above / 4;
    for _ in 0..10 {
        let middle = below.midpoint(above);
        *(if differs(&middle) { &mut above } else { &mut below }) = middle;
    }
    Some(above)
}

fn with_value(draws: &[Draw], places: &[usize], value: u64) -> Vec<Draw> {
    let mut edited = draws.to_vec();
    places.iter().for_each(|&place| edited[place].value = value);
    edited
}

impl Search<'_, '_> {
    /// Adopts the first of `count` edits that gives a better failing input, and returns its number.
    fn first_edit(
        &mut self,
        count: usize,
        edit: impl Fn(&[Draw], usize) -> Option<Vec<Draw>> + Sync,
    ) -> Option<Option<usize>> {
        let draws = self.best.draws.clone();
        let edited = |index| edit(&draws, index).filter(|edited| *edited != draws);
        let tried = std::mem::take(&mut self.tried);
        let new =
            |index| edited(index).filter(|edited| !tried.contains(&digest(edited))).map(script);
        let found = self.first_script(count, false, new);
        self.tried = tried;
        self.tried.extend((0..found?.unwrap_or(count)).filter_map(edited).map(digest));
        found
    }

    fn first_script(
        &mut self,
        count: usize,
        must_drop: bool,
        script: impl Fn(usize) -> Option<Script> + Sync,
    ) -> Option<Option<usize>> {
        let (play, best, best_size) = (self.play, &self.best.draws, size(self.reducer.best()));
        let simpler = |draws: &[Draw]| {
            let values = |draws: &[Draw]| Vec::from_iter(draws.iter().map(|draw| draw.value));
            (draws.len(), values(draws)) < (best.len(), values(best))
        };
        let found = self.reducer.first(count, true, |index| {
            let Drawn { input, draws, .. } = play(&script(index)?)?;
            let own = size(&input);
            let better = match must_drop {
                // A string of digits counts as one number, so there the bytes have to tell.
                true => own.0 < best_size.0 || (own < best_size && draws.len() < best.len()),
                false => own < best_size || (own == best_size && simpler(&draws)),
            };
            better.then_some((input, draws))
        })?;
        Some(found.map(|(index, draws)| {
            self.best = Drawn { input: self.reducer.best().to_vec(), draws, rewinds: false };
            index
        }))
    }

    fn with(&self, place: usize, value: u64) -> Option<Drawn> {
        (self.play)(&script(with_value(&self.best.draws, &[place], value)))
    }

    fn find_sizing_sites(&mut self) {
        for places in sites_in_order(&self.best.draws).iter().take(MOST_LOOKED_AT) {
            let Draw { site, value, highest } = self.best.draws[places[0]];
            // A loop that rejects repeats also draws more or less, so that tells only of rare sites.
            let extent = |drawn: &Drawn| {
                (size(&drawn.input).0, if places.len() <= RARE { drawn.draws.len() } else { 0 })
            };
            let extent_at = |value| self.with(places[0], value).as_ref().map(extent);
            let step = match () {
                _ if self.sizing.contains_key(&site) => None,
                _ if highest == FRACTION => {
                    (places.len() <= RARE).then(|| first_change(extent_at)).flatten()
                }
                _ => extent_at(value.checked_sub(1).unwrap_or(1))
                    .filter(|&it| it != extent(&self.best))
                    .map(|_| 1),
            };
            self.sizing.extend(step.map(|step| (site, step)));
        }
    }

    /// The place of the `index`th draw that sizes something.
    fn count(&self, index: usize) -> Option<usize> {
        let draws = self.best.draws.iter().enumerate();
        let counts = draws.filter(|(_, draw)| self.sizing.contains_key(&draw.site));
        counts.take(MOST_LOOKED_AT).nth(index).map(|(place, _)| place)
    }

    fn lower_counts(&mut self) -> Option<()> {
        for index in 0.. {
            let Some(place) = self.count(index) else { break };
            self.lower(&[place])?;
        }
        Some(())
    }
}
