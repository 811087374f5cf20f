//! What `test` and `stress` make of the options that they share.

use crate::cli::Judging;
use crate::contestant::{Allowance, Contestant};
use crate::jury::Jury;
use crate::problem::{Problem, manifest::Programs};
use crate::program::Source;
use crate::show;
use anyhow::{Context, Result};

const USUAL: Allowance = Allowance { seconds: 2.0, memory_mib: 512 };

/// The contestant or its compile error, and what to call it.
pub struct Entry {
    pub contestant: Result<Contestant, String>,
    pub name: String,
}

impl Judging {
    pub fn allowance(&self, problem: Option<&Problem>) -> Allowance {
        let usual = problem.map_or(USUAL, Problem::allowance);
        Allowance {
            seconds: self.time_limit.unwrap_or(usual.seconds),
            memory_mib: self.memory_limit.unwrap_or(usual.memory_mib),
        }
    }

    pub fn jury(&self, problem: Option<&Problem>, given: Programs) -> Result<Jury> {
        let given = Programs { checker: self.checker.clone(), ..given };
        let mut jury = Jury::new(problem, given, self.allowance(problem))?;
        jury.tolerance = self.tolerance.or(jury.tolerance);
        jury.prepare(&[&jury.checker])?;
        Ok(jury)
    }

    pub fn entry(&self, problem: Option<&Problem>, jury: &Jury) -> Result<Entry> {
        let allowance = self.allowance(problem);
        let Some(path) = &self.solution else {
            problem.context("name a solution with -s")?;
            let contestant = Ok(jury.solver_as_contestant(allowance)?);
            return Ok(Entry { contestant, name: jury.solver_name() });
        };
        let flags = shlex::split(self.flags.as_deref().unwrap_or_default());
        let flags = flags.context("--flags has an unclosed quote")?;
        let source = Source { path: path.clone(), compiler: self.compiler.clone(), flags };
        let _bar = show::progress(Some(1), format!("building {}", show::path(path)));
        Ok(Entry { contestant: Contestant::build(&source, allowance)?, name: show::path(path) })
    }
}
