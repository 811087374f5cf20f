//! Two system calls that no safe wrapper offers.
#![allow(unsafe_code)]

use std::io;

/// For this process and all that it starts.
pub fn apply_filter(filter: &[libc::sock_filter]) -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // Without the flag, kernels before 5.16 turn on a defence that slows every store.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads `program` and the steps that it points to, during the call.
    let result = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// An ignored SIGCHLD is inherited, and makes the kernel discard how each child ended.
pub fn stop_ignoring_children() {
    // SAFETY: the default action runs no code in this process.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}
