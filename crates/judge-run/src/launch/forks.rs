//! The launcher's end of `hooks/forks.py` and `hooks/forks.c`, which start once and fork for each run.

use super::link::{self, Request};
use super::spawn::{self, Ended, Start};
use super::tree::{self, Load};
use anyhow::{Context, Result};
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
        let (socket, theirs) = link::pair()?;
        let files = &Vec::from_iter(streams.iter().map(File::as_fd).chain([theirs.as_fd()]));
        let id = spawn::spawn(Start {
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
        rustix::net::send(&self.socket, &message, rustix::net::SendFlags::NOSIGNAL)?;
        Ok(())
    }

    /// `None` if the server has died.
    pub fn outcome(&self) -> Option<Ended> {
        let ((status, seconds, kib), _) =
            link::receive::<(i32, f64, u64)>(&self.socket, &mut [0; 128]).ok()??;
        Some(Ended {
            status: ExitStatusExt::from_raw(status),
            load: Load { seconds, memory_bytes: kib * 1024 },
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        tree::kill_group(self.id);
        _ = spawn::reap(self.id);
    }
}
