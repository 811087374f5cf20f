//! A finding of `judge stress`, as text or JSON.

use super::stress::{INPUT_LINES, StressReport, of_guess};
use super::test::with_optional;
use super::{evidence, painted};
use anyhow::Result;
use judge_base::text;
use judge_engine::Finding;
use judge_engine::stress::{Reduction, Shrinking};
use judge_model::{Diagnosis, OutputCheck, Verdict};
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::PathBuf;

/// Longer outputs are shown side by side, around their first difference.
const MOST_PLAIN_LINES: usize = 3;
/// An input with more tokens is told in a line too.
const MOST_READ_TOKENS: usize = 200;

pub struct Failure {
    pub reduction: Reduction,
    /// False if it is a test or the given input, as that was.
    pub is_new: bool,
    /// What it fails, such as "case 3 (seed 1)".
    pub place: String,
    pub cases: u64,
    pub tokens_before: usize,
    pub bytes_before: usize,
    pub output_check: OutputCheck,
    /// Whether only a build with sanitizers fails it.
    pub is_undefined: bool,
    /// What the input was drawn with, if that has a name.
    pub classic: Option<&'static str>,
    /// Why the input may be invalid.
    pub doubt: Option<String>,
    /// Where the smallest case that needed no guess is.
    pub also_saved: Option<PathBuf>,
    pub diagnosis: Option<Diagnosis>,
    /// The command that prints the input as it was found.
    pub generated_by: Option<String>,
    pub saved: Option<PathBuf>,
    pub replay: Option<String>,
}

impl Failure {
    /// For an input that is too large to read.
    fn description(&self, report: &StressReport) -> Option<String> {
        let input = &self.reduction.finding.case.input;
        let is_large =
            text::token_count(input) > MOST_READ_TOKENS || input.len() > 10 * MOST_READ_TOKENS;
        let drawn = self.classic.map(|it| format!("; it was drawn with {it}")).unwrap_or_default();
        is_large.then(|| report.described(input) + &drawn)
    }

    pub(super) fn json(&self, report: &StressReport) -> Value {
        let Reduction { finding: Finding { case, outcome }, shrinking, unreached, flaky, .. } =
            &self.reduction;
        let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let fields = json!({
            "verdict": outcome.verdict(),
            "cases": self.cases,
            "detail": super::detail(outcome),
            "input": lossy(&case.input),
            "expected": lossy(case.answer()),
            "actual": lossy(&outcome.output),
            "generated_by": self.generated_by,
            "tokens_before": self.tokens_before,
            "tokens": text::token_count(&case.input),
            "shrinking": match shrinking {
                Shrinking::Finished => "finished",
                Shrinking::CutShort => "cut-short",
                Shrinking::Unedited => "no-validator",
            },
            "flaky": flaky,
            "saved": self.saved.as_ref().map(|path| path.to_string_lossy()),
            "replay": self.replay,
        });
        with_optional(
            fields,
            [
                ("unreached", unreached.clone()),
                ("doubt", self.doubt.clone()),
                ("description", self.description(report)),
                (
                    "also_saved",
                    self.also_saved.as_ref().map(|it| it.to_string_lossy().into_owned()),
                ),
                ("diagnosis", self.diagnosis.as_ref().map(Diagnosis::to_string)),
                ("transcript", outcome.transcript.as_deref().map(lossy)),
            ],
        )
    }

    /// How far it was shrunk.
    fn size(&self) -> String {
        let Reduction { finding: Finding { case, .. }, shrinking, unreached, .. } = &self.reduction;
        let tokens = text::token_count(&case.input);
        let mut size = text::count(tokens as u64, "token");
        size.extend(
            (tokens < self.tokens_before)
                .then(|| format!(", from {}", text::number(self.tokens_before as u64))),
        );
        let has_shrunk = case.input.len() < self.bytes_before || tokens < self.tokens_before;
        match (shrinking, unreached) {
            (Shrinking::Finished, _) if !has_shrunk => {
                format!("As found, with {size}; no smaller one was found")
            }
            (Shrinking::CutShort, _) if !has_shrunk => {
                format!("As found, with {size}; shrinking stopped early")
            }
            (Shrinking::Finished, _) => format!("Shrunk to {size}"),
            (Shrinking::CutShort, _) => format!("Shrunk to {size}; stopped early"),
            (Shrinking::Unedited, Some(_)) => {
                "The smallest one generated; with a validator it could be shrunk".into()
            }
            (Shrinking::Unedited, None) => {
                "As it was; shrinking needs a validator or a generator".into()
            }
        }
    }

    /// All that comes before the input.
    fn heading(&self, report: &StressReport) -> Result<String> {
        let (Reduction { finding, unreached, flaky, .. }, guess) =
            (&self.reduction, report.guess());
        let verdict = painted(finding.outcome.verdict());
        let mut text =
            format!("{verdict}: {} fails {}\n{}\n", report.solution, self.place, self.size());
        text.extend(self.description(report).map(|it| super::wrapped(&format!("It has {it}\n"))));
        if self.is_undefined {
            text += "This is undefined behaviour, which a build with sanitizers stops at. The usual build\n\
passes here, and may fail on another machine.\n";
        }
        if report.has_tests_alone && finding.outcome.verdict() == Verdict::Wa {
            text += "What is expected is its own answer to each test alone, so one test leaves something behind.\n";
        }
        if let Some(reason) = unreached.as_ref().filter(|_| guess.is_none()) {
            writeln!(
                text,
                "The generator's draws are out of reach:\n    {}",
                text::escape(reason.as_bytes())
            )?;
        }
        if *flaky {
            text += "It is flaky: this input fails only sometimes. The usual causes are uninitialised\n\
                     memory, an index out of range, a seed from the clock, the order of a hash table,\n\
                     a race between threads, and a time close to the limit.\n";
        }
        text.extend(guess.map(of_guess));
        text.extend(self.doubt.iter().map(|doubt| {
            format!("{}\n", super::wrapped(&format!("Doubt: {}", text::escape(doubt.as_bytes()))))
        }));
        Ok(text)
    }

    pub(super) fn text(&self, report: &StressReport) -> Result<String> {
        let Finding { case, outcome } = &self.reduction.finding;
        let mut text = self.heading(report)?;
        write!(text, "\nInput:\n{}", evidence::ends(&case.input, [INPUT_LINES, 0]))?;
        let is_short = |bytes: &[u8]| {
            text::lines(bytes).count() <= MOST_PLAIN_LINES
                && text::lines(bytes).all(|line| line.len() < 70)
        };
        match &case.answer {
            _ if outcome.transcript.is_some() => {}
            Some(answer)
                if outcome.verdict() == Verdict::Wa
                    && !(is_short(answer) && is_short(&outcome.output)) =>
            {
                text += &evidence::comparison(&self.reduction.finding, &self.output_check);
            }
            answer => {
                text.extend(
                    answer.iter().map(|it| {
                        format!("Expected:\n{}", evidence::ends(it, [MOST_PLAIN_LINES, 0]))
                    }),
                );
                write!(
                    text,
                    "Actual:\n{}",
                    evidence::ends(&outcome.output, [MOST_PLAIN_LINES, 0])
                )?;
            }
        }
        text += &evidence::near_miss(&self.reduction.finding, &self.output_check);
        let (cause, diagnosis) = (
            super::detail(outcome).unwrap_or_default(),
            evidence::of_debug_build(self.diagnosis.as_ref()),
        );
        writeln!(
            text,
            "{}{}\n{diagnosis}",
            evidence::asides(outcome),
            super::wrapped(&format!("Cause: {cause}"))
        )?;
        let also =
            self.also_saved.iter().map(|it| format!(", and with no guess as {}", text::path(it)));
        let saved = self.saved.as_deref().map(|it| text::path(it) + &String::from_iter(also));
        for (label, line) in
            [("Found by:", &self.generated_by), ("Saved as:", &saved), ("Replay:", &self.replay)]
        {
            text.extend(line.as_ref().map(|line| format!("{label:9} {line}\n")));
        }
        Ok(text)
    }
}
