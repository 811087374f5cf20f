//! Words whose spelling has rules: those that match a pattern, and integers of any length.

use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::long_integers::{self, compare};
use crate::model::*;
use crate::pattern::Pattern;
use crate::range::{LARGEST, Range};
use crate::syntax::{Claim, Form, Formula, Relation, comparisons};

/// The name in `x` or in `|x|`, and whether it is in bars.
fn bounded_name(formula: &Formula) -> Option<(&Formula, bool)> {
    match &formula.form {
        Form::Name(_) => Some((formula, false)),
        Form::Bars(inner) if matches!(inner.form, Form::Name(_)) => Some((inner, true)),
        _ => None,
    }
}

impl Resolver<'_> {
    fn word_mut(&mut self, slot: usize) -> &mut Word {
        let SlotKind::Word(word) = &mut self.model.slots[slot].kind else {
            unreachable!("the kinds of all names are set first")
        };
        word
    }

    fn imply_lengths(&mut self, slot: usize, lengths: Range, span: &Span) -> Resolved<()> {
        let length = Expr::Slot(self.word_mut(slot).length);
        self.imply(Expr::Number(lengths.low), Test::AtMost, length.clone(), span)?;
        self.imply(length, Test::AtMost, Expr::Number(lengths.high), span)
    }

    pub(super) fn add_pattern(&mut self, name: &Formula, text: &str, span: &Span) -> Resolved<()> {
        for slot in self.all_slots(name)? {
            let word = self.word_mut(slot);
            let pattern = Pattern::new(text, &word.letters)
                .map_err(|cause| mistake(span, "this pattern will not do", cause))?;
            let (least, most) = pattern.lengths();
            word.letters = pattern.letters();
            word.patterns.push((pattern, span.clone()));
            // Only a stated bound lets a word be empty.
            let any = Range::at_least(least.max(1) as i128);
            self.imply_lengths(
                slot,
                most.map_or(any, |most| any.meet(Range::at_most(most as i128))),
                span,
            )?;
        }
        Ok(())
    }

    fn long_constant(&mut self, formula: &Formula) -> Option<Vec<u8>> {
        let mut short = |part: &Formula| match self.integer(part, None) {
            Ok(Expr::Number(value)) => Some(value),
            _ => None,
        };
        formula.names().is_empty().then(|| long_integers::constant(formula, &mut short))?
    }

    /// They are the numbers whose every constant upper bound is past what an ordinary one may be.
    pub(super) fn find_long_integers(&mut self, claims: &[(&Claim, &Span)]) -> Resolved<()> {
        let (mut long, mut short) = (Vec::new(), Vec::new());
        for (claim, _) in claims {
            let Claim::Chain(lists, relations) = claim.plain() else { continue };
            for it in comparisons(lists, relations) {
                let (lower, upper, _) =
                    it.relation.as_order(it.left, it.right).unwrap_or((it.left, it.right, false));
                let Some((name, _)) = bounded_name(lower).filter(|it| !self.is_word(it.0)) else {
                    continue;
                };
                match self.long_constant(upper).filter(|_| it.relation != Relation::Differs) {
                    Some(bound) if compare(&bound, LARGEST.to_string().as_bytes()).is_gt() => {
                        long.push(name)
                    }
                    Some(_) => short.extend(self.all_slots(name)?),
                    None => {}
                }
            }
        }
        for name in long {
            let slots = self.all_slots(name)?;
            if !short.contains(&slots[0]) {
                self.make_word(name, Some(b"-0123456789"))?;
                self.long_integers.extend(slots);
            }
        }
        Ok(())
    }

    pub(super) fn is_long(&self, formula: &Formula) -> bool {
        let slots = bounded_name(formula).and_then(|(name, _)| self.all_slots(name).ok());
        slots.is_some_and(|slots| self.long_integers.contains(&slots[0]))
    }

    /// One of the two sides [is long](Self::is_long).
    pub(super) fn add_long_end(
        &mut self,
        left: &Formula,
        relation: Relation,
        right: &Formula,
        span: &Span,
    ) -> Resolved<()> {
        let unfit = || {
            let what =
                "an integer past 10^30 can only be below or above a constant, or another such";
            mistake(span, what, "its number of digits is `len(x)`")
        };
        let (lower, upper, is_strict) = relation.as_order(left, right).ok_or_else(unfit)?;
        if self.is_long(lower) && self.is_long(upper) {
            for branch in self.branches(&[lower, upper])? {
                let pair = [self.slot_of(lower, branch)?, self.slot_of(upper, branch)?];
                self.gather(&pair, span)?;
                let (earlier, later) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                self.word_mut(earlier).is_compared = true;
                let (limit, is_upper) = (Limit::Slot(earlier), later == pair[0]);
                self.word_mut(later).ends.push(LongEnd {
                    limit,
                    is_upper,
                    is_strict,
                    span: span.clone(),
                });
            }
            return Ok(());
        }
        let is_upper = self.is_long(lower);
        let (own, bound, inwards) = if is_upper { (lower, upper, -1) } else { (upper, lower, 1) };
        let bound = self
            .long_constant(&bound.linear(1, inwards * i128::from(is_strict)))
            .ok_or_else(unfit)?;
        let (name, is_size) = bounded_name(own).filter(|it| is_upper || !it.1).ok_or_else(unfit)?;
        let mirrored = is_size.then(|| (long_integers::negated(&bound), false));
        for (bound, is_upper) in mirrored.into_iter().chain([(bound, is_upper)]) {
            for slot in self.all_slots(name)? {
                let limit = Limit::Constant(bound.clone());
                self.word_mut(slot).ends.push(LongEnd {
                    limit,
                    is_upper,
                    is_strict: false,
                    span: span.clone(),
                });
            }
        }
        Ok(())
    }

    pub(super) fn finish_long_integers(&mut self) -> Resolved<()> {
        for slot in self.long_integers.clone() {
            let Slot { name, span, .. } = &self.model.slots[slot];
            let (help, span) = (format!("add a rule such as `{name} >= 0`"), span.clone());
            let what = format!("`{name}` has no lower bound");
            let constants = self.word_mut(slot).ends.iter().filter_map(|end| match &end.limit {
                Limit::Constant(digits) => Some((end.is_upper, &digits[..])),
                Limit::Slot(_) => None,
            });
            let Some([low, high]) = long_integers::tightest(constants) else {
                return Err(mistake(&span, what, help));
            };
            let is_possible = compare(low, high).is_le();
            let lengths =
                if is_possible { long_integers::lengths(low, high) } else { Range::EMPTY };
            self.imply_lengths(slot, lengths, &span)?;
        }
        Ok(())
    }
}
