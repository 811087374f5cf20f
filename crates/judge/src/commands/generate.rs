//! `judge gen`

use crate::cli::{Gen, Jobs};
use crate::{report, signals};
use anyhow::Result;
use judge_base::events::Task;
use judge_base::{files, text, workers};
use judge_formats::problem_folder::Library;
use judge_formats::{Options, ProblemSource, Purpose};
use judge_model::Problem;
use std::path::Path;

pub fn run(library: &Library, Gen { id, shape, seed, set, suite }: &Gen) -> Result<()> {
    let origin = library.find(id)?;
    if let Some(folder) = suite {
        return write_suite(&origin.problem(Purpose::Test, &Options::default())?, id, folder);
    }
    let problem = origin.problem(Purpose::Roles, &Options::default())?;
    let recipe =
        problem.parameters.recipe(shape.as_deref(), *seed, &set.iter().cloned().collect())?;
    report::print_raw(&problem.generator()?.generate(&recipe)?)
}

fn write_suite(problem: &Problem, id: &str, folder: &Path) -> Result<()> {
    signals::catch()?;
    let tests = problem.suite()?.tests;
    let task = Task::start(id, Some(tests.len()));
    workers::map(Jobs::default().count(), &tests, |_, test| {
        let case = test.load(problem)?;
        files::create(&folder.join(format!("{}.ans", test.name)), case.answer())?;
        files::create(&folder.join(format!("{}.in", test.name)), &case.input)?;
        task.advance();
        Ok(())
    })?;
    drop(task);
    report::print(&format!(
        "{} in {}\n",
        text::count(tests.len() as u64, "test"),
        text::path(folder)
    ))
}
