//! Messages between two processes. Each may carry open files.

use anyhow::Result;
use rustix::io::retry_on_intr;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub arguments: Vec<OsString>,
    pub folder: Option<OsString>,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
}

/// From the judge, after the setup. A `Stop` may come after its run has ended.
#[derive(Serialize, Deserialize)]
pub enum Order {
    Run(Request),
    Stop,
}

pub fn send(socket: impl AsFd, message: &impl Serialize, files: &[BorrowedFd]) -> Result<()> {
    Ok(judge_system::send_message(socket.as_fd(), &serde_json::to_vec(message)?, files)?)
}

/// `None` once the other end has gone.
pub fn receive<T: DeserializeOwned>(
    socket: impl AsFd,
    buffer: &mut [u8],
) -> Result<Option<(T, Vec<OwnedFd>)>> {
    let (length, files) = judge_system::receive_message(socket.as_fd(), buffer).unwrap_or_default();
    Ok((length > 0)
        .then(|| serde_json::from_slice(&buffer[..length]))
        .transpose()?
        .map(|it| (it, files)))
}

/// Which of two files can be read, waiting at most a hundredth of a second.
pub fn ready(files: [BorrowedFd; 2]) -> Result<[bool; 2]> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut events = files.each_ref().map(|file| PollFd::new(file, PollFlags::IN));
    retry_on_intr(|| poll(&mut events, Some(&Timespec { tv_sec: 0, tv_nsec: 10_000_000 })))?;
    Ok(events.map(|event| !event.revents().is_empty()))
}
