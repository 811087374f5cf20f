//! Names as statements write them, and the formulas that are made of them.

use crate::phrases::regex;
use judge_spec::Spec;
use judge_spec::syntax::{Claim, Form, Formula, Op};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    pub stem: String,
    pub subscripts: Vec<String>,
}

impl Variable {
    /// `A_{i,j}`, with or without its braces. Some write `a_{ij}` for the same.
    pub fn parse(text: &str) -> Variable {
        let (stem, below) = text.split_once('_').unwrap_or((text, ""));
        let below = below.trim_matches(['{', '}']);
        let subscripts = match regex!("^[ij][j-n0-9A-Z]$").is_match(below) {
            true => below.chars().map(String::from).collect(),
            false => below.split_terminator(',').map(String::from).collect(),
        };
        Variable { stem: stem.to_string(), subscripts }
    }

    fn name(&self) -> Formula {
        let below = if self.subscripts.is_empty() { "" } else { "_" };
        Formula::name(&[&self.stem, below, &self.subscripts.join(",")].concat())
    }
}

/// What a name that the input lacks most likely means, given which stems it has.
fn mended(name: &str, is_stem: &dyn Fn(&str) -> bool) -> Option<Formula> {
    let Variable { stem, subscripts } = Variable::parse(name);
    if is_stem(&stem) || ["i", "j"].contains(&stem.as_str()) {
        return None;
    }
    let with_stem =
        |stem: &str| Variable { stem: stem.to_string(), subscripts: subscripts.clone() }.name();
    if let Some(other) =
        [stem.to_uppercase(), stem.to_lowercase()].into_iter().find(|it| is_stem(it))
    {
        return Some(with_stem(&other));
    }
    let (first, rest) =
        stem.split_at_checked(1).filter(|(first, rest)| is_stem(first) && !rest.is_empty())?;
    if subscripts.is_empty() && regex!(r"^([ij]|\d+)$").is_match(rest) && !is_stem(rest) {
        return Some(Formula::name(&format!("{first}_{rest}")));
    }
    let other = if is_stem(rest) {
        with_stem(rest)
    } else {
        mended(&with_stem(rest).to_string(), is_stem)?
    };
    Some(Formula::name(first).with(Op::Multiply, &other))
}

/// The rules in a formula, in the statement's own names. `None` if a spec has no way to say it.
pub fn claims(formula: &str, is_stem: &dyn Fn(&str) -> bool) -> Option<Vec<Claim>> {
    let formula =
        regex!(r"\\sum(_\{[ijk](=[01])?\}(\^(\{[^}]*\}|\w))?)? ?").replace_all(formula, "∑");
    let formula = regex!(r" ?\\b?mod ?").replace_all(&formula, "%");
    let formula = regex!(r"([\w})]) ([\w(])").replace_all(&formula, "$1*$2");
    let formula = formula.replace("- ", "-");
    // In a spec, a sign outside quotes would start a comment.
    let has_comment = formula.replace("\"#\"", "").contains('#');
    let mut claims = Spec::parse_rules("", &formula).ok().filter(|_| !has_comment)?;
    let mut mend = |part: &mut Formula| match &part.form {
        Form::Name(name) => *part = mended(name, is_stem).unwrap_or(part.clone()),
        // As in `n(n - 1)`.
        Form::Call(name, inner) if inner.len() == 1 && is_stem(&Variable::parse(name).stem) => {
            *part = Formula::name(name).with(Op::Multiply, &inner[0]);
        }
        _ => {}
    };
    claims.iter_mut().flat_map(Claim::formulas_mut).for_each(|it| it.rewrite(&mut mend));
    Some(claims.iter().flat_map(Claim::parts).collect())
}

/// The formulas of a list such as `n + 1, m`.
pub fn terms(list: &str, is_stem: &dyn Fn(&str) -> bool) -> Option<Vec<Formula>> {
    match claims(&format!("{list} = 0"), is_stem)?.first()?.plain() {
        Claim::Chain(lists, _) if lists.len() == 2 => Some(lists[0].clone()),
        _ => None,
    }
}

pub fn term(text: &str, is_stem: &dyn Fn(&str) -> bool) -> Option<Formula> {
    <[Formula; 1]>::try_from(terms(text, is_stem)?).ok().map(|[only]| only)
}

/// With the constants at its end added up, so that `n - 1 + 1` is `n`.
pub fn plus(formula: &Formula, number: i128) -> Formula {
    let whole = |it: &Formula| it.as_number().filter(|it| it.decimals == 0).map(|it| it.units);
    match &formula.form {
        Form::Binary(op @ (Op::Add | Op::Subtract), left, right) if whole(right).is_some() => {
            let sign = if *op == Op::Add { 1 } else { -1 };
            plus(left, number + sign * whole(right).unwrap_or(0))
        }
        _ => whole(formula)
            .map_or_else(|| formula.linear(1, number), |own| Formula::whole(own + number)),
    }
}

/// `None` if it is no whole number, or a name has no value.
pub fn value(formula: &Formula, value_of: &dyn Fn(&str) -> Option<i128>) -> Option<i128> {
    let both = |a: &Formula, b: &Formula| value(a, value_of).zip(value(b, value_of));
    match &formula.form {
        Form::Number(number) if number.decimals == 0 => Some(number.units),
        Form::Name(name) => value_of(name),
        Form::Binary(op, left, right) => both(left, right).and_then(|(a, b)| op.apply(a, b)),
        _ => None,
    }
}
