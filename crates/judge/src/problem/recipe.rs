//! All that a generator needs to make one input.

use super::manifest::{Manifest, Test, check_setting};
use crate::show;
use anyhow::{Context, Result};
use generators::Settings;
use reference::Ranges;

#[derive(Clone)]
pub struct Recipe {
    pub seed: u64,
    pub shape: Option<String>,
    pub settings: Settings,
}

impl Recipe {
    fn assignments(&self) -> impl Iterator<Item = String> {
        self.settings.iter().map(|(name, value)| format!("{name}={value}"))
    }

    /// What a generator program is called with.
    pub fn arguments(&self) -> Vec<String> {
        let words = [self.seed.to_string()].into_iter().chain(self.shape.clone());
        words.chain(self.assignments()).collect()
    }

    /// The flags for `judge gen`.
    pub fn flags(&self) -> Vec<String> {
        let shape = self.shape.iter().map(|shape| ("--shape", shape.clone()));
        let flags = shape.chain([("--seed", self.seed.to_string())]);
        let flags = flags.chain(self.assignments().map(|assignment| ("--set", assignment)));
        flags.flat_map(|(flag, value)| [flag.to_string(), value]).collect()
    }
}

impl Manifest {
    /// A parameter is as `set`, else as the shape prefers, else its default, else at its limit.
    pub fn recipe(
        &self,
        (shape, seed): (Option<&str>, u64),
        set: &Settings,
        defaults: &Settings,
        limits: &Ranges,
    ) -> Result<Recipe> {
        let shapes = self.shapes();
        let named = |name| {
            let unknown = || show::unknown("shape", name, shapes.iter().map(|it| it.name.as_str()));
            shapes.iter().find(|shape| shape.name == name).with_context(unknown)
        };
        let shape = shape.map(named).transpose()?.or(shapes.first());
        set.iter().try_for_each(|(name, &value)| check_setting(name, value, limits))?;
        let preferred = |name: &str| Some(shape?.prefers.filter(|it| it.0 == name)?.1);
        let settings = limits.iter().map(|(name, limit)| {
            let value = set.get(name).copied().or(preferred(name)).or(defaults.get(name).copied());
            (name.clone(), value.unwrap_or(i64::MAX).clamp(*limit.start(), *limit.end()))
        });
        Ok(Recipe { seed, shape: shape.map(|it| it.name.clone()), settings: settings.collect() })
    }

    pub fn recipe_of(&self, test: &Test) -> Result<Recipe> {
        let limits = self.limits_of(self.subtask_of(test)?);
        self.recipe((test.shape.as_deref(), test.seed), &test.set, &Settings::new(), &limits)
    }
}
