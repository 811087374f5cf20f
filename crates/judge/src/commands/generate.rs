//! `judge gen`

use crate::cli::{self, Gen, Jobs};
use crate::{report, signals};
use anyhow::{Result, ensure};
use judge_base::events::Task;
use judge_base::{files, text, workers};
use judge_formats::problem_folder::Library;
use judge_formats::{Options, Purpose, source};
use judge_model::Problem;
use std::path::Path;

pub fn run(library: &Library, Gen { id, shape, max, rules, seed, set, suite }: &Gen) -> Result<()> {
    let origin = source::open_problem(library, id)?;
    if let Some(folder) = suite {
        return write_suite(
            &origin.problem(Purpose::Test, &Options::default())?,
            &id.to_string_lossy(),
            folder,
        );
    }
    // With rules, even none, the spec generates in place of any program.
    let flags =
        Options { rules: cli::joined(rules).or(max.then(String::new)), ..Options::default() };
    let problem = origin.problem(Purpose::Roles, &flags)?;
    ensure!(flags.rules.is_none() || problem.spec.is_some(), "--max and --where need a spec");
    let shape = shape.as_deref().or(max.then_some("max"));
    let recipe = problem.parameters.recipe(shape, *seed, &set.iter().cloned().collect())?;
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
