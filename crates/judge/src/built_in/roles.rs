//! Compiled-in code in the roles of a problem. Only the validator meets text that may be invalid.

use anyhow::{Context, Result, anyhow};
use fastio::Backend;
use judge_base::dice::Dice;
use judge_base::text;
use judge_formats::problem_folder::BuiltIn;
use judge_model::*;
use judge_run::Program;
use judge_run::roles::Solution;
use reference::{Instance, Layout};
use std::marker::PhantomData;
use std::sync::Arc;

/// About a tenth of a second of a naive solver.
const AFFORDABLE_STEPS: usize = 200_000_000;

type Generate<I> = fn(&str, u64, &Settings) -> Result<I>;

pub struct Compiled<I, Build: 'static> {
    pub solver: fastio::Solver,
    pub shapes: &'static [generators::Shape<Build>],
    pub generate: Generate<I>,
}

struct Shapes<I>(Generate<I>);
struct Reader<I> {
    limits: Ranges,
    solver: InProcess,
    instance: PhantomData<fn() -> I>,
}
struct Naive<I>(PhantomData<fn() -> I>);
/// A solver that is called directly, with no limits.
#[derive(Clone, Copy)]
pub struct InProcess(pub fastio::Solver);

macro_rules! trusted_role {
    ($name:ident $(<$parameter:ident>)?) => {
        impl$(<$parameter>)? Role for $name$(<$parameter>)? {
            fn is_trusted(&self) -> bool {
                true
            }
        }
    };
}
trusted_role!(Shapes<I>);
trusted_role!(Reader<I>);
trusted_role!(Naive<I>);
trusted_role!(InProcess);

fn read<I: Instance>(input: &[u8], layout: Layout) -> Result<I> {
    Ok(I::read(input, layout, &Ranges::new())?.0)
}

impl<I: Instance + 'static, Build: Sync> BuiltIn for Compiled<I, Build> {
    fn name(&self) -> &'static str {
        self.solver.name
    }

    fn shapes(&self) -> Vec<Shape> {
        self.shapes
            .iter()
            .map(|it| Shape { name: it.name.to_string(), about: it.about, prefers: it.prefers })
            .collect()
    }

    fn fill_roles(&self, problem: &mut Problem) {
        let (limits, solver) = (problem.parameters.limits.clone(), InProcess(self.solver));
        problem.generator = Some(Arc::new(Shapes(self.generate)));
        problem.validator = Some(Arc::new(Reader::<I> { limits, solver, instance: PhantomData }));
        problem.naive = Some(Arc::new(Naive::<I>(PhantomData)));
        problem.solver = Some(Arc::new(solver));
    }
}

impl<I: Instance> Generator for Shapes<I> {
    fn generate(&self, Recipe { seed, shape, settings, .. }: &Recipe) -> Result<Vec<u8>> {
        Ok(self.0(shape.as_deref().unwrap_or_default(), *seed, settings)?.render())
    }

    fn takes_settings(&self) -> bool {
        true
    }

    fn hooked(&self) -> Result<&dyn HookedGenerator, Unreached> {
        Err("it is compiled in".to_string())
    }
}

impl<I: Instance> Validator for Reader<I> {
    fn validate(&self, input: &[u8], _: &TestArguments) -> Result<Validity> {
        Ok(I::read(input, Layout::Exact, &self.limits)
            .map(|(_, seen)| seen)
            .map_err(|cause| cause.to_string()))
    }

    fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        if read::<I>(&input, Layout::Exact).is_ok() {
            return Ok(input);
        }
        // The solver knows which untidy files are ambiguous, and says why.
        self.solver.answer(&input)?;
        Ok(read::<I>(&input, Layout::Free)?.render())
    }
}

impl<I: Instance> Solver for Naive<I> {
    fn name(&self) -> String {
        "the built-in naive solver".to_string()
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(read::<I>(input, Layout::Exact).context("the naive solver")?.solve())
    }

    fn solve_if_small(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let instance = read::<I>(input, Layout::Exact)?;
        let steps = instance.questions() * instance.steps_per_question();
        Ok((steps <= AFFORDABLE_STEPS).then(|| instance.solve()))
    }

    fn spot_check(&self, input: &[u8], answer: &[u8]) -> Result<Option<Result<(), String>>> {
        let instance = read::<I>(input, Layout::Exact)?;
        let (questions, tokens) = (instance.questions(), Vec::from_iter(text::tokens(answer)));
        let width = if questions == 0 { 0 } else { instance.answer(0).len() };
        if tokens.len() != questions * width {
            return Ok(Some(Err(format!(
                "it has {} numbers, not {}",
                tokens.len(),
                questions * width
            ))));
        }
        let sample = AFFORDABLE_STEPS / instance.steps_per_question().max(1);
        let differs = |&question: &usize| {
            let right = instance.answer(question).into_iter().map(|n| n.to_string().into_bytes());
            !right.eq(tokens[question * width..][..width].iter().copied())
        };
        let wrong = Dice::new(0).permutation(questions).into_iter().take(sample).find(differs);
        Ok(Some(wrong.map_or(Ok(()), |question| Err(format!("answer {} differs", question + 1)))))
    }

    fn enter(&self, _: Limits) -> Result<Box<dyn Contestant>> {
        anyhow::bail!("{} cannot be judged", self.name())
    }
}

impl InProcess {
    fn answer(self, input: &[u8]) -> Result<Vec<u8>> {
        let solve = || {
            let mut output = Vec::new();
            (self.0.solve)(input, Backend::best(), &mut output)?;
            Ok(output)
        };
        std::panic::catch_unwind(solve).unwrap_or_else(|_| Err(anyhow!("panicked")))
    }
}

impl Solver for InProcess {
    fn name(&self) -> String {
        format!("the {} solver built into judge {}", self.0.name, env!("CARGO_PKG_VERSION"))
    }

    fn solve(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.answer(input).context("the solver")
    }

    fn solve_if_small(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        self.solve(input).map(Some)
    }

    /// As a process, so that it is measured as any other solution is.
    fn enter(&self, limits: Limits) -> Result<Box<dyn Contestant>> {
        let program = Program::of_command(
            std::env::current_exe()?,
            vec!["built-in-solver".into(), self.0.name.into()],
        );
        Ok(Box::new(Solution::new(program, None, limits, &NamedFiles::default())?))
    }
}

impl Contestant for InProcess {
    fn run(&self, case: &Case, _: Conditions) -> Result<Outcome> {
        Ok(match self.answer(&case.input) {
            Ok(output) => Outcome { output, ..Outcome::default() },
            Err(error) => Cause::Crashed(Diagnosis { what: error.to_string(), place: None }).into(),
        })
    }

    fn limits(&self) -> Limits {
        Limits::default()
    }
}
