//! What `test` and `stress` make of their arguments: a problem, and a solution to judge on it.

use crate::cli::Judging;
use crate::report;
use anyhow::{Context, Result, bail, ensure};
use judge_base::events::Task;
use judge_base::text;
use judge_formats::Options;
use judge_formats::contest_folder::ContestFolder;
use judge_formats::package::{self, Package};
use judge_formats::problem_folder::{Library, ProblemFolder};
use judge_model::{Entry, Problem};
use judge_run::{Source, Unavailable, roles};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What an argument names. A problem's ID wins where a file or a folder has that name too.
pub enum Target<'a> {
    ProblemFolder(Box<ProblemFolder<'a>>),
    Package(Arc<Package>),
    File(PathBuf),
}

impl<'a> Target<'a> {
    pub fn of(library: &'a Library, name: &Path) -> Result<Target<'a>> {
        let id = name.to_string_lossy();
        Ok(match () {
            _ if library.ids().contains(id.trim_end_matches('/')) => {
                Target::ProblemFolder(library.find(&id)?.into())
            }
            _ if package::is_package(name) => Target::Package(Package::open(name)?),
            _ if name.is_dir() => {
                bail!("the folder {} is no package: it has no problem.yaml", name.display())
            }
            _ if name.exists() || judge_run::languages::of(name).is_some() => {
                Target::File(name.to_path_buf())
            }
            _ => Target::ProblemFolder(library.find(&id)?.into()),
        })
    }
}

pub struct Subject {
    pub problem: Problem,
    /// `None` for the problem's own solver.
    pub source: Option<Source>,
    name: Option<String>,
    pub kind: Kind,
}

pub enum Kind {
    /// With its solver, if that is compiled in.
    ProblemFolder(Option<fastio::Solver>),
    Package,
    /// A solution as the argument, in the folder that holds the rest.
    Beside(Box<ContestFolder>),
    Flags,
}

impl Judging {
    pub fn options(&self) -> Options {
        Options {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            compiler: self.compiler.clone(),
            flags: self.flags.clone(),
            ..Options::default()
        }
    }
}

impl Subject {
    pub fn new(target: Option<Target>, judging: &Judging, mut options: Options) -> Result<Subject> {
        let mut solution = judging.solution.clone();
        if let Some(Target::File(path)) = &target {
            ensure!(
                solution.replace(path.clone()).is_none(),
                "{} is a solution already, so -s is one too many",
                path.display()
            );
        }
        ensure!(
            solution.is_some() || (options.compiler.is_none() && options.flags.is_none()),
            "--compiler and --flags need a solution, named with -s"
        );
        let name = solution.as_deref().map(text::path);
        let source =
            |options: &Options| solution.as_ref().map(|path| options.solution(path)).transpose();
        match (target, &solution) {
            (Some(Target::ProblemFolder(stored)), _) => {
                let problem = stored.whole(&options)?;
                let kind = Kind::ProblemFolder(
                    super::compiled_solver(&stored, &problem).map(|row| row.solver),
                );
                Ok(Subject { source: source(&options)?, problem, name, kind })
            }
            (_, None) => bail!("name a solution with -s"),
            (Some(Target::Package(package)), _) => {
                let mut problem = package.problem(&options)?;
                let source =
                    source(&options)?.map(|source| package.with_includes(source)).transpose()?;
                judge_engine::timing::settle(&mut problem, judging.jobs.count())?;
                Ok(Subject { problem, source, name, kind: Kind::Package })
            }
            (target, Some(path)) => {
                let folder = ContestFolder::beside(path)?;
                path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
                options = folder.options(options)?;
                if target.is_some() {
                    let for_stress = options.shortcuts;
                    folder.find_programs(&mut options, for_stress)?;
                }
                folder.require_interactor(&options)?;
                let mut problem = Problem::default();
                options.apply(&mut problem)?;
                let kind =
                    if target.is_some() { Kind::Beside(Box::new(folder)) } else { Kind::Flags };
                Ok(Subject { source: source(&options)?, problem, name, kind })
            }
        }
    }

    pub fn solution_name(&self) -> Result<String> {
        self.name.clone().map_or_else(|| Ok(self.problem.solver()?.name()), Ok)
    }

    /// Builds the solution, and shows its compiler's warnings.
    pub fn enter(&self) -> Result<Entry> {
        let Problem { limits, files, .. } = &self.problem;
        let Some(source) = &self.source else {
            return Ok(Entry::Ready {
                contestant: self.problem.solver()?.enter(*limits)?,
                warnings: Vec::new(),
            });
        };
        let _task = Task::start(&format!("building {}", self.solution_name()?), Some(1));
        let entry = roles::enter(source, *limits, files)?;
        if let Entry::Ready { warnings, .. } = &entry {
            report::warn_of(warnings);
        }
        Ok(entry)
    }
}

/// A package does without validators if none can run here.
pub fn prepare_package_validator(problem: &mut Problem) -> Result<()> {
    match problem.validator.as_ref().map(|validator| validator.prepare()) {
        Some(Err(error)) if error.is::<Unavailable>() => problem.validator = None,
        prepared => _ = prepared.transpose()?,
    }
    Ok(())
}
