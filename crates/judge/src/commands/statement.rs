//! `judge statement`

use crate::{report, signals};
use anyhow::Result;
use judge_base::text;
use judge_formats::problem_folder::Library;
use judge_formats::statement::{self, Statement};
use judge_formats::{Options, Purpose, source};
use std::path::{Path, PathBuf};

pub fn run(library: &Library, names: &[PathBuf], out: &Path) -> Result<()> {
    signals::catch()?;
    let read = |name: &PathBuf| {
        let origin = source::open_problem(library, name)?;
        let mut problem = origin.problem(Purpose::Test, &Options::default())?;
        judge_engine::timing::recall(&mut problem)?;
        judge_engine::timing::settle(&mut problem, crate::cli::Jobs::default().count())?;
        Statement::of(&problem, &origin.subtasks(), Some(&problem.suite()?))
    };
    statement::write(&names.iter().map(read).collect::<Result<Vec<_>>>()?, out)?;
    report::print(&format!("Wrote {}\n", text::path(out)))
}
