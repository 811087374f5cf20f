//! Looks for a first failure: among generated inputs, in a given one, or among the tests.

use super::attempt::{AnswerFrom, Attempt};
use super::inputs::{Inputs, is_leaning};
use super::shortcuts::is_audited;
use super::{Counterexample, Guessing, Passes, Provenance, StressTest};
use crate::Grader;
use anyhow::{Context, Result, anyhow};
use judge_base::events::Task;
use judge_base::{lock, text, workers};
use judge_model::{Drawn, Recipe, Suite, Test, Verdict};

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// By this case the small ones have had their chance, and the large ones get theirs.
pub(super) const CASES_BEFORE_LARGE: u64 = 300;
pub(super) const LARGE_CASES: u64 = 48;
/// The jury may work on a case for this long after the time is up.
pub(super) const GRACE: Duration = Duration::from_millis(700);

#[derive(Clone, Copy)]
pub struct Budget {
    pub cases: Option<u64>,
    pub time: Option<Duration>,
}

struct Search<'a> {
    stress: &'a StressTest<'a>,
    inputs: Inputs<'a>,
    passes: Mutex<&'a mut Passes>,
    task: Task,
    /// When the jury's work on a case is given up.
    cutoff: Option<Instant>,
}

struct Made {
    recipe: Recipe,
    input: Vec<u8>,
    drawn: Option<Drawn>,
}

impl StressTest<'_> {
    /// The first generated case that fails.
    pub fn search(&self, budget: Budget, passes: &mut Passes) -> Result<Option<Counterexample>> {
        if let Guessing::Search(guess) = self.guessing {
            return self.search_by_guess(guess, budget, passes);
        }
        if let Some(spec) = self.plain.problem.generator()?.spec() {
            return self.search_by_spec(spec, budget, passes);
        }
        let task = Task::start("no failure yet", None);
        let (inputs, start) = (self.inputs()?, Instant::now());
        let cutoff = budget.time.map(|time| start + time + GRACE);
        let search = Search { stress: self, inputs, passes: Mutex::new(passes), task, cutoff };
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
        let finding = self.run(
            self.plain,
            Attempt::new(input, &self.plain.problem.loosest_arguments, AnswerFrom::BySize),
        )?;
        if finding.outcome.cause.is_some() {
            return Ok(Some(Counterexample { finding, provenance: Provenance::Given }));
        }
        passes.count(&finding, false);
        Ok(None)
    }

    /// The smallest test that fails.
    pub fn try_tests(&self, suite: &Suite, passes: &mut Passes) -> Result<Option<Counterexample>> {
        let mut tests = Vec::from_iter(&suite.tests);
        tests.sort_by_cached_key(|test| test.stored_bytes());
        let grader = Grader {
            problem: self.plain.problem,
            suite,
            jobs: self.jobs,
            run_all: true,
            cores: None,
        };
        let (task, passes) = (Task::start("tests", Some(tests.len())), Mutex::new(passes));
        let attempt = |test: &Test| -> Result<Option<Counterexample>> {
            let Some(finding) = grader.run(self.plain.contestant, test, &|| false)? else {
                return Ok(None);
            };
            task.advance();
            if finding.outcome.cause.is_some() {
                return Ok(Some(Counterexample {
                    finding,
                    provenance: Provenance::Test(test.name.clone()),
                }));
            }
            lock(&passes).count_test();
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
                && !workers::must_stop()
        };
        let attempt = |step| {
            let (number, started) = (numbers.start + step, Instant::now());
            // The first case is always seen through, so that no search passes on nothing.
            let cutoff = self.cutoff.filter(|_| number > 0);
            match self.try_case(number, is_large, cutoff) {
                Err(_) if workers::must_stop() => None,
                Err(error) if cutoff.is_some_and(|cutoff| Instant::now() >= cutoff) => {
                    // Only a case that took long says something about the jury.
                    if started.elapsed() > 3 * GRACE {
                        lock(&self.passes).unfinished.add(&error);
                    }
                    None
                }
                result => result.transpose(),
            }
        };
        workers::find_first(self.stress.jobs, more, attempt).map(|(_, found)| found).transpose()
    }

    fn try_case(
        &self,
        number: u64,
        is_large: bool,
        cutoff: Option<Instant>,
    ) -> Result<Option<Counterexample>> {
        let (stress, problem) = (self.stress, self.stress.plain.problem);
        let made = workers::until(cutoff, || match is_large {
            true => self.large_input(number),
            false => self
                .valid_input(stress.schedule.recipe(stress.seed, number), is_leaning(number))
                .map(Some),
        });
        let Some(Made { recipe, input, drawn }) = made? else { return Ok(None) };
        // A trusted solver is held to the naive one by its own tests, and is far quicker.
        let is_vouched_for =
            problem.solver.as_ref().is_some_and(|it| it.is_trusted()) && input.len() > 1024;
        let answer_from =
            if is_large || is_vouched_for { AnswerFrom::Solver } else { AnswerFrom::Naive };
        let attempt = Attempt {
            answer_by: cutoff,
            ..Attempt::new(&input, &problem.loosest_arguments, answer_from)
        };
        let attempt =
            |is_audit| stress.confirmed(attempt, is_audit).with_context(|| self.named(&recipe));
        let mut finding = attempt(is_large || is_audited(number))?;
        if finding.outcome.close_call && finding.outcome.verdict() == Verdict::Tle {
            finding = attempt(true)?;
        }
        if finding.outcome.cause.is_some() {
            let provenance = Provenance::Generated { number, is_large, recipe, drawn };
            return Ok(Some(Counterexample { finding, provenance }));
        }
        self.task.advance();
        let mut passes = lock(&self.passes);
        passes.count(&finding, is_large);
        if !problem.generator()?.is_trusted() {
            passes.note_variety(&input);
        }
        passes.note_settings(recipe.settings);
        Ok(None)
    }

    fn named(&self, recipe: &Recipe) -> String {
        let arguments =
            self.stress.plain.problem.generator.iter().flat_map(|it| it.arguments(recipe));
        format!("with the generator's arguments `{}`", Vec::from_iter(arguments).join(" "))
    }

    /// The first of ever smaller recipes to give a valid input.
    fn large_input(&self, number: u64) -> Result<Option<Made>> {
        let mut failure = None;
        for recipe in self.stress.schedule.large_recipes(self.stress.seed, number) {
            match self.valid_input(recipe, false) {
                Ok(made) => return Ok(Some(made)),
                Err(error) if workers::must_stop() => return Err(error),
                Err(error) => failure = Some(error),
            }
        }
        failure.iter().for_each(|cause| lock(&self.passes).large_skipped.add(cause));
        Ok(None)
    }

    fn valid_input(&self, recipe: Recipe, leans: bool) -> Result<Made> {
        let problem = self.stress.plain.problem;
        let (input, drawn) = match leans.then(|| self.inputs.leaning(&recipe)).flatten() {
            Some(drawn) => (drawn.input.clone(), Some(drawn)),
            None => self.inputs.generate(&recipe).with_context(|| self.named(&recipe))?,
        };
        let is_vouched_for = problem.generator()?.is_trusted()
            && problem.validator.as_ref().is_none_or(|it| it.is_trusted());
        if !is_vouched_for {
            let validate = |it| StressTest::validate(it, &input, &problem.loosest_arguments);
            let rejects = |cause| {
                anyhow!(
                    "the validator rejects the generator's input: {cause}{}",
                    text::head(&input, 8)
                )
            };
            let validity = self.stress.quickly(validate, Result::is_ok);
            validity.and_then(|it| it.map_err(rejects)).with_context(|| self.named(&recipe))?;
        }
        Ok(Made { recipe, input, drawn })
    }
}
