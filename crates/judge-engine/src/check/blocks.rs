//! Runs a copy of the solver that counts its blocks.

use anyhow::Result;
use judge_base::{MIB, text};
use judge_model::{Case, Conditions, Contestant, Problem, Verdict};
use judge_mutate::blocks::{Block, MARK};

pub struct CountedCopy {
    pub name: String,
    pub contestant: Box<dyn Contestant>,
    pub blocks: Vec<Block>,
}

impl CountedCopy {
    /// About how often each block ran. `None` if the copy did not get through the case.
    pub fn counts(&self, problem: &Problem, case: &Case) -> Result<Option<Vec<u64>>> {
        let outcome = match problem.output_check.is_interactive() {
            true => problem.output_check.attempt(&*self.contestant, case, Conditions::default())?,
            false => self.contestant.run(case, Conditions::default())?,
        };
        let mut counts = vec![0u64; self.blocks.len()];
        for line in text::lines(&outcome.stderr) {
            let number = str::from_utf8(line)
                .ok()
                .and_then(|it| it.strip_prefix(MARK)?.parse::<usize>().ok());
            if let Some(count) = number.and_then(|it| counts.get_mut(it)) {
                *count = count.saturating_mul(2).max(1);
            }
        }
        // Only the end of a long stderr is kept.
        let is_whole = outcome.verdict() == Verdict::Ac && (outcome.stderr.len() as u64) < MIB;
        Ok(is_whole.then_some(counts))
    }

    /// The outermost blocks that none of these runs reached.
    pub fn unreached(&self, runs: &[Vec<u64>]) -> Vec<&Block> {
        let mut found = Vec::<&Block>::new();
        for (number, block) in self.blocks.iter().enumerate() {
            let is_inside = found.last().is_some_and(|it| it.span.contains(&block.span.start));
            found.extend(
                (!is_inside && runs.iter().all(|counts| counts[number] == 0)).then_some(block),
            );
        }
        found
    }
}
