//! A problem's generator, validator, naive solver, solver and checker. Each is a program if one is
//! named, and else compiled in. When one of them fails, the error says which.

use crate::contestant::{Allowance, Contestant};
use crate::problem::{self, Builtin, PROBLEMS, Problem, Recipe, manifest::Programs};
use crate::program::{self, Program, Source};
use crate::run::{Ending, MIB, Run, Runner};
use crate::{compare, show};
use anyhow::{Context, Result, anyhow, bail, ensure};
use reference::Ranges;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

/// Above this size of input, a naive program is taken to be too slow.
const NAIVE_BYTES: usize = 64 << 10;

pub struct Jury {
    builtin: Option<&'static dyn Builtin>,
    pub generator: Member,
    pub validator: Member,
    pub naive: Member,
    pub solver: Member,
    pub checker: Member,
    limits: Ranges,
    pub tolerance: Option<f64>,
    runner: Runner,
}

/// A role, and the program that fills it, built on first use.
pub struct Member {
    role: &'static str,
    pub path: Option<PathBuf>,
    built: OnceLock<Result<Program, String>>,
}

/// The ranges that an input was seen to span, or why it is invalid.
pub type Validity = Result<Ranges, String>;

impl Member {
    fn name(&self) -> String {
        let file = self.path.as_ref().map(|path| format!(" {}", show::path(path)));
        format!("the {}{}", self.role, file.unwrap_or_default())
    }

    fn program(&self) -> Result<&Program> {
        let path = self.path.clone().with_context(|| format!("this needs a {}", self.role))?;
        let build = || match program::build(&Source::from(path)) {
            Ok(built) => {
                built.map_err(|message| format!("{} does not compile; {message}", self.name()))
            }
            Err(error) => Err(format!("{}: {error:#}", self.name())),
        };
        self.built.get_or_init(build).as_ref().map_err(|message| anyhow!("{message}"))
    }

    fn failure(&self, run: &Run) -> anyhow::Error {
        anyhow!("{} {}", self.name(), run.account())
    }
}

impl Jury {
    /// The programs in `given` take the place of the problem's.
    pub fn new(problem: Option<&Problem>, given: Programs, allowance: Allowance) -> Result<Jury> {
        let manifest = problem.map(|problem| &problem.manifest);
        let own = manifest.map(|manifest| manifest.programs.clone()).unwrap_or_default();
        let member = |role, given: Option<PathBuf>, own: Option<PathBuf>| -> Result<Member> {
            let own = problem
                .zip(own)
                .map(|(problem, file)| problem.folder(PROBLEMS).map(|folder| folder.join(file)));
            Ok(Member { role, path: given.or(own.transpose()?), built: OnceLock::new() })
        };
        let seconds = (10.0 * allowance.seconds).max(10.0);
        Ok(Jury {
            builtin: manifest.and_then(|manifest| manifest.builtin()),
            generator: member("generator", given.generator, own.generator)?,
            validator: member("validator", given.validator, own.validator)?,
            naive: member("naive solver", given.naive, own.naive)?,
            solver: member("solver", given.solver, own.solver)?,
            checker: member("checker", given.checker, own.checker)?,
            limits: manifest.map(|manifest| manifest.limits()).unwrap_or_default(),
            tolerance: manifest.and_then(|manifest| Some(*manifest.tolerance.as_ref()?.get_ref())),
            runner: Runner::lenient(seconds, allowance.memory_mib * MIB),
        })
    }

    pub fn of(problem: &Problem) -> Result<Jury> {
        Jury::new(Some(problem), Programs::default(), problem.allowance())
    }

    /// The built-in problem, if `member` is compiled in.
    pub fn compiled(&self, member: &Member) -> Option<&'static dyn Builtin> {
        self.builtin.filter(|_| member.path.is_none())
    }

    pub fn has(&self, member: &Member) -> bool {
        self.builtin.is_some() || member.path.is_some()
    }

    /// Builds those of `members` that are programs, and returns what identifies them.
    pub fn prepare(&self, members: &[&Member]) -> Result<String> {
        let programs = members.iter().filter(|member| member.path.is_some());
        programs.map(|member| Ok(member.program()?.fingerprint.as_str())).collect()
    }

    fn run(
        &self,
        member: &Member,
        words: Vec<String>,
        files: &[&[u8]],
        input: &[u8],
    ) -> Result<Run> {
        let mut command = member.program()?.command.clone();
        command.extend(words.into_iter().map(OsString::from));
        self.runner.run(&command, files, input).with_context(|| member.name())
    }

    fn output_of(&self, member: &Member, words: Vec<String>, input: &[u8]) -> Result<Vec<u8>> {
        let run = self.run(member, words, &[], input)?;
        ensure!(run.succeeded(), member.failure(&run));
        Ok(run.stdout)
    }

    pub fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>> {
        let Recipe { seed, shape, settings } = recipe;
        match self.compiled(&self.generator) {
            Some(builtin) => {
                builtin.generate(shape.as_deref().unwrap_or_default(), *seed, settings)
            }
            None => self.output_of(&self.generator, recipe.arguments(), b""),
        }
    }

    /// A validator program reports what it saw as lines of `name value` or `name lowest highest`.
    pub fn validate(&self, input: &[u8]) -> Result<Validity> {
        if let Some(builtin) = self.compiled(&self.validator) {
            return Ok(builtin.validate(input, &self.limits).map_err(|cause| cause.to_string()));
        }
        let run = self.run(&self.validator, Vec::new(), &[], input)?;
        match run.usage.ending {
            Ending::Exited(0) => {}
            // A failed assertion is a common way to say no.
            Ending::Exited(_) | Ending::Signalled(_) => {
                let refusal = || self.validator.failure(&run).to_string();
                return Ok(Err(remark(&run).unwrap_or_else(refusal)));
            }
            _ => bail!(self.validator.failure(&run)),
        }
        let mut seen = Ranges::new();
        for line in String::from_utf8_lossy(&run.stdout).lines() {
            let mut words = line.split_whitespace();
            let Some(name) = words.next().filter(|name| self.limits.contains_key(*name)) else {
                continue;
            };
            for value in words.map_while(|word| word.parse::<i64>().ok()) {
                if let Err(cause) = problem::manifest::check_setting(name, value, &self.limits) {
                    return Ok(Err(cause.to_string()));
                }
                let range = seen.entry(name.to_string()).or_insert(value..=value);
                *range = value.min(*range.start())..=value.max(*range.end());
            }
        }
        Ok(Ok(seen))
    }

    /// Text as people save it, in the layout that a compiled-in validator wants.
    pub fn tidy(&self, mut input: Vec<u8>) -> Result<Vec<u8>> {
        if let Some(builtin) = self.builtin {
            return builtin.tidy(input);
        }
        if input.last().is_some_and(|&last| last != b'\n') {
            input.push(b'\n');
        }
        Ok(input)
    }

    pub fn solve_naively(&self, input: &[u8]) -> Result<Vec<u8>> {
        match self.compiled(&self.naive) {
            Some(builtin) => builtin.naive(input).context("the naive solver"),
            None => self.output_of(&self.naive, Vec::new(), input),
        }
    }

    pub fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        match self.compiled(&self.solver) {
            Some(builtin) => {
                problem::solve_in_process(builtin.solver(), input).context("the solver")
            }
            None => self.output_of(&self.solver, Vec::new(), input),
        }
    }

    /// The naive answer, or the solver's where the input is too large for that.
    pub fn solve_quickly(&self, input: &[u8]) -> Result<Vec<u8>> {
        let naive = match self.compiled(&self.naive) {
            _ if !self.has(&self.solver) => return self.solve_naively(input),
            Some(builtin) => builtin.quick_naive(input)?,
            None => (input.len() <= NAIVE_BYTES).then(|| self.solve_naively(input)).transpose()?,
        };
        naive.map_or_else(|| self.solve(input), Ok)
    }

    /// Where `answer` departs from the naive solver. `None` if that is too slow to say.
    pub fn audit(&self, input: &[u8], answer: &[u8]) -> Result<Option<Result<(), String>>> {
        let fault = match self.compiled(&self.naive) {
            Some(builtin) => builtin.spot_check(input, answer)?,
            None if input.len() > NAIVE_BYTES => return Ok(None),
            None => {
                let run = self.run(&self.naive, Vec::new(), &[], input)?;
                match run.usage.ending {
                    Ending::Exited(0) => self.fault_in(answer, input, &run.stdout)?,
                    Ending::OutOfCpuTime => return Ok(None),
                    _ => bail!(self.naive.failure(&run)),
                }
            }
        };
        Ok(Some(fault.map_or(Ok(()), Err)))
    }

    /// Why `output` is wrong, if it is.
    pub fn fault_in(&self, output: &[u8], input: &[u8], answer: &[u8]) -> Result<Option<String>> {
        if self.checker.path.is_none() {
            return Ok(compare::first_difference(output, answer, self.tolerance));
        }
        let check = |output| self.run(&self.checker, Vec::new(), &[input, output, answer], b"");
        let run = check(output)?;
        match run.usage.ending {
            Ending::Exited(0) => return Ok(None),
            // An uncaught Python exception also exits with 1.
            Ending::Exited(1)
                if String::from_utf8_lossy(&run.stderr).contains("Traceback (most") =>
            {
                bail!(self.checker.failure(&run))
            }
            // testlib's wrong answer, presentation error, surplus output and missing output.
            Ending::Exited(1 | 2 | 4 | 8) => {}
            _ => bail!(self.checker.failure(&run)),
        }
        let control = check(answer)?;
        ensure!(
            control.succeeded(),
            "given the jury's own answer, {}",
            self.checker.failure(&control)
        );
        Ok(Some(remark(&run).unwrap_or("the checker rejects it".to_string())))
    }

    /// The problem's own solver as a process.
    pub fn solver_as_contestant(&self, allowance: Allowance) -> Result<Contestant> {
        let command = match self.compiled(&self.solver) {
            Some(builtin) => {
                let words = ["built-in-solver", builtin.solver().name].map(OsString::from);
                [std::env::current_exe()?.into()].into_iter().chain(words).collect()
            }
            None => self.solver.program()?.command.clone(),
        };
        Ok(Contestant::new(command, allowance))
    }

    pub fn solver_name(&self) -> String {
        match self.compiled(&self.solver) {
            Some(builtin) => {
                let (name, version) = (builtin.solver().name, env!("CARGO_PKG_VERSION"));
                format!("the {name} solver built into judge {version}")
            }
            None => self.solver.path.as_deref().map_or("none".to_string(), show::path),
        }
    }
}

/// The last line that a validator or checker wrote, if it ended by its own choice.
fn remark(run: &Run) -> Option<String> {
    let streams = [&run.stderr, &run.stdout].map(|text| text.trim_ascii());
    let text = streams.into_iter().find(|text| !text.is_empty())?;
    let line = show::excerpt(text.rsplit(|&byte| byte == b'\n').next()?, 200);
    matches!(run.usage.ending, Ending::Exited(_)).then_some(line)
}
