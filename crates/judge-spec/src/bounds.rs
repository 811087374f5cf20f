//! Narrows what each slot may be, by applying the rules to ranges until nothing changes.
//!
//! A rule inside a list says nothing of the slots around it while the list may be empty. If such a
//! rule cannot hold, the list has to be empty, and only otherwise is there a conflict.

use crate::error::Span;
use crate::expr::Expr;
use crate::model::*;
use crate::properties::Check;
use crate::range::{self, Range};

/// Rules such as `a < b; b < a` would creep on by one each pass.
const MOST_PASSES: usize = 32;

/// The rule that could not hold.
pub type Conflict<'a> = &'a Span;

pub struct Narrowing<'a, 'b> {
    model: &'a Model,
    /// The scope that is in one of its rounds.
    root: usize,
    /// The lists that end before this `order` are done with.
    order: usize,
    ranges: &'b mut [Range],
    has_changed: bool,
}

impl Rule {
    /// Tells `narrow` what each of its slots may be. `None` if it cannot hold.
    pub fn confine(
        &self,
        model: &Model,
        ranges: &[Range],
        narrow: &mut impl FnMut(usize, Range),
    ) -> Option<()> {
        let [left, right] = self.sides.each_ref().map(|side| side.range(ranges));
        let apart =
            |own: Range, other: Range| if other.is_point() { own.without(other.low) } else { own };
        let wanted = match self.test {
            Test::AtMost => [Range::at_most(right.high), Range::at_least(left.low)],
            Test::Equals => [right, left],
            Test::Differs => [apart(left, right), apart(right, left)],
            Test::IsChoice => {
                let within = within(self.choices(model), left);
                [Range::new(*within.first()?, *within.last()?), right]
            }
            Test::Has(property) => {
                let Check::Value { narrow, .. } = property.check else { return None };
                [narrow(left)?, right]
            }
        };
        self.sides[0].confine(wanted[0], ranges, narrow)?;
        self.sides[1].confine(wanted[1], ranges, narrow)
    }
}

/// The sorted `choices` that lie in a range.
pub fn within(choices: &[i128], range: Range) -> &[i128] {
    let below = &choices[..choices.partition_point(|&it| it <= range.high)];
    &below[below.partition_point(|&it| it < range.low)..]
}

impl Model {
    pub fn narrow(
        &self,
        root: usize,
        order: usize,
        ranges: &mut [Range],
    ) -> Result<(), Conflict<'_>> {
        let mut narrowing = Narrowing { model: self, root, order, ranges, has_changed: false };
        for _ in 0..MOST_PASSES {
            narrowing.pass()?;
            if !std::mem::take(&mut narrowing.has_changed) {
                break;
            }
        }
        Ok(())
    }

    /// What one round may add to a total.
    pub fn term_range(&self, total: &Total, ranges: &[Range]) -> Range {
        let may_lack = total.terms.iter().any(|&term| self.slots[term].scope != total.list);
        let nothing = if may_lack { Range::point(total.fold.start()) } else { Range::EMPTY };
        total.terms.iter().fold(nothing, |all, &term| all.hull(ranges[term]))
    }

    /// How many different values a slot may have.
    fn variety(&self, slot: usize, ranges: &[Range]) -> i128 {
        match (&self.slots[slot].choices, self.word(slot)) {
            (Some(choices), _) => within(choices, ranges[slot]).len() as i128,
            (None, Some(Word { letters, length, .. })) => {
                let lengths =
                    ranges[*length].low..=ranges[*length].high.min(ranges[*length].low + 130);
                let count = lengths
                    .map(|it| range::power(letters.len() as i128, it))
                    .fold(0, |all, it| Fold::Sum.add(all, it));
                count.max(ranges[*length].size())
            }
            (None, None) => ranges[slot].size(),
        }
    }

    /// How many different rows these columns may have.
    fn row_variety(&self, columns: &[usize], ranges: &[Range]) -> i128 {
        let all = columns.iter().map(|&it| self.variety(it, ranges)).fold(1, range::times);
        let &[a, b] = columns else { return all };
        let links = |rule: &&Rule| {
            let ends = rule
                .sides
                .each_ref()
                .map(|side| side.linear().filter(|it| it.factor == 1).map(|it| it.slot));
            ends == [Some(a), Some(b)] || ends == [Some(b), Some(a)]
        };
        let (size, rules) = (ranges[a].size(), &self.scopes[self.slots[a].scope].inner_rules);
        let is_plain = |rule: &Rule| rule.sides.iter().all(|side| matches!(side, Expr::Slot(_)));
        let bounds =
            rules.iter().map(|&it| &self.rules[it]).filter(links).map(|rule| match rule.test {
                _ if size != ranges[b].size() || size > range::LARGEST.isqrt() => all,
                Test::Differs if is_plain(rule) && ranges[a] == ranges[b] => all - size,
                // With its ranges narrowed, an order between the two leaves a triangle.
                Test::AtMost if rule.sides[0].range(ranges) == rule.sides[1].range(ranges) => {
                    size * (size + 1) / 2
                }
                Test::AtMost | Test::Differs | Test::Equals | Test::IsChoice | Test::Has(_) => all,
            });
        bounds.fold(all, i128::min)
    }
}

impl<'a> Narrowing<'a, '_> {
    fn pass(&mut self) -> Result<(), Conflict<'a>> {
        let (model, mut found) = (self.model, Vec::new());
        for rule in model.scopes[self.root].inner_rules.iter().map(|&it| &model.rules[it]) {
            if self.is_ahead(rule.scope) {
                let holds =
                    rule.confine(model, self.ranges, &mut |slot, range| found.push((slot, range)));
                let narrowed = holds.and_then(|()| {
                    found.iter().try_for_each(|&(slot, range)| self.set(slot, range, rule.scope))
                });
                found.clear();
                self.settle(narrowed, rule.scope, &rule.span)?;
            }
        }
        for &id in &model.scopes[self.root].inner_scopes[1..] {
            if self.is_ahead(model.scopes[id].parent) && model.scopes[id].orders[1] >= self.order {
                self.inner_scope(id)?;
            }
        }
        for &id in &model.scopes[self.root].inner_scopes {
            for step in &model.scopes[id].steps {
                if let Step::Choice(branches) = step
                    && self.is_ahead(id)
                    && branches.iter().all(|&it| self.ranges[model.scopes[it].length].high == 0)
                {
                    self.settle(None, id, &model.scopes[branches[0]].span)?;
                }
            }
        }
        Ok(())
    }

    /// What ties a list's length to its places, totals and properties.
    fn inner_scope(&mut self, id: usize) -> Result<(), Conflict<'a>> {
        let (model, scope) = (self.model, &self.model.scopes[id]);
        if self.ranges[scope.length].high > 0 {
            let places =
                self.ranges[scope.index].meet(Range::at_most(self.ranges[scope.length].high));
            let held = places.contains(1).then(|| self.set(scope.index, places, id)).flatten();
            self.settle(held, id, &scope.span)?;
            let held =
                self.set(scope.length, Range::at_most(self.ranges[scope.index].high), scope.parent);
            self.settle(held, scope.parent, &scope.span)?;
        }
        for total in scope.totals.iter().map(|&it| &model.totals[it]) {
            let held = self.total(total);
            self.settle(held, scope.parent, &model.slots[total.slot].span)?;
        }
        for property in scope.properties.iter().map(|&it| &model.properties[it]) {
            if let ([columns], true) = (&property.columns[..], property.kind.plan.bars_repeats)
                && model.slots[columns[0]].scope == id
            {
                let most = model.row_variety(columns, self.ranges);
                let held = self.set(scope.length, Range::at_most(most), scope.parent);
                self.settle(held, scope.parent, &property.span)?;
            }
        }
        Ok(())
    }

    fn total(&mut self, total: &Total) -> Option<()> {
        let (list, term) =
            (&self.model.scopes[total.list], self.model.term_range(total, self.ranges));
        let length = self.ranges[list.length];
        let possible = match total.fold {
            Fold::Sum => length.times(term),
            fold if length.high == 0 => Range::point(fold.start()),
            fold if length.low == 0 => term.hull(Range::point(fold.start())),
            _ => term,
        };
        self.set(total.slot, possible, list.parent)?;
        let whole = self.ranges[total.slot];
        let each = match total.fold {
            Fold::Sum => {
                for (whole, term) in [(whole, term), (whole.negated(), term.negated())] {
                    let fewest = if whole.low > 0 && term.high > 0 {
                        (whole.low - 1) / term.high + 1
                    } else {
                        0
                    };
                    let most = if term.low > 0 && whole.high < range::ENDLESS {
                        whole.high / term.low
                    } else {
                        range::ENDLESS
                    };
                    self.set(list.length, Range::new(fewest, most), list.parent)?;
                }
                whole.minus(length.meet(Range::at_least(1)).minus(Range::point(1)).times(term))
            }
            Fold::Min => Range::at_least(whole.low),
            Fold::Max => Range::at_most(whole.high),
        };
        for &slot in total.terms.iter().filter(|_| length.high > 0) {
            let (scope, narrowed) =
                (self.model.slots[slot].scope, self.set(slot, each, self.model.slots[slot].scope));
            self.settle(narrowed, scope, &list.span).ok()?;
        }
        Some(())
    }

    fn between(&self, scope: usize) -> impl Iterator<Item = &'a Scope> + use<'a> {
        let (model, root) = (self.model, self.root);
        model.outwards(scope).take_while(move |&it| it != root).map(|it| &model.scopes[it])
    }

    /// Whether a scope may still have a round.
    fn is_ahead(&self, scope: usize) -> bool {
        self.between(scope).all(|it| self.ranges[it.length].high > 0 && it.orders[1] >= self.order)
    }

    /// Narrows a slot by what holds in each round of `from`. `None` if nothing is left of it.
    fn set(&mut self, slot: usize, range: Range, from: usize) -> Option<()> {
        let narrowed = Some(self.ranges[slot].meet(range)).filter(|it| !it.is_empty())?;
        if narrowed == self.ranges[slot] {
            return Some(());
        }
        let (model, home) = (self.model, self.model.slots[slot].scope);
        let mut around = model.outwards(from).take_while(|&it| {
            it != self.root && it != home && !model.scopes[it].twins.contains(&slot)
        });
        if around.all(|it| self.ranges[model.scopes[it].length].low > 0) {
            (self.ranges[slot], self.has_changed) = (narrowed, true);
        }
        Some(())
    }

    /// Where something in a scope has not `held`, the innermost list that may be empty has to be.
    fn settle(
        &mut self,
        held: Option<()>,
        scope: usize,
        span: &'a Span,
    ) -> Result<(), Conflict<'a>> {
        if held.is_none() {
            let optional =
                self.between(scope).find(|it| self.ranges[it.length].low <= 0).ok_or(span)?;
            self.has_changed |= self.ranges[optional.length].high > 0;
            self.ranges[optional.length] = Range::point(0);
        }
        Ok(())
    }
}
