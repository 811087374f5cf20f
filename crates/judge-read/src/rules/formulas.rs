//! The formulas of a sentence: which are rules, which are conditions, and which only give places.

use super::Clause;
use super::translation::{Translator, either};
use crate::phrases::{self, regex};
use crate::variable;
use judge_spec::syntax::{Claim, Form, Relation, comparisons};

/// The ways in which a claim may fail to hold.
fn negations(claim: &Claim) -> Option<Vec<Claim>> {
    use Relation::*;
    let opposite = |relation| match relation {
        Below => AtLeast,
        AtMost => Above,
        Equals => Differs,
        Differs => Equals,
        AtLeast => Below,
        Above => AtMost,
    };
    match claim {
        Claim::Chain(lists, relations) => {
            let links = comparisons(lists, relations).into_iter().filter(|it| it.sign.is_some());
            Some(links.map(|it| it.left.is(opposite(it.relation), it.right)).collect())
        }
        Claim::OneOf(names, values) => {
            Some(vec![Claim::Chain(vec![names.clone(), values.clone()], vec![Differs])])
        }
        _ => None,
    }
}

impl Clause<'_> {
    /// Whether a claim is only about the letters that go through lists, and their ends.
    fn is_range(&self, claim: &Claim) -> bool {
        let is_letter = |name: &str| {
            let is_in_subscript = || {
                regex!(r"_\{[^}]*\}")
                    .find_iter(&self.sentence.text)
                    .any(|it| it.as_str().contains(name))
            };
            name.len() == 1
                && !self.layout.is_stem(name)
                && ("ij".contains(name) || is_in_subscript())
        };
        let formulas = claim.formulas();
        let has_bare_letter =
            formulas.iter().any(|it| matches!(&it.form, Form::Name(name) if is_letter(name)));
        let is_end = |it: &&&judge_spec::syntax::Formula| !matches!(&it.form, Form::Name(name) if is_letter(name));
        // In `1 <= p_i < i` the letter is a bound. In `1 <= j <= k_i` it is bounded.
        let has_own_value = formulas.iter().filter(is_end).flat_map(|it| it.names()).any(|name| {
            let own = variable::Variable::parse(name).subscripts;
            formulas.iter().any(|it| matches!(&it.form, Form::Name(letter) if is_letter(letter) && own.contains(letter)))
        });
        has_bare_letter && !has_own_value
    }

    pub(super) fn read_formulas(&mut self) {
        let text = self.left.clone();
        let (mut ranges, mut conditions, mut rules) =
            (Vec::new(), Vec::new(), Vec::<Vec<Claim>>::new());
        let (mut done, mut was_condition) = (0, false);
        for found in regex!("⟦([^⟧]*)⟧").find_iter(&text) {
            let (before, after) = (&text[done..found.start()], &text[found.end()..]);
            let only_explains =
                !found.as_str().contains(['<', '>', '!', '∈']) && phrases::has("stands for", after);
            let is_condition = only_explains
                || phrases::has("if", before)
                || phrases::has("then", after)
                || (was_condition && phrases::has("and", before));
            let is_alternative = done > 0 && phrases::has("or", before);
            (done, was_condition) = (found.end(), is_condition);
            phrases::blank(&mut self.left, &found.range());
            let formula = found.as_str().trim_matches(['⟦', '⟧']);
            let Some(claims) = variable::claims(formula, &|it| self.layout.is_stem(it)) else {
                self.has_failed |= !is_condition || self.is_strict;
                continue;
            };
            for claim in claims {
                match rules.last_mut() {
                    _ if self.is_range(&claim) => ranges.push(claim),
                    _ if is_condition => conditions.push(claim),
                    Some(ways) if is_alternative => ways.push(claim),
                    _ => rules.push(vec![claim]),
                }
            }
        }
        let translator = Translator { ranges: &ranges, ..self.translator() };
        for condition in &conditions {
            let escapes = translator
                .claims(condition)
                .and_then(|all| all.iter().map(negations).collect::<Option<Vec<_>>>());
            self.escapes =
                self.escapes.take().zip(escapes).map(|(known, new)| [known, new.concat()].concat());
        }
        self.has_conditions = !conditions.is_empty();
        for ways in rules {
            let is_of_two_places = |it: &Claim| matches!(it, Claim::Property(..));
            let claim = either(ways);
            let claims = translator.claims(&claim);
            // The links that can be read still hold.
            if let (None, Claim::Chain(lists, relations)) = (&claims, &claim) {
                let links = comparisons(lists, relations)
                    .into_iter()
                    .map(|it| it.left.is(it.relation, it.right));
                let links =
                    links.filter(|it| it.formulas().iter().any(|side| !side.names().is_empty()));
                links.filter_map(|it| translator.claims(&it)).for_each(|it| self.add(vec![it]));
            }
            // A condition such as `a_i != -1` leaves only some of the values distinct.
            let claims =
                claims.filter(|all| conditions.is_empty() || !all.iter().any(is_of_two_places));
            self.add(claims.into_iter().collect());
        }
    }
}
