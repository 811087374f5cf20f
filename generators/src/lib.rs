//! Seeded inputs of named shapes.
//!
//! People keep seeds, so a shape's bytes never change: add a new shape instead.
#![forbid(unsafe_code)]

pub mod moments;
pub mod salary;

use anyhow::{Context, Result};
use std::collections::BTreeMap;

/// A value for each of a problem's limits: a size to have, or a highest value to keep to.
pub type Settings = BTreeMap<String, i64>;

/// A family of inputs. It works at any size from 1 up.
pub struct Shape<Build> {
    /// As `--shape` takes it.
    pub name: &'static str,
    /// One line on what it is.
    pub about: &'static str,
    /// A parameter that, unless it is set, is to be as close to this value as its limit allows.
    pub prefers: Option<(&'static str, i64)>,
    build: Build,
}

const fn shape<Build>(name: &'static str, about: &'static str, build: Build) -> Shape<Build> {
    Shape { name, about, prefers: None, build }
}

fn find<'a, Build>(shapes: &'a [Shape<Build>], name: &str) -> Result<&'a Build> {
    let shape = shapes.iter().find(|shape| shape.name == name);
    Ok(&shape.with_context(|| format!("there is no shape {name:?}"))?.build)
}

fn setting(settings: &Settings, name: &str) -> Result<i64> {
    let value = settings.get(name).copied().filter(|&value| value >= 1);
    value.with_context(|| format!("{name} needs a limit, and a value of 1 or more"))
}
