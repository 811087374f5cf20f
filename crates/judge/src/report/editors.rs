//! What an editor shows of `judge test`: a failed test's streams, and the line to go to.

use super::test::TestReport;
use judge_base::text;
use judge_engine::{KEPT_BYTES, Streams, TestResult};
use judge_model::{Cause, Verdict};
use judge_run::Place;
use serde_json::Value;

/// With a short path, it then fits a line of a terminal.
const MESSAGE_BYTES: usize = 50;

pub fn add_place(fields: &mut Value, place: Option<Place>) {
    if let Some(Place { file, line }) = place {
        (fields["file"], fields["line"]) = (file.to_string_lossy().into(), line.into());
    }
}

pub fn add_streams(fields: &mut Value, test: &TestResult) {
    let Some(Streams { input, expected, actual }) = &test.streams else { return };
    let mut cut = Vec::new();
    for (name, bytes) in [
        ("input", input),
        ("expected", expected),
        ("actual", actual),
        ("stderr", &test.outcome.stderr),
    ] {
        let excess = bytes.len().saturating_sub(KEPT_BYTES);
        let kept = if name == "stderr" { &bytes[excess..] } else { &bytes[..bytes.len() - excess] };
        fields[name] = String::from_utf8_lossy(kept).into();
        cut.extend((excess > 0).then_some(name));
    }
    if !cut.is_empty() {
        fields["cut"] = cut.into();
    }
}

impl TestReport {
    /// Of a crash, or of what the debug build stopped at.
    pub(super) fn place_of(&self, test: &TestResult) -> Option<Place> {
        let is_first = self.grade.first_failure.as_ref().is_some_and(|it| it.0 == test.name);
        let diagnosis = match &test.outcome.cause {
            Some(Cause::Crashed(diagnosis)) => Some(diagnosis),
            _ => self.diagnosis.as_ref().filter(|_| is_first),
        };
        let diagnosed = diagnosis.and_then(|it| it.place.clone());
        let last_words = (test.outcome.verdict() == Verdict::Re)
            .then(|| String::from_utf8_lossy(&test.outcome.stderr).into_owned());
        diagnosed
            .into_iter()
            .chain(last_words)
            .find_map(|it| Place::in_text(&it, self.path.as_ref()?))
    }

    /// Of the compile error, or else of the first test that has one, with a few words on it.
    pub(super) fn place(&self) -> Option<(Place, String)> {
        if let Some(complaint) = &self.grade.compile_error {
            let error = regex_lite::Regex::new(r"(?:\berror\S*|\wError): (.+)")
                .expect("the pattern is valid");
            let cause = error
                .captures(complaint)
                .map_or("it does not compile".to_string(), |it| it[1].to_string());
            return Some((Place::in_text(complaint, self.path.as_ref()?)?, format!("CE: {cause}")));
        }
        self.grade.tests.iter().find_map(|test| {
            Some((self.place_of(test)?, format!("{} on {}", test.outcome.verdict(), test.name)))
        })
    }

    /// `docs/editors.md` has the patterns that match it.
    pub(super) fn place_line(&self) -> String {
        let Some((Place { file, line }, message)) = self.place() else { return String::new() };
        format!(
            "Place: {}:{line}: {}\n",
            text::path(&file),
            text::excerpt(message.as_bytes(), MESSAGE_BYTES)
        )
    }
}
