//! From statements to a [`Model`]: the layout first, then the rules, then what follows from them.

mod alternatives;
mod claims;
mod finish;
mod formulas;
mod layout;
mod neighbours;
mod places;
mod properties;
mod spellings;
mod totals;

use crate::error::{Mistake, Span, mistake};
use crate::expr::Expr;
use crate::model::*;
use crate::syntax::{Claim, Statement};
use std::collections::BTreeMap;

/// With more, narrowing would no longer be instant.
const MOST_SLOTS: usize = 1000;
const MOST_RULES: usize = 4000;
/// Among more rules than this, a conflict is shown only where it was met.
const MOST_SIFTED: usize = 60;

type Resolved<T> = Result<T, Mistake>;

#[derive(Default)]
struct Resolver<'a> {
    source: &'a str,
    model: Model,
    /// A name has a slot in each kind of line that it is in.
    names: BTreeMap<String, Vec<usize>>,
    order: usize,
    is_blank_a_name: bool,
    /// The slots of the integers of any length.
    long_integers: Vec<usize>,
    /// The [slacks](alternatives) under which the rule at hand names a value that is not there.
    escapes: Vec<Expr>,
    /// Whether the rule at hand can be kept while the list that it has a place of is read.
    is_place_known_first: bool,
}

/// Statements past `end_of_file` were added, and have to be rules.
pub fn resolve(
    source: &str,
    statements: &[(Statement, Span)],
    end_of_file: usize,
) -> Resolved<Model> {
    let mut claims = Statement::claims(statements);
    let is_layout = |(statement, _): &&(Statement, Span)| !matches!(statement, Statement::Rule(_));
    if let Some((_, span)) =
        statements.iter().filter(is_layout).find(|(_, span)| span.start >= end_of_file)
    {
        return Err(no_rule(span));
    }
    let mut mistake = match with_claims(source, statements, &claims) {
        Err(mistake) if mistake.conflict.is_some() && claims.len() <= MOST_SIFTED => mistake,
        resolved => return resolved,
    };
    // Each rule that the conflict can do without is dropped, and the rest are shown.
    for place in (0..claims.len()).rev() {
        let without = [&claims[..place], &claims[place + 1..]].concat();
        if with_claims(source, statements, &without).is_err_and(|it| it.conflict.is_some()) {
            claims = without;
        }
    }
    mistake.conflict = Some(claims.into_iter().map(|(_, span)| span.clone()).collect());
    Err(mistake)
}

pub fn with_claims(
    source: &str,
    statements: &[(Statement, Span)],
    claims: &[(&Claim, &Span)],
) -> Resolved<Model> {
    let mut resolver = Resolver { source, ..Resolver::default() };
    let counts = resolver.lay_out(statements)?;
    claims.iter().try_for_each(|(claim, span)| resolver.set_kinds(claim, span))?;
    resolver.find_long_integers(claims)?;
    for (scope, count) in counts {
        resolver.set_count(scope, count)?;
        resolver.refuse_escapes(0, &count.span)?;
    }
    for (claim, span) in claims {
        resolver.add_claim(claim, span)?;
        resolver.refuse_escapes(0, span)?;
    }
    resolver.finish()
}

impl Resolver<'_> {
    fn add_slot(
        &mut self,
        name: &str,
        span: &Span,
        scope: usize,
        kind: SlotKind,
        order: usize,
    ) -> Resolved<usize> {
        if self.model.slots.len() >= MOST_SLOTS {
            return Err(mistake(
                span,
                "the spec has too many names",
                format!("with their lengths and sums, there may be {MOST_SLOTS}"),
            ));
        }
        let (name, span) = (name.to_string(), span.clone());
        self.model.slots.push(Slot {
            name,
            span,
            scope,
            kind,
            order,
            scale: 0,
            checks: Vec::new(),
            choices: None,
            is_kept: false,
            is_letter: false,
            sizing_depth: None,
        });
        Ok(self.model.slots.len() - 1)
    }

    /// The innermost scope of these slots, if all are known together in each of its rounds. A slot
    /// of an earlier list of the same length counts, with its value at the same place.
    fn common_scope(&self, slots: &[usize]) -> Option<(usize, Vec<(usize, usize)>)> {
        let (model, mut twins) = (&self.model, Vec::new());
        let Some(last) = slots.iter().copied().max_by_key(|&it| model.slots[it].order) else {
            return Some((FILE, twins));
        };
        let scope = model.slots[last].scope;
        for &slot in slots
            .iter()
            .filter(|&&it| model.outwards(scope).all(|outer| outer != model.slots[it].scope))
        {
            let home = &model.scopes[model.slots[slot].scope];
            let is_twin = |&other: &usize| {
                let other = &model.scopes[other];
                home.count.is_some() && (other.parent, &other.count) == (home.parent, &home.count)
            };
            twins.push((model.outwards(scope).find(is_twin)?, slot));
        }
        Some((scope, twins))
    }

    /// As [`Self::common_scope`], and sees to it that the twins' values are at hand.
    fn gather(&mut self, slots: &[usize], span: &Span) -> Resolved<usize> {
        let (scope, twins) = self.common_scope(slots).ok_or_else(|| {
            mistake(
                span,
                "these names are never known together",
                "they lie in different lists; compare `min`, `max` or `sum` of one",
            )
        })?;
        for (list, slot) in twins {
            self.model.slots[slot].is_kept = true;
            if !self.model.scopes[list].twins.contains(&slot) {
                self.model.scopes[list].twins.push(slot);
            }
        }
        Ok(scope)
    }

    fn add_rule(
        &mut self,
        sides: [Expr; 2],
        test: Test,
        span: &Span,
        is_implied: bool,
    ) -> Resolved<()> {
        if self.model.rules.len() >= MOST_RULES {
            return Err(mistake(
                span,
                "the spec has too many rules",
                format!("it may make {MOST_RULES} comparisons"),
            ));
        }
        let mut rule =
            Rule { sides, test, scope: FILE, span: span.clone(), is_implied, is_bound: false };
        rule.scope = self.gather(&rule.slots(), span)?;
        self.model.rules.push(rule);
        Ok(())
    }

    fn imply(&mut self, left: Expr, test: Test, right: Expr, span: &Span) -> Resolved<()> {
        self.add_rule([left, right], test, span, true)
    }

    fn word_value(&mut self, word: &str) -> i128 {
        let words = &mut self.model.words;
        words.iter().position(|it| it == word.as_bytes()).unwrap_or_else(|| {
            words.push(word.into());
            words.len() - 1
        }) as i128
    }
}

pub fn no_rule(span: &Span) -> Mistake {
    mistake(span, "this is no rule", "a rule has a comparison, `in` or a property, as in `n <= 10`")
}
