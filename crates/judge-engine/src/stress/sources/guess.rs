//! Inputs drawn from a guess. Some leave out the rules that most likely hold by chance.

use crate::search::{End, Input, Skip, Source, Standing, Stray, Trial, Turn};
use crate::stress::StressTest;
use crate::stress::pace::Extent;
use anyhow::Result;
use judge_guess::{Guess, priors};

/// The first cases keep every rule.
const TIGHT_CASES: u64 = 24;

pub struct FromGuess<'a> {
    stress: &'a StressTest<'a>,
    guess: &'a Guess,
    /// One for each rule.
    records: Vec<Record>,
    /// That of the surest failure so far. An input with such odds could not give a surer one.
    least_doubt: f64,
}

/// How the inputs that broke a rule have fared.
#[derive(Clone, Default)]
struct Record {
    tried: u32,
    failed: u32,
}

impl Record {
    /// A rule is no coincidence if the programs tend to give up without it.
    fn shows_a_need(&self) -> bool {
        self.failed >= 2 && 4 * self.failed >= self.tried
    }
}

impl<'a> FromGuess<'a> {
    pub fn new(stress: &'a StressTest<'a>, guess: &'a Guess) -> FromGuess<'a> {
        let records = vec![Record::default(); guess.rules().len()];
        FromGuess { stress, guess, records, least_doubt: f64::INFINITY }
    }
}

impl Source for FromGuess<'_> {
    fn input(&self, Turn { number, .. }: Turn) -> Result<Option<Input>> {
        let (rules, mut dice) = (self.guess.rules(), self.stress.dice(number));
        let risk = match dice.below(20) {
            _ if number < TIGHT_CASES => 0.0,
            0..9 => 0.0,
            9..17 => priors::USUAL_RISK,
            _ => priors::HIGHEST_RISK,
        };
        let is_worth = |odds: f64| odds <= risk && odds < self.least_doubt;
        let dropped = Vec::from_iter((0..rules.len()).filter(|&rule| {
            is_worth(rules[rule].odds) && dice.one_in(2) && !self.records[rule].shows_a_need()
        }));
        let loosened = if dropped.is_empty() { None } else { self.guess.without(&dropped) };
        let spec = loosened.as_ref().unwrap_or(&self.guess.tight);
        let Some(input) = self.stress.small_input(spec, number, &mut dice) else { return Ok(None) };
        let doubt = self.guess.doubt(&input);
        let stray = Stray {
            is_corner: doubt.broken.iter().all(|&rule| rules[rule].bars_a_corner()),
            is_tiny: Extent::of(&input).is_tiny(),
            broken: doubt.broken,
            odds: doubt.odds,
        };
        Ok(is_worth(doubt.odds).then(|| self.stress.drawn(spec, input, Standing::Guessed(stray))))
    }

    fn hear(&mut self, trial: &Trial) {
        let Standing::Guessed(stray) = &trial.standing else { return };
        let has_failed = match &trial.end {
            End::Failed(found) => {
                self.least_doubt = self.least_doubt.min(found.doubt);
                true
            }
            End::Skipped(Skip::Invalid, _) => true,
            // Whether the naive solver got a larger input depends on the machine, and later inputs
            // must not.
            _ if !stray.is_tiny => return,
            End::Skipped(skip, _) => matches!(skip, Skip::Crashed | Skip::Mute),
            End::Passed(_) => false,
        };
        for &rule in &stray.broken {
            self.records[rule].tried += 1;
            self.records[rule].failed += u32::from(has_failed);
        }
    }
}
