//! The back end for Linux 5.3 and later.

mod family;
mod huge_blocks;
mod spawn;

pub use family::{Family, adopt_orphans, kill_what_is_left};
pub use huge_blocks::trap_huge_blocks;
pub use spawn::{end_of, spawn};

use crate::rights;
use rustix::fs::{AtFlags, CWD, MemfdFlags, Mode, OFlags};
use rustix::net::{AddressFamily, SocketFlags, SocketType};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

/// Whether this back end has the guards that `docs/limits.md` gives to Linux alone.
pub const HAS_LINUX_GUARDS: bool = true;

/// It is the running program even if its file has been replaced.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

fn path_of(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// An empty file with no name, and the same file opened only to be read.
pub fn stream() -> io::Result<(File, File)> {
    let file = File::from(rustix::fs::memfd_create("stream", MemfdFlags::CLOEXEC)?);
    let read_only = File::open(path_of(&file))?;
    Ok((file, read_only))
}

/// Writes a file that has no name until it is whole, so that a kill leaves nothing. `None` where that cannot be done.
pub fn create_unseen(folder: &Path, path: &Path, bytes: &[u8]) -> Option<io::Result<()>> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
    let written = file.write_all(bytes);
    Some(written.and_then(|()| {
        Ok(rustix::fs::linkat(CWD, path_of(&file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }))
}

pub fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(rustix::net::socketpair(
        AddressFamily::UNIX,
        SocketType::SEQPACKET,
        SocketFlags::CLOEXEC,
        None,
    )?)
}

pub fn send_message(socket: BorrowedFd, bytes: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    rights::send(socket, bytes, files).map(drop)
}

/// Its length, and the files that came with it. It is empty, or an error, once the other end has gone.
pub fn receive_message(socket: BorrowedFd, buffer: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    rights::receive(socket, buffer)
}
