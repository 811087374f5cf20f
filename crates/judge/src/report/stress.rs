//! The result of `judge stress`, as text or JSON.

use super::failure::Failure;
use super::test::with_optional;
use super::{evidence, painted, rounded};
use anyhow::Result;
use judge_base::text;
use judge_engine::search::{Coverage, Skip};
use judge_model::{Problem, Settings, Verdict};
use judge_spec::Spec;
use serde_json::{Value, json};
use std::fmt::Write;
use std::sync::Arc;

pub(super) const INPUT_LINES: usize = 12;
/// Below this share of the limit, which input was slowest is a matter of chance.
const LEAST_TELLING_SHARE: f64 = 0.02;

pub struct StressReport {
    pub solution: String,
    pub seconds: f64,
    pub seed: u64,
    pub coverage: Coverage,
    /// Whether it tried new inputs, and not just the given one or the tests.
    pub has_searched: bool,
    pub compares_answers: bool,
    takes_any_answer: bool,
    pub interrupted: bool,
    /// The guess that the search drew from.
    pub guess: Option<Arc<Spec>>,
    /// The problem's own, and whether that was read from a statement.
    spec: Option<Arc<Spec>>,
    is_read: bool,
    time_limit: f64,
    /// Whether each test's answer alone stands in for a naive solver's.
    pub has_tests_alone: bool,
    pub conclusion: Conclusion,
}

pub enum Conclusion {
    Passed,
    CompileError(String),
    Failed(Box<Failure>),
}

/// A guess in a few lines: its layout as it is, and its rules filled into the screen's width.
pub(super) fn of_guess(spec: &Spec) -> String {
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
    pub fn new(problem: &Problem, solution: String, seed: u64) -> StressReport {
        StressReport {
            solution,
            seconds: 0.0,
            seed,
            coverage: Coverage::default(),
            has_searched: false,
            compares_answers: true,
            takes_any_answer: problem.output_check.takes_any_answer(),
            interrupted: false,
            guess: None,
            spec: problem.spec.clone(),
            is_read: problem.doubt.is_some(),
            time_limit: problem.limits.seconds,
            has_tests_alone: false,
            conclusion: Conclusion::Passed,
        }
    }

    /// An input in a line.
    pub(super) fn described(&self, input: &[u8]) -> String {
        let by_spec = self.spec.as_deref().or(self.guess()).and_then(|it| it.describe(input));
        by_spec.map_or_else(
            || text::count(text::token_count(input) as u64, "token"),
            |it| text::excerpt(it.as_bytes(), 400),
        )
    }

    pub(super) fn guess(&self) -> Option<&Spec> {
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
            Conclusion::Passed => self.coverage.slowest.as_ref().map_or(json!({}), |(seconds, input)| {
json!({ "slowest": { "seconds": rounded(*seconds, 3), "share": rounded(seconds / self.time_limit, 3), "input": self.described(input) } })
}),
            Conclusion::CompileError(complaint) => {
                json!({ "verdict": Verdict::Ce, "detail": complaint })
            }
            Conclusion::Failed(failure) => failure.json(self),
        };
        more.as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| fields[name] = value.clone());
        with_optional(
            fields,
            [(
                "spec",
                self.guess()
                    .or(self.spec.as_deref().filter(|_| self.is_read))
                    .map(|it| it.text().to_string()),
            )],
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
            Conclusion::Failed(failure) => return failure.text(self),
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
        } else if self.has_tests_alone {
            text +=
                "With no naive solver, each test was only held to the answer that it gets alone\n";
        } else if !self.compares_answers {
            text += "Answers were not compared: with no naive solver, only crashes and timeouts count\n";
        }
        if coverage.dropped() > 0 {
            let inputs =
                were(coverage.dropped(), if self.is_read { "input" } else { "guessed input" });
            writeln!(text, "{inputs} dropped, as the naive solver gave no answer")?;
        }
        text.extend(self.guess().map(of_guess));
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
        if let Some((seconds, input)) = &coverage.slowest {
            let share = seconds / self.time_limit;
            let on =
                (share >= LEAST_TELLING_SHARE).then(|| format!(", on {}", self.described(input)));
            lines.push(format!(
                "Slowest: {seconds:.2} s, {:.0}% of the limit{}",
                100.0 * share,
                on.unwrap_or_default()
            ));
        }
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
