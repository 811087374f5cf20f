//! Guesses a spec from examples of an input. Internal: nothing here is a stable interface.
//!
//! A guess is the simplest layout that reads all the examples, and the natural rules that they all
//! keep, as a spec's own syntax tree. Some rules hold only by chance, so each has its odds of being
//! meant. The *tight* guess keeps them all. An input that breaks some carries a [`Doubt`].
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod fitting;
mod layout;
pub mod priors;
mod rules;
mod search;
mod table;
mod writing;

pub use fitting::NoFit;
pub use rules::{Origin, Rule};

use judge_spec::syntax::{self, Claim, Span, Statement};
use judge_spec::{Spec, SpecError};
use std::sync::{Arc, OnceLock};

type Layout = Vec<(Statement, Span)>;

pub struct Guess {
    layout: Layout,
    rules: Vec<Rule>,
    /// For each rule, the spec that has it alone.
    single: Vec<OnceLock<Option<Spec>>>,
    pub tight: Arc<Spec>,
}

/// How an input leaves what the examples show.
#[derive(Clone, Default)]
pub struct Doubt {
    /// The rules that it breaks, by number, the likeliest first.
    pub broken: Vec<usize>,
    /// That one of them is meant, from 0 to 1.
    pub odds: f64,
    /// Of the first: what the input has, and the rule if it is a guessed one.
    pub shown: Option<(String, Option<Claim>)>,
}

fn spec_of<'a>(
    layout: &Layout,
    rules: impl IntoIterator<Item = &'a Rule>,
) -> Result<Spec, SpecError> {
    let claims = writing::written(&Vec::from_iter(rules)).into_iter().map(Statement::Rule);
    Spec::of_tree("the guess", [layout.clone(), syntax::unplaced(claims)].concat())
}

impl Guess {
    fn new(layout: &Layout, rules: Vec<Rule>) -> Result<Guess, SpecError> {
        let (tight, single) =
            (spec_of(layout, &rules)?.into(), rules.iter().map(|_| OnceLock::new()));
        Ok(Guess { layout: layout.clone(), single: single.collect(), rules, tight })
    }

    /// With the user's own rules. Any guessed rule that they replace, or cannot hold beside, goes.
    pub fn with_rules(self, name: &str, text: &str) -> Result<Guess, SpecError> {
        let (claims, mut rules) = (Spec::parse_rules(name, text)?, self.rules.clone());
        rules.retain(|rule| !claims.iter().any(|claim| rule.claim.is_replaced_by(claim)));
        let given =
            |claim| Rule { claim, origin: Origin::User, odds: priors::CERTAIN, size_floor: None };
        rules.extend(claims.into_iter().map(given));
        let mut kept = Vec::from_iter(rules.iter().map(Rule::is_certain));
        let spec = |kept: &[bool]| {
            spec_of(&self.layout, rules.iter().zip(kept).filter(|it| *it.1).map(|it| it.0))
        };
        if let Err(error) = spec(&kept) {
            // This shows the mistake in the user's own text.
            spec_of(&self.layout, self.rules.iter().filter(|it| it.is_certain()))?
                .with_rules(name, text)?;
            return Err(error);
        }
        let mut order = Vec::from_iter((0..rules.len()).filter(|&it| !kept[it]));
        order.sort_by(|&a, &b| rules[b].odds.total_cmp(&rules[a].odds));
        for number in order {
            kept[number] = true;
            kept[number] = spec(&kept).is_ok();
        }
        Guess::new(
            &self.layout,
            rules.into_iter().zip(kept).filter(|it| it.1).map(|it| it.0).collect(),
        )
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Whether the examples tie so many values together that some condition must lie behind that.
    pub fn has_many_ties(&self) -> bool {
        let guessed = self.rules.iter().filter(|it| it.origin == Origin::Examples);
        let mut pairs = std::collections::BTreeSet::new();
        for (left, _, right) in guessed.filter_map(|it| it.claim.as_comparison()) {
            let mut names = [left.names(), right.names()].concat();
            names.sort_unstable();
            names.dedup();
            pairs.extend(
                (names.len() > 1 && names.iter().all(|it| !self.tight.is_size(it)))
                    .then_some(names),
            );
        }
        pairs.len() >= priors::MANY_TIES
    }

    /// By number, those with lower `odds`, and those that only keep a size at `least` or more.
    pub fn weak_rules(&self, odds: f64, least: i128) -> Vec<usize> {
        let is_weak = |rule: &Rule| rule.odds < odds || rule.size_floor >= Some(least);
        (0..self.rules.len()).filter(|&it| is_weak(&self.rules[it])).collect()
    }

    /// The guess without some of its rules, by number. The certain ones always stay.
    pub fn without(&self, dropped: &[usize]) -> Option<Spec> {
        let is_kept =
            |(number, rule): &(usize, &Rule)| rule.is_certain() || !dropped.contains(number);
        spec_of(&self.layout, self.rules.iter().enumerate().filter(is_kept).map(|it| it.1)).ok()
    }

    pub fn doubt(&self, input: &[u8]) -> Doubt {
        let Err(invalid) = self.tight.check(input) else { return Doubt::default() };
        let breach = |(number, rule)| {
            let others = || Vec::from_iter((0..self.rules.len()).filter(|&it| it != number));
            let alone: &OnceLock<_> = &self.single[number];
            let invalid =
                alone.get_or_init(|| self.without(&others())).as_ref()?.check(input).err()?;
            Some((number, rule, invalid.what))
        };
        let uncertain = self.rules.iter().enumerate().filter(|(_, rule)| !rule.is_certain());
        let mut broken: Vec<(usize, &Rule, String)> = uncertain.filter_map(breach).collect();
        broken.sort_by(|a, b| b.1.odds.total_cmp(&a.1.odds));
        let Some((_, likeliest, what)) = broken.first() else {
            return Doubt {
                broken: Vec::new(),
                odds: priors::CERTAIN,
                shown: Some((invalid.what, None)),
            };
        };
        Doubt {
            odds: 1.0 - broken.iter().map(|it| 1.0 - it.1.odds).product::<f64>(),
            shown: Some((what.clone(), Some(likeliest.claim.clone()))),
            broken: broken.iter().map(|(number, ..)| *number).collect(),
        }
    }
}
