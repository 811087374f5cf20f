//! Programs that tell whether an output is right.

use super::{Juror, Protocol};
use anyhow::Result;
use judge_model::{Case, Checker, Role, Ruling};
use std::path::PathBuf;

/// A package may have several, and then all must accept.
pub struct CheckerProgram {
    pub jurors: Vec<Juror>,
    pub protocol: Protocol,
}

impl Role for CheckerProgram {
    fn prepare(&self) -> Result<String> {
        self.jurors.iter().map(|juror| Ok(juror.built()?.0.fingerprint.as_str())).collect()
    }

    fn path(&self) -> Option<PathBuf> {
        Some(self.jurors.first()?.source.path.clone())
    }
}

impl Checker for CheckerProgram {
    fn check(&self, case: &Case, output: &[u8]) -> Result<Ruling> {
        let mut points = None;
        for juror in &self.jurors {
            let run = juror.run(self.protocol.job(juror, case, Some(output)))?;
            let ruling = self.protocol.ruling(juror, &run)?;
            if ruling.fault.is_some() {
                return Ok(ruling);
            }
            points = ruling.points.or(points);
        }
        Ok(Ruling { fault: None, points })
    }
}
