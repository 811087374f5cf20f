//! Gets inputs out of a generator, and the draws behind one.

use super::{Counterexample, Provenance, StressTest};
use anyhow::Result;
use judge_base::{events, files};
use judge_model::{Drawn, HookedGenerator, Problem, Recipe, Script, Unreached};
use judge_shrink::draws;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// With more draws than this, logging them would slow the search.
const MOST_SUPPLIED: usize = 300_000;
/// A case that is still small, but has enough in it to tell two seeds apart.
const SAMPLE_CASE: u64 = 59;
/// Seeds that are far apart, as near ones start testlib on almost the same numbers.
const OTHER_SEEDS: [u64; 5] = [7, 3_141, 926_535, 89_793_238, 462_643_383];

pub struct Inputs<'a> {
    stress: &'a StressTest<'a>,
    /// Set if the generator does not follow its seed. The judge then supplies its draws, so that
    /// every case differs and can be made again.
    driven: Option<&'a dyn HookedGenerator>,
    /// Set, on first use, if its draws can be leant to the ends of their ranges.
    leanable: OnceLock<Option<&'a dyn HookedGenerator>>,
}

/// What shrinking a generator's draws starts from.
pub struct Replay<'a> {
    hooked: &'a dyn HookedGenerator,
    recipe: Recipe,
    patience: Duration,
    pub start: Drawn,
}

/// As it would be read back from a saved case.
fn printed(problem: &Problem, recipe: &Recipe) -> Result<Vec<u8>> {
    problem.generator()?.generate(recipe).map(files::as_text)
}

impl<'a> StressTest<'a> {
    pub(super) fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>> {
        self.quickly(|problem| printed(problem, recipe), |_| true)
    }

    /// The hooked build is the same with shortcuts or without, so only one is made.
    fn hooked(&self) -> Result<&'a dyn HookedGenerator, Unreached> {
        self.shortcuts
            .offered()
            .unwrap_or(self.plain)
            .problem
            .generator
            .as_deref()
            .ok_or("there is none")?
            .hooked()
    }

    pub(super) fn inputs(&'a self) -> Result<Inputs<'a>> {
        let is_trusted = self.plain.problem.generator()?.is_trusted();
        let driven = if is_trusted { None } else { self.driven_generator() };
        Ok(Inputs { stress: self, driven, leanable: OnceLock::new() })
    }

    /// A generator that fails on the sample is left as it is: the search meets that failure too.
    fn driven_generator(&self) -> Option<&'a dyn HookedGenerator> {
        let sample = self.schedule.recipe(self.seed, SAMPLE_CASE);
        let plain = || printed(self.plain.problem, &sample).ok();
        let first = plain()?;
        let is_repeatable = plain()? == first;
        if is_repeatable && self.generate(&sample).ok()? != first && plain()? == first {
            self.shortcuts.drop_all();
        }
        let same_with = |&seed: &u64| {
            self.generate(&Recipe { seed, ..sample.clone() }).is_ok_and(|it| it == first)
        };
        let is_stuck = is_repeatable && OTHER_SEEDS.iter().all(same_with);
        let driven = (is_stuck || !is_repeatable).then(|| self.hooked().ok())??;
        let drawn = driven.draw(&sample, None, None).ok()?;
        // A seeded generator with few outputs may print one of them six times.
        let follows_seed = |&seed: &u64| {
            driven
                .draw(&Recipe { seed, ..sample.clone() }, None, None)
                .is_ok_and(|other| other.draws != drawn.draws)
        };
        if !(1..MOST_SUPPLIED).contains(&drawn.draws.len()) || draws::repeats_itself(&drawn) {
            return None;
        }
        if is_stuck && !OTHER_SEEDS.iter().any(follows_seed) {
            events::note(
                "the generator printed the same input for several seeds, so judge supplies its draws",
            );
        }
        Some(driven)
    }

    pub(super) fn replay(&self, found: &Counterexample) -> Result<Replay<'a>, Unreached> {
        let hooked = self.hooked()?;
        let (recipe, drawn) = match &found.provenance {
            Provenance::Generated { recipe, drawn, .. } => (recipe.clone(), drawn.clone()),
            _ => (self.schedule.recipe(self.seed, SAMPLE_CASE), None),
        };
        let draw = |script| {
            hooked.draw(&recipe, script, None).map_err(|_| "it fails with the hooks".to_string())
        };
        let start = drawn.map_or_else(|| draw(None), Ok)?;
        let alone = || self.generate(&recipe).ok();
        if start.input != found.finding.case.input {
            let printed = alone();
            if printed.as_ref() != Some(&start.input)
                && printed == alone()
                && Some(draw(None)?.input) != alone()
            {
                return Err("it prints something else with the hooks".to_string());
            }
        }
        let unknown = hooked.unhooked_source().unwrap_or("a source that judge does not know");
        if start.draws.is_empty() {
            return Err(match hooked.unhooked_source() {
                Some(source) => format!("it draws from {source}"),
                None => "it draws from no source that judge knows".to_string(),
            });
        }
        if draws::repeats_itself(&start) {
            return Err("it draws the same numbers twice, and may rely on that".to_string());
        }
        let (script, began) = (draws::script(start.draws.clone()), Instant::now());
        if draw(Some(&script))?.input != start.input {
            return Err(format!("it also draws from {unknown}"));
        }
        let patience = (5 * began.elapsed()).max(Duration::from_millis(250));
        Ok(Replay { hooked, recipe, patience, start })
    }
}

/// Uniform draws never meet the end of a wide range, so past the first cases some lean to the ends.
pub fn is_leaning(case: u64) -> bool {
    case > 100 && case % 16 == 5
}

impl Inputs<'_> {
    /// `None` if the draws are out of reach, or the generator fails on these.
    pub fn leaning(&self, recipe: &Recipe) -> Option<Drawn> {
        let find = || {
            let hooked = self.stress.hooked().ok()?;
            let drawn = hooked.draw(recipe, None, None).ok()?;
            ((1..MOST_SUPPLIED / 10).contains(&drawn.draws.len()) && !draws::repeats_itself(&drawn))
                .then_some(hooked)
        };
        let lean = [2, 8, 14][(recipe.seed / 16 % 3) as usize];
        let script = Script {
            seed: recipe.seed << 20,
            most_draws: MOST_SUPPLIED as u64,
            lean,
            ..Script::default()
        };
        let drawn = self.leanable.get_or_init(find).as_ref()?.draw(
            recipe,
            Some(&script),
            Some(Duration::from_secs(1)),
        );
        drawn.ok().filter(|it| !it.rewinds)
    }

    /// With the draws, if the judge supplied them. Where that fails, the generator runs alone.
    pub fn generate(&self, recipe: &Recipe) -> Result<(Vec<u8>, Option<Drawn>)> {
        let script = Script {
            seed: recipe.seed << 20,
            most_draws: 10 * MOST_SUPPLIED as u64,
            ..Script::default()
        };
        match self.driven.and_then(|driven| driven.draw(recipe, Some(&script), None).ok()) {
            Some(drawn) => Ok((drawn.input.clone(), Some(drawn))),
            None => Ok((self.stress.generate(recipe)?, None)),
        }
    }
}

impl Replay<'_> {
    /// `None` if the generator fails on these draws, or starts to repeat them.
    pub fn play(&self, script: &Script) -> Option<Drawn> {
        let drawn = self.hooked.draw(&self.recipe, Some(script), Some(self.patience));
        drawn.ok().filter(|drawn| !drawn.rewinds)
    }

    /// Why some of the draws are out of reach, if they are.
    pub fn gap(&self) -> Option<Unreached> {
        self.hooked.unhooked_source().map(|source| format!("it also draws from {source}"))
    }
}
