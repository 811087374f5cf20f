//! Looks for a first failure: among generated inputs, in a given one, or among the tests.

use super::attempt::AnswerFrom;
use super::inputs::Inputs;
use super::{Counterexample, Provenance, StressTest};
use crate::{Finding, Grader};
use anyhow::{Context, Result, anyhow};
use judge_base::events::Task;
use judge_base::{files, lock, text, workers};
use judge_model::{Origin, Recipe, Settings, Suite, Test, Verdict};
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Variety is judged on this many inputs.
const INPUTS_COMPARED: u64 = 200;
/// By this case the small ones have had their chance, and the large ones get theirs.
const CASES_BEFORE_LARGE: u64 = 300;
const LARGE_CASES: u64 = 48;

#[derive(Clone, Copy)]
pub struct Budget {
    pub cases: Option<u64>,
    pub time: Option<Duration>,
}

/// What has passed so far.
#[derive(Default)]
pub struct Passes {
    pub passed: u64,
    pub large_passed: u64,
    /// The highest setting of each parameter.
    pub reached: Settings,
    any_input: bool,
    any_output: bool,
    compared: u64,
    different: HashSet<String>,
}

impl Passes {
    pub fn warning(&self) -> Option<String> {
        match (self.different.len() as u64, self.compared) {
            (1, 2..) => Some("the generator printed the same input for every seed; it should seed itself from its first argument".to_string()),
            (different, compared) if different > 1 && different * 20 <= compared => {
                Some(format!("the generator printed only {different} different inputs for {compared} seeds"))
            }
            _ => None,
        }
    }

    /// Why the passes show nothing, if they do not.
    pub fn emptiness(&self) -> Option<&'static str> {
        match (self.passed, self.any_input, self.any_output) {
            (0, ..) | (_, true, true) => None,
            (_, false, _) => Some("every input was empty; a generator has to print to stdout"),
            (_, _, false) => Some(
                "nothing was printed on any case; if the programs write a file, name it with --output-file",
            ),
        }
    }

    fn count(&mut self, Finding { case, outcome }: &Finding) {
        let printed = |text: &[u8]| !text.trim_ascii().is_empty();
        self.any_input |= printed(&case.input) || outcome.transcript.is_some();
        self.any_output |= printed(outcome.transcript.as_ref().unwrap_or(&outcome.output));
    }
}

struct Search<'a> {
    stress: &'a StressTest<'a>,
    inputs: Inputs<'a>,
    passes: Mutex<&'a mut Passes>,
    task: Task,
}

impl StressTest<'_> {
    /// The first generated case that fails.
    pub fn search(&self, budget: Budget, passes: &mut Passes) -> Result<Option<Counterexample>> {
        let task = Task::start("no failure yet", None);
        let search =
            Search { stress: self, inputs: self.inputs()?, passes: Mutex::new(passes), task };
        let start = Instant::now();
        let until = |share: f64| budget.time.map(|time| start + time.mul_f64(share));
        let cases = budget.cases.unwrap_or(u64::MAX);
        let mut first = 0;
        if self.has_trusted_solver() && (budget.time.is_some() || cases > CASES_BEFORE_LARGE) {
            if let Some(found) =
                search.among(0..cases.min(CASES_BEFORE_LARGE), false, until(0.4))?
            {
                return Ok(Some(found));
            }
            first = lock(&search.passes).passed;
            if let Some(found) = (first < cases)
                .then(|| search.among(0..LARGE_CASES, true, until(0.9)))
                .transpose()?
                .flatten()
            {
                return Ok(Some(found));
            }
        }
        search.among(first..cases, false, until(1.0))
    }

    /// Tries a valid input of any size.
    pub fn try_given(&self, input: &[u8], passes: &mut Passes) -> Result<Option<Counterexample>> {
        let finding =
            self.attempt(input, &self.problem.loosest_arguments, AnswerFrom::BySize, [None; 2])?;
        if finding.outcome.cause.is_some() {
            return Ok(Some(Counterexample { finding, provenance: Provenance::Given }));
        }
        passes.passed += 1;
        passes.count(&finding);
        Ok(None)
    }

    /// The smallest test that fails.
    pub fn try_tests(&self, suite: &Suite, passes: &mut Passes) -> Result<Option<Counterexample>> {
        let mut tests = Vec::from_iter(&suite.tests);
        tests.sort_by_cached_key(|test| match &test.origin {
            Origin::Files { input, .. } => input.metadata().map_or(0, |file| file.len()),
            Origin::Generated { .. } => u64::MAX,
        });
        let grader = Grader {
            problem: self.problem,
            suite,
            jobs: self.jobs,
            run_all: true,
            shares_the_machine: false,
        };
        let (task, passes) = (Task::start("tests", Some(tests.len())), Mutex::new(passes));
        let attempt = |test: &Test| -> Result<Option<Counterexample>> {
            let Some(finding) = grader.run(self.contestant, test, &|| false)? else {
                return Ok(None);
            };
            task.advance();
            if finding.outcome.cause.is_some() {
                return Ok(Some(Counterexample {
                    finding,
                    provenance: Provenance::Test(test.name.clone()),
                }));
            }
            let mut passes = lock(&passes);
            (passes.passed, passes.any_input, passes.any_output) = (passes.passed + 1, true, true);
            Ok(None)
        };
        let found = workers::find_first(
            self.jobs,
            |it| it < tests.len() as u64,
            |it| attempt(tests[it as usize]).transpose(),
        );
        found.map(|(_, found)| found).transpose()
    }
}

impl Search<'_> {
    fn among(
        &self,
        numbers: Range<u64>,
        is_large: bool,
        deadline: Option<Instant>,
    ) -> Result<Option<Counterexample>> {
        let more = |step| {
            numbers.start + step < numbers.end
                && deadline
                    .is_none_or(|deadline| numbers.start + step == 0 || Instant::now() < deadline)
                && !workers::interrupted()
        };
        let attempt = |step| {
            self.try_case(numbers.start + step, is_large)
                .transpose()
                .filter(|it| it.is_ok() || !workers::interrupted())
        };
        workers::find_first(self.stress.jobs, more, attempt).map(|(_, found)| found).transpose()
    }

    fn try_case(&self, number: u64, is_large: bool) -> Result<Option<Counterexample>> {
        let StressTest { problem, schedule, seed, .. } = self.stress;
        let generator = problem.generator()?;
        let named = |recipe: &Recipe| {
            format!("with the generator's arguments `{}`", generator.arguments(recipe).join(" "))
        };
        let (recipe, (input, drawn)) = if is_large {
            let mut recipes = schedule.large_recipes(*seed, number).into_iter();
            let Some(made) =
                recipes.find_map(|recipe| self.valid_input(&recipe).ok().map(|it| (recipe, it)))
            else {
                return Ok(None);
            };
            made
        } else {
            let recipe = schedule.recipe(*seed, number);
            let made = self.valid_input(&recipe).with_context(|| named(&recipe))?;
            (recipe, made)
        };
        // A compiled-in solver is held to the naive one by its own tests, and is far quicker.
        let is_vouched_for =
            problem.solver.as_ref().is_some_and(|solver| solver.is_trusted()) && input.len() > 1024;
        let answer_from =
            if is_large || is_vouched_for { AnswerFrom::Solver } else { AnswerFrom::Naive };
        let attempt = || {
            self.stress
                .attempt(&input, &problem.loosest_arguments, answer_from, [None; 2])
                .with_context(|| named(&recipe))
        };
        let mut finding = attempt()?;
        if finding.outcome.close_call && finding.outcome.verdict() == Verdict::Tle {
            finding = attempt()?;
        }
        if finding.outcome.cause.is_some() {
            return Ok(Some(Counterexample {
                finding,
                provenance: Provenance::Generated { number, is_large, recipe, drawn },
            }));
        }
        self.task.advance();
        let mut passes = lock(&self.passes);
        *(if is_large { &mut passes.large_passed } else { &mut passes.passed }) += 1;
        passes.count(&finding);
        if !generator.is_trusted() && passes.compared < INPUTS_COMPARED {
            passes.compared += 1;
            passes.different.insert(files::hash([&input]));
        }
        for (name, value) in recipe.settings {
            let reached = passes.reached.entry(name).or_insert(value);
            *reached = value.max(*reached);
        }
        Ok(None)
    }

    fn valid_input(&self, recipe: &Recipe) -> Result<(Vec<u8>, Option<judge_model::Drawn>)> {
        let (problem, made) = (self.stress.problem, self.inputs.generate(recipe)?);
        // The tests hold the built-in generators to the built-in validators.
        let is_vouched_for = |validator: &dyn judge_model::Validator| {
            validator.is_trusted() && problem.generator.as_ref().is_some_and(|it| it.is_trusted())
        };
        if problem.validator.as_deref().is_some_and(|validator| !is_vouched_for(validator)) {
            let rejects = |cause| {
                anyhow!(
                    "the validator rejects the generator's input: {cause}{}",
                    text::head(&made.0, 8)
                )
            };
            self.stress.validate(&made.0, &problem.loosest_arguments)?.map_err(rejects)?;
        }
        Ok(made)
    }
}
