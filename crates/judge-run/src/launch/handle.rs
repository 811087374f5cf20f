//! The judge's end of a launcher.

use super::link::{self, Order, Request};
use super::{Argument, Job, LAUNCHER_ARGUMENT, Place, Run, Setup, Usage};
use anyhow::{Context, Result, anyhow};
use judge_base::{MIB, files, lock, workers};
use judge_model::Ending;
use rustix::process::Pid;
use std::fs::{self, File};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::{fs::FileExt, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::UNIX_EPOCH;

const STDERR_KEPT: u64 = MIB;

/// Any other child of the judge is what a killed launcher left.
static LAUNCHERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

pub struct Handle {
    socket: OwnedFd,
    process: Child,
    /// It holds only the scratch folder, so that a program may remove or lock that.
    home: PathBuf,
    streams: [File; 3],
}

pub fn scratch(home: &Path) -> PathBuf {
    home.join("work")
}

impl Handle {
    pub fn start(setup: &Setup) -> Result<Handle> {
        judge_system::stop_ignoring_children();
        judge_system::adopt_orphans()?;
        let stream = || judge_system::stream().context("cannot create a temporary file");
        let (stdin, its_stdin) = stream()?;
        let streams = [stdin, stream()?.0, stream()?.0];
        let (socket, theirs) = judge_system::socket_pair()?;
        let home =
            tempfile::TempDir::with_prefix("judge-").context("cannot create a temporary folder")?;
        fs::create_dir(scratch(home.path()))?;
        let mut launchers = lock(&LAUNCHERS);
        let mut command = Command::new(judge_system::own_program()?);
        command.arg0("judge").arg(LAUNCHER_ARGUMENT).stdin(theirs).stdout(Stdio::null());
        let process = command.spawn().context("cannot start the launcher")?;
        launchers.push(Pid::from_child(&process));
        drop((launchers, command));
        let handle = Handle { socket, process, home: home.keep(), streams };
        link::send(
            &handle.socket,
            &(setup, handle.home.as_os_str()),
            &[&its_stdin, &handle.streams[1], &handle.streams[2]].map(File::as_fd),
        )?;
        Ok(handle)
    }

    pub fn run(&self, job: Job) -> Result<Run> {
        let ([stdin, stdout, stderr], scratch) = (&self.streams, scratch(&self.home));
        let prepare = || -> std::io::Result<()> {
            for (name, bytes) in &job.files {
                if name.components().nth(1).is_some() {
                    fs::create_dir_all(files::folder_of(&scratch.join(name)))?;
                }
                fs::write(scratch.join(name), bytes)?;
                if job.collects_written {
                    // Its date then shows whether the program wrote it again.
                    File::open(scratch.join(name))?.set_modified(UNIX_EPOCH)?;
                }
            }
            stdin.write_all_at(job.input, 0)?;
            stdin.set_len(job.input.len() as u64)
        };
        prepare().with_context(|| format!("cannot write in {}", self.home.display()))?;
        let word = |argument| match argument {
            Argument::Text(text) => text,
            Argument::Scratch(name) => scratch.join(name).into(),
        };
        let folder = match job.place {
            Place::Users => None,
            Place::Scratch => Some(scratch.clone().into()),
            Place::In(folder) => Some(folder.into()),
        };
        let Job { cpu_seconds, wall_seconds, .. } = job;
        let arguments = job.arguments.into_iter().map(word).collect();
        let order = Order::Run(Request { arguments, folder, cpu_seconds, wall_seconds });
        let sent =
            link::send(&self.socket, &order, &Vec::from_iter(job.streams.iter().map(AsFd::as_fd)));
        // The other end of a pipe must see it close when the program ends.
        drop(job.streams);
        sent.context("the launcher ended unexpectedly")?;

        let mut stop = job.stop;
        while !link::ready([self.socket.as_fd(); 2])?[0] {
            workers::check_interrupt()?;
            if stop.take_if(|stop| stop.load(Relaxed)).is_some() {
                link::send(&self.socket, &Order::Stop, &[])?;
            }
        }
        let reply = link::receive::<Result<Usage, String>>(&self.socket, &mut [0; 8192])?;
        let usage =
            reply.context("the launcher ended unexpectedly")?.0.map_err(|cause| anyhow!(cause))?;
        let read =
            |name| Some(scratch.join(name)).filter(|it| it.is_file()).map(fs::read).transpose();
        let collected = job
            .collect
            .iter()
            .map(read)
            .collect::<Result<_, _>>()
            .context("cannot read a file that the program wrote")?;
        let mut written = Vec::new();
        for path in if job.collects_written { files::tree(&scratch)? } else { Vec::new() } {
            let (name, bytes) = (path.strip_prefix(&scratch)?.to_path_buf(), fs::read(&path)?);
            if path.metadata()?.modified()? != UNIX_EPOCH {
                written.push((name, bytes));
            }
        }
        if files::clear(&scratch).is_err() {
            files::clear(&self.home)?;
            fs::create_dir(&scratch)?;
        }
        let kept = if matches!(usage.ending, Ending::OutOfOutput(_)) { 0 } else { u64::MAX };
        Ok(Run {
            usage,
            stdout: take_end(stdout, kept)?,
            stderr: take_end(stderr, STDERR_KEPT)?,
            collected,
            written,
        })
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

impl Drop for Handle {
    fn drop(&mut self) {
        _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
        let tidied = self.process.wait().is_ok_and(|status| status.success());
        let mut launchers = lock(&LAUNCHERS);
        launchers.retain(|&launcher| launcher != Pid::from_child(&self.process));
        if !tidied {
            judge_system::kill_what_is_left(Pid::from_child(&self.process), &launchers);
            _ = files::remove(&self.home);
        }
    }
}
