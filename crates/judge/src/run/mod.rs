//! Runs programs under limits.
//!
//! Programs are started by a *launcher*: a second, small copy of the judge, kept for many runs. A
//! child's peak memory starts from its parent's, so the parent has to be small. The launcher also
//! adopts whatever a program leaves behind, and tidies up even if the judge is killed.

mod launcher;
mod limits;
mod tree;

pub use launcher::serve;

use crate::{show, workers};
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::{fs::FileExt, net::UnixStream, process::CommandExt};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

pub const LAUNCHER_ARGUMENT: &str = "--launcher";
pub const MIB: u64 = 1 << 20;
/// For stdout, and for stderr.
pub const OUTPUT_LIMIT: u64 = 256 * MIB;
const STDERR_KEPT: u64 = MIB;
/// The launcher's files for the standard streams, and its folder for the program's own files.
const STREAMS: [&str; 3] = ["stdin", "stdout", "stderr"];
const WORK: &str = "work";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    /// A program is stopped after this much CPU time, its children's included.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub memory_bytes: u64,
    /// It is also the size of each new thread's stack, so it cannot be huge for free.
    pub stack_bytes: u64,
    /// Whether it starts in an empty folder, or in the user's.
    pub empty_folder: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfCpuTime,
    OutOfWallTime,
    OutOfMemory,
    /// It asked for a single block over the limit.
    HugeBlock,
    OutOfOutput,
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
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.usage.ending == Ending::Exited(0)
    }

    /// How it ended, as the rest of a sentence.
    pub fn account(&self) -> String {
        let tail = show::stderr_tail(&self.stderr);
        match self.usage.ending {
            Ending::Exited(code) => format!("ended with exit code {code}{tail}"),
            Ending::Signalled(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => format!("was killed by {name}{tail}"),
                None => format!("was killed by signal {number}{tail}"),
            },
            Ending::OutOfCpuTime => "ran past the time limit".to_string(),
            Ending::OutOfWallTime => "ran past the wall-clock limit".to_string(),
            Ending::OutOfMemory => "used more memory than the limit".to_string(),
            Ending::HugeBlock => "asked for a block of memory over the limit".to_string(),
            Ending::OutOfOutput => format!("wrote more than {} MiB", OUTPUT_LIMIT / MIB),
        }
    }
}

/// Runs programs from any number of threads, with a launcher for each.
pub struct Runner {
    pub limits: Limits,
    idle: Mutex<Vec<Launcher>>,
}

impl Runner {
    pub fn new(limits: Limits) -> Runner {
        Runner { limits, idle: Mutex::default() }
    }

    /// For programs that are trusted to be right, and only have to end.
    pub fn lenient(seconds: f64, memory_bytes: u64) -> Runner {
        Runner::new(Limits {
            cpu_seconds: seconds,
            wall_seconds: 2.0 * seconds,
            memory_bytes: memory_bytes.max(4096 * MIB),
            stack_bytes: memory_bytes.max(256 * MIB),
            empty_folder: false,
        })
    }

    /// Runs `command` on `input`. Each of `files` is written out and its path added as an argument.
    pub fn run(&self, command: &[OsString], files: &[&[u8]], input: &[u8]) -> Result<Run> {
        let idle = || self.idle.lock().expect("no holder panics");
        let waiting = idle().pop();
        let mut launcher = waiting.map_or_else(|| Launcher::start(self.limits), Ok)?;
        let run = launcher.run(command.to_vec(), files, input)?;
        idle().push(launcher);
        Ok(run)
    }
}

/// The judge's end of a launcher.
struct Launcher {
    link: Link,
    folder: PathBuf,
    streams: [File; 3],
}

struct Link {
    socket: BufReader<UnixStream>,
    process: Child,
}

impl Launcher {
    fn start(limits: Limits) -> Result<Launcher> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(Duration::from_millis(50)))?;
        // In a group of its own it outlives Ctrl-C, and tidies up when the socket closes.
        let process = Command::new("/proc/self/exe")
            .arg0("judge")
            .arg(LAUNCHER_ARGUMENT)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start the launcher")?;
        let mut link = Link { socket: BufReader::new(ours), process };
        let folder = PathBuf::from(link.ask::<OsString>(&limits)?);
        let open = |name| File::options().read(true).write(true).open(folder.join(name));
        let [stdin, stdout, stderr] = STREAMS.map(open);
        Ok(Launcher { streams: [stdin?, stdout?, stderr?], link, folder })
    }

    fn run(&mut self, mut command: Vec<OsString>, files: &[&[u8]], input: &[u8]) -> Result<Run> {
        let [stdin, stdout, stderr] = &self.streams;
        let mut prepare = || {
            for (number, bytes) in files.iter().enumerate() {
                let path = self.folder.join(WORK).join(number.to_string());
                fs::write(&path, bytes)?;
                command.push(path.into());
            }
            stdin.write_all_at(input, 0)?;
            stdin.set_len(input.len() as u64)
        };
        prepare().with_context(|| format!("cannot write in {}", self.folder.display()))?;
        let usage: Usage = self.link.ask(&command)?;
        let kept = if usage.ending == Ending::OutOfOutput { 0 } else { OUTPUT_LIMIT };
        Ok(Run { usage, stdout: take_end(stdout, kept)?, stderr: take_end(stderr, STDERR_KEPT)? })
    }
}

/// The last `most` bytes of a file, which is left empty.
fn take_end(file: &File, most: u64) -> Result<Vec<u8>> {
    let size = file.metadata()?.len();
    let mut bytes = vec![0; size.min(most) as usize];
    if size > 0 {
        file.read_exact_at(&mut bytes, size.saturating_sub(most))?;
        file.set_len(0)?;
    }
    Ok(bytes)
}

impl Link {
    fn ask<Reply: for<'a> Deserialize<'a>>(&mut self, request: &impl Serialize) -> Result<Reply> {
        send(self.socket.get_ref(), request)?;
        let mut line = Vec::new();
        loop {
            workers::check_interrupt()?;
            match self.socket.read_until(b'\n', &mut line) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                result => break ensure!(result? > 0, "the launcher ended unexpectedly"),
            }
        }
        serde_json::from_slice::<Result<Reply, String>>(&line)?.map_err(|cause| anyhow!(cause))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        _ = self.socket.get_ref().shutdown(std::net::Shutdown::Both);
        _ = self.process.wait();
    }
}

fn send(mut socket: &UnixStream, message: &impl Serialize) -> Result<()> {
    Ok(socket.write_all((serde_json::to_string(message)? + "\n").as_bytes())?)
}
