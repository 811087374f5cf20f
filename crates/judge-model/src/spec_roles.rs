//! A spec in the roles of generator and validator. Where a program validates too, both bind.

use crate::*;
use anyhow::{Context, Result, bail};
use judge_base::dice::Dice;
use judge_base::{events, files};
use judge_spec::classics::{self, Classic};
use judge_spec::{Spans, Spec, Style};
use std::sync::Arc;

/// An input that the validator rejects is drawn again, up to this often and this many bytes in all.
const MOST_DRAWS: usize = 100;
const MOST_DRAWN_BYTES: usize = 64 << 20;

pub struct SpecGenerator {
    pub spec: Arc<Spec>,
    /// A program that has to accept each input, and what it is told.
    filter: Option<Arc<dyn Validator>>,
    arguments: Arc<TestArguments>,
}

struct SpecValidator(Arc<Spec>);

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
    let classic =
        |it: &&Classic| Shape { name: it.name.to_string(), about: it.about, prefers: None };
    Style::SHAPES.map(shape).into_iter().chain(classics::ALL.iter().map(classic)).collect()
}

impl Problem {
    /// The spec validates beside any program, and generates unless something else does.
    pub fn take_spec(&mut self, spec: Arc<Spec>) {
        let own: Arc<dyn Validator> = Arc::new(SpecValidator(spec.clone()));
        self.validator = Some(match self.validator.take() {
            Some(built_in) if built_in.is_trusted() => built_in,
            Some(program) => Arc::new(AllValidators(vec![own, program])),
            None => own,
        });
        if self.generator.is_none() {
            self.generator = Some(self.drawing_from(&spec, &self.loosest_arguments));
            self.parameters.shapes = spec_shapes();
            self.parameters.leaves_unset_free = true;
        }
        if self.parameters.limits.is_empty() {
            self.parameters.limits = ranges_of(spec.limits());
            self.parameters.are_derived = true;
        }
        self.spec = Some(spec);
    }

    /// In place of the spec that it had, and of any compiled-in validator.
    pub fn replace_spec(&mut self, spec: Arc<Spec>) {
        self.validator = self.validator_program();
        self.take_spec(spec);
    }

    /// What validates beside the spec, if any program does.
    fn validator_program(&self) -> Option<Arc<dyn Validator>> {
        let validator = self.validator.clone().filter(|it| !it.is_trusted())?;
        Some(validator.beside_a_spec().unwrap_or(validator))
    }

    pub fn drawing_from(
        &self,
        spec: &Arc<Spec>,
        arguments: &Arc<TestArguments>,
    ) -> Arc<SpecGenerator> {
        let (spec, arguments) = (spec.clone(), arguments.clone());
        Arc::new(SpecGenerator { spec, filter: self.validator_program(), arguments })
    }
}

impl Role for SpecValidator {
    fn prepare(&self) -> Result<String> {
        Ok(files::hash([self.0.text()]))
    }

    fn is_trusted(&self) -> bool {
        true
    }
}

impl Validator for SpecValidator {
    fn validate(&self, input: &[u8], _: &TestArguments) -> Result<Validity> {
        Ok(self.0.check(input).map(ranges_of).map_err(|invalid| invalid.to_string()))
    }

    fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.0.tidy(input))
    }
}

impl Role for SpecGenerator {
    fn prepare(&self) -> Result<String> {
        let filter = self.filter.as_ref().map(|it| it.prepare()).transpose()?;
        Ok(files::hash([self.spec.text(), &filter.unwrap_or_default()]))
    }

    fn is_trusted(&self) -> bool {
        true
    }
}

impl SpecGenerator {
    /// A valid input, and the rule that kept it far below the size of its shape, if one did.
    pub fn draw(&self, recipe: &Recipe) -> Result<(Vec<u8>, Option<String>)> {
        self.draw_by(recipe, |spec, style, seed| Ok(spec.draw_or_fall_short(style, seed)?))
    }

    fn draw_by<T>(
        &self,
        recipe: &Recipe,
        draw: impl Fn(&Spec, &Style, u64) -> Result<(Vec<u8>, T)>,
    ) -> Result<(Vec<u8>, T)> {
        let shape = recipe.shape.as_deref().unwrap_or(Style::SHAPES[0].0);
        let style =
            Style::shape(shape).with_context(|| format!("a spec has no shape {shape:?}"))?;
        // A size is set exactly, and a value by its highest, as with any generator.
        let settings = recipe.settings.iter().map(|(name, value)| {
            format!("{name} {} {value}", if self.spec.is_size(name) { "=" } else { "<=" })
        });
        let rules = Vec::from_iter(recipe.rules.iter().cloned().chain(settings)).join("\n");
        let narrowed =
            (!rules.is_empty()).then(|| self.spec.with_rules("where", &rules)).transpose()?;
        let spec = narrowed.as_ref().unwrap_or(&self.spec);

        let (mut seed, mut later_seeds) = (recipe.seed, Dice::new(recipe.seed));
        let (mut rejected, mut bytes) = (std::collections::HashSet::new(), 0);
        let mut draws = 0;
        loop {
            draws += 1;
            let (input, obstacle) = draw(spec, &style, seed)?;
            let Some(filter) = &self.filter else { return Ok((input, obstacle)) };
            let Err(cause) = filter.validate(&input, &self.arguments)? else {
                return Ok((input, obstacle));
            };
            rejected.insert(files::hash([&input]));
            bytes += input.len();
            let leaves_nothing_to_chance = draws == 8 && rejected.len() == 1;
            if draws == MOST_DRAWS || bytes > MOST_DRAWN_BYTES || leaves_nothing_to_chance {
                bail!("the validator rejects all {draws} inputs of the shape {shape}: {cause}");
            }
            seed = later_seeds.word();
        }
    }
}

impl Generator for SpecGenerator {
    fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>> {
        let (input, obstacle) = self.draw(recipe)?;
        if let Some(rule) = obstacle {
            events::warn(format!(
                "no input at the full limits could be drawn that keeps `{rule}`, so a smaller one stands in"
            ));
        }
        Ok(input)
    }

    fn outgrown(&self, recipe: &Recipe) -> Option<Vec<u8>> {
        let draw = |spec: &Spec, style: &Style, seed| Ok((spec.draw_plainly(style, seed)?, ()));
        self.draw_by(recipe, draw).ok().map(|(input, ())| input)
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
