//! The command line.

use crate::problem::manifest::{check_memory, check_seconds, check_tolerance};
use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};
use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

/// Judge a solution, or find the smallest input that breaks it
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    after_help = "Examples:
  judge test salary-thuwc -s mine.cpp
  judge stress salary-thuwc -s mine.cpp
  judge stress -s mine.cpp --generator gen.py --naive brute.cpp

Exit codes: 0 passed; 1 the solution or the thing checked failed; 2 bad usage or a jury's fault"
)]
pub struct Cli {
    /// The folder that holds problems/ and fixtures/ [default: the nearest one upwards]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub root: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the problems, with their limits, shapes and parameters
    #[command(after_help = "Example:\n  judge list best-moments")]
    List {
        /// The problem [default: all]
        id: Option<String>,
    },
    /// Run a problem's solver on one input
    #[command(after_help = "Example:\n  judge gen salary-thuwc | judge solve salary-thuwc --naive")]
    Solve {
        /// The problem
        id: String,
        /// The input [default: standard input]
        file: Option<PathBuf>,
        /// Run the naive solver instead
        #[arg(long)]
        naive: bool,
    },
    /// Print one generated input, or write out the whole suite
    #[command(after_help = "Examples:
  judge gen salary-thuwc --shape chain --seed 7 --set n=5 --set k=2
  judge gen best-moments --suite tests")]
    Gen(Gen),
    /// Check inputs against the exact format and the limits
    #[command(after_help = "Example:\n  judge validate salary-thuwc tests/*.in")]
    Validate {
        /// The problem
        id: String,
        /// The inputs; - is standard input
        #[arg(default_value = "-", value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Give a verdict for each test and a score for each subtask
    #[command(after_help = "Examples:
  judge test salary-thuwc -s mine.cpp
  judge test -s mine.py --tests samples --time-limit 5
  judge test")]
    Test(Test),
    /// Compare with the naive solver on random inputs, and shrink the one that fails
    #[command(after_help = "Examples:
  judge stress salary-thuwc -s mine.cpp
  judge stress salary-thuwc -s mine.cpp --input big.in
  judge stress -s mine.cpp --generator gen.py --naive brute.cpp --validator valid.py")]
    Stress(Stress),
    /// Prove a problem sound: valid tests, recorded hashes, declared verdicts
    #[command(after_help = "Examples:\n  judge check\n  judge check my-problem --record")]
    Check {
        /// The problem [default: all]
        id: Option<String>,
        /// Write the tests' hashes into problem.toml
        #[arg(long)]
        record: bool,
        #[command(flatten)]
        jobs: Jobs,
    },
    /// Print a problem's solver as one file, ready to submit
    #[command(after_help = "Example:\n  judge bundle salary-thuwc > submit.rs")]
    Bundle {
        /// The problem
        id: String,
    },
    /// Create a small working problem to start from
    #[command(after_help = "Example:\n  judge new my-problem && judge check my-problem")]
    New {
        /// Its name
        id: String,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(judge completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// How `test` starts a built-in solver as a process
    #[command(hide = true)]
    BuiltInSolver { name: String },
}

#[derive(Args)]
pub struct Gen {
    /// The problem
    pub id: String,
    /// The kind of input [default: the first that `judge list` shows]
    #[arg(long)]
    pub shape: Option<String>,
    /// The same seed always gives the same input
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Set a size, or the highest value to use
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, value_delimiter = ',')]
    pub set: Vec<(String, i64)>,
    /// Write every test as DIR/NAME.in and DIR/NAME.ans
    #[arg(long, value_name = "DIR", conflicts_with_all = ["shape", "seed", "set"])]
    pub suite: Option<PathBuf>,
}

#[derive(Args)]
pub struct Test {
    /// The problem [default: all, unless --tests is given]
    pub id: Option<String>,
    /// Use this folder's NAME.in with NAME.ans or NAME.out, in place of the problem's suite
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Run a failed subtask's remaining tests too
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Stress {
    /// The problem, unless --generator and --naive are given
    pub id: Option<String>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Stop after this long [default: 10, unless --cases is given]
    #[arg(long, value_name = "S", value_parser = checked(check_seconds))]
    pub seconds: Option<f64>,
    /// The same seed always gives the same cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Try and shrink this input, in place of generated ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["cases"])]
    pub input: Option<PathBuf>,
    /// Stop shrinking after this long
    #[arg(long, default_value_t = 45.0, value_name = "S", value_parser = checked(check_seconds))]
    pub shrink_seconds: f64,
    /// Where to keep a failing case [default: failures/ID]
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// A program that takes a seed as its argument and prints an input
    #[arg(long, value_name = "PROGRAM")]
    pub generator: Option<PathBuf>,
    /// A program that prints the right answer
    #[arg(long, value_name = "PROGRAM")]
    pub naive: Option<PathBuf>,
    /// A program that reads an input and exits with 0 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    pub validator: Option<PathBuf>,
    #[command(flatten)]
    pub judging: Judging,
}

/// What `test` and `stress` share.
#[derive(Args)]
pub struct Judging {
    /// A .cpp, .c, .rs or .py file, or any executable [default: the problem's own solver]
    #[arg(short, long, value_name = "FILE", display_order = 0)]
    pub solution: Option<PathBuf>,
    /// The solution's compiler or interpreter
    #[arg(long, value_name = "PROGRAM", requires = "solution")]
    pub compiler: Option<OsString>,
    /// More flags for it, such as "-std=c++17 -fsanitize=undefined"
    #[arg(long, requires = "solution", allow_hyphen_values = true)]
    pub flags: Option<String>,
    /// CPU time for each input [default: the problem's, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = checked(check_seconds))]
    pub time_limit: Option<f64>,
    /// Memory for each input [default: the problem's, or 512]
    #[arg(long, value_name = "MIB", value_parser = checked(check_memory))]
    pub memory_limit: Option<u64>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = checked(check_tolerance))]
    pub tolerance: Option<f64>,
    /// A program that takes the files `input output answer` and exits with 0 or 1
    #[arg(long, value_name = "PROGRAM", conflicts_with = "tolerance")]
    pub checker: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args, Default)]
pub struct Jobs {
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, usize::from)
    }
}

fn checked<T>(check: fn(T) -> Result<()>) -> impl Fn(&str) -> Result<T> + Clone
where
    T: Copy + FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    move |text| {
        let value = text.parse()?;
        check(value).map(|()| value)
    }
}

fn setting(text: &str) -> Result<(String, i64)> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE, such as n=5")?;
    Ok((name.trim().to_string(), value.trim().parse().context("the value must be an integer")?))
}
