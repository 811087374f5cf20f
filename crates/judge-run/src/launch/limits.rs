//! Limits that the launcher puts on itself, once, for its children to inherit.

use anyhow::Result;
use judge_base::MIB;
use libc::sock_filter;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

pub const HUGE_BLOCK_SIGNAL: i32 = libc::SIGSYS;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ProcessLimits {
    pub memory_bytes: u64,
    /// It is also the size of each new thread's stack, so it cannot be huge for free.
    pub stack_bytes: u64,
    /// For stdout.
    pub output_bytes: u64,
    /// Whether stderr counts towards that too.
    pub counts_stderr: bool,
    /// For stderr, and any other file.
    pub file_bytes: u64,
    /// Whether one block over the limit ends it. That also bars it from gaining privileges.
    pub traps_huge_blocks: bool,
}

impl ProcessLimits {
    pub fn new(memory_bytes: u64, output_bytes: u64) -> ProcessLimits {
        let stack_bytes = memory_bytes.min(ProcessLimits::largest_block());
        ProcessLimits {
            memory_bytes,
            stack_bytes,
            output_bytes,
            counts_stderr: false,
            file_bytes: output_bytes.max(256 * MIB),
            traps_huge_blocks: true,
        }
    }

    /// For programs that are trusted to be right, and only have to end.
    pub fn lenient(memory_bytes: u64) -> ProcessLimits {
        let memory = ProcessLimits::new(memory_bytes.max(256 * MIB), 256 * MIB);
        ProcessLimits {
            memory_bytes: memory_bytes.max(4096 * MIB),
            traps_huge_blocks: false,
            ..memory
        }
    }

    /// The kernel refuses one mapping of about the machine's memory, even if it is never used.
    pub fn largest_block() -> u64 {
        let system = rustix::system::sysinfo();
        system.totalram * u64::from(system.mem_unit) / 2 / MIB * MIB
    }
}

pub fn impose(limits: ProcessLimits, program: &std::path::Path) -> Result<()> {
    let ProcessLimits { memory_bytes, stack_bytes, file_bytes, traps_huge_blocks, .. } = limits;
    // One byte of slack tells a program that passed the limit from one that met it. A limit of 1 on
    // cores is the one value that also keeps them from a handler behind a pipe.
    let wanted =
        [(Resource::Stack, stack_bytes), (Resource::Fsize, file_bytes + 1), (Resource::Core, 1)];
    for (resource, value) in wanted {
        let maximum = getrlimit(resource).maximum;
        let current = Some(value.min(maximum.unwrap_or(value)));
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    // A snap starts through a privileged helper, which no process under a filter may run.
    let is_snap = program.canonicalize().is_ok_and(|real| real.ends_with("bin/snap"));
    if traps_huge_blocks && !is_snap {
        // Where seccomp is not to be had, the watch on resident memory still holds.
        _ = super::system::apply_filter(&huge_block_filter(memory_bytes));
    }
    Ok(())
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
