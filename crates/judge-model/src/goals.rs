//! The ends of a spec that some test has to reach, and how to draw an input that does.

use crate::*;
use judge_spec::{End, Spec, Style};
use std::sync::Arc;

/// An end of a name's limit, or of a sum, a formula or a real number.
pub enum Goal {
    Limit { name: String, value: i64, is_highest: bool },
    Further(Box<End>),
}

impl Goal {
    pub fn both_ends(limits: &Ranges) -> Vec<Goal> {
        let ends =
            limits.iter().flat_map(|(name, limit)| {
                [(*limit.start(), false), (*limit.end(), true)].map(|(value, is_highest)| {
                    Goal::Limit { name: name.clone(), value, is_highest }
                })
            });
        ends.collect()
    }

    pub fn further_ends(spec: &Spec) -> Vec<Goal> {
        spec.further_ends().into_iter().map(|end| Goal::Further(Box::new(end))).collect()
    }

    /// What is bounded, and whether from above.
    pub fn subject(&self) -> (&str, bool) {
        match self {
            Goal::Limit { name, is_highest, .. } => (name, *is_highest),
            Goal::Further(end) => (&end.subject, end.is_highest),
        }
    }

    pub fn equation(&self) -> String {
        self.rules().swap_remove(0)
    }

    /// `seen` is what the input spans.
    pub fn is_reached_by(&self, input: &[u8], seen: &Ranges) -> bool {
        match self {
            Goal::Limit { name, value, .. } => seen.get(name).is_some_and(|it| it.contains(value)),
            Goal::Further(end) => end.is_reached_by(input),
        }
    }

    fn rules(&self) -> Vec<String> {
        match self {
            Goal::Limit { name, value, .. } => {
                [name.clone(), format!("min({name})"), format!("max({name})")]
                    .map(|subject| format!("{subject} = {value}"))
                    .into()
            }
            Goal::Further(end) => end.rules().into(),
        }
    }

    /// False if the spec's rules are sure to keep every input from it.
    pub fn is_possible(&self, spec: &Spec) -> bool {
        self.rules().iter().any(|rule| spec.with_rules("", rule).is_ok())
    }

    /// A rule under which the spec's first shape draws a valid input that reaches it, if one is found.
    pub fn rule_that_reaches(
        &self,
        problem: &Problem,
        spec: &Arc<Spec>,
        arguments: &Arc<TestArguments>,
    ) -> Option<String> {
        let generator = problem.drawing_from(spec, arguments);
        self.rules().into_iter().find(|rule| {
            let shape = Some(Style::SHAPES[0].0.to_string());
            let recipe = Recipe { seed: 1, shape, rules: vec![rule.clone()], ..Recipe::default() };
            generator.draw(&recipe).is_ok_and(|(input, _)| {
                self.is_reached_by(&input, &spec.spans(&input).map(ranges_of).unwrap_or_default())
            })
        })
    }
}
