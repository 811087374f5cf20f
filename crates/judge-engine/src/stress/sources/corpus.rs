//! The inputs that are worth varying: the samples, and each on which the solution did something new.

use super::variation::Material;
use crate::search::{End, Pass, Trial};
use crate::stress::Hints;
use judge_base::dice::Dice;
use judge_spec::Spec;
use std::collections::HashSet;

/// Most bugs show within this many cases, or in the large ones that follow, and need no counters.
const UNTRACED_CASES: u64 = 300;
/// After this many traces with nothing new, few inputs get one.
const MOST_IDLE_TRACES: u32 = 200;
const MOST_BYTES: usize = 2000;
/// A variation that the spec rejects is made anew, up to this often.
const MOST_TRIES: usize = 8;

struct Entry {
    input: Vec<u8>,
    operands: Vec<[Vec<u8>; 2]>,
}

pub struct Corpus<'a> {
    spec: &'a Spec,
    hints: &'a Hints,
    entries: Vec<Entry>,
    features: HashSet<(u32, u32)>,
    heard: u64,
    idle_traces: u32,
}

impl<'a> Corpus<'a> {
    pub fn new(spec: &'a Spec, hints: &'a Hints) -> Corpus<'a> {
        let samples = hints.samples.iter().filter(|it| it.len() <= MOST_BYTES);
        let entries = samples.map(|it| Entry { input: it.clone(), operands: Vec::new() }).collect();
        Corpus { spec, hints, entries, features: HashSet::new(), heard: 0, idle_traces: 0 }
    }

    pub fn is_varied(number: u64) -> bool {
        number.is_multiple_of(3)
    }

    pub fn wants_trace(&self, number: u64, input: &[u8]) -> bool {
        let is_due = match self.idle_traces < MOST_IDLE_TRACES {
            true => Corpus::is_varied(number) || number.is_multiple_of(4),
            false => number.is_multiple_of(24) || number.is_multiple_of(100),
        };
        self.heard >= UNTRACED_CASES && input.len() <= MOST_BYTES && is_due
    }

    pub fn hear(&mut self, trial: &Trial) {
        self.heard += 1;
        let End::Passed(Pass { input, trace: Some(trace), .. }) = &trial.end else { return };
        let known = self.features.len();
        self.features.extend(trace.features());
        self.idle_traces += 1;
        if self.features.len() > known {
            self.entries.push(Entry { input: input.to_vec(), operands: trace.operands.clone() });
            self.idle_traces = 0;
        }
    }

    /// The latest entries are the furthest into the code, so they are the likeliest.
    pub fn variation(&self, dice: &mut Dice) -> Option<Vec<u8>> {
        let among = if dice.one_in(2) { self.entries.len() } else { 4 };
        let entry = dice.pick(&self.entries[self.entries.len().saturating_sub(among)..])?;
        let material = Material { hints: self.hints, operands: &entry.operands };
        (0..MOST_TRIES)
            .map(|_| material.varied(&entry.input, dice))
            .find(|it| *it != entry.input && self.spec.admits(it))
    }
}
