//! Rules as they are written become comparisons between expressions.

use super::alternatives::slack;
use super::formulas::{Typed, stem};
use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::model::*;
use crate::pattern;
use crate::properties::{self, Check};
use crate::syntax::{
    Claim, Comparison, Decimal, Form, Formula, MOST_DECIMALS, Relation, comparisons,
};

fn decimals_of(formula: &Formula) -> Option<&[Formula]> {
    match &formula.form {
        Form::Call(function, arguments) if function == "decimals" => Some(arguments),
        _ => None,
    }
}

fn is_word(formula: &Formula) -> bool {
    matches!(formula.form, Form::Word(_))
}

fn is_of_words(property: &str) -> bool {
    properties::named(property).is_some_and(|it| matches!(it.check, Check::Word { .. }))
}

impl Resolver<'_> {
    /// Learns which names are words and which are real, as every formula depends on that.
    pub(super) fn set_kinds(&mut self, claim: &Claim, span: &Span) -> Resolved<()> {
        match claim.plain() {
            Claim::Letters(names, letters) => {
                names.iter().try_for_each(|name| self.make_word(name, Some(letters)))
            }
            Claim::Matches(names, text) => names
                .iter()
                .try_for_each(|name| self.make_word(name, Some(&pattern::letters_for(text)))),
            Claim::OneOf(names, values) if values.iter().any(is_word) => {
                names.iter().try_for_each(|name| self.make_word(name, None))
            }
            Claim::Property(property, names) if is_of_words(property) => {
                names.iter().try_for_each(|name| self.make_word(name, None))
            }
            Claim::Chain(lists, relations) => {
                for Comparison { left, relation, right, .. } in comparisons(lists, relations) {
                    for (own, other, is_left) in [(left, right, true), (right, left, false)] {
                        if is_word(other)
                            && relation == Relation::Equals
                            && matches!(own.form, Form::Name(_))
                        {
                            self.make_word(own, None)?;
                        }
                        for name in decimals_of(own).unwrap_or_default() {
                            self.limit_decimals(name, relation, other, is_left, span)?;
                        }
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn all_slots(&self, name: &Formula) -> Resolved<Vec<usize>> {
        let Form::Name(text) = &name.form else {
            return Err(mistake(&name.span, "expected a name", ""));
        };
        Ok(self.slots_named(text, &name.span)?.to_vec())
    }

    pub(super) fn make_word(&mut self, name: &Formula, letters: Option<&[u8]>) -> Resolved<()> {
        for slot in self.all_slots(name)? {
            let Slot { scope, order, scale, .. } = self.model.slots[slot];
            if scale > 0 {
                return Err(mistake(&name.span, "this is a real number, and no word", ""));
            }
            if self.model.word(slot).is_none() {
                let (label, span) = (
                    format!("len({})", self.model.slots[slot].name),
                    self.model.slots[slot].span.clone(),
                );
                let length = self.add_slot(&label, &span, scope, SlotKind::Measure, order - 1)?;
                let word = Word { length, ..Word::default() };
                self.model.slots[slot].kind = SlotKind::Word(word);
            }
            if let (SlotKind::Word(word), Some(letters)) =
                (&mut self.model.slots[slot].kind, letters)
            {
                word.letters = Vec::from_iter(
                    letters
                        .iter()
                        .copied()
                        .filter(|it| word.letters.is_empty() || word.letters.contains(it)),
                );
                if word.letters.is_empty() {
                    return Err(mistake(
                        &name.span,
                        "no letter is in all the sets for this word",
                        "",
                    ));
                }
            }
        }
        Ok(())
    }

    fn limit_decimals(
        &mut self,
        name: &Formula,
        relation: Relation,
        bound: &Formula,
        is_left: bool,
        span: &Span,
    ) -> Resolved<()> {
        let unfit = || {
            mistake(
                span,
                format!(
                    "`decimals` takes a number from 0 to {MOST_DECIMALS}, on a name that is no word"
                ),
                "as in `decimals(x) <= 6`",
            )
        };
        let Form::Number(Decimal { units: bound @ 0..=18, decimals: 0 }) = bound.form else {
            return Err(unfit());
        };
        let bound = bound as u32;
        let (least, most) = match (relation, is_left) {
            (Relation::Equals, _) => (bound, Some(bound)),
            (Relation::AtMost, true) | (Relation::AtLeast, false) => (0, Some(bound)),
            (Relation::Below, true) | (Relation::Above, false) => {
                (0, Some(bound.checked_sub(1).ok_or_else(unfit)?))
            }
            (Relation::AtMost | Relation::AtLeast, _) => (bound, None),
            (Relation::Below | Relation::Above, _) => (bound + 1, None),
            (Relation::Differs, _) => return Err(unfit()),
        };
        for slot in self.all_slots(name)? {
            let Slot { kind: SlotKind::Number { decimals }, scale, .. } =
                &mut self.model.slots[slot]
            else {
                return Err(unfit());
            };
            let earlier = if *decimals == (0..=0) { MOST_DECIMALS } else { *decimals.end() };
            *decimals = least.max(*decimals.start())..=most.unwrap_or(earlier).min(earlier);
            *scale = *decimals.end();
            if decimals.start() > decimals.end() {
                return Err(mistake(span, "no number of decimals meets all the rules", ""));
            }
        }
        Ok(())
    }

    pub(super) fn add_claim(&mut self, claim: &Claim, span: &Span) -> Resolved<()> {
        match claim {
            Claim::Letters(..) => Ok(()),
            Claim::Matches(names, text) => {
                names.iter().try_for_each(|name| self.add_pattern(name, text, span))
            }
            Claim::OneOf(names, values) => {
                names.iter().try_for_each(|name| self.one_of(name, values, span))
            }
            Claim::Property(property, arguments) => self.property(property, arguments, span),
            Claim::Chain(lists, relations) => self.chain(&comparisons(lists, relations), span),
            Claim::Either(_) => self.either(claim, span),
            Claim::AtPlaces(claim, places) => {
                self.add_claim(claim, span)?;
                self.require_every_place(claim, places, span)
            }
        }
    }

    /// A kind of line may lack a link of the chain, and has to keep the rest.
    fn chain(&mut self, all: &[Comparison], span: &Span) -> Resolved<()> {
        for comparison @ &Comparison { left, relation, right, sign } in all {
            if sign.is_some() && self.spelt_property(comparison, span)? {
                continue;
            }
            if self.is_long(left) || self.is_long(right) {
                self.add_long_end(left, relation, right, span)?;
                continue;
            }
            let is_in_branch = |it| self.branches(&[it]).is_ok_and(|all| all != [None]);
            let is_needed = sign.is_some() || is_in_branch(left) || is_in_branch(right);
            if is_needed && decimals_of(left).or(decimals_of(right)).is_none() {
                self.comparison(left, relation, right, span)?;
            }
        }
        for same_sign in all.chunk_by(|a, b| a.sign == b.sign).filter(|it| it[0].sign.is_some()) {
            let mut outcomes =
                same_sign.iter().map(|it| self.shared_branches(&[it.left, it.right], span));
            if !outcomes.clone().any(|it| it.is_ok()) {
                outcomes.next().transpose()?;
            }
        }
        Ok(())
    }

    fn one_of(&mut self, name: &Formula, values: &[Formula], span: &Span) -> Resolved<()> {
        let mut slots = Vec::new();
        for branch in self.shared_branches(&[name], span)? {
            let typed = self.typed(name, branch)?;
            let scope = self.gather(&typed.expr.slots(), span)?;
            slots.push((typed.is_word, self.term(typed, scope, &name.span)?));
        }
        for (is_word, slot) in slots {
            let (scale, mut choices) = (self.model.slots[slot].scale, Vec::new());
            for formula in values {
                let value = self.typed(formula, None)?;
                match (value.is_word == is_word && value.scale <= scale)
                    .then(|| value.at_scale(scale))
                {
                    Some(Expr::Number(choice)) => choices.push(choice),
                    _ => {
                        return Err(mistake(
                            &formula.span,
                            "this value does not fit the set",
                            "a set has numbers, or words in quotes; a real number needs `decimals(x) <= 6`",
                        ));
                    }
                }
            }
            choices.retain(|it| {
                self.model.slots[slot].choices.as_ref().is_none_or(|earlier| earlier.contains(it))
            });
            choices.sort_unstable();
            choices.dedup();
            self.model.slots[slot].choices = Some(choices);
            self.add_rule([Expr::Slot(slot), Expr::Number(0)], Test::IsChoice, span, false)?;
        }
        Ok(())
    }

    /// The two sides of a comparison, if they can be compared.
    pub(super) fn sides(
        &mut self,
        [left, right]: [&Formula; 2],
        relation: Relation,
        branch: Option<usize>,
        span: &Span,
    ) -> Resolved<[Typed; 2]> {
        self.refuse_two_places([left, right], span)?;
        let (a, b) = (self.beside(left, right, branch)?, self.beside(right, left, branch)?);
        let is_order = !matches!(relation, Relation::Equals | Relation::Differs);
        if a.is_word != b.is_word || (a.is_word && is_order) {
            let what = "a word can only be equal to another word, or differ from it";
            return Err(mistake(span, what, "its length is `len(s)`"));
        }
        for (own, other) in [(&a, &b), (&b, &a)] {
            if let (&Expr::Slot(slot), 0, Expr::Number(_), 1..) =
                (&own.expr, own.scale, &other.expr, other.scale)
            {
                let name = &self.model.slots[slot].name;
                return Err(mistake(
                    span,
                    format!("`{name}` is a whole number, and this bound is not"),
                    format!("for a real number, add `decimals({name}) <= 6`"),
                ));
            }
        }
        Ok([a, b])
    }

    /// As in `a_i < a_j`, where both would be taken for the same value.
    fn refuse_two_places(&self, sides: [&Formula; 2], span: &Span) -> Resolved<()> {
        let names = sides.map(Formula::names).concat();
        let is_another_place =
            |a: &str, b: &str| a != b && stem(a) == stem(b) && !self.names.contains_key(b);
        let has_another =
            |a: &&&str| stem(a) != **a && names.iter().any(|b| is_another_place(a, b));
        let Some(name) = names.iter().find(has_another).map(|it| stem(it)) else { return Ok(()) };
        Err(mistake(
            span,
            "a rule sees one value of a list at a time",
            format!("use `distinct({name})`, `sorted({name})` or `increasing({name})`"),
        ))
    }

    fn comparison(
        &mut self,
        left: &Formula,
        relation: Relation,
        right: &Formula,
        span: &Span,
    ) -> Resolved<()> {
        if relation == Relation::Equals && is_word(right) && matches!(left.form, Form::Name(_)) {
            return self.one_of(left, std::slice::from_ref(right), span);
        }
        self.is_place_known_first = self.knows_place_first(&[left, right]);
        for branch in self.branches(&[left, right])? {
            let [a, b] = self.sides([left, right], relation, branch, span)?;
            if !self.escapes.is_empty() {
                self.add_slack(slack([a, b], relation), span)?;
                continue;
            }
            match relation {
                Relation::AtMost | Relation::Below => {
                    self.order(a, b, relation == Relation::Below, span)?
                }
                Relation::AtLeast | Relation::Above => {
                    self.order(b, a, relation == Relation::Above, span)?
                }
                Relation::Equals
                    if self.common_scope(&[a.expr.slots(), b.expr.slots()].concat()).is_none() =>
                {
                    self.order(a.clone(), b.clone(), false, span)?;
                    self.order(b, a, false, span)?;
                }
                Relation::Equals | Relation::Differs => {
                    let (scale, test) = (
                        a.scale.max(b.scale),
                        if relation == Relation::Equals { Test::Equals } else { Test::Differs },
                    );
                    self.add_rule([a.at_scale(scale), b.at_scale(scale)], test, span, false)?;
                }
            }
        }
        Ok(())
    }

    /// Sides that are never known together are compared by their extremes, which says the same.
    fn order(
        &mut self,
        mut lower: Typed,
        mut upper: Typed,
        is_strict: bool,
        span: &Span,
    ) -> Resolved<()> {
        while self.common_scope(&[lower.expr.slots(), upper.expr.slots()].concat()).is_none() {
            let scopes =
                [self.gather(&lower.expr.slots(), span)?, self.gather(&upper.expr.slots(), span)?];
            let starts = scopes.map(|it| {
                if self.model.list_around(it) == FILE {
                    usize::MAX
                } else {
                    self.model.scopes[it].orders[1]
                }
            });
            match starts[0] <= starts[1] {
                true => lower = self.fold(Fold::Max, vec![(lower, scopes[0])], span)?,
                false => upper = self.fold(Fold::Min, vec![(upper, scopes[1])], span)?,
            }
        }
        let scale = lower.scale.max(upper.scale);
        let (lower, upper) = (lower.at_scale(scale), upper.at_scale(scale));
        let step = i128::from(is_strict);
        let sides = if matches!(lower, Expr::Number(_)) {
            [lower.plus(step), upper]
        } else {
            [lower, upper.plus(-step)]
        };
        self.add_rule(sides, Test::AtMost, span, false)
    }
}
