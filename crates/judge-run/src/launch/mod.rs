//! Runs programs under limits.
//!
//! Programs are started by a *launcher*: a second, small copy of the judge, kept for many runs. A
//! child's peak memory starts from its parent's, so the parent has to be small. The launcher also
//! adopts whatever a program leaves behind. Each of the two tidies up if the other is killed.

mod forks;
mod handle;
mod launcher;
mod limits;
mod link;

pub use launcher::serve;
pub use limits::ProcessLimits;

use self::handle::Handle;
use anyhow::Result;
use judge_base::{lock, text};
use judge_model::Ending;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub const LAUNCHER_ARGUMENT: &str = "--launcher";

/// What all the runs of one launcher share.
#[derive(Clone, Serialize, Deserialize)]
struct Setup {
    command: Vec<OsString>,
    server: Option<Serving>,
    variables: Vec<(String, String)>,
    process_limits: ProcessLimits,
}

/// What runs the same program faster, by forking.
#[derive(Clone, Serialize, Deserialize)]
pub enum Serving {
    /// This command, which starts `hooks/forks.py`.
    Script(Vec<OsString>),
    /// The program has `hooks/forks.c` in it.
    Itself,
}

/// Where a program starts.
#[derive(Clone, Default)]
pub enum Place {
    #[default]
    Users,
    /// Its own folder, which is empty but for the job's files, and is its `TMPDIR` in any case.
    Scratch,
    In(PathBuf),
}

pub enum Argument<'a> {
    Text(OsString),
    /// The path of this name in the scratch folder.
    Scratch(&'a str),
}

#[derive(Default)]
pub struct Job<'a> {
    pub arguments: Vec<Argument<'a>>,
    pub input: &'a [u8],
    /// In place of the first of the standard streams.
    pub streams: Vec<OwnedFd>,
    /// Written into the scratch folder first.
    pub files: Vec<(&'a Path, &'a [u8])>,
    /// Read from it afterwards.
    pub collect: Vec<&'a str>,
    /// Whether to read back every file that it wrote there.
    pub collects_written: bool,
    pub place: Place,
    /// It is stopped after this much CPU time, its children's included.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,

    pub stop: Option<&'a AtomicBool>,
}

impl<'a> Job<'a> {
    pub fn within(seconds: f64) -> Job<'a> {
        Job { cpu_seconds: seconds, wall_seconds: 2.0 * seconds, ..Job::default() }
    }

    /// The job's own files of the same names win.
    pub fn with_files(mut self, files: &'a [(PathBuf, Vec<u8>)]) -> Job<'a> {
        self.files.splice(0..0, files.iter().map(|(name, bytes)| (name.as_path(), &bytes[..])));
        self
    }

    pub fn given_up_after(self, patience: Option<Duration>) -> Job<'a> {
        let wall_seconds =
            patience.map_or(self.wall_seconds, |it| it.as_secs_f64().min(self.wall_seconds));
        Job { wall_seconds, ..self }
    }
}

pub fn words<'a>(words: &[impl AsRef<std::ffi::OsStr>]) -> Vec<Argument<'a>> {
    words.iter().map(|word| Argument::Text(word.into())).collect()
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Usage {
    pub ending: Ending,
    pub seconds: f64,
    pub memory_bytes: u64,
}

pub struct Run {
    pub usage: Usage,
    /// Empty if it was over the limit.
    pub stdout: Vec<u8>,
    /// Its end only.
    pub stderr: Vec<u8>,
    /// The files that the job asked for, where they exist.
    pub collected: Vec<Option<Vec<u8>>>,
    /// With their names, if the job asked for them.
    pub written: Vec<(PathBuf, Vec<u8>)>,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.usage.ending == Ending::Exited(0)
    }

    /// How it ended, as the rest of a sentence.
    pub fn account(&self) -> String {
        match self.usage.ending {
            ending @ (Ending::Exited(_) | Ending::Signalled(_)) => {
                format!("{ending}{}", text::stderr_tail(&self.stderr))
            }
            ending => ending.to_string(),
        }
    }
}

/// Runs one program from any number of threads. It keeps as many launchers as were busy at once.
pub struct Runner {
    setup: Setup,
    idle: Mutex<Vec<Handle>>,
}

impl Runner {
    pub fn new(command: Vec<OsString>, process_limits: ProcessLimits) -> Runner {
        let setup = Setup { command, server: None, variables: Vec::new(), process_limits };
        Runner { setup, idle: Mutex::default() }
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Runner {
        self.setup.variables.push((name.to_string(), value.to_string()));
        self
    }

    pub fn with_variables(mut self, variables: &[(String, String)]) -> Runner {
        self.setup.variables.extend_from_slice(variables);
        self
    }

    pub fn with_server(mut self, server: Serving) -> Runner {
        self.setup.server = Some(server);
        self
    }

    pub fn run(&self, job: Job) -> Result<Run> {
        let waiting = lock(&self.idle).pop();
        let handle = waiting.map_or_else(|| Handle::start(&self.setup), Ok)?;
        let run = handle.run(job)?;
        lock(&self.idle).push(handle);
        Ok(run)
    }
}
