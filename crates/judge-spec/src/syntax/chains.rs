//! What a chain such as `1 <= n, m <= 1000, n + m <= 1500` compares.
//!
//! A comma either lists formulas that share their bounds, or ends one rule and starts the next. It
//! starts a rule where a list would make no sense: beside a constant, or where a name comes again.

use super::{Claim, Form, Formula, Relation};

/// Two formulas that a chain compares.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub left: &'a Formula,
    pub relation: Relation,
    pub right: &'a Formula,
    /// Which sign of the chain stands between them. `None` if they are further apart.
    pub sign: Option<usize>,
}

/// Lists of formulas with the chain's signs between them, from `first_sign` on.
struct Part<'a> {
    lists: Vec<&'a [Formula]>,
    first_sign: usize,
}

/// Those that only follow from the others are included, as a kind of line may lack a chain's middle.
pub fn comparisons<'a>(lists: &'a [Vec<Formula>], relations: &[Relation]) -> Vec<Comparison<'a>> {
    let whole = Part { lists: lists.iter().map(Vec::as_slice).collect(), first_sign: 0 };
    let mut all = Vec::new();
    for Part { lists, first_sign } in rules_of(whole) {
        let relations = &relations[first_sign..];
        for first in 0..lists.len() - 1 {
            let mut relation = Some(relations[first]);
            for last in first + 1..lists.len() {
                let Some(known) = relation else { break };
                let sign = (last == first + 1).then_some(first_sign + first);
                for left in lists[first] {
                    let rights = lists[last].iter();
                    all.extend(rights.map(|right| Comparison {
                        left,
                        relation: known,
                        right,
                        sign,
                    }));
                }
                relation = relations.get(last).and_then(|&next| followed_by(known, next));
            }
        }
    }
    all
}

impl Claim {
    /// The rules that it is, if commas part a chain into several.
    pub fn parts(&self) -> Vec<Claim> {
        let Claim::Chain(lists, relations) = self else { return vec![self.clone()] };
        let whole = Part { lists: lists.iter().map(Vec::as_slice).collect(), first_sign: 0 };
        let chain = |Part { lists, first_sign }: Part| {
            let signs = relations[first_sign..][..lists.len() - 1].to_vec();
            Claim::Chain(lists.into_iter().map(Vec::from).collect(), signs)
        };
        rules_of(whole).into_iter().map(chain).collect()
    }
}

/// What `a` is to `c`, given what it is to `b` and `b` to `c`.
fn followed_by(first: Relation, second: Relation) -> Option<Relation> {
    use Relation::*;
    match (first, second) {
        (AtMost | Below, Below) | (Below, AtMost) => Some(Below),
        (AtLeast | Above, Above) | (Above, AtLeast) => Some(Above),
        _ => (first == second && first != Differs).then_some(first),
    }
}

fn rules_of(part: Part) -> Vec<Part> {
    let Some((list, comma)) = start_of_a_rule(&part.lists) else { return vec![part] };
    let (end, start) = part.lists[list].split_at(comma);
    let before = Part { lists: [&part.lists[..list], &[end]].concat(), ..part };
    let after = Part {
        lists: [&[start], &part.lists[list + 1..]].concat(),
        first_sign: part.first_sign + list,
    };
    rules_of(before).into_iter().chain(rules_of(after)).collect()
}

/// The list in which a new rule most surely starts, and how many of its formulas come before that.
fn start_of_a_rule(lists: &[&[Formula]]) -> Option<(usize, usize)> {
    let mut inner = (1..lists.len() - 1).filter(|&it| lists[it].len() > 1);
    let is_constant = |formula: &Formula| formula.names().is_empty();
    let is_among = |name: &str, lists: &[&[Formula]]| {
        lists.iter().copied().flatten().any(|it| it.names().contains(&name))
    };
    if let Some(list) = inner.clone().find(|&it| lists[it].iter().any(is_constant)) {
        let ends_with_bound = !is_constant(&lists[list][0]);
        return Some((list, if ends_with_bound { lists[list].len() - 1 } else { 1 }));
    }
    let repeats_a_name = |&list: &usize| {
        lists[list].iter().flat_map(Formula::names).any(|name| is_among(name, &lists[..list]))
    };
    let has_a_later_name = |&list: &usize| {
        let is_later = |it: &Formula| matches!(&it.form, Form::Name(name) if is_among(name, &lists[list + 1..]));
        lists[list].iter().any(is_later)
    };
    inner.clone().rfind(repeats_a_name).or(inner.find(has_a_later_name)).map(|list| (list, 1))
}
