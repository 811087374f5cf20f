//! The parts that programs play. Compiled-in code may meet each as well.

use crate::{
    Case, Cause, Drawn, Limits, Outcome, Ranges, Recipe, Ruling, Script, TestArguments, Verdict,
};
use anyhow::Result;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// Above this size of input, a naive program is taken to be too slow.
pub const NAIVE_BYTES: usize = 64 << 10;

/// What it takes to build a program elsewhere.
#[derive(Clone, Default)]
pub struct ProgramFile {
    pub path: PathBuf,
    pub flags: Vec<String>,
    /// By its code in ICPC packages, where the file's extension does not tell it.
    pub language: Option<&'static str>,
}

pub trait Role: Send + Sync {
    /// Builds it, and returns what changes whenever it does.
    fn prepare(&self) -> Result<String> {
        Ok(String::new())
    }

    /// The programs that play it.
    fn sources(&self) -> Vec<ProgramFile> {
        Vec::new()
    }

    /// Its file or folder, if it has one.
    fn path(&self) -> Option<PathBuf> {
        self.sources().into_iter().next().map(|it| it.path)
    }

    /// Whether the project's own tests vouch for it, so that it need not be checked on each use.
    fn is_trusted(&self) -> bool {
        false
    }

    /// Whether it starts in a quicker way than `judge test` would start it.
    fn takes_shortcut(&self) -> bool {
        false
    }
}

/// Why a generator's draws cannot be reached.
pub type Unreached = String;

pub trait Generator: Role {
    fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>>;

    /// What a recipe gave in a release that could not take it to the limits.
    fn outgrown(&self, _recipe: &Recipe) -> Option<Vec<u8>> {
        None
    }

    fn arguments(&self, recipe: &Recipe) -> Vec<String> {
        recipe.arguments()
    }

    /// What has to be in the environment for it to print the same again.
    fn variables(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Whether it heeds a recipe's shape and settings, and not just its seed.
    fn takes_settings(&self) -> bool;

    /// The spec that it draws from, which a search may then draw from in its own styles.
    fn spec(&self) -> Option<&Arc<judge_spec::Spec>> {
        None
    }

    /// Whether it writes its input to a file, so that no command would print it.
    fn writes_a_file(&self) -> bool {
        false
    }

    /// The same generator with its draws laid open.
    fn hooked(&self) -> Result<&dyn HookedGenerator, Unreached>;
}

pub trait HookedGenerator: Sync {
    /// Plays `script`, or without one draws as it would alone. It is given up after `patience`.
    fn draw(
        &self,
        recipe: &Recipe,
        script: Option<&Script>,
        patience: Option<Duration>,
    ) -> Result<Drawn>;

    /// A source of random numbers that it uses and the hooks do not reach, if one is known.
    fn unhooked_source(&self) -> Option<&str>;
}

/// The ranges that an input was seen to span, or why it is invalid.
pub type Validity = Result<Ranges, String>;

/// One end of the range within which a validator read a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub name: String,
    pub is_highest: bool,
    /// `None` where it varies, as in `k <= n`, or the validator does not say.
    pub value: Option<i64>,
    pub is_reached: bool,
}

pub trait Validator: Role {
    fn validate(&self, input: &[u8], arguments: &TestArguments) -> Result<Validity>;

    /// False if it cannot run on this machine, and its problem may do without.
    fn is_usable(&self) -> Result<bool> {
        Ok(true)
    }

    /// Those that it held a valid input to, if it keeps a log of them.
    fn bounds(&self, _input: &[u8], _arguments: &TestArguments) -> Result<Vec<Bound>> {
        Ok(Vec::new())
    }

    /// Whether its verdict may depend on [`TestArguments::subtask`].
    fn heeds_subtasks(&self) -> bool {
        false
    }

    /// Text as people save it, in the layout that this validator wants.
    fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        Ok(with_final_newline(input))
    }

    /// If it is a spec and a program: that program.
    fn beside_a_spec(&self) -> Option<Arc<dyn Validator>> {
        None
    }
}

pub fn with_final_newline(mut input: Vec<u8>) -> Vec<u8> {
    if input.last().is_some_and(|&last| last != b'\n') {
        input.push(b'\n');
    }
    input
}

/// A source of right answers.
pub trait Solver: Role {
    fn name(&self) -> String;

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>>;

    /// The answer and the CPU time that it took, unless that would be over `seconds`.
    fn solve_within(&self, input: &[u8], _seconds: f64) -> Result<Option<(Vec<u8>, f64)>> {
        let start = std::time::Instant::now();
        Ok(Some((self.solve(input)?, start.elapsed().as_secs_f64())))
    }

    /// The answer, unless a naive solver would take long over it.
    fn solve_if_small(&self, input: &[u8]) -> Result<Option<Vec<u8>>>;

    /// Where `answer` is wrong, from a sample of its parts. `None` if this cannot take samples.
    fn spot_check(&self, _input: &[u8], _answer: &[u8]) -> Result<Option<Result<(), String>>> {
        Ok(None)
    }

    /// Itself, to be judged.
    fn enter(&self, limits: Limits) -> Result<Box<dyn Contestant>>;
}

/// How one run of a solution differs from the usual.
#[derive(Default)]
pub struct Conditions<'a> {
    /// Its standard input and output, in place of the case's input and a file.
    pub pipes: Option<[OwnedFd; 2]>,
    pub stop: Option<&'a AtomicBool>,
    /// A wall-clock limit in place of the usual one.
    pub patience: Option<Duration>,
}

/// A solution under judgement.
pub trait Contestant: Send + Sync {
    /// The outcome before anyone has looked at the output.
    fn run(&self, case: &Case, conditions: Conditions) -> Result<Outcome>;

    fn limits(&self) -> Limits;

    /// A build whose crashes are [`Cause::Crashed`], if its language has one.
    fn debug_build(&self) -> Result<Option<Box<dyn Contestant>>> {
        Ok(None)
    }

    /// The command that runs it on an input in a debugger, if there is one for its language.
    fn debugger(&self, _input: &std::path::Path) -> Option<Vec<std::ffi::OsString>> {
        None
    }

    /// Whether a crash of that build is a fault of the plain one too, as in C and C++. Rust's checks
    /// also stop an overflow that is meant.
    fn may_be_undefined(&self) -> bool {
        false
    }

    /// A build with counters, if its language has one.
    fn tracer(&self) -> Result<Option<Box<dyn crate::Tracer>>> {
        Ok(None)
    }
}

pub trait Checker: Role {
    fn check(&self, case: &Case, output: &[u8]) -> Result<Ruling>;
}

pub trait Interactor: Role {
    fn interact(&self, contestant: &dyn Contestant, case: &Case) -> Result<Outcome>;

    /// What it writes for the checker when a right solution meets an input, which makes the answer file.
    fn record(&self, solver: &dyn Contestant, input: &[u8]) -> Result<Vec<u8>>;

    /// The checker that reads what it wrote, if it does not rule alone.
    fn checker(&self) -> Option<&dyn Checker>;
}

/// A package's own way to sum up a group.
pub trait GroupGrader: Send + Sync {
    fn sum_up(&self, members: &[(Verdict, f64)]) -> Result<(Verdict, f64)>;
}

impl From<Cause> for Outcome {
    fn from(cause: Cause) -> Outcome {
        Outcome { cause: Some(cause), ..Outcome::default() }
    }
}
