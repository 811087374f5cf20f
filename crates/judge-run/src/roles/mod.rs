//! Programs in the roles of a problem. When one of the jury's fails, the error says which.

mod checker;
mod conversation;
mod generator;
mod grader;
mod hooks;
mod interactor;
mod output_file;
mod protocol;
mod solution;
mod solver;
mod testlib;
mod tracer;
mod validator;

pub use checker::CheckerProgram;
pub use generator::{Calling, GeneratorProgram};
pub use grader::GraderProgram;
pub use interactor::InteractorProgram;
pub use protocol::{Protocol, Scoring};
pub use solution::{Solution, enter, run_attached};
pub use solver::SolverProgram;
pub use validator::{PackageValidators, ValidatorProgram};

use crate::launch::{Job, Place, ProcessLimits, Run, Runner};
use crate::{Program, Source, Unavailable};
use anyhow::{Context, Result, anyhow};
use judge_base::files::Contents;
use judge_base::{MIB, text};
use judge_model::{Limits, ProgramFile};
use std::sync::OnceLock;

/// One of the jury's programs, built on first use.
pub struct JuryProgram {
    role: &'static str,
    source: Source,
    /// What reports call it, if not by its path.
    label: Option<String>,
    limits: Limits,
    place: Place,
    variables: Vec<(String, String)>,
    built: OnceLock<Result<(Program, Runner), Failure>>,
}

#[derive(Clone)]
enum Failure {
    Unavailable(Unavailable),
    Other(String),
}

impl JuryProgram {
    /// `limits` are the solution's. It gets ten times the time, or 10 seconds if that is more.
    pub fn new(role: &'static str, source: Source, limits: Limits) -> JuryProgram {
        let limits = Limits { seconds: (10.0 * limits.seconds).max(10.0), ..limits };
        JuryProgram {
            role,
            source,
            label: None,
            limits,
            place: Place::Users,
            variables: Vec::new(),
            built: OnceLock::new(),
        }
    }

    /// As a package's programs run: in an empty folder, so that they write nothing into it.
    pub fn of_package(self, label: String, seconds: f64) -> JuryProgram {
        JuryProgram {
            label: Some(label),
            place: Place::Scratch,
            limits: Limits { seconds, ..self.limits },
            ..self
        }
    }

    /// Changes whenever the program does.
    pub fn fingerprint(&self) -> Result<String> {
        Ok(self.built()?.0.fingerprint.clone())
    }

    /// What it prints, and the files that it writes, when it is run with no input.
    pub fn call(&self, arguments: &[String]) -> Result<(Vec<u8>, Contents)> {
        let job = Job {
            arguments: crate::launch::words(arguments),
            collects_written: true,
            ..self.job()
        };
        let run = self.run(job)?;
        anyhow::ensure!(run.succeeded(), self.failure(&run));
        Ok((run.stdout, run.written))
    }

    fn file(&self) -> ProgramFile {
        let Source { path, flags, language, .. } = self.source.clone();
        ProgramFile { path, flags, language: language.map(|it| it.code) }
    }

    fn label(&self) -> String {
        self.label.clone().unwrap_or_else(|| text::path(&self.source.path))
    }

    fn name(&self) -> String {
        format!("the {} {}", self.role, self.label())
    }

    fn process_limits(&self) -> ProcessLimits {
        ProcessLimits::lenient(self.limits.memory_mib * MIB)
    }

    fn built(&self) -> Result<&(Program, Runner)> {
        let build = || -> Result<_> {
            let built = crate::build(&self.source).with_context(|| self.name())?;
            let program =
                built.map_err(|said| anyhow!("{} does not compile; {said}", self.name()))?;
            let runner = match self.source.shortcuts {
                true => program.forking_runner(self.process_limits(), &[])?,
                false => program.runner(self.process_limits()),
            };
            Ok((program, runner.with_variables(&self.variables)))
        };
        let keep = |error: anyhow::Error| match error.is::<Unavailable>() {
            true => Failure::Unavailable(Unavailable(format!("{error:#}"))),
            false => Failure::Other(format!("{error:#}")),
        };
        self.built.get_or_init(|| build().map_err(keep)).as_ref().map_err(|failure| {
            match failure.clone() {
                Failure::Unavailable(cause) => cause.into(),
                Failure::Other(message) => anyhow!(message),
            }
        })
    }

    fn job<'a>(&self) -> Job<'a> {
        Job { place: self.place.clone(), ..Job::within(self.limits.seconds) }
    }

    fn run(&self, job: Job) -> Result<Run> {
        let (program, runner) = self.built()?;
        runner.run(job.with_files(&program.working_files)).with_context(|| self.name())
    }

    fn failure(&self, run: &Run) -> anyhow::Error {
        anyhow!("{} {}", self.name(), run.account())
    }
}

/// Meets `Role` for a type whose program is its field `program`.
macro_rules! role {
    ($type:ty) => {
        impl judge_model::Role for $type {
            fn prepare(&self) -> anyhow::Result<String> {
                Ok(self.program.built()?.0.fingerprint.clone())
            }

            fn takes_shortcut(&self) -> bool {
                self.program.source.takes_shortcut()
            }

            fn sources(&self) -> Vec<judge_model::ProgramFile> {
                vec![self.program.file()]
            }
        }
    };
}
use role;

/// The last line of the first of `streams` that has any.
fn last_line<'a>(streams: impl IntoIterator<Item = &'a Vec<u8>>) -> Vec<u8> {
    let said = streams.into_iter().map(|text| text.trim_ascii()).find(|text| !text.is_empty());
    said.and_then(|text| text.rsplit(|&byte| byte == b'\n').next()).unwrap_or_default().to_vec()
}
