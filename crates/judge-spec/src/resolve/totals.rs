//! Sums, counts and extremes over a list, and the terms that they are made of.

use super::formulas::{Typed, combined};
use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::model::*;
use crate::syntax::{Formula, Op};

impl Resolver<'_> {
    pub(super) fn total(
        &mut self,
        function: &str,
        arguments: &[Formula],
        span: &Span,
        branch: Option<usize>,
    ) -> Resolved<Typed> {
        if let ("count", [word, _]) = (function, arguments)
            && self.is_spelt_freely(word)
        {
            return Err(mistake(
                span,
                "in a word, `count` counts one letter",
                "to count whole words in a list, name them all, as in `s in {\"add\", \"ask\"}`",
            ));
        }
        let branches = if self.folds_a_row(arguments) {
            vec![branch]
        } else {
            self.branches(&Vec::from_iter(arguments))?
        };
        let mut terms = Vec::new();
        for branch in branches {
            let first = if function == "count" {
                self.typed(&arguments[0], branch)?
            } else {
                self.number(&arguments[0], branch)?
            };
            let scope = self.gather(&first.expr.slots(), span)?;
            let term = match function {
                "len" if self.model.scopes[scope].kind != ScopeKind::Branch => {
                    let length = self.model.scopes[self.list_of(scope, span)?].length;
                    self.model.slots[length].name = self.source[span.clone()].to_string();
                    return Ok(Typed::integer(Expr::Slot(length)));
                }
                "len" => Typed::integer(Expr::Number(1)),
                "count" => {
                    let wanted = self.typed(&arguments[1], branch)?;
                    if wanted.is_word != first.is_word {
                        return Err(mistake(
                            span,
                            "a word is never equal to a number",
                            "put a word in quotes",
                        ));
                    }
                    Typed::integer(combined(Op::Matches, first, wanted).expr)
                }
                _ => first,
            };
            terms.push((term, scope));
        }
        let fold = match function {
            "min" => Fold::Min,
            "max" => Fold::Max,
            _ => Fold::Sum,
        };
        self.fold(fold, terms, span)
    }

    /// The slot for a total of these terms, each in its scope.
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        terms: Vec<(Typed, usize)>,
        span: &Span,
    ) -> Resolved<Typed> {
        let (first, scope) = terms
            .first()
            .ok_or_else(|| mistake(span, "no kind of line has all these names", ""))?;
        let (scale, list) = (first.scale, self.list_of(*scope, span)?);
        let terms = terms
            .into_iter()
            .map(|(term, scope)| self.term(term, scope, span))
            .collect::<Resolved<Vec<_>>>()?;
        if let Some(known) =
            self.model.totals.iter().find(|it| it.fold == fold && it.terms == terms)
        {
            return Ok(self.of_slot(known.slot));
        }
        let Scope { parent, orders, .. } = self.model.scopes[list];
        let name = match (fold, &self.model.slots[terms[0]]) {
            (Fold::Min | Fold::Max, Slot { kind: SlotKind::Number { .. }, name, .. }) => {
                format!("{}({name})", if fold == Fold::Min { "min" } else { "max" })
            }
            _ => self.source[span.clone()].to_string(),
        };
        let slot = self.add_slot(&name, span, parent, SlotKind::Total, orders[1] + 1)?;
        self.model.slots[slot].scale = scale;
        let id = self.model.totals.len();
        for &term in &terms {
            self.model.scopes[self.model.slots[term].scope].adds.push((id, term));
        }
        self.model.scopes[list].totals.push(id);
        self.model.totals.push(Total { fold, slot, list, terms });
        Ok(self.of_slot(slot))
    }

    /// A slot of `scope` that has an expression's value in each round.
    pub(super) fn term(
        &mut self,
        Typed { expr, scale, .. }: Typed,
        scope: usize,
        span: &Span,
    ) -> Resolved<usize> {
        let has_it = |(id, slot): &(usize, &Slot)| {
            slot.scope == scope
                && (expr == Expr::Slot(*id)
                    || matches!(&slot.kind, SlotKind::Term(own) if *own == expr))
        };
        if let Some((known, _)) = self.model.slots.iter().enumerate().find(has_it) {
            return Ok(known);
        }
        let order = self.model.scopes[scope].orders[1];
        let slot = self.add_slot(
            &self.source[span.clone()],
            span,
            scope,
            SlotKind::Term(expr.clone()),
            order,
        )?;
        self.model.slots[slot].scale = scale;
        self.model.scopes[scope].terms.push(slot);
        self.imply(Expr::Slot(slot), Test::Equals, expr, span).map(|()| slot)
    }
}
