//! The launcher process: it takes orders from the judge, and runs and watches one at a time.

use super::forks::Server;
use super::link::{self, Order, Request};
use super::{Serving, Setup, Usage, handle, limits};
use anyhow::{Context, Result};
use judge_base::files;
use judge_model::Ending;
use judge_system::{Ended, Family, Load, Start};
use rustix::process::{Pid, Signal, getpid, setsid};
use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::time::Instant;

struct Launcher {
    setup: Setup,
    environment: Vec<CString>,
    streams: [File; 3],
    server: Option<Server>,
    family: Family,
}

/// Serves the judge, whose socket is standard input, until it hangs up.
pub fn serve() -> Result<()> {
    // Away from the terminal it outlives Ctrl-C, and a program that reads the keys is not stopped.
    _ = setsid();
    let family = Family::found()?;
    let (socket, mut buffer) = (io::stdin(), vec![0; 256 << 10]);
    let Some(((setup, home), streams)) = link::receive::<(Setup, OsString)>(&socket, &mut buffer)?
    else {
        return Ok(());
    };
    let mut launcher = Launcher::new(setup, Path::new(&home), streams, family)?;
    while let Some((order, streams)) = link::receive(&socket, &mut buffer)? {
        if let Order::Run(request) = order {
            let usage = launcher.run(&request, streams).map_err(|error| format!("{error:#}"));
            // A reply is lost only when the judge has gone, and then the orders end too.
            _ = link::send(&socket, &usage, &[]);
        }
    }
    drop(launcher);
    judge_system::kill_what_is_left(getpid(), &[]);
    _ = files::remove(Path::new(&home));
    Ok(())
}

impl Launcher {
    fn new(setup: Setup, home: &Path, streams: Vec<OwnedFd>, family: Family) -> Result<Launcher> {
        let streams = <[_; 3]>::try_from(streams).ok().context("a stream is missing")?;
        let mut variables = BTreeMap::from_iter(std::env::vars_os());
        variables.extend(setup.variables.iter().map(|(name, value)| (name.into(), value.into())));
        variables.insert("TMPDIR".into(), handle::scratch(home).into());
        let assignments =
            variables.into_iter().map(|(name, value)| [name, value].join("=".as_ref()));
        let environment = judge_system::c_strings(assignments)?;
        limits::impose(setup.process_limits, Path::new(&setup.command[0]))?;
        Ok(Launcher { setup, environment, streams: streams.map(File::from), server: None, family })
    }

    fn run(&mut self, request: &Request, given: Vec<OwnedFd>) -> Result<Usage> {
        let forks = given.is_empty() && self.start_server(request)?;
        self.rewind()?;
        let (stopped, seen, ended) =
            if forks { self.fork(request)? } else { self.spawn(request, given)? };
        self.family.kill_all_but(self.server.as_ref().map(|server| server.id));

        let mut load = seen;
        ended.iter().for_each(|ended| load.raise_to(ended.load));
        let status = ended.map(|ended| (ended.status.signal(), ended.status.code()));
        let own_ending = match status.unwrap_or((Some(libc::SIGKILL), None)) {
            (Some(limits::HUGE_BLOCK_SIGNAL), _) => Ending::HugeBlock,
            (Some(libc::SIGXFSZ), _) => Ending::OutOfOutput(self.setup.process_limits.file_bytes),
            (Some(signal), _) => Ending::Signalled(signal),
            (None, code) => Ending::Exited(code.unwrap_or_default()),
        };
        let ending = self.excess(request, load)?.or(stopped).unwrap_or(own_ending);
        Ok(Usage { ending, seconds: load.seconds, memory_bytes: load.memory_bytes })
    }

    fn rewind(&self) -> io::Result<()> {
        self.streams.iter().try_for_each(|mut file| file.rewind())
    }

    /// Whether there is one. After a failure to start, programs are run the usual way.
    fn start_server(&mut self, request: &Request) -> Result<bool> {
        self.server
            .take_if(|it| it.arguments.is_some_and(|count| count != request.arguments.len()));
        if let (None, Some(serving)) = (&self.server, &self.setup.server) {
            self.rewind()?;
            let started = match serving {
                Serving::Script(command) => {
                    Server::start(command, &self.environment, &self.streams, None)
                }
                Serving::Itself => {
                    let command = [&self.setup.command[..], &request.arguments].concat();
                    let environment = [&self.environment[..], &[c"JUDGE_FORKS=1".into()]].concat();
                    Server::start(
                        &command,
                        &environment,
                        &self.streams,
                        Some(request.arguments.len()),
                    )
                }
            };
            self.server = started.ok();
            self.setup.server.take_if(|_| self.server.is_none());
            self.streams[1..].iter().try_for_each(|file| file.set_len(0))?;
        }
        Ok(self.server.is_some())
    }

    fn spawn(
        &mut self,
        request: &Request,
        given: Vec<OwnedFd>,
    ) -> Result<(Option<Ending>, Load, Option<Ended>)> {
        let own = self.streams[given.len()..].iter().map(File::as_fd);
        let child = judge_system::spawn(Start {
            command: &[&self.setup.command[..], &request.arguments].concat(),
            environment: &self.environment,
            files: &Vec::from_iter(given.iter().map(OwnedFd::as_fd).chain(own)),
            folder: request.folder.as_deref(),
            on_our_death: Signal::KILL,
        })?;
        drop(given);
        let handle = judge_system::end_of(child);
        let watched = handle.and_then(|handle| self.watch(request, handle.as_fd(), None));
        judge_system::kill_group(child);
        let ended = judge_system::reap(child)?;
        watched.map(|(stopped, seen)| (stopped, seen, Some(ended)))
    }

    fn fork(&mut self, request: &Request) -> Result<(Option<Ending>, Load, Option<Ended>)> {
        let server = self.server.take().context("there is no server")?;
        server.order(request)?;
        let (stopped, seen) = self.watch(request, server.socket.as_fd(), Some(server.id))?;
        // The way to stop its child is to drop it, and the next run starts another.
        let ended = stopped.is_none().then(|| server.outcome()).flatten();
        self.server = ended.is_some().then_some(server);
        Ok((stopped, seen, ended))
    }

    /// Waits until `done` can be read or the program has to be stopped. Returns why, and the
    /// highest load seen.
    fn watch(
        &mut self,
        request: &Request,
        done: BorrowedFd,
        server: Option<Pid>,
    ) -> Result<(Option<Ending>, Load)> {
        let (start, mut peak) = (Instant::now(), Load::default());
        let uncounted = server.or(self.server.as_ref().map(|server| server.id));
        loop {
            match link::ready([done, io::stdin().as_fd()])? {
                [true, _] => return Ok((None, peak)),
                [_, true] => return Ok((Some(Ending::Stopped), peak)),
                _ => peak.raise_to(self.family.load(uncounted)?),
            }
            let late = start.elapsed().as_secs_f64() > request.wall_seconds;
            if let Some(ending) =
                self.excess(request, peak)?.or(late.then_some(Ending::OutOfWallTime))
            {
                return Ok((Some(ending), peak));
            }
        }
    }

    fn excess(&self, request: &Request, load: Load) -> Result<Option<Ending>> {
        let limits::ProcessLimits { memory_bytes, output_bytes, file_bytes, counts_stderr, .. } =
            self.setup.process_limits;
        let stderr_bytes = self.streams[2].metadata()?.len();
        Ok(match () {
            _ if self.streams[1].metadata()?.len() + u64::from(counts_stderr) * stderr_bytes
                > output_bytes =>
            {
                Some(Ending::OutOfOutput(output_bytes))
            }
            _ if stderr_bytes > file_bytes => Some(Ending::OutOfOutput(file_bytes)),
            _ if load.memory_bytes > memory_bytes => Some(Ending::OutOfMemory),
            _ if load.seconds > request.cpu_seconds => Some(Ending::OutOfCpuTime),
            _ => None,
        })
    }
}
