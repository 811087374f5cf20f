//! One module for each command that needs more than a few lines.

mod check;
mod generate;
mod judging;
mod list;
mod new;
mod stress;
mod test;

use crate::cli::{Cli, Command};
use crate::jury::Jury;
use crate::problem::{Library, Problem, builtin};
use crate::{bundle, files, show};
use anyhow::{Context, Result};
use clap::CommandFactory;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn dispatch(Cli { root, command }: Cli) -> Result<ExitCode> {
    let library = || Library::open(root.clone());
    let passed = match command {
        Command::BuiltInSolver { name } => {
            return Ok(builtin(&name).context("there is no such solver")?.solver().run(None));
        }
        Command::Solve { id, file, naive } => {
            return solve(&library()?.problem(&id)?, file.as_deref().and_then(named_file), naive);
        }
        Command::Validate { id, files } => validate(&library()?.problem(&id)?, &files)?,
        Command::Test(options) => test::run(&library()?, &options)?,
        Command::Stress(options) => stress::run(&library()?, &options)?,
        Command::Check { id, record, jobs } => {
            check::run(&library()?.select(id.as_deref())?, record, jobs.count())?
        }
        Command::List { id } => list::run(&library()?.select(id.as_deref())?).map(|()| true)?,
        Command::Gen(options) => generate::run(&library()?, options).map(|()| true)?,
        Command::New { id } => new::run(root, &id).map(|()| true)?,
        Command::Bundle { id } => {
            show::print_raw(&bundle::of(&library()?.problem(&id)?)?).map(|()| true)?
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            show::print_raw(&script).map(|()| true)?
        }
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// `None` for `-`, which means standard input.
fn named_file(path: &Path) -> Option<&Path> {
    Some(path).filter(|path| path.as_os_str() != "-")
}

fn solve(problem: &Problem, file: Option<&Path>, naive: bool) -> Result<ExitCode> {
    let jury = Jury::of(problem)?;
    if let Some(builtin) = jury.compiled(&jury.solver).filter(|_| !naive) {
        return Ok(builtin.solver().run(file));
    }
    let input = jury.tidy(files::read_text(file)?)?;
    show::print_raw(&if naive { jury.solve_naively(&input)? } else { jury.solve(&input)? })?;
    Ok(ExitCode::SUCCESS)
}

fn validate(problem: &Problem, paths: &[PathBuf]) -> Result<bool> {
    let (jury, mut all_valid) = (Jury::of(problem)?, true);
    for path in paths {
        let validity = jury.validate(&files::read_raw(named_file(path))?)?;
        all_valid &= validity.is_ok();
        let name = named_file(path).map_or("standard input".to_string(), show::path);
        show::print(&format!("{name}: {}\n", validity.err().as_deref().unwrap_or("valid")))?;
    }
    Ok(all_valid)
}
