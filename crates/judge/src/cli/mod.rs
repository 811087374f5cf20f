//! The command line.

mod judging;

pub use judging::{Building, Judging, Stress, Test};

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand, ValueEnum};
use judge_model::{check_memory, check_seconds};
use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

/// Judge a solution, or find the smallest input that breaks it
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    after_help = "Examples:
  judge test a.cpp --watch      on the tests beside it, at every save
  judge stress a.cpp            from the statement or the samples, and brute.cpp
  judge test salary-thuwc -s mine.cpp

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
    /// Print a problem's statement and limits
    #[command(after_help = "Example:\n  judge show salary-thuwc")]
    Show {
        /// The problem, or a package's folder
        id: PathBuf,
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
  judge gen input.spec --max --where \"sorted(a)\"
  judge gen best-moments --suite tests")]
    Gen(Gen),
    /// Check inputs against the exact format and the limits
    #[command(after_help = "Example:\n  judge validate salary-thuwc tests/*.in")]
    Validate {
        /// The problem, or a spec
        #[arg(value_name = "ID|FILE.spec")]
        id: PathBuf,
        /// More rules for the spec
        #[arg(long = "where", value_name = "RULES", allow_hyphen_values = true)]
        rules: Vec<String>,
        /// The inputs; - is standard input
        #[arg(default_value = "-", value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Give a verdict for each test and a score for each subtask
    #[command(after_help = "Examples:
  judge test a.cpp
  judge test salary-thuwc -s mine.cpp
  judge test contest/package -s mine.cpp
  judge test -s mine.py --tests samples --time-limit 5
  judge test")]
    Test(Test),
    /// Build a program and run it on your own input; its time and memory go to stderr
    #[command(after_help = "Examples:\n  judge run a.cpp < big.in\n  judge run gen.cpp -- 10 7")]
    Run(Run),
    /// Compare with the naive solver on random inputs, and shrink the one that fails
    #[command(after_help = "Examples:
  judge stress a.cpp
  judge stress a.cpp --generator \"gen.py 10 {seed}\" --naive slow.py
  judge stress a.cpp --input big.in --validator valid.py
  judge stress salary-thuwc -s mine.cpp
  judge stress contest/package -s mine.cpp")]
    Stress(Box<Stress>),
    /// Read a spec from a statement, or guess one from tests, to save as input.spec and edit
    #[command(after_help = "Examples:\n  judge spec statement.md > input.spec\n  judge spec tests")]
    Spec {
        /// A statement, a folder of tests, a solution with either beside it, or a problem
        #[arg(default_value = ".")]
        path: PathBuf,
        /// More rules for it
        #[arg(long = "where", value_name = "RULES", allow_hyphen_values = true)]
        rules: Vec<String>,
    },
    /// Make a folder with a problem's samples, limits and statement
    #[command(after_help = "Examples:
  judge import https://example.com/contests/7/tasks/a
  judge import saved-page.html --into a
  judge import -")]
    Import {
        /// The page's address, a saved page, or - for pasted text
        source: PathBuf,
        /// The folder [default: a new one, named after the problem]
        #[arg(long, value_name = "DIR")]
        into: Option<PathBuf>,
    },
    /// Take problems and their samples from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --short --template ~/template.cpp")]
    Listen(Listen),
    /// Prove a problem sound: valid tests, recorded hashes, declared verdicts
    #[command(
        after_help = "Examples:\n  judge check\n  judge check my-problem --record\n  judge check contest/"
    )]
    Check(Check),
    /// Add a small test for each wrong solution, or likely slip, that the suite lets through
    #[command(
        after_help = "Examples:\n  judge harden my-problem\n  judge harden contest/package --spec input.spec --save more"
    )]
    Harden(Harden),
    /// Make one page to hand out, or a PDF; several problems make a booklet
    #[command(
        after_help = "Examples:\n  judge statement my-problem --out my-problem.html\n  judge statement a b c --out contest.pdf"
    )]
    Statement {
        /// The problems
        #[arg(required = true, value_name = "ID")]
        ids: Vec<PathBuf>,
        /// The .html or .pdf file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Write a problem as an ICPC package, or as a zip for Luogu or Hydro
    #[command(
        after_help = "Examples:\n  judge export my-problem --to icpc --out myproblem\n  judge export salary-thuwc --to luogu --out salary.zip"
    )]
    Export {
        /// The problem
        id: PathBuf,
        /// The format
        #[arg(long, value_name = "JUDGE")]
        to: Site,
        /// The folder or the zip to create
        #[arg(long, value_name = "PATH")]
        out: PathBuf,
        #[command(flatten)]
        jobs: Jobs,
    },
    /// Print a problem's solver, or your own program, as one file that is ready to submit
    #[command(
        after_help = "Examples:\n  judge bundle salary-thuwc > submit.rs\n  judge bundle a.cpp > submit.cpp"
    )]
    Bundle(Bundle),
    /// Create a small working problem to start from
    #[command(
        after_help = "Example:\n  judge new my-problem --lang cpp && judge check my-problem --record"
    )]
    New {
        /// Its name
        id: String,
        /// Start from a spec and two solutions in this language [default: four programs in Rust]
        #[arg(long)]
        lang: Option<TemplateLanguage>,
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

#[derive(Clone, Copy, ValueEnum)]
pub enum Site {
    Icpc,
    Luogu,
    Hydro,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TemplateLanguage {
    Cpp,
    Py,
}

#[derive(Args)]
pub struct Listen {
    /// The port, on this machine only
    #[arg(long, default_value_t = 10043, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub port: u16,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    pub once: bool,
    /// Copy this into each new folder, as main.cpp or its like
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
    /// Name a folder by its problem's index, such as a or b1
    #[arg(long)]
    pub short: bool,
    /// Also fetch each problem's page, and keep it as its statement
    #[arg(long)]
    pub statements: bool,
}

#[derive(Args)]
pub struct Bundle {
    /// The problem, or a file in Rust, C or C++
    #[arg(value_name = "ID|FILE")]
    pub id: PathBuf,
    /// Drop comments, blank lines and Rust's tests
    #[arg(long)]
    pub strip: bool,
    /// Print it without building it first
    #[arg(long)]
    pub unchecked: bool,
    #[command(flatten)]
    pub building: Building,
}

#[derive(Args)]
pub struct Check {
    /// Problems, packages, or folders of either [default: your own problems]
    #[arg(value_name = "ID|DIR")]
    pub ids: Vec<PathBuf>,
    /// Write the tests' hashes into problem.toml, and any answers or suite still missing
    #[arg(long)]
    pub record: bool,
    /// CPU time for each input, in place of the problem's
    #[arg(long, value_name = "SECONDS", value_parser = checked(check_seconds))]
    pub time_limit: Option<f64>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Harden {
    /// A problem or a package's folder
    #[arg(value_name = "ID|DIR")]
    pub id: PathBuf,
    /// Stop after this long
    #[arg(long, default_value_t = 120.0, value_name = "S", value_parser = checked(check_seconds))]
    pub seconds: f64,
    /// Another seed searches other cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Where to write the tests [default: the problem's fixtures]
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// What an input is [default: the problem's spec or generator, or a guess from its tests]
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Run {
    /// A source file, or any executable
    pub file: PathBuf,
    /// The program's own arguments
    #[arg(last = true)]
    pub arguments: Vec<OsString>,
    #[command(flatten)]
    pub building: Building,
    /// Stop it after this much CPU time
    #[arg(long, value_name = "SECONDS", value_parser = checked(check_seconds))]
    pub time_limit: Option<f64>,
    /// Stop it at this much memory [default: 4096]
    #[arg(long, value_name = "MIB", value_parser = checked(check_memory))]
    pub memory_limit: Option<u64>,
}

#[derive(Args)]
pub struct Gen {
    /// The problem, or a spec
    #[arg(value_name = "ID|FILE.spec")]
    pub id: PathBuf,
    /// The kind of input [default: the first that `judge show` lists]
    #[arg(long)]
    pub shape: Option<String>,
    /// As large as the spec's rules allow
    #[arg(long, conflicts_with = "shape")]
    pub max: bool,
    /// More rules for the spec, such as "n = 5; distinct(a)"
    #[arg(long = "where", value_name = "RULES", allow_hyphen_values = true)]
    pub rules: Vec<String>,
    /// The same seed always gives the same input
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Set a size, or the highest value to use
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, value_delimiter = ',')]
    pub set: Vec<(String, i64)>,
    /// Write every test as DIR/NAME.in and DIR/NAME.ans
    #[arg(long, value_name = "DIR", conflicts_with_all = ["shape", "seed", "set", "max", "rules"])]
    pub suite: Option<PathBuf>,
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

/// Several `--where` flags as one text.
pub fn joined(rules: &[String]) -> Option<String> {
    Some(rules.join("\n")).filter(|_| !rules.is_empty())
}

fn setting(text: &str) -> Result<(String, i64)> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE, such as n=5")?;
    Ok((name.trim().to_string(), value.trim().parse().context("the value must be an integer")?))
}
