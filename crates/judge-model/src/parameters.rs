//! A problem's named sizes and values, and the recipes made of them.

use anyhow::{Context, Result, ensure};
use judge_base::text;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub type Settings = BTreeMap<String, i64>;
/// The limits on an input, or what one input was seen to span.
pub type Ranges = BTreeMap<String, RangeInclusive<i64>>;

#[derive(Clone, Default)]
pub struct Parameters {
    pub limits: Ranges,
    /// Whether the limits follow from a spec, so that some end may be out of any input's reach.
    pub are_derived: bool,
    /// For `judge gen`.
    pub defaults: Settings,
    /// The default comes first.
    pub shapes: Vec<Shape>,
    pub stress: Option<StressSizes>,
    /// Whether the generator settles what is not set, as a spec does.
    pub leaves_unset_free: bool,
}

#[derive(Clone)]
pub struct Shape {
    pub name: String,
    pub about: &'static str,
    pub prefers: Option<(&'static str, i64)>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StressSizes {
    /// The highest value that the naive solver is to meet, for each size.
    pub sizes: Settings,
    /// Limits that cost the naive solver nothing.
    #[serde(default)]
    pub values: Vec<String>,
    /// The highest product of the sizes.
    pub work: Option<u64>,
}

/// All that a generator needs to make one input.
#[derive(Clone, Default)]
pub struct Recipe {
    pub seed: u64,
    pub shape: Option<String>,
    pub settings: Settings,
    /// For a spec: more rules.
    pub rules: Vec<String>,
    /// For a test with a command of its own: the very arguments, in place of all the above.
    pub words: Option<Vec<String>>,
}

impl Recipe {
    pub fn assignments(&self) -> impl Iterator<Item = String> {
        self.settings.iter().map(|(name, value)| format!("{name}={value}"))
    }

    /// What a generator program is usually called with. Cached tests are keyed by it.
    pub fn arguments(&self) -> Vec<String> {
        if let Some(words) = &self.words {
            return words.clone();
        }
        let words = [self.seed.to_string()].into_iter().chain(self.shape.clone());
        words.chain(self.assignments()).chain(self.rules.clone()).collect()
    }
}

impl Parameters {
    /// A parameter is as `set`, else as the shape prefers, else its default, else at its limit.
    pub fn recipe(&self, shape: Option<&str>, seed: u64, set: &Settings) -> Result<Recipe> {
        let Parameters { limits, defaults, shapes, .. } = self;
        let named = |name| {
            let unknown = || text::unknown("shape", name, shapes.iter().map(|it| it.name.as_str()));
            shapes.iter().find(|shape| shape.name == name).with_context(unknown)
        };
        let shape = shape.map(named).transpose()?.or(shapes.first());
        set.iter().try_for_each(|(name, &value)| check_setting(name, value, limits))?;
        let preferred = |name: &str| Some(shape?.prefers.filter(|it| it.0 == name)?.1);
        let settings = limits
            .iter()
            .filter(|(name, _)| !self.leaves_unset_free || set.contains_key(*name))
            .map(|(name, limit)| {
                let value =
                    set.get(name).copied().or(preferred(name)).or(defaults.get(name).copied());
                (name.clone(), value.unwrap_or(i64::MAX).clamp(*limit.start(), *limit.end()))
            });
        Ok(Recipe {
            seed,
            shape: shape.map(|it| it.name.clone()),
            settings: settings.collect(),
            ..Recipe::default()
        })
    }
}

pub fn limit_on<'a>(name: &str, limits: &'a Ranges) -> Result<&'a RangeInclusive<i64>> {
    let unknown = || text::unknown("parameter", name, limits.keys().map(String::as_str));
    limits.get(name).with_context(unknown)
}

pub fn check_setting(name: &str, value: i64, limits: &Ranges) -> Result<()> {
    let limit = limit_on(name, limits)?;
    ensure!(limit.contains(&value), "{name} = {value} is outside {limit:?}");
    Ok(())
}

/// Whether `limits` admits all of `ranges`.
pub fn fits(ranges: &Ranges, limits: &Ranges) -> bool {
    limits.iter().all(|(name, limit)| {
        ranges.get(name).is_none_or(|it| limit.contains(it.start()) && limit.contains(it.end()))
    })
}
