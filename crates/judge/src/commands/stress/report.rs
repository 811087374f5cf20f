//! The result of a stress run, as text or JSON.

use crate::contestant::Verdict;
use crate::show;
use crate::stress::Finding;
use anyhow::Result;
use generators::Settings;
use serde::Serialize;
use std::fmt::Write;

const LINES_SHOWN: usize = 24;

#[derive(Serialize)]
pub struct Report {
    pub verdict: Verdict,
    pub solution: String,
    pub cases: u64,
    pub seconds: f64,
    pub seed: u64,
    pub reached: Settings,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(flatten)]
    pub failure: Option<Failure>,
}

#[derive(Serialize)]
pub struct Failure {
    pub input: String,
    pub expected: String,
    pub actual: String,
    /// The command that prints the input as it was found.
    pub generated_by: Option<String>,
    pub tokens_before: usize,
    pub tokens: usize,
    pub shrinking: Shrinking,
    pub saved: Option<String>,
    pub replay: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shrinking {
    Finished,
    CutShort,
    NoValidator,
}

pub fn print(report: &Report, finding: Option<&Finding>, json: bool) -> Result<()> {
    if json {
        return show::print_json(report);
    }
    let Report { solution, seconds, seed, detail, .. } = report;
    let (verdict, detail) = (report.verdict.painted(), detail.as_deref().unwrap_or_default());
    let cases = show::count(report.cases, "case");
    let (Some(failure), Some(finding)) = (&report.failure, finding) else {
        if report.verdict == Verdict::Ce {
            return show::print(&format!("{verdict}: {solution} does not compile; {detail}\n"));
        }
        let reached = report.reached.iter().map(|(name, value)| format!(" {name}={value}"));
        let reached = match show::escape(reached.collect::<String>().as_bytes()) {
            none if none.is_empty() => none,
            some => format!("Highest settings:{some}\n"),
        };
        let text =
            format!("{verdict}: {solution} passed {cases} in {seconds:.1} s (seed {seed})\n");
        return show::print(&(text + &reached));
    };

    let Failure { tokens_before, tokens, .. } = *failure;
    let place = failure
        .generated_by
        .as_ref()
        .map_or("the given input".to_string(), |_| format!("case {} (seed {seed})", report.cases));
    let mut text = format!("{verdict}: {solution} fails {place}\n");
    let size = show::count(tokens as u64, "token");
    let from = if tokens < tokens_before {
        format!(", from {}", indicatif::HumanCount(tokens_before as u64))
    } else {
        String::new()
    };
    match failure.shrinking {
        Shrinking::Finished => writeln!(text, "Shrunk to {size}{from}"),
        Shrinking::CutShort => writeln!(text, "Shrunk to {size}{from}; stopped early"),
        Shrinking::NoValidator => {
            writeln!(text, "The smallest one generated; shrinking needs a validator")
        }
    }?;
    for (label, bytes) in [
        ("Input", &finding.input),
        ("Expected", &finding.expected),
        ("Actual", &finding.outcome.output),
    ] {
        write!(text, "\n{label}:{}", show::head(bytes, LINES_SHOWN))?;
    }
    writeln!(text, "\nCause: {detail}\n")?;
    for (label, line) in [
        ("Found by:", &failure.generated_by),
        ("Saved as:", &failure.saved),
        ("Replay:", &failure.replay),
    ] {
        if let Some(line) = line {
            writeln!(text, "{label:9} {}", show::escape(line.as_bytes()))?;
        }
    }
    show::print(&text)
}
