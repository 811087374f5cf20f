//! Starts a child that dies with its parent. The standard library could do that only by a full
//! `fork`, which would be most of the cost of a tiny run.
#![allow(unsafe_code)]

use crate::{Start, c_strings, reap};
use anyhow::{Context, Result};
use rustix::process::{Pid, PidfdFlags, pidfd_open};
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::ptr::null;

struct Shared<'a> {
    start: &'a Start<'a>,
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: Option<CString>,
    parent: c_int,
    error: c_int,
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

/// A file that can be read once the child has ended. The child is not reaped.
pub fn end_of(child: Pid) -> Result<OwnedFd> {
    pidfd_open(child, PidfdFlags::empty())
        .context("judge needs pidfd_open: Linux 5.3 or later, and no sandbox that bars it")
}
