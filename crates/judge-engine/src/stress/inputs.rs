//! Gets inputs out of a generator, and the draws behind one.

use super::{Counterexample, Provenance, StressTest};
use anyhow::Result;
use judge_base::events;
use judge_model::{Drawn, Generator, HookedGenerator, Recipe, Script, Unreached};
use judge_shrink::draws;
use std::time::{Duration, Instant};

/// With more draws than this, logging them would slow the search.
const MOST_SUPPLIED: usize = 300_000;
/// A case that is still small, but has enough in it to tell two seeds apart.
const SAMPLE_CASE: u64 = 59;

pub struct Inputs<'a> {
    generator: &'a dyn Generator,
    /// Set if it does not follow its seed. The judge then supplies its draws, so that every case
    /// differs and can be made again.
    driven: Option<&'a dyn HookedGenerator>,
}

/// What shrinking a generator's draws starts from.
pub struct Replay<'a> {
    hooked: &'a dyn HookedGenerator,
    recipe: Recipe,
    patience: Duration,
    pub start: Drawn,
}

impl<'a> StressTest<'a> {
    pub(super) fn inputs(&self) -> Result<Inputs<'a>> {
        let (generator, sample) =
            (self.problem.generator()?, self.schedule.recipe(self.seed, SAMPLE_CASE));
        let print = |step: u64| {
            generator
                .generate(&Recipe { seed: sample.seed.wrapping_add(step), ..sample.clone() })
                .ok()
        };
        let strays = || {
            let first = print(0)?;
            let is_stuck = (1..4).all(|step| print(step).as_ref() == Some(&first));
            let driven = (is_stuck || print(0)? != first).then(|| generator.hooked().ok())??;
            let draws = driven.draw(&sample, None, None).ok()?.draws;
            ((1..MOST_SUPPLIED).contains(&draws.len()) && !draws::repeats_itself(&draws))
                .then_some(())?;
            if is_stuck {
                events::note(
                    "the generator printed the same input for several seeds, so judge supplies its draws",
                );
            }
            Some(driven)
        };
        Ok(Inputs { generator, driven: (!generator.is_trusted()).then(strays).flatten() })
    }

    pub(super) fn replay(&self, found: &Counterexample) -> Result<Replay<'a>, Unreached> {
        let generator = self.problem.generator.as_deref().ok_or("there is none")?;
        let hooked = generator.hooked()?;
        let (recipe, drawn) = match &found.provenance {
            Provenance::Generated { recipe, drawn, .. } => (recipe.clone(), drawn.clone()),
            _ => (self.schedule.recipe(self.seed, SAMPLE_CASE), None),
        };
        let fails = |_| "it fails with the hooks".to_string();
        let start = drawn.map_or_else(|| hooked.draw(&recipe, None, None).map_err(fails), Ok)?;
        let alone = || generator.generate(&recipe).ok();
        if start.input != found.finding.case.input {
            let printed = alone();
            if printed.as_ref() != Some(&start.input)
                && printed == alone()
                && Some(hooked.draw(&recipe, None, None).map_err(fails)?.input) != alone()
            {
                return Err("it prints something else with the hooks".to_string());
            }
        }
        if start.draws.is_empty() {
            return Err("it draws from no source that judge knows".to_string());
        }
        if draws::repeats_itself(&start.draws) {
            return Err("it draws the same numbers twice, and may rely on that".to_string());
        }
        let began = Instant::now();
        if hooked
            .draw(&recipe, Some(&draws::script(start.draws.clone())), None)
            .map_err(fails)?
            .input
            != start.input
        {
            return Err("it also draws from a source that judge does not know".to_string());
        }
        Ok(Replay {
            hooked,
            recipe,
            patience: (5 * began.elapsed()).max(Duration::from_millis(250)),
            start,
        })
    }
}

impl Inputs<'_> {
    /// With the draws, if the judge supplied them.
    pub fn generate(&self, recipe: &Recipe) -> Result<(Vec<u8>, Option<Drawn>)> {
        let script = Script {
            seed: recipe.seed << 20,
            most_draws: 10 * MOST_SUPPLIED as u64,
            ..Script::default()
        };
        match self.driven.and_then(|driven| driven.draw(recipe, Some(&script), None).ok()) {
            Some(drawn) => Ok((drawn.input.clone(), Some(drawn))),
            None => Ok((self.generator.generate(recipe)?, None)),
        }
    }
}

impl Replay<'_> {
    pub fn play(&self, script: &Script) -> Option<Drawn> {
        self.hooked.draw(&self.recipe, Some(script), Some(self.patience)).ok()
    }
}
