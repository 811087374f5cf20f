//! The layout becomes scopes, steps, and a slot for each name.

use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::model::*;
use crate::syntax::{BLANK, Formula, Item, Statement};

/// The lists whose lengths are still to be resolved.
type Counts<'a> = Vec<(usize, &'a Formula)>;
type Line = [(Item, Span)];

/// The fixed tokens that come before any list, with their places.
fn marks(line: &Line) -> Vec<(usize, Vec<u8>)> {
    let start = line.iter().take_while(|(item, _)| !matches!(item, Item::List(..))).enumerate();
    start
        .filter_map(|(place, (item, _))| {
            if let Item::Fixed(mark) = item {
                Some((place, mark.clone().into_bytes()))
            } else {
                None
            }
        })
        .collect()
}

/// What ends a repeat that has no count, given the statement after it in its `scope`.
fn end_marks(
    scope: usize,
    next: Option<&Statement>,
    head: &Span,
) -> Resolved<Vec<(usize, Vec<u8>)>> {
    match next {
        None if scope == FILE => Ok(Vec::new()),
        Some(Statement::Line(kinds)) if kinds.len() == 1 && !marks(&kinds[0]).is_empty() => {
            Ok(marks(&kinds[0]))
        }
        _ => Err(mistake(
            head,
            "nothing tells where this ends",
            "give it a count, or follow it with a line of fixed tokens, such as `0 0`",
        )),
    }
}

fn span_of(line: &Line) -> Span {
    line[0].1.start..line[line.len() - 1].1.end
}

impl Resolver<'_> {
    pub(super) fn lay_out<'a>(
        &mut self,
        statements: &'a [(Statement, Span)],
    ) -> Resolved<Counts<'a>> {
        let claims = Statement::claims(statements);
        let formulas = claims.iter().flat_map(|(claim, _)| claim.formulas());
        self.is_blank_a_name = formulas.flat_map(Formula::names).any(|name| name == BLANK);
        let mut counts = Vec::new();
        self.open_scope(ScopeKind::File, FILE, &(0..0))?;
        self.block(FILE, statements, &mut counts)?;
        self.close_scope(FILE);
        if self.model.scopes[FILE].steps.is_empty() {
            return Err(mistake(
                &(0..0),
                "the spec has no layout",
                "begin with the input's lines, such as `n` and then `a[n]`",
            ));
        }
        Ok(counts)
    }

    /// Each name takes two places in the order, so that a word's length can come just before it.
    fn next_order(&mut self) -> usize {
        self.order += 2;
        self.order
    }

    fn open_scope(&mut self, kind: ScopeKind, parent: usize, span: &Span) -> Resolved<usize> {
        let (id, start) = (self.model.scopes.len(), self.next_order());
        let length = self.add_slot("the length", span, parent, SlotKind::Measure, start)?;
        let index = self.add_slot("the place", span, id, SlotKind::Measure, start + 1)?;
        self.model.scopes.push(Scope {
            kind,
            parent,
            span: span.clone(),
            length,
            index,
            orders: [start; 2],
            ..Scope::default()
        });
        Ok(id)
    }

    fn close_scope(&mut self, id: usize) {
        self.model.scopes[id].orders[1] = self.next_order();
        self.next_order();
    }

    fn close_list<'a>(&mut self, id: usize, count: &'a Option<Formula>, counts: &mut Counts<'a>) {
        self.close_scope(id);
        let Scope { parent, length, orders, .. } = self.model.scopes[id];
        match count {
            Some(count) => counts.push((id, count)),
            None => self.model.slots[length].order = orders[1] + 1,
        }
        self.model.scopes[parent].steps.push(Step::List(id));
    }

    fn block<'a>(
        &mut self,
        scope: usize,
        statements: &'a [(Statement, Span)],
        counts: &mut Counts<'a>,
    ) -> Resolved<()> {
        let mut layout =
            statements.iter().filter(|(it, _)| !matches!(it, Statement::Rule(_))).peekable();
        while let Some((statement, span)) = layout.next() {
            match statement {
                _ if statement.is_blank() && !self.is_blank_a_name => {
                    self.line(scope, &[], counts)?
                }
                Statement::Line(kinds) if kinds.len() == 1 => {
                    self.line(scope, &kinds[0], counts)?
                }
                Statement::Line(kinds) => self.choice(scope, kinds, counts)?,
                Statement::Repeat { count, round, body } => {
                    let head = span.start
                        ..count.as_ref().map_or(span.start + "repeat".len(), |it| it.span.end);
                    let list = self.open_scope(ScopeKind::Repeat, scope, &head)?;
                    round.iter().try_for_each(|name| self.name_round(list, name, &head))?;
                    self.block(list, body, counts)?;
                    if self.model.scopes[list].steps.is_empty() {
                        let help = "put a line in it, as in `repeat n { u v }`";
                        return Err(mistake(span, "this repeats nothing", help));
                    }
                    if count.is_none() {
                        let next = layout.peek().map(|(next, _)| next);
                        self.model.scopes[list].marks = end_marks(scope, next, &head)?;
                    }
                    self.close_list(list, count, counts);
                }
                Statement::Rule(_) => {}
            }
        }
        Ok(())
    }

    fn choice<'a>(
        &mut self,
        scope: usize,
        kinds: &'a [Vec<(Item, Span)>],
        counts: &mut Counts<'a>,
    ) -> Resolved<()> {
        let mut branches = Vec::<usize>::new();
        for line in kinds {
            let (own, span) = (marks(line), span_of(line));
            if branches
                .iter()
                .any(|&earlier| self.model.scopes[earlier].marks.iter().all(|it| own.contains(it)))
            {
                return Err(mistake(
                    &span,
                    "this line cannot be told from an earlier kind",
                    "give each kind a fixed number or word, as in `1 i x | \"ask\" l r`",
                ));
            }
            let branch = self.open_scope(ScopeKind::Branch, scope, &span)?;
            self.model.scopes[branch].marks = own;
            self.line(branch, line, counts)?;
            self.close_scope(branch);
            branches.push(branch);
        }
        self.model.scopes[scope].steps.push(Step::Choice(branches));
        Ok(())
    }

    fn line<'a>(&mut self, scope: usize, items: &'a Line, counts: &mut Counts<'a>) -> Resolved<()> {
        for (place, (item, span)) in items.iter().enumerate() {
            match item {
                Item::Fixed(mark) => {
                    self.model.scopes[scope].steps.push(Step::Fixed(mark.clone().into_bytes()))
                }
                Item::Name(name) => self.declare(scope, name, span)?,
                Item::List(_, None) if place + 1 < items.len() => {
                    return Err(mistake(
                        span,
                        "a list with no length takes the rest of its line",
                        "give it a length, as in `a[n]`",
                    ));
                }
                Item::List(name, count) => {
                    let list = self.open_scope(ScopeKind::Row, scope, span)?;
                    self.declare(
                        list,
                        name,
                        &(span.start
                            ..span.start + self.source[span.clone()].find('[').unwrap_or(0)),
                    )?;
                    self.close_list(list, count, counts);
                }
            }
        }
        self.model.scopes[scope].steps.push(Step::EndLine);
        Ok(())
    }

    /// The kind of line that a scope lies in, if any.
    pub(super) fn branch_of(&self, scope: usize) -> Option<usize> {
        self.model.outwards(scope).find(|&it| self.model.scopes[it].kind == ScopeKind::Branch)
    }

    fn name_round(&mut self, list: usize, name: &str, span: &Span) -> Resolved<()> {
        let index = self.model.scopes[list].index;
        self.model.slots[index].name = name.to_string();
        match self.names.insert(name.to_string(), vec![index]) {
            Some(_) => Err(mistake(
                span,
                format!("`{name}` is in the layout twice"),
                "give one another name",
            )),
            None => Ok(()),
        }
    }

    fn declare(&mut self, scope: usize, name: &str, span: &Span) -> Resolved<()> {
        // A choice gets its step once all its kinds are read, so one without a step is the present one.
        let is_earlier_kind = |&slot: &usize| match (
            self.branch_of(self.model.slots[slot].scope),
            self.branch_of(scope),
        ) {
            (Some(earlier), Some(own)) => {
                let around = &self.model.scopes[self.model.scopes[own].parent];
                let is_finished =
                    |step: &Step| matches!(step, Step::Choice(all) if all.contains(&earlier));
                earlier != own
                    && self.model.scopes[earlier].parent == self.model.scopes[own].parent
                    && !around.steps.iter().any(is_finished)
            }
            _ => false,
        };
        if !self.names.get(name).into_iter().flatten().all(is_earlier_kind) {
            return Err(mistake(
                span,
                format!("`{name}` is in the layout twice"),
                "give one another name; only the kinds of one line may share names",
            ));
        }
        let order = self.next_order() + 1;
        let slot = self.add_slot(name, span, scope, SlotKind::Number { decimals: 0..=0 }, order)?;
        self.names.entry(name.to_string()).or_default().push(slot);
        self.model.scopes[scope].steps.push(Step::Token(slot));
        Ok(())
    }

    pub(super) fn set_count(&mut self, list: usize, count: &Formula) -> Resolved<()> {
        let Scope { length, orders, .. } = self.model.scopes[list];
        let expr = self.integer(count, self.branch_of(list))?;
        let is_known = |&slot: &usize| {
            let order = self.model.slots[slot].order;
            order < orders[0] && self.common_scope(&[slot, length]).is_some()
        };
        if let Some(slot) = expr.slots().iter().find(|slot| !is_known(slot)) {
            let name = &self.model.slots[*slot].name;
            return Err(mistake(
                &count.span,
                format!("`{name}` has no single value here"),
                "a length may use the names that come before it",
            ));
        }
        self.imply(Expr::Slot(length), Test::Equals, expr.clone(), &count.span)?;
        self.model.scopes[list].count = Some(expr);
        Ok(())
    }
}
