//! What follows once all rules are known: when each is checked, and the bounds of every name.

use super::{Resolved, Resolver};
use crate::error::{Mistake, mistake};
use crate::expr::Expr;
use crate::model::*;
use crate::range::{LARGEST, Range};

/// A name that bounds others is taken for a size, unless it may be larger than this.
const LARGEST_SIZE: i128 = 10_000_000;

impl Resolver<'_> {
    pub(super) fn finish(mut self) -> Resolved<Model> {
        self.finish_long_integers()?;
        (0..self.model.slots.len()).try_for_each(|slot| self.finish_word(slot))?;
        let mut model = self.model;
        model.index();
        model.ranges = vec![Range::ALL; model.slots.len()];
        for scope in &model.scopes {
            let is_branch = scope.kind == ScopeKind::Branch;
            model.ranges[scope.length] =
                if is_branch { Range::new(0, 1) } else { Range::at_least(0) };
            model.ranges[scope.index] = Range::at_least(1);
        }
        let mut ranges = model.ranges.clone();
        model.narrow(FILE, 0, &mut ranges).map_err(|span| Mistake {
            conflict: Some(Vec::new()),
            ..mistake(span, "no input can keep all of this", "widen a bound, or drop a rule")
        })?;
        model.ranges = ranges;

        model.find_sizes();
        Ok(model)
    }
}

impl Model {
    fn index(&mut self) {
        for id in 0..self.scopes.len() {
            for outer in Vec::from_iter(self.outwards(id)) {
                self.scopes[outer].inner_scopes.push(id);
            }
        }
        for id in 0..self.slots.len() {
            for outer in Vec::from_iter(self.outwards(self.slots[id].scope)) {
                self.scopes[outer].inner_slots.push(id);
            }
        }
        for id in 0..self.rules.len() {
            for outer in Vec::from_iter(self.outwards(self.rules[id].scope)) {
                self.scopes[outer].inner_rules.push(id);
            }
            let last =
                self.rules[id].slots().into_iter().max_by_key(|&it| (self.slots[it].order, it));
            last.into_iter().for_each(|last| self.slots[last].checks.push(id));
            self.rules[id].is_bound = self.is_bound(&self.rules[id]);
        }
        for id in 0..self.scopes.len() {
            self.scopes[id].flat_columns = self.flat_columns(&self.scopes[id]).unwrap_or_default();
        }
    }

    fn is_bound(&self, rule: &Rule) -> bool {
        let is_linear = |side: &Expr| {
            side.linear().is_some() || !side.slots().iter().any(|&slot| self.varies(slot, rule))
        };
        self.varying_slots(rule).len() == 1
            && rule.sides.iter().all(is_linear)
            && matches!(rule.test, Test::AtMost | Test::Equals)
    }

    fn flat_columns(&self, list: &Scope) -> Option<Vec<usize>> {
        let tokens = match (list.kind, &list.steps[..]) {
            (ScopeKind::Row, tokens) | (ScopeKind::Repeat, [tokens @ .., Step::EndLine]) => tokens,
            _ => return None,
        };
        let integer = |step: &Step| match *step {
            Step::Token(slot) if self.word(slot).is_none() && self.slots[slot].scale == 0 => {
                Some(slot)
            }
            _ => None,
        };
        let names_place = |&rule: &usize| self.rules[rule].slots().contains(&list.index);
        let folded = list.adds.iter().map(|(_, term)| term);
        let mut gathered = folded.chain(list.feeds.iter().flat_map(|(_, slots)| slots));
        let is_on_its_own = list.count.is_some()
            && list.terms.is_empty()
            && list.carries.is_empty()
            && list.twins.is_empty()
            && !list.inner_rules.iter().any(names_place)
            && gathered.all(|&slot| slot != list.index);
        tokens.iter().map(integer).collect::<Option<_>>().filter(|_| is_on_its_own)
    }

    /// Whether a token's value, or its length if it is a word, lacks a lower and an upper bound.
    pub fn open_ends(&self, id: usize) -> [bool; 2] {
        let mut lists = self.outwards(self.slots[id].scope);
        let is_read =
            self.is_token(id) && lists.all(|it| self.ranges[self.scopes[it].length].high > 0);
        let range = self.ranges[self.word(id).map_or(id, |word| word.length)];
        [is_read && range.low < -LARGEST, is_read && range.high > LARGEST]
    }

    pub(crate) fn require_bounds(&self) -> Resolved<()> {
        for (id, Slot { name, span, .. }) in self.slots.iter().enumerate() {
            let [lacks_low, lacks_high] = self.open_ends(id);
            let (lack, help) = match (self.word(id), lacks_low, lacks_high) {
                (_, false, false) => continue,
                (Some(_), ..) => {
                    ("bound on its length", format!("add a rule such as `len({name}) <= 100`"))
                }
                (None, true, true) => (
                    "bounds",
                    format!(
                        "add a rule such as `1 <= {name} <= 100`, or `{name} in [a-z]` for a word"
                    ),
                ),
                (None, true, _) => ("lower bound", format!("add a rule such as `{name} >= 0`")),
                (None, ..) => (
                    "upper bound",
                    format!(
                        "add a rule such as `{name} <= 100`; past 10^30, the bound has to be a constant"
                    ),
                ),
            };
            return Err(mistake(span, format!("`{name}` has no {lack}"), help));
        }
        Ok(())
    }

    /// How many lists lie one inside the other, along the longest line through a scope.
    fn nesting(&self, scope: usize) -> u32 {
        let depth = |scope: usize| {
            self.outwards(scope)
                .filter(|&it| matches!(self.scopes[it].kind, ScopeKind::Repeat | ScopeKind::Row))
                .count() as u32
        };
        let is_long_word =
            |slot| self.word(slot).is_some_and(|word| !self.ranges[word.length].is_point());
        let slots = self.scopes[scope].inner_slots.iter();
        slots
            .map(|&slot| depth(self.slots[slot].scope) + u32::from(is_long_word(slot)))
            .max()
            .unwrap_or(0)
    }

    fn find_sizes(&mut self) {
        let lists = (1..self.scopes.len()).filter(|&it| self.scopes[it].kind != ScopeKind::Branch);
        let mut sizes = Vec::from_iter(lists.map(|it| (self.scopes[it].length, self.nesting(it))));
        let words = (0..self.slots.len())
            .filter_map(|it| Some((self.word(it)?.length, self.slots[it].scope)));
        sizes.extend(words.map(|(length, scope)| (length, self.nesting(scope).max(1))));
        for (length, depth) in sizes.clone() {
            let fixing = self
                .rules
                .iter()
                .filter(|rule| rule.test == Test::Equals && rule.slots().contains(&length));
            for rule in fixing {
                let factors = rule.slots().len() as u32 - 1;
                sizes.extend(
                    rule.slots().into_iter().map(|slot| (slot, depth + factors.saturating_sub(1))),
                );
            }
        }
        // The `n` of `1 <= u <= n` counts things, even if no list has that length.
        for rule in self.rules.iter().filter(|rule| rule.test == Test::AtMost) {
            if let ([Expr::Slot(inner), bound], true) = (&rule.sides, rule.scope != FILE)
                && let Some(outer) = bound.linear().map(|it| it.slot)
                && self.slots[outer].scope != self.slots[*inner].scope
                && self.ranges[outer].high <= LARGEST_SIZE
            {
                sizes.push((outer, 0));
            }
        }
        for (slot, depth) in sizes {
            let slot = &mut self.slots[slot];
            slot.sizing_depth = slot.sizing_depth.max(Some(depth));
        }
    }
}
