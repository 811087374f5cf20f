//! Gets an input out of a generator, and the draws behind it.

use super::StressTest;
use crate::search::{Counterexample, Provenance};
use anyhow::Result;
use judge_base::{events, files, workers};
use judge_model::{Drawn, HookedGenerator, Problem, Recipe, Script, Unreached};
use judge_shrink::draws;
use std::time::{Duration, Instant};

/// With more draws than this, logging them would slow the search.
pub const MOST_SUPPLIED: usize = 300_000;
/// A case that is still small, but has enough in it to tell two seeds apart.
const SAMPLE_CASE: u64 = 59;
/// Seeds that are far apart, as near ones start testlib on almost the same numbers.
const OTHER_SEEDS: [u64; 5] = [7, 3_141, 926_535, 89_793_238, 462_643_383];

/// However short the search, a generator gets this long to show how it takes its seed.
const LEAST_PROBE_TIME: Duration = Duration::from_secs(2);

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

/// Whether the judge could supply draws like these.
pub fn is_steerable(drawn: &Drawn, most_draws: usize) -> bool {
    (1..most_draws).contains(&drawn.draws.len()) && !draws::repeats_itself(drawn)
}

impl<'a> StressTest<'a> {
    pub(super) fn named(&self, recipe: &Recipe) -> String {
        let arguments = self.plain.problem.generator.iter().flat_map(|it| it.arguments(recipe));
        format!("with the generator's arguments `{}`", Vec::from_iter(arguments).join(" "))
    }

    pub(super) fn sample_recipe(&self) -> Recipe {
        self.schedule().recipe(self.seed, SAMPLE_CASE)
    }

    pub(super) fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>> {
        self.quickly(|problem| printed(problem, recipe), |_| true)
    }

    /// The hooked build is the same with shortcuts or without, so only one is made.
    pub(super) fn hooked(&self) -> Result<&'a dyn HookedGenerator, Unreached> {
        self.shortcuts
            .offered()
            .unwrap_or(self.plain)
            .problem
            .generator
            .as_deref()
            .ok_or("there is none")?
            .hooked()
    }

    /// The generator with hooks, if it does not follow its seed. One that fails on the sample, or
    /// outlasts the `time` of the search, is left as it is: the search meets that failure too.
    pub(super) fn driven_generator(
        &self,
        time: Option<Duration>,
    ) -> Option<&'a dyn HookedGenerator> {
        let sample = self.sample_recipe();
        let deadline = || time.map(|time| Instant::now() + time.max(LEAST_PROBE_TIME));
        let plain = || workers::until(deadline(), || printed(self.plain.problem, &sample).ok());
        let first = plain()?;
        // A generator with no seed may well print a short input twice.
        let reruns = if first.len() < 32 { 6 } else { 1 };
        let is_repeatable = (0..reruns).all(|_| plain().is_none_or(|it| it == first));
        if is_repeatable && self.generate(&sample).ok()? != first && plain()? == first {
            self.shortcuts.drop_all();
        }
        let same_with = |&seed: &u64| {
            let recipe = Recipe { seed, ..sample.clone() };
            workers::until(deadline(), || self.generate(&recipe)).is_ok_and(|it| it == first)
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
        if !is_steerable(&drawn, MOST_SUPPLIED) {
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
            Provenance::Generated { recipe, drawn } => (recipe.clone(), drawn.clone()),
            _ => (self.sample_recipe(), None),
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
