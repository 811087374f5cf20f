//! A *spec* says what an input is: its layout, and the rules that its values keep. This crate parses
//! one, checks an input against it, and draws inputs from it. It knows no process and no file.
//! Internal: nothing here is a stable interface.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod bounds;
mod corners;
mod description;
mod draw;
mod ends;
mod error;
pub mod expr;
mod long_integers;
pub mod model;
mod numbers;
mod pattern;
pub mod properties;
pub mod prose;
mod range;
mod read;
mod resolve;
pub mod standalone;
pub mod syntax;
mod tests_of_a_file;

pub use draw::{Sizes, Style, classics};
pub use ends::End;
pub use error::SpecError;
pub use numbers::write_number;
pub use range::Range;
pub use read::{Invalid, Observer};

use self::error::{Sources, mistake};
use self::model::{Model, SlotKind};
use self::read::Reader;
use self::syntax::{Claim, Span, Statement};
use std::collections::BTreeMap;

const MOST_BYTES: usize = 64 << 10;

pub struct Spec {
    sources: Sources,
    model: Model,
}

/// A range for each integer name, and for each length of a word such as `len(s)`.
pub type Spans = BTreeMap<String, Range>;

impl Spec {
    /// Messages call the text by its `name`.
    pub fn parse(name: &str, text: &str) -> Result<Spec, SpecError> {
        Spec::extend(Sources::default(), name, text)
    }

    pub fn with_rules(&self, name: &str, rules: &str) -> Result<Spec, SpecError> {
        Spec::extend(self.sources.clone(), name, rules)
    }

    /// The tree has to have its layout first. Its [text](Self::text) is printed from it.
    pub fn of_tree(name: &str, mut statements: Vec<(Statement, Span)>) -> Result<Spec, SpecError> {
        let mut sources = Sources::default();
        sources.add(name, &syntax::print(&mut statements));
        Spec::resolved(sources, &statements)
    }

    /// As [`Self::of_tree`], where names may still lack bounds. It can check an input, but not draw one.
    pub fn unfinished(mut statements: Vec<(Statement, Span)>) -> Option<Spec> {
        let mut sources = Sources::default();
        sources.add("", &syntax::print(&mut statements));
        let model =
            resolve::with_claims(&sources.text, &statements, &Statement::claims(&statements));
        Some(Spec { model: model.ok()?, sources })
    }

    /// The rules in a text, before any layout gives their names a meaning.
    pub fn parse_rules(name: &str, text: &str) -> Result<Vec<Claim>, SpecError> {
        let (sources, statements) = Spec::parsed(Sources::default(), name, text)?;
        let claim = |(statement, span)| match statement {
            Statement::Rule(claim) => Ok(claim),
            Statement::Line(_) | Statement::Repeat { .. } => {
                Err(sources.show(resolve::no_rule(&span)))
            }
        };
        statements.into_iter().map(claim).collect()
    }

    fn extend(sources: Sources, name: &str, text: &str) -> Result<Spec, SpecError> {
        let (sources, statements) = Spec::parsed(sources, name, text)?;
        Spec::resolved(sources, &statements)
    }

    fn parsed(
        mut sources: Sources,
        name: &str,
        text: &str,
    ) -> Result<(Sources, Vec<(Statement, Span)>), SpecError> {
        if text.len() > MOST_BYTES {
            let start = sources.text.len();
            sources.add(name, "");
            return Err(sources.show(mistake(
                &(start..start),
                "the spec is too long",
                "it may have 64 KiB",
            )));
        }
        sources.add(name, &text.replace("\r\n", "\n"));
        let statements = syntax::parse(&sources.text).map_err(|mistake| sources.show(mistake))?;
        Ok((sources, statements))
    }

    fn resolved(sources: Sources, statements: &[(Statement, Span)]) -> Result<Spec, SpecError> {
        let model = resolve::resolve(&sources.text, statements, sources.end_of_file());
        let model = model.and_then(|it| it.require_bounds().map(|()| it));
        let model = model.map_err(|mistake| sources.show(mistake))?;
        Ok(Spec { sources, model })
    }

    /// As its file has it.
    pub fn without_added_rules(&self) -> Result<Spec, SpecError> {
        Spec::parse("the spec", &self.sources.text[..self.sources.end_of_file()])
    }

    /// With any rules that were added.
    pub fn text(&self) -> &str {
        &self.sources.text
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Returns what the input was seen to span.
    pub fn check(&self, input: &[u8]) -> Result<Spans, Invalid> {
        Reader::read(self, input, true, &mut ()).map(|seen| self.by_name(&seen))
    }

    pub fn admits(&self, input: &[u8]) -> bool {
        Reader::read(self, input, true, &mut ()).is_ok()
    }

    /// Reads an input by the layout alone, whatever the rules say.
    pub fn follow(&self, input: &[u8], observer: &mut impl Observer) -> Result<(), Invalid> {
        Reader::read(self, input, false, observer).map(drop)
    }

    /// What an input spans, whatever the rules say.
    pub fn spans(&self, input: &[u8]) -> Result<Spans, Invalid> {
        Reader::read(self, input, false, &mut ()).map(|seen| self.by_name(&seen))
    }

    /// The widest that an input may span. Rules that tie names together may keep it from an end.
    pub fn limits(&self) -> Spans {
        self.by_name(&self.model.ranges)
    }

    /// Whether a name says how much there is of something.
    pub fn is_size(&self, name: &str) -> bool {
        self.model.slots.iter().any(|it| it.name == name && it.sizing_depth.is_some())
    }

    fn by_name(&self, ranges: &[Range]) -> Spans {
        let (model, mut spans) = (&self.model, Spans::new());
        for (id, slot) in model.slots.iter().enumerate() {
            let id = match &slot.kind {
                SlotKind::Word(word) => word.length,
                SlotKind::Number { .. } if slot.scale == 0 => id,
                _ => continue,
            };
            if !ranges[id].is_empty() && ranges[id].absolute().high <= range::LARGEST {
                let span = spans.entry(model.slots[id].name.clone()).or_insert(ranges[id]);
                *span = span.hull(ranges[id]);
            }
        }
        spans
    }

    /// An input with spare spaces or empty lines, as the layout wants it. Any other stays as it is.
    pub fn tidy(&self, input: Vec<u8>) -> Vec<u8> {
        if self.admits(&input) {
            return input;
        }
        let tidied = |keeps_empty_lines: bool| {
            let lines = judge_base::text::lines(input.trim_ascii_start())
                .filter(|line| keeps_empty_lines || !line.is_empty());
            let lines =
                lines.map(|line| Vec::from_iter(judge_base::text::tokens(line)).join(&b' '));
            Vec::from_iter(lines.flat_map(|line| line.into_iter().chain([b'\n'])))
        };
        // An empty list at the end is an empty line.
        let forms = [(true, ""), (false, ""), (true, "\n"), (true, "\n\n")].into_iter();
        let mut forms = forms.map(|(keeps, end)| [tidied(keeps), end.into()].concat());
        forms.find(|form| self.follow(form, &mut ()).is_ok()).unwrap_or(input)
    }

    /// A valid input. A [shape](Style::shape) and a seed give the same bytes in every release.
    pub fn draw(&self, style: &Style, seed: u64) -> Result<Vec<u8>, SpecError> {
        self.draw_or_fall_short(style, seed).map(|(input, _)| input)
    }

    /// As [`Self::draw`], but with a tiny input wherever the first way to draw falls short. A suite may
    /// have recorded that one.
    pub fn draw_plainly(&self, style: &Style, seed: u64) -> Result<Vec<u8>, SpecError> {
        Ok(draw::draw_plainly(self, style, seed).map_err(|it| self.sources.show(it))?.0)
    }

    /// As [`Self::draw`]. If the input is not as large as the style asks, the rule that was in the way
    /// comes with it.
    pub fn draw_or_fall_short(
        &self,
        style: &Style,
        seed: u64,
    ) -> Result<(Vec<u8>, Option<String>), SpecError> {
        let (input, obstacle) =
            draw::draw(self, style, seed).map_err(|it| self.sources.show(it))?;
        let wants_most = matches!(style.sizes, Sizes::Most | Sizes::MostParts);
        Ok((input, obstacle.filter(|_| wants_most).map(|rule| self.sources.quote(&rule))))
    }
}
