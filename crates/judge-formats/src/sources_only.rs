//! What the packages share that hold the programs for their tests, and perhaps not the tests.

use crate::Options;
use anyhow::{Result, ensure};
use judge_base::cache::{self, Part};
use judge_base::{files, text};
use judge_model::*;
use judge_run::roles::{self, JuryProgram};
use judge_run::{Source, Unavailable};
use std::path::Path;

/// For a generator, a validator or a checker, as in ICPC packages.
const JURY_SECONDS: f64 = 60.0;
/// Waiting for slow solutions is most of a check.
pub const CHECK_OVERTIME: f64 = 1.2;

pub fn refuse_comparisons(flags: &Options) -> Result<()> {
    ensure!(
        flags.tolerance.is_none() && flags.ignore_case.is_none() && flags.any_answer.is_none(),
        "--tolerance, --ignore-case and --any-answer cannot be used here, as a package says how outputs are compared"
    );
    Ok(())
}

pub fn jury_program(
    role: &'static str,
    source: Source,
    name: &Path,
    limits: Limits,
) -> JuryProgram {
    let label = text::path(name);
    JuryProgram::new(role, source, limits)
        .of_package(label, JURY_SECONDS.max(10.0 * limits.seconds))
}

/// What `make` gives, kept in the cache for as long as `key` stays the same.
pub fn cached(key: &[&[u8]], make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let name = files::hash(key);
    let path = cache::folder(Part::Tests)?.join(&name);
    if let Ok(mut stored) = cache::hold(&path).and_then(|_held| std::fs::read(&path)) {
        let seal = stored.split_off(stored.len().saturating_sub(name.len()));
        if seal == files::hash([&stored]).as_bytes() {
            return Ok(stored);
        }
    }
    let made = make()?;
    files::replace(&path, &[&made, files::hash([&made]).as_bytes()].concat())?;
    Ok(made)
}

/// The solver's.
pub fn answer(problem: &Problem, input: &[u8]) -> Result<Vec<u8>> {
    let key = problem.solver()?.prepare()?;
    cached(&[key.as_bytes(), input], || problem.answer(input, &problem.loosest_arguments))
}

/// Every test passes or gets one of `failures`, and some test gets one of `required` if it has any.
pub fn rule(failures: &[Verdict], required: &[Verdict]) -> Rule {
    Rule {
        permitted: Some([&[Verdict::Ac], failures].concat()),
        required: Some(required.to_vec()).filter(|it| !it.is_empty()),
        ends_at_a_failure: failures.contains(&Verdict::Tle)
            && (required.is_empty() || required == failures),
        ..Rule::default()
    }
}

pub fn submission(name: String, source: Source, rules: Vec<Rule>, files: NamedFiles) -> Submission {
    Submission {
        name,
        path: source.path.clone(),
        flags: source.flags.clone(),
        expectation: Expectation::Rules(rules),
        slowness: None,
        enter: Box::new(move |limits| {
            skipped_if_unavailable(roles::enter(&source, limits, &files))
        }),
    }
}

/// A submission in a language that this machine lacks is no fault of the package.
pub fn skipped_if_unavailable(entry: Result<Entry>) -> Result<Entry> {
    match entry {
        Err(error) if error.is::<Unavailable>() => Ok(Entry::Skipped(format!("{error:#}"))),
        entry => entry,
    }
}

/// All or nothing, as a problem folder with no subtasks is.
pub fn pass_fail(members: Vec<Member>) -> Group {
    let policy = Policy {
        stops_on_failure: true,
        score: ScoreRule::Min,
        accept_score: 100.0,
        ..Policy::default()
    };
    let all = Group {
        name: "all".to_string(),
        members,
        policy,
        out_of: Some(100.0),
        is_subtask: true,
        demands: None,
    };
    Group { members: vec![Member::Group(all)], out_of: Some(100.0), ..Group::default() }
}
