//! From a formula in a statement's names to rules in the spec's.

use super::references::{Dimension, Place, Reference};
use crate::layout::Layout;
use crate::variable;
use judge_spec::properties::{distinct, increasing, sorted};
use judge_spec::syntax::{Claim, Form, Formula, Op, Relation, comparisons};

#[derive(Clone, Copy)]
pub struct Translator<'a> {
    pub layout: &'a Layout,
    pub paragraph: usize,
    /// What the sentence says of its letters, as in `2 <= i <= n`.
    pub ranges: &'a [Claim],
}

/// The names of a claim, each with the value that it means.
type Meanings<'a> = Vec<(String, Reference<'a>)>;

/// A list that a claim goes through, with the letter for that and what is added to it.
fn letters<'a>(meanings: &'a Meanings) -> Vec<(&'a Dimension, &'a str, i128)> {
    let places = meanings.iter().flat_map(|it| &it.1.places);
    let letter = |(dimension, place): &'a (Dimension, Place)| match place {
        Place::Any(letter, offset) => Some((dimension, letter.as_str(), *offset)),
        Place::At(_) => None,
    };
    places.filter_map(letter).collect()
}

/// Whether it goes through one list twice: by two letters, and by one letter with two offsets.
fn crossings(meanings: &Meanings) -> (bool, bool) {
    let all = letters(meanings);
    let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a, b)));
    let mut pairs = pairs.filter(|(a, b)| (a.0.depth, &a.0.count) == (b.0.depth, &b.0.count));
    (pairs.clone().any(|(a, b)| a.1 != b.1), pairs.any(|(a, b)| a.1 == b.1 && a.2 != b.2))
}

/// The letter that a constant is: `"#"`, or a digit.
fn as_letter(formula: &Formula) -> Option<u8> {
    match (&formula.form, formula.as_number()) {
        (Form::Word(word), _) if word.len() == 1 => Some(word.as_bytes()[0]),
        (_, Some(digit)) if digit.decimals == 0 && (0..10).contains(&digit.units) => {
            Some(b'0' + digit.units as u8)
        }
        _ => None,
    }
}

/// The letters that a claim on any letter of a word allows.
fn allowed_letters(claim: &Claim) -> Option<Vec<u8>> {
    match claim {
        Claim::OneOf(_, values) => values.iter().map(as_letter).collect(),
        Claim::Either(all) => {
            Some(all.iter().map(allowed_letters).collect::<Option<Vec<_>>>()?.concat())
        }
        Claim::Chain(lists, relations) => match (&lists[..], &relations[..]) {
            ([_, values], [Relation::Equals]) => values.iter().map(as_letter).collect(),
            ([low, _, high], [Relation::AtMost, Relation::AtMost]) => {
                Some((as_letter(&low[0])?..=as_letter(&high[0])?).collect())
            }
            _ => None,
        },
        _ => None,
    }
}

/// `a = 0 or a = 5` is a set, which is drawn from more evenly.
pub fn either(all: Vec<Claim>) -> Claim {
    let equalities = all.iter().map(|it| {
        it.as_comparison().filter(|it| it.1 == Relation::Equals && it.2.names().is_empty())
    });
    match equalities.collect::<Option<Vec<_>>>() {
        _ if all.len() == 1 => all[0].clone(),
        Some(each) if each.iter().all(|it| it.0 == each[0].0) => {
            Claim::OneOf(vec![each[0].0.clone()], each.iter().map(|it| it.2.clone()).collect())
        }
        _ => Claim::Either(all),
    }
}

/// `prev(a) < a` is an order, which is drawn at once.
fn as_order(claim: &Claim) -> Option<Claim> {
    let (left, relation, right) = claim.as_comparison()?;
    let (lower, upper, is_strict) = relation.as_order(left, right)?;
    let order = if is_strict { &increasing::PROPERTY } else { &sorted::PROPERTY };
    let comes_before =
        |earlier: &Formula, later: &Formula| *earlier == Formula::call("prev", &[later]);
    match () {
        _ if comes_before(lower, upper) => Some(order.of(&[upper])),
        _ if comes_before(upper, lower) => Some(order.of(&[&lower.linear(-1, 0)])),
        _ => None,
    }
}

impl<'a> Translator<'a> {
    /// One set of meanings for each member of any family. A name that has none may be a place's letter.
    fn meanings(&self, formulas: &[&Formula]) -> Vec<Meanings<'a>> {
        let names = formulas.iter().flat_map(|it| it.names());
        let all = Vec::from_iter(names.map(|it| (it, self.layout.references(it, self.paragraph))));
        let member = |at: usize| {
            let meaning = |(name, own): &(&str, Vec<Reference<'a>>)| {
                Some((name.to_string(), own.get(at).or(own.last())?.clone()))
            };
            all.iter().filter_map(meaning).collect()
        };
        (0..all.iter().map(|it| it.1.len()).max().unwrap_or(0).max(1)).map(member).collect()
    }

    fn value(&self, reference: &Reference, meanings: &Meanings) -> Option<Formula> {
        let name = Formula::name(&reference.column.name);
        let is_on_diagonal =
            matches!(&reference.places[..], [(_, a @ Place::Any(..)), (_, b)] if a == b);
        let is_free = |it: &&(Dimension, Place)| matches!(it.1, Place::Any(..)) && !is_on_diagonal;
        let mut places = Vec::new();
        for (dimension, place) in reference.places.iter().skip_while(is_free) {
            places.push(match place {
                Place::At(text) => variable::plus(&self.term(text)?, 1 - dimension.first),
                Place::Any(..) => Formula::name(
                    &reference.column.repeats.last().filter(|_| is_on_diagonal)?.round,
                ),
            });
        }
        if !places.is_empty() {
            let is_whole_word = reference.column.is_word() && !reference.is_letter();
            return (!is_whole_word)
                .then(|| Form::At(reference.column.name.clone(), places).into());
        }
        let Some((_, Place::Any(letter, offset))) = reference.places.last() else {
            return Some(name);
        };
        let latest =
            letters(meanings).into_iter().filter(|it| it.1 == letter).map(|it| it.2).max()?;
        match latest - offset {
            _ if reference.is_letter() => None,
            0 => Some(name),
            1 => Some(Formula::call("prev", &[&name])),
            _ => None,
        }
    }

    /// The value of a place's letter.
    fn index(&self, letter: &str, meanings: &Meanings) -> Option<Formula> {
        let own = letters(meanings).into_iter().filter(|it| it.1 == letter);
        let (dimension, _, offset) = own.max_by_key(|it| it.2)?;
        Some(dimension.index.as_ref()?.linear(1, dimension.first - 1 - offset))
    }

    fn renamed(&self, formula: &Formula, meanings: &Meanings) -> Option<Formula> {
        let (mut formula, mut is_whole) = (formula.clone(), true);
        formula.rewrite(&mut |part| {
            let Form::Name(name) = &part.form else { return };
            let meant = match meanings.iter().find(|it| it.0 == *name) {
                Some((_, reference)) => self.value(reference, meanings),
                None => self.index(name, meanings),
            };
            is_whole &= meant.is_some();
            *part = meant.unwrap_or(part.clone());
        });
        is_whole.then_some(formula)
    }

    /// Several if it is about a family.
    pub fn formulas(&self, formula: &Formula) -> Option<Vec<Formula>> {
        self.meanings(&[formula]).iter().map(|it| self.renamed(formula, it)).collect()
    }

    pub fn term(&self, text: &str) -> Option<Formula> {
        self.formulas(&variable::term(text, &|it| self.layout.is_stem(it))?)?.pop()
    }

    /// The places that the sentence leaves out, where its rule need not hold.
    fn exceptions(&self, meanings: &Meanings) -> Vec<Claim> {
        let at_some_size = |it: &Formula| variable::value(it, &|_| Some(1000));
        let chains = self.ranges.iter().filter_map(|it| {
            if let Claim::Chain(lists, signs) = it { Some(comparisons(lists, signs)) } else { None }
        });
        let exception = |it: judge_spec::syntax::Comparison| {
            let (lower, upper, is_strict) = it.relation.as_order(it.left, it.right)?;
            let of = |side: &Formula| {
                letters(meanings).into_iter().find(|it| *side == Formula::name(it.1))
            };
            let ((dimension, letter, _), end, is_first) =
                of(upper).map(|it| (it, lower, true)).or(of(lower).map(|it| (it, upper, false)))?;
            let end = variable::plus(
                &self.renamed(end, &self.meanings(&[end]).pop()?)?,
                i128::from(is_strict) * if is_first { 1 } else { -1 },
            );
            let last = dimension.first + at_some_size(dimension.count.as_ref()?)? - 1;
            let leaves_out = if is_first {
                at_some_size(&end)? > dimension.first
            } else {
                at_some_size(&end)? < last
            };
            leaves_out.then_some(
                self.index(letter, meanings)?
                    .is(if is_first { Relation::Below } else { Relation::Above }, &end),
            )
        };
        chains.flatten().filter_map(exception).collect()
    }

    /// As in `(u_i, v_i) != (u_j, v_j)`.
    fn all_different(&self, claim: &Claim, meanings: &Meanings) -> Option<Claim> {
        let pairs =
            if let Claim::Either(all) = claim { &all[..] } else { std::slice::from_ref(claim) };
        let (mut own, mut other) = (Vec::new(), Vec::new());
        for pair in pairs {
            let (left, _, right) = pair.as_comparison().filter(|it| it.1 == Relation::Differs)?;
            own.push(self.renamed(left, meanings)?);
            other.push(self.renamed(right, meanings)?);
        }
        if let ([u, v], [a, b]) = (&own[..], &other[..])
            && (u, v) == (b, a)
        {
            return Some(
                distinct::PROPERTY
                    .of(&[&Formula::call("min", &[u, v]), &Formula::call("max", &[u, v])]),
            );
        }
        (own == other).then(|| distinct::PROPERTY.of(&Vec::from_iter(&own)))
    }

    fn one_claim(&self, claim: &Claim, meanings: &Meanings) -> Option<Claim> {
        let (has_two_letters, has_neighbours) = crossings(meanings);
        if has_two_letters {
            return self.all_different(claim, meanings);
        }
        let is_any_letter = |it: &Reference| {
            it.is_letter()
                && matches!(it.places[..], [(_, Place::Any(..))] | [_, (_, Place::Any(..))])
        };
        if !has_neighbours
            && !meanings.is_empty()
            && meanings.iter().all(|it| {
                is_any_letter(&it.1)
                    && it.1.places.first().map(|it| &it.1) != it.1.places.get(1).map(|it| &it.1)
            })
        {
            let mut names =
                Vec::from_iter(meanings.iter().map(|it| Formula::name(&it.1.column.name)));
            names.dedup();
            let letters = std::collections::BTreeSet::from_iter(allowed_letters(claim)?);
            return Some(Claim::Letters(names, letters.into_iter().collect()));
        }
        let mut claim = claim.clone();
        let has_a_letter = meanings.iter().any(|it| it.1.is_letter());
        for formula in claim.formulas_mut() {
            *formula = match as_letter(formula).filter(|_| has_a_letter) {
                Some(letter) => Form::Word(char::from(letter).into()).into(),
                None => self.renamed(formula, meanings)?,
            };
        }
        let mut ways = if has_neighbours { Vec::new() } else { self.exceptions(meanings) };
        ways.extend(match as_order(&claim).unwrap_or(claim) {
            Claim::Either(all) => all,
            claim => vec![claim],
        });
        Some(either(ways))
    }

    /// A sum over a family, as `x_1 + … + x_4` may be, is written out.
    fn with_sums_written_out(&self, claim: &Claim) -> Claim {
        let mut claim = claim.clone();
        let mut write_out = |part: &mut Formula| {
            if let Form::Call(function, inner) = &part.form
                && let ("sum", [Formula { form: Form::Name(name), .. }]) =
                    (function.as_str(), &inner[..])
                && let all @ [_, _, ..] = &self.layout.references(name, self.paragraph)[..]
            {
                let names = all.iter().map(|it| Formula::name(&it.column.name));
                *part = names.reduce(|sum, next| sum.with(Op::Add, &next)).unwrap_or(part.clone());
            }
        };
        claim.formulas_mut().into_iter().for_each(|it| it.rewrite(&mut write_out));
        claim
    }

    /// `None` if any of it cannot be said.
    pub fn claims(&self, claim: &Claim) -> Option<Vec<Claim>> {
        let claim = &self.with_sums_written_out(claim.plain());
        let members = self.meanings(&claim.formulas());
        match claim {
            // A rule on neighbours has no say on the first value, so the chain's other links go apart.
            Claim::Chain(lists, relations)
                if crossings(&members[0]) != (false, false) && claim.as_comparison().is_none() =>
            {
                let links =
                    comparisons(lists, relations).into_iter().filter(|it| it.sign.is_some());
                Some(
                    links
                        .map(|it| self.claims(&it.left.is(it.relation, it.right)))
                        .collect::<Option<Vec<_>>>()?
                        .concat(),
                )
            }
            _ => members.iter().map(|it| self.one_claim(claim, it)).collect(),
        }
    }
}
