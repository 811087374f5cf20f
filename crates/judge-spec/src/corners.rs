//! Rules that push some of a spec's names into a corner, so that a frozen shape gives another kind of input.

use crate::model::{Slot, SlotKind};
use crate::{Range, Spec};
use judge_base::dice::Dice;

fn bound(name: &str, Range { low, high }: Range, dice: &mut Dice) -> String {
    let width = high - low;
    let spare = [0, 1, 9, width.isqrt(), width / 50][dice.below(5)].min(width / 2);
    match dice.below(3) {
        0 => format!("{name} >= {}", high - spare),
        _ => format!("{name} <= {}", low.max(0).min(high) + spare),
    }
}

impl Spec {
    fn corner_of_word(&self, slot: &Slot, dice: &mut Dice) -> Option<String> {
        let SlotKind::Word(word) = &slot.kind else { return None };
        if let Some(choices) = &slot.choices {
            let chosen = self.model.words.get(*dice.pick(choices)? as usize)?;
            let sign = ["=", "!="][dice.below(2)];
            return Some(format!("{} {sign} \"{}\"", slot.name, str::from_utf8(chosen).ok()?));
        }
        let letters = word
            .letters
            .get(..2)
            .filter(|it| word.letters.len() > 2 && it.iter().all(u8::is_ascii_alphanumeric))?;
        Some(format!("{} in [{}]", slot.name, str::from_utf8(letters).ok()?))
    }

    /// One to three rules, which may well conflict. The greatest size is left alone.
    pub fn random_corner(&self, dice: &mut Dice) -> String {
        let limits = self.limits();
        let sizes = limits.iter().filter(|(name, _)| self.is_size(name));
        let greatest = sizes.rev().max_by_key(|(_, range)| range.high).map(|(name, _)| name);
        let free =
            limits.iter().filter(|(name, range)| Some(*name) != greatest && range.size() > 1);
        let mut rules = Vec::from_iter(free.map(|(name, range)| bound(name, *range, dice)));
        rules.extend(self.model.slots.iter().filter_map(|slot| self.corner_of_word(slot, dice)));
        dice.shuffle(&mut rules);
        rules.truncate([1, 1, 2, 3][dice.below(4)]);
        rules.sort();
        rules.join("; ")
    }
}
