//! The tests beside a solution, and the cases that `stress` saved.

use super::{ContestFolder, FAILURES, compete, stem};
use crate::statement_file::StatementFile;
use crate::{ProblemSource, spec_file, test_folder};
use anyhow::{Result, bail, ensure};
use judge_base::{events, files, text};
use judge_model::Test;
use judge_run::languages;
use std::path::Path;

/// Whether a file is named after a solution, as `a.in` and `a-1.in` are after `a.cpp`.
fn is_named_after(path: &Path, solution: &Path) -> bool {
    stem(path)
        .strip_prefix(&stem(solution))
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

impl ContestFolder {
    /// Whether tests here are named after other solutions, as in one folder for a whole contest.
    pub(super) fn holds_several_problems(&self) -> bool {
        let mut others = self
            .entries
            .iter()
            .filter(|it| languages::of(it).is_some() && !is_named_after(it, &self.solution));
        let inputs = Vec::from_iter(
            self.entries.iter().filter(|it| it.extension().is_some_and(|it| it == "in")),
        );
        others.any(|other| {
            inputs
                .iter()
                .any(|input| is_named_after(input, other) && !is_named_after(input, &self.solution))
        })
    }

    pub(super) fn stored_tests(&self, needs_answers: bool) -> Result<Vec<Test>> {
        let saved =
            self.compete.as_ref().map(|path| compete::tests(path, needs_answers)).transpose()?;
        Ok(saved.into_iter().flatten().chain(self.tests_beside(needs_answers)?).collect())
    }

    /// Those in `tests/`, in `test/` or loose.
    fn tests_beside(&self, needs_answers: bool) -> Result<Vec<Test>> {
        let mut places = Vec::new();
        for folder in ["tests", "test"]
            .map(|name| self.folder.join(name))
            .into_iter()
            .filter(|it| it.is_dir())
        {
            places.push((
                format!("{}/", folder.display()),
                test_folder::find(&folder, needs_answers)?,
            ));
        }
        places.retain(|(_, tests)| !tests.is_empty());
        let several = self.holds_several_problems();
        let loose = self
            .entries
            .iter()
            .filter(|it| it.is_file() && (!several || is_named_after(it, &self.solution)));
        let loose = test_folder::pair(
            &self.folder,
            loose.cloned().collect(),
            needs_answers && places.is_empty(),
        )?;
        let is_scratch = |test: &Test| {
            Some(&format!("{}.in", test.name)) == self.settings.input_file.as_ref()
                || test.name == "input"
        };
        match loose.iter().find(|test| {
            !is_scratch(test)
                && matches!(test.origin, judge_model::Origin::Files { answer: Some(_), .. })
        }) {
            _ if places.is_empty() => places.push((String::new(), loose)),
            Some(test) => events::warn(format!(
                "{} and any like it are left out, as there is {}",
                test.name, places[0].0
            )),
            None => {}
        }
        if let [(first, _), (second, _)] = &places[..] {
            bail!("both {first} and {second} hold tests; keep one of the two");
        }
        Ok(places.swap_remove(0).1)
    }

    /// Those that the spec rejects, or else the statement, are named and left out.
    fn saved_cases(
        &self,
        needs_answers: bool,
        spec: Option<&Path>,
        statement: Option<&StatementFile>,
    ) -> Result<Vec<Test>> {
        let saved = test_folder::fixtures(&self.failures(), needs_answers)?;
        if saved.is_empty() {
            return Ok(saved);
        }
        // A spec that is being edited must not keep the tests from running.
        let written = spec.and_then(|path| {
            Some((
                path,
                spec_file::read_spec(path)
                    .inspect_err(|cause| events::warn(format!("{cause:#}")))
                    .ok()?,
            ))
        });
        let read = statement
            .filter(|_| spec.is_none())
            .and_then(|it| Some((&*it.path, it.read(None).ok()?)));
        let objection = |input: Vec<u8>| match (&written, &read) {
            (Some((path, spec)), _) => {
                Some((*path, spec.check(&spec.tidy(input)).err()?.to_string()))
            }
            (_, Some((path, reading))) => Some((*path, reading.objection(input)?)),
            _ => None,
        };
        let mut kept = Vec::new();
        for test in saved {
            let name = format!("{FAILURES}/{}", test.name);
            let part = |extension: &str| self.failures().join(format!("{}.{extension}", test.name));
            if let Some((source, cause)) = objection(files::read_text(Some(&part("in")))?) {
                events::warn(format!(
                    "{name} is left out, as {} rejects it: {cause}",
                    text::path(source)
                ));
                continue;
            }
            if files::exists(&part(test_folder::DOUBT)) {
                let doubt = files::read_string(&part(test_folder::DOUBT))?;
                events::note(format!("{name} may be invalid: {}", doubt.trim()));
            }
            kept.push(Test { name, is_finding: true, ..test });
        }
        Ok(kept)
    }

    /// The stored ones, or else the statement's samples, and then the saved cases.
    pub(super) fn tests(
        &self,
        needs_answers: bool,
        spec: Option<&Path>,
        statement: Option<&StatementFile>,
    ) -> Result<Vec<Test>> {
        let mut tests = self.stored_tests(needs_answers)?;
        if let Some(statement) = statement.filter(|_| tests.is_empty()) {
            tests = statement.own_tests()?;
        }
        tests.extend(self.saved_cases(needs_answers, spec, statement)?);
        ensure!(
            !tests.is_empty(),
            "there are no tests beside {}; put NAME.in and NAME.ans in tests/",
            self.solution.display()
        );
        Ok(tests)
    }
}
