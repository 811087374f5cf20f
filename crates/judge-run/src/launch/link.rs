//! Messages between two processes. Each may carry open files.

use anyhow::Result;
use rustix::io::retry_on_intr;
use rustix::net::{self, *};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::ffi::OsString;
use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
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

pub fn pair() -> Result<(OwnedFd, OwnedFd)> {
    Ok(socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?)
}

pub fn send(socket: impl AsFd, message: &impl Serialize, files: &[BorrowedFd]) -> Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let bytes = serde_json::to_vec(message)?;
    retry_on_intr(|| sendmsg(&socket, &[IoSlice::new(&bytes)], &mut control, SendFlags::NOSIGNAL))?;
    Ok(())
}

/// `None` once the other end has gone.
pub fn receive<T: DeserializeOwned>(
    socket: impl AsFd,
    buffer: &mut [u8],
) -> Result<Option<(T, Vec<OwnedFd>)>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let flags = RecvFlags::CMSG_CLOEXEC;
    let received = retry_on_intr(|| {
        net::recvmsg(&socket, &mut [IoSliceMut::new(buffer)], &mut control, flags)
    });
    let length = received.map_or(0, |received| received.bytes);
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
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
