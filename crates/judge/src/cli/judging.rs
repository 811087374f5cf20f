//! The flags of `test` and `stress`.

use super::{Jobs, checked};
use anyhow::Result;
use clap::Args;
use judge_model::{check_memory, check_seconds, check_tolerance};
use std::path::PathBuf;

#[derive(Args)]
pub struct Test {
    /// A solution, a problem or a package's folder [default: the solution here, or all problems]
    #[arg(value_name = "FILE|ID|DIR")]
    pub id: Option<PathBuf>,
    /// Use the tests under this folder, in place of the usual ones
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Run a failed subtask's remaining tests too
    #[arg(long)]
    pub all: bool,
    /// Run a build with sanitizers or overflow checks, and with looser limits
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Stress {
    /// A solution, a problem or a package's folder
    #[arg(value_name = "FILE|ID|DIR")]
    pub id: Option<PathBuf>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Stop after this long [default: 10, unless --cases is given]
    #[arg(long, value_name = "S", value_parser = checked(check_seconds))]
    pub seconds: Option<f64>,
    /// With --cases, the same seed always gives the same cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Try and shrink this input, in place of generated ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["cases"])]
    pub input: Option<PathBuf>,
    /// Take the samples from under this folder, in place of the usual ones
    #[arg(long, value_name = "DIR", conflicts_with = "input")]
    pub tests: Option<PathBuf>,
    /// Stop shrinking after this long
    #[arg(long, default_value_t = 45.0, value_name = "S", value_parser = checked(check_seconds_or_zero))]
    pub shrink_seconds: f64,
    /// Where to keep a failing case [default: failures/ID, or failures/ beside FILE]
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// Also add a failing case to the problem's fixtures
    #[arg(long)]
    pub keep: bool,
    /// A program that prints an input, and any arguments; the seed goes for {seed}, or else last
    #[arg(long, value_name = "PROGRAM")]
    pub generator: Option<PathBuf>,
    /// A program that prints the right answer
    #[arg(long, value_name = "PROGRAM")]
    pub naive: Option<PathBuf>,
    /// A program that reads an input and exits with 0 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    pub validator: Option<PathBuf>,
    /// What an input is [default: input.spec, or a.spec for a.cpp]
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// More rules for the spec, written, read or guessed
    #[arg(long = "where", value_name = "RULES", allow_hyphen_values = true)]
    pub rules: Vec<String>,
    /// Never guess what an input is
    #[arg(long)]
    pub no_guess: bool,
    #[command(flatten)]
    pub judging: Judging,
}

/// What `test` and `stress` share.
#[derive(Args)]
pub struct Judging {
    /// A source file, or any executable [default: the problem's own solver]
    #[arg(short, long, value_name = "FILE", display_order = 0)]
    pub solution: Option<PathBuf>,
    #[command(flatten)]
    pub building: Building,
    /// CPU time for each input [default: the problem's, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = checked(check_seconds))]
    pub time_limit: Option<f64>,
    /// Memory for each input [default: the problem's, or 512]
    #[arg(long, value_name = "MIB", value_parser = checked(check_memory))]
    pub memory_limit: Option<u64>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = checked(check_tolerance))]
    pub tolerance: Option<f64>,
    /// Take YES, Yes and yes for the same
    #[arg(long)]
    pub ignore_case: bool,
    /// Several outputs are right and there is no checker, so count only crashes and limits
    #[arg(long)]
    pub any_answer: bool,
    /// A program that takes the files `input output answer` and exits with 0 or 1
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["tolerance", "ignore_case", "any_answer"])]
    pub checker: Option<PathBuf>,
    /// A program that takes the file `input`, talks with the solution, and exits with 0 or 1
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["tolerance", "ignore_case", "any_answer"])]
    pub interactor: Option<PathBuf>,
    /// The statement, saved or pasted [default: statement.md or its like, or a.md for a.cpp]
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    /// The solution reads this file, and not standard input
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// The solution writes this file, and not standard output
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
    /// Run again whenever a source or a test is saved
    #[arg(short, long)]
    pub watch: bool,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Building {
    /// The solution's compiler or interpreter
    #[arg(long, value_name = "PROGRAM")]
    pub compiler: Option<PathBuf>,
    /// More flags for it, such as "-std=c++17 -fsanitize=undefined"
    #[arg(long, allow_hyphen_values = true)]
    pub flags: Option<String>,
    /// The file with the main function, if the solution has none [default: grader.cpp or its like]
    #[arg(long, value_name = "FILE")]
    pub grader: Option<PathBuf>,
    /// Show all of a compile error
    #[arg(long)]
    pub all_errors: bool,
}

fn check_seconds_or_zero(seconds: f64) -> Result<()> {
    if seconds == 0.0 { Ok(()) } else { check_seconds(seconds) }
}
