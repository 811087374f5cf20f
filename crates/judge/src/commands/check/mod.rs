//! `judge check`: are the tests sound, and are they strong enough for the declared solutions?

mod solutions;

use crate::grade::Grader;
use crate::jury::Jury;
use crate::problem::{MANIFEST, PROBLEMS, Problem};
use crate::suite::{Origin, Suite, Test, fits};
use crate::{files, show, workers};
use anyhow::{Context, Result};
use reference::Ranges;
use std::fmt::Write;

#[derive(Default)]
struct Report {
    text: String,
    faults: Vec<String>,
}

/// What came of making one test anew.
struct Examined {
    hash: String,
    bytes: usize,
    seen: Ranges,
    audited: bool,
    faults: Vec<String>,
}

pub fn run(problems: &[Problem], record: bool, jobs: usize) -> Result<bool> {
    workers::catch_interrupts()?;
    let mut all_sound = true;
    for (index, problem) in problems.iter().enumerate() {
        let Report { mut text, faults } = check(problem, record, jobs)?;
        for fault in &faults {
            writeln!(text, "{}: {fault}", show::paint(false, "fault"))?;
        }
        let id = show::escape(problem.id.as_bytes());
        let word =
            show::paint(faults.is_empty(), if faults.is_empty() { "sound" } else { "not sound" });
        let gap = if index > 0 { "\n" } else { "" };
        show::print(&format!("{gap}Checking {id}\n{text}{id} is {word}\n"))?;
        all_sound &= faults.is_empty();
    }
    Ok(all_sound)
}

fn check(problem: &Problem, record: bool, jobs: usize) -> Result<Report> {
    let (jury, mut report) = (Jury::of(problem)?, Report::default());
    let mut suite = Suite::of_problem(problem, &jury)?;
    report.faults.extend(suite.gap());
    let bar = show::progress(Some(suite.tests.len()), format!("{}: tests", problem.id));
    let examined = workers::map(jobs, &suite.tests, |_, test| {
        let examined =
            examine(problem, &jury, test).with_context(|| format!("on the test {}", test.name));
        examined.inspect(|_| bar.inc(1))
    })?;
    drop(bar);

    let mut hashes = Vec::new();
    for (test, examined) in suite.tests.iter_mut().zip(&examined) {
        let mut faults = examined.faults.clone();
        if let Origin::Generated { hash, .. } = &mut test.origin {
            match hash.replace(examined.hash.clone()) {
                _ if record => hashes.push(&examined.hash),
                Some(recorded) if recorded == examined.hash => {}
                Some(_) => faults.push(
                    "does not match its recorded hash; if the change is meant, use --record".into(),
                ),
                None => faults.push("has no recorded hash; use --record".into()),
            }
        }
        let name = test.shown_name();
        report.faults.extend(faults.iter().map(|fault| format!("the test {name} {fault}")));
    }
    if record {
        record_hashes(problem, &hashes)?;
    }
    let megabytes = examined.iter().map(|test| test.bytes).sum::<usize>() as f64 / 1e6;
    let audited = examined.iter().filter(|test| test.audited).count();
    let tests = show::count(examined.len() as u64, "test");
    writeln!(report.text, "{tests}, {megabytes:.1} MB; {audited} compared with the naive solver")?;
    if audited == 0 && report.faults.is_empty() {
        report.faults.push("no test is small enough for the naive solver".to_string());
    }
    // Solutions could prove nothing on faulty tests.
    if report.faults.is_empty() {
        check_reach(problem, &suite, &examined, &mut report)?;
        let grader = Grader { suite: &suite, jury: &jury, jobs, run_all: false };
        solutions::check(problem, &grader, &mut report)?;
    }
    Ok(report)
}

fn examine(problem: &Problem, jury: &Jury, test: &Test) -> Result<Examined> {
    let (case, mut faults) = (test.make(jury)?, Vec::new());
    let (mut seen, mut audited) = (Ranges::new(), false);
    match jury.validate(&case.input)? {
        Err(cause) => faults.push(format!("is invalid: {cause}")),
        Ok(ranges) => {
            seen = ranges;
            let audit = jury.audit(&case.input, &case.answer)?;
            audited = audit.is_some();
            let difference = audit.and_then(Result::err);
            faults.extend(
                difference.map(|it| format!("has an answer that the naive solver denies: {it}")),
            );
        }
    }
    let fitting = match test.origin {
        Origin::Generated { subtask, .. } => fits(&seen, &problem.manifest.limits_of(subtask)),
        Origin::Files { .. } => true,
    };
    faults.extend((!fitting).then(|| "does not fit its subtask".to_string()));
    let bytes = case.input.len() + case.answer.len();
    Ok(Examined { hash: case.hash(), bytes, seen, audited, faults })
}

/// Both ends of each of the problem's limits, and the top of each subtask's, are in some test.
fn check_reach(
    problem: &Problem,
    suite: &Suite,
    examined: &[Examined],
    report: &mut Report,
) -> Result<()> {
    let reached = |name: &String, value: &i64, subtask: Option<usize>| {
        let counts = |test: &Test| subtask.is_none_or(|subtask| test.counts_for.contains(&subtask));
        let tests = suite.tests.iter().zip(examined).filter(|(test, _)| counts(test));
        tests.filter_map(|(_, examined)| examined.seen.get(name)).any(|seen| seen.contains(value))
    };
    for (name, limit) in &problem.manifest.limits() {
        let shown = show::escape(name.as_bytes());
        if examined.iter().all(|test| !test.seen.contains_key(name)) {
            writeln!(
                report.text,
                "note: the validator does not report {shown}, so its limits go unchecked"
            )?;
            continue;
        }
        for end in [limit.start(), limit.end()].into_iter().filter(|end| !reached(name, end, None))
        {
            report.faults.push(format!("no test reaches {shown} = {end}"));
        }
        for (subtask, (subtask_name, _)) in suite.subtasks.iter().enumerate() {
            let own = &problem.manifest.limits_of(subtask)[name];
            if own != limit && !reached(name, own.end(), Some(subtask)) {
                report
                    .faults
                    .push(format!("no test of {subtask_name} reaches {shown} = {}", own.end()));
            }
        }
    }
    Ok(())
}

/// Edits the file in place, so its comments and layout stay.
fn record_hashes(problem: &Problem, hashes: &[&String]) -> Result<()> {
    problem
        .root
        .as_ref()
        .context("--record needs a problem folder, and this problem is built in")?;
    let path = std::fs::canonicalize(problem.folder(PROBLEMS)?.join(MANIFEST))?;
    let before = String::from_utf8(files::read_text(Some(&path))?)?;
    let mut document: toml_edit::DocumentMut = before.parse()?;
    for (index, hash) in hashes.iter().enumerate() {
        let slot =
            document.get_mut("tests").and_then(|tests| tests.get_mut(index)?.get_mut("hash"));
        let slot = slot.context("problem.toml changed during the check")?;
        let decor = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        let mut value = toml_edit::Value::from(*hash);
        *value.decor_mut() = decor;
        *slot = value.into();
    }
    match document.to_string() {
        same if same == before => Ok(()),
        after => files::replace(&path, after.as_bytes()),
    }
}
