//! A spec in the making. It takes a rule only if every sample keeps it.

use crate::layout::{Column, Layout};
use crate::rules::{Alphabet, Force, Rule};
use judge_spec::Spec;
use judge_spec::syntax::{self, Claim, Formula, Relation, Span, Statement};
use std::collections::BTreeSet;

pub struct Draft<'a> {
    pub layout: &'a Layout,
    samples: Vec<Vec<u8>>,
    pub claims: Vec<Claim>,
}

fn decimals(column: &Column) -> usize {
    column.tokens.iter().filter_map(|it| Some(it.split_once('.')?.1.len())).max().unwrap_or(0)
}

pub fn letters_seen(column: &Column) -> BTreeSet<u8> {
    column.tokens.iter().flat_map(|it| it.bytes()).collect()
}

impl<'a> Draft<'a> {
    /// `None` if no spec can read the samples by this layout.
    pub fn new(layout: &'a Layout, samples: &[&str], claims: Vec<Claim>) -> Option<Draft<'a>> {
        let mut draft = Draft { layout, samples: Vec::new(), claims };
        let spec = draft.spec()?;
        draft.samples = samples.iter().map(|it| spec.tidy(it.as_bytes().to_vec())).collect();
        draft.samples.iter().all(|it| spec.admits(it)).then_some(draft)
    }

    /// What every reading needs: which names are words, and which are real numbers.
    pub fn kinds(layout: &Layout, rules: &[Rule]) -> Vec<Claim> {
        let kind = |column: &Column| {
            let name = Formula::name(&column.name);
            let places = Formula::call("decimals", &[&name]);
            if column.is_word() {
                let from =
                    if column.mention.kind == crate::layout::Kind::Text { b' ' } else { b'!' };
                return Some(Claim::Letters(vec![name], (from..=b'~').collect()));
            }
            let claims = rules.iter().flat_map(|it| it.ways.iter().flatten());
            let mut stated = claims.filter_map(Claim::as_comparison).filter(|it| *it.0 == places);
            let stated = stated.find_map(|it| it.2.as_number()).map_or(0, |it| it.units);
            let most = stated.max(decimals(column) as i128);
            (most > 0).then(|| places.is(Relation::AtMost, &Formula::whole(most)))
        };
        layout.columns.iter().filter_map(kind).collect()
    }

    pub fn statements(&self, claims: &[Claim]) -> Vec<(Statement, Span)> {
        let names =
            Vec::from_iter(claims.iter().flat_map(Claim::formulas).flat_map(Formula::names));
        let rules = syntax::unplaced(claims.iter().cloned().map(Statement::Rule));
        [self.layout.statements(&|it| names.contains(&it)), rules].concat()
    }

    pub fn spec_of(&self, claims: &[Claim]) -> Option<Spec> {
        Spec::unfinished(self.statements(claims))
    }

    pub fn spec(&self) -> Option<Spec> {
        self.spec_of(&self.claims)
    }

    /// Returns whether the samples keep them.
    pub fn take(&mut self, claims: &[Claim]) -> bool {
        let known = self.claims.len();
        for claim in claims {
            self.claims.extend(Some(claim.clone()).filter(|it| !self.claims.contains(it)));
        }
        let is_kept = known == self.claims.len()
            || self.spec().is_some_and(|spec| self.samples.iter().all(|it| spec.admits(it)));
        self.claims.truncate(if is_kept { self.claims.len() } else { known });
        is_kept
    }

    /// Returns the sentences that must have been misread.
    pub fn take_rules(&mut self, rules: &[Rule]) -> Vec<usize> {
        let (stated, hinted): (Vec<_>, Vec<_>) =
            rules.iter().partition(|it| it.force == Force::Binding);
        // As a rule all are right, and one check shows that.
        let all = Vec::from_iter(stated.iter().flat_map(|it| it.ways[0].clone()));
        let mut refused = if self.take(&all) { Vec::new() } else { stated };
        // A rule may need a later one, as an integer of any length needs both its ends.
        for _ in 0..2 {
            refused.retain(|rule| !rule.ways.iter().any(|it| self.take(it)));
        }
        hinted.iter().for_each(|rule| _ = rule.ways.iter().any(|it| self.take(it)));
        refused.into_iter().map(|it| it.sentence).collect()
    }

    /// The letters of a word: as one sentence gives them, or else as all do together. Any sentence that
    /// the samples refute comes with them. `None` if the statement does not tell.
    pub fn stated_letters(
        column: &Column,
        all: &[Alphabet],
        is_story: impl Fn(usize) -> bool,
    ) -> Option<BTreeSet<u8>> {
        let seen = letters_seen(column);
        let own = |of_story: bool| {
            all.iter()
                .filter(move |it| it.name == column.name)
                .filter(|it| is_story(it.sentence) == of_story)
                .collect::<Vec<_>>()
        };
        [false, true].into_iter().map(own).find_map(|own| {
            let together =
                BTreeSet::from_iter(own.iter().flat_map(|it| it.letters.iter().copied()));
            let wholes = own.iter().filter(|it| it.is_whole).map(|it| it.letters.clone());
            wholes.chain([together]).find(|it| !it.is_empty() && seen.is_subset(it))
        })
    }
}
