//! Ends a program that asks for one block of memory over its limit.
#![allow(unsafe_code)]

use libc::sock_filter;
use std::io;
use std::path::Path;

/// For this process and all that it starts. They die of SIGSYS.
pub fn trap_huge_blocks(limit: u64, program: &Path) {
    // A snap starts through a privileged helper, which no process under a filter may run.
    if !program.canonicalize().is_ok_and(|real| real.ends_with("bin/snap")) {
        // Where seccomp is not to be had, the watch on resident memory still holds.
        _ = apply_filter(&huge_block_filter(limit));
    }
}

fn apply_filter(filter: &[libc::sock_filter]) -> io::Result<()> {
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

/// Each architecture's audit code, its numbers for `mmap` and `mremap`, and whether it is 64-bit.
const ARCHITECTURES: [(u32, u32, u32, bool); 3] =
    [(0xc000_003e, 9, 25, true), (0x4000_0003, 192, 163, false), (0xc000_00b7, 222, 216, true)];

/// A limit on address space would make the allocation fail, and the crash would look like any
/// other. This kills with a signal of its own, and lets runtimes reserve space that they never use.
/// It is written out so that programs of another architecture run too.
fn huge_block_filter(limit: u64) -> Vec<sock_filter> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, k, jt, jf };
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    let (call, architecture, argument) = (0, 4, |index: u32| 16 + 8 * index);
    let allow = || vec![step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0)];
    let kill = || vec![step(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS, 0, 0)];
    let when = |test, value, then: Vec<sock_filter>| {
        [vec![step(BPF_JMP | test, value, 0, then.len() as u8)], then].concat()
    };
    let unless = |test, value, then: Vec<sock_filter>| {
        [vec![step(BPF_JMP | test, value, then.len() as u8, 0)], then].concat()
    };

    let mut filter = vec![load(architecture)];
    for (code, mmap, mremap, wide) in ARCHITECTURES {
        let kill_if_huge = |index| {
            let (high, low) = ((limit >> 32) as u32, limit as u32);
            let high_word = if wide { load(argument(index) + 4) } else { step(BPF_LD, 0, 0, 0) };
            let by_low_word = [vec![load(argument(index))], when(BPF_JGT, low, kill())].concat();
            [
                vec![high_word],
                when(BPF_JGT, high, kill()),
                when(BPF_JEQ, high, by_low_word),
                allow(),
            ]
            .concat()
        };
        // A fixed mapping puts part of a reserve to use, as virtual machines do with their heaps.
        let reserve = (libc::MAP_NORESERVE | libc::MAP_STACK | libc::MAP_FIXED) as u32;
        let on_mmap = [
            vec![load(argument(2))],
            unless(BPF_JSET, libc::PROT_WRITE as u32, allow()),
            vec![load(argument(3))],
            unless(BPF_JSET, libc::MAP_ANONYMOUS as u32, allow()),
            when(BPF_JSET, reserve, allow()),
            kill_if_huge(1),
        ];
        let calls = [when(BPF_JEQ, mmap, on_mmap.concat()), when(BPF_JEQ, mremap, kill_if_huge(2))];
        filter.extend(when(BPF_JEQ, code, [vec![load(call)], calls.concat(), allow()].concat()));
    }
    filter.extend(allow());
    filter
}
