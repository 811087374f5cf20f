//! What `test` and `stress` make of their arguments: a problem, and a solution to judge on it.

use crate::cli::{Building, Judging};
use crate::report;
use anyhow::{Context, Result, ensure};
use judge_base::events::{self, Task};
use judge_base::text;
use judge_formats::contest_folder::ContestFolder;
use judge_formats::problem_folder::Library;
use judge_formats::{Options, ProblemSource, Purpose, source, test_folder};
use judge_model::{Entry, Problem, Suite};
use judge_run::{Errors, Source, roles};
use std::path::Path;

pub struct Subject {
    pub problem: Problem,
    /// `None` for the problem's own solver.
    pub source: Option<Source>,
    name: Option<String>,
}

/// What the argument names, or else the folder of the solution that `-s` names.
pub fn open<'a>(
    library: &'a Library,
    name: Option<&Path>,
    judging: &Judging,
) -> Result<Box<dyn ProblemSource + 'a>> {
    let Some(name) = name else {
        let solution = judging.solution.as_ref().context("name a solution with -s")?;
        return Ok(Box::new(ContestFolder::beside(solution)?.without_neighbours()));
    };
    let source = source::open(library, name)?;
    ensure!(
        source.own_solution().is_none() || judging.solution.is_none(),
        "{} is a solution already, so -s is one too many",
        name.display()
    );
    Ok(source)
}

/// What `--tests` names.
pub fn tests_under(folder: &Path, problem: &Problem) -> Result<Suite> {
    let mut tests = test_folder::find(folder, !problem.output_check.is_interactive())?;
    ensure!(!tests.is_empty(), "{} has no tests: there is no .in file in it", folder.display());
    tests.iter_mut().for_each(|test| test.arguments = problem.loosest_arguments.clone());
    Ok(Suite::plain(tests))
}

impl Judging {
    pub fn options(&self) -> Options {
        Options {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            any_answer: self.any_answer.then_some(true),
            statement: self.statement.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            ..self.building.options()
        }
    }
}

impl Building {
    pub fn options(&self) -> Options {
        Options {
            compiler: self.compiler.clone(),
            flags: self.flags.clone(),
            grader: self.grader.clone(),
            errors: if self.all_errors { Errors::All } else { Errors::CutUnlessAsked },
            ..Options::default()
        }
    }
}

impl Subject {
    pub fn new(
        origin: &dyn ProblemSource,
        purpose: Purpose,
        judging: &Judging,
        options: &Options,
    ) -> Result<Subject> {
        let solution = origin.own_solution().or(judging.solution.as_deref());
        ensure!(
            solution.is_some() || (options.compiler.is_none() && options.flags.is_none()),
            "--compiler and --flags need a solution, named with -s"
        );
        let mut problem = origin.problem(purpose, options)?;
        ensure!(solution.is_some() || !problem.is_package, "name a solution with -s");
        judge_engine::timing::recall(&mut problem)?;
        let source = solution.map(|path| origin.solution(path, options)).transpose()?;
        let source = source.map(|source| Source { rebuilt: purpose == Purpose::Test, ..source });
        Ok(Subject { problem, source, name: solution.map(text::path) })
    }

    /// Says so if the time limit is still only the lowest possible.
    pub fn note_unsettled_limit(&self) {
        if self.problem.timing.is_some() {
            let seconds = self.problem.limits.seconds;
            events::note(format!(
                "the time limit is {seconds} s or more; this result needed no more"
            ));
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
        if let Entry::Ready { warnings, .. } = &entry
            && !source.shortcuts
        {
            report::warn_of(warnings);
        }
        Ok(entry)
    }
}
