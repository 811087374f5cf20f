//! The source of answers in a multi-pass problem. What a submission prints in its first pass need not
//! be what the answer files hold, so it counts only where that submission is accepted by it.

use anyhow::{Result, bail};
use judge_model::*;
use judge_run::roles::SolverProgram;
use std::path::PathBuf;
use std::sync::Arc;

pub struct AllPasses {
    pub solver: SolverProgram,
    pub output_check: OutputCheck,
    pub limits: Limits,
    pub arguments: Arc<TestArguments>,
}

impl Role for AllPasses {
    fn prepare(&self) -> Result<String> {
        self.solver.prepare()
    }

    fn path(&self) -> Option<PathBuf> {
        self.solver.path()
    }
}

impl Solver for AllPasses {
    fn name(&self) -> String {
        self.solver.name()
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        let answer = self.solver.solve(input)?;
        let case = Case {
            input: input.to_vec(),
            answer: Some(answer.clone()),
            arguments: self.arguments.clone(),
        };
        match self
            .output_check
            .attempt(&*self.enter(self.limits)?, &case, Conditions::default())?
            .cause
        {
            Some(cause) => {
                bail!("{} gives no answer that its own passes meet: {cause}", self.name())
            }
            None => Ok(answer),
        }
    }

    fn solve_if_small(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        (input.len() <= NAIVE_BYTES).then(|| self.solve(input)).transpose()
    }

    fn enter(&self, limits: Limits) -> Result<Box<dyn Contestant>> {
        self.solver.enter(limits)
    }
}
