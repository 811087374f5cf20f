//! Programs and limits as flags or a file give them, and the problem that they make.

use anyhow::{Context, Result, bail, ensure};
use judge_model::*;
use judge_run::Source;
use judge_run::roles::*;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Options {
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub generator: Option<GeneratorCall>,
    pub validator: Option<PathBuf>,
    pub naive: Option<PathBuf>,
    pub solver: Option<PathBuf>,
    /// The solution's.
    pub compiler: Option<OsString>,
    pub flags: Option<String>,
    /// The programs will run on many small inputs.
    pub repeated: bool,
}

#[derive(Clone)]
pub struct GeneratorCall {
    pub path: PathBuf,
    pub calling: Calling,
}

impl GeneratorCall {
    /// A program and its arguments. The longest start that names a file is the program, so its path
    /// may hold spaces without quotes. Nothing reaches a shell.
    pub fn parse(line: &Path, folder: &Path) -> Result<GeneratorCall> {
        let call = |path: &Path, words| GeneratorCall {
            path: folder.join(path),
            calling: Calling::Words(words),
        };
        let Some(text) = line.to_str().filter(|_| !folder.join(line).exists()) else {
            return Ok(call(line, Vec::new()));
        };
        let split =
            |text| shlex::split(text).context("the generator's arguments have an unclosed quote");
        if let Some((end, _)) =
            text.rmatch_indices(' ').find(|&(end, _)| folder.join(&text[..end]).is_file())
        {
            return Ok(call(Path::new(&text[..end]), split(&text[end..])?));
        }
        let mut words = split(text)?;
        // As people type it in a shell.
        if words.len() > 1 && ["python", "python3"].contains(&words[0].as_str()) {
            words.remove(0);
        }
        ensure!(!words.is_empty(), "the generator has no name");
        Ok(call(Path::new(&words.remove(0)), words))
    }
}

impl Options {
    /// These, and where they are silent, `lower`.
    pub fn or(self, lower: Options) -> Options {
        let compares_tokens = self.checker.is_none() && self.interactor.is_none();
        Options {
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            tolerance: self.tolerance.or(lower.tolerance.filter(|_| compares_tokens)),
            ignore_case: self.ignore_case || (lower.ignore_case && compares_tokens),
            checker: self.checker.or(lower.checker),
            interactor: self.interactor.or(lower.interactor),
            input_file: self.input_file.or(lower.input_file),
            output_file: self.output_file.or(lower.output_file),
            generator: self.generator.or(lower.generator),
            validator: self.validator.or(lower.validator),
            naive: self.naive.or(lower.naive),
            solver: self.solver.or(lower.solver),
            compiler: self.compiler.or(lower.compiler),
            flags: self.flags.or(lower.flags),
            repeated: self.repeated,
        }
    }

    pub fn solution(&self, path: &Path) -> Result<Source> {
        let flags = shlex::split(self.flags.as_deref().unwrap_or_default())
            .context("--flags has an unclosed quote")?;
        let (path, compiler, repeated) = (path.to_path_buf(), self.compiler.clone(), self.repeated);
        Ok(Source { path, compiler, flags, repeated, rebuilt: !repeated, ..Source::default() })
    }

    /// Each that is given takes the place of the problem's own.
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        problem.limits.memory_mib = self.memory_limit.unwrap_or(problem.limits.memory_mib);
        if let Some(seconds) = self.time_limit {
            (problem.limits.seconds, problem.timing) = (seconds, None);
        }
        for name in self.input_file.iter().chain(&self.output_file) {
            ensure!(
                Path::new(name).file_name() == Some(name.as_ref()),
                "{name:?} must be a file's name, with no folder"
            );
            ensure!(self.interactor.is_none(), "an interaction has no input or output file");
        }
        problem.files =
            NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() };

        let (limits, files) = (problem.limits, &problem.files);
        let program = |role, path: &PathBuf| {
            JuryProgram::new(
                role,
                Source { repeated: self.repeated, ..path.clone().into() },
                limits,
            )
        };
        let solver = |role, path| {
            Arc::new(SolverProgram { program: program(role, path), files: files.clone() })
        };
        if let Some(GeneratorCall { path, calling }) = &self.generator {
            problem.generator =
                Some(Arc::new(GeneratorProgram::new(program("generator", path), calling.clone())));
        }
        if let Some(path) = &self.validator {
            let limits = problem.parameters.limits.clone();
            problem.validator =
                Some(Arc::new(ValidatorProgram { program: program("validator", path), limits }));
        }
        if let Some(path) = &self.naive {
            problem.naive = Some(solver("naive solver", path));
        }
        if let Some(path) = &self.solver {
            problem.solver = Some(solver("solver", path));
        }

        let protocol = Protocol::Testlib;
        let checker = self.checker.as_ref().map(|path| -> Arc<dyn Checker> {
            Arc::new(CheckerProgram { programs: vec![program("checker", path)], protocol })
        });
        problem.output_check = match (&self.interactor, checker) {
            (Some(path), checker) => OutputCheck::Interactor(Arc::new(InteractorProgram {
                program: program("interactor", path),
                protocol,
                checker,
            })),
            (None, Some(checker)) => OutputCheck::Checker(checker),
            (None, None) => problem.output_check.clone(),
        };
        self.set_tokens(&mut problem.output_check)
    }

    fn set_tokens(&self, output_check: &mut OutputCheck) -> Result<()> {
        let flag = match self {
            Options { tolerance: Some(_), .. } => "--tolerance",
            Options { ignore_case: true, .. } => "--ignore-case",
            _ => return Ok(()),
        };
        let (role, path) = match output_check {
            OutputCheck::Tokens(tokens) => {
                (tokens.numbers, tokens.ignore_case) =
                    (self.tolerance.map(Numbers::Tolerance), self.ignore_case);
                return Ok(());
            }
            OutputCheck::Checker(checker) => ("checker", checker.path()),
            OutputCheck::Interactor(interactor) => ("interactor", interactor.path()),
        };
        bail!(
            "{flag} cannot be used here, as the {role} {} decides",
            path.unwrap_or_default().display()
        )
    }
}
