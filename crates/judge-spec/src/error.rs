//! What is wrong with a spec, shown at its place.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;

/// Bytes of a spec's text, with whatever rules were added to it.
pub type Span = Range<usize>;

#[derive(Debug)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
    /// A way out.
    pub help: String,
    /// For rules that cannot hold together: those that are known to take part.
    pub conflict: Option<Vec<Span>>,
}

pub fn mistake(span: &Span, message: impl Into<String>, help: impl Into<String>) -> Mistake {
    Mistake { span: span.clone(), message: message.into(), help: help.into(), conflict: None }
}

/// A mistake, ready to be shown.
#[derive(Debug)]
pub struct SpecError(String);

impl fmt::Display for SpecError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for SpecError {}

/// A spec's file and any rules that were added to it, as one text.
#[derive(Clone, Default)]
pub struct Sources {
    pub text: String,
    /// Each part's name, and where it starts.
    parts: Vec<(String, usize)>,
}

impl Sources {
    pub fn add(&mut self, name: &str, text: &str) {
        self.parts.push((name.to_string(), self.text.len()));
        self.text.extend([text.trim_end(), "\n"]);
    }

    /// Where the added rules start.
    pub fn end_of_file(&self) -> usize {
        self.parts.get(1).map_or(self.text.len(), |(_, start)| *start)
    }

    pub fn quote(&self, span: &Span) -> String {
        judge_base::text::excerpt(self.text[span.clone()].trim().as_bytes(), 60)
    }

    pub fn show(&self, Mistake { span, message, help, conflict }: Mistake) -> SpecError {
        let spans = conflict.filter(|all| !all.is_empty()).unwrap_or(vec![span]);
        let mut report = Group::with_title(Level::ERROR.no_name().primary_title(message));
        for (part, (name, start)) in self.parts.iter().enumerate() {
            let end = self.parts.get(part + 1).map_or(self.text.len(), |(_, next)| *next) - 1;
            let own = spans.iter().filter(|span| (*start..=end).contains(&span.start));
            let marks = Vec::from_iter(own.map(|span| {
                AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start)
            }));
            if !marks.is_empty() {
                report = report.element(
                    Snippet::source(&self.text[*start..end]).path(name).annotations(marks),
                );
            }
        }
        if !help.is_empty() {
            report = report.element(Level::HELP.message(help));
        }
        SpecError(Renderer::plain().term_width(78).render(&[report]))
    }
}
