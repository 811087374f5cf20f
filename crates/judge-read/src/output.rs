//! What a statement says of how outputs are compared.

use crate::page::{Page, Section};
use crate::phrases::{self, regex};
use crate::sentences;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    /// The sentence by which more than one output is right, if there is one.
    pub any_answer: Option<String>,
}

fn tolerance(sentence: &str) -> Option<f64> {
    let stated = regex!(r"(?:(\d) ?\* ?)?\{?10\}?\^\{? ?- ?(\d+)|(\d)[eE]-(\d+)|0\.0*\d\b")
        .captures(sentence)?;
    match stated.get(2).or(stated.get(4)) {
        Some(exponent) => {
            let factor = stated.get(1).or(stated.get(3)).map_or("1", |it| it.as_str());
            format!("{factor}e-{}", exponent.as_str()).parse().ok()
        }
        None => stated[0].parse().ok(),
    }
}

impl Page {
    pub fn comparison(&self) -> Comparison {
        let is_wanted = |section, text: &str| match section {
            Section::Output => true,
            Section::Story | Section::Notes => phrases::has("may be about the output", text),
            _ => false,
        };
        let mut comparison = Comparison::default();
        for sentence in sentences::of(self, is_wanted) {
            if phrases::has("error", &sentence.text) {
                comparison.tolerance = comparison.tolerance.or(tolerance(&sentence.text));
            }
            let is_output = sentence.section == Section::Output;
            comparison.ignores_case |= is_output && phrases::has("any case", &sentence.text);
            let left = phrases::without("no choice", &sentence.text);
            if phrases::has("any answer", &left) || (is_output && phrases::has("any output", &left))
            {
                comparison.any_answer.get_or_insert(sentence.shown());
            }
        }
        comparison
    }
}
