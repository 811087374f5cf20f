//! The folder that a contestant works in: its `judge.toml`, and what lies beside the solution.

use crate::{GeneratorCall, Options, ProblemSource, Purpose, test_folder};
use anyhow::{Context, Result, bail, ensure};
use judge_base::{events, files, text};
use judge_model::{Problem, Suite, Test, check_memory, check_seconds, check_tolerance};
use judge_run::{Source, languages};

use std::path::{Path, PathBuf};

pub const SETTINGS: &str = "judge.toml";
pub const FAILURES: &str = "failures";

/// A folder's `judge.toml`, if it has one. Its paths start from that folder.
pub fn read_settings(folder: &Path) -> Result<Options> {
    let path = folder.join(SETTINGS);
    if !files::exists(&path) {
        return Ok(Options::default());
    }
    let text = files::read_string(&path)?;
    let parse = || -> Result<Options> {
        let mut settings: Options = crate::parse_toml(&text)?;
        settings.time_limit.map(check_seconds).transpose().context("time-limit")?;
        settings.memory_limit.map(check_memory).transpose().context("memory-limit")?;
        settings.tolerance.map(check_tolerance).transpose().context("tolerance")?;
        settings.generator =
            settings.generator.map(|line| GeneratorCall::parse(&line.path, folder)).transpose()?;
        Ok(settings.under(folder))
    };
    parse().with_context(|| path.display().to_string())
}

#[derive(Clone)]
pub struct ContestFolder {
    solution: PathBuf,
    /// Empty for the working folder, so that paths stay short.
    folder: PathBuf,
    settings: Options,
    entries: Vec<PathBuf>,
    /// False if only `judge.toml` counts, and flags name the rest.
    takes_neighbours: bool,
}

impl ProblemSource for ContestFolder {
    fn problem(&self, purpose: Purpose, flags: &Options) -> Result<Problem> {
        self.solution
            .metadata()
            .with_context(|| format!("cannot read {}", self.solution.display()))?;
        let mut options = flags.clone().or(self.settings.clone());
        if self.takes_neighbours {
            self.find_programs(&mut options, purpose == Purpose::Stress)?;
        }
        ensure!(
            options.interactive != Some(true) || options.interactor.is_some(),
            "the problem is interactive; put an interactor.py or .cpp beside the solution, or name one with --interactor"
        );
        let mut problem = Problem::default();
        options.apply(&mut problem)?;
        let folder = self.clone();
        problem.suite = Some(Box::new(move |problem| {
            folder.tests(!problem.output_check.is_interactive()).map(Suite::plain)
        }));
        Ok(problem)
    }

    fn solution(&self, path: &Path, flags: &Options) -> Result<Source> {
        flags.clone().or(self.settings.clone()).solution(path)
    }

    fn own_solution(&self) -> Option<&Path> {
        Some(&self.solution)
    }

    fn failures(&self) -> PathBuf {
        let folder = self.folder.join(FAILURES);
        match () {
            _ if !self.takes_neighbours => PathBuf::from(FAILURES),
            _ if self.holds_several_problems() => folder.join(stem(&self.solution)),
            _ => folder,
        }
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file is named after a solution, as `a.in` and `a-1.in` are after `a.cpp`.
fn is_named_after(path: &Path, solution: &Path) -> bool {
    stem(path)
        .strip_prefix(&stem(solution))
        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

impl ContestFolder {
    pub fn beside(solution: &Path) -> Result<ContestFolder> {
        let folder = solution.parent().unwrap_or(Path::new("")).to_path_buf();
        events::emit(events::Event::Read(solution));
        // A folder may let its files be read, and not be listed.
        let (settings, entries) =
            (read_settings(&folder)?, files::entries(&folder).unwrap_or_default());
        Ok(ContestFolder {
            solution: solution.to_path_buf(),
            folder,
            settings,
            entries,
            takes_neighbours: true,
        })
    }

    pub fn without_neighbours(self) -> ContestFolder {
        ContestFolder { takes_neighbours: false, ..self }
    }

    /// Fills the roles that are still open, by the names of files, and says which it took.
    fn find_programs(&self, options: &mut Options, for_stress: bool) -> Result<()> {
        let mut taken = Vec::new();
        let mut fill = |role: &mut Option<PathBuf>, flag: &str, starts: &[&str]| -> Result<()> {
            if role.is_none() {
                *role = self.program(flag, starts)?;
                taken.extend(role.iter().map(|path| format!("--{flag} {}", text::path(path))));
            }
            Ok(())
        };
        if for_stress {
            let mut generator = options.generator.as_ref().map(|call| call.path.clone());
            fill(&mut generator, "generator", &["gen"])?;
            let found =
                generator.map(|path| GeneratorCall::parse(&path, Path::new(""))).transpose()?;
            options.generator = options.generator.take().or(found);
            fill(&mut options.naive, "naive", &["brute", "naive"])?;
            fill(&mut options.validator, "validator", &["valid"])?;
        }
        fill(&mut options.checker, "checker", &["check"])?;
        fill(&mut options.interactor, "interactor", &["interactor"])?;
        if !taken.is_empty() {
            events::note(format!("taking {}", taken.join(" ")));
        }
        Ok(())
    }

    fn program(&self, flag: &str, starts: &[&str]) -> Result<Option<PathBuf>> {
        let named = self.entries.iter().filter(|path| {
            starts.iter().any(|start| stem(path).starts_with(start))
                && path.is_file()
                && stem(path) != stem(&self.solution)
        });
        let (sources, others): (Vec<_>, Vec<_>) =
            named.partition(|path| languages::of(path).is_some());
        // An executable beside its source is an old build of it.
        let is_program = |path: &&PathBuf| {
            let is_script = || {
                ["", "sh"].map(std::ffi::OsStr::new).contains(&path.extension().unwrap_or_default())
            };
            is_script()
                && which::which(Path::new(".").join(path)).is_ok()
                && sources.iter().all(|it| stem(it) != stem(path))
        };
        let found =
            Vec::from_iter(others.into_iter().filter(is_program).chain(sources.iter().copied()));
        if found.len() > 1 {
            let names = Vec::from_iter(found.iter().map(|path| path.display().to_string()));
            bail!(
                "{} could each play the same part; choose one with --{flag}",
                names.join(" and ")
            );
        }
        Ok(found.into_iter().next().cloned())
    }

    /// Whether tests here are named after other solutions, as in one folder for a whole contest.
    fn holds_several_problems(&self) -> bool {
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
    fn tests(&self, needs_answers: bool) -> Result<Vec<Test>> {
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
            bail!("both {first} and {second} hold tests; choose with --tests");
        }
        let mut tests = places.swap_remove(0).1;
        let saved = test_folder::fixtures(&self.failures(), needs_answers)?;
        tests.extend(
            saved
                .into_iter()
                .map(|test| Test { name: format!("{FAILURES}/{}", test.name), ..test }),
        );
        ensure!(
            !tests.is_empty(),
            "there are no tests beside {}; put NAME.in and NAME.ans in tests/, or name a folder with --tests",
            self.solution.display()
        );
        Ok(tests)
    }
}
