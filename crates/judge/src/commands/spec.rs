//! `judge spec`

use crate::{cli, report};
use anyhow::{Context, Result};
use judge_base::{events, text};
use judge_engine::stress::Examples;
use judge_formats::contest_folder::ContestFolder;
use judge_formats::problem_folder::Library;
use judge_formats::statement_file::{self, StatementFile};
use judge_formats::{Options, Purpose, source, test_folder};
use judge_model::Problem;
use judge_spec::SpecError;
use std::path::Path;

pub fn run(library: &Library, path: &Path, rules: &[String]) -> Result<()> {
    let rules = cli::joined(rules);
    let Some(statement) = statement(library, path)? else {
        return report::print(&guessed(library, path, rules.as_deref())?);
    };
    let name = text::path(&statement.path);
    let cause = match statement.read(rules.as_deref()) {
        Ok(reading) => return report::print(&format!("# Read from {name}.\n{}", reading.text())),
        Err(error) if error.is::<SpecError>() && statement.read(None).is_ok() => return Err(error),
        Err(cause) => cause,
    };
    let guess = guessed(library, path, rules.as_deref());
    let guess = guess.ok().with_context(|| format!("{name} cannot be read: {cause:#}"))?;
    events::warn(format!("{name} cannot be read, so the spec is a guess: {cause:#}"));
    report::print(&format!("{guess}# unread: all of {name}\n"))
}

/// The file itself, or the one that `stress` would take in that folder or for that solution.
fn statement(library: &Library, path: &Path) -> Result<Option<StatementFile>> {
    let is_statement = statement_file::rank(path).is_some() && !path.is_dir();
    if source::is_problem(library, path) || !(is_statement || path.exists()) {
        return Ok(None);
    }
    let folder =
        ContestFolder::beside(&if path.is_dir() { path.join("statement") } else { path.into() })?;
    let own = if is_statement { Some(path.to_path_buf()) } else { folder.statement_path() };
    own.map(|it| folder.open_statement(&it)).transpose()
}

fn guessed(library: &Library, path: &Path, rules: Option<&str>) -> Result<String> {
    let examples = if path.is_dir() && !source::is_problem(library, path) {
        let mut tests = test_folder::find(path, false)?;
        tests.retain(|test| !test.name.starts_with("failures/"));
        Examples::of_tests(&Problem::default(), &tests)?
    } else {
        let problem = source::open(library, path)?.problem(Purpose::Test, &Options::default())?;
        Examples::of_tests(&problem, &problem.suite()?.tests)?
    };
    let count = text::count(examples.len() as u64, "test");
    Ok(format!(
        "# Guessed from {count}. Put in the statement's limits, and drop any rule it lacks.\n{}",
        examples.guess(rules)?.tight.text()
    ))
}
