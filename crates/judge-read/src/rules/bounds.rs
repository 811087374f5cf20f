//! Bounds in words, as in "the sum of n over all tests does not exceed 10^5".
//!
//! A *bound* is a phrase such as "at most 10". What it bounds is told by a *unit* just after it, such as
//! "characters", or else by the *measures* before it, such as "the length of s", or else by plain names.

use super::Clause;
use super::subjects::{Bindings, Subject, instance, substituted};
use super::translation::either;
use crate::phrases::{self, Found};
use judge_spec::syntax::{Claim, Formula, Op};

impl<'a> Clause<'a> {
    /// `kind: formula`, for each subject of that kind.
    fn measured(
        &self,
        measure: &Found,
        subjects: impl Fn(&str) -> Vec<Subject<'a>>,
    ) -> Option<Vec<Formula>> {
        let (kind, formula) = measure.meaning.split_once(": ")?;
        let formula = instance(&format!("{formula} = 0"), &Vec::new())
            .first()?
            .formulas()
            .first()
            .copied()?
            .clone();
        if kind == "edges" {
            return Some(vec![substituted(formula, self.graphs().first()?)]);
        }
        let arguments = self.arguments(measure)?;
        let is_over_tests = phrases::has("all tests", &self.sentence.text);
        let is_sum = measure.meaning.contains("sum(");
        let of = |Subject { formula: own, column }: Subject| {
            let bindings: Bindings = [("it", own)].into_iter().chain(arguments.clone()).collect();
            let lists = column.repeats.len() + usize::from(column.row.is_some());
            // The letters of a grid are counted in all its rows.
            let more_sums = match () {
                _ if is_sum && is_over_tests => lists.saturating_sub(1),
                _ => usize::from(measure.part("code").is_some() && column.is_list()),
            };
            (0..more_sums).fold(substituted(formula.clone(), &bindings), |all, _| {
                Formula::call("sum", &[&all])
            })
        };
        let mut all = Vec::from_iter(subjects(kind).into_iter().map(of));
        if is_sum && !phrases::has("each sum", &self.sentence.text) {
            all = Vec::from_iter(all.into_iter().reduce(|sum, next| sum.with(Op::Add, &next)));
        }
        Some(all).filter(|all| !all.is_empty())
    }

    /// The names or the noun just before a bound.
    fn plain_subjects(&self, bound: &Found) -> Option<Vec<Formula>> {
        let is_linked = |end: usize| {
            end <= bound.range.start
                && phrases::has("link", &format!("·{}", &self.left[end..bound.range.start]))
        };
        let subjects = match self
            .names
            .iter()
            .rfind(|it| is_linked(it.range.end) && self.left[it.range.clone()].starts_with('‹'))
        {
            Some(names) => names.subjects.clone(),
            None => {
                let noun = phrases::find("numbers", &self.left)
                    .into_iter()
                    .rfind(|it| is_linked(it.range.end))?;
                let mut all = self.unnamed_subjects(noun.range.start, "numbers");
                all.retain(|it| !self.ruled.contains(&it.column.name));
                all
            }
        };
        let numbers = subjects
            .into_iter()
            .filter(|it| !it.column.is_word() || it.formula != Formula::name(&it.column.name));
        Some(Vec::from_iter(numbers.map(|it| it.formula))).filter(|all| !all.is_empty())
    }

    pub(super) fn read_bounds(&mut self) {
        let mut measures = phrases::find("measure", &self.left);
        // A bound that has no subject of its own, as the second of "at least 1 and at most 9", shares this.
        let mut shared = None::<(usize, Vec<Formula>)>;
        for bound in phrases::find("bound", &self.left) {
            let unchanged = self.left.clone();
            let (end, after) = (bound.range.end, &unchanged[bound.range.end..]);
            // Its own numbers are no subject.
            phrases::blank(&mut self.left, &bound.range);
            let unit = phrases::find("unit", after).into_iter().next().map(|it| it.moved_by(end));
            let own =
                Vec::from_iter(measures.extract_if(.., |it| it.range.start < bound.range.start));
            let is_next = |(end, _): &&(usize, Vec<Formula>)| {
                phrases::has("link", &format!("·{}", &self.left[*end..bound.range.start]))
            };
            let formulas = match (&unit, shared.as_ref().filter(is_next)) {
                _ if bound.part("measured").is_some() && own.is_empty() => None,
                (Some(unit), _) => self.measured(unit, |kind| self.subjects(&bound, kind)),
                (None, Some((_, formulas))) => Some(formulas.clone()),
                _ if own.is_empty() => self.plain_subjects(&bound),
                _ => {
                    let each =
                        own.iter().map(|it| self.measured(it, |kind| self.subjects(it, kind)));
                    each.collect::<Option<Vec<_>>>().map(|it| it.concat())
                }
            };
            let Some((formulas, arguments)) = formulas.zip(self.arguments(&bound)) else {
                self.left = unchanged;
                continue;
            };
            let other =
                phrases::find("or else", after).into_iter().next().map(|it| it.moved_by(end));
            let other_value = other.as_ref().and_then(|it| self.arguments(it)?.pop());
            for formula in &formulas {
                let bindings =
                    [("it", formula.clone())].into_iter().chain(arguments.clone()).collect();
                let equal = other_value
                    .iter()
                    .map(|it| formula.is(judge_spec::syntax::Relation::Equals, &it.1));
                let ways: Vec<Claim> =
                    instance(bound.meaning, &bindings).into_iter().chain(equal).collect();
                self.add(vec![vec![either(ways)]]);
            }
            for found in own.iter().chain(&unit).chain(&other).chain([&bound]) {
                self.take_all_but_names(found);
            }
            shared = Some((end, formulas));
        }
    }
}
