//! `problem.toml`: its keys, and the mistakes that can be told from the file alone.

use super::BuiltIn;
use crate::{located, parse_toml};
use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_base::text;
use judge_model::{Parameters, Ranges, Recipe, Settings, Shape, StressSizes, Verdict};
use judge_model::{check_memory, check_seconds, check_setting, check_tolerance, limit_on};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use toml::Spanned;

/// A vector, because serde would let an array of two ignore a third number.
type Bounds = BTreeMap<String, Spanned<Vec<i64>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: i64,
    pub title: String,
    builtin: Option<Spanned<String>>,
    #[serde(skip)]
    pub built_in: Option<&'static dyn BuiltIn>,
    pub time_limit: Spanned<f64>,
    pub memory_limit: Spanned<u64>,
    pub tolerance: Option<Spanned<f64>>,
    #[serde(default)]
    pub ignore_case: bool,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    #[serde(default)]
    pub programs: Programs,
    #[serde(default)]
    limits: Bounds,
    #[serde(default)]
    pub generator: Generator,
    pub stress: Option<Spanned<StressSizes>>,
    #[serde(default)]
    pub subtasks: Vec<Spanned<Subtask>>,
    #[serde(default)]
    pub tests: Vec<Spanned<Test>>,
    #[serde(default)]
    pub solutions: Vec<Spanned<Solution>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Programs {
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub naive: Option<PathBuf>,
    pub solver: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generator {
    #[serde(default)]
    shapes: Vec<String>,
    defaults: Option<Spanned<Settings>>,
    /// Whether parameters are passed as `-n=5`.
    pub dashes: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subtask {
    pub name: String,
    pub score: u32,
    #[serde(default)]
    limits: Bounds,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: String,
    pub shape: Option<String>,
    pub seed: u64,
    #[serde(default)]
    pub set: Settings,
    pub subtask: Option<String>,
    pub hash: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    pub file: PathBuf,
    pub verdict: Verdict,
    pub score: f64,
    #[serde(default)]
    pub flags: Vec<String>,
}

impl Manifest {
    pub fn parse(text: &str, built_ins: &[&'static dyn BuiltIn]) -> Result<Manifest> {
        let mut manifest: Manifest = parse_toml(text)?;
        if let Some(name) = &manifest.builtin {
            let unknown = || {
                text::unknown(
                    "built-in problem",
                    name.get_ref(),
                    built_ins.iter().map(|it| it.name()),
                )
            };
            let found = built_ins.iter().find(|it| it.name() == name.get_ref());
            manifest.built_in = Some(*found.ok_or_else(|| located(text, name.span(), &unknown()))?);
        }
        if manifest.subtasks.is_empty() {
            let all = Subtask { name: "all".to_string(), score: 100, limits: Bounds::new() };
            manifest.subtasks.push(Spanned::new(0..0, all));
        }
        manifest.verify(&|span, result| result.map_err(|cause| located(text, span, &cause)))?;
        Ok(manifest)
    }

    pub fn limits(&self) -> Ranges {
        ranges(&self.limits)
    }

    /// The problem's limits, narrowed by the subtask's.
    pub fn limits_of(&self, subtask: usize) -> Ranges {
        let mut limits = self.limits();
        limits.extend(ranges(&self.subtasks[subtask].get_ref().limits));
        limits
    }

    pub fn parameters(&self) -> Parameters {
        let own = |name: &String| Shape { name: name.clone(), about: "", prefers: None };
        Parameters {
            limits: self.limits(),
            defaults: self.generator.defaults.clone().map(Spanned::into_inner).unwrap_or_default(),
            shapes: match self.built_in.filter(|_| self.programs.generator.is_none()) {
                Some(built_in) => built_in.shapes(),
                None => self.generator.shapes.iter().map(own).collect(),
            },
            stress: self.stress.clone().map(Spanned::into_inner),
            leaves_unset_free: false,
        }
    }

    /// What a test does not set is at its subtask's limit.
    pub fn recipe_of(&self, test: &Test) -> Result<Recipe> {
        let limits = self.limits_of(self.subtask_of(test)?);
        Parameters { limits, defaults: Settings::new(), ..self.parameters() }.recipe(
            test.shape.as_deref(),
            test.seed,
            &test.set,
        )
    }

    /// A test that names no subtask is in the last.
    pub fn subtask_of(&self, test: &Test) -> Result<usize> {
        let names = || self.subtasks.iter().map(|subtask| subtask.get_ref().name.as_str());
        let Some(name) = &test.subtask else { return Ok(self.subtasks.len() - 1) };
        names()
            .position(|other| other == name)
            .with_context(|| text::unknown("subtask", name, names()))
    }

    fn verify(&self, at: &dyn Fn(Range<usize>, Result<()>) -> Result<()>) -> Result<()> {
        at(self.time_limit.span(), check_seconds(*self.time_limit.get_ref()))?;
        at(self.memory_limit.span(), check_memory(*self.memory_limit.get_ref()))?;
        if let Some(tolerance) = &self.tolerance {
            at(tolerance.span(), check_tolerance(*tolerance.get_ref()))?;
        }
        let own_bounds = self.subtasks.iter().flat_map(|subtask| &subtask.get_ref().limits);
        for (name, bounds) in self.limits.iter().chain(own_bounds.clone()) {
            if !matches!(bounds.get_ref()[..], [low, high] if low <= high) {
                at(bounds.span(), Err(anyhow!("the limit on {name} must be [lowest, highest]")))?;
            }
        }
        let limits = self.limits();
        let within = |settings: &Settings| {
            settings.iter().try_for_each(|(name, &value)| check_setting(name, value, &limits))
        };
        for (name, bounds) in own_bounds {
            let mut ends = bounds.get_ref().iter();
            at(bounds.span(), ends.try_for_each(|&end| check_setting(name, end, &limits)))?;
        }
        if let Some(defaults) = &self.generator.defaults {
            at(defaults.span(), within(defaults.get_ref()))?;
        }
        if let Some(stress) = &self.stress {
            let StressSizes { sizes, values, .. } = stress.get_ref();
            let known = values.iter().try_for_each(|name| limit_on(name, &limits).map(drop));
            at(stress.span(), within(sizes).and(known))?;
        }
        let mut names = BTreeSet::new();
        for subtask in &self.subtasks {
            at(subtask.span(), check_new_name(&subtask.get_ref().name, &mut names))?;
        }
        names.clear();
        for test in &self.tests {
            at(test.span(), check_new_name(&test.get_ref().name, &mut names))?;
            at(test.span(), self.recipe_of(test.get_ref()).map(drop))?;
        }
        Ok(())
    }
}

fn ranges(bounds: &Bounds) -> Ranges {
    let range = |ends: &[i64]| ends[0]..=ends[1];
    bounds.iter().map(|(name, ends)| (name.clone(), range(ends.get_ref()))).collect()
}

/// Names become file names.
pub fn check_name(name: &str) -> Result<()> {
    let allowed = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(allowed) {
        bail!(
            "the name {name:?} must start with a letter or digit, and go on with those, - _ or ."
        );
    }
    Ok(())
}

fn check_new_name<'a>(name: &'a str, seen: &mut BTreeSet<&'a str>) -> Result<()> {
    ensure!(seen.insert(name), "the name {name:?} is used twice");
    check_name(name)
}
