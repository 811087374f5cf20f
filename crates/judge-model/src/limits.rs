//! What a solution may use.

use anyhow::{Result, ensure};
use judge_base::MIB;

#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    pub seconds: f64,
    /// A program may run to this multiple of the limit, so that a near miss can be told from a wide one.
    pub overtime: f64,
    pub memory_mib: u64,
    pub output_bytes: u64,
    /// Whether stderr counts towards that.
    pub counts_stderr: bool,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            seconds: 2.0,
            overtime: 1.5,
            memory_mib: 512,
            output_bytes: 256 * MIB,
            counts_stderr: false,
        }
    }
}

impl Limits {
    pub fn wall_seconds(self) -> f64 {
        2.0 * self.seconds + 1.0
    }
}

/// The factors by which a format wants the time limit to stay clear of its submissions.
#[derive(Clone, Copy)]
pub struct Margins {
    pub accepted: f64,
    pub slow: f64,
}

/// How a time limit that is not stated follows from the slowest run that has to pass.
#[derive(Clone)]
pub struct Timing {
    /// Changes whenever the result might.
    pub fingerprint: String,
    pub multiplier: f64,
    /// The limit is a multiple of this.
    pub resolution: f64,
}

impl Timing {
    pub fn limit_for(&self, slowest_seconds: f64) -> f64 {
        let steps = (slowest_seconds * self.multiplier / self.resolution).ceil().max(1.0);
        (steps * self.resolution * 1e6).round() / 1e6
    }
}

pub fn check_seconds(seconds: f64) -> Result<()> {
    ensure!((0.001..=86_400.0).contains(&seconds), "a time is from 0.001 to 86400 seconds");
    Ok(())
}

pub fn check_memory(mib: u64) -> Result<()> {
    ensure!((8..=1 << 20).contains(&mib), "a memory limit is from 8 to 1048576 MiB");
    Ok(())
}

pub fn check_tolerance(tolerance: f64) -> Result<()> {
    ensure!((0.0..=1.0).contains(&tolerance), "a tolerance is from 0 to 1");
    Ok(())
}
