//! Judges solutions, stress-tests them, and shrinks the inputs that break them.
//!
//! The command line is the interface. Inside, a solution's failure is a `Verdict`, and every
//! `Err` is bad usage or the jury's fault.
#![forbid(unsafe_code)]

#[cfg(not(target_os = "linux"))]
compile_error!("judge runs on Linux, WSL 2 included; the solver crates build anywhere");

mod bundle;
mod cli;
mod commands;
mod compare;
mod contestant;
mod files;
mod grade;
mod jury;
mod problem;
mod program;
mod run;
mod show;
mod stress;
mod suite;
mod workers;

use clap::Parser;
use std::process::ExitCode;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let result = match std::env::args_os().nth(1) {
        // Parsing would add to the memory that every launched program starts from.
        Some(first) if first == run::LAUNCHER_ARGUMENT => run::serve().map(|()| ExitCode::SUCCESS),
        _ => commands::dispatch(cli::Cli::parse()),
    };
    result.unwrap_or_else(|error| {
        if workers::interrupted() {
            return ExitCode::from(workers::INTERRUPTED_CODE);
        }
        show::complain("error", &format!("{error:#}"));
        ExitCode::from(2)
    })
}
