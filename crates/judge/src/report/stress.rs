//! The result of `judge stress`, as text or JSON.

use super::test::with_optional;
use super::{evidence, painted, rounded};
use anyhow::Result;
use judge_base::text;
use judge_engine::Finding;
use judge_engine::stress::{Passes, Reduction, Shrinking};
use judge_model::{Diagnosis, Verdict};
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::PathBuf;

const LINES_SHOWN: usize = 24;

pub struct StressReport {
    pub solution: String,
    pub seconds: f64,
    pub seed: u64,
    pub passes: Passes,
    pub compares_answers: bool,
    pub interrupted: bool,
    pub conclusion: Conclusion,
}

pub enum Conclusion {
    Passed,
    CompileError(String),
    Failed(Box<Failure>),
}

pub struct Failure {
    pub reduction: Reduction,
    /// What it fails, such as "case 3 (seed 1)".
    pub place: String,
    pub cases: u64,
    pub tokens_before: usize,
    pub diagnosis: Option<Diagnosis>,
    /// The command that prints the input as it was found.
    pub generated_by: Option<String>,
    pub saved: Option<PathBuf>,
    pub replay: Option<String>,
}

impl StressReport {
    pub fn json(&self) -> Value {
        let mut fields = json!({
            "verdict": Verdict::Ac,
            "solution": self.solution,
            "cases": self.passes.passed,
            "large_cases": self.passes.large_passed,
            "skipped": self.passes.large_skipped.count + self.passes.unfinished.count,
            "seconds": rounded(self.seconds, 3),
            "seed": self.seed,
            "reached": self.passes.reached,
            "compared": self.compares_answers,
            "interrupted": self.interrupted,
            "flaky": false,
        });
        let more = match &self.conclusion {
            Conclusion::Passed => json!({}),
            Conclusion::CompileError(complaint) => {
                json!({ "verdict": Verdict::Ce, "detail": complaint })
            }
            Conclusion::Failed(failure) => failure.json(),
        };
        more.as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| fields[name] = value.clone());
        fields
    }

    pub fn text(&self) -> Result<String> {
        let StressReport { solution, seconds, seed, passes, .. } = self;
        match &self.conclusion {
            Conclusion::CompileError(complaint) => {
                return Ok(format!(
                    "{}: {solution} does not compile; {complaint}\n",
                    painted(Verdict::Ce)
                ));
            }
            Conclusion::Failed(failure) => return failure.text(solution),
            Conclusion::Passed => {}
        }
        let mut cases = text::count(passes.passed, "case");
        cases.extend(
            (passes.large_passed > 0)
                .then(|| format!(" and {}", text::count(passes.large_passed, "large one"))),
        );
        let cut = if self.interrupted { ", and was then interrupted" } else { "" };
        let mut text = format!(
            "{}: {solution} passed {cases} in {seconds:.1} s (seed {seed}){cut}\n",
            painted(Verdict::Ac)
        );
        if !self.compares_answers {
            text += "Answers were not compared: without --naive or --checker, only crashes and timeouts count\n";
        }
        let reached: String =
            passes.reached.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        text.extend(
            (!reached.is_empty())
                .then(|| format!("Highest settings:{}\n", text::escape(reached.as_bytes()))),
        );
        Ok(text)
    }
}

impl Failure {
    fn json(&self) -> Value {
        let Reduction { finding: Finding { case, outcome }, shrinking, unreached, flaky } =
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
            "tokens": text::tokens(&case.input).count(),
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
                ("diagnosis", self.diagnosis.as_ref().map(Diagnosis::to_string)),
                ("transcript", outcome.transcript.as_deref().map(lossy)),
            ],
        )
    }

    fn text(&self, solution: &str) -> Result<String> {
        let Reduction { finding: Finding { case, outcome }, shrinking, unreached, flaky } =
            &self.reduction;
        let mut text = format!("{}: {solution} fails {}\n", painted(outcome.verdict()), self.place);
        let tokens = text::tokens(&case.input).count();
        let mut size = text::count(tokens as u64, "token");
        size.extend(
            (tokens < self.tokens_before)
                .then(|| format!(", from {}", text::number(self.tokens_before as u64))),
        );
        match (shrinking, unreached) {
            (Shrinking::Finished, _) => writeln!(text, "Shrunk to {size}"),
            (Shrinking::CutShort, _) => writeln!(text, "Shrunk to {size}; stopped early"),
            (Shrinking::Unedited, Some(_)) => {
                writeln!(text, "The smallest one generated; with a validator it could be shrunk")
            }
            (Shrinking::Unedited, None) => {
                writeln!(text, "As it was; shrinking needs a validator or a generator")
            }
        }?;
        if let Some(reason) = unreached {
            writeln!(
                text,
                "The generator's draws are out of reach: {}",
                text::escape(reason.as_bytes())
            )?;
        }
        if *flaky {
            text += "It is flaky: this input fails only sometimes. The usual causes are uninitialised\n\
                     memory, an index out of range, a seed from the clock, the order of a hash table,\n\
                     a race between threads, and a time close to the limit.\n";
        }
        let is_talk = outcome.transcript.is_some();
        let parts = [
            ("Input", Some(&case.input)),
            ("Expected", case.answer.as_ref().filter(|_| !is_talk)),
            ("Actual", Some(&outcome.output).filter(|_| !is_talk)),
        ];
        for (label, bytes) in parts {
            text.extend(bytes.map(|bytes| format!("\n{label}:{}", text::head(bytes, LINES_SHOWN))));
        }
        let (cause, diagnosis) = (
            super::detail(outcome).unwrap_or_default(),
            evidence::of_debug_build(self.diagnosis.as_ref()),
        );
        writeln!(text, "\n{}Cause: {cause}\n{diagnosis}", evidence::asides(outcome))?;
        let saved = self.saved.as_deref().map(text::path);
        for (label, line) in
            [("Found by:", &self.generated_by), ("Saved as:", &saved), ("Replay:", &self.replay)]
        {
            text.extend(line.as_ref().map(|line| format!("{label:9} {line}\n")));
        }
        Ok(text)
    }
}
