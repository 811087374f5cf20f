//! The solutions that come with a problem, and what each is declared to get.

use crate::{Contestant, Limits, Verdict};
use anyhow::Result;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// A solution after its build.
pub enum Entry {
    Ready {
        contestant: Box<dyn Contestant>,
        warnings: Vec<u8>,
    },
    /// The rest of a sentence that begins "it does not compile; ".
    CompileError(String),
    /// It cannot run on this machine, for this reason.
    Skipped(String),
}

pub struct Submission {
    pub name: String,
    pub path: PathBuf,
    pub flags: Vec<String>,
    pub expectation: Expectation,
    /// Why it may be slower here than its jury meant.
    pub slowness: Option<&'static str>,
    pub enter: Box<dyn Fn(Limits) -> Result<Entry> + Send + Sync>,
}

pub enum Expectation {
    /// The verdict of the first failed test, and the score if that is declared.
    Exactly(Verdict, Option<f64>),
    Rules(Vec<Rule>),
}

/// A demand on a submission. Each part that is given must hold.
#[derive(Clone, Default)]
pub struct Rule {
    /// A pattern for the tests and groups that it is about; else it is about all.
    pub scope: Option<String>,
    /// Groups whose tests may get any verdict, as far as this rule goes.
    pub except: Vec<String>,
    /// The verdict of the whole is among these.
    pub overall: Option<Vec<Verdict>>,
    /// Every test's verdict is among these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some test's verdict is among these.
    pub required: Option<Vec<Verdict>>,
    pub score: Option<RangeInclusive<f64>>,
    /// Whether `permitted` is held only up to the first failure, as each later test might take the whole limit.
    pub ends_at_a_failure: bool,
    pub short_of_the_best: bool,
    /// Some remark of the checker holds this.
    pub message: Option<String>,
    /// Whether a time limit that is not stated has to let it pass.
    pub bounds_the_time_limit: bool,
    /// Whether it has to miss the time limit by the problem's margin.
    pub is_clearly_slow: bool,
}

impl Rule {
    /// Whether it is about a test, by its own name or that of a folder above it.
    pub fn covers(&self, test: &str) -> bool {
        self.scope.as_ref().is_none_or(|pattern| matches_or_lies_under(pattern, test))
    }
}

impl Expectation {
    /// Whether every test is to pass.
    pub fn is_to_pass(&self) -> bool {
        let demands_it = |rule: &Rule| {
            rule.scope.is_none()
                && rule.except.is_empty()
                && rule.permitted.as_deref() == Some(&[Verdict::Ac])
        };
        matches!(self, Expectation::Exactly(Verdict::Ac, _)) || self.rules().iter().any(demands_it)
    }

    pub fn rules(&self) -> &[Rule] {
        match self {
            Expectation::Exactly(..) => &[],
            Expectation::Rules(rules) => rules,
        }
    }
}

/// In a pattern, `*` is any part of one name and `{a,b}` is either.
pub fn matches_or_lies_under(pattern: &str, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.chain([path]).any(|path| matches(pattern, path))
}

pub fn matches(pattern: &str, path: &str) -> bool {
    fast_glob::glob_match(pattern.trim_end_matches('/'), path)
}
