//! The statement beside a solution, and what the problem takes from it.

use super::{ContestFolder, stem};
use crate::statement_file::{self, StatementFile};
use anyhow::Result;
use judge_base::{events, text};
use judge_model::Problem;
use judge_spec::SpecError;
use std::path::{Path, PathBuf};

/// `judge spec` shows them all.
const MOST_SHOWN_REMARKS: usize = 4;

/// A statement is a help that the user did not ask for, so one that is of no use ends nothing.
pub(super) fn warn_of(statement: &Path, cause: &anyhow::Error) {
    let path = text::path(statement);
    let cause = format!("{cause:#}");
    events::warn(format!("{path} is not used: {}", cause.trim_start_matches(&format!("{path}: "))));
}

impl ContestFolder {
    /// `a.md` for `a.cpp`, or else `statement.*`. A text file named after a solution is most often an input.
    pub(super) fn find_statement(&self) -> Option<PathBuf> {
        let named = |name: &str| {
            let own = self.entries.iter().filter(|it| stem(it) == name && it.is_file());
            let ranked = own.filter_map(|it| Some((statement_file::rank(it)?, it)));
            ranked.min().map(|it| it.1.clone())
        };
        let is_text =
            |it: &PathBuf| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
        named(&stem(&self.solution)).filter(|it| !is_text(it)).or(named("statement"))
    }

    /// That of `judge.toml`, or else the one that lies here.
    pub fn statement_path(&self) -> Option<PathBuf> {
        self.settings.statement.clone().or_else(|| self.find_statement())
    }

    pub fn open_statement(&self, path: &Path) -> Result<StatementFile> {
        // Tests that cannot be found or paired are reported by whoever needs them.
        StatementFile::open(path, &self.stored_tests(true).unwrap_or_default())
    }
}

/// Gives the problem the statement's spec. Only a mistake in the user's `rules` is an error.
pub(super) fn take_spec(
    problem: &mut Problem,
    statement: &StatementFile,
    rules: Option<&str>,
) -> Result<()> {
    let reading = match statement.read(rules) {
        Ok(reading) => reading,
        Err(error) if error.is::<SpecError>() && statement.read(None).is_ok() => return Err(error),
        Err(error) => {
            warn_of(&statement.path, &error);
            return Ok(());
        }
    };
    events::note(format!("reading what an input is from {}", text::path(&statement.path)));
    let unread = reading.unread.iter().map(|it| format!("unread: {it}"));
    unread.chain(reading.notes.iter().cloned()).take(MOST_SHOWN_REMARKS).for_each(events::note);
    let has_validator = problem.validator.is_some();
    problem.take_spec(reading.spec.clone());
    if !has_validator {
        problem.doubt = Some(Box::new(move |input| reading.doubt(input)));
    }
    Ok(())
}
