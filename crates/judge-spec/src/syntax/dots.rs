//! What statements leave to dots: `a_1, a_2, …, a_n`, `a_1 < … < a_n`, `a_1 + … + a_n`, `{1, 2, …, n}`.
//!
//! Each becomes a rule on the whole list, for the places from its first subscript to its last. The
//! layout later shows whether those are all that the list has.

use super::{Claim, Form, Formula, Op, Relation, Span, Statement, parse};
use crate::error::{Mistake, mistake};
use crate::properties::{increasing, sorted};

/// The grammar has dots for a name, which nothing else can spell.
pub const DOTS: &str = "…";

/// The items of a list, as in `a_1, a_2, …, a_n`.
struct Run {
    /// Those of the items that it takes up.
    items: std::ops::Range<usize>,
    list: Formula,
    places: Claim,
}

fn is_dots(formula: &Formula) -> bool {
    matches!(&formula.form, Form::Name(name) if name == DOTS)
}

/// `a_i,2` is the list `a_i` at the place 2.
fn list_and_place(formula: &Formula) -> Option<(&str, &str)> {
    let Form::Name(name) = &formula.form else { return None };
    name.rsplit_once(',').or(name.split_once('_'))
}

fn run_in(items: &[&Formula]) -> Option<Run> {
    let dots = items.iter().position(|it| is_dots(it))?;
    let (list, _) = list_and_place(items.get(dots + 1)?)?;
    let is_of_list = |it: &&&Formula| list_and_place(it).is_some_and(|it| it.0 == list);
    let start = dots - items[..dots].iter().rev().take_while(is_of_list).count();
    let end = dots + 1 + items[dots + 1..].iter().take_while(is_of_list).count();
    let (first, last) = (list_and_place(items[start])?.1, list_and_place(items[end - 1])?.1);
    let Statement::Rule(mut places) = parse(&format!("{first} <= i <= {last}\n")).ok()?.pop()?.0
    else {
        return None;
    };
    let span = items[start].span.start..items[end - 1].span.end;
    places
        .formulas_mut()
        .into_iter()
        .for_each(|it| it.rewrite(&mut |part| part.span = span.clone()));
    Some(Run { items: start..end, list: Formula { form: Form::Name(list.into()), span }, places })
}

fn terms(sum: &Formula) -> Vec<&Formula> {
    match &sum.form {
        Form::Binary(Op::Add, left, right) => [terms(left), vec![right]].concat(),
        _ => vec![sum],
    }
}

/// A claim on its way to having no dots.
#[derive(Default)]
struct Rewriting {
    orders: Vec<Claim>,
    places: Option<Claim>,
}

impl Rewriting {
    fn list(&mut self, items: &mut Vec<Formula>) {
        while let Some(run) = run_in(&Vec::from_iter(&*items)) {
            items.splice(run.items, [run.list]);
            self.places = Some(run.places);
        }
    }

    fn formula(&mut self, formula: &mut Formula) {
        if let Form::Call(_, arguments) = &mut formula.form {
            self.list(arguments);
        }
        let all = terms(formula);
        if let Some(run) = run_in(&all).filter(|it| it.items.len() == all.len()) {
            formula.form = Formula::call("sum", &[&run.list]).form;
            self.places = Some(run.places);
        }
    }

    fn chain(
        &mut self,
        lists: &mut Vec<Vec<Formula>>,
        relations: &mut Vec<Relation>,
    ) -> Option<()> {
        let singles = lists.iter().map(|it| (it.len() == 1).then(|| &it[0]));
        let Run { items, list, places } = run_in(&singles.collect::<Option<Vec<_>>>()?)?;
        let signs = items.start..items.end - 1;
        let sign = Some(relations[signs.start])
            .filter(|it| relations[signs.clone()].iter().all(|own| own == it))?;
        let (rising, _, is_strict) = sign.as_order(1, -1)?;
        let order = if is_strict { &increasing::PROPERTY } else { &sorted::PROPERTY };
        self.orders
            .push(order.of(&[&Formula { span: list.span.clone(), ..list.linear(rising, 0) }]));
        self.places = Some(places);
        lists.splice(items, [vec![list]]);
        relations.drain(signs);
        Some(())
    }

    fn claim(&mut self, claim: &mut Claim) {
        match claim {
            Claim::Chain(lists, relations) => {
                self.chain(lists, relations);
                lists.iter_mut().for_each(|it| self.list(it));
            }
            Claim::OneOf(names, values) => {
                self.list(names);
                if let Some([low, high]) = whole_numbers(values) {
                    *claim = Claim::Chain(
                        vec![vec![low], names.clone(), vec![high]],
                        vec![Relation::AtMost; 2],
                    );
                }
            }
            Claim::Letters(all, _) | Claim::Matches(all, _) | Claim::Property(_, all) => {
                self.list(all)
            }
            Claim::AtPlaces(claim, _) => self.claim(claim),
            Claim::Either(_) => return,
        }
        claim.formulas_mut().into_iter().for_each(|it| it.rewrite(&mut |part| self.formula(part)));
    }
}

/// The ends of `1, 2, …, n`.
fn whole_numbers(values: &[Formula]) -> Option<[Formula; 2]> {
    let [start @ .., dots, last] = values else { return None };
    let numbers = start.iter().map(|it| it.as_number().filter(|it| it.decimals == 0));
    let numbers = numbers.collect::<Option<Vec<_>>>()?;
    let counts_up = numbers.windows(2).all(|pair| pair[0].units + 1 == pair[1].units);
    (is_dots(dots) && counts_up).then_some([start.first()?.clone(), last.clone()])
}

fn has_dots(claim: &Claim) -> bool {
    claim.formulas().iter().any(|it| it.names().contains(&DOTS))
}

pub fn written_out(statements: Vec<(Statement, Span)>) -> Result<Vec<(Statement, Span)>, Mistake> {
    let mut all = Vec::new();
    for (statement, span) in statements {
        match statement {
            Statement::Rule(mut claim) if has_dots(&claim) => {
                let mut rewriting = Rewriting::default();
                rewriting.claim(&mut claim);
                if has_dots(&claim) {
                    let help = "a rule on `a` holds for all of it, and an order is `sorted(a)` or `increasing(a)`";
                    return Err(mistake(&span, "these dots stand for no whole list", help));
                }
                let says_nothing =
                    matches!(&claim, Claim::Chain(_, relations) if relations.is_empty());
                for claim in
                    Some(claim).filter(|_| !says_nothing).into_iter().chain(rewriting.orders)
                {
                    let claim = match &rewriting.places {
                        Some(places) => {
                            Claim::AtPlaces(claim.plain().clone().into(), places.clone().into())
                        }
                        None => claim,
                    };
                    all.push((Statement::Rule(claim), span.clone()));
                }
            }
            Statement::Repeat { count, round, body } => {
                all.push((Statement::Repeat { count, round, body: written_out(body)? }, span));
            }
            _ => all.push((statement, span)),
        }
    }
    Ok(all)
}
