//! A solution under judgement, and its verdict on one input.

use crate::jury::Jury;
use crate::program::{self, Source};
use crate::run::{Ending, Limits, MIB, Runner, Usage};
use crate::show;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fmt;

/// A program may run to this multiple of the limit, so that a near miss can be told from a wide one.
const OVERTIME: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_uppercase())
    }
}

impl Verdict {
    pub fn painted(self) -> String {
        show::paint(self == Verdict::Ac, self)
    }
}

/// What a solution may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub seconds: f64,
    pub memory_mib: u64,
}

pub struct Outcome {
    pub verdict: Verdict,
    /// Why it is not AC.
    pub detail: Option<String>,
    pub output: Vec<u8>,
    pub seconds: f64,
    pub memory_mib: f64,
    /// Whether a quieter machine might give another verdict.
    pub close_call: bool,
}

pub enum Contestant {
    /// Called directly, with no limits.
    InProcess(fastio::Solver),
    Program {
        command: Vec<OsString>,
        static_bytes: u64,
        seconds: f64,
        runner: Runner,
    },
}

impl Contestant {
    /// The contestant, or the message of a compile error.
    pub fn build(source: &Source, allowance: Allowance) -> Result<Result<Contestant, String>> {
        Ok(program::build(source)?.map(|program| Contestant::new(program.command, allowance)))
    }

    pub fn new(command: Vec<OsString>, Allowance { seconds, memory_mib }: Allowance) -> Contestant {
        let runner = Runner::new(Limits {
            cpu_seconds: OVERTIME * seconds,
            wall_seconds: 2.0 * seconds + 1.0,
            memory_bytes: memory_mib * MIB,
            stack_bytes: memory_mib * MIB,
            empty_folder: true,
        });
        let static_bytes = static_data(&command[0]).unwrap_or(0);
        Contestant::Program { command, static_bytes, seconds, runner }
    }

    pub fn attempt(&self, jury: &Jury, input: &[u8], answer: &[u8]) -> Result<Outcome> {
        let mut outcome = self.run(input)?;
        if outcome.verdict == Verdict::Ac {
            outcome.detail = jury.fault_in(&outcome.output, input, answer)?;
            outcome.verdict = if outcome.detail.is_some() { Verdict::Wa } else { Verdict::Ac };
        }
        Ok(outcome)
    }

    /// The outcome before anyone has looked at the output.
    fn run(&self, input: &[u8]) -> Result<Outcome> {
        let unmeasured = |verdict, detail, output| Outcome {
            verdict,
            detail,
            output,
            seconds: 0.0,
            memory_mib: 0.0,
            close_call: false,
        };
        let (command, limit, runner) = match self {
            Contestant::InProcess(solver) => {
                return Ok(match crate::problem::solve_in_process(*solver, input) {
                    Ok(output) => unmeasured(Verdict::Ac, None, output),
                    Err(error) => unmeasured(Verdict::Re, Some(error.to_string()), Vec::new()),
                });
            }
            Contestant::Program { static_bytes, runner, .. }
                if *static_bytes > runner.limits.memory_bytes =>
            {
                let detail = format!("has {} MiB of static data", static_bytes.div_ceil(MIB));
                let memory_mib = *static_bytes as f64 / MIB as f64;
                return Ok(Outcome {
                    memory_mib,
                    ..unmeasured(Verdict::Mle, Some(detail), Vec::new())
                });
            }
            Contestant::Program { command, seconds, runner, .. } => (command, *seconds, runner),
        };
        let mut run = runner.run(command, &[], input)?;
        let Usage { ending, seconds, memory_bytes } = &mut run.usage;
        let near = if *ending == Ending::OutOfWallTime { 0.1 } else { 0.8 };
        let close_call = (near * limit..OVERTIME * limit).contains(seconds);
        if *seconds > limit && matches!(ending, Ending::Exited(_) | Ending::Signalled(_)) {
            *ending = Ending::OutOfCpuTime;
        }
        let verdict = match ending {
            Ending::Exited(0) => Verdict::Ac,
            Ending::Exited(_) | Ending::Signalled(_) => Verdict::Re,
            Ending::OutOfCpuTime | Ending::OutOfWallTime => Verdict::Tle,
            Ending::OutOfMemory | Ending::HugeBlock => Verdict::Mle,
            Ending::OutOfOutput => Verdict::Ole,
        };
        let (seconds, memory_mib) = (*seconds, *memory_bytes as f64 / MIB as f64);
        let detail = (verdict != Verdict::Ac).then(|| run.account());
        Ok(Outcome { verdict, detail, output: run.stdout, seconds, memory_mib, close_call })
    }
}

/// The writable memory that an executable declares. With too much it may not even start.
fn static_data(executable: &OsString) -> Option<u64> {
    use elf::abi::{PF_W, PT_LOAD};
    let file = std::fs::File::open(executable).ok()?;
    let elf = elf::ElfStream::<elf::endian::AnyEndian, _>::open_stream(file).ok()?;
    let segments = elf.segments().iter();
    let data = segments.filter(|segment| segment.p_type == PT_LOAD && segment.p_flags & PF_W != 0);
    Some(data.fold(0, |total, segment| segment.p_memsz.saturating_add(total)))
}
