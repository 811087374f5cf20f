//! Formulas become expressions over slots.

use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::model::*;
use crate::syntax::{Form, Formula, MOST_DECIMALS, Op, Relation};
use judge_base::text;

const FUNCTIONS: [&str; 8] = ["len", "sum", "count", "index", "min", "max", "abs", "decimals"];
/// A name of the layout wins over one of these, as in the product `gcd(n - 1)`.
const MORE_FUNCTIONS: [&str; 3] = ["gcd", "prev", "prefix"];

#[derive(Clone)]
pub struct Typed {
    pub expr: Expr,
    /// It counts in units of ten to the power of minus this.
    pub scale: u32,
    pub is_word: bool,
}

impl Typed {
    pub fn integer(expr: Expr) -> Typed {
        Typed { expr, scale: 0, is_word: false }
    }

    pub fn at_scale(self, scale: u32) -> Expr {
        match scale - self.scale {
            0 => self.expr,
            more => Expr::binary(Op::Multiply, self.expr, Expr::Number(10i128.pow(more))),
        }
    }
}

/// A name as a statement has it, less its `_i`.
pub fn stem(name: &str) -> &str {
    let is_place =
        |subscript: &str| !subscript.is_empty() && subscript.chars().all(|it| "ijk,".contains(it));
    name.rsplit_once('_')
        .filter(|(_, subscript)| is_place(subscript))
        .map_or(name, |(stem, _)| stem)
}

impl Resolver<'_> {
    pub(super) fn slots_named(&self, name: &str, span: &Span) -> Resolved<&[usize]> {
        let found = self.names.get(name).or(self.names.get(stem(name)));
        found.map(Vec::as_slice).ok_or_else(|| {
            let list = name.rsplit_once('_').map(|(list, _)| list).filter(|it| self.names.contains_key(*it));
            let help = match list {
                Some(list) => format!("a rule holds for every value of `{list}`; for an order, use `sorted({list})` or `increasing({list})`"),
                None if ["i", "j"].contains(&name) => "a rule on `a` holds for every value of it, and `index(a)` is the place of each, from 1".to_string(),
                None => "a rule may use the names of the layout; a word needs quotes".to_string(),
            };
            mistake(span, text::unknown("name", name, self.names.keys().map(String::as_str)), help)
        })
    }

    pub(super) fn is_word(&self, formula: &Formula) -> bool {
        let Form::Name(name) = &formula.form else { return false };
        self.slots_named(name, &formula.span).is_ok_and(|slots| self.model.word(slots[0]).is_some())
    }

    /// Whether it is a word that is given by its letters, and not by a list of spellings.
    pub(super) fn is_spelt_freely(&self, formula: &Formula) -> bool {
        let Form::Name(name) = &formula.form else { return false };
        let slots = self.slots_named(name, &formula.span).unwrap_or_default();
        slots.iter().filter_map(|&it| self.model.word(it)).any(|word| !word.letters.is_empty())
    }

    /// Whether a call folds a whole list, so that its names need not be in one line with others.
    fn is_total(&self, function: &str, arguments: &[Formula]) -> bool {
        match (function, arguments) {
            ("sum" | "min" | "max", [_]) => true,
            ("len", [inner]) => !self.is_word(inner),
            ("count", [inner, Formula { form, .. }]) => {
                !(self.is_word(inner) && matches!(form, Form::Word(it) if it.len() == 1))
            }
            _ => false,
        }
    }

    /// The kinds of line that have all the names of these formulas. `None` stands for anywhere.
    pub(super) fn branches(&self, formulas: &[&Formula]) -> Resolved<Vec<Option<usize>>> {
        let mut names = Vec::new();
        for formula in formulas {
            formula.walk(&mut |part| match &part.form {
                Form::Call(function, arguments)
                    if !self.names.contains_key(function) && self.is_total(function, arguments) =>
                {
                    self.folds_a_row(arguments)
                }
                Form::Name(name) | Form::At(name, _) => (names.push((name, &part.span)), true).1,
                Form::Call(name, _) if self.names.contains_key(name) => {
                    (names.push((name, &part.span)), true).1
                }
                _ => true,
            });
        }
        let mut common = vec![None];
        for (name, span) in names {
            let own = Vec::from_iter(
                self.slots_named(name, span)?
                    .iter()
                    .map(|&it| self.branch_of(self.model.slots[it].scope)),
            );
            match () {
                _ if own == [None] => {}
                _ if common == [None] => common = own,
                _ => common.retain(|branch| own.contains(branch)),
            }
        }
        Ok(common)
    }

    /// As [`Self::branches`], for a rule that would check nothing without one.
    pub(super) fn shared_branches(
        &self,
        formulas: &[&Formula],
        span: &Span,
    ) -> Resolved<Vec<Option<usize>>> {
        Some(self.branches(formulas)?).filter(|all| !all.is_empty()).ok_or_else(|| {
            mistake(
                span,
                "no kind of line has all these names",
                "give them one name in each kind, or compare `min`, `max` or `sum` of one",
            )
        })
    }

    /// Whether a total is over a list within a line, and so is itself in that line.
    pub(super) fn folds_a_row(&self, arguments: &[Formula]) -> bool {
        let is_total = |formula: &Formula| matches!(&formula.form, Form::Call(function, inner) if self.is_total(function, inner));
        let slots = arguments[0]
            .names()
            .into_iter()
            .flat_map(|name| self.slots_named(name, &(0..0)))
            .flatten();
        !is_total(&arguments[0])
            && slots
                .into_iter()
                .any(|&it| self.model.scopes[self.model.slots[it].scope].kind == ScopeKind::Row)
    }

    pub(super) fn slot_of(&self, formula: &Formula, branch: Option<usize>) -> Resolved<usize> {
        let Form::Name(name) = &formula.form else {
            return Err(mistake(&formula.span, "expected a name", ""));
        };
        let mut slots = self.slots_named(name, &formula.span)?.iter().copied();
        let is_here = |&slot: &usize| {
            self.branch_of(self.model.slots[slot].scope).is_none_or(|own| Some(own) == branch)
        };
        slots.find(is_here).ok_or_else(|| {
            mistake(&formula.span, format!("`{name}` is only in another kind of line"), "")
        })
    }

    pub(super) fn of_slot(&self, slot: usize) -> Typed {
        Typed {
            expr: Expr::Slot(slot),
            scale: self.model.slots[slot].scale,
            is_word: self.model.word(slot).is_some(),
        }
    }

    pub(super) fn number(&mut self, formula: &Formula, branch: Option<usize>) -> Resolved<Typed> {
        let typed = self.typed(formula, branch)?;
        if typed.is_word {
            return Err(mistake(
                &formula.span,
                "this is a word, and a number is needed",
                "its length is `len(s)`, and `count(s, \"a\")` counts a letter",
            ));
        }
        Ok(typed)
    }

    pub(super) fn integer(&mut self, formula: &Formula, branch: Option<usize>) -> Resolved<Expr> {
        let typed = self.number(formula, branch)?;
        if typed.scale > 0 {
            return Err(mistake(
                &formula.span,
                "this is a real number, and a whole one is needed",
                "`/`, `%` and lengths take whole numbers; multiply the other side instead",
            ));
        }
        Ok(typed.expr)
    }

    pub(super) fn typed(&mut self, formula: &Formula, branch: Option<usize>) -> Resolved<Typed> {
        let span = &formula.span;
        let typed = match &formula.form {
            Form::Number(number) => {
                Typed { expr: Expr::Number(number.units), scale: number.decimals, is_word: false }
            }
            Form::Word(word) => {
                Typed { expr: Expr::Number(self.word_value(word)), scale: 0, is_word: true }
            }
            Form::Name(_) => {
                let slot = self.slot_of(formula, branch)?;
                if let SlotKind::Word(word) = &mut self.model.slots[slot].kind {
                    word.is_compared = true;
                }
                self.of_slot(slot)
            }
            Form::Bars(inner) => self.call(
                if self.is_word(inner) { "len" } else { "abs" },
                std::slice::from_ref(inner),
                span,
                branch,
            )?,
            Form::At(name, places) => self.by_place(name, places, span, branch)?,
            Form::Call(function, arguments) => self.call(function, arguments, span, branch)?,
            Form::Binary(op, left, right) => self.binary(*op, left, right, branch)?,
        };
        let is_unworkable = matches!(typed.expr, Expr::Binary(..)) && typed.expr.slots().is_empty();
        if is_unworkable || typed.scale > 2 * MOST_DECIMALS {
            return Err(mistake(
                span,
                "this cannot be worked out",
                "it divides by 0, or passes 10^37 or 36 decimals",
            ));
        }
        Ok(typed)
    }

    fn binary(
        &mut self,
        op: Op,
        left: &Formula,
        right: &Formula,
        branch: Option<usize>,
    ) -> Resolved<Typed> {
        if matches!(op, Op::Divide | Op::Remainder) {
            return Ok(Typed::integer(Expr::binary(
                op,
                self.integer(left, branch)?,
                self.integer(right, branch)?,
            )));
        }
        let a = self.number(left, branch)?;
        if op == Op::Power {
            return Ok(match (a.expr, self.integer(right, branch)?) {
                // As in `10^{-6}`.
                (Expr::Number(10), Expr::Number(exponent @ -18..0)) if a.scale == 0 => {
                    Typed { expr: Expr::Number(1), scale: -exponent as u32, is_word: false }
                }
                (base, exponent @ Expr::Number(times @ 0..40)) => Typed {
                    expr: Expr::binary(op, base, exponent),
                    scale: a.scale * times as u32,
                    is_word: false,
                },
                (_, exponent) => {
                    Typed::integer(Expr::binary(op, self.integer(left, branch)?, exponent))
                }
            });
        }
        let b = self.number(right, branch)?;
        Ok(combined(op, a, b))
    }

    fn call(
        &mut self,
        function: &str,
        arguments: &[Formula],
        span: &Span,
        branch: Option<usize>,
    ) -> Resolved<Typed> {
        let word = arguments.first().filter(|it| self.is_word(it));
        Ok(match (function, arguments) {
            // As in `n(n - 1)`.
            (_, [factor])
                if self.names.contains_key(function) && !FUNCTIONS.contains(&function) =>
            {
                let name = Formula { form: Form::Name(function.to_string()), span: span.clone() };
                self.binary(Op::Multiply, &name, factor, branch)?
            }
            ("abs", [inner]) => {
                let inner = self.number(inner, branch)?;
                Typed { expr: Expr::Abs(inner.expr.into()), ..inner }
            }
            ("len", [inner]) if word.is_some() => {
                let slot = self.slot_of(inner, branch)?;
                Typed::integer(Expr::Slot(self.model.word(slot).map_or(slot, |it| it.length)))
            }
            ("count", [inner, Formula { form: Form::Word(letter), .. }])
                if !self.is_total(function, arguments) =>
            {
                let slot = self.slot_of(inner, branch)?;
                Typed::integer(Expr::Slot(self.letter_count(slot, letter.as_bytes()[0], span)?))
            }
            ("index", [inner]) => {
                let slot = self.slot_of(inner, branch)?;
                Typed::integer(Expr::Slot(
                    self.model.scopes[self.list_of(self.model.slots[slot].scope, span)?].index,
                ))
            }
            ("prev" | "prefix", [inner]) => {
                self.carried(inner, function == "prefix", span, branch)?
            }
            _ if self.is_total(function, arguments) => {
                let outer_escapes = self.escapes.len();
                let total = self.total(function, arguments, span, branch)?;
                self.refuse_escapes(outer_escapes, span)?;
                total
            }
            ("min" | "max", [first, rest @ ..]) => {
                let op = if function == "min" { Op::Min } else { Op::Max };
                let first = self.number(first, branch)?;
                rest.iter().try_fold(first, |all, next| {
                    Ok(combined(op, all, self.number(next, branch)?))
                })?
            }
            ("gcd", [first, rest @ ..]) if !rest.is_empty() => {
                let first = self.integer(first, branch)?;
                Typed::integer(rest.iter().try_fold(first, |all, next| {
                    Ok(Expr::binary(Op::Gcd, all, self.integer(next, branch)?))
                })?)
            }
            _ if crate::properties::spelt(function, Relation::AtMost).is_some() => {
                let what =
                    format!("`{function}` has to stand alone on one side of `<=`, `=` or `>=`");
                return Err(mistake(
                    span,
                    what,
                    "as in `kinds(a) <= 3` and `degree(n, u, v) <= 3`",
                ));
            }
            ("decimals", _) => {
                return Err(mistake(
                    span,
                    "`decimals` is compared with whole numbers only",
                    "as in `decimals(x) <= 6`",
                ));
            }
            _ if FUNCTIONS.contains(&function) || MORE_FUNCTIONS.contains(&function) => {
                return Err(mistake(
                    span,
                    format!("`{function}` takes other arguments"),
                    "as in `len(s)`, `sum(a)`, `count(s, \"x\")`, `index(a)`, `abs(x)` and `gcd(a, b)`",
                ));
            }
            _ => {
                let known = FUNCTIONS.into_iter().chain(MORE_FUNCTIONS);
                return Err(mistake(span, text::unknown("function", function, known), ""));
            }
        })
    }

    pub(super) fn list_of(&self, scope: usize, span: &Span) -> Resolved<usize> {
        Some(self.model.list_around(scope)).filter(|&list| list != FILE).ok_or_else(|| {
            mistake(span, "this needs a list, and its names have one value each", "a list is `a[n]`, or a name inside `repeat`; for a word, say its letters, as in `s in [a-z]`")
        })
    }

    fn letter_count(&mut self, slot: usize, letter: u8, span: &Span) -> Resolved<usize> {
        let known =
            self.model.word(slot).and_then(|word| word.counts.iter().find(|it| it.0 == letter));
        if let Some(&(_, count)) = known {
            return Ok(count);
        }
        let Slot { scope, order, .. } = self.model.slots[slot];
        let count =
            self.add_slot(&self.source[span.clone()], span, scope, SlotKind::Measure, order - 1)?;
        if let SlotKind::Word(word) = &mut self.model.slots[slot].kind {
            word.counts.push((letter, count));
        }
        Ok(count)
    }
}

pub fn combined(op: Op, a: Typed, b: Typed) -> Typed {
    let scale = if op == Op::Multiply { a.scale + b.scale } else { a.scale.max(b.scale) };
    let expr = match op {
        Op::Multiply => Expr::binary(op, a.expr, b.expr),
        _ => Expr::binary(op, a.at_scale(scale), b.at_scale(scale)),
    };
    match expr {
        // `2.5 * 10^5` is a whole number.
        Expr::Number(units) if op != Op::Matches => {
            let spare = (0..=scale.min(36))
                .take_while(|&it| units % 10i128.pow(it) == 0)
                .last()
                .unwrap_or(0);
            Typed {
                expr: Expr::Number(units / 10i128.pow(spare)),
                scale: scale - spare,
                is_word: false,
            }
        }
        expr => Typed { expr, scale, is_word: false },
    }
}
