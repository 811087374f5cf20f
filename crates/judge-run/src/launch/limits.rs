//! Limits that the launcher puts on itself, once, for its children to inherit.

use anyhow::Result;
use judge_base::MIB;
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
        judge_system::total_memory() / 2 / MIB * MIB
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
    if traps_huge_blocks {
        judge_system::trap_huge_blocks(memory_bytes, program);
    }
    Ok(())
}
