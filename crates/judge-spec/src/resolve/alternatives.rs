//! Rules that may hold in one of several ways.
//!
//! Each comparison becomes a *slack*: an expression that is at most 0 just where it holds. Several
//! all hold if their greatest slack is at most 0, and one of them does if their least is.

use super::formulas::Typed;
use super::{Resolved, Resolver};
use crate::error::{Span, mistake};
use crate::expr::Expr;
use crate::model::Test;
use crate::syntax::{Claim, Formula, Op, Relation, comparisons};

pub fn slack([a, b]: [Typed; 2], relation: Relation) -> Expr {
    let scale = a.scale.max(b.scale);
    let (a, b) = (a.at_scale(scale), b.at_scale(scale));
    match relation.as_order(a.clone(), b.clone()) {
        Some((lower, upper, is_strict)) => {
            Expr::binary(Op::Subtract, lower, upper).plus(is_strict.into())
        }
        None if relation == Relation::Equals => Expr::Abs(Expr::binary(Op::Subtract, a, b).into()),
        None => Expr::binary(Op::Matches, a, b),
    }
}

/// There has to be a slack.
fn joined(op: Op, slacks: Vec<Expr>) -> Expr {
    let all = slacks.into_iter().reduce(|all, next| Expr::binary(op, all, next));
    all.expect("the grammar has no empty list")
}

impl Resolver<'_> {
    pub(super) fn either(&mut self, claim: &Claim, span: &Span) -> Resolved<()> {
        self.is_place_known_first = self.knows_place_first(&claim.formulas());
        for branch in self.shared_branches(&claim.formulas(), span)? {
            let slack = self.slack_of(claim, branch, span)?;
            self.add_slack(slack, span)?;
        }
        Ok(())
    }

    /// The rule also holds by any of the [escapes](Self::escapes) that its formulas have left.
    pub(super) fn add_slack(&mut self, slack: Expr, span: &Span) -> Resolved<()> {
        let slack = joined(Op::Either, self.escapes.drain(..).chain([slack]).collect());
        self.add_rule([slack, Expr::Number(0)], Test::AtMost, span, false)
    }

    fn slack_of(&mut self, claim: &Claim, branch: Option<usize>, span: &Span) -> Resolved<Expr> {
        let mut compare = |left: &Formula, relation, right: &Formula| {
            Ok(slack(self.sides([left, right], relation, branch, span)?, relation))
        };
        let mut slacks = Vec::new();
        match claim {
            Claim::Chain(lists, relations) => {
                for it in comparisons(lists, relations).iter().filter(|it| it.sign.is_some()) {
                    slacks.push(compare(it.left, it.relation, it.right)?);
                }
                Ok(joined(Op::Max, slacks))
            }
            Claim::OneOf(names, values) => {
                for name in names {
                    let each = values.iter().map(|value| compare(name, Relation::Equals, value));
                    slacks.push(joined(Op::Either, each.collect::<Resolved<_>>()?));
                }
                Ok(joined(Op::Max, slacks))
            }
            Claim::Either(all) => {
                let each = all.iter().map(|it| self.slack_of(it, branch, span));
                Ok(joined(Op::Either, each.collect::<Resolved<_>>()?))
            }
            _ => Err(mistake(span, "`or` joins comparisons and sets, and nothing else", "")),
        }
    }
}
