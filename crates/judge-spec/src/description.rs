//! An input in a line, for one that is too large to read.

use crate::model::SlotKind;
use crate::syntax::Op;
use crate::{Observer, Spec};
use foldhash::HashSet;

/// Up to this many different values are listed, and a word's period is looked for up to this length.
const FEW: usize = 4;
const LONGEST_PERIOD: usize = 16;

/// By slot.
struct Columns {
    /// For a word, its lengths.
    values: Vec<Vec<i128>>,
    longest_words: Vec<Vec<u8>>,
    are_words: Vec<bool>,
}

impl Observer for Columns {
    fn token(&mut self, slot: usize, text: &[u8], value: i128) {
        self.values[slot].push(if self.are_words[slot] { text.len() as i128 } else { value });
        if self.are_words[slot] && text.len() > self.longest_words[slot].len() {
            self.longest_words[slot] = text.to_vec();
        }
    }
}

fn of_numbers(name: &str, values: &[i128]) -> Option<String> {
    let (low, high) = (*values.iter().min()?, *values.iter().max()?);
    let divisor = values.iter().try_fold(0, |all, &it| Op::Gcd.apply(all, it))?;
    let has_order = |holds: fn(i128) -> bool| values.windows(2).all(|it| holds(it[1] - it[0]));
    let list = |values: &[i128]| Vec::from_iter(values.iter().map(i128::to_string)).join(", ");
    let mut kinds = Vec::from_iter(HashSet::from_iter(values.iter().copied()));
    kinds.sort_unstable();
    Some(match () {
        _ if values.len() <= FEW => format!("{name} = {}", list(values)),
        _ if low == high => format!("every {name} = {low}"),
        _ if kinds.len() <= FEW => format!("every {name} in {{{}}}", list(&kinds)),
        _ if divisor > 1 => format!("every {name} a multiple of {divisor}"),
        _ if has_order(|step| step >= 0) => format!("{name} rises from {low} to {high}"),
        _ if has_order(|step| step <= 0) => format!("{name} falls from {high} to {low}"),
        _ => format!("{name} from {low} to {high}"),
    })
}

fn of_words(name: &str, lengths: &[i128], longest: &[u8]) -> Option<String> {
    let lengths = of_numbers(&format!("len({name})"), lengths)?;
    let is_period =
        |&it: &usize| 2 * it < longest.len() && longest[it..] == longest[..longest.len() - it];
    let period = (1..=LONGEST_PERIOD).find(is_period).map(|it| longest[..it].escape_ascii());
    Some(period.map_or(lengths.clone(), |period| format!("{lengths}, {name} repeats \"{period}\"")))
}

impl Spec {
    /// Such as "n = 200000, every a a multiple of 42043". `None` if it has another layout.
    pub fn describe(&self, input: &[u8]) -> Option<String> {
        let slots = &self.model.slots;
        let mut columns = Columns {
            values: vec![Vec::new(); slots.len()],
            longest_words: vec![Vec::new(); slots.len()],
            are_words: slots.iter().map(|it| matches!(it.kind, SlotKind::Word(_))).collect(),
        };
        self.follow(input, &mut columns).ok()?;
        let mut order = Vec::from_iter((0..slots.len()).filter(|&it| slots[it].scale == 0));
        order.sort_by_key(|&it| slots[it].order);
        let part = |slot: usize| match columns.are_words[slot] {
            true => {
                of_words(&slots[slot].name, &columns.values[slot], &columns.longest_words[slot])
            }
            false => of_numbers(&slots[slot].name, &columns.values[slot]),
        };
        Some(Vec::from_iter(order.into_iter().filter_map(part)).join(", "))
    }
}
