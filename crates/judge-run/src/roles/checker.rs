//! Programs that tell whether an output is right.

use super::{JuryProgram, Protocol};
use anyhow::Result;
use judge_model::{Case, Checker, ProgramFile, Role, Ruling};

/// A package may have several, and then all must accept.
pub struct CheckerProgram {
    pub programs: Vec<JuryProgram>,
    pub protocol: Protocol,
}

impl Role for CheckerProgram {
    fn prepare(&self) -> Result<String> {
        self.programs.iter().map(|program| Ok(program.built()?.0.fingerprint.as_str())).collect()
    }

    fn takes_shortcut(&self) -> bool {
        self.programs.iter().any(|it| it.source.takes_shortcut())
    }

    fn sources(&self) -> Vec<ProgramFile> {
        self.programs.iter().map(JuryProgram::file).collect()
    }
}

impl Checker for CheckerProgram {
    fn check(&self, case: &Case, output: &[u8]) -> Result<Ruling> {
        let mut all = Ruling::default();
        for program in &self.programs {
            let run = program.run(self.protocol.job(program, case, Some(output)))?;
            let ruling = self.protocol.ruling(program, case, &run)?;
            if ruling.fault.is_some() {
                return Ok(ruling);
            }
            all = Ruling {
                points: ruling.points.or(all.points),
                remark: [all.remark, ruling.remark].concat(),
                ..ruling
            };
        }
        Ok(all)
    }
}
