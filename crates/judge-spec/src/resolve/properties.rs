//! Properties such as `distinct(a)` and `tree(n, u, v)`, and the bounds that follow from each.

use super::{Resolved, Resolver};
use crate::error::{Mistake, Span, mistake};
use crate::expr::Expr::{self, Number};
use crate::model::*;
use crate::properties::{self, Check, PropertyKind};
use crate::syntax::{Comparison, Form, Formula, Op, Relation};
use judge_base::text;

fn late_parameter(span: &Span) -> Mistake {
    mistake(span, "the bound or the start has to be known before the list", "")
}

impl Resolver<'_> {
    /// Returns whether the comparison stands for properties, as `kinds(a) <= 3` does.
    pub(super) fn spelt_property(
        &mut self,
        comparison: &Comparison,
        span: &Span,
    ) -> Resolved<bool> {
        let Comparison { left, relation, right, .. } = *comparison;
        let (lower, upper, is_strict) =
            relation.as_order(left, right).unwrap_or((left, right, false));
        let mut demands =
            vec![(lower, Relation::AtMost, upper, -1), (upper, Relation::AtLeast, lower, 1)];
        if relation == Relation::Equals {
            demands.extend([
                (lower, Relation::AtLeast, upper, 0),
                (upper, Relation::AtMost, lower, 0),
            ]);
        }
        let mut is_spelt = false;
        for (own, side, bound, inwards) in demands {
            let Form::Call(function, arguments) = &own.form else { continue };
            let kind =
                properties::spelt(function, side).filter(|_| !self.names.contains_key(function));
            let Some(kind) = kind.filter(|_| relation != Relation::Differs) else { continue };
            let bound = bound.linear(1, inwards * i128::from(is_strict));
            self.property(kind.name, &[&arguments[..], &[bound]].concat(), span)?;
            is_spelt = true;
        }
        Ok(is_spelt)
    }

    /// `things` are a graph's vertices or a word's letters.
    fn imply_by_parameter(
        &mut self,
        kind: &PropertyKind,
        [length, things]: [Expr; 2],
        parameter: &Option<Expr>,
        span: &Span,
    ) -> Resolved<()> {
        let Some((plan, parameter)) = kind.plan.parameter.zip(parameter.clone()) else {
            return Ok(());
        };
        let mut pairs = (plan.implies)(length, things, parameter).into_iter();
        pairs.try_for_each(|[lower, upper]| self.imply(lower, Test::AtMost, upper, span))
    }

    pub(super) fn property(
        &mut self,
        name: &str,
        arguments: &[Formula],
        span: &Span,
    ) -> Resolved<()> {
        let Some(kind) = properties::named(name) else {
            let unknown = text::unknown("property", name, properties::ALL.iter().map(|it| it.name));
            let place = span.start..span.start + name.len();
            return Err(mistake(&place, unknown, "any other rule needs a comparison"));
        };
        if *kind == properties::distinct::PROPERTY && self.are_single(arguments)? {
            return self.all_differ(arguments, span);
        }
        let (arguments, parameter) = match arguments {
            [others @ .., last] if kind.has_parameter() => {
                (others, Some(self.integer(last, None)?))
            }
            _ => (arguments, None),
        };
        let (vertices, columns) = match (&kind.check, arguments) {
            (Check::Value { .. }, _) => {
                return arguments.iter().try_for_each(|it| self.value_property(kind, it, span));
            }
            (Check::Graph(..), [count, ends @ ..]) if ends.len() == 2 => {
                (Some(self.integer(count, None)?), ends)
            }
            (Check::Graph(..), _) => {
                let what = format!("`{name}` takes the number of vertices and the ends of an edge");
                let more = if kind.has_parameter() { ", 1" } else { "" };
                let help = format!(
                    "as in `{name}(n, u, v{more})`, or `{name}(n, u + 1, v + 1{more})` for vertices from 0"
                );
                return Err(mistake(span, what, help));
            }
            (Check::Rows(..), _) | (Check::List(..) | Check::Word { .. }, [_]) => (None, arguments),
            (Check::List(..) | Check::Word { .. }, _) => {
                return Err(mistake(
                    span,
                    format!("`{name}` takes one list"),
                    format!("as in `{name}(a)`"),
                ));
            }
        };
        let mut all = Vec::new();
        for branch in self.shared_branches(&Vec::from_iter(columns), span)? {
            let of_word = WordProperty { kind, parameter: parameter.clone(), span: span.clone() };
            if !self.letter_property(of_word, columns, branch)? {
                all.push(self.columns(kind, columns, branch, span)?);
            }
        }
        let Some(first) = all.first() else { return Ok(()) };
        let (id, list) =
            (self.model.properties.len(), self.list_of(self.model.slots[first[0]].scope, span)?);
        let is_before = |slot: usize| {
            self.model.slots[slot].order < self.model.scopes[list].orders[0]
                && self.common_scope(&[slot, self.model.scopes[list].index]).is_some()
        };
        if !vertices.iter().flat_map(Expr::slots).all(is_before) {
            return Err(mistake(
                &arguments[0].span,
                "the number of vertices has to come before the edges",
                format!("as in `{name}(n, u, v)`"),
            ));
        }
        if !parameter.iter().flat_map(Expr::slots).all(is_before) {
            return Err(late_parameter(span));
        }
        for columns in &all {
            self.model.scopes[self.model.slots[columns[0]].scope].feeds.push((id, columns.clone()));
        }
        self.model.scopes[list].properties.push(id);
        let property =
            Property { kind, list, columns: all, vertices, parameter, span: span.clone() };
        self.imply_bounds(&property)?;
        self.model.properties.push(property);
        Ok(())
    }

    /// Whether there are several, and each has one value in the whole input.
    fn are_single(&self, formulas: &[Formula]) -> Resolved<bool> {
        let mut is_single = formulas.len() > 1;
        for formula in formulas {
            for name in formula.names() {
                let slots = self.slots_named(name, &formula.span)?;
                is_single &= slots.iter().all(|&it| self.model.slots[it].scope == FILE);
            }
        }
        Ok(is_single)
    }

    fn all_differ(&mut self, formulas: &[Formula], span: &Span) -> Resolved<()> {
        for (place, later) in formulas.iter().enumerate() {
            for earlier in &formulas[..place] {
                self.add_claim(&earlier.is(Relation::Differs, later), span)?;
            }
        }
        Ok(())
    }

    fn value_property(
        &mut self,
        kind: &'static PropertyKind,
        argument: &Formula,
        span: &Span,
    ) -> Resolved<()> {
        for branch in self.shared_branches(&[argument], span)? {
            let value = self.integer(argument, branch)?;
            self.add_rule([value, Number(0)], Test::Has(kind), span, false)?;
        }
        Ok(())
    }

    /// Returns whether the property is about a word's letters. `distinct` is about whole words only
    /// where each is a row of a list, as in `repeat n { s }`.
    fn letter_property(
        &mut self,
        property: WordProperty,
        columns: &[Formula],
        branch: Option<usize>,
    ) -> Resolved<bool> {
        let [name @ Formula { form: Form::Name(_), .. }] = columns else { return Ok(false) };
        let slot = self.slot_of(name, branch)?;
        let list = self.model.list_around(self.model.slots[slot].scope);
        let lines = self.model.scopes[list].steps.iter().filter(|step| match step {
            Step::List(inner) => self.model.scopes[*inner].kind == ScopeKind::Repeat,
            step => matches!(step, Step::EndLine | Step::Choice(_)),
        });
        let is_of_words =
            matches!(property.kind.check, Check::Rows(..)) && list != FILE && lines.count() <= 1;
        let order = |slot: usize| self.model.slots[slot].order;
        if property.parameter.iter().flat_map(Expr::slots).any(|it| order(it) >= order(slot)) {
            return Err(late_parameter(&property.span));
        }
        match &mut self.model.slots[slot].kind {
            SlotKind::Word(word) if !is_of_words => word.properties.push(property),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn columns(
        &mut self,
        kind: &'static PropertyKind,
        columns: &[Formula],
        branch: Option<usize>,
        span: &Span,
    ) -> Resolved<Vec<usize>> {
        let mut typed = Vec::new();
        for column in columns {
            if kind.is_of_graph() || kind.plan.has_every_value {
                self.integer(column, branch)?;
            }
            typed.push(self.typed(column, branch)?);
        }
        let scope =
            self.gather(&Vec::from_iter(typed.iter().flat_map(|it| it.expr.slots())), span)?;
        self.list_of(scope, span)?;
        typed
            .into_iter()
            .zip(columns)
            .map(|(typed, column)| self.term(typed, scope, &column.span))
            .collect()
    }

    fn imply_bounds(
        &mut self,
        Property { kind, list, columns, vertices, parameter, span }: &Property,
    ) -> Resolved<()> {
        let (scope, is_whole_list) =
            (&self.model.scopes[*list], self.model.slots[columns[0][0]].scope == *list);
        let length = Expr::Slot(scope.length);
        let highest = vertices
            .clone()
            .or((kind.plan.has_every_value && scope.count.is_some()).then(|| length.clone()));
        for &slot in
            columns.iter().flatten().filter(|_| kind.is_of_graph() || kind.plan.has_every_value)
        {
            self.imply(Number(1), Test::AtMost, Expr::Slot(slot), span)?;
            match &highest {
                Some(highest) => {
                    self.imply(Expr::Slot(slot), Test::AtMost, highest.clone(), span)?
                }
                None => {
                    let own =
                        super::formulas::Typed { expr: Expr::Slot(slot), scale: 0, is_word: false };
                    let most =
                        self.fold(Fold::Max, vec![(own, self.model.slots[slot].scope)], span)?;
                    self.imply(most.expr, Test::AtMost, length.clone(), span)?;
                }
            }
        }
        if is_whole_list {
            let things = vertices.clone().unwrap_or(Number(crate::range::LARGEST));
            self.imply_by_parameter(kind, [length.clone(), things], parameter, span)?;
        }
        let Some(vertices) = vertices.clone() else { return Ok(()) };
        for ends in columns.iter().filter(|_| kind.plan.bars_loops) {
            self.imply(Expr::Slot(ends[0]), Test::Differs, Expr::Slot(ends[1]), span)?;
        }
        let fewer = vertices.clone().plus(-1);
        if kind.plan.is_tree && is_whole_list {
            self.imply(length, Test::Equals, fewer, span)
        } else if kind.plan.is_simple && is_whole_list {
            let twice = Expr::binary(Op::Multiply, vertices, fewer);
            self.imply(length, Test::AtMost, Expr::binary(Op::Divide, twice, Number(2)), span)
        } else if kind.plan.is_connected && !kind.plan.is_tree {
            self.imply(fewer, Test::AtMost, length, span)
        } else {
            Ok(())
        }
    }

    /// What a word's letters and properties say of its length.
    pub(super) fn finish_word(&mut self, slot: usize) -> Resolved<()> {
        let Slot { kind: SlotKind::Word(word), choices, span, .. } = &mut self.model.slots[slot]
        else {
            return Ok(());
        };
        let listed =
            Vec::from_iter(choices.iter().flatten().map(|&it| &self.model.words[it as usize]));
        if word.letters.is_empty() {
            word.letters = if listed.is_empty() {
                b"()".into()
            } else {
                listed.iter().copied().flatten().copied().collect()
            };
            word.letters.sort_unstable();
            word.letters.dedup();
        }
        let (length, letters, span) = (Expr::Slot(word.length), word.letters.clone(), span.clone());
        let (counts, properties) = (word.counts.clone(), word.properties.clone());
        let longest = listed.iter().map(|it| it.len() as i128).max();
        // Only a stated bound lets a word be empty.
        let is_bounded_below = |rule: &Rule| match rule.test {
            Test::AtMost => rule.sides[1] == length,
            test => test == Test::Equals && rule.sides.contains(&length),
        };
        let shortest = i128::from(!self.model.rules.iter().any(is_bounded_below));
        self.add_rule([Number(shortest), length.clone()], Test::AtMost, &span, false)?;
        longest.into_iter().try_for_each(|longest| {
            self.imply(length.clone(), Test::AtMost, Number(longest), &span)
        })?;
        let mut counted = Number(0);
        for &(letter, count) in &counts {
            self.imply(Number(0), Test::AtMost, Expr::Slot(count), &span)?;
            if !letters.contains(&letter) {
                return Err(mistake(
                    &self.model.slots[count].span,
                    "the word never has this letter",
                    "add it to the word's letters",
                ));
            }
            counted = Expr::binary(Op::Add, counted, Expr::Slot(count));
        }
        if !counts.is_empty() {
            self.imply(
                counted,
                if counts.len() == letters.len() { Test::Equals } else { Test::AtMost },
                length.clone(),
                &span,
            )?;
        }
        for WordProperty { kind, parameter, span } in &properties {
            self.imply_length(kind, &length, &letters, span)?;
            self.imply_by_parameter(
                kind,
                [length.clone(), Number(letters.len() as i128)],
                parameter,
                span,
            )?;
        }
        Ok(())
    }

    fn imply_length(
        &mut self,
        kind: &PropertyKind,
        length: &Expr,
        letters: &[u8],
        span: &Span,
    ) -> Resolved<()> {
        if let Check::Word { length_step, .. } = kind.check {
            let step = length_step(letters).map_err(|[what, help]| mistake(span, what, help))?;
            if step > 1 {
                let rest = Expr::binary(Op::Remainder, length.clone(), Number(step));
                self.imply(rest, Test::Equals, Number(0), span)?;
            }
        }
        if kind.plan.bars_repeats {
            let test = if kind.plan.has_every_value { Test::Equals } else { Test::AtMost };
            self.imply(length.clone(), test, Number(letters.len() as i128), span)?;
        }
        Ok(())
    }
}
