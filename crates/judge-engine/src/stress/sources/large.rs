//! A spec's inputs at the full limits: the named shapes and the classics, and then styles of the search.
//!
//! Every other one of those is the *steepest* of a few. A style with one seed is a family of inputs of any
//! size. The solution's counters on three small members show how its work grows, and only the family that
//! promises the most is run at full size.

use crate::stress::StressTest;
use anyhow::Result;
use judge_base::dice::Dice;
use judge_base::{events, workers};
use judge_spec::{Sizes, Spec, Style, classics};
use std::sync::Once;

/// Rules may allow an input that is too large to draw, and then this many tokens have to do.
const FALLBACK_TOKENS: u64 = 1_000_000;
/// Where no size may pass the first, the small cases reach the limits. Below the second, growth tells nothing.
const LEAST_LARGE_SIZE: i128 = 30;
const LEAST_GROWING_SIZE: i128 = 5000;
const FAMILIES: usize = 6;
const PROBED_TOKENS: [u64; 3] = [128, 256, 512];
/// From the last of those to a usual limit.
const DOUBLINGS: i32 = 8;

pub struct Large<'a> {
    stress: &'a StressTest<'a>,
    spec: &'a Spec,
    first: Vec<Style>,
    highest_size: i128,
    warned: Once,
}

/// Shapes and classics take turns, and all have had one at the greatest sizes before any has a second.
fn first_styles(spec: &Spec) -> Vec<Style> {
    let has_graph = spec.model().properties.iter().any(|it| it.kind.is_of_graph());
    let sizes = classics::sizes(spec.model());
    let mut shapes = ["max", "high", "low", "many", "few", "rising", "falling", "star", "path"]
        .into_iter()
        .filter(|it| has_graph || !["star", "path"].contains(it))
        .filter_map(Style::shape);
    let mut styles = Vec::new();
    for (rank, classic) in classics::ALL.iter().filter(|it| it.suits(spec.model())).enumerate() {
        styles.extend(shapes.next().map(|it| (rank, it)));
        styles.extend(
            sizes
                .iter()
                .zip(0..)
                .map(|(&sizes, later)| (rank + 3 * later, Style::of_classic(classic, sizes))),
        );
    }
    styles.extend(shapes.map(|it| (usize::MAX, it)));
    let plain = ["max", "high", "low"].into_iter().filter_map(Style::shape);
    styles.extend(
        plain.flat_map(|shape| {
            Vec::from_iter(sizes[1..].iter().map(|&it| (4, shape.with_sizes(it))))
        }),
    );
    styles.sort_by_key(|it| it.0);
    styles.into_iter().map(|it| it.1).collect()
}

impl<'a> Large<'a> {
    pub fn new(stress: &'a StressTest<'a>, spec: &'a Spec) -> Large<'a> {
        let model = spec.model();
        let sizes = (0..model.slots.len()).filter(|&it| model.slots[it].sizing_depth.is_some());
        let highest_size = sizes.map(|it| model.ranges[it].high).max().unwrap_or(0);
        Large { stress, spec, first: first_styles(spec), highest_size, warned: Once::new() }
    }

    pub fn count(&self) -> u64 {
        if self.highest_size > LEAST_LARGE_SIZE { u64::MAX } else { 8 * self.first.len() as u64 }
    }

    fn any_style(&self, dice: &mut Dice) -> Style {
        let mut all_sizes = classics::sizes(self.spec.model());
        all_sizes.extend([Sizes::Most, Sizes::MostParts, Sizes::About(20_000)]);
        let sizes = all_sizes[dice.below(all_sizes.len())];
        let suited =
            Vec::from_iter(classics::ALL.iter().copied().filter(|it| it.suits(self.spec.model())));
        let mut style = self.stress.style(sizes);
        match (dice.below(4), dice.pick(&suited)) {
            // A rare value is met by trying many.
            (0, _) => style = Style::shape("max").expect("it is a shape").with_sizes(sizes),
            (1, Some(classic)) => style = Style::of_classic(classic, sizes),
            (2, classic) => style.classic = classic.copied(),
            _ => {}
        }
        style
    }

    /// The work that a family promises at full size. A fixed start-up drops out of the differences.
    fn promise(&self, style: &Style, seed: u64) -> Result<f64> {
        let mut works = Vec::new();
        for tokens in PROBED_TOKENS {
            let Ok(input) = self.spec.draw(&style.with_sizes(Sizes::Full(tokens)), seed) else {
                return Ok(0.0);
            };
            works.push(
                self.stress.trace(&self.stress.new_case(input))?.map_or(0.0, |it| it.work() as f64),
            );
        }
        let (earlier, later) = ((works[1] - works[0]).max(1.0), (works[2] - works[1]).max(0.0));
        Ok(works[2] + later * (later / earlier).min(8.0).powi(DOUBLINGS))
    }

    fn later_style(&self, number: u64, dice: &mut Dice) -> Result<(Style, u64)> {
        let may_grow = self.highest_size > LEAST_GROWING_SIZE && self.stress.builds.is_some();
        let mut steepest = (0.0, (self.any_style(dice), dice.word()));
        for _ in (0..FAMILIES).filter(|_| may_grow && number.is_multiple_of(2)) {
            let (style, seed) = (self.any_style(dice), dice.word());
            let promise = self.promise(&style, seed)?;
            if promise > steepest.0 && style.sizes.is_at_the_limits() {
                steepest = (promise, (style, seed));
            }
        }
        Ok(steepest.1)
    }

    /// With what it was drawn, if that has a name.
    pub fn input(&self, number: u64, mut dice: Dice) -> Result<(Vec<u8>, Option<&'static str>)> {
        let (style, seed) = match self.first.get(number as usize) {
            Some(style) => (style.clone(), dice.word()),
            None => self.later_style(number, &mut dice)?,
        };
        let input = self.spec.draw(&style, seed).or_else(|cause| {
            workers::check_interrupt()?;
            let input = self.spec.draw(&style.with_sizes(Sizes::About(FALLBACK_TOKENS)), seed)?;
            self.warned.call_once(|| {
                events::warn(format!("large cases stay below the full limits: {cause}"))
            });
            anyhow::Ok(input)
        })?;
        Ok((input, style.classic.map(|it| it.about)))
    }
}
