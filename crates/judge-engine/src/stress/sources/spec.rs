//! Inputs drawn from a spec. Each case picks its own size and its own largest value.

use crate::search::{Input, Provenance, Source, Standing, Turn};
use crate::stress::StressTest;
use anyhow::Result;
use judge_base::dice::Dice;
use judge_base::{events, workers};
use judge_model::ranges_of;
use judge_spec::{Sizes, Spec, Style};
use std::sync::Once;

/// The first cases grow from the least size up, so that a plain bug is met on a tiny input.
const GROWING_CASES: u64 = 60;
/// Rules may allow an input that is too large to draw, and then this many tokens have to do.
const FALLBACK_TOKENS: u64 = 1_000_000;

pub struct FromSpec<'a> {
    stress: &'a StressTest<'a>,
    spec: &'a Spec,
    warned: Once,
}

impl<'a> FromSpec<'a> {
    pub fn new(stress: &'a StressTest<'a>, spec: &'a Spec) -> Result<FromSpec<'a>> {
        // Rules that cannot be met are told at once, by their line.
        let usual = Style::shape(Style::SHAPES[0].0).expect("it is one of the shapes");
        spec.draw(&usual, stress.seed)?;
        Ok(FromSpec { stress, spec, warned: Once::new() })
    }

    /// The named shapes at full size, and then styles of the search.
    fn large_input(&self, number: u64, seed: u64) -> Result<Vec<u8>> {
        let mut shapes =
            Style::SHAPES.iter().filter(|shape| matches!(shape.2, Sizes::Most | Sizes::MostParts));
        let named = shapes.nth(number as usize).and_then(|shape| Style::shape(shape.0));
        let sizes = if number % 4 == 3 { Sizes::About(20_000) } else { Sizes::Most };
        let style = named.unwrap_or_else(|| self.stress.style(sizes));
        self.spec.draw(&style, seed).or_else(|cause| {
            workers::check_interrupt()?;
            let input = self.spec.draw(&style.with_sizes(Sizes::About(FALLBACK_TOKENS)), seed)?;
            self.warned.call_once(|| {
                events::warn(format!("large cases stay below the full limits: {cause}"))
            });
            Ok(input)
        })
    }
}

impl Source for FromSpec<'_> {
    fn input(&self, Turn { is_large, number }: Turn) -> Result<Option<Input>> {
        let mut dice = self.stress.dice(number);
        let input = match is_large {
            true => Some(self.large_input(number, !dice.word())?),
            false => self.stress.small_input(self.spec, number, &mut dice),
        };
        Ok(input.map(|input| self.stress.drawn(self.spec, input, Standing::Drawn)))
    }

    fn has_large(&self) -> bool {
        true
    }
}

impl StressTest<'_> {
    pub(super) fn dice(&self, number: u64) -> Dice {
        Dice::new(Dice::new(self.seed).word().wrapping_add(number))
    }

    pub(in crate::stress) fn style(&self, sizes: Sizes) -> Style {
        let mut style = Style::search(sizes);
        style.constants.clone_from(&self.constants);
        style
    }

    /// `None` if the rules cannot be met in the style that the dice pick.
    pub(super) fn small_input(&self, spec: &Spec, number: u64, dice: &mut Dice) -> Option<Vec<u8>> {
        let most = match dice.below(64) {
            _ if number < GROWING_CASES => 2 + number / 8,
            0..44 => 10,
            44..56 => 30,
            56..62 => 300,
            _ => 5000,
        };
        let size = dice.between((most / 8).max(1).into(), most.into()) as u64;
        let mut style = self.style(Sizes::About(size));
        style.largest_value = [12, 12, 60, 1000, 100_000].get(dice.below(10)).copied();
        spec.draw(&style, dice.word()).ok()
    }

    pub(super) fn drawn(&self, spec: &Spec, input: Vec<u8>, standing: Standing) -> Input {
        let ranges = spec.spans(&input).map(ranges_of).unwrap_or_default();
        let reached = ranges.into_iter().map(|(name, range)| (name, *range.end())).collect();
        Input { case: self.new_case(input), standing, provenance: Provenance::Drawn, reached }
    }
}
