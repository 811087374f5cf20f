//! Rules as a person would write them: only the tightest bounds, in chains, with like names together.

use crate::rules::{Origin, Rule};
use judge_spec::properties::{distinct, sorted};
use judge_spec::syntax::{
    Claim, Decimal, Form, Formula,
    Relation::{self, *},
};

/// As in `1 <= l, r <= n`.
struct Chain<'a> {
    low: Decimal,
    names: Vec<Formula>,
    top: Option<(Relation, &'a Formula)>,
}

/// Rules about one thing come from the widest to the tightest.
fn is_outdone(rule: &Rule, later: &Rule) -> bool {
    match (&rule.claim, &later.claim, rule.as_bound(), later.as_bound()) {
        (Claim::Letters(names, _), Claim::Letters(others, _), ..) => names == others,
        (.., Some(bound), Some(other)) => (bound.0, bound.1) == (other.0, other.1),
        _ => false,
    }
}

fn follows_from(weak: &Claim, strong: &Claim) -> bool {
    if let Some((left, relation @ (Differs | AtMost), right)) = weak.as_comparison() {
        let bars_the_loop = strong.as_property().is_some_and(|(kind, arguments)| {
            kind.bars_loops() && matches!(arguments, [_, u, v] if (u, v) == (left, right))
        });
        return strong.as_comparison() == Some((left, Below, right))
            || (relation == Differs && bars_the_loop);
    }
    let Some(((kind, columns), (other, arguments))) = weak.as_property().zip(strong.as_property())
    else {
        return false;
    };
    let is_of_the_same =
        arguments[usize::from(other.is_of_graph())..].iter().all(|it| columns.contains(it));
    let is_implied = (*kind == distinct::PROPERTY && other.bars_repeats())
        || (*kind == sorted::PROPERTY && other.is_an_order());
    weak != strong && is_of_the_same && is_implied
}

/// The user's own come last, as they were given.
pub fn written(rules: &[&Rule]) -> Vec<Claim> {
    let (given, guessed): (Vec<&Rule>, Vec<&Rule>) =
        rules.iter().partition(|it| it.origin == Origin::User);
    let is_needed = |&(place, rule): &(usize, &&Rule)| {
        !guessed[place + 1..].iter().any(|later| is_outdone(rule, later))
            && !guessed.iter().any(|other| follows_from(&rule.claim, &other.claim))
    };
    let needed =
        Vec::from_iter(guessed.iter().enumerate().filter(is_needed).map(|(_, rule)| *rule));
    let (mut chains, mut chained) = (Vec::<Chain>::new(), Vec::new());
    for &floor in &needed {
        let Some((name, AtLeast, low)) = floor.as_bound() else { continue };
        let ceiling = needed
            .iter()
            .copied()
            .find(|it| matches!(it.as_bound(), Some((own, AtMost, _)) if own == name));
        let top = ceiling.and_then(|it| stand_in(it, &needed, &chains)).or(ceiling);
        chained.extend([Some(floor), ceiling, top].into_iter().flatten().map(|it| &it.claim));
        let top = top
            .and_then(|it| it.claim.as_comparison())
            .map(|(_, relation, bound)| (relation, bound));
        match chains.iter_mut().find(|chain| (chain.low, chain.top) == (low, top)) {
            Some(chain) => chain.names.push(name.clone()),
            None => chains.push(Chain { low, names: vec![name.clone()], top }),
        }
    }
    let chains = chains.into_iter().map(|Chain { low, names, top }| {
        let lists = [vec![Form::Number(low).into()], names]
            .into_iter()
            .chain(top.map(|it| vec![it.1.clone()]));
        Claim::Chain(lists.collect(), [AtMost].into_iter().chain(top.map(|it| it.0)).collect())
    });
    let others = needed.iter().map(|it| &it.claim).filter(|it| !chained.contains(it));
    chains.chain(others.chain(given.iter().map(|it| &it.claim)).cloned()).collect()
}

/// A ceiling that only keeps a name bounded gives way to a bound by another name, unless that name
/// may be higher still.
fn stand_in<'a>(ceiling: &Rule, rules: &[&'a Rule], chains: &[Chain]) -> Option<&'a Rule> {
    let (name, _, highest) = ceiling.as_bound().filter(|_| ceiling.is_certain())?;
    let (rule, chain) = rules.iter().find_map(|rule| {
        let (own, Below | AtMost, bound) = rule.claim.as_comparison()? else { return None };
        Some((*rule, chains.iter().find(|it| own == name && it.names.contains(bound))?))
    })?;
    let top = chain.top.and_then(|(_, top)| top.as_number());
    top.is_none_or(|top| top.is_at_most(highest)).then_some(rule)
}
