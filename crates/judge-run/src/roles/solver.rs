//! A program that prints right answers.

use super::{JuryProgram, Solution, role};
use crate::launch::{Job, Place, Run, Usage};
use anyhow::{Result, ensure};
use judge_model::{Cause, Contestant, Ending, Limits, NAIVE_BYTES, NamedFiles, Solver, Verdict};
use std::path::Path;

/// A busy machine may stretch a run by this much before the wall clock ends it.
const BUSY_SLOWDOWN: f64 = 5.0;

pub struct SolverProgram {
    pub program: JuryProgram,
    pub files: NamedFiles,
}

role!(SolverProgram);

impl SolverProgram {
    /// Where a problem names files, it may use those or the streams.
    fn run(&self, input: &[u8], job: Job) -> Result<Run> {
        let mut job = Job { input, ..job };
        job.files.extend(self.files.input.iter().map(|name| (Path::new(name), input)));
        job.collect.extend(self.files.output.as_deref());
        if !job.files.is_empty() || !job.collect.is_empty() {
            job.place = Place::Scratch;
        }
        let mut run = self.program.run(job)?;
        run.stdout = run.collected.pop().flatten().unwrap_or(run.stdout);
        Ok(run)
    }

    fn answer(&self, run: Run) -> Result<Vec<u8>> {
        ensure!(run.succeeded(), self.program.failure(&run));
        Ok(run.stdout)
    }
}

impl Solver for SolverProgram {
    fn name(&self) -> String {
        self.program.label()
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.answer(self.run(input, self.program.job())?)
    }

    fn solve_within(&self, input: &[u8], seconds: f64) -> Result<Option<(Vec<u8>, f64)>> {
        let wall_seconds = BUSY_SLOWDOWN * seconds;
        let run =
            self.run(input, Job { cpu_seconds: seconds, wall_seconds, ..self.program.job() })?;
        let Usage { ending, seconds, .. } = run.usage;
        if Cause::Ended(ending).verdict() == Verdict::Tle {
            return Ok(None);
        }
        Ok(Some((self.answer(run)?, seconds)))
    }

    fn solve_if_small(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let run = (input.len() <= NAIVE_BYTES)
            .then(|| self.run(input, self.program.job()))
            .transpose()?;
        run.filter(|run| run.usage.ending != Ending::OutOfCpuTime)
            .map(|run| self.answer(run))
            .transpose()
    }

    fn enter(&self, limits: Limits) -> Result<Box<dyn Contestant>> {
        let program = self.program.built()?.0.clone();
        Ok(Box::new(Solution::new(program, Some(&self.program.source), limits, &self.files)?))
    }
}
