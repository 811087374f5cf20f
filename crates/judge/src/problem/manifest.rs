//! `problem.toml`: its keys, and the mistakes that can be told from the file alone.

use super::builtin::{BUILTINS, Builtin, ShapeInfo, builtin};
use crate::contestant::Verdict;
use crate::show;
use anyhow::{Context, Result, anyhow, bail, ensure};
use generators::Settings;
use reference::Ranges;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use toml::Spanned;

/// The only format so far.
const FORMAT: i64 = 1;

/// A vector, because serde would let an array of two ignore a third number.
type Bounds = BTreeMap<String, Spanned<Vec<i64>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: i64,
    pub title: String,
    builtin: Option<Spanned<String>>,
    pub time_limit: Spanned<f64>,
    pub memory_limit: Spanned<u64>,
    pub tolerance: Option<Spanned<f64>>,
    #[serde(default)]
    pub programs: Programs,
    #[serde(default)]
    limits: Bounds,
    #[serde(default)]
    generator: Generator,
    pub stress: Option<Spanned<Stress>>,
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
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Generator {
    #[serde(default)]
    shapes: Vec<String>,
    defaults: Option<Spanned<Settings>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stress {
    /// The highest value to try for each size.
    pub sizes: Settings,
    /// Limits that cost the naive solver nothing.
    #[serde(default)]
    pub values: Vec<String>,
    /// The highest product of the sizes.
    pub work: Option<u64>,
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
    pub score: u32,
    #[serde(default)]
    pub flags: Vec<String>,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Manifest> {
        #[derive(Deserialize)]
        struct Version {
            format: Spanned<i64>,
        }
        let locate = |span: Range<usize>, cause: &dyn std::fmt::Display| {
            anyhow!("line {}: {cause:#}", text[..span.start].split('\n').count())
        };
        let explain =
            |error: toml::de::Error| locate(error.span().unwrap_or(0..0), &error.message());
        let Version { format } = toml::from_str(text).map_err(explain)?;
        if *format.get_ref() != FORMAT {
            let cause = format!("this judge reads format {FORMAT}, not {}", format.get_ref());
            return Err(locate(format.span(), &cause));
        }
        let mut manifest: Manifest = toml::from_str(text).map_err(explain)?;
        if manifest.subtasks.is_empty() {
            let all = Subtask { name: "all".to_string(), score: 100, limits: Bounds::new() };
            manifest.subtasks.push(Spanned::new(0..0, all));
        }
        manifest.verify(&|span, result| result.map_err(|cause| locate(span, &cause)))?;
        Ok(manifest)
    }

    pub fn builtin(&self) -> Option<&'static dyn Builtin> {
        builtin(self.builtin.as_ref()?.get_ref())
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

    /// The default comes first.
    pub fn shapes(&self) -> Vec<ShapeInfo> {
        let own = |name: &String| ShapeInfo { name: name.clone(), about: "", prefers: None };
        match self.builtin().filter(|_| self.programs.generator.is_none()) {
            Some(builtin) => builtin.shapes(),
            None => self.generator.shapes.iter().map(own).collect(),
        }
    }

    pub fn defaults(&self) -> Settings {
        self.generator.defaults.clone().map(Spanned::into_inner).unwrap_or_default()
    }

    /// A test that names no subtask is in the last.
    pub fn subtask_of(&self, test: &Test) -> Result<usize> {
        let names = || self.subtasks.iter().map(|subtask| subtask.get_ref().name.as_str());
        let Some(name) = &test.subtask else { return Ok(self.subtasks.len() - 1) };
        names()
            .position(|other| other == name)
            .with_context(|| show::unknown("subtask", name, names()))
    }

    fn verify(&self, at: &dyn Fn(Range<usize>, Result<()>) -> Result<()>) -> Result<()> {
        if let Some(name) = self.builtin.as_ref().filter(|_| self.builtin().is_none()) {
            let known = BUILTINS.iter().map(|builtin| builtin.solver().name);
            at(
                name.span(),
                Err(anyhow!(show::unknown("built-in problem", name.get_ref(), known))),
            )?;
        }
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
            let Stress { sizes, values, .. } = stress.get_ref();
            let known = values.iter().try_for_each(|name| limit(name, &limits).map(drop));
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

fn limit<'a>(name: &str, limits: &'a Ranges) -> Result<&'a std::ops::RangeInclusive<i64>> {
    limits
        .get(name)
        .with_context(|| show::unknown("parameter", name, limits.keys().map(String::as_str)))
}

pub fn check_setting(name: &str, value: i64, limits: &Ranges) -> Result<()> {
    let limit = limit(name, limits)?;
    ensure!(limit.contains(&value), "{name} = {value} is outside {limit:?}");
    Ok(())
}

pub fn check_seconds(seconds: f64) -> Result<()> {
    ensure!((0.001..=86_400.0).contains(&seconds), "a time is from 0.001 to 86400 seconds");
    Ok(())
}

pub fn check_memory(mib: u64) -> Result<()> {
    ensure!((8..=1 << 20).contains(&mib), "a memory limit is from 8 to 1048576 MiB");
    Ok(())
}

pub fn check_tolerance(tolerance: f64) -> Result<()> {
    ensure!((0.0..=1.0).contains(&tolerance), "a tolerance is from 0 to 1");
    Ok(())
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
