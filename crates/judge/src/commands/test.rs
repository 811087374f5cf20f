//! `judge test`

use super::judging::Entry;
use crate::cli::Test;
use crate::contestant::Verdict;
use crate::grade::{Grade, Grader, TestResult};
use crate::problem::{Library, Problem, manifest::Programs};
use crate::show::{self, escape};
use crate::suite::Suite;
use crate::workers;
use anyhow::{Result, bail};
use serde::Serialize;
use std::fmt::Write;

#[derive(Serialize)]
struct Report {
    problem: Option<String>,
    solution: String,
    time_limit: f64,
    memory_limit: u64,
    #[serde(flatten)]
    grade: Grade,
}

pub fn run(library: &Library, options: &Test) -> Result<bool> {
    workers::catch_interrupts()?;
    let problems: Vec<Option<Problem>> = match options {
        Test { id: None, tests: Some(_), .. } => vec![None],
        Test { id: None, judging, .. } if judging.solution.is_some() => {
            bail!("name a problem, or a folder with --tests")
        }
        Test { id, .. } => library.select(id.as_deref())?.into_iter().map(Some).collect(),
    };
    let mut reports = Vec::new();
    for problem in &problems {
        let report = judge(problem.as_ref(), options)?;
        if !options.judging.json {
            show::print(if reports.is_empty() { "" } else { "\n" })?;
            show::print(&describe(&report)?)?;
        }
        reports.push(report);
    }
    if options.judging.json {
        match &reports[..] {
            [report] => show::print_json(report)?,
            all => show::print_json(&merged(all))?,
        }
    }
    Ok(reports.iter().all(|report| report.grade.verdict == Verdict::Ac))
}

fn judge(problem: Option<&Problem>, Test { tests, all, judging, .. }: &Test) -> Result<Report> {
    let jury = judging.jury(problem, Programs::default())?;
    let suite = match (tests, problem) {
        (Some(folder), _) => Suite::of_folder(folder)?,
        (None, Some(problem)) => Suite::of_problem(problem, &jury)?,
        (None, None) => unreachable!("without a problem there is a folder"),
    };
    if let Some(gap) = suite.gap() {
        bail!(gap);
    }
    let Entry { contestant, name } = judging.entry(problem, &jury)?;
    let grader = Grader { suite: &suite, jury: &jury, jobs: judging.jobs.count(), run_all: *all };
    let grade = match contestant {
        Ok(it) => grader.grade(&it, &show::progress(Some(suite.tests.len()), name.clone()))?,
        Err(message) => Grade::compile_error(message),
    };
    let allowance = judging.allowance(problem);
    Ok(Report {
        problem: problem.map(|problem| problem.id.clone()),
        solution: name,
        time_limit: allowance.seconds,
        memory_limit: allowance.memory_mib,
        grade,
    })
}

/// Several problems, with the same fields as one.
fn merged(reports: &[Report]) -> serde_json::Value {
    let mut verdicts = reports.iter().map(|report| report.grade.verdict);
    let tests = reports.iter().flat_map(|report| {
        let id = report.problem.as_deref().unwrap_or_default();
        let renamed =
            move |it: &TestResult| TestResult { name: format!("{id}/{}", it.name), ..it.clone() };
        report.grade.tests.iter().map(renamed)
    });
    serde_json::json!({
        "verdict": verdicts.find(|&verdict| verdict != Verdict::Ac).unwrap_or(Verdict::Ac),
        "score": reports.iter().map(|report| report.grade.score).min(),
        "tests": Vec::from_iter(tests),
        "problems": reports,
    })
}

fn describe(report: &Report) -> Result<String> {
    let Report { problem, solution, time_limit, memory_limit, grade } = report;
    let on =
        problem.as_ref().map(|id| format!(" on {}", escape(id.as_bytes()))).unwrap_or_default();
    let mut text = format!("Testing {solution}{on} ({time_limit} s, {memory_limit} MiB)\n\n");
    if let Some(message) = &grade.detail {
        return Ok(format!("{text}{}: {message}\n", grade.verdict.painted()));
    }

    // Lines without cells would break the columns, so stderr excerpts follow the table.
    let (mut rows, mut excerpts) = (String::new(), String::new());
    for TestResult { name, verdict, seconds, memory_mib, detail } in &grade.tests {
        let (name, detail) = (escape(name.as_bytes()), detail.as_deref().unwrap_or_default());
        let (cause, excerpt) = detail.split_once(show::STDERR_ENDS).unwrap_or((detail, ""));
        writeln!(
            rows,
            "{name}\t{}\t{seconds:6.3} s\t{memory_mib:6.1} MiB\t{cause}",
            verdict.painted()
        )?;
        if !excerpt.is_empty() && !excerpts.contains(excerpt) {
            writeln!(excerpts, "\nstderr of {name} ends:{excerpt}")?;
        }
    }
    text += &show::table(&rows)?;
    if !grade.skipped.is_empty() {
        let skipped = show::count(grade.skipped.len() as u64, "test");
        writeln!(text, "{skipped} of failed subtasks skipped; --all runs them")?;
    }
    text += &excerpts;

    rows.clear();
    for subtask in grade.subtasks.iter().filter(|_| grade.subtasks.len() > 1) {
        let verdict = subtask.verdict.painted();
        writeln!(
            rows,
            "subtask {}\t{verdict}\t{:3} of {}",
            subtask.name, subtask.score, subtask.out_of
        )?;
    }
    let passed = grade.tests.iter().filter(|test| test.verdict == Verdict::Ac).count();
    let total = show::count((grade.tests.len() + grade.skipped.len()) as u64, "test");
    let (subtasks, verdict, score) = (show::table(&rows)?, grade.verdict.painted(), grade.score);
    Ok(format!("{text}\n{subtasks}{verdict}, score {score}: passed {passed} of {total}\n"))
}
