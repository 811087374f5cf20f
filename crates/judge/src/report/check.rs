//! The result of `judge check`, as text or JSON.

use super::test::with_optional;
use super::{Score, paint, painted, rounded, table};
use anyhow::Result;
use judge_base::text::{self, escape};
use judge_engine::check::{Inspection, Parting, Row, Spread};
use serde_json::{Value, json};
use std::fmt::Write;

pub struct CheckReport {
    pub id: String,
    pub subtasks: Vec<String>,
    /// Where it is not the problem's plain word: how the time limit came about.
    pub time_limit_origin: Option<&'static str>,
    pub inspection: Inspection,
}

fn row_json(Row { name, grade, as_expected }: &Row, prefix: &str) -> Value {
    let fields = json!({
        "name": format!("{prefix}{name}"),
        "verdict": grade.as_ref().map_or("skipped".to_string(), |grade| grade.verdict.to_string()),
        "score": grade.as_ref().ok().map(|grade| Score(grade.score)),
        "as_expected": as_expected,
        "seconds": grade.as_ref().ok().and_then(|grade| grade.slowest()).map(|test| rounded(test.outcome.seconds, 3)),
    });
    let failure = grade.iter().flat_map(|it| &it.first_failure).next();
    let cause = failure.and_then(|(_, finding)| Some(finding.outcome.cause.as_ref()?.to_string()));
    with_optional(fields, [("detail", grade.as_ref().err().cloned().or(cause))])
}

/// Several problems, with the same fields as one. `errors` are of those that could not be checked.
pub fn merged(reports: &[CheckReport], errors: &[String]) -> Value {
    let solutions = reports
        .iter()
        .flat_map(|it| it.inspection.rows.iter().map(|row| row_json(row, &format!("{}/", it.id))));
    json!({
        "passed": errors.is_empty() && reports.iter().all(CheckReport::passed),
        "time_limit": null,
        "solutions": Vec::from_iter(solutions),
        "problems": Vec::from_iter(reports.iter().map(CheckReport::json)),
        "errors": errors,
    })
}

impl CheckReport {
    pub fn passed(&self) -> bool {
        self.inspection.faults.is_empty()
    }

    pub fn json(&self) -> Value {
        let Inspection { time_limit, rows, faults, notes, parting, .. } = &self.inspection;
        let solutions = Vec::from_iter(rows.iter().map(|row| row_json(row, "")));
        let range =
            parting.map(|it| [it.accepted_seconds, it.slow_seconds].map(|end| rounded(end, 3)));
        json!({
            "problem": self.id,
            "passed": self.passed(),
            "time_limit": time_limit,
            "time_limit_range": range,
            "solutions": solutions,
            "answers": self.inspection.spread.as_ref().map(|it| json!({ "different": it.different, "commonest": it.times })),
            "faults": faults,
            "notes": notes,
        })
    }

    pub fn text(&self) -> Result<String> {
        let (id, inspection) = (escape(self.id.as_bytes()), &self.inspection);
        let mut text = format!(
            "Checking {id}\n{}, {:.1} MB",
            text::count(inspection.tests as u64, "test"),
            inspection.bytes as f64 / 1e6
        );
        text.extend(
            inspection.audited.map(|count| format!("; {count} compared with the naive solver")),
        );
        text.extend(
            self.time_limit_origin
                .map(|origin| format!("; the time limit is {} s, {origin}", inspection.time_limit)),
        );
        text += "\n";
        if let Some(Spread { different, commonest, times }) = &inspection.spread {
            write!(text, "{}", text::count(*different as u64, "different answer"))?;
            text.extend(
                (*times > 1)
                    .then(|| format!("; the commonest, `{commonest}`, is that of {times} tests")),
            );
            text += "\n";
        }
        inspection.notes.iter().try_for_each(|note| writeln!(text, "note: {note}"))?;
        if !inspection.rows.is_empty() {
            write!(text, "\n{}\n", self.matrix()?)?;
        }
        if let Some(Parting { accepted_seconds, slow_seconds }) = inspection.parting {
            match accepted_seconds < slow_seconds {
                true => writeln!(
                    text,
                    "Any time limit from {accepted_seconds:.2} s to {slow_seconds:.2} s parts the accepted from the slow"
                )?,
                false => writeln!(
                    text,
                    "No time limit parts the accepted, at {accepted_seconds:.2} s, from the slow, at {slow_seconds:.2} s"
                )?,
            }
        }
        for reason in inspection.rows.iter().filter_map(|row| row.grade.as_ref().err()) {
            writeln!(text, "skipped: {}", escape(reason.as_bytes()))?;
        }
        inspection
            .faults
            .iter()
            .try_for_each(|fault| writeln!(text, "{}: {fault}", paint(false, "fault")))?;
        Ok(format!(
            "{text}{id} is {}\n",
            paint(self.passed(), if self.passed() { "sound" } else { "not sound" })
        ))
    }

    fn matrix(&self) -> Result<String> {
        let heading = |name: &String| escape(name.trim_start_matches("secret/").as_bytes()) + "\t";
        let columns = if self.subtasks.is_empty() {
            "verdict\t".to_string()
        } else {
            self.subtasks.iter().map(heading).collect()
        };
        let mut matrix = format!("solution\t{columns}score\tslowest\tfirst failure\n");
        for Row { name, grade, .. } in &self.inspection.rows {
            let name = escape(name.as_bytes());
            let Ok(grade) = grade else {
                writeln!(
                    matrix,
                    "{name}\tskipped\t{}",
                    "\t".repeat(self.subtasks.len().max(1) + 1)
                )?;
                continue;
            };
            let cell = |subtask: &String| match grade
                .groups
                .iter()
                .find(|it| it.is_subtask && it.name == *subtask)
            {
                Some(subtask) => painted(subtask.verdict),
                None if grade.groups.is_empty() => painted(grade.verdict),
                None => "-".to_string(),
            };
            let cells = if self.subtasks.is_empty() {
                vec![painted(grade.verdict)]
            } else {
                self.subtasks.iter().map(cell).collect()
            };
            let failure =
                escape(grade.first_failure.as_ref().map_or("", |(name, _)| name).as_bytes());
            let slowest = match grade.slowest() {
                Some(_) if grade.tests.iter().any(|it| it.outcome.is_idle()) => "wall clock".into(),
                Some(test) => format!("{:.2} s", test.outcome.seconds),
                None => String::new(),
            };
            writeln!(
                matrix,
                "{name}\t{}\t{}\t{slowest}\t{failure}",
                cells.join("\t"),
                Score(grade.score)
            )?;
        }
        table(&matrix)
    }
}
