//! The folder that a contestant works in: its `judge.toml`, and what lies beside the solution.

use crate::contest_settings::{SETTINGS, read_defaults, read_settings};
use crate::role_names::{self, Fit, RoleName};
use crate::{GeneratorCall, Options, ProblemSource, Purpose, spec_file, test_folder};
use anyhow::{Context, Result, bail, ensure};
use judge_base::{events, files, text};
use judge_model::{Problem, Suite, Test};
use judge_run::{Source, languages};

use std::path::{Path, PathBuf};

pub const FAILURES: &str = "failures";

#[derive(Clone)]
pub struct ContestFolder {
    solution: PathBuf,
    /// Empty for the working folder, so that paths stay short.
    folder: PathBuf,
    settings: Options,
    /// From the folders above. What lies beside the solution wins over them.
    defaults: Options,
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
        let options = options.or(self.defaults.clone());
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
        let mut settings = self.settings.clone().or(self.defaults.clone());
        let compiler = settings.compiler.clone().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(language) = languages::of(path) {
            let is_for_another_tool =
                languages::of_tool(&compiler).is_some_and(|it| !it.contains(&language));
            let has_other_flags =
                settings.flags.as_ref().is_some_and(|it| language.refuses_flags(it));
            settings.compiler.take_if(|_| is_for_another_tool);
            if is_for_another_tool || has_other_flags {
                settings.flags = None;
                events::note(format!(
                    "how {SETTINGS} builds is for another language than {}",
                    language.name
                ));
            }
        } else if languages::of_tool(&compiler).is_some() {
            (settings.compiler, settings.flags) = (None, None);
        }
        flags.clone().or(settings).solution(path)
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
        let settings = read_settings(&folder)?;
        // A folder may let its files be read, and not be listed.
        let entries = files::entries(&folder).unwrap_or_else(|cause| {
            events::warn(format!("{cause:#}, so nothing in it is found"));
            Vec::new()
        });
        Ok(ContestFolder {
            solution: solution.to_path_buf(),
            defaults: if solution.as_os_str().is_empty() {
                Options::default()
            } else {
                read_defaults(&folder)?
            },
            folder,
            settings,
            entries,
            takes_neighbours: true,
        })
    }

    /// The solution that a command with no argument means, if the working folder is a contestant's.
    /// `has_problems` tells whether there are problem folders that it could mean instead.
    pub fn lone_solution(has_problems: bool) -> Result<Option<PathBuf>> {
        let here = ContestFolder::beside(Path::new(""))?;
        let mut solutions = here.programs();
        solutions.retain(|path| !role_names::is_helper(path));
        if solutions.iter().any(|path| languages::of(path).is_some()) {
            solutions.retain(|path| languages::of(path).is_some());
        }
        let is_for_contest = files::exists(Path::new(SETTINGS)) || here.tests(false).is_ok();
        let has_source = solutions.iter().any(|path| languages::of(path).is_some());
        match solutions[..] {
            _ if !is_for_contest && (has_problems || !has_source) => Ok(None),
            [] if has_problems => Ok(None),
            [] => bail!("there is no solution in this folder; name one, or a problem"),
            [only] => Ok(Some(only.to_path_buf())),
            _ => {
                let names =
                    Vec::from_iter(solutions.iter().take(5).map(|path| path.display().to_string()));
                bail!("which solution is meant? Name one, such as {}", names.join(" or "))
            }
        }
    }

    pub fn without_neighbours(self) -> ContestFolder {
        ContestFolder { takes_neighbours: false, ..self }
    }

    /// Fills the roles that are still open, by the names of files, and says which it took.
    fn find_programs(&self, options: &mut Options, for_stress: bool) -> Result<()> {
        let mut taken = Vec::new();
        let mut fill = |role: &mut Option<PathBuf>, name: &RoleName| -> Result<()> {
            if role.is_none() {
                *role = self.program(name)?;
                let flag = name.flag;
                taken.extend(role.iter().map(|path| format!("--{flag} {}", text::path(path))));
            }
            Ok(())
        };
        if for_stress {
            let mut generator = options.generator.as_ref().map(|call| call.path.clone());
            if options.rules.is_none() {
                fill(&mut generator, &role_names::GENERATOR)?;
            }
            let found =
                generator.map(|path| GeneratorCall::parse(&path, Path::new(""))).transpose()?;
            options.generator = options.generator.take().or(found);
            fill(&mut options.naive, &role_names::NAIVE)?;
            fill(&mut options.validator, &role_names::VALIDATOR)?;
        }
        fill(&mut options.checker, &role_names::CHECKER)?;
        fill(&mut options.interactor, &role_names::INTERACTOR)?;
        if for_stress && options.spec.is_none() {
            let named = |name: &str| {
                self.entries.iter().find(|it| spec_file::is_spec(it) && stem(it) == name)
            };
            options.spec = named(&stem(&self.solution)).or(named("input")).cloned();
            taken.extend(options.spec.iter().map(|path| format!("--spec {}", text::path(path))));
        }
        if !taken.is_empty() {
            events::note(format!("taking {}", taken.join(" ")));
        }
        Ok(())
    }

    /// Sources, and scripts that are no old build of a source.
    fn programs(&self) -> Vec<&Path> {
        let is_source = |path: &Path| languages::of(path).is_some();
        let is_script = |path: &Path| {
            ["", "sh"].map(std::ffi::OsStr::new).contains(&path.extension().unwrap_or_default())
                && which::which(Path::new(".").join(path)).is_ok()
                && self.entries.iter().all(|it| !is_source(it) || stem(it) != stem(path))
        };
        let files = self.entries.iter().map(PathBuf::as_path).filter(|path| path.is_file());
        files.filter(|path| is_source(path) || is_script(path)).collect()
    }

    fn program(&self, role: &RoleName) -> Result<Option<PathBuf>> {
        let mut found = self.programs();
        found.retain(|path| stem(path) != stem(&self.solution));
        let others = Vec::from_iter(found.iter().copied().filter(|it| !role_names::is_helper(it)));
        let fit = |path: &Path| role.fit(path, &self.solution, &others);
        let (flag, best) = (role.flag, found.iter().map(|path| fit(path)).max().unwrap_or(Fit::No));
        found.retain(|path| fit(path) == best);
        if best == Fit::Unclear {
            events::note(format!(
                "{} is not taken for the {flag}; --{flag} would take it",
                text::path(found[0])
            ));
        }
        if best < Fit::Shared {
            return Ok(None);
        }
        if found.len() > 1 {
            let names = Vec::from_iter(found.iter().map(|path| path.display().to_string()));
            bail!(
                "{} could each play the same part; choose one with --{flag}",
                names.join(" and ")
            );
        }
        Ok(Some(found[0].to_path_buf()))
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
