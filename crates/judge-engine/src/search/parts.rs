//! The parts that a search is made of, and what they hand each other.

use super::{Coverage, Pass, Skip};
use crate::Finding;
use anyhow::Result;
use judge_model::{Case, Drawn, Recipe, Settings, Trace};
use std::time::Instant;

/// Gives the inputs.
pub trait Source: Sync {
    /// It may depend on the seed, the turn and what was heard, and on nothing else. `None` if this
    /// turn has none worth trying.
    fn input(&self, turn: Turn) -> Result<Option<Input>>;

    /// How many inputs at the full limits it has.
    fn large_cases(&self) -> u64 {
        0
    }

    /// Of small cases only.
    fn hear(&mut self, _trial: &Trial) {}
}

/// Runs the programs on an input. The jury's are given up at the instant, but never the solution.
pub type Observer<'a> = &'a (dyn Fn(Turn, &Input, Option<Instant>) -> Result<Observation> + Sync);

/// Whether a run is a failure, and then how much [doubt](Counterexample::doubt) there is.
pub type Objective<'a> = &'a (dyn Fn(&Input, &Finding, &Coverage) -> Option<f64> + Sync);

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Turn {
    pub is_large: bool,
    /// From 0. Large cases are numbered apart.
    pub number: u64,
}

pub struct Input {
    pub case: Case,
    pub standing: Standing,
    pub provenance: Provenance,
    /// How far it goes in each parameter.
    pub reached: Settings,
    /// Whether its source would learn from what the solution does on it.
    pub wants_trace: bool,
}

impl Input {
    pub fn new(case: Case, standing: Standing, provenance: Provenance) -> Input {
        Input { case, standing, provenance, reached: Settings::new(), wants_trace: false }
    }
}

/// What is known of an input before it is run.
pub enum Standing {
    /// It is a test, with whatever answer it needs.
    Stored,
    /// It is valid, and the jury has to be able to answer it.
    Vouched,
    /// It keeps a spec. A validator may still reject it, and it may be past the naive solver.
    Drawn,
    Guessed(Stray),
}

/// How far an input strays from a guess.
#[derive(Default)]
pub struct Stray {
    /// The rules that it breaks, by number.
    pub broken: Vec<usize>,
    /// That one of them is meant.
    pub odds: f64,
    /// Whether all that it has is a case that people forget, such as the least size.
    pub is_corner: bool,
    /// Whether the naive solver gets it however slow the machine is.
    pub is_tiny: bool,
}

pub enum Provenance {
    Given,
    Test(String),
    /// From a spec, in a style of the search.
    Drawn {
        /// What it was drawn with, if that has a name.
        classic: Option<&'static str>,
    },
    Generated {
        recipe: Recipe,
        /// If the judge supplied them. The recipe alone then gives another input.
        drawn: Option<Drawn>,
    },
}

pub enum Observation {
    /// If it is not compared, the solution only had to end well.
    Ran { finding: Box<Finding>, is_compared: bool, trace: Option<Trace> },
    /// With the cause.
    Skipped(Skip, String),
}

/// What is kept of a turn.
pub struct Trial {
    pub turn: Turn,
    pub hash: u64,
    pub standing: Standing,
    pub end: End,
}

pub enum End {
    Passed(Pass),
    Skipped(Skip, String),
    Failed(Box<Counterexample>),
}

/// A finding, and where it came from.
pub struct Counterexample {
    pub finding: Finding,
    pub provenance: Provenance,
    pub turn: Turn,
    /// 0 for a failure that ends the search. Of the others, the one with the least is reported.
    pub doubt: f64,
}

impl Standing {
    /// Drawing costs little, so such an input is not counted twice.
    pub fn is_drawn(&self) -> bool {
        matches!(self, Standing::Drawn | Standing::Guessed(_))
    }
}

impl Observation {
    pub fn ran(finding: Finding, is_compared: bool) -> Observation {
        Observation::Ran { finding: Box::new(finding), is_compared, trace: None }
    }
}

impl Trial {
    /// For a turn that did not get as far as a run.
    pub(super) fn skipped(turn: Turn, skip: Skip, cause: &anyhow::Error) -> Trial {
        let end = End::Skipped(skip, format!("{cause:#}"));
        Trial { turn, hash: 0, standing: Standing::Vouched, end }
    }
}
