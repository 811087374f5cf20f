//! The tests to run: a folder of files, or a problem's fixtures and recipes.

use crate::jury::Jury;
use crate::problem::{FIXTURES, Problem, Recipe};
use crate::{files, show};
use anyhow::{Context, Result, bail, ensure};
use reference::Ranges;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Suite {
    pub tests: Vec<Test>,
    /// Names and scores. A plain folder has none, and is scored by the share of tests passed.
    pub subtasks: Vec<(String, u32)>,
}

pub struct Test {
    pub name: String,
    pub origin: Origin,
    /// The subtasks that fail if this test does.
    pub counts_for: Vec<usize>,
}

pub enum Origin {
    Files { input: PathBuf, answer: PathBuf },
    Generated { recipe: Recipe, subtask: usize, hash: Option<String> },
}

pub struct Case {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

impl Case {
    pub fn hash(&self) -> String {
        files::hash([&self.input, &self.answer])
    }
}

/// Whether `limits` admits all of `ranges`.
pub fn fits(ranges: &Ranges, limits: &Ranges) -> bool {
    limits.iter().all(|(name, limit)| {
        ranges.get(name).is_none_or(|it| limit.contains(it.start()) && limit.contains(it.end()))
    })
}

impl Suite {
    pub fn of_folder(folder: &Path) -> Result<Suite> {
        let tests = tests_in(folder)?;
        ensure!(!tests.is_empty(), "{} has no tests: there is no .in file in it", folder.display());
        Ok(Suite { tests, subtasks: Vec::new() })
    }

    /// A fixture counts for every subtask that it is known to fit. A generated test counts for its
    /// own, and for those with wider limits.
    pub fn of_problem(problem: &Problem, jury: &Jury) -> Result<Suite> {
        let manifest = &problem.manifest;
        let limits = Vec::from_iter((0..manifest.subtasks.len()).map(|it| manifest.limits_of(it)));
        let admitting = |ranges: &Ranges| -> Vec<usize> {
            (0..limits.len()).filter(|&subtask| fits(ranges, &limits[subtask])).collect()
        };
        let fixtures = problem.folder(FIXTURES)?;
        let mut tests = if fixtures.exists() { tests_in(&fixtures)? } else { Vec::new() };
        for fixture in &mut tests {
            let mut ranges = manifest.limits();
            if limits.len() > 1 && jury.has(&jury.validator) {
                ranges.extend(jury.validate(&fixture.load(jury)?.input)?.unwrap_or_default());
            }
            fixture.counts_for = admitting(&ranges);
        }
        for test in manifest.tests.iter().map(|test| test.get_ref()) {
            let name = test.name.clone();
            ensure!(
                tests.iter().all(|it| it.name != name),
                "a fixture and a test are both named {name}"
            );
            let (recipe, subtask) = (manifest.recipe_of(test)?, manifest.subtask_of(test)?);
            let mut counts_for = admitting(&limits[subtask]);
            counts_for.retain(|&other| other == subtask || limits[other] != limits[subtask]);
            let origin = Origin::Generated { recipe, subtask, hash: test.hash.clone() };
            tests.push(Test { name, origin, counts_for });
        }
        let subtasks =
            manifest.subtasks.iter().map(|it| (it.get_ref().name.clone(), it.get_ref().score));
        let subtasks = Vec::from_iter(subtasks);
        Ok(Suite { tests, subtasks })
    }

    /// Names a subtask that any program would pass.
    pub fn gap(&self) -> Option<String> {
        let tested = |subtask| self.tests.iter().any(|test| test.counts_for.contains(&subtask));
        let subtask = (0..self.subtasks.len()).find(|&subtask| !tested(subtask))?;
        Some(format!("the subtask {} has no tests", self.subtasks[subtask].0))
    }
}

/// Each `NAME.in` with its `NAME.ans`, or else `NAME.out`, in natural order.
fn tests_in(folder: &Path) -> Result<Vec<Test>> {
    let unreadable = || format!("cannot read the folder {}", folder.display());
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        let (Some(stem), Some(extension)) = (path.file_stem(), path.extension()) else { continue };
        let extension = extension.to_string_lossy().to_lowercase();
        // An archive made on a Mac has a `._NAME` beside each file.
        if ["in", "ans", "out"].contains(&extension.as_str())
            && !stem.as_encoded_bytes().starts_with(b"._")
            && let Some(twin) = found.insert((stem.to_owned(), extension), path.clone())
        {
            bail!("{} and {} differ only in case", twin.display(), path.display());
        }
    }
    let mut tests = Vec::new();
    for ((stem, _), input) in found.iter().filter(|((_, extension), _)| extension == "in") {
        let answer =
            ["ans", "out"].iter().find_map(|it| found.get(&(stem.clone(), it.to_string())));
        let answer =
            answer.with_context(|| format!("{} has no .ans or .out file", input.display()))?;
        tests.push(Test {
            name: stem.to_string_lossy().into_owned(),
            origin: Origin::Files { input: input.clone(), answer: answer.clone() },
            counts_for: Vec::new(),
        });
    }
    tests.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    Ok(tests)
}

impl Test {
    pub fn shown_name(&self) -> String {
        show::escape(self.name.as_bytes())
    }

    /// Reads or generates the test, without the cache.
    pub fn make(&self, jury: &Jury) -> Result<Case> {
        match &self.origin {
            Origin::Files { input, answer } => Ok(Case {
                input: files::read_text(Some(input))?,
                answer: files::read_text(Some(answer))?,
            }),
            Origin::Generated { recipe, .. } => {
                let make = || -> Result<Case> {
                    let input = jury.generate(recipe)?;
                    Ok(Case { answer: jury.solve(&input)?, input })
                };
                make().with_context(|| format!("cannot make the test {}", self.name))
            }
        }
    }

    /// A test with a recorded hash is cached, and whatever is loaded has that hash.
    pub fn load(&self, jury: &Jury) -> Result<Case> {
        let Origin::Generated { recipe, hash: Some(hash), .. } = &self.origin else {
            return self.make(jury);
        };
        let programs = jury.prepare(&[&jury.generator, &jury.solver])?;
        let key = files::hash(recipe.arguments().iter().chain([hash, &programs]));
        let stem = files::cache("tests")?.join(key);
        let [input, answer] = ["in", "ans"].map(|extension| stem.with_extension(extension));
        if let (Ok(input), Ok(answer)) = (fs::read(&input), fs::read(&answer)) {
            let case = Case { input, answer };
            if case.hash() == *hash {
                return Ok(case);
            }
        }
        let case = self.make(jury)?;
        ensure!(
            case.hash() == *hash,
            "the test {} does not match its recorded hash; see `judge check`",
            self.name
        );
        files::replace(&input, &case.input)?;
        files::replace(&answer, &case.answer)?;
        Ok(case)
    }
}
