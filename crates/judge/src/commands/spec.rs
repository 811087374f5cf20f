//! `judge spec`

use crate::{cli, report};
use anyhow::Result;
use judge_base::text;
use judge_engine::stress::Examples;
use judge_formats::problem_folder::Library;
use judge_formats::{Options, Purpose, source, test_folder};
use judge_model::Problem;
use std::path::Path;

pub fn run(library: &Library, path: &Path, rules: &[String]) -> Result<()> {
    let examples = if path.is_dir() && !source::is_problem(library, path) {
        let mut tests = test_folder::find(path, false)?;
        tests.retain(|test| !test.name.starts_with("failures/"));
        Examples::of_tests(&Problem::default(), &tests)?
    } else {
        let problem = source::open(library, path)?.problem(Purpose::Test, &Options::default())?;
        Examples::of_tests(&problem, &problem.suite()?.tests)?
    };
    let guess = examples.guess(cli::joined(rules).as_deref())?;
    let count = text::count(examples.len() as u64, "test");
    report::print(&format!(
        "# Guessed from {count}. Put in the statement's limits, and drop any rule it lacks.\n{}",
        guess.tight.text()
    ))
}
