//! Judges solutions, stress-tests them, and shrinks the inputs that break them.
//!
//! The command line is the interface. This is the only layer that knows a flag or prints.
#![forbid(unsafe_code)]

mod built_in;
mod bundle;
mod cli;
mod commands;
mod download;
mod report;
mod signals;

use clap::{CommandFactory, FromArgMatches};
use std::process::ExitCode;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Parsing would add to the memory that every launched program starts from.
    if std::env::args_os().nth(1).is_some_and(|first| first == judge_run::LAUNCHER_ARGUMENT) {
        return commands::exit_code(judge_run::serve().map(|()| ExitCode::SUCCESS));
    }
    let matches = cli::Cli::command().get_matches();
    let cli = cli::Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    judge_base::events::listen(|event| {
        commands::watch::notice(&event);
        report::progress::draw(event);
    });
    let code = commands::exit_code(commands::dispatch(&cli, &matches));
    commands::prune_cache();
    code
}
