//! Programs and limits as flags or a file give them, and the problem that they make.

use crate::spec_file::read_spec;
use anyhow::{Context, Result, bail, ensure};
use judge_model::*;
use judge_run::Source;
use judge_run::roles::*;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Flags become this, and `judge.toml` is read straight into it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    pub format: i64,
    pub name: Option<String>,
    pub url: Option<String>,
    /// Refuses to judge without an interactor.
    pub interactive: Option<bool>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<u64>,
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    pub any_answer: Option<bool>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    #[serde(skip_serializing)]
    pub generator: Option<GeneratorCall>,
    pub naive: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    /// More rules for the spec.
    #[serde(skip)]
    pub rules: Option<String>,
    #[serde(skip)]
    pub solver: Option<PathBuf>,
    /// It is built into the solution and the naive solver.
    pub grader: Option<PathBuf>,
    /// The solution's.
    pub compiler: Option<PathBuf>,
    pub flags: Option<String>,
    /// Whether programs may start in quicker ways, whose results have to be confirmed.
    #[serde(skip)]
    pub shortcuts: bool,
    #[serde(skip)]
    pub errors: judge_run::Errors,
}

#[derive(Clone, Deserialize)]
#[serde(from = "PathBuf")]
pub struct GeneratorCall {
    pub path: PathBuf,
    pub calling: Calling,
}

impl From<PathBuf> for GeneratorCall {
    fn from(path: PathBuf) -> GeneratorCall {
        GeneratorCall { path, calling: Calling::Words(Vec::new()) }
    }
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
    pub fn or(mut self, mut lower: Options) -> Options {
        if self.checker.is_some() || self.interactor.is_some() {
            (lower.tolerance, lower.ignore_case, lower.any_answer) = (None, None, None);
        }
        macro_rules! fill {
            ($($field:ident)*) => { $(self.$field = self.$field.or(lower.$field);)* };
        }
        fill!(interactive time_limit memory_limit tolerance ignore_case any_answer input_file output_file);
        fill!(checker interactor generator naive validator spec statement rules solver grader compiler flags);
        self
    }

    /// With the programs' paths taken to start from `folder`.
    pub fn under(mut self, folder: &Path) -> Options {
        let Options {
            checker, interactor, naive, validator, spec, statement, solver, grader, ..
        } = &mut self;
        for path in [checker, interactor, naive, validator, spec, statement, solver, grader]
            .into_iter()
            .flatten()
        {
            *path = folder.join(&path);
        }
        self
    }

    pub fn solution(&self, path: &Path) -> Result<Source> {
        let flags = shlex::split(self.flags.as_deref().unwrap_or_default())
            .context("--flags has an unclosed quote")?;
        Ok(Source {
            path: path.to_path_buf(),
            compiler: self.compiler.clone().map(Into::into),
            flags,
            grader: self.grader.clone(),
            shortcuts: self.shortcuts,
            errors: self.errors,
            ..Source::default()
        })
    }

    /// Each that is given takes the place of the problem's own.
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        ensure!(
            self.statement.is_none(),
            "--statement cannot be used here, as the problem says what its inputs and outputs are"
        );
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
        let source = |path: &PathBuf| Source { shortcuts: self.shortcuts, ..path.clone().into() };
        let program = |role, path| JuryProgram::new(role, source(path), limits);
        let solver = |role, path| {
            let program = JuryProgram::new(
                role,
                Source { grader: self.grader.clone(), ..source(path) },
                limits,
            );
            Arc::new(SolverProgram { program, files: files.clone() })
        };
        if let Some(GeneratorCall { path, calling }) = &self.generator {
            problem.generator =
                Some(Arc::new(GeneratorProgram::new(program("generator", path), calling.clone())));
        }
        if let Some(path) = &self.validator {
            let limits = problem.parameters.limits.clone();
            problem.validator =
                Some(Arc::new(ValidatorProgram::new(program("validator", path), limits)));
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
        self.set_tokens(&mut problem.output_check)?;
        self.apply_spec(problem)
    }

    /// A spec that is asked for always validates. It also generates, unless a program does; and under
    /// added rules it does even then, as no program would heed them.
    pub(crate) fn apply_spec(&self, problem: &mut Problem) -> Result<()> {
        let spec = match (&self.spec, &problem.spec, &self.rules) {
            (Some(path), _, None) => read_spec(path)?,
            (Some(path), _, Some(rules)) => read_spec(path)?.with_rules("--where", rules)?,
            (None, Some(spec), Some(rules)) => spec.with_rules("--where", rules)?,
            _ => return Ok(()),
        };
        let is_replaced = self.rules.is_some() && self.generator.is_none();
        problem.generator.take_if(|it| it.is_trusted() || is_replaced);
        problem.replace_spec(spec.into());
        Ok(())
    }

    fn set_tokens(&self, output_check: &mut OutputCheck) -> Result<()> {
        let flag = match self {
            Options { tolerance: Some(_), .. } => "--tolerance",
            Options { ignore_case: Some(true), .. } => "--ignore-case",
            Options { any_answer: Some(true), .. } => "--any-answer",
            _ => return Ok(()),
        };
        let (role, path) = match output_check {
            OutputCheck::Tokens(tokens) => {
                (tokens.numbers, tokens.ignore_case) =
                    (self.tolerance.map(Numbers::Tolerance), self.ignore_case == Some(true));
                tokens.any_answer = self.any_answer == Some(true);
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
