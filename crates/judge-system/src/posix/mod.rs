//! The back end for macOS, and any other system with POSIX calls and a `ps`.

mod family;
mod spawn;

pub use family::{Family, adopt_orphans, kill_what_is_left};
pub use spawn::{end_of, spawn};

use crate::rights;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

pub const HAS_LINUX_GUARDS: bool = false;

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn stream() -> io::Result<(File, File)> {
    let named = tempfile::NamedTempFile::with_prefix("judge-")?;
    let read_only = File::open(named.path())?;
    Ok((named.into_file(), read_only))
}

/// POSIX cannot give a name to a file that has none.
pub fn create_unseen(_folder: &Path, _path: &Path, _bytes: &[u8]) -> Option<io::Result<()>> {
    None
}

/// POSIX cannot tell a refused block from any other crash, so only resident memory counts.
pub fn trap_huge_blocks(_limit: u64, _program: &Path) {}

/// macOS has no local sockets of whole messages, so each message starts with its length.
pub fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    UnixStream::pair().map(|(ours, theirs)| (ours.into(), theirs.into()))
}

pub fn send_message(socket: BorrowedFd, bytes: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let length = bytes.len().to_ne_bytes();
    let sent = rights::send(socket, &length, files)?;
    UnixStream::from(socket.try_clone_to_owned()?).write_all(&[&length[sent..], bytes].concat())
}

pub fn receive_message(socket: BorrowedFd, buffer: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut length = [0; size_of::<usize>()];
    let (received, files) = rights::receive(socket, &mut length)?;
    let mut stream = UnixStream::from(socket.try_clone_to_owned()?);
    stream.read_exact(&mut length[received..])?;
    let length = usize::from_ne_bytes(length);
    stream.read_exact(buffer.get_mut(..length).ok_or(io::ErrorKind::InvalidData)?)?;
    Ok((length, files))
}
