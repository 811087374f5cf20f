//! Starts a child, and tells when it has ended.
#![allow(unsafe_code)]

use crate::Start;
use anyhow::{Context, Result};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::{ffi::OsStrExt, process::CommandExt};
use std::process::Command;

const WAITER_STACK_BYTES: usize = 256 << 10;

pub fn spawn(start: Start) -> Result<Pid> {
    let mut command = Command::new(&start.command[0]);
    command.args(&start.command[1..]).process_group(0).env_clear();
    for assignment in start.environment {
        let mut parts = assignment.as_bytes().splitn(2, |&it| it == b'=').map(OsStr::from_bytes);
        command.envs(parts.next().zip(parts.next()));
    }
    if let Some(folder) = start.folder {
        command.current_dir(folder);
    }
    let files = Vec::from_iter(start.files.iter().map(AsRawFd::as_raw_fd));
    // SAFETY: between the fork and the program, this only makes system calls, on files that stay open.
    unsafe {
        command.pre_exec(move || {
            for (number, &file) in (0..).zip(&files) {
                if libc::dup2(file, number) < 0 || libc::fcntl(number, libc::F_SETFD, 0) < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        });
    }
    let child =
        command.spawn().with_context(|| format!("cannot start {}", start.command[0].display()))?;
    Ok(Pid::from_child(&child))
}

/// A thread waits for the child, and then closes the other end of this pipe.
pub fn end_of(child: Pid) -> Result<OwnedFd> {
    let (reader, writer) = io::pipe()?;
    std::thread::Builder::new().stack_size(WAITER_STACK_BYTES).spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(child), options));
        drop(writer);
    })?;
    Ok(reader.into())
}
