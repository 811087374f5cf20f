//! The launcher process: it takes commands from the judge, and runs and watches one at a time.

use super::{Ending, Limits, OUTPUT_LIMIT, STREAMS, Usage, WORK, limits, send, tree};
use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, getpid, pidfd_open, set_child_subreaper};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::Instant;
use tempfile::TempDir;
use wait4::Wait4;

/// Between two looks at a program's time and memory.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };

struct Launcher {
    limits: Limits,
    folder: TempDir,
    streams: [File; 3],
}

/// Serves the judge, whose socket is standard input, until it hangs up.
pub fn serve() -> Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut requests = BufReader::new(&socket).lines().map_while(Result::ok);
    let Some(first) = requests.next() else { return Ok(()) };
    let launcher = Launcher::new(serde_json::from_str(&first)?);
    let explain = |error: &anyhow::Error| format!("{error:#}");
    let folder = launcher.as_ref().map(|launcher| launcher.folder.path().as_os_str());
    // A reply is lost only when the judge has gone, and then the requests end too.
    _ = send(&socket, &folder.map_err(explain));
    let Ok(launcher) = launcher else { return Ok(()) };
    for request in requests {
        let usage = launcher.run(&serde_json::from_str::<Vec<OsString>>(&request)?, &socket);
        _ = send(&socket, &usage.as_ref().map_err(explain));
    }
    Ok(())
}

impl Launcher {
    fn new(limits: Limits) -> Result<Launcher> {
        let folder = TempDir::with_prefix("judge-").context("cannot create a temporary folder")?;
        let path = |name| folder.path().join(name);
        fs::create_dir(path(WORK))?;
        let [_, stdout, stderr] = STREAMS.map(|name| File::create(path(name)));
        let streams = [File::open(path(STREAMS[0]))?, stdout?, stderr?];
        set_child_subreaper(Some(getpid()))?;
        limits::impose(limits)?;
        Ok(Launcher { limits, folder, streams })
    }

    fn run(&self, words: &[OsString], socket: &UnixStream) -> Result<Usage> {
        let work = self.folder.path().join(WORK);
        let [stdin, stdout, stderr] = self.streams.each_ref().map(|mut file| {
            file.rewind()?;
            file.try_clone()
        });
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(stdin?).stdout(stdout?).stderr(stderr?);
        command.env("TMPDIR", &work).process_group(0);
        if self.limits.empty_folder {
            command.current_dir(&work);
        }
        let mut child =
            command.spawn().with_context(|| format!("cannot start {}", words[0].display()))?;

        let watched = self.watch(&child, socket);
        tree::kill_group(Pid::from_child(&child));
        let ended = child.wait4();
        tree::kill_the_rest();
        if fs::read_dir(&work).map_or(true, |mut entries| entries.next().is_some()) {
            _ = fs::remove_dir_all(&work);
            fs::create_dir_all(&work)?;
        }

        let ((stopped, seen), ended) = (watched?, ended?);
        let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64().max(seen.seconds);
        let memory_bytes = ended.rusage.maxrss.max(seen.memory_bytes);
        let own_ending = match (ended.status.signal(), ended.status.code()) {
            (Some(limits::HUGE_BLOCK_SIGNAL), _) => Ending::HugeBlock,
            (Some(libc::SIGXFSZ), _) => Ending::OutOfOutput,
            (Some(signal), _) => Ending::Signalled(signal),
            (None, code) => Ending::Exited(code.unwrap_or_default()),
        };
        let excess = self.excess(tree::Load { seconds, memory_bytes })?;
        Ok(Usage { ending: excess.or(stopped).unwrap_or(own_ending), seconds, memory_bytes })
    }

    /// Waits until the program ends or has to be stopped. Returns why, and the highest load seen.
    fn watch(&self, child: &Child, socket: &UnixStream) -> Result<(Option<Ending>, tree::Load)> {
        let (start, mut peak) = (Instant::now(), tree::Load::default());
        let exit = pidfd_open(Pid::from_child(child), PidfdFlags::empty())?;
        let mut events = [PollFd::new(&exit, PollFlags::IN), PollFd::new(socket, PollFlags::IN)];
        while rustix::io::retry_on_intr(|| poll(&mut events, Some(&TICK)))? == 0 {
            peak.raise_to(tree::load());
            let late = start.elapsed().as_secs_f64() > self.limits.wall_seconds;
            if let Some(ending) = self.excess(peak)?.or(late.then_some(Ending::OutOfWallTime)) {
                return Ok((Some(ending), peak));
            }
        }
        Ok((None, peak))
    }

    fn excess(&self, load: tree::Load) -> Result<Option<Ending>> {
        let written = self.streams[1].metadata()?.len().max(self.streams[2].metadata()?.len());
        Ok(match () {
            _ if written > OUTPUT_LIMIT => Some(Ending::OutOfOutput),
            _ if load.memory_bytes > self.limits.memory_bytes => Some(Ending::OutOfMemory),
            _ if load.seconds > self.limits.cpu_seconds => Some(Ending::OutOfCpuTime),
            _ => None,
        })
    }
}
