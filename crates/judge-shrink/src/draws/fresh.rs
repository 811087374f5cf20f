//! The way out of a dead end: new draws, with small counts. Most bugs have many tiny failing inputs.

use super::{FRACTION, Search, sites_in_order};

use crate::{Dice, size};
use judge_model::{Draw, Script, WRAPS};
use std::collections::BTreeMap;

/// In batches.
pub const QUICK: usize = 1;
pub const THOROUGH: usize = 14;
const BATCH: usize = 100;
/// A batch with fewer new inputs than this shows that the smaller ones are about used up.
const FEW_NEW: usize = 2;
/// Each site's draws past this many are left to chance.
const MOST_SCRIPTED: usize = 200;

#[derive(Clone, Copy)]
enum Style {
    Uniform,
    UpTo(usize),
    Extremes,
    /// As in the best so far, but for one in this many.
    Kept(usize),
}

impl Search<'_, '_> {
    /// Returns whether it found a smaller input.
    pub(super) fn restart(&mut self, batches: usize) -> Option<bool> {
        let (draws, sizing) = (self.best.draws.clone(), self.sizing.clone());
        let sites = sites_in_order(&draws);
        for batch in 0..batches {
            if batch > 0 && !self.reducer.may_gamble() {
                break;
            }
            let (first, known) = (self.rolls, self.reducer.known_count());
            self.rolls += BATCH;
            let script =
                |index| Some(roll(&draws, &sites, &sizing, &mut Dice::new((first + index) as u64)));
            if self.first_script(BATCH, true, script)?.is_some() {
                return Some(true);
            }
            if self.reducer.known_count() < known + FEW_NEW {
                break;
            }
        }
        Some(false)
    }

    /// Values that fail only together cannot be lowered one by one, so this draws them all small.
    pub(super) fn redraw_small(&mut self) -> Option<()> {
        let (draws, sizing, (units, bytes)) =
            (self.best.draws.clone(), self.sizing.clone(), size(&self.best.input));
        let tries = if bytes > 2 * units && draws.len() <= MOST_SCRIPTED { 2 * BATCH } else { 0 };
        let small = |index| {
            let mut dice = Dice::new(index as u64);
            let cap = 2 + dice.below(8);
            let redrawn = |&draw: &Draw| match draw {
                _ if sizing.contains_key(&draw.site) || draw.highest == FRACTION => draw,
                _ => Draw { value: dice.below(cap) as u64, ..draw },
            };
            Some(super::script(draws.iter().map(redrawn).collect()))
        };
        self.first_script(tries, false, small).map(drop)
    }
}

fn roll(
    best: &[Draw],
    sites: &[Vec<usize>],
    sizing: &BTreeMap<u64, u64>,
    dice: &mut Dice,
) -> Script {
    // Either the counts stay near the best's, or all are new.
    let near = dice.below(2) == 0 && best.len() < 4 * MOST_SCRIPTED;
    let (cap, all_uniform) = ([1, 2, 3, 4, 6, 9, 14][dice.below(7)], dice.below(3) == 0);
    let mut draws = Vec::new();
    for places in sites {
        let Draw { site, highest, .. } = best[places[0]];
        let step = sizing.get(&site).copied().unwrap_or(1);
        // A count far above the best's would only make a larger input.
        let cap = places
            .iter()
            .map(|&place| {
                (best[place].value / step).min(cap as u64) as usize
                    + usize::from(dice.below(3) == 0)
            })
            .max()
            .unwrap_or(cap);
        let style = match dice.below(8) {
            _ if sizing.contains_key(&site) => {
                if near {
                    Style::Kept(usize::MAX)
                } else {
                    Style::UpTo(cap)
                }
            }
            _ if all_uniform || highest == FRACTION => Style::Uniform,
            0 | 1 => Style::UpTo(1 + dice.below(4)),
            2 => Style::Extremes,
            3..6 if near => Style::Kept(2 + dice.below(6)),
            _ => Style::Uniform,
        };
        for turn in 0..MOST_SCRIPTED.min(2 * places.len() + 24) {
            let old = places.get(turn).map(|&place| best[place].value);
            let value = match (style, old) {
                (Style::Kept(times), Some(old)) if dice.below(times) > 0 => old,
                (Style::Kept(usize::MAX), _) => dice.below(cap + 1) as u64 * step,
                (Style::UpTo(most), _) => {
                    dice.below((most as u64).min((highest / step).max(1)) as usize + 1) as u64
                        * step
                }

                (Style::Extremes, _) => [0, WRAPS - 1][dice.below(2)],
                _ => dice.word() | WRAPS,
            };
            draws.push((turn < places.len(), Draw { site, value, highest }));
        }
    }
    if near {
        let steps = (0..draws.len())
            .filter(|&it| draws[it].0)
            .filter_map(|it| Some((it, *sizing.get(&draws[it].1.site)?)));
        let counts = Vec::from_iter(steps);
        let lowerable =
            Vec::from_iter(counts.iter().copied().filter(|&(it, step)| draws[it].1.value >= step));
        let down = dice.pick(&lowerable).copied();
        let up = dice.pick(&counts).copied().filter(|&up| Some(up) != down && dice.below(4) == 0);
        down.into_iter().for_each(|(count, step)| draws[count].1.value -= step);
        up.into_iter().for_each(|(count, step)| {
            draws[count].1.value = draws[count].1.value.saturating_add(step)
        });
    }
    let draws = draws.into_iter().map(|(_, draw)| draw).collect();
    Script { draws, zeros: 0, lean: 0, seed: dice.word(), most_draws: 2 * best.len() as u64 + 2000 }
}
