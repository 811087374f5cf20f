//! What a search has got through, and what it had to leave.

use crate::Finding;
use judge_base::{files, text};
use judge_model::Settings;
use std::collections::HashSet;

/// Variety is judged on this many inputs.
const INPUTS_COMPARED: u64 = 200;

/// What has passed so far.
#[derive(Default)]
pub struct Passes {
    pub passed: u64,
    pub large_passed: u64,
    /// Large cases that could not be made.
    pub large_skipped: Skipped,
    /// Cases that the jury was still working on when the time ran out.
    pub unfinished: Skipped,
    /// Drawn cases that the solution only had to survive, as the naive solver gave no answer.
    pub uncompared: u64,
    /// Guessed inputs that the naive solver failed on, or printed nothing for.
    pub dropped: Skipped,
    /// Those of them that it crashed on, though they kept every guessed rule.
    pub dropped_tight: u64,
    /// Guessed inputs that the solution gave no answer to, and that are most likely invalid.
    pub unlikely: Skipped,
    /// The highest setting of each parameter.
    pub reached: Settings,
    any_input: bool,
    any_output: bool,
    compared: u64,
    different: HashSet<String>,
}

#[derive(Default)]
pub struct Skipped {
    pub count: u64,
    pub first_cause: String,
}

impl Skipped {
    pub(super) fn add(&mut self, cause: &anyhow::Error) {
        if self.count == 0 {
            self.first_cause = format!("{cause:#}");
        }
        self.count += 1;
    }

    fn warning(&self, noun: &str, what: &str) -> Option<String> {
        (self.count > 0).then(|| {
            format!("{} {what}; the first: {}", text::count(self.count, noun), self.first_cause)
        })
    }
}

impl Passes {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let large = self.large_skipped.warning("large case", "could not be made");
        let unfinished = self.unfinished.warning("case", "went unanswered");
        let unlikely =
            self.unlikely.warning("failing input", "went unreported, as most likely invalid");
        [self.lack_of_variety(), large, unfinished, unlikely].into_iter().flatten()
    }

    /// Whether the naive solver crashes so often within the guess that it has to lack a rule.
    pub fn lacks_a_rule(&self) -> bool {
        self.dropped_tight >= 3 && 10 * self.dropped_tight > self.passed
    }

    fn lack_of_variety(&self) -> Option<String> {
        match (self.different.len() as u64, self.compared) {
            (1, 2..) => Some("the generator printed the same input for every seed; it should seed itself from its first argument".to_string()),
            (different, compared) if different > 1 && different * 20 <= compared => {
                Some(format!("the generator printed only {different} different inputs for {compared} seeds"))
            }
            _ => None,
        }
    }

    /// Why the passes show nothing, if they do not.
    pub fn emptiness(&self) -> Option<&'static str> {
        match (self.passed, self.any_input, self.any_output) {
            (0, ..) | (_, true, true) => None,
            (_, false, _) => Some("every input was empty; a generator has to print to stdout"),
            (_, _, false) => Some(
                "nothing was printed on any case; if the programs write a file, name it with --output-file",
            ),
        }
    }

    pub(super) fn count(&mut self, Finding { case, outcome }: &Finding, is_large: bool) {
        *(if is_large { &mut self.large_passed } else { &mut self.passed }) += 1;
        let printed = |text: &[u8]| !text.trim_ascii().is_empty();
        self.any_input |= printed(&case.input) || outcome.transcript.is_some();
        self.any_output |= printed(outcome.transcript.as_ref().unwrap_or(&outcome.output));
    }

    /// A stored test shows something even if its input or its answer is empty.
    pub(super) fn count_test(&mut self) {
        (self.passed, self.any_input, self.any_output) = (self.passed + 1, true, true);
    }

    pub(super) fn note_variety(&mut self, input: &[u8]) {
        if self.compared < INPUTS_COMPARED {
            self.compared += 1;
            self.different.insert(files::hash([input]));
        }
    }

    pub(super) fn note_settings(&mut self, settings: impl IntoIterator<Item = (String, i64)>) {
        for (name, value) in settings {
            let reached = self.reached.entry(name).or_insert(value);
            *reached = value.max(*reached);
        }
    }
}
