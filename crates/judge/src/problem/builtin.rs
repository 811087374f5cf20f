//! The problems that are compiled in. This is the only place that names them.

use crate::compare;
use anyhow::{Result, anyhow};
use fastio::{Backend, Solver};
use generators::shrink::{Fails, Shrink, shrink};
use generators::{Random, Settings, Shape, moments, salary};
use reference::{Layout, Ranges};

pub const BUILTINS: &[&dyn Builtin] = &[
    &Compiled {
        solver: salary_core::THUWC,
        shapes: salary::SHAPES,
        generate: salary::generate::<false>,
    },
    &Compiled {
        solver: salary_core::REORDERED,
        shapes: salary::SHAPES,
        generate: salary::generate::<true>,
    },
    &Compiled {
        solver: best_moments::SOLVER,
        shapes: moments::SHAPES,
        generate: moments::generate,
    },
];

/// About a tenth of a second of a naive solver.
const AFFORDABLE_STEPS: usize = 200_000_000;

pub fn builtin(name: &str) -> Option<&'static dyn Builtin> {
    BUILTINS.iter().copied().find(|builtin| builtin.solver().name == name)
}

/// A problem's programs, on text. Only `tidy` and `validate` expect text that may be invalid.
pub trait Builtin: Sync {
    fn solver(&self) -> Solver;
    fn shapes(&self) -> Vec<ShapeInfo>;
    fn generate(&self, shape: &str, seed: u64, settings: &Settings) -> Result<Vec<u8>>;
    fn validate(&self, input: &[u8], limits: &Ranges) -> Result<Ranges>;
    /// The same input in the exact layout.
    fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>>;
    fn naive(&self, input: &[u8]) -> Result<Vec<u8>>;
    /// The naive answer, unless it would take long.
    fn quick_naive(&self, input: &[u8]) -> Result<Option<Vec<u8>>>;
    /// Where `answer` differs from the naive one, on as many questions as are quick to answer.
    fn spot_check(&self, input: &[u8], answer: &[u8]) -> Result<Option<String>>;
    fn shrink(&self, input: &[u8], fails: Fails<[u8]>) -> Result<()>;
}

#[derive(Clone)]
pub struct ShapeInfo {
    pub name: String,
    pub about: &'static str,
    pub prefers: Option<(&'static str, i64)>,
}

struct Compiled<I, Build: 'static> {
    solver: Solver,
    shapes: &'static [Shape<Build>],
    generate: fn(&str, u64, &Settings) -> Result<I>,
}

fn read<I: Shrink>(input: &[u8], layout: Layout) -> Result<I> {
    Ok(I::read(input, layout, &Ranges::new())?.0)
}

impl<I: Shrink, Build: Sync> Builtin for Compiled<I, Build> {
    fn solver(&self) -> Solver {
        self.solver
    }

    fn shapes(&self) -> Vec<ShapeInfo> {
        let info = |&Shape { name, about, prefers, .. }: &Shape<Build>| ShapeInfo {
            name: name.to_string(),
            about,
            prefers,
        };
        self.shapes.iter().map(info).collect()
    }

    fn generate(&self, shape: &str, seed: u64, settings: &Settings) -> Result<Vec<u8>> {
        Ok((self.generate)(shape, seed, settings)?.render())
    }

    fn validate(&self, input: &[u8], limits: &Ranges) -> Result<Ranges> {
        Ok(I::read(input, Layout::Exact, limits)?.1)
    }

    fn tidy(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        if read::<I>(&input, Layout::Exact).is_ok() {
            return Ok(input);
        }
        // The solver knows which untidy files are ambiguous, and says why.
        (self.solver.solve)(&input, Backend::best(), &mut std::io::sink())?;
        Ok(read::<I>(&input, Layout::Free)?.render())
    }

    fn naive(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(read::<I>(input, Layout::Exact)?.solve())
    }

    fn quick_naive(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let instance = read::<I>(input, Layout::Exact)?;
        let steps = instance.questions() * instance.steps_per_question();
        Ok((steps <= AFFORDABLE_STEPS).then(|| instance.solve()))
    }

    fn spot_check(&self, input: &[u8], answer: &[u8]) -> Result<Option<String>> {
        let instance = read::<I>(input, Layout::Exact)?;
        let (questions, tokens) = (instance.questions(), Vec::from_iter(compare::tokens(answer)));
        let width = if questions == 0 { 0 } else { instance.answer(0).len() };
        if tokens.len() != questions * width {
            return Ok(Some(format!("it has {} numbers, not {}", tokens.len(), questions * width)));
        }
        let sample = AFFORDABLE_STEPS / instance.steps_per_question().max(1);
        let differs = |&question: &usize| {
            let right = instance.answer(question).into_iter().map(|n| n.to_string().into_bytes());
            !right.eq(tokens[question * width..][..width].iter().copied())
        };
        let wrong = Random::new(0).permutation(questions).into_iter().take(sample).find(differs);
        Ok(wrong.map(|question| format!("answer {} differs", question + 1)))
    }

    fn shrink(&self, input: &[u8], fails: Fails<[u8]>) -> Result<()> {
        shrink(read::<I>(input, Layout::Exact)?, &mut |candidate| fails(&candidate.render()));
        Ok(())
    }
}

pub fn solve_in_process(solver: Solver, input: &[u8]) -> Result<Vec<u8>> {
    let solve = || {
        let mut output = Vec::new();
        (solver.solve)(input, Backend::best(), &mut output)?;
        Ok(output)
    };
    std::panic::catch_unwind(solve).unwrap_or_else(|_| Err(anyhow!("panicked")))
}
