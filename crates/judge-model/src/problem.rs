//! A problem, however it was stored or asked for.

use crate::*;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::Arc;

/// Finding the tests may take a validator's help, so it waits until they are wanted.
pub type SuiteSource = Box<dyn Fn(&Problem) -> Result<Suite> + Send + Sync>;

/// Why an input that a spec admits may still be invalid.
pub type Doubter = Box<dyn Fn(&[u8]) -> Option<String> + Send + Sync>;

#[derive(Default)]
pub struct Problem {
    pub id: Option<String>,
    pub title: String,
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    /// Set while the time limit is still to be derived from the submissions.
    pub timing: Option<Timing>,
    pub margins: Option<Margins>,
    pub files: NamedFiles,
    pub parameters: Parameters,
    /// It shows the shrinker the layout, whatever fills the roles.
    pub spec: Option<Arc<judge_spec::Spec>>,
    /// Set if the spec was read from a statement, and no validator program binds beside it.
    pub doubt: Option<Doubter>,
    pub generator: Option<Arc<dyn Generator>>,
    pub validator: Option<Arc<dyn Validator>>,
    pub naive: Option<Arc<dyn Solver>>,
    /// Trusted, and fast enough for any input.
    pub solver: Option<Arc<dyn Solver>>,
    pub output_check: OutputCheck,
    pub suite: Option<SuiteSource>,
    /// Whether it came as a finished package. Its solver is then just one of its submissions, and
    /// `stress` tries its tests first.
    pub is_package: bool,
    /// Whether other judges use its tests byte for byte, so that `check` validates them so.
    pub uses_files_as_stored: bool,
    /// For an input that is in no group.
    pub loosest_arguments: Arc<TestArguments>,
    pub submissions: Vec<Submission>,
    /// What its setter should hear from `check`, though it is no fault.
    pub notes: Vec<String>,
}

/// The files that solutions open, in place of the standard streams.
#[derive(Clone, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// What decides whether an output is right.
#[derive(Clone)]
pub enum OutputCheck {
    Tokens(Tokens),
    Checker(Arc<dyn Checker>),
    Interactor(Arc<dyn Interactor>),
}

impl Default for OutputCheck {
    fn default() -> OutputCheck {
        OutputCheck::Tokens(Tokens::default())
    }
}

impl Problem {
    pub fn suite(&self) -> Result<Suite> {
        self.suite.as_ref().context("there are no tests")?(self)
    }

    pub fn generator(&self) -> Result<&dyn Generator> {
        self.generator.as_deref().context("this needs a generator")
    }

    /// Whether it has a generator that heeds shapes and settings.
    pub fn takes_settings(&self) -> bool {
        self.generator.as_ref().is_some_and(|it| it.takes_settings())
    }

    pub fn validator(&self) -> Result<&dyn Validator> {
        self.validator.as_deref().context("this needs a validator")
    }

    pub fn naive(&self) -> Result<&dyn Solver> {
        self.naive.as_deref().context("this needs a naive solver")
    }

    pub fn solver(&self) -> Result<&dyn Solver> {
        self.solver.as_deref().context("this needs a solver")
    }

    /// The solver's. Where that fails on an invalid input, the input is to blame.
    pub fn answer(&self, input: &[u8], arguments: &TestArguments) -> Result<Vec<u8>> {
        self.solver()?.solve(input).or_else(|error| {
            self.require_valid(input, arguments)?;
            Err(error)
        })
    }

    pub fn require_valid(&self, input: &[u8], arguments: &TestArguments) -> Result<()> {
        let validity =
            self.validator.as_ref().map(|it| it.validate(input, arguments)).transpose()?;
        validity.transpose().map(drop).map_err(|cause| Flaw::Invalid(cause).into())
    }

    /// The programs that `stress` calls on every case.
    pub fn stress_roles(&self) -> Vec<&dyn Role> {
        let generator = self.generator.as_deref().map(|it| it as &dyn Role);
        let validator = self.validator.as_deref().map(|it| it as &dyn Role);
        let solver = self.naive.as_deref().or(self.solver.as_deref()).map(|it| it as &dyn Role);
        [generator, validator, solver, self.output_check.role()].into_iter().flatten().collect()
    }

    /// Builds the validator, and does without one that is optional and cannot run here.
    pub fn prepare_validator(&mut self) -> Result<()> {
        if !self.validator.as_ref().map_or(Ok(true), |validator| validator.is_usable())? {
            self.validator = None;
        }
        Ok(())
    }

    /// Text as people save it, as the problem's programs want it.
    pub fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        match &self.validator {
            Some(validator) => validator.tidy(input),
            None => Ok(with_final_newline(input)),
        }
    }
}

impl OutputCheck {
    pub fn role(&self) -> Option<&dyn Role> {
        match self {
            OutputCheck::Tokens(_) => None,
            OutputCheck::Checker(checker) => Some(&**checker),
            OutputCheck::Interactor(interactor) => Some(&**interactor),
        }
    }

    pub fn prepare(&self) -> Result<String> {
        self.role().map_or(Ok(String::new()), Role::prepare)
    }

    /// Whether no output can be found wrong, for want of a checker.
    pub fn takes_any_answer(&self) -> bool {
        matches!(self, OutputCheck::Tokens(tokens) if tokens.any_answer)
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, OutputCheck::Interactor(_))
    }

    /// Runs a solution on a case, as many times as the checker asks, and rules on it.
    pub fn attempt(
        &self,
        contestant: &dyn Contestant,
        case: &Case,
        conditions: Conditions,
    ) -> Result<Outcome> {
        let Conditions { stop, patience, .. } = conditions;
        let (mut outcome, mut passes) = (self.one_pass(contestant, case, conditions)?, 1);
        while let Some(NextPass { input, feedback }) =
            outcome.next_pass.take().filter(|_| outcome.cause.is_none())
        {
            let most = case.arguments.most_passes.unwrap_or(1);
            anyhow::ensure!(passes < most, "the output validator asks for more than {most} passes");
            let arguments = Arc::new(TestArguments { feedback, ..(*case.arguments).clone() });
            let next = Case { input, answer: case.answer.clone(), arguments };
            let later =
                self.one_pass(contestant, &next, Conditions { pipes: None, stop, patience })?;
            passes += 1;
            outcome = Outcome {
                seconds: later.seconds.max(outcome.seconds),
                memory_mib: later.memory_mib.max(outcome.memory_mib),
                close_call: later.close_call || outcome.close_call,
                transcript: outcome
                    .transcript
                    .zip(later.transcript.clone())
                    .map(|(a, b)| [a, b].join(&b"---\n"[..])),
                ..later
            };
        }
        Ok(outcome)
    }

    fn one_pass(
        &self,
        contestant: &dyn Contestant,
        case: &Case,
        conditions: Conditions,
    ) -> Result<Outcome> {
        if let OutputCheck::Interactor(interactor) = self {
            return interactor.interact(contestant, case);
        }
        let outcome = contestant.run(case, conditions)?;
        if outcome.cause.is_some() {
            return Ok(outcome);
        }
        let ruling = self.rule(case, &outcome.output)?;
        Ok(outcome.ruled(ruling))
    }

    /// Tokens pass any output on a case without an answer.
    pub fn rule(&self, case: &Case, output: &[u8]) -> Result<Ruling> {
        match (self, &case.answer) {
            (OutputCheck::Tokens(usual), Some(answer)) => {
                Ok(case.arguments.tokens.unwrap_or(*usual).rule(output, answer))
            }
            (OutputCheck::Tokens(_), None) => Ok(Ruling::default()),
            (OutputCheck::Checker(checker), _) => checker.check(case, output),
            (OutputCheck::Interactor(_), _) => {
                anyhow::bail!("an interaction has no output to check")
            }
        }
    }
}
