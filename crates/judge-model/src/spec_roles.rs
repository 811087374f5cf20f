//! A spec in the roles of generator and validator.

use crate::*;
use anyhow::{Context, Result};
use judge_base::files;
use judge_spec::{Spans, Spec, Style};
use std::sync::Arc;

pub struct SpecRoles {
    pub spec: Arc<Spec>,
    /// A validator that has to agree too.
    pub second_opinion: Option<Arc<dyn Validator>>,
}

/// Those that fit in 64 bits.
pub fn ranges_of(spans: Spans) -> Ranges {
    let narrow = |(name, span): (String, judge_spec::Range)| {
        Some((name, span.low.try_into().ok()?..=span.high.try_into().ok()?))
    };
    spans.into_iter().filter_map(narrow).collect()
}

/// Its frozen shapes, as a generator's.
pub fn spec_shapes() -> Vec<Shape> {
    let shape = |(name, about, ..): (&str, &'static str, _, _)| Shape {
        name: name.to_string(),
        about,
        prefers: None,
    };
    Style::SHAPES.map(shape).into()
}

/// A rule under which the spec's first shape draws an input that has this value, if one is found.
pub fn rule_that_reaches(spec: &Spec, name: &str, value: i64) -> Option<String> {
    let style = Style::shape(Style::SHAPES[0].0)?;
    let reaches = |rule: &String| {
        let drawn = spec.with_rules("", rule).and_then(|narrowed| narrowed.draw(&style, 1));
        let spans = drawn.ok().and_then(|input| spec.spans(&input).ok()).unwrap_or_default();
        spans.get(name).is_some_and(|span| [span.low, span.high].contains(&value.into()))
    };
    let forms = [format!("max({name})"), format!("min({name})"), name.to_string()];
    forms.into_iter().rev().map(|form| format!("{form} = {value}")).find(reaches)
}

impl SpecRoles {
    pub fn alone(spec: &Arc<Spec>) -> Arc<SpecRoles> {
        Arc::new(SpecRoles { spec: spec.clone(), second_opinion: None })
    }
}

impl Problem {
    /// The spec fills whichever of the two roles are open.
    pub fn take_spec(&mut self, spec: Arc<Spec>) {
        let roles = SpecRoles::alone(&spec);
        self.validator.get_or_insert(roles.clone());
        if self.generator.is_none() {
            self.generator = Some(roles);
            self.parameters.shapes = spec_shapes();
            self.parameters.leaves_unset_free = true;
        }
        if self.parameters.limits.is_empty() {
            self.parameters.limits = ranges_of(spec.limits());
            self.parameters.are_derived = true;
        }
        self.spec = Some(spec);
    }
}

impl Role for SpecRoles {
    fn prepare(&self) -> Result<String> {
        let other = self.second_opinion.as_ref().map(|it| it.prepare()).transpose()?;
        Ok(files::hash([self.spec.text(), &other.unwrap_or_default()]))
    }

    fn is_trusted(&self) -> bool {
        self.second_opinion.is_none()
    }

    fn takes_shortcut(&self) -> bool {
        self.second_opinion.as_ref().is_some_and(|it| it.takes_shortcut())
    }
}

impl Validator for SpecRoles {
    fn validate(&self, input: &[u8], arguments: &TestArguments) -> Result<Validity> {
        let spans = match self.spec.check(input) {
            Ok(spans) => spans,
            Err(invalid) => return Ok(Err(invalid.to_string())),
        };
        let other =
            self.second_opinion.as_ref().map(|it| it.validate(input, arguments)).transpose()?;
        Ok(other
            .unwrap_or(Ok(Ranges::new()))
            .map(|seen| ranges_of(spans).into_iter().chain(seen).collect()))
    }

    fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.spec.tidy(input))
    }
}

impl Generator for SpecRoles {
    fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>> {
        let shape = recipe.shape.as_deref().unwrap_or(Style::SHAPES[0].0);
        let style =
            Style::shape(shape).with_context(|| format!("a spec has no shape {shape:?}"))?;
        // A size is set exactly, and a value by its highest, as with any generator.
        let is_size = |name: &str| {
            self.spec.model().slots.iter().any(|it| it.name == name && it.sizing_depth.is_some())
        };
        let settings = recipe.settings.iter().map(|(name, value)| {
            format!("{name} {} {value}", if is_size(name) { "=" } else { "<=" })
        });
        let rules = Vec::from_iter(recipe.rules.iter().cloned().chain(settings)).join("\n");
        let narrowed =
            (!rules.is_empty()).then(|| self.spec.with_rules("where", &rules)).transpose()?;
        Ok(narrowed.as_ref().unwrap_or(&self.spec).draw(&style, recipe.seed)?)
    }

    fn takes_settings(&self) -> bool {
        true
    }

    fn spec(&self) -> Option<&Arc<Spec>> {
        Some(&self.spec)
    }

    fn hooked(&self) -> Result<&dyn HookedGenerator, Unreached> {
        Err("it is a spec".to_string())
    }
}
