//! Inputs that a generator prints.

use crate::search::{Input, Provenance, Source, Standing, Turn};
use crate::stress::StressTest;
use crate::stress::generating::{MOST_SUPPLIED, is_steerable};
use anyhow::{Context, Result, bail};
use judge_base::workers;
use judge_model::{Drawn, HookedGenerator, Recipe, Script};
use std::sync::OnceLock;
use std::time::Duration;

const LARGE_CASES: u64 = 48;

pub struct FromGenerator<'a> {
    stress: &'a StressTest<'a>,
    /// Set if the generator does not follow its seed. The judge then supplies its draws, so that
    /// every case differs and can be made again.
    driven: Option<&'a dyn HookedGenerator>,
    /// Set, on first use, if its draws can be leant to the ends of their ranges.
    leanable: OnceLock<Option<&'a dyn HookedGenerator>>,
}

/// Uniform draws never meet the end of a wide range, so past the first cases some lean to the ends.
fn is_leaning(case: u64) -> bool {
    case > 100 && case % 16 == 5
}

impl<'a> FromGenerator<'a> {
    /// `time` is that of the search.
    pub fn new(stress: &'a StressTest<'a>, time: Option<Duration>) -> Result<FromGenerator<'a>> {
        let is_trusted = stress.plain.problem.generator()?.is_trusted();
        let driven = if is_trusted { None } else { stress.driven_generator(time) };
        Ok(FromGenerator { stress, driven, leanable: OnceLock::new() })
    }

    /// `None` if the draws are out of reach, or the generator fails on these.
    fn leaning(&self, recipe: &Recipe) -> Option<Drawn> {
        let find = || {
            let hooked = self.stress.hooked().ok()?;
            let drawn = hooked.draw(&self.stress.sample_recipe(), None, None).ok()?;
            is_steerable(&drawn, MOST_SUPPLIED / 10).then_some(hooked)
        };
        let lean = [2, 8, 14][(recipe.seed / 16 % 3) as usize];
        let most_draws = MOST_SUPPLIED as u64;
        let script = Script { seed: recipe.seed << 20, most_draws, lean, ..Script::default() };
        let hooked = self.leanable.get_or_init(find).as_ref()?;
        hooked
            .draw(recipe, Some(&script), Some(Duration::from_secs(5)))
            .ok()
            .filter(|it| !it.rewinds)
    }

    /// `None` if it follows its seed, or fails on the judge's draws. It then runs alone.
    fn supplied(&self, recipe: &Recipe) -> Option<Drawn> {
        let most_draws = 10 * MOST_SUPPLIED as u64;
        let script = Script { seed: recipe.seed << 20, most_draws, ..Script::default() };
        self.driven?.draw(recipe, Some(&script), None).ok()
    }

    fn valid_input(&self, recipe: Recipe, leans: bool) -> Result<Input> {
        let leaning = leans.then(|| self.leaning(&recipe)).flatten();
        let drawn = leaning.or_else(|| self.supplied(&recipe));
        let make = || {
            let input = match &drawn {
                Some(drawn) => drawn.input.clone(),
                None => self.stress.generate(&recipe)?,
            };
            if let Some(cause) = self.stress.objection(&input)? {
                bail!("the validator rejects the generator's input: {cause}");
            }
            Ok(self.stress.new_case(input))
        };
        let case = make().with_context(|| self.stress.named(&recipe))?;
        let reached = recipe.settings.clone();
        let provenance = Provenance::Generated { recipe, drawn };
        Ok(Input { reached, ..Input::new(case, Standing::Vouched, provenance) })
    }
}

impl Source for FromGenerator<'_> {
    fn input(&self, Turn { is_large, number }: Turn) -> Result<Option<Input>> {
        let (schedule, seed) = (self.stress.schedule(), self.stress.seed);
        if !is_large {
            return self.valid_input(schedule.recipe(seed, number), is_leaning(number)).map(Some);
        }
        // The first of ever smaller recipes to give a valid input is taken.
        let mut made = Ok(None);
        for recipe in schedule.large_recipes(seed, number) {
            made = self.valid_input(recipe, false).map(Some);
            if made.is_ok() || workers::must_stop() {
                break;
            }
        }
        made
    }

    /// Only a fast solver could answer them.
    fn large_cases(&self) -> u64 {
        if self.stress.has_trusted_solver() { LARGE_CASES } else { 0 }
    }
}
