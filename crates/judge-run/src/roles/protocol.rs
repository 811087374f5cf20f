//! The two ways in which a checker or an interactor is called and gives its ruling.

use super::JuryProgram;
use crate::launch::{self, Argument, Job, Run};
use anyhow::{Context, Result, bail, ensure};
use judge_model::{Case, Cause, Ending, NextPass, Points, Ruling};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Testlib,
    Icpc(Scoring),
}

/// Whether a package's validator writes scores.
#[derive(Clone, Copy, PartialEq)]
pub enum Scoring {
    Never,
    Maybe,
    Always,
}

const NEXT_PASS: &str = "feedback/nextpass.in";
/// How the lines start in which testlib gives its verdict.
const VERDICTS: [&str; 5] = ["ok", "wrong answer", "wrong output", "partially correct", "points "];
const REMARK_LINES: usize = 1000;
const FEEDBACK: [&str; 4] = [
    "feedback/judgemessage.txt",
    "feedback/teammessage.txt",
    "feedback/score.txt",
    "feedback/score_multiplier.txt",
];

impl Protocol {
    /// An interactor is given no `output`.
    pub(super) fn job<'a>(
        self,
        program: &JuryProgram,
        case: &'a Case,
        output: Option<&'a [u8]>,
    ) -> Job<'a> {
        let mut job = program.job();
        job.files = vec![(Path::new("input"), &case.input), (Path::new("answer"), case.answer())];
        if self == Protocol::Testlib {
            job.files.extend(output.map(|output| (Path::new("output"), output)));
            job.arguments = ["input", "output", "answer"].map(Argument::Scratch).into();
            job.collect.extend(output.is_none().then_some("output"));
        } else {
            job.input = output.unwrap_or_default();
            job.files.push((Path::new(FEEDBACK[0]), b""));
            job.files.extend(
                case.arguments.feedback.iter().map(|(name, bytes)| (name.as_path(), &bytes[..])),
            );
            job.collects_written = case.arguments.most_passes.is_some();
            job.arguments = ["input", "answer", "feedback/"].map(Argument::Scratch).into();
            job.arguments.extend(launch::words(&case.arguments.checker));
            job.collect = FEEDBACK.into();
        }
        job
    }

    pub(super) fn ruling(self, program: &JuryProgram, case: &Case, run: &Run) -> Result<Ruling> {
        let Ending::Exited(code) = run.usage.ending else { bail!(program.failure(run)) };
        let ruling = match self {
            Protocol::Testlib => testlib(code, run, case.arguments.full_points),
            Protocol::Icpc(scoring) => icpc(code, run, scoring),
        };
        let ruling = ruling.with_context(|| program.name())?.ok_or_else(|| program.failure(run))?;
        let next_pass = next_pass(case, run);
        ensure!(
            next_pass.is_none() || ruling.fault.is_none(),
            "{} rejects, and yet wrote nextpass.in",
            program.name()
        );
        Ok(Ruling { next_pass, ..ruling })
    }
}

fn next_pass(case: &Case, run: &Run) -> Option<NextPass> {
    let all = case
        .arguments
        .feedback
        .iter()
        .chain(&run.written)
        .filter(|(name, _)| name.starts_with("feedback"));
    let mut feedback = BTreeMap::from_iter(all.cloned());
    Some(NextPass {
        input: feedback.remove(Path::new(NEXT_PASS))?,
        feedback: feedback.into_iter().collect(),
    })
}

/// The first of `streams` that says anything, as one line. In testlib's, the verdict starts it.
fn remark<'a>(streams: impl IntoIterator<Item = &'a Vec<u8>>, verdicts: &[&str]) -> Vec<u8> {
    let said = streams.into_iter().map(|text| text.trim_ascii()).find(|text| !text.is_empty());
    let lines = Vec::from_iter(judge_base::text::lines(said.unwrap_or_default()));
    let start =
        lines.iter().rposition(|line| verdicts.iter().any(|it| line.starts_with(it.as_bytes())));
    Vec::from_iter(lines.into_iter().skip(start.unwrap_or(0)).take(REMARK_LINES)).join(&b"; "[..])
}

/// `None` if it failed. The start of its message decides, as exit codes differ between builds.
fn testlib(code: i32, run: &Run, full_points: Option<f64>) -> Result<Option<Ruling>> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let after = |start: &str| stderr.lines().rev().find_map(|line| line.strip_prefix(start));
    let remark = remark([&run.stderr, &run.stdout], &VERDICTS);
    let number = |text: &str| text.parse::<f64>().ok().filter(|it| (0.0..=100.0).contains(it));
    let share = if let Some(rest) = after("partially correct (") {
        rest.split(')').next().and_then(number).map(|percent| percent / 100.0)
    } else if let Some(rest) = after("points ").filter(|_| code == 7) {
        let points = rest.split_whitespace().next().unwrap_or_default();
        match full_points {
            Some(full) => {
                points.parse::<f64>().ok().map(|it| if it >= full { 1.0 } else { it / full })
            }
            None => number(points).map(|points| if points > 1.0 { points / 100.0 } else { points }),
        }
    } else {
        // An uncaught exception of Python's or Java's also exits with 1.
        let crashed = ["Traceback (most", "Exception in thread", "Node.js v"]
            .iter()
            .any(|it| after(it).is_some());
        return Ok(match code {
            0 => Some(Ruling::default()),
            _ if crashed || after("FAIL ").is_some() => None,
            // Wrong answer, presentation error, surplus output and missing output.
            1 | 2 | 4 | 8 => Some(Some(Cause::Rejected(remark)).into()),
            _ => after("wrong answer").map(|_| Some(Cause::Rejected(remark)).into()),
        });
    };
    let said = || judge_base::text::excerpt(&remark, 200);
    let share = share
        .with_context(|| format!("points are a share up to 1, or a percentage: {}", said()))?;
    let fault = (share < 1.0).then_some(Cause::PartlyRight { share, remark });
    Ok(Some(Ruling { fault, points: Some(Points::Share(share)), ..Ruling::default() }))
}

fn icpc(code: i32, run: &Run, scoring: Scoring) -> Result<Option<Ruling>> {
    let [for_judges, for_team, score, multiplier] = &run.collected[..] else { return Ok(None) };
    let remark = remark([for_judges, for_team].into_iter().flatten().chain([&run.stderr]), &[]);
    if code == 43 {
        return Ok(Some(Ruling {
            fault: Some(Cause::Rejected(remark.clone())),
            remark,
            ..Ruling::default()
        }));
    }
    if code != 42 {
        return Ok(None);
    }
    let number = |text: &Vec<u8>| {
        let number = str::from_utf8(text).ok().and_then(|text| text.trim().parse::<f64>().ok());
        number.filter(|it| it.is_finite()).context("its score is not a number")
    };
    let points = match (score, multiplier) {
        (Some(_), Some(_)) => bail!("it wrote both a score and a multiplier"),
        (Some(score), None) => Some(Points::Absolute(number(score)?)),
        (None, Some(multiplier)) => Some(Points::Share(number(multiplier)?)),
        (None, None) => None,
    };
    ensure!(
        !matches!(points, Some(Points::Share(it)) if !(0.0..=1.0).contains(&it)),
        "its multiplier is outside 0 to 1"
    );
    ensure!(points.is_some() || scoring != Scoring::Always, "it wrote no score.txt");
    Ok(Some(Ruling {
        points: points.filter(|_| scoring != Scoring::Never),
        remark,
        ..Ruling::default()
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::Usage;

    fn run(stderr: &str, feedback: [Option<&str>; 4]) -> Run {
        let usage = Usage { ending: Ending::Exited(0), seconds: 0.0, memory_bytes: 0 };
        Run {
            usage,
            stdout: Vec::new(),
            written: Vec::new(),
            stderr: stderr.into(),
            collected: feedback.map(|it| it.map(Vec::from)).into(),
        }
    }

    fn described(ruling: Result<Option<Ruling>>) -> String {
        let Ok(Some(Ruling { fault, points, .. })) = ruling else { return "fault".to_string() };
        let points = points.map(|(Points::Share(it) | Points::Absolute(it))| format!(" {it}"));
        format!("{}{}", if fault.is_some() { "WA" } else { "AC" }, points.unwrap_or_default())
    }

    #[test]
    fn testlibs_exit_codes_and_messages() {
        for (code, stderr, ruling) in [
            (0, "ok", "AC"),
            (1, "wrong answer", "WA"),
            (5, "wrong answer 3rd numbers differ", "WA"),
            (1, "Traceback (most recent call last):", "fault"),
            (3, "FAIL the answer is wrong", "fault"),
            (7, "points 0.25 near", "WA 0.25"),
            (7, "points 100", "AC 1"),
            (7, "points 101", "fault"),
            (0, "partially correct (0) none", "WA 0"),
        ] {
            assert_eq!(described(testlib(code, &run(stderr, [None; 4]), None)), ruling, "{stderr}");
        }
    }

    #[test]
    fn a_packages_exit_codes_and_score_files() {
        for (code, score, multiplier, scoring, ruling) in [
            (42, None, None, Scoring::Maybe, "AC"),
            (43, Some("5"), None, Scoring::Maybe, "WA"),
            (0, None, None, Scoring::Maybe, "fault"),
            (42, Some("7.5\n"), None, Scoring::Maybe, "AC 7.5"),
            (42, Some("7.5"), None, Scoring::Never, "AC"),
            (42, None, None, Scoring::Always, "fault"),
            (42, None, Some("1.5"), Scoring::Maybe, "fault"),
            (42, Some("1"), Some("1"), Scoring::Maybe, "fault"),
        ] {
            assert_eq!(
                described(icpc(code, &run("", [None, None, score, multiplier]), scoring)),
                ruling
            );
        }
    }
}
