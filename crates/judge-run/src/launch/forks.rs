//! The launcher's end of `hooks/forks.py` and `hooks/forks.c`, which start once and fork for each run.

use super::link::{self, Request};
use anyhow::{Context, Result};
use judge_system::{Ended, Load, PEAK_MEMORY_UNIT, Start};
use rustix::process::{Pid, Signal};
use std::ffi::{CString, OsString};
use std::fs::File;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;

/// In hundredths of a second.
const PATIENCE: usize = 1000;

pub struct Server {
    pub id: Pid,
    pub socket: OwnedFd,
    /// How many every order has to have, if that is fixed.
    pub arguments: Option<usize>,
}

impl Server {
    pub fn start(
        command: &[OsString],
        environment: &[CString],
        streams: &[File; 3],
        arguments: Option<usize>,
    ) -> Result<Server> {
        let (socket, theirs) = judge_system::socket_pair()?;
        let files = &Vec::from_iter(streams.iter().map(File::as_fd).chain([theirs.as_fd()]));
        let id = judge_system::spawn(Start {
            command,
            environment,
            files,
            folder: None,
            on_our_death: Signal::HUP,
        })?;
        drop(theirs);
        let server = Server { id, socket, arguments };
        let ready = || link::ready([server.socket.as_fd(); 2]).is_ok_and(|ready| ready[0]);
        (0..PATIENCE)
            .find(|_| ready())
            .and_then(|_| server.outcome())
            .context("it did not start")?;
        Ok(server)
    }

    /// The folder and the arguments, with a NUL after each.
    pub fn order(&self, request: &Request) -> Result<()> {
        let folder = request.folder.clone().unwrap_or(".".into());
        let words = [&folder].into_iter().chain(&request.arguments);
        let message =
            Vec::from_iter(words.flat_map(|word| [word.as_encoded_bytes(), b"\0"])).concat();
        rustix::io::write(&self.socket, &message)?;
        Ok(())
    }

    /// `None` if the server has died.
    pub fn outcome(&self) -> Option<Ended> {
        let mut reply = [0; 128];
        let length = rustix::io::read(&self.socket, &mut reply).ok()?;
        let (status, seconds, peak): (i32, f64, u64) =
            serde_json::from_slice(&reply[..length]).ok()?;
        Some(Ended {
            status: ExitStatusExt::from_raw(status),
            load: Load { seconds, memory_bytes: peak * PEAK_MEMORY_UNIT },
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        judge_system::kill_group(self.id);
        _ = judge_system::reap(self.id);
    }
}
