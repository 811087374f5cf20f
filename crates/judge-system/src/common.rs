//! What both back ends do alike.
#![allow(unsafe_code)]

use anyhow::Result;
use rustix::process::{self, Pid, Signal};
use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

/// In bytes, of the peak memory that `wait4` tells.
pub const PEAK_MEMORY_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub struct Start<'a> {
    /// It begins with a path.
    pub command: &'a [OsString],
    pub environment: &'a [CString],
    /// They become its files 0, 1, 2 and so on. None is open here under an earlier one's number.
    pub files: &'a [BorrowedFd<'a>],
    pub folder: Option<&'a OsStr>,
    /// Only Linux sends it.
    pub on_our_death: Signal,
}

#[derive(Clone, Copy)]
pub struct Ended {
    pub status: ExitStatus,
    pub load: Load,
}

#[derive(Clone, Copy, Default)]
pub struct Load {
    pub seconds: f64,
    pub memory_bytes: u64,
}

impl Load {
    pub fn raise_to(&mut self, other: Load) {
        self.seconds = self.seconds.max(other.seconds);
        self.memory_bytes = self.memory_bytes.max(other.memory_bytes);
    }
}

pub fn c_strings(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<CString>> {
    words.into_iter().map(|word| Ok(CString::new(word.as_ref().as_encoded_bytes())?)).collect()
}

/// The leader is not yet reaped, so its id is still its own.
pub fn kill_group(leader: Pid) {
    _ = process::kill_process_group(leader, Signal::KILL);
    _ = process::kill_process(leader, Signal::KILL);
}

pub fn reap(child: Pid) -> io::Result<Ended> {
    let mut status = 0;
    // SAFETY: all zeros are a valid `rusage`, and both pointers are to live values.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(child.as_raw_pid(), &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    let load = Load { seconds, memory_bytes: usage.ru_maxrss as u64 * PEAK_MEMORY_UNIT };
    Ok(Ended { status: ExitStatus::from_raw(status), load })
}

/// An ignored SIGCHLD is inherited, and makes the kernel discard how each child ended.
pub fn stop_ignoring_children() {
    // SAFETY: the default action runs no code in this process.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// As `nohup` leaves it.
pub fn ignores_hangup() -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The machine's, in bytes.
pub fn total_memory() -> u64 {
    // SAFETY: it takes and gives plain numbers.
    let ask = |name| unsafe { libc::sysconf(name) } as u64;
    ask(libc::_SC_PHYS_PAGES).saturating_mul(ask(libc::_SC_PAGESIZE))
}
