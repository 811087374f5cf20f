//! Finds small inputs that fail the wrong solutions which a suite lets through.
//!
//! The work goes in rounds. In each, every *suspect* that still passes gets one short search, with a
//! fixed seed and a fixed number of cases. So a second run repeats the first, and finds nothing new.

mod cover;
mod turn;

use self::turn::{Progress, Searcher};
use anyhow::{Context, Result};
use judge_base::cache::{self, Part};
use judge_base::events::Task;
use judge_base::{files, lock, workers};
use judge_guess::Guess;
use judge_model::*;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const ROUNDS: usize = 12;
/// The rest of the time is for choosing among the findings.
const SEARCHING_SHARE: f64 = 0.92;

/// A solution, built; and again with shortcuts, if it has any.
pub type Entered = (Box<dyn Contestant>, Option<Box<dyn Contestant>>);

/// A solution that is, or may be, wrong.
pub struct Suspect<'a> {
    pub name: String,
    /// `None` for a mutant.
    pub declared: Option<&'a Expectation>,
    /// The numbers in its source.
    pub constants: Vec<i128>,
    /// Or else why it cannot run.
    pub enter: Box<dyn Fn(Limits) -> Result<Result<Entered, String>> + Sync + 'a>,
}

#[derive(Clone, PartialEq)]
pub enum Fate {
    /// The time ran out first.
    Untried,
    Unfit(String),
    /// The suite holds it to what is declared already.
    Caught,
    /// These of the new cases do, by their places.
    Broken(Vec<usize>),
    /// It passed this many drawn cases too.
    Survived(u64),
}

pub struct Hardening<'a> {
    pub problem: &'a Problem,
    /// The same, with its programs set to start quickly.
    pub quick: &'a Problem,
    pub suite: &'a Suite,
    /// What an earlier run saved outside the suite.
    pub saved: Vec<Case>,
    /// Where inputs come from, if the problem has no spec and no generator.
    pub guess: Option<&'a Guess>,
    /// Saves a finding the moment it is made, so that no later trouble loses it.
    pub keep: &'a (dyn Fn(&Case) -> Result<()> + Sync),
    pub start: Instant,
    pub time: Duration,
    pub seed: u64,
    pub jobs: usize,
}

pub struct Hardened {
    pub cases: Vec<Case>,
    /// One for each suspect.
    pub fates: Vec<Fate>,
    /// Inputs on which the accepted solutions disagree, each with how.
    pub disputes: Vec<(Vec<u8>, String)>,
}

impl Hardening<'_> {
    /// How a solution that should pass the suite fails it, if it does.
    pub fn fault_of(&self, original: &dyn Contestant) -> Result<Option<String>> {
        let Hardening { problem, suite, jobs, .. } = *self;
        let grader = crate::Grader { problem, suite, jobs, run_all: false, cores: None };
        let task = Task::start("trying an accepted solution", Some(suite.tests.len()));
        let failure = grader.grade(original, &task)?.first_failure;
        Ok(failure.map(|(test, found)| format!("it gets {} on {test}", found.outcome.verdict())))
    }

    /// The file that says at which turn the time ran out. With its builds cached, a second run would
    /// get further in the same time than the first did.
    fn memory(&self, sources: &str) -> Result<PathBuf> {
        let roles = self.problem.stress_roles().into_iter().map(|role| role.prepare());
        let roles = roles.collect::<Result<String>>()?;
        let key = files::hash([sources, &roles, &format!("{:?} {}", self.time, self.seed)]);
        Ok(cache::folder(Part::TimeLimits)?.join(key).with_extension("harden"))
    }

    /// `sources` has to change whenever any suspect does.
    pub fn run(&self, suspects: &[Suspect], sources: &str) -> Result<Hardened> {
        let searcher = Searcher::new(self)?;
        let progress = Vec::from_iter(suspects.iter().map(|_| Mutex::new(Progress::default())));

        let memory = self.memory(sources)?;
        let last_reached = std::fs::read_to_string(&memory).ok().and_then(|it| it.parse().ok());
        let deadline = self.start + self.time.mul_f64(SEARCHING_SHARE);
        let reached = Mutex::new(last_reached.unwrap_or(usize::MAX));
        for round in 0..ROUNDS {
            let open =
                Vec::from_iter((0..suspects.len()).filter(|&it| lock(&progress[it]).is_open()));
            let label = if round == 0 {
                "wrong solutions and mutants".to_string()
            } else {
                format!("survivors, round {}", round + 1)
            };
            let task = Task::start(&label, Some(open.len()));
            let searched = workers::map(self.jobs, &open, |_, &index| {
                let turn = round * suspects.len() + index;
                let (suspect, jobs) = (&suspects[index], (self.jobs / open.len()).max(1));
                // A declared solution may be too slow, and only a whole run can show that.
                let cutoff = suspect.declared.is_none().then_some(deadline);
                if turn < *lock(&reached) && Instant::now() < deadline {
                    let take =
                        || searcher.take_turn(suspect, &mut lock(&progress[index]), round, jobs);
                    let result = workers::until(cutoff, take);
                    task.advance();
                    if cutoff.is_none_or(|cutoff| Instant::now() < cutoff) {
                        return result.with_context(|| format!("while trying {}", suspect.name));
                    }
                }
                let mut reached = lock(&reached);
                *reached = turn.min(*reached);
                Ok(())
            });
            // What was found by the time of a Ctrl-C is still worth saving.
            if workers::interrupted() {
                break;
            }
            searched?;
        }
        if !workers::interrupted() {
            files::replace(&memory, lock(&reached).to_string().as_bytes())?;
        }
        let progress = Vec::from_iter(
            progress.into_iter().map(|it| it.into_inner().expect("no holder panics")),
        );
        Ok(workers::until(Some(self.start + self.time), || cover::choose(searcher, &progress)))
    }
}
