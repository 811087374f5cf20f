//! Builds parts of a tree, and takes the plain ones apart. They get their places when printed.

use super::{BLANK, Claim, Decimal, Form, Formula, Item, Op, Relation, Span, Statement};
use crate::properties::{self, PropertyKind};

impl From<Form> for Formula {
    fn from(form: Form) -> Formula {
        Formula { form, span: 0..0 }
    }
}

/// Where two formulas stand makes no difference.
impl PartialEq for Formula {
    fn eq(&self, other: &Formula) -> bool {
        self.form == other.form
    }
}

impl Decimal {
    /// With no needless decimals.
    pub fn new(mut units: i128, mut decimals: u32) -> Decimal {
        while decimals > 0 && units % 10 == 0 {
            (units, decimals) = (units / 10, decimals - 1);
        }
        Decimal { units, decimals }
    }

    pub fn is_at_most(self, other: Decimal) -> bool {
        let raised = |own: Decimal, to: Decimal| own.units.saturating_mul(10i128.pow(to.decimals));
        raised(self, other) <= raised(other, self)
    }
}

impl Formula {
    pub fn name(name: &str) -> Formula {
        Form::Name(name.to_string()).into()
    }

    pub fn whole(number: i128) -> Formula {
        Form::Number(Decimal::new(number, 0)).into()
    }

    pub fn call(function: &str, arguments: &[&Formula]) -> Formula {
        Form::Call(function.to_string(), arguments.iter().copied().cloned().collect()).into()
    }

    pub fn with(&self, op: Op, right: &Formula) -> Formula {
        Form::Binary(op, self.clone().into(), right.clone().into()).into()
    }

    /// `factor` times itself plus `offset`, less the parts that change nothing.
    pub fn linear(&self, factor: i128, offset: i128) -> Formula {
        let product = match factor {
            1 => self.clone(),
            -1 => Formula::whole(0).with(Op::Subtract, self),
            _ => Formula::whole(factor).with(Op::Multiply, self),
        };
        match offset {
            0 => product,
            1.. => product.with(Op::Add, &Formula::whole(offset)),
            ..0 => product.with(Op::Subtract, &Formula::whole(-offset)),
        }
    }

    pub fn is(&self, relation: Relation, right: &Formula) -> Claim {
        Claim::Chain(vec![vec![self.clone()], vec![right.clone()]], vec![relation])
    }

    pub fn as_number(&self) -> Option<Decimal> {
        if let Form::Number(number) = self.form { Some(number) } else { None }
    }
}

impl PropertyKind {
    pub fn of(&self, arguments: &[&Formula]) -> Claim {
        Claim::Property(self.name.to_string(), arguments.iter().copied().cloned().collect())
    }
}

impl Claim {
    /// If it compares just two formulas.
    pub fn as_comparison(&self) -> Option<(&Formula, Relation, &Formula)> {
        let Claim::Chain(lists, relations) = self else { return None };
        let ([left, right], &[relation]) = (&lists[..], &relations[..]) else { return None };
        let ([left], [right]) = (&left[..], &right[..]) else { return None };
        Some((left, relation, right))
    }

    pub fn as_property(&self) -> Option<(&'static PropertyKind, &[Formula])> {
        let Claim::Property(name, arguments) = self else { return None };
        Some((properties::named(name)?, arguments))
    }
}

impl Statement {
    pub fn line(items: impl IntoIterator<Item = Item>) -> Statement {
        Statement::Line(vec![unplaced(items)])
    }

    pub fn blank() -> Statement {
        Statement::line([Item::Name(BLANK.to_string())])
    }

    pub fn is_blank(&self) -> bool {
        let Statement::Line(kinds) = self else { return false };
        matches!(&kinds[..], [items] if matches!(&items[..], [(Item::Name(name), _)] if name == BLANK))
    }
}

/// Parts of a tree get their places when it is printed.
pub fn unplaced<T>(parts: impl IntoIterator<Item = T>) -> Vec<(T, Span)> {
    parts.into_iter().map(|part| (part, 0..0)).collect()
}

impl Claim {
    /// The formulas that it holds to a constant, each with whether from above.
    fn bounded_sides(&self) -> Vec<(&Formula, bool)> {
        match self.plain() {
            Claim::Chain(lists, relations) => {
                let sides = |it: super::Comparison<'_>| match it.relation {
                    Relation::Equals => vec![true, false],
                    Relation::Differs => Vec::new(),
                    relation => vec![relation.as_order(true, false).is_some_and(|it| it.0)],
                };
                let mut all = Vec::new();
                for it in super::comparisons(lists, relations) {
                    for is_upper in sides(it) {
                        all.extend(it.right.names().is_empty().then_some((it.left, is_upper)));
                        all.extend(it.left.names().is_empty().then_some((it.right, !is_upper)));
                    }
                }
                all
            }
            Claim::OneOf(names, _) => {
                names.iter().flat_map(|it| [(it, true), (it, false)]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it is one bound or one set, and a rule of the user's says that too, wider or narrower.
    pub fn is_replaced_by(&self, given: &Claim) -> bool {
        match (self, given.plain()) {
            (
                Claim::Letters(own, _) | Claim::OneOf(own, _),
                Claim::Letters(names, _) | Claim::OneOf(names, _),
            ) => names.contains(&own[0]),
            _ => {
                matches!(self.bounded_sides()[..], [side] if given.bounded_sides().contains(&side))
            }
        }
    }
}
