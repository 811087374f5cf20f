//! The result of `judge stress`, as text or JSON.

use super::test::with_optional;
use super::{evidence, painted, rounded};
use anyhow::Result;
use judge_base::text;
use judge_engine::Finding;
use judge_engine::search::{Coverage, Skip};
use judge_engine::stress::{Reduction, Shrinking};
use judge_model::{Diagnosis, OutputCheck, Settings, Verdict};
use judge_spec::Spec;
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

/// Longer outputs are shown side by side, around their first difference.
const MOST_PLAIN_LINES: usize = 3;
const INPUT_LINES: usize = 12;

pub struct StressReport {
    pub solution: String,
    pub seconds: f64,
    pub seed: u64,
    pub coverage: Coverage,
    /// Whether it tried new inputs, and not just the given one or the tests.
    pub has_searched: bool,
    pub compares_answers: bool,
    pub takes_any_answer: bool,
    pub interrupted: bool,
    /// The guess that the search drew from.
    pub guess: Option<Arc<Spec>>,
    /// Or the statement's spec.
    pub read: Option<Arc<Spec>>,
    pub conclusion: Conclusion,
}

pub enum Conclusion {
    Passed,
    CompileError(String),
    Failed(Box<Failure>),
}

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

/// A guess in a few lines: its layout as it is, and its rules filled into the screen's width.
fn of_guess(spec: &Spec) -> String {
    let (layout, rules) = spec.text().split_once("\n\n").unwrap_or((spec.text(), ""));
    let mut lines = Vec::from_iter(layout.lines().map(String::from));
    for (number, rule) in rules.lines().enumerate() {
        match lines.last_mut().filter(|line| {
            number > 0 && line.len() + "; ".len() + rule.len() <= evidence::indented_width()
        }) {
            Some(line) => *line += &format!("; {rule}"),
            None => lines.push(rule.to_string()),
        }
    }
    let shown = evidence::ends(lines.join("\n").as_bytes(), [INPUT_LINES, 0]);
    format!(
        "Inputs were guessed to be as below. To correct that, write an input.spec;\n`judge spec` prints one to start from.\n{shown}"
    )
}

impl StressReport {
    pub fn new(solution: String, seed: u64) -> StressReport {
        StressReport {
            solution,
            seconds: 0.0,
            seed,
            coverage: Coverage::default(),
            has_searched: false,
            compares_answers: true,
            takes_any_answer: false,
            interrupted: false,
            guess: None,
            read: None,
            conclusion: Conclusion::Passed,
        }
    }

    fn spec(&self) -> Option<&Spec> {
        let of_finding = match &self.conclusion {
            Conclusion::Failed(failure) => failure.reduction.guessed.as_ref().map(|it| &*it.spec),
            _ => None,
        };
        of_finding.or(self.guess.as_deref())
    }

    pub fn json(&self) -> Value {
        let mut fields = json!({
            "verdict": Verdict::Ac,
            "solution": self.solution,
            "cases": self.coverage.passed,
            "large_cases": self.coverage.large_passed,
            "skipped": self.coverage.skipped(&[Skip::Unmade, Skip::Unfinished]),
            "dropped": self.coverage.dropped(),
        "uncompared": self.coverage.uncompared,
            "seconds": rounded(self.seconds, 3),
            "seed": self.seed,
            "reached": self.coverage.reached,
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
        with_optional(
            fields,
            [("spec", self.spec().or(self.read.as_deref()).map(|it| it.text().to_string()))],
        )
    }

    pub fn text(&self) -> Result<String> {
        let StressReport { solution, seconds, seed, coverage, .. } = self;
        match &self.conclusion {
            Conclusion::CompileError(complaint) => {
                return Ok(super::wrapped(&format!(
                    "{}: {solution} does not compile; {complaint}\n",
                    painted(Verdict::Ce)
                )));
            }
            Conclusion::Failed(failure) => return failure.text(solution, self.spec()),
            Conclusion::Passed => {}
        }
        let mut cases = text::count(coverage.passed, "case");
        cases.extend(
            (coverage.large_passed > 0)
                .then(|| format!(" and {}", text::count(coverage.large_passed, "large one"))),
        );
        let cut = if self.interrupted { ", and was then interrupted" } else { "" };
        let mut text = format!(
            "{}: {solution} passed {cases} in {seconds:.1} s (seed {seed}){cut}\n",
            painted(Verdict::Ac)
        );
        if self.takes_any_answer {
            text += &super::wrapped(evidence::NEEDS_A_CHECKER);
        } else if !self.compares_answers {
            text += "Answers were not compared: with no naive solver, only crashes and timeouts count\n";
        }
        if coverage.dropped() > 0 {
            let inputs = were(
                coverage.dropped(),
                if self.read.is_some() { "input" } else { "guessed input" },
            );
            writeln!(text, "{inputs} dropped, as the naive solver gave no answer")?;
        }
        text.extend(self.spec().map(of_guess));
        text.extend(self.has_searched.then(|| self.reach()));
        Ok(text)
    }

    /// What a search that found nothing covered, and how to go further.
    fn reach(&self) -> String {
        let coverage = &self.coverage;
        let up_to = |settings: &Settings| {
            let each = settings.iter().map(|(name, highest)| format!("{name} up to {highest}"));
            text::escape(Vec::from_iter(each).join(", ").as_bytes())
        };
        let mut lines = vec![match coverage.reached.is_empty() {
            true => format!(
                "Covered: inputs of up to {}",
                text::count(coverage.most_tokens as u64, "token")
            ),
            false => format!("Covered: {}", up_to(&coverage.reached)),
        }];
        if coverage.uncompared > 0 {
            let cases = were(coverage.uncompared, "case");
            lines.push(format!("{cases} past the naive solver, and only had to run in time"));
            lines.push(format!("Compared: {}", up_to(&coverage.compared)));
        }
        let next = if self.guess.is_some() {
            "save the statement beside the solution, or give its limits with --where"
        } else if coverage.uncompared > 0 {
            "give a quicker --naive, more --seconds or another --seed"
        } else if coverage.reached.is_empty() {
            "let the generator print larger inputs, or write an input.spec"
        } else {
            "give more --seconds or another --seed"
        };
        lines.push(format!("Next: {next}"));
        super::wrapped(&lines.join("\n")) + "\n"
    }
}

fn were(count: u64, noun: &str) -> String {
    format!("{} {}", text::count(count, noun), if count == 1 { "was" } else { "were" })
}

impl Failure {
    fn json(&self) -> Value {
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
                (
                    "also_saved",
                    self.also_saved.as_ref().map(|it| it.to_string_lossy().into_owned()),
                ),
                ("diagnosis", self.diagnosis.as_ref().map(Diagnosis::to_string)),
                ("transcript", outcome.transcript.as_deref().map(lossy)),
            ],
        )
    }

    fn text(&self, solution: &str, guess: Option<&Spec>) -> Result<String> {
        let Reduction { finding: Finding { case, outcome }, shrinking, unreached, flaky, .. } =
            &self.reduction;
        let mut text = format!("{}: {solution} fails {}\n", painted(outcome.verdict()), self.place);
        let tokens = text::token_count(&case.input);
        let mut size = text::count(tokens as u64, "token");
        size.extend(
            (tokens < self.tokens_before)
                .then(|| format!(", from {}", text::number(self.tokens_before as u64))),
        );
        let has_shrunk = case.input.len() < self.bytes_before || tokens < self.tokens_before;
        match (shrinking, unreached) {
            (Shrinking::Finished, _) if !has_shrunk => {
                writeln!(text, "As found, with {size}; no smaller one was found")
            }
            (Shrinking::CutShort, _) if !has_shrunk => {
                writeln!(text, "As found, with {size}; shrinking stopped early")
            }
            (Shrinking::Finished, _) => writeln!(text, "Shrunk to {size}"),
            (Shrinking::CutShort, _) => writeln!(text, "Shrunk to {size}; stopped early"),
            (Shrinking::Unedited, Some(_)) => {
                writeln!(text, "The smallest one generated; with a validator it could be shrunk")
            }
            (Shrinking::Unedited, None) => {
                writeln!(text, "As it was; shrinking needs a validator or a generator")
            }
        }?;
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
