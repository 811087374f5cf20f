//! The folder that a contestant works in: its `judge.toml`, and what lies beside the solution.

mod compete;
mod programs;
mod statement;
mod tests;

use crate::contest_settings::{SETTINGS, read_defaults, read_settings};
use crate::{Options, ProblemSource, Purpose, role_names};
use anyhow::{Context, Result, bail, ensure};
use judge_base::{events, files};
use judge_model::{Problem, Suite};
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
    /// The tests that cargo-compete saved for the solution.
    compete: Option<PathBuf>,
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
            options.grader = options.grader.or_else(|| self.find_grader(&self.solution));
        }
        if let Some(path) = &self.compete {
            options = compete::settle(path, options)?;
        }
        let named_statement = options.statement.take();
        let mut options = Options { statement: None, ..options.or(self.defaults.clone()) };
        let statement = match named_statement {
            Some(path) => Some(self.open_statement(&path)?),
            None => self.find_statement().filter(|_| self.takes_neighbours).and_then(|path| {
                self.open_statement(&path)
                    .inspect_err(|cause| statement::warn_of(&path, cause))
                    .ok()
            }),
        };
        let statement = statement.filter(|it| {
            it.settle_comparison(&mut options)
                .inspect_err(|cause| statement::warn_of(&it.path, cause))
                .is_ok()
        });
        ensure!(
            options.interactive != Some(true) || options.interactor.is_some(),
            "the problem is interactive; put an interactor.py or .cpp beside the solution, or name one with --interactor"
        );
        let mut problem = Problem::default();
        options.apply(&mut problem)?;
        if let Some(statement) =
            statement.as_ref().filter(|_| purpose == Purpose::Stress && problem.generator.is_none())
        {
            statement::take_spec(&mut problem, statement, options.rules.as_deref())?;
        }
        let (folder, spec) = (self.clone(), options.spec.or_else(|| self.find_spec()));
        problem.suite = Some(Box::new(move |problem| {
            let needs_answers = !problem.output_check.is_interactive();
            folder.tests(needs_answers, spec.as_deref(), statement.as_ref()).map(Suite::plain)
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
        settings.grader = settings.grader.or_else(|| self.find_grader(path));
        flags.clone().or(settings).solution(path)
    }

    fn own_solution(&self) -> Option<&Path> {
        Some(&self.solution)
    }

    fn failures(&self) -> PathBuf {
        let folder = self.folder.join(FAILURES);
        match () {
            _ if !self.takes_neighbours => PathBuf::from(FAILURES),
            _ if self.compete.is_some() || self.holds_several_problems() => {
                folder.join(stem(&self.solution))
            }
            _ => folder,
        }
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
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
            compete: compete::find(solution),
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
        let is_for_contest =
            files::exists(Path::new(SETTINGS)) || here.tests(false, None, None).is_ok();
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
        ContestFolder { takes_neighbours: false, compete: None, ..self }
    }
}
