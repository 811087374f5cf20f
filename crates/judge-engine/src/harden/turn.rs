//! One suspect's turn: the suite, the findings so far, and then the pool or a search of its own.

use super::{Entered, Fate, Hardening, Nature, Pool, Suspect};
use crate::check::audit;
use crate::check::expectation::time_margin;
use crate::search::{Budget, Coverage};
use crate::stress::{Guessing, Hints, Setup, Shortcuts, StressTest, objectives};
use crate::survey::Candidate;
use crate::{Finding, Grader};
use anyhow::Result;
use judge_base::events::{self, Task};
use judge_base::{lock, text, workers};
use judge_model::*;
use std::sync::Mutex;
use std::time::Duration;

/// The cases of one turn. With so few, a mutant meets no large one; the suite has tried those.
const MUTANT_CASES: u64 = 300;
const DECLARED_CASES: u64 = 1500;
/// A turn's search ends after this share of all the time, and shrinking after a quarter of that.
const TURN_SHARE: f64 = 0.12;

/// A mutant's first turns go to the pool, up to these places in it.
const POOL_TURNS: [usize; 2] = [100, usize::MAX];
/// Large tests are slow, so a mutant meets them only in this turn.
const LARGE_TURN: usize = 4;
/// A mutant's finding up to this size is not shrunk, as it then fails more of the slips that nobody made.
const HANDY_BYTES: usize = 300;

/// The problem as one subtask narrows it.
pub struct Ground<'a> {
    plain: Problem,
    quick: Problem,
    pub demands: Option<&'a Demands>,
    points: f64,
}

/// A finding that a suspect fails. If the suspect has a score to keep to, it has to count in that ground.
pub struct Need {
    pub finding: usize,
    pub ground: Option<usize>,
}

#[derive(Default)]
pub struct Progress {
    pub entered: Option<Entered>,
    /// `None` until it has met the suite, and while it is searched.
    pub fate: Option<Fate>,
    /// The grounds that it still passes.
    passed: Vec<usize>,
    /// The points that it has above those declared.
    excess: Option<f64>,
    pub needs: Vec<Need>,
    /// How many of the findings it has met.
    met: usize,
    /// The finding that its own search gave last, which it is known to fail.
    own: Option<usize>,
    pub cases: u64,
    turns: usize,
    /// All of it.
    pub has_met_the_suite: bool,
}

pub struct Searcher<'a> {
    pub hardening: &'a Hardening<'a>,
    pub grounds: Vec<Ground<'a>>,
    pool: &'a Pool<'a>,
    accepted: Vec<(&'a str, Box<dyn Contestant>)>,
    /// Those that were saved earlier come first.
    pub findings: Mutex<Vec<Case>>,
    pub disputes: Mutex<Vec<(Vec<u8>, String)>>,
}

impl Progress {
    pub fn is_open(&self) -> bool {
        self.fate.is_none()
    }

    pub fn is_searched(&self) -> bool {
        self.is_open() && self.entered.is_some()
    }
}

impl<'a> Searcher<'a> {
    pub fn new(hardening: &'a Hardening<'a>, pool: &'a Pool<'a>) -> Result<Searcher<'a>> {
        let Hardening { problem, quick, suite, jobs, .. } = *hardening;
        let ground = |demands: Option<&'a Demands>, points| Ground {
            plain: problem.within(demands),
            quick: quick.within(demands),
            demands,
            points,
        };
        let subtasks = suite.subtasks().into_iter().filter(|it| it.demands.is_some());
        let mut grounds = Vec::from_iter(
            subtasks.map(|it| ground(it.demands.as_ref(), it.out_of.unwrap_or(0.0))),
        );
        grounds.extend(grounds.is_empty().then(|| ground(None, 0.0)));

        let _task = Task::start("building", Some(1));
        let right =
            Vec::from_iter(problem.submissions.iter().filter(|it| it.expectation.is_to_pass()));
        let entries = workers::map(jobs, &right, |_, it| (it.enter)(problem.limits))?;
        let accepted =
            right.into_iter().zip(entries).filter_map(|(submission, entry)| match entry {
                Entry::Ready { contestant, .. } => Some((submission.name.as_str(), contestant)),
                _ => None,
            });
        Ok(Searcher {
            hardening,
            grounds,
            pool,
            accepted: accepted.collect(),
            findings: Mutex::new(hardening.saved.clone()),
            disputes: Mutex::default(),
        })
    }

    pub fn take_turn(
        &self,
        suspect: &Suspect,
        progress: &mut Progress,
        round: usize,
        jobs: usize,
    ) -> Result<()> {
        if progress.entered.is_none() {
            self.meet_the_suite(suspect, progress, jobs)?;
        }
        self.meet_the_findings(progress)?;
        if !progress.is_searched() {
            return Ok(());
        }
        let turn = progress.turns;
        progress.turns += 1;
        let is_a_mutant = suspect.declared().is_none();
        if is_a_mutant && turn == LARGE_TURN {
            progress.fate = self.fails_a_large_test(progress)?.then_some(Fate::Caught);
            progress.has_met_the_suite = true;
            return Ok(());
        }
        let found = if is_a_mutant && turn < POOL_TURNS.len() {
            self.try_the_pool(progress, turn)?
        } else {
            // The widest subtask is the likeliest, so it has every other turn.
            let back = if round.is_multiple_of(2) { 0 } else { 1 + round / 2 };
            let ground = progress.passed[progress.passed.len() - 1 - back % progress.passed.len()];
            self.search(suspect, progress, ground, round, jobs)?
        };
        let Some(finding) = found else { return Ok(()) };
        if let Some(case) = self.vouched_for(finding.case)? {
            (self.hardening.keep)(&case)?;
            let tokens = text::count(text::token_count(&case.input) as u64, "token");
            events::note(format!("{} on {tokens}: {}", finding.outcome.verdict(), suspect.name));
            let mut findings = lock(&self.findings);
            progress.own = Some(findings.len());
            findings.push(case);
        }
        self.meet_the_findings(progress)
    }

    fn meet_the_suite(
        &self,
        suspect: &Suspect,
        progress: &mut Progress,
        jobs: usize,
    ) -> Result<()> {
        let Hardening { problem, suite, .. } = *self.hardening;
        let seconds = problem.limits.seconds * suspect.declared().map_or(1.0, time_margin);
        let overtime = if suspect.declared().is_some() { problem.limits.overtime } else { 1.0 };
        let entered = match (suspect.enter)(Limits { seconds, overtime, ..problem.limits })? {
            Ok(entered) => entered,
            Err(cause) => {
                workers::check_interrupt()?;
                progress.fate = Some(Fate::Unfit(cause));
                return Ok(());
            }
        };
        let grader = Grader { problem, suite, jobs, run_all: false, cores: None };
        progress.passed = Vec::from_iter(0..self.grounds.len());
        let is_caught = match suspect.nature {
            Nature::Declared(&Expectation::Exactly(_, Some(score))) => {
                let grade = grader
                    .grade(&*entered.0, &Task::start(&suspect.name, Some(suite.tests.len())))?;
                let subtasks = Vec::from_iter(grade.groups.iter().filter(|it| it.is_subtask));
                progress
                    .passed
                    .retain(|&it| subtasks.get(it).is_some_and(|it| it.verdict == Verdict::Ac));
                progress.excess = Some(grade.score - score).filter(|&excess| excess > 0.0);
                progress.passed.is_empty() || (progress.excess.is_none() && !grade.passed_all())
            }
            Nature::Declared(_) => self.fails_a_small_test(&*entered.0, None)?,
            Nature::Mutant { patience, .. } => {
                self.fails_a_small_test(&*entered.0, Some(patience))?
            }
        };
        progress.entered = Some(entered);
        progress.has_met_the_suite =
            suspect.declared().is_some() || self.pool.large_tests.is_empty();
        let is_graded = matches!(suspect.declared(), Some(Expectation::Exactly(_, Some(_))));
        if is_caught
            || (progress.has_met_the_suite && !is_graded && self.fails_a_large_test(progress)?)
        {
            progress.fate = Some(Fate::Caught);
            progress.entered = None;
        }
        Ok(())
    }

    /// Here a run that outlasts its `patience` is a failure.
    fn fails_a_small_test(
        &self,
        contestant: &dyn Contestant,
        patience: Option<Duration>,
    ) -> Result<bool> {
        for case in &self.pool.small_tests {
            let conditions = Conditions { patience, ..Conditions::default() };
            if self
                .hardening
                .quick
                .output_check
                .attempt(contestant, case, conditions)?
                .cause
                .is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fails_a_large_test(&self, progress: &Progress) -> Result<bool> {
        let Some((contestant, _)) = &progress.entered else { return Ok(false) };
        for test in &self.pool.large_tests {
            if self.fails(&**contestant, &test.load(self.hardening.problem)?, None)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn try_the_pool(&self, progress: &mut Progress, turn: usize) -> Result<Option<Finding>> {
        let Some((contestant, _)) = &progress.entered else { return Ok(None) };
        let start = turn.checked_sub(1).map_or(0, |before| POOL_TURNS[before]);
        for Candidate { case, .. } in self.pool.candidates.iter().take(POOL_TURNS[turn]).skip(start)
        {
            let outcome = self.hardening.quick.output_check.attempt(
                &**contestant,
                case,
                Conditions::default(),
            )?;
            let finding = Finding { case: case.clone(), outcome };
            progress.cases += 1;
            // A test that fails it only sometimes would make the suite's verdict a matter of luck.
            if finding.outcome.cause.is_some()
                && !finding.is_barely_too_slow()
                && self.fails(&**contestant, case, None)?
            {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// With `patience`, a slow run counts as no failure.
    pub fn fails(
        &self,
        contestant: &dyn Contestant,
        case: &Case,
        patience: Option<Duration>,
    ) -> Result<bool> {
        let conditions = Conditions { patience, ..Conditions::default() };
        let verdict =
            self.hardening.problem.output_check.attempt(contestant, case, conditions)?.verdict();
        Ok(verdict != Verdict::Ac && (verdict != Verdict::Tle || patience.is_none()))
    }

    pub fn counts_in(&self, ground: usize, case: &Case) -> Result<bool> {
        let demands = self.grounds[ground].demands.filter(|_| self.grounds.len() > 1);
        demands.map_or(Ok(true), |demands| demands.admits(self.hardening.problem, &case.input))
    }

    pub fn meet_the_findings(&self, progress: &mut Progress) -> Result<()> {
        while let (Some((contestant, _)), None) = (&progress.entered, &progress.fate) {
            let finding = progress.met;
            let Some(case) = lock(&self.findings).get(finding).cloned() else { break };
            let fails = progress.own == Some(finding) || self.fails(&**contestant, &case, None)?;
            progress.met += 1;
            let (true, Some(excess)) = (fails, &mut progress.excess) else {
                progress.needs.extend(fails.then_some(Need { finding, ground: None }));
                progress.fate = fails.then(|| Fate::Broken(Vec::new()));
                continue;
            };
            for ground in progress.passed.clone() {
                if self.counts_in(ground, &case)? {
                    *excess -= self.grounds[ground].points;
                    progress.passed.retain(|&other| other != ground);
                    progress.needs.push(Need { finding, ground: Some(ground) });
                }
            }
            progress.fate =
                (*excess <= 0.0 || progress.passed.is_empty()).then(|| Fate::Broken(Vec::new()));
        }
        Ok(())
    }

    fn search(
        &self,
        suspect: &Suspect,
        progress: &mut Progress,
        ground: usize,
        round: usize,
        jobs: usize,
    ) -> Result<Option<Finding>> {
        let (Some((plain, quick)), ground) = (&progress.entered, &self.grounds[ground]) else {
            return Ok(None);
        };
        let Hardening { guess, time, seed, .. } = *self.hardening;
        let stress = StressTest {
            plain: Setup { problem: &ground.plain, contestant: &**plain },
            shortcuts: Shortcuts::new(Some(Setup {
                problem: &ground.quick,
                contestant: &**quick.as_ref().unwrap_or(plain),
            })),
            trusts_solver: true,
            guessing: guess.map_or(Guessing::Off, |guess| Guessing::Search {
                witness: None,
                guess,
                allows_empty_answers: true,
            }),
            hints: Hints { constants: suspect.constants.clone(), ..Hints::default() },
            builds: None,
            is_in_debug: false,
            seed: seed.wrapping_add(round as u64 * DECLARED_CASES),
            jobs,
        };
        let cases = if suspect.declared().is_some() { DECLARED_CASES } else { MUTANT_CASES };
        let (time, mut coverage) = (time.mul_f64(TURN_SHARE), Coverage::default());
        let budget = Budget::new(Some(cases), Some(time));
        let found = stress.search(budget, &objectives::steady_failure, &mut coverage);
        progress.cases += coverage.passed + coverage.large_passed;
        let Some(found) = found? else { return Ok(None) };
        if suspect.declared().is_none() && found.finding.case.input.len() <= HANDY_BYTES {
            return Ok(self.fails(&**plain, &found.finding.case, None)?.then_some(found.finding));
        }
        let reduction = stress.shrink(found, time / 4)?;
        Ok(Some(reduction.finding).filter(|_| !reduction.flaky))
    }

    /// With the solver's answer, if the naive solver and every accepted solution agree with that.
    pub fn vouched_for(&self, mut case: Case) -> Result<Option<Case>> {
        let problem = self.hardening.problem;
        let is_interactive = problem.output_check.is_interactive();
        case.answer =
            Some(if is_interactive { Vec::new() } else { problem.solver()?.solve(&case.input)? });
        let denial = audit(problem, &case)?.and_then(Result::err);
        let mut dissent =
            denial.map(|it| format!("the naive solver denies the solver's answer: {it}"));
        for (name, contestant) in &self.accepted {
            let outcome =
                problem.output_check.attempt(&**contestant, &case, Conditions::default())?;
            dissent = dissent
                .or(outcome.cause.map(|cause| format!("{name} gets {}: {cause}", cause.verdict())));
        }
        let Some(dissent) = dissent else { return Ok(Some(case)) };
        lock(&self.disputes).push((case.input, dissent));
        Ok(None)
    }
}
