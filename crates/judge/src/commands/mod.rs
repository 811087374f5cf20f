//! One module for each command that needs more than a few lines.

mod bundle;
mod check;
mod copies;
mod export;
mod generate;
mod harden;
mod import;
mod list;
mod listen;
mod new;
mod run;
mod spec;
mod statement;
mod stress;
mod subject;
pub mod suspects;
mod test;
mod validate;
pub mod watch;

use crate::cli::{self, Cli, Command};
use crate::{built_in, report, signals};
use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, CommandFactory};
use judge_base::{files, workers};
use judge_formats::{Options, ProblemSource, Purpose, source};
use judge_model::Problem;
use std::path::Path;
use std::process::ExitCode;

pub fn dispatch(cli: &Cli, matches: &ArgMatches) -> Result<ExitCode> {
    let library = || built_in::library(cli.root.clone());
    let passed = match &cli.command {
        Command::BuiltInSolver { name } => {
            return Ok(built_in::row(name).context("there is no such solver")?.solver.run(None));
        }
        Command::Solve { id, file, naive } => {
            return solve(&library()?.find(id)?, file.as_deref().and_then(named_file), *naive);
        }
        Command::Validate { id, rules, files } => {
            let flags = Options { rules: cli::joined(rules), ..Options::default() };
            let problem = source::open_problem(&library()?, id)?.problem(Purpose::Roles, &flags)?;
            ensure!(rules.is_empty() || problem.spec.is_some(), "--where needs a spec");
            validate::run(&problem, files)?
        }
        Command::Spec { path, rules } => spec::run(&library()?, path, rules).map(|()| true)?,
        Command::Test(test) => {
            watch::repeat(test.judging.watch, true, || test::run(&library()?, test))?
        }
        Command::Stress(stress) => watch::repeat(stress.judging.watch, false, || {
            stress::run(&library()?, stress, matches)
        })?,
        Command::Run(run) => run::run(run)?,
        Command::Check(check) => check::run(&library()?, check)?,
        Command::Harden(harden) => harden::run(&library()?, harden)?,
        Command::List { id } => list::run(&library()?, id.as_deref()).map(|()| true)?,
        Command::Show { id } => list::show(&library()?, id).map(|()| true)?,
        Command::Gen(generate) => generate::run(&library()?, generate).map(|()| true)?,
        Command::New { id, lang } => new::run(cli.root.clone(), id, *lang).map(|()| true)?,
        Command::Import { source, into } => import::run(source, into.as_deref()).map(|()| true)?,
        Command::Listen(listen) => listen::run(listen).map(|()| true)?,
        Command::Export { id, to, out, jobs } => {
            export::run(&*source::open_problem(&library()?, id)?, *to, out, jobs.count())
                .map(|()| true)?
        }
        Command::Statement { ids, out } => statement::run(&library()?, ids, out).map(|()| true)?,
        Command::Bundle(bundle) => bundle::run(&library()?, bundle)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "judge", &mut script);
            report::print_raw(&script).map(|()| true)?
        }
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reports an error, if there is one.
pub fn exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        if workers::interrupted() {
            report::complain("note", "interrupted");
            return ExitCode::from(signals::INTERRUPTED_CODE);
        }
        report::complain("error", &format!("{error:#}"));
        ExitCode::from(2)
    })
}

pub fn prune_cache() {
    if let Err(error) = judge_base::cache::prune() {
        report::complain("warning", &format!("{error:#}"));
    }
}

/// `None` for `-`, which means standard input.
fn named_file(path: &Path) -> Option<&Path> {
    Some(path).filter(|path| path.as_os_str() != "-")
}

/// The problem's solver, if that is compiled in.
fn compiled_solver(
    origin: &dyn ProblemSource,
    problem: &Problem,
) -> Option<&'static built_in::Row> {
    built_in::row(origin.built_in()?)
        .filter(|_| problem.solver.as_ref().is_some_and(|it| it.is_trusted()))
}

fn solve(origin: &dyn ProblemSource, file: Option<&Path>, naive: bool) -> Result<ExitCode> {
    let problem = origin.problem(Purpose::Roles, &Options::default())?;
    if let Some(row) = compiled_solver(origin, &problem).filter(|_| !naive) {
        return Ok(row.solver.run(file));
    }
    let (input, solver) = (
        problem.tidy(files::read_text(file)?)?,
        if naive { problem.naive()? } else { problem.solver()? },
    );
    report::print_raw(&solver.solve(&input)?).map(|()| ExitCode::SUCCESS)
}
