//! A spec on its own, as a problem that has a generator and a validator and nothing else.

use crate::contest_folder::FAILURES;
use crate::{Options, ProblemSource, Purpose};
use anyhow::Result;
use judge_base::files;
use judge_model::Problem;
use judge_spec::Spec;
use std::path::{Path, PathBuf};

pub const SPEC: &str = "input.spec";

pub struct SpecFile(pub PathBuf);

pub fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("spec"))
}

pub fn read_spec(path: &Path) -> Result<Spec> {
    Ok(Spec::parse(&path.to_string_lossy(), &files::read_string(path)?)?)
}

impl ProblemSource for SpecFile {
    fn problem(&self, _: Purpose, flags: &Options) -> Result<Problem> {
        let mut problem = Problem::default();
        flags
            .clone()
            .or(Options { spec: Some(self.0.clone()), ..Options::default() })
            .apply(&mut problem)?;
        Ok(problem)
    }

    fn failures(&self) -> PathBuf {
        self.0.with_file_name(FAILURES)
    }
}
