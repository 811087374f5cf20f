//! `problem.toml`: its keys, and the mistakes that can be told from the file alone.

use super::BuiltIn;
use super::recipes::Test;
use crate::spec_file::SPEC;
use crate::{located, parse_toml};
use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_base::text;
use judge_model::{
    Demands, Parameters, Ranges, Settings, Shape, StressSizes, TestArguments, Verdict, ranges_of,
};
use judge_model::{check_memory, check_seconds, check_setting, check_tolerance, limit_on};
use judge_spec::Spec;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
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
    /// That of the `input.spec` beside it.
    #[serde(skip)]
    pub spec: Option<Arc<Spec>>,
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
    /// `None` while `check --record` is still to write them.
    pub tests: Option<Vec<Spanned<Test>>>,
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
    #[serde(rename = "where")]
    pub rules: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solution {
    pub file: PathBuf,
    pub verdict: Verdict,
    pub score: Option<f64>,
    #[serde(default)]
    pub flags: Vec<String>,
}

impl Manifest {
    pub fn parse(
        text: &str,
        built_ins: &[&'static dyn BuiltIn],
        spec: Option<Spec>,
    ) -> Result<Manifest> {
        let mut manifest = Manifest { spec: spec.map(Arc::new), ..parse_toml(text)? };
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
            let all =
                Subtask { name: "all".to_string(), score: 100, limits: Bounds::new(), rules: None };
            manifest.subtasks.push(Spanned::new(0..0, all));
        }
        manifest.verify(&|span, result| result.map_err(|cause| located(text, span, &cause)))?;
        Ok(manifest)
    }

    /// Those of the spec, unless it states its own.
    pub fn limits(&self) -> Ranges {
        match &self.spec {
            Some(spec) if self.limits.is_empty() => ranges_of(spec.limits()),
            _ => ranges(&self.limits),
        }
    }

    /// The spec within a subtask, with more `rules`. `None` if there is nothing to add to it.
    pub fn narrowed_spec(&self, subtask: usize, rules: Option<&str>) -> Result<Option<Arc<Spec>>> {
        let subtask = self.subtasks[subtask].get_ref();
        let mut rules =
            Vec::from_iter(subtask.rules.as_deref().into_iter().chain(rules).map(String::from));
        let Some(spec) = &self.spec else {
            ensure!(rules.is_empty(), "`where` adds rules to a spec, and there is no {SPEC}");
            return Ok(None);
        };
        let known = spec.limits();
        let limits =
            ranges(&subtask.limits).into_iter().filter(|(name, _)| known.contains_key(name));
        rules.extend(limits.map(|(name, it)| format!("{} <= {name} <= {}", it.start(), it.end())));
        let narrowed = (!rules.is_empty()).then(|| spec.with_rules("where", &rules.join("\n")));
        Ok(narrowed.transpose()?.map(Arc::new))
    }

    /// Those of a subtask, and of a test's own `rules`.
    pub fn demands_of(&self, subtask: usize, rules: Option<&str>) -> Result<Demands> {
        let name = Some(self.subtasks[subtask].get_ref().name.clone())
            .filter(|_| self.declares_subtasks());
        Ok(Demands {
            limits: self.limits_of(subtask),
            spec: self.narrowed_spec(subtask, rules)?,
            arguments: Arc::new(TestArguments { subtask: name, ..TestArguments::default() }),
        })
    }

    pub fn declares_subtasks(&self) -> bool {
        !self.subtasks[0].span().is_empty()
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
            are_derived: self.limits.is_empty() && self.spec.is_some(),
            defaults: self.generator.defaults.clone().map(Spanned::into_inner).unwrap_or_default(),
            shapes: match self.built_in.filter(|_| self.programs.generator.is_none()) {
                Some(built_in) => built_in.shapes(),
                None => self.generator.shapes.iter().map(own).collect(),
            },
            stress: self.stress.clone().map(Spanned::into_inner),
            leaves_unset_free: false,
        }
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
        for (index, subtask) in self.subtasks.iter().enumerate() {
            at(subtask.span(), check_new_name(subtask.get_ref().name.clone(), &mut names))?;
            at(subtask.span(), self.narrowed_spec(index, None).map(drop))?;
        }
        names.clear();
        for test in self.tests.iter().flatten() {
            let mut check = || {
                let recipes = self.recipes_of(test.get_ref())?;
                recipes.into_iter().try_for_each(|it| check_new_name(it.name, &mut names))
            };
            at(test.span(), check())?;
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

fn check_new_name(name: String, seen: &mut BTreeSet<String>) -> Result<()> {
    check_name(&name)?;
    ensure!(!seen.contains(&name), "the name {name:?} is used twice");
    seen.insert(name);
    Ok(())
}
