//! Other values of a list than the one at hand: `prev(a)`, `prefix(a)`, `a[1]` and `s[x][y]`.
//!
//! A rule says nothing where there is no such value, so each leaves an *escape* for that case.
//!
//! If all else in a rule is known before the list, as in `a[x] = 0`, it becomes a rule of the list's
//! own: `index(a) != x or a = 0`. Drawing then keeps it at once. Any other place is looked up later.

use super::formulas::{Typed, combined};
use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::model::*;
use crate::syntax::{Form, Formula, Op};

impl Resolver<'_> {
    /// An error if formulas have left more escapes than `known`, where nothing can take them.
    pub(super) fn refuse_escapes(&self, known: usize, span: &Span) -> Resolved<()> {
        if self.escapes.len() <= known {
            return Ok(());
        }
        let what = "`prev` and places may lack a value, so only a comparison takes them";
        Err(mistake(span, what, "as in `a != prev(a)` and `a[1] = 1`"))
    }

    /// `prefix(inner)` if it `adds_up`, and else `prev(inner)`.
    pub(super) fn carried(
        &mut self,
        inner: &Formula,
        adds_up: bool,
        span: &Span,
        branch: Option<usize>,
    ) -> Resolved<Typed> {
        let outer_escapes = self.escapes.len();
        let own = if adds_up { self.number(inner, branch)? } else { self.typed(inner, branch)? };
        self.refuse_escapes(outer_escapes, span)?;
        let list = self.gather(&own.expr.slots(), span)?;
        if self.list_of(list, span)? != list {
            return Err(mistake(
                span,
                "this needs a value in every round, and one kind of line has it",
                "",
            ));
        }
        let source = self.term(own.clone(), list, &inner.span)?;
        let index = self.model.scopes[list].index;
        let order = self.model.slots[index].order;
        let text = &self.source[inner.span.clone()];
        let name = if adds_up {
            format!("the sum of the earlier {text}")
        } else {
            format!("prev({text})")
        };
        let slot = self.add_slot(&name, span, list, SlotKind::Measure, order)?;
        self.model.slots[slot].scale = own.scale;
        self.model.scopes[list].carries.push(Carry { slot, source, adds_up });
        let carried = Typed { expr: Expr::Slot(slot), ..own };
        if adds_up {
            return Ok(combined(Op::Add, carried, own));
        }
        self.escapes.push(Expr::Slot(index).plus(-1));
        Ok(carried)
    }

    /// One side of a comparison. Beside a letter by its place, a word of one letter is that letter.
    pub(super) fn beside(
        &mut self,
        own: &Formula,
        other: &Formula,
        branch: Option<usize>,
    ) -> Resolved<Typed> {
        let is_letter = |it: &Formula| matches!(&it.form, Form::At(name, _) if self.is_word(&Formula::name(name)));
        match &own.form {
            Form::Word(word) if word.len() == 1 && is_letter(other) => {
                Ok(Typed::integer(Expr::Number(word.as_bytes()[0].into())))
            }
            _ if is_letter(other) && !is_letter(own) => {
                Err(mistake(&own.span, "expected a letter in quotes", "as in `s[1] != \"0\"`"))
            }
            _ => self.typed(own, branch),
        }
    }

    /// The lists that the places of a name count in, the innermost first. A word's last is a letter's.
    fn lists_of(&self, slot: usize, places: usize) -> Vec<usize> {
        let is_list =
            |&it: &usize| matches!(self.model.scopes[it].kind, ScopeKind::Repeat | ScopeKind::Row);
        let lists = self.model.outwards(self.model.slots[slot].scope).filter(is_list);
        lists.take(places - usize::from(self.model.word(slot).is_some())).collect()
    }

    /// Whether the formulas have one value by its place, and all else is known as its list starts.
    pub(super) fn knows_place_first(&self, formulas: &[&Formula]) -> bool {
        let (mut placed, mut others) = (Vec::new(), Vec::<usize>::new());
        let slots = |name| self.slots_named(name, &(0..0)).unwrap_or_default();
        for formula in formulas {
            formula.walk(&mut |part| {
                match &part.form {
                    Form::At(name, places) => placed.push((name, places)),
                    Form::Name(name) => others.extend(slots(name)),
                    _ => {}
                }
                true
            });
        }
        placed.dedup();
        let [(name, places)] = placed[..] else { return false };
        let outermost = slots(name).first().and_then(|&it| self.lists_of(it, places.len()).pop());
        outermost.is_some_and(|list| {
            let start = self.model.slots[self.model.scopes[list].index].order;
            others.iter().all(|&it| self.model.slots[it].order <= start)
        })
    }

    pub(super) fn by_place(
        &mut self,
        name: &str,
        places: &[Formula],
        span: &Span,
        branch: Option<usize>,
    ) -> Resolved<Typed> {
        let slot =
            self.slot_of(&Formula { form: Form::Name(name.into()), span: span.clone() }, branch)?;
        let lists = self.lists_of(slot, places.len());
        let mut places =
            places.iter().map(|it| self.integer(it, branch)).collect::<Resolved<Vec<_>>>()?;
        let letter = self.model.word(slot).and_then(|_| places.pop());
        if lists.len() < places.len() || self.branch_of(self.model.slots[slot].scope).is_some() {
            return Err(mistake(
                span,
                format!("`{name}` has no such places"),
                "a list has one, and a grid two",
            ));
        }
        let mut value = slot;
        for (&list, place) in lists.iter().zip(places.into_iter().rev()) {
            let index = self.model.scopes[list].index;
            let is_inside = |it: usize| {
                self.model.outwards(self.model.slots[it].scope).any(|outer| outer == list)
            };
            if place == Expr::Slot(index) {
                continue;
            } else if place.slots().into_iter().any(is_inside) {
                return Err(mistake(
                    span,
                    "a place cannot depend on its own list",
                    "the value before is `prev(a)`",
                ));
            } else if self.is_place_known_first {
                self.escapes.push(Expr::binary(Op::Matches, Expr::Slot(index), place));
            } else if list == lists[0] {
                value = self.look_up_value(slot, list, place, span)?;
            } else {
                return Err(mistake(
                    span,
                    "the places in a grid of numbers have to come before it",
                    "",
                ));
            }
        }
        let Some(place) = letter else { return Ok(self.of_slot(value)) };
        let letter = self.letter_at(slot, value, place, span)?;
        self.escapes.push(Expr::Slot(letter));
        Ok(self.of_slot(letter))
    }

    fn look_up_value(
        &mut self,
        slot: usize,
        list: usize,
        place: Expr,
        span: &Span,
    ) -> Resolved<usize> {
        let length = self.model.scopes[list].length;
        let room = Expr::binary(Op::Subtract, Expr::Slot(length), place.clone());
        self.escapes.extend([place.clone(), room.clone().plus(1)]);
        self.model.slots[slot].is_kept = true;
        let found = self.add_lookup(Lookup::Value { slot, place }, &room.slots(), span)?;
        self.model.slots[found].scale = self.model.slots[slot].scale;
        Ok(found)
    }

    /// `value` is the slot of the `word`, or one in which that was looked up.
    fn letter_at(
        &mut self,
        word: usize,
        value: usize,
        place: Expr,
        span: &Span,
    ) -> Resolved<usize> {
        let Slot { scope, order, .. } = self.model.slots[word];
        let needed = [place.slots(), vec![value]].concat();
        let is_known =
            value == word && needed.iter().all(|&it| self.model.slots[it].order <= order);
        let letter = if is_known {
            self.gather(&needed, span)?;
            self.add_slot(&self.source[span.clone()], span, scope, SlotKind::Measure, order)?
        } else {
            let lookup = Lookup::Letter { word: Expr::Slot(value), place: place.clone() };
            self.add_lookup(lookup, &needed, span)?
        };
        self.model.slots[letter].is_letter = true;
        match &mut self.model.slots[word].kind {
            SlotKind::Word(word) if is_known => word.picks.push((place, letter)),
            SlotKind::Word(word) => word.is_compared = true,
            _ => {}
        }
        Ok(letter)
    }

    fn add_lookup(&mut self, lookup: Lookup, needed: &[usize], span: &Span) -> Resolved<usize> {
        let scope = self.gather(needed, span)?;
        let order = self.model.scopes[scope].orders[1];
        let slot = self.add_slot(
            &self.source[span.clone()],
            span,
            scope,
            SlotKind::Lookup(lookup),
            order,
        )?;
        self.model.scopes[scope].terms.push(slot);
        Ok(slot)
    }
}
