//! The stated bounds that [`Spec::limits`] has no name for: those on sums, formulas and real numbers.

use crate::Spec;
use crate::syntax::{self, Claim, Comparison, Form, Formula, Statement};

pub struct End {
    /// What is bounded, as it is written.
    pub subject: String,
    /// A rule that holds just at this end.
    pub equation: String,
    pub is_highest: bool,
    /// The spec that admits only the inputs which stay off it. `None` if no input can.
    inside: Option<Spec>,
}

impl End {
    pub fn is_reached_by(&self, valid_input: &[u8]) -> bool {
        self.inside.as_ref().is_none_or(|spec| !spec.admits(valid_input))
    }

    /// Rules under which an input may be at this end: in all its values, or in one.
    pub fn rules(&self) -> [String; 2] {
        let extreme = format!("{}({})", if self.is_highest { "max" } else { "min" }, self.subject);
        [self.equation.clone(), self.equation.replacen(&self.subject, &extreme, 1)]
    }
}

impl Spec {
    /// Less those that the other rules keep every input from.
    pub fn further_ends(&self) -> Vec<End> {
        let statements = syntax::parse(self.text()).unwrap_or_default();
        let mut ends = Vec::new();
        for claim in Statement::claims(&statements) {
            let Claim::Chain(lists, relations) = claim.0.plain() else { continue };
            let all = syntax::comparisons(lists, relations);
            ends.extend(all.iter().filter(|it| it.sign.is_some()).filter_map(|it| self.end(it)));
        }
        ends.retain(|end| end.rules().iter().any(|rule| self.with_rules("", rule).is_ok()));
        ends
    }

    fn end(&self, &Comparison { left, relation, right, .. }: &Comparison) -> Option<End> {
        let (lower, upper, is_strict) = relation.as_order(left, right)?;
        let is_highest = upper.names().is_empty();
        let (subject, bound) = if is_highest { (lower, upper) } else { (upper, lower) };
        let names = subject.names();
        let slots = self.model.slots.iter().filter(|it| names.contains(&it.name.as_str()));
        let scale = slots.map(|it| it.scale).max()?;
        if !bound.names().is_empty() || self.is_among_limits(subject, scale) {
            return None;
        }
        let [subject, bound] = [subject, bound].map(|it| &self.text()[it.span.clone()]);
        let end = match (is_strict, is_highest) {
            (false, _) => bound.to_string(),
            (true, true) => format!("{bound} - 1e-{scale}"),
            (true, false) => format!("{bound} + 1e-{scale}"),
        };
        let end = end.replace(" 1e-0", " 1");
        let inside = format!("{subject} {} {end}", if is_highest { "<" } else { ">" });
        Some(End {
            subject: subject.to_string(),
            equation: format!("{subject} = {end}"),
            is_highest,
            inside: self.with_rules("", &inside).ok(),
        })
    }

    /// Whether it is a whole number's name or size, a word's length, or no value at all.
    fn is_among_limits(&self, formula: &Formula, scale: u32) -> bool {
        let is_name = |it: &Formula| matches!(it.form, Form::Name(_));
        match &formula.form {
            Form::Name(_) => scale == 0,
            Form::Bars(inner) => scale == 0 && is_name(inner),
            Form::Call(function, _) if function == "decimals" => true,
            Form::Call(function, inner) if function == "len" => {
                inner[0].names().iter().all(|it| self.limits().contains_key(&format!("len({it})")))
            }
            _ => false,
        }
    }
}
