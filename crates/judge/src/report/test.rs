//! The result of `judge test`, as text or JSON.

use super::{Score, editors, evidence, painted, rounded, table, wrapped};
use anyhow::Result;
use judge_base::text::{self, escape};
use judge_engine::{Grade, TestResult};
use judge_model::{Diagnosis, Limits, NOT_COMPARED, Outcome, OutputCheck, Verdict};
use serde_json::{Value, json};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

const UNJUDGED_LINES: usize = 8;

pub struct TestReport {
    pub problem: Option<String>,
    pub solution: String,
    /// Of the solution, unless it is the problem's own solver.
    pub path: Option<std::path::PathBuf>,
    pub limits: Limits,
    pub output_check: OutputCheck,
    pub grade: Grade,
    /// The runs on tests that have no answer.
    pub unjudged: Vec<(String, Outcome)>,
    pub warnings: Vec<u8>,
    /// Of the first failure.
    pub diagnosis: Option<Diagnosis>,
    /// The command that opens it in a debugger, if it is a crash.
    pub debugger: Option<String>,
}

/// Adds the fields that are present.
pub fn with_optional<const N: usize>(
    mut object: Value,
    fields: [(&str, Option<String>); N],
) -> Value {
    for (name, value) in fields.into_iter().filter(|(_, value)| value.is_some()) {
        object[name] = value.into();
    }
    object
}

fn test_json(report: &TestReport, test: &TestResult, prefix: &str) -> Value {
    let TestResult { name, outcome, .. } = test;
    let mut fields = json!({
        "name": format!("{prefix}{name}"),
        "verdict": outcome.verdict(),
        "seconds": rounded(outcome.seconds, 3),
        "memory_mib": rounded(outcome.memory_mib, 1),
    });
    editors::add_streams(&mut fields, test);
    editors::add_place(&mut fields, report.place_of(test));
    with_optional(fields, [("detail", super::detail(outcome))])
}

/// A cause that would run past the terminal's edge gets a line of its own.
fn folded(row: &str, most: Option<usize>) -> String {
    let width = anstream::adapter::strip_str(row).map(UnicodeWidthStr::width).sum::<usize>();
    match row.split_once(" MiB  ").filter(|_| most.is_some_and(|most| width > most)) {
        Some((figures, cause)) => wrapped(&format!("{figures} MiB\n    {cause}\n")),
        None => format!("{row}\n"),
    }
}

/// Several problems, with the same fields as one.
pub fn merged(reports: &[TestReport]) -> Value {
    let mut verdicts = reports.iter().map(|report| report.grade.verdict);
    let tests = reports.iter().flat_map(|report| {
        let prefix = format!("{}/", report.problem.as_deref().unwrap_or_default());
        report.grade.tests.iter().map(move |test| test_json(report, test, &prefix))
    });
    json!({
        "verdict": verdicts.find(|&verdict| verdict != Verdict::Ac).unwrap_or(Verdict::Ac),
        "score": reports.iter().map(|report| report.grade.score).reduce(f64::min).map(Score),
        "tests": Vec::from_iter(tests),
        "problems": Vec::from_iter(reports.iter().map(TestReport::json)),
    })
}

impl TestReport {
    fn has_uncompared(&self) -> bool {
        self.grade.tests.iter().any(|test| test.outcome.remark == NOT_COMPARED.as_bytes())
    }

    pub fn json(&self) -> Value {
        let grade = &self.grade;
        let subtasks = grade.groups.iter().filter(|group| group.is_subtask).map(|it| {
            json!({ "name": it.name, "verdict": it.verdict, "score": Score(it.score), "out_of": it.out_of.map(Score) })
        });
        let mut fields = json!({
            "problem": self.problem,
            "solution": self.solution,
            "time_limit": self.limits.seconds,
            "memory_limit": self.limits.memory_mib,
            "verdict": grade.verdict,
            "score": Score(grade.score),
            "tests": Vec::from_iter(grade.tests.iter().map(|test| test_json(self, test, ""))),
            "skipped": grade.skipped,
            "subtasks": Vec::from_iter(subtasks),
        });
        editors::add_place(&mut fields, self.place().map(|it| it.0));
        if self.has_uncompared() {
            fields["compared"] = false.into();
        }
        let lossy = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
        if !self.unjudged.is_empty() {
            let runs = self.unjudged.iter().map(|(name, outcome)| {
                let run = json!({ "name": name, "output": lossy(&outcome.output) });
                with_optional(run, [("detail", super::detail(outcome))])
            });
            fields["not_judged"] = runs.collect();
        }
        if grade.passed_all() && !self.unjudged.is_empty() {
            (fields["verdict"], fields["score"]) = (Value::Null, Value::Null);
        }
        with_optional(
            fields,
            [
                ("detail", grade.compile_error.clone()),
                ("debugger", self.debugger.clone()),
                ("warnings", Some(lossy(&self.warnings)).filter(|it| !it.is_empty())),
                ("diagnosis", self.diagnosis.as_ref().map(Diagnosis::to_string)),
                (
                    "transcript",
                    grade
                        .first_failure
                        .as_ref()
                        .and_then(|(_, it)| it.outcome.transcript.as_ref())
                        .map(lossy),
                ),
            ],
        )
    }

    pub fn text(&self) -> Result<String> {
        let TestReport { problem, solution, limits, grade, .. } = self;
        let on =
            problem.as_ref().map(|id| format!(" on {}", escape(id.as_bytes()))).unwrap_or_default();
        let mut text =
            format!("Testing {solution}{on} ({} s, {} MiB)\n\n", limits.seconds, limits.memory_mib);
        if let Some(complaint) = &grade.compile_error {
            return Ok(wrapped(&format!("{text}{}: {complaint}\n", painted(grade.verdict)))
                + &self.place_line());
        }

        let (rows, excerpts) = self.rows_and_excerpts()?;
        text += &rows;
        if !grade.skipped.is_empty() {
            writeln!(
                text,
                "{} of failed subtasks skipped; --all runs them",
                text::count(grade.skipped.len() as u64, "test")
            )?;
        }
        if let Some((name, finding)) = &grade.first_failure {
            write!(
                text,
                "\n{}{}",
                evidence::of_test(name, finding, &self.output_check),
                evidence::of_debug_build(self.diagnosis.as_ref())
            )?;
        }
        text += &wrapped(&excerpts);
        text += &self.place_line();
        text.extend(self.debugger.iter().map(|line| format!("Debug: {line}\n")));
        if self.has_uncompared() {
            write!(text, "\n{}", wrapped(evidence::NEEDS_A_CHECKER))?;
        }

        for (name, outcome) in &self.unjudged {
            let (name, output) =
                (escape(name.as_bytes()), evidence::ends(&outcome.output, [UNJUDGED_LINES, 0]));
            write!(text, "\n{name} has no answer file, and is not judged. Its output:\n{output}")?;
            text.extend(
                super::detail(outcome)
                    .map(|it| wrapped(&format!("{}: {it}\n", painted(outcome.verdict())))),
            );
        }

        Ok(format!("{text}\n{}", self.summary()?))
    }

    /// The table of tests, and the end of stderr for each different crash.
    fn rows_and_excerpts(&self) -> Result<(String, String)> {
        // Lines without cells would break the columns, so stderr excerpts follow the table.
        let (mut rows, mut excerpts) = (String::new(), String::new());
        for TestResult { name, outcome, .. } in &self.grade.tests {
            let name = escape(name.as_bytes());
            let cause = match &outcome.cause {
                Some(cause) => cause.to_string(),
                None if outcome.remark == NOT_COMPARED.as_bytes() => NOT_COMPARED.to_string(),
                None => String::new(),
            };
            writeln!(
                rows,
                "{name}\t{}\t{:6.3} s\t{:6.1} MiB\t{cause}",
                painted(outcome.verdict()),
                outcome.seconds,
                outcome.memory_mib
            )?;
            let excerpt = text::tail(&outcome.stderr);
            if super::crashed(outcome)
                && !outcome.stderr.trim_ascii().is_empty()
                && !excerpts.contains(&excerpt)
            {
                writeln!(excerpts, "\nstderr of {name} ends:{excerpt}")?;
            }
        }
        let rows = table(&rows)?;
        Ok((rows.lines().map(|row| folded(row, evidence::terminal_width())).collect(), excerpts))
    }

    /// The subtasks' scores, and the last line.
    fn summary(&self) -> Result<String> {
        let (grade, mut rows) = (&self.grade, String::new());
        let subtasks = Vec::from_iter(grade.groups.iter().filter(|group| group.is_subtask));
        for subtask in subtasks.iter().filter(|_| subtasks.len() > 1) {
            let out_of =
                subtask.out_of.map(|best| format!(" of {}", Score(best))).unwrap_or_default();
            writeln!(
                rows,
                "subtask {}\t{}\t{:3}{out_of}",
                escape(subtask.name.as_bytes()),
                painted(subtask.verdict),
                Score(subtask.score)
            )?;
        }
        let passed = grade.tests.iter().filter(|test| test.outcome.cause.is_none()).count();
        let unjudged = self.unjudged.len();
        let total =
            text::count((grade.tests.len() + grade.skipped.len() + unjudged) as u64, "test");
        let verdict = super::paint(grade.passed_all(), grade.verdict);
        let summary = match (unjudged, grade.passed_all()) {
            (0, _) => {
                format!("{verdict}, score {}: passed {passed} of {total}", Score(grade.score))
            }
            (_, true) => format!("Passed {passed} of {total}; {unjudged} not judged"),
            (_, false) => format!("{verdict}: passed {passed} of {total}; {unjudged} not judged"),
        };
        Ok(format!("{}{summary}\n", table(&rows)?))
    }
}
