//! Searches for an input on which a contestant and the naive solver disagree.

mod schedule;
mod shrink;

pub use schedule::Schedule;

use crate::contestant::{Contestant, Outcome, Verdict};
use crate::jury::Jury;
use crate::problem::Recipe;
use crate::{files, show, workers};
use anyhow::{Context, Result, anyhow};
use generators::Settings;
use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Instant;

/// Variety is judged on this many inputs.
const INPUTS_COMPARED: u64 = 200;

pub struct Stress<'a> {
    pub jury: &'a Jury,
    pub contestant: &'a Contestant,
    /// Whether the jury's solver may stand in for the naive one. Not when it is the contestant.
    pub trusts_solver: bool,
    pub schedule: Schedule,
    pub seed: u64,
    pub jobs: usize,
    pub tally: Mutex<Tally>,
}

pub struct Finding {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub outcome: Outcome,
}

/// What has been generated so far.
#[derive(Default)]
pub struct Tally {
    pub passed: u64,
    /// The highest setting of each parameter in the cases that passed.
    pub reached: Settings,
    compared: u64,
    different: HashSet<String>,
}

impl Tally {
    pub fn warning(&self) -> Option<String> {
        match (self.different.len() as u64, self.compared) {
            (1, 2..) => Some("the generator printed the same input for every seed; it should seed itself from its first argument".to_string()),
            (different, compared) if different > 1 && different * 20 <= compared => {
                Some(format!("the generator printed only {different} different inputs for {compared} seeds"))
            }
            _ => None,
        }
    }
}

impl Stress<'_> {
    pub fn tally(&self) -> std::sync::MutexGuard<'_, Tally> {
        self.tally.lock().expect("no holder panics")
    }

    /// The first case that fails, by its number from 0.
    pub fn search(
        &self,
        cases: Option<u64>,
        deadline: Option<Instant>,
    ) -> Result<Option<(u64, Finding)>> {
        let bar = show::progress(None, "no failure yet".to_string());
        let more = |case| {
            cases.is_none_or(|cases| case < cases)
                && deadline.is_none_or(|deadline| case == 0 || Instant::now() < deadline)
                && !workers::interrupted()
        };
        let found = workers::find_first(self.jobs, more, |case| {
            let recipe = self.schedule.recipe(self.seed, case);
            let result = self.try_recipe(&recipe, usize::MAX);
            if matches!(result, Ok(None)) {
                bar.inc(1);
                let mut tally = self.tally();
                tally.passed += 1;
                for (name, value) in recipe.settings {
                    let reached = tally.reached.entry(name).or_insert(value);
                    *reached = value.max(*reached);
                }
            }
            result.transpose().filter(|result| result.is_ok() || !workers::interrupted())
        });
        found.map(|(case, result)| Ok((case, result?))).transpose()
    }

    /// Generates an input, and tries it if it is shorter than `shorter_than` bytes.
    fn try_recipe(&self, recipe: &Recipe, shorter_than: usize) -> Result<Option<Finding>> {
        let jury = self.jury;
        let attempt = || {
            let input = jury.generate(recipe)?;
            if jury.generator.path.is_some() {
                let mut tally = self.tally();
                if tally.compared < INPUTS_COMPARED {
                    tally.compared += 1;
                    tally.different.insert(files::hash([&input]));
                }
            }
            if input.len() >= shorter_than {
                return Ok(None);
            }
            // The tests hold the built-in generators to the built-in validators.
            let trusted = jury.generator.path.is_none() && jury.validator.path.is_none();
            if !trusted && jury.has(&jury.validator) {
                jury.validate(&input)?.map_err(|cause| {
                    anyhow!(
                        "the validator rejects the generator's input: {cause}{}",
                        show::head(&input, 8)
                    )
                })?;
            }
            self.judge(&input, Jury::solve_naively)
        };
        attempt().with_context(|| {
            format!("with the generator's arguments `{}`", recipe.arguments().join(" "))
        })
    }

    /// Tries a valid input of any size.
    pub fn try_input(&self, input: &[u8]) -> Result<Option<Finding>> {
        self.judge(
            input,
            if self.trusts_solver { Jury::solve_quickly } else { Jury::solve_naively },
        )
    }

    fn judge(
        &self,
        input: &[u8],
        solve: fn(&Jury, &[u8]) -> Result<Vec<u8>>,
    ) -> Result<Option<Finding>> {
        let attempt = || -> Result<_> {
            let expected = solve(self.jury, input)?;
            let outcome = self.contestant.attempt(self.jury, input, &expected)?;
            Ok((outcome.verdict != Verdict::Ac).then(|| Finding {
                input: input.to_vec(),
                expected,
                outcome,
            }))
        };
        attempt().map_err(|error| anyhow!("{error:#}\nthe input was:{}", show::head(input, 8)))
    }
}

#[cfg(test)]
mod tests;
