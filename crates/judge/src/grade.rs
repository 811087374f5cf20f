//! Runs a contestant on a suite, and scores it.

use crate::contestant::{Contestant, Outcome, Verdict};
use crate::jury::Jury;
use crate::suite::{Suite, Test};
use crate::workers;
use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde::Serialize;
use std::sync::{Mutex, RwLock};

#[derive(Serialize)]
pub struct Grade {
    /// That of the first test to fail.
    pub verdict: Verdict,
    pub score: u32,
    pub tests: Vec<TestResult>,
    pub skipped: Vec<String>,
    pub subtasks: Vec<SubtaskResult>,
    /// A compiler's complaint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub seconds: f64,
    pub memory_mib: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Serialize)]
pub struct SubtaskResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: u32,
    pub out_of: u32,
}

pub struct Grader<'a> {
    pub suite: &'a Suite,
    pub jury: &'a Jury,
    pub jobs: usize,
    /// Whether to run the tests that can no longer change the score.
    pub run_all: bool,
}

/// For each subtask, the first test that it failed.
struct Failures(Vec<Option<(usize, Verdict)>>);

impl Failures {
    fn record(&mut self, index: usize, test: &Test, verdict: Verdict) {
        for &subtask in test.counts_for.iter().filter(|_| verdict != Verdict::Ac) {
            if self.0[subtask].is_none_or(|(first, _)| index < first) {
                self.0[subtask] = Some((index, verdict));
            }
        }
    }

    fn make_moot(&self, index: usize, test: &Test) -> bool {
        let failed = |&subtask: &usize| self.0[subtask].is_some_and(|(first, _)| first < index);
        !test.counts_for.is_empty() && test.counts_for.iter().all(failed)
    }
}

impl Grade {
    pub fn compile_error(message: String) -> Grade {
        let (tests, skipped, subtasks) = Default::default();
        Grade { verdict: Verdict::Ce, score: 0, tests, skipped, subtasks, detail: Some(message) }
    }
}

impl Grader<'_> {
    pub fn grade(&self, contestant: &Contestant, bar: &ProgressBar) -> Result<Grade> {
        let Suite { tests, subtasks } = self.suite;
        let failures = Mutex::new(Failures(vec![None; subtasks.len()]));
        let failures = || failures.lock().expect("no holder panics");
        let moot = |index, test: &Test| !self.run_all && failures().make_moot(index, test);
        let machine = RwLock::new(());
        let results = workers::map(self.jobs, tests, |index, test| {
            let result = self.run(contestant, test, &machine, &|| moot(index, test))?;
            result.iter().for_each(|result| failures().record(index, test, result.verdict));
            bar.inc(1);
            Ok(result)
        })?;

        // A test that started before an earlier one failed is dropped too, so jobs change nothing.
        let (mut kept, mut skipped) = (Vec::new(), Vec::new());
        for (index, (test, result)) in tests.iter().zip(results).enumerate() {
            match result.filter(|_| !moot(index, test)) {
                Some(result) => kept.push(result),
                None => skipped.push(test.name.clone()),
            }
        }
        let score = |((name, out_of), failure): (&(String, u32), &Option<(usize, Verdict)>)| {
            SubtaskResult {
                name: name.clone(),
                verdict: failure.map_or(Verdict::Ac, |(_, verdict)| verdict),
                score: if failure.is_none() { *out_of } else { 0 },
                out_of: *out_of,
            }
        };
        let subtasks = Vec::from_iter(subtasks.iter().zip(&failures().0).map(score));
        let failed = || kept.iter().filter(|test| test.verdict != Verdict::Ac);
        let score = match subtasks.len() {
            0 => (100 * (kept.len() - failed().count()) / kept.len()) as u32,
            _ => subtasks.iter().fold(0, |sum, subtask| subtask.score.saturating_add(sum)),
        };
        let verdict = failed().next().map_or(Verdict::Ac, |test| test.verdict);
        Ok(Grade { verdict, score, tests: kept, skipped, subtasks, detail: None })
    }

    /// Ordinary runs share the `machine`. A close call is run again with the machine to itself.
    fn run(
        &self,
        contestant: &Contestant,
        test: &Test,
        machine: &RwLock<()>,
        moot: &dyn Fn() -> bool,
    ) -> Result<Option<TestResult>> {
        let shared = machine.read();
        if moot() {
            return Ok(None);
        }
        let case = test.load(self.jury)?;
        let attempt = || {
            let outcome = contestant.attempt(self.jury, &case.input, &case.answer);
            outcome.with_context(|| format!("on the test {}", test.name))
        };
        let mut outcome = attempt()?;
        drop(shared);
        if outcome.close_call && self.jobs > 1 {
            let _alone = machine.write();
            if moot() {
                return Ok(None);
            }
            outcome = attempt()?;
        }
        let Outcome { verdict, seconds, memory_mib, detail, .. } = outcome;
        let memory_mib = (memory_mib * 10.0).round() / 10.0;
        let seconds = (seconds * 1000.0).round() / 1000.0;
        Ok(Some(TestResult { name: test.name.clone(), verdict, seconds, memory_mib, detail }))
    }
}
