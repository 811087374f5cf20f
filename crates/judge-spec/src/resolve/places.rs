//! What statements put after a rule, as in `1 <= a_i <= 9 (1 <= i <= n)`. A rule holds for every value
//! of its names, so the places have to be all that there are.

use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::model::FILE;
use crate::syntax::{Claim, Comparison, Form, Formula, Op, comparisons};

/// The ends of a name such as `i`, as far as they are given.
#[derive(Default)]
struct Places {
    first: Option<Expr>,
    last: Option<Expr>,
}

/// Whether two formulas are the same however they are written, judged at a few unrelated values.
fn are_alike(a: &Expr, b: &Expr) -> bool {
    [11, 17, 30].into_iter().all(|start| {
        let value = |slot: usize| start + 3 * slot as i128;
        a.value(&value) == b.value(&value)
    })
}

impl Resolver<'_> {
    pub(super) fn require_every_place(
        &mut self,
        claim: &Claim,
        places: &Claim,
        span: &Span,
    ) -> Resolved<()> {
        let lengths = self.lengths_around(claim);
        let is_whole = |Places { first, last }: &Places| {
            let first = first.clone().unwrap_or(Expr::Number(1));
            match last {
                Some(last) if !lengths.is_empty() => {
                    let count = Expr::binary(Op::Subtract, last.clone(), first).plus(1);
                    lengths.iter().any(|length| are_alike(length, &count))
                }
                _ => matches!(first, Expr::Number(..=1)),
            }
        };
        match self.places(places) {
            Some(all) if all.iter().all(is_whole) => Ok(()),
            _ => Err(mistake(
                span,
                "a rule holds for every value of its names, and this one is for some places only",
                "give those places a name of their own, as in `first p[n-1]`; `index(p)` is a place",
            )),
        }
    }

    /// `None` if the claim says more than the ends of `i`, `j` or `k`.
    fn places(&mut self, claim: &Claim) -> Option<Vec<Places>> {
        let Claim::Chain(lists, relations) = claim else { return None };
        let mut all = <[Places; 3]>::default();
        let direct = comparisons(lists, relations).into_iter().filter(|it| it.sign.is_some());
        for Comparison { left, relation, right, .. } in direct {
            let (lower, upper, is_strict) = relation.as_order(left, right)?;
            let gap = i128::from(is_strict);
            match (self.place_named(lower), self.place_named(upper)) {
                (Some(place), None) => all[place].last = Some(self.end(upper)?.plus(-gap)),
                (None, Some(place)) => all[place].first = Some(self.end(lower)?.plus(gap)),
                _ => return None,
            }
        }
        Some(all.into())
    }

    fn place_named(&self, formula: &Formula) -> Option<usize> {
        let Form::Name(name) = &formula.form else { return None };
        let is_place = name != "k" || !self.names.contains_key(name);
        ["i", "j", "k"].iter().position(|it| it == name).filter(|_| is_place)
    }

    fn end(&mut self, formula: &Formula) -> Option<Expr> {
        self.integer(formula, None).ok()
    }

    /// Those of the counted lists that a claim's names lie in. A word is a list of letters, whose
    /// length some other rule may give.
    fn lengths_around(&self, claim: &Claim) -> Vec<Expr> {
        let names = claim.formulas().into_iter().flat_map(Formula::names);
        let slots = Vec::from_iter(names.flat_map(|it| self.slots_named(it, &(0..0))).flatten());
        if slots.iter().any(|&&slot| self.model.word(slot).is_some()) {
            return Vec::new();
        }
        let scopes = slots.iter().flat_map(|&&it| self.model.outwards(self.model.slots[it].scope));
        scopes
            .filter(|&it| it != FILE)
            .filter_map(|it| self.model.scopes[it].count.clone())
            .collect()
    }
}
