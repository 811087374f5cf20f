//! Finds small inputs that fail the wrong solutions which a suite lets through.
//!
//! A survey of the accepted solutions gives a *pool* of inputs that differ. Then the work goes in rounds. In
//! each, every *suspect* that still passes gets one short turn, with a fixed seed and a fixed number of cases.
//! So a second run repeats the first, and finds nothing new.

mod cover;
mod groundwork;
mod turn;

pub use groundwork::Pool;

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
/// A mutant that needs a build of its own waits for this round.
const FIRST_COSTLY_ROUND: usize = 2;
/// Tests that fail no suspect are added only up to this size of suite.
const MOST_TESTS: usize = 60;

/// A solution, built; and again with shortcuts, if it has any.
pub type Entered = (Box<dyn Contestant>, Option<Box<dyn Contestant>>);

/// A solution that is, or may be, wrong.
pub struct Suspect<'a> {
    pub name: String,
    pub nature: Nature<'a>,
    /// The numbers in its source.
    pub constants: Vec<i128>,
    /// Or else why it cannot run.
    pub enter: Box<dyn Fn(Limits) -> Result<Result<Entered, String>> + Send + Sync + 'a>,
}

#[derive(Clone, Copy)]
pub enum Nature<'a> {
    Declared(&'a Expectation),
    Mutant {
        /// A small test that takes it longer fails it.
        patience: Duration,
        needs_a_build: bool,
        /// Whether any known small input gets to its slip.
        is_reached: bool,
    },
}

impl<'a> Suspect<'a> {
    pub fn declared(&self) -> Option<&'a Expectation> {
        if let Nature::Declared(expectation) = self.nature { Some(expectation) } else { None }
    }

    fn is_due(&self, round: usize) -> bool {
        match self.nature {
            Nature::Declared(_) => true,
            Nature::Mutant { needs_a_build, is_reached, .. } => {
                is_reached && (!needs_a_build || round >= FIRST_COSTLY_ROUND)
            }
        }
    }
}

/// How far a run got before its time ran out. With its builds cached, a second run would get further.
struct Reached {
    surveyed: u64,
    turn: usize,
}

#[derive(Clone, PartialEq)]
pub enum Fate {
    /// The time ran out first.
    Untried,
    /// It is a mutant of a line that no small input is known to reach.
    Unreached,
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
    /// It has to change whenever any solution does.
    pub sources: String,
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
    fn memory(&self) -> Result<PathBuf> {
        let roles = self.problem.stress_roles().into_iter().map(|role| role.prepare());
        let roles = roles.collect::<Result<String>>()?;
        let key = files::hash([&self.sources, &roles, &format!("{:?} {}", self.time, self.seed)]);
        Ok(cache::folder(Part::TimeLimits)?.join(key).with_extension("harden"))
    }

    fn recall(&self) -> Result<Option<Reached>> {
        let text = std::fs::read_to_string(self.memory()?).unwrap_or_default();
        let parsed = |(surveyed, turn): (&str, &str)| {
            Some(Reached { surveyed: surveyed.parse().ok()?, turn: turn.parse().ok()? })
        };
        Ok(text.split_once(' ').and_then(parsed))
    }

    pub fn run(&self, suspects: &[Suspect], pool: &Pool) -> Result<Hardened> {
        let searcher = Searcher::new(self, pool)?;
        let progress = Vec::from_iter(suspects.iter().map(|_| Mutex::new(Progress::default())));
        let deadline = self.start + self.time.mul_f64(SEARCHING_SHARE);
        let reached = Mutex::new(self.recall()?.map_or(usize::MAX, |it| it.turn));
        for round in 0..ROUNDS {
            let open = Vec::from_iter(
                (0..suspects.len())
                    .filter(|&it| suspects[it].is_due(round) && lock(&progress[it]).is_open()),
            );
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
                let cutoff = suspect.declared().is_none().then_some(deadline);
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
            files::replace(
                &self.memory()?,
                format!("{} {}", pool.surveyed, lock(&reached)).as_bytes(),
            )?;
        }
        let progress = Vec::from_iter(
            progress.into_iter().map(|it| it.into_inner().expect("no holder panics")),
        );
        let mut hardened = workers::until(Some(self.start + self.time), || {
            cover::choose(&searcher, suspects, &progress)
        });
        if !workers::interrupted() {
            let room = MOST_TESTS
                .saturating_sub(self.suite.tests.len() + self.saved.len() + hardened.cases.len());
            for case in self.fresh(pool, &hardened.cases, room)? {
                hardened.cases.extend(searcher.vouched_for(case.clone())?);
            }
        }
        hardened.disputes = std::mem::take(&mut lock(&searcher.disputes));
        Ok(hardened)
    }
}
