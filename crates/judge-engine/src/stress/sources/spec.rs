//! Inputs drawn from a spec. Each case picks its own size and its own largest value, or varies an earlier one.

use super::corpus::Corpus;
use super::large::Large;
use crate::search::{Input, Provenance, Source, Standing, Trial, Turn};
use crate::stress::StressTest;
use anyhow::Result;
use judge_base::dice::Dice;
use judge_model::ranges_of;
use judge_spec::{Sizes, Spec, Style};

/// The first cases grow from the least size up, so that a plain bug is met on a tiny input.
const GROWING_CASES: u64 = 60;
pub struct FromSpec<'a> {
    stress: &'a StressTest<'a>,
    spec: &'a Spec,
    large: Large<'a>,
    corpus: Corpus<'a>,
}

impl<'a> FromSpec<'a> {
    pub fn new(stress: &'a StressTest<'a>, spec: &'a Spec) -> Result<FromSpec<'a>> {
        // Rules that cannot be met are told at once, by their line.
        let usual = Style::shape(Style::SHAPES[0].0).expect("it is one of the shapes");
        spec.draw(&usual, stress.seed)?;
        Ok(FromSpec {
            stress,
            spec,
            large: Large::new(stress, spec),
            corpus: Corpus::new(spec, &stress.hints),
        })
    }
}

impl Source for FromSpec<'_> {
    fn input(&self, Turn { is_large, number }: Turn) -> Result<Option<Input>> {
        let mut dice = self.stress.dice(number);
        if is_large {
            let (input, classic) = self.large.input(number, Dice::new(!dice.word()))?;
            let provenance = Provenance::Drawn { classic };
            return Ok(Some(Input {
                provenance,
                ..self.stress.drawn(self.spec, input, Standing::Drawn)
            }));
        }
        let varied = (number >= GROWING_CASES && Corpus::is_varied(number))
            .then(|| self.corpus.variation(&mut dice));
        let input =
            varied.flatten().or_else(|| self.stress.small_input(self.spec, number, &mut dice));
        let wants_trace =
            |input: &[u8]| self.stress.builds.is_some() && self.corpus.wants_trace(number, input);
        Ok(input.map(|input| Input {
            wants_trace: wants_trace(&input),
            ..self.stress.drawn(self.spec, input, Standing::Drawn)
        }))
    }

    fn large_cases(&self) -> u64 {
        self.large.count()
    }

    fn hear(&mut self, trial: &Trial) {
        self.corpus.hear(trial);
    }
}

impl StressTest<'_> {
    pub(super) fn dice(&self, number: u64) -> Dice {
        Dice::new(Dice::new(self.seed).word().wrapping_add(number))
    }

    pub(in crate::stress) fn style(&self, sizes: Sizes) -> Style {
        let mut style = Style::search(sizes);
        style.constants.clone_from(&self.hints.constants);
        style
    }

    /// `None` if the rules cannot be met in the style that the dice pick.
    pub(super) fn small_input(&self, spec: &Spec, number: u64, dice: &mut Dice) -> Option<Vec<u8>> {
        let most = match dice.below(64) {
            _ if number < GROWING_CASES => 2 + number / 8,
            0..44 => 10,
            44..56 => 30,
            _ if self.is_in_debug => 60,
            56..62 => 300,
            _ => 5000,
        };
        let size = dice.between((most / 8).max(1).into(), most.into()) as u64;
        let mut style = self.style(Sizes::About(size));
        // Some programs take time by value, and may get through few cases.
        let choices = if number < GROWING_CASES { 7 } else { 11 };
        style.largest_value = [12, 12, 12, 60, 1000, 100_000].get(dice.below(choices)).copied();
        spec.draw(&style, dice.word()).ok()
    }

    pub(super) fn drawn(&self, spec: &Spec, input: Vec<u8>, standing: Standing) -> Input {
        let ranges = spec.spans(&input).map(ranges_of).unwrap_or_default();
        let reached = ranges.into_iter().map(|(name, range)| (name, *range.end())).collect();
        Input {
            reached,
            ..Input::new(self.new_case(input), standing, Provenance::Drawn { classic: None })
        }
    }
}
