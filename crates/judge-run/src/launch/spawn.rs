//! Starts a child that dies with its parent. The standard library could do that only by a full
//! `fork`, which would be most of the cost of a tiny run.
#![allow(unsafe_code)]

use super::tree::Load;
use anyhow::{Context, Result};
use rustix::process::{Pid, Signal};
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr::null;

pub struct Start<'a> {
    /// It begins with a path.
    pub command: &'a [OsString],
    pub environment: &'a [CString],
    /// They become its files 0, 1, 2 and so on. None is open here under an earlier one's number.
    pub files: &'a [BorrowedFd<'a>],
    pub folder: Option<&'a OsStr>,
    pub on_our_death: Signal,
}

#[derive(Clone, Copy)]
pub struct Ended {
    pub status: ExitStatus,
    pub load: Load,
}

struct Shared<'a> {
    start: &'a Start<'a>,
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: Option<CString>,
    parent: c_int,
    error: c_int,
}

pub fn c_strings(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<CString>> {
    words.into_iter().map(|word| Ok(CString::new(word.as_ref().as_encoded_bytes())?)).collect()
}

/// The child leads a process group of its own. The caller has one thread, and no signal handler.
pub fn spawn(start: Start) -> Result<Pid> {
    let words = c_strings(start.command)?;
    let pointers =
        |strings: &[CString]| strings.iter().map(|it| it.as_ptr()).chain([null()]).collect();
    let mut shared = Shared {
        start: &start,
        words: pointers(&words),
        environment: pointers(start.environment),
        folder: c_strings(start.folder)?.pop(),
        parent: std::process::id() as c_int,
        error: 0,
    };
    let mut stack = Vec::<u128>::with_capacity(4096);
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: this thread sleeps until the child has become the program or ended, so the child is
    // alone with `shared` and `stack`, which outlive it.
    let id = unsafe { libc::clone(become_program, top.cast(), flags, (&raw mut shared).cast()) };
    let child = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error);
    let started = child.and_then(|child| match shared.error {
        0 => Ok(child),
        error => reap(child).and(Err(io::Error::from_raw_os_error(error))),
    });
    started.with_context(|| format!("cannot start {}", start.command[0].display()))
}

extern "C" fn become_program(shared: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Shared`, whose lists end with null and point to live strings.
    // Only system calls are made, so nothing in the shared memory is disturbed.
    unsafe {
        let shared = &mut *shared.cast::<Shared>();
        let mut files = (0..).zip(shared.start.files);
        let ready = libc::prctl(libc::PR_SET_PDEATHSIG, shared.start.on_our_death.as_raw() as libc::c_ulong) == 0
            && libc::getppid() == shared.parent
            && libc::setpgid(0, 0) == 0
            // Rust ignores it, and that would be inherited.
            && libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR
            && files.all(|(number, file)| {
                libc::dup2(file.as_raw_fd(), number) >= 0 && libc::fcntl(number, libc::F_SETFD, 0) >= 0
            })
            && shared.folder.as_ref().is_none_or(|folder| libc::chdir(folder.as_ptr()) == 0);
        if ready {
            libc::execve(shared.words[0], shared.words.as_ptr(), shared.environment.as_ptr());
        }
        shared.error = *libc::__errno_location();
        libc::_exit(127)
    }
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
    let load = Load { seconds, memory_bytes: usage.ru_maxrss as u64 * 1024 };
    Ok(Ended { status: ExitStatus::from_raw(status), load })
}
