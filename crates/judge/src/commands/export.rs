//! `judge export`

use crate::cli::Site;
use crate::{built_in, bundle, report, signals};
use anyhow::{Context, Result, bail};
use judge_base::events::{self, Task};
use judge_base::{text, workers};
use judge_engine::Grader;
use judge_formats::export::{self, Assistant, OneFile, Target};
use judge_formats::{Options, ProblemSource, Purpose};

use judge_model::{Contestant, Entry, Limits, ProgramFile, Submission, Verdict};
use judge_run::Source;
use std::path::Path;

/// A site's machine may be faster, so a test holds a solution to TLE only if it takes this much longer.
const SLOW_MARGIN: f64 = 2.0;

pub fn run(origin: &dyn ProblemSource, site: Site, out: &Path, jobs: usize) -> Result<()> {
    signals::catch()?;
    let problem = origin.problem(Purpose::Test, &Options::default())?;
    let suite = problem.suite()?;
    let grader = Grader { problem: &problem, suite: &suite, jobs, run_all: true, cores: None };
    let target = match site {
        Site::Icpc => Target::Icpc,
        Site::Luogu => Target::Luogu,
        Site::Hydro => Target::Hydro,
    };
    let helper = Helper { grader, built_in: origin.built_in().and_then(built_in::row) };
    let notes = export::write(&problem, &suite, &origin.subtasks(), target, out, &helper, jobs)?;
    let notes: String =
        notes.iter().map(|note| format!("note: {}\n", text::escape(note.as_bytes()))).collect();
    report::print(&format!("Wrote {}\n{notes}", text::path(out)))
}

struct Helper<'a> {
    grader: Grader<'a>,
    built_in: Option<&'static built_in::Row>,
}

/// `None` if it cannot run on this machine.
fn contestant(submission: &Submission, limits: Limits) -> Result<Option<Box<dyn Contestant>>> {
    match (submission.enter)(limits)? {
        Entry::Ready { contestant, .. } => Ok(Some(contestant)),
        Entry::CompileError(cause) => bail!("{} does not compile; {cause}", submission.name),
        Entry::Skipped(cause) => {
            events::warn(format!("skipped: {cause}"));
            Ok(None)
        }
    }
}

fn source(ProgramFile { path, flags, .. }: &ProgramFile) -> Source {
    Source { flags: flags.clone(), ..path.clone().into() }
}

impl Assistant for Helper<'_> {
    fn flatten(&self, program: &ProgramFile, keeps_testlib: bool) -> Result<OneFile> {
        if let Some(lack) = bundle::lack_of(&source(program))? {
            bail!(lack);
        }
        let text = bundle::of_file(&source(program), keeps_testlib)?;
        Ok(OneFile { name: program.path.clone(), text })
    }

    fn built_in_solver(&self) -> Result<OneFile> {
        let row = self.built_in.context("this needs a solver")?;
        Ok(OneFile {
            name: "solver.rs".into(),
            text: bundle::of_solver(row.solver.name)?.into_bytes(),
        })
    }

    fn result(&self, submission: &Submission) -> Result<Option<(Verdict, f64)>> {
        let Grader { problem, suite, .. } = self.grader;
        let task = Task::start(&format!("scoring {}", submission.name), Some(suite.tests.len()));
        let Some(contestant) = contestant(submission, problem.limits)? else { return Ok(None) };
        let grade = Grader { run_all: false, ..self.grader }.grade(&*contestant, &task)?;
        Ok(Some((grade.verdict, grade.score)))
    }

    fn builds_with(&self, program: &ProgramFile, standard: &str) -> Result<bool> {
        let _task = Task::start(&format!("building with {standard}"), Some(1));
        let mut changed = source(program);
        changed.flags.push(standard.to_string());
        // One that builds in no way may lack only the site's own testlib.h.
        Ok(judge_run::build(&changed)?.is_ok() || judge_run::build(&source(program))?.is_err())
    }

    fn first_failure(&self, submission: &Submission, tests: &[usize]) -> Result<Option<usize>> {
        let Grader { problem, suite, jobs, .. } = self.grader;
        let limits = Limits { seconds: SLOW_MARGIN * problem.limits.seconds, ..problem.limits };
        let Some(contestant) = contestant(submission, limits)? else { return Ok(None) };
        let grader = Grader { jobs: 1, ..self.grader };
        let failure = |turn: u64| {
            let test = tests[turn as usize];
            let finding = grader.run(&*contestant, &suite.tests[test], &|| false);
            finding
                .map(|finding| {
                    finding.filter(|it| it.outcome.verdict() != Verdict::Ac).map(|_| test)
                })
                .transpose()
        };
        workers::find_first(jobs, |turn| turn < tests.len() as u64, failure)
            .map(|(_, test)| test)
            .transpose()
    }

    fn slowest_accepted_seconds(&self) -> Result<f64> {
        let (Grader { problem, suite, .. }, mut slowest) = (self.grader, 0.0);
        for submission in problem.submissions.iter().filter(|it| it.expectation.is_to_pass()) {
            let task = Task::start(&format!("timing {}", submission.name), Some(suite.tests.len()));
            let Some(contestant) = contestant(submission, problem.limits)? else { continue };
            let grade = self.grader.grade(&*contestant, &task)?;
            anyhow::ensure!(
                grade.passed_all(),
                "{} gets {}; see `judge check`",
                submission.name,
                grade.verdict
            );
            slowest = grade.tests.iter().map(|test| test.outcome.seconds).fold(slowest, f64::max);
        }
        Ok(slowest)
    }
}
