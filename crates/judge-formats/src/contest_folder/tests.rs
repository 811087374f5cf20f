//! The tests beside a solution, and the cases that `stress` saved.

use super::{ContestFolder, FAILURES, stem};
use crate::{ProblemSource, test_folder};
use anyhow::{Result, bail, ensure};
use judge_base::{events, files};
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

    /// Those in `tests/`, in `test/` or loose, and then the saved failures.
    pub(super) fn tests(&self, needs_answers: bool) -> Result<Vec<Test>> {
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
        let mut tests = places.swap_remove(0).1;
        let saved = test_folder::fixtures(&self.failures(), needs_answers)?;
        for test in &saved {
            let note = self.failures().join(format!("{}.{}", test.name, test_folder::DOUBT));
            if files::exists(&note) {
                events::note(format!(
                    "{FAILURES}/{} may be invalid: {}",
                    test.name,
                    files::read_string(&note)?.trim()
                ));
            }
        }
        tests.extend(saved.into_iter().map(|test| Test {
            name: format!("{FAILURES}/{}", test.name),
            is_finding: true,
            ..test
        }));
        ensure!(
            !tests.is_empty(),
            "there are no tests beside {}; put NAME.in and NAME.ans in tests/",
            self.solution.display()
        );
        Ok(tests)
    }
}
