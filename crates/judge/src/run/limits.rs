//! Limits that the launcher puts on itself, once, for its children to inherit.

use super::{Limits, OUTPUT_LIMIT};
use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::SeccompCmpOp::{Gt, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

pub const HUGE_BLOCK_SIGNAL: i32 = libc::SIGSYS;

pub fn impose(Limits { memory_bytes, stack_bytes, .. }: Limits) -> Result<()> {
    // One byte of slack tells a program that passed the limit from one that met it.
    let wanted =
        [(Resource::Stack, stack_bytes), (Resource::Fsize, OUTPUT_LIMIT + 1), (Resource::Core, 0)];
    for (resource, value) in wanted {
        let maximum = getrlimit(resource).maximum;
        let current = Some(value.min(maximum.unwrap_or(value)));
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    // Where seccomp is not to be had, the watch on resident memory still holds.
    _ = forbid_huge_blocks(memory_bytes);
    Ok(())
}

/// A limit on address space would make the allocation fail, and the crash would look like any
/// other. This kills with a signal of its own, and lets runtimes reserve space that they never use.
fn forbid_huge_blocks(memory_bytes: u64) -> Result<()> {
    let argument =
        |index, test, value| SeccompCondition::new(index, SeccompCmpArgLen::Qword, test, value);
    let (writable, anonymous) = (libc::PROT_WRITE as u64, libc::MAP_ANONYMOUS as u64);
    let mere_reserve = (libc::MAP_NORESERVE | libc::MAP_STACK) as u64;
    let huge_block = SeccompRule::new(vec![
        argument(1, Gt, memory_bytes)?,
        argument(2, MaskedEq(writable), writable)?,
        argument(3, MaskedEq(anonymous | mere_reserve), anonymous)?,
    ])?;
    let filter = SeccompFilter::new(
        [(libc::SYS_mmap, vec![huge_block])].into(),
        SeccompAction::Allow,
        SeccompAction::KillProcess,
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
