//! Runs a contestant on a suite.

use crate::Finding;
use crate::score::{GroupResult, Mark, Tally};
use anyhow::{Context, Result};
use judge_base::events::Task;
use judge_base::{lock, workers};
use judge_model::*;
use std::sync::{Mutex, RwLock};

/// Ordinary work shares this. A close call is run again with the machine to itself.
pub(crate) static MACHINE: RwLock<()> = RwLock::new(());
/// Of each stream of a test that failed.
pub const KEPT_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
    pub tests: Vec<TestResult>,
    pub skipped: Vec<String>,
    pub groups: Vec<GroupResult>,
    /// The first test to fail, by name and in full.
    pub first_failure: Option<(String, Finding)>,
    pub compile_error: Option<String>,
    /// A score that the problem's own rules forbid, as the rest of a sentence about the solution.
    pub excess: Option<String>,
}

#[derive(Clone)]
pub struct TestResult {
    /// Its place in the suite.
    pub index: usize,
    pub name: String,
    /// Without the output, and with only the end of stderr.
    pub outcome: Outcome,
    /// Set if it failed.
    pub streams: Option<Streams>,
}

/// The start of each, with one byte more than [`KEPT_BYTES`] if it goes on.
#[derive(Clone)]
pub struct Streams {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
}

impl Streams {
    fn of(Finding { case, outcome }: &Finding) -> Streams {
        let start = |bytes: &[u8]| bytes[..bytes.len().min(KEPT_BYTES + 1)].to_vec();
        Streams {
            input: start(&case.input),
            expected: start(case.answer()),
            actual: start(&outcome.output),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Grader<'a> {
    pub problem: &'a Problem,
    pub suite: &'a Suite,
    pub jobs: usize,
    /// Whether to run the tests that can no longer change the result.
    pub run_all: bool,
    /// Set if other solutions are graded meanwhile, on these.
    pub cores: Option<&'a workers::Cores>,
}

struct Progress {
    marks: Vec<Option<Mark>>,
    needed: Vec<bool>,
    first_failure: Option<(usize, Finding)>,
}

impl Grade {
    pub fn of_compile_error(complaint: String) -> Grade {
        Grade { verdict: Verdict::Ce, compile_error: Some(complaint), ..Grade::default() }
    }

    /// As it would have come out under a lower limit.
    pub fn within(mut self, seconds: f64, suite: &Suite) -> Result<Grade> {
        let is_over = |test: &TestResult| {
            test.outcome.seconds > seconds && test.outcome.verdict() != Verdict::Tle
        };
        if !self.tests.iter().any(is_over) {
            return Ok(self);
        }
        let mut marks = vec![None; suite.tests.len()];
        for test in &mut self.tests {
            if is_over(test) {
                (test.outcome.cause, test.outcome.points) =
                    (Some(Cause::Ended(Ending::OutOfCpuTime)), None);
            }
            marks[test.index] = Some((test.outcome.verdict(), test.outcome.points));
        }
        let first = self.tests.iter().find(|test| test.outcome.cause.is_some());
        self.first_failure = first.map(|test| {
            (test.name.clone(), Finding { case: Case::default(), outcome: test.outcome.clone() })
        });
        self.sum_up(&suite.root, &marks)?;
        Ok(self)
    }

    fn sum_up(&mut self, root: &Group, marks: &[Option<Mark>]) -> Result<()> {
        Tally { groups: self.groups, excess: self.excess, .. } = Tally::of(root, marks)?;
        let whole = self.groups.last().expect("a suite has a root");
        (self.verdict, self.score) = (whole.verdict, whole.score);
        if let (Some((_, finding)), VerdictRule::FirstTest) =
            (&self.first_failure, root.policy.verdict)
        {
            self.verdict = finding.outcome.verdict();
        }
        Ok(())
    }

    /// The test that took longest.
    pub fn slowest(&self) -> Option<&TestResult> {
        self.tests.iter().max_by(|a, b| a.outcome.seconds.total_cmp(&b.outcome.seconds))
    }

    /// Whether it has failed, and would have just so with more time.
    pub fn fails_at_any_time_limit(&self) -> bool {
        !self.passed_all() && self.tests.iter().all(|test| test.outcome.verdict() != Verdict::Tle)
    }

    pub fn passed_all(&self) -> bool {
        self.verdict == Verdict::Ac && self.first_failure.is_none()
    }
}

impl Grader<'_> {
    pub fn grade(&self, contestant: &dyn Contestant, task: &Task) -> Result<Grade> {
        let Suite { tests, root, .. } = self.suite;
        // A test that is in no group changes nothing, but is still run.
        let mut grouped = vec![false; tests.len()];
        root.tests().for_each(|(index, _)| grouped[index] = true);
        let may_skip = root
            .groups()
            .iter()
            .any(|it| it.policy.stops_on_failure || !it.policy.requires.is_empty());
        let needed = vec![true; tests.len()];
        let progress =
            Mutex::new(Progress { marks: vec![None; tests.len()], needed, first_failure: None });
        let is_moot =
            |index: usize| !self.run_all && grouped[index] && !lock(&progress).needed[index];

        let outcomes = workers::map(self.jobs, tests, |index, test| {
            let run = || self.run(contestant, test, &|| is_moot(index));
            let found = self.cores.map_or_else(run, |cores| cores.on_one(run))?;
            task.advance();
            let Some(finding) = found else { return Ok(None) };
            let Outcome { cause, points, stderr, seconds, memory_mib, .. } = &finding.outcome;
            let stderr = stderr[stderr.len().saturating_sub(KEPT_BYTES + 1)..].to_vec();
            let streams = cause.is_some().then(|| Streams::of(&finding));
            let brief = Outcome {
                cause: cause.clone(),
                points: *points,
                remark: finding.outcome.remark.clone(),
                stderr,
                seconds: *seconds,
                memory_mib: *memory_mib,
                ..Outcome::default()
            };
            let mut progress = lock(&progress);
            progress.marks[index] = Some((brief.verdict(), brief.points));
            if brief.cause.is_some() && may_skip {
                progress.needed = Tally::of(root, &progress.marks)?.needed;
            }
            if brief.cause.is_some()
                && progress.first_failure.as_ref().is_none_or(|first| index < first.0)
            {
                progress.first_failure = Some((index, finding));
            }
            Ok(Some((brief, streams)))
        })?;

        // A test that started before an earlier one failed is dropped too, so jobs change nothing.
        let mut grade = Grade::default();
        for (index, (test, outcome)) in tests.iter().zip(outcomes).enumerate() {
            match outcome.filter(|_| !is_moot(index)) {
                Some((outcome, streams)) => grade.tests.push(TestResult {
                    index,
                    name: test.name.clone(),
                    outcome,
                    streams,
                }),
                None => grade.skipped.push(test.name.clone()),
            }
        }
        let Progress { marks, first_failure, .. } =
            progress.into_inner().expect("no holder panics");
        grade.first_failure =
            first_failure.map(|(index, finding)| (tests[index].name.clone(), finding));
        grade.sum_up(root, &marks)?;
        Ok(grade)
    }

    /// `None` if the test no longer matters.
    pub fn run(
        &self,
        contestant: &dyn Contestant,
        test: &Test,
        is_moot: &dyn Fn() -> bool,
    ) -> Result<Option<Finding>> {
        let shared = MACHINE.read();
        if is_moot() {
            return Ok(None);
        }
        let case = test.load(self.problem)?;
        let attempt = || {
            let outcome =
                self.problem.output_check.attempt(contestant, &case, Conditions::default());
            outcome.with_context(|| format!("on the test {}", test.name))
        };
        let mut outcome = attempt()?;
        drop(shared);
        if outcome.close_call && (self.jobs > 1 || self.cores.is_some()) {
            let _alone = MACHINE.write();
            if is_moot() {
                return Ok(None);
            }
            outcome = attempt()?;
        }
        Ok(Some(Finding { case, outcome }))
    }
}
