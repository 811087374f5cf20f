//! Makes a finding smaller, while it stays valid and keeps its verdict.

use super::{Finding, Stress};
use crate::{files, show, workers};
use anyhow::Result;
use generators::shrink::text;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// Without a validator, this many more inputs are generated, within this time.
const MORE_CASES: u64 = 1000;
const MORE_TIME: Duration = Duration::from_secs(5);

impl Stress<'_> {
    /// `finding` is the smallest so far even after an error. `case` is its number, if it has one.
    /// Returns whether the search ended by itself, and not by the deadline or Ctrl-C.
    pub fn shrink(
        &self,
        finding: &mut Finding,
        case: Option<u64>,
        deadline: Instant,
    ) -> Result<bool> {
        let result = match case {
            _ if self.jury.has(&self.jury.validator) => self.reduce(finding, deadline),
            Some(case) => {
                self.generate_smaller(finding, case, deadline.min(Instant::now() + MORE_TIME))
            }
            None => Ok(true),
        };
        if workers::interrupted() { Ok(false) } else { result }
    }

    fn reduce(&self, finding: &mut Finding, deadline: Instant) -> Result<bool> {
        let (start, verdict) = (finding.input.clone(), finding.outcome.verdict);
        let bar = show::progress(None, format!("shrinking {verdict}"));
        let (mut refused, mut ending) = (HashSet::new(), Ok(true));
        let attempt = |input: &[u8]| match self.jury.validate(input)? {
            Ok(_) => {
                Ok(self.try_input(input)?.filter(|smaller| smaller.outcome.verdict == verdict))
            }
            Err(_) => Ok(None),
        };
        let mut fails = |input: &[u8]| {
            if Instant::now() >= deadline || workers::interrupted() {
                ending = Ok(false);
                return None;
            }
            let hash = files::hash([input]);
            if refused.contains(&hash) {
                return Some(false);
            }
            bar.inc(1);
            let Some(smaller) = attempt(input).map_err(|error| ending = Err(error)).ok()? else {
                refused.insert(hash);
                return Some(false);
            };
            bar.set_message(format!("{verdict} on {}", show::count(input.len() as u64, "byte")));
            *finding = smaller;
            Some(true)
        };
        match (self.jury.compiled(&self.jury.validator), str::from_utf8(&start)) {
            (Some(builtin), _) => builtin.shrink(&start, &mut fails)?,
            (None, Ok(start)) => _ = text::shrink(start, &mut |input| fails(input.as_bytes())),
            (None, Err(_)) => {}
        }
        ending
    }

    /// Nothing could vouch for an edited input, so only the generator's own are tried.
    fn generate_smaller(
        &self,
        finding: &mut Finding,
        case: u64,
        deadline: Instant,
    ) -> Result<bool> {
        let verdict = finding.outcome.verdict;
        let bar = show::progress(None, format!("looking for a smaller {verdict}"));
        let (mut next, last) = (case + 1, case + MORE_CASES);
        loop {
            let more =
                |step| next + step <= last && Instant::now() < deadline && !workers::interrupted();
            let found = workers::find_first(self.jobs, more, |step| {
                bar.inc(1);
                let smaller = self
                    .try_recipe(&self.schedule.recipe(self.seed, next + step), finding.input.len());
                smaller
                    .map(|it| it.filter(|smaller| smaller.outcome.verdict == verdict))
                    .transpose()
            });
            let Some((step, smaller)) = found else { return Ok(true) };
            (*finding, next) = (smaller?, next + step + 1);
        }
    }
}
