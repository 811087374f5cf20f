//! Times the release binaries beside their peers, as whole processes and in one run, and checks
//! their answers. Run it as `just bench`; `docs/performance.md` gives the method.
#![forbid(unsafe_code)]

mod forced;
mod growth;
mod moments;
mod rebuild;
mod rig;
mod salary;
mod specs;
mod stress;
mod sweep;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: fastio::HugePages = fastio::HugePages;

#[derive(Parser)]
struct Options {
    /// [default: all]
    parts: Vec<Part>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Salary,
    Moments,
    Growth,
    Stress,
    Rebuild,
    Sweep,
    Shortcuts,
    Specs,
}

fn main() -> Result<ExitCode> {
    match std::env::args().nth(1).as_deref() {
        Some(forced::ARGUMENT) => return Ok(forced::SOLVER.run(None)),
        Some(rig::PEAK_ARGUMENT) => return rig::report_peak(),
        _ => {}
    }
    let Options { parts, seed } = Options::parse();
    let rig = rig::Rig::new(seed)?;
    for part in if parts.is_empty() { Part::value_variants() } else { &parts } {
        match part {
            Part::Salary => salary::run(&rig),
            Part::Moments => moments::run(&rig),
            Part::Growth => growth::run(&rig),
            Part::Stress => stress::run(&rig),
            Part::Rebuild => rebuild::run(&rig),
            Part::Sweep => sweep::run(&rig),
            Part::Shortcuts => sweep::run_without_each(&rig),
            Part::Specs => specs::run(&rig),
        }?;
    }
    Ok(ExitCode::SUCCESS)
}
