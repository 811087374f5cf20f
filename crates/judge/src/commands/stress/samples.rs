//! The samples' part in `judge stress`: guessed from, held to the spec, and tried.

use crate::cli;
use crate::commands::subject::{Subject, tests_under};
use anyhow::{Result, anyhow, bail, ensure};
use judge_base::{events, text};
use judge_engine::search::{Counterexample, Coverage};
use judge_engine::stress::{EachTestAlone, Examples, Hints, StressTest, Witness};
use judge_guess::Guess;
use judge_model::{Case, Entry, Origin, Problem, Suite, Test};
use judge_run::Source;
use std::sync::Arc;

#[derive(Default)]
pub struct Samples {
    /// Those that the search could have drawn. They are tried before it.
    first: Vec<Test>,
    /// The others are tried if it finds nothing, as their failures may not shrink.
    last: Vec<Test>,
    /// How the spec rejects one, if it does.
    misfit: Option<String>,
    /// The likeliest first. There are none if something else makes the inputs.
    pub guesses: Vec<Guess>,
    pub has_empty_answer: bool,
    /// In all that were guessed from.
    pub tokens: usize,
}

/// The stored tests that have an answer, and that `stress` did not save itself.
fn stored(mut tests: Vec<Test>) -> Vec<Test> {
    tests.retain(|it| {
        matches!(it.origin, Origin::Files { .. }) && !it.is_finding && !it.is_unanswered
    });
    tests
}

impl Samples {
    pub fn of(problem: &Problem, options: &cli::Stress) -> Result<Samples> {
        let given =
            options.tests.as_ref().map(|folder| tests_under(folder, problem)).transpose()?;
        let tries_only_tests = options.input.is_some() || (problem.is_package && given.is_none());
        let suite = || given.map_or_else(|| problem.suite(), Ok);
        let Some(generator) = problem.generator.as_ref().filter(|_| !tries_only_tests) else {
            return match tries_only_tests {
                true => Ok(Samples::default()),
                false => Samples::to_guess_from(problem, suite(), options),
            };
        };
        // There need be no tests where something else makes the inputs.
        let tests = stored(suite().map(|suite| suite.tests).unwrap_or_default());
        let mut samples = Samples::default();
        let Some(spec) = generator.spec() else { return Ok(Samples { last: tests, ..samples }) };
        let written = spec.without_added_rules()?;
        // A reading admits every sample, until the user's rules narrow it.
        let is_read = problem.doubt.is_some();
        for test in tests {
            let input = written.tidy(test.load(problem)?.input);
            if let (Err(invalid), None) = (written.check(&input), &samples.misfit)
                && !is_read
            {
                let name = text::escape(test.name.as_bytes());
                samples.misfit = Some(format!("the spec rejects the test {name}: {invalid}"));
            }
            if spec.admits(&input) { &mut samples.first } else { &mut samples.last }.push(test);
        }
        Ok(samples)
    }

    fn to_guess_from(
        problem: &Problem,
        suite: Result<Suite>,
        options: &cli::Stress,
    ) -> Result<Samples> {
        const WAYS: &str = "put the statement, an input.spec or a gen.py beside the solution, or give --generator or --input";
        ensure!(!options.no_guess, "this needs a generator: {WAYS}");
        let lacking = |cause| {
            anyhow!("this needs a generator: {WAYS}\nor else samples to guess from, but {cause:#}")
        };
        let mut tests = suite.map_err(lacking)?.tests;
        for test in tests.iter().filter(|test| test.is_unanswered) {
            events::note(format!("{} has no answer, so it is not taken for a sample", test.name));
        }
        tests.retain(|test| !test.is_finding && !test.is_unanswered);
        let rules = cli::joined(&options.rules);
        let guesses = Examples::of_tests(problem, &tests)?.guesses(rules.as_deref(), usize::MAX)?;
        let count = text::count(tests.len() as u64, "sample");
        events::note(format!("guessing what an input is from {count}"));
        let mut samples = Samples { first: tests, guesses, ..Samples::default() };
        for test in &samples.first {
            let case = test.load(problem)?;
            samples.has_empty_answer |= case.answer().trim_ascii().is_empty();
            samples.tokens += text::token_count(&case.input);
        }
        Ok(samples)
    }

    fn cases(&self, problem: &Problem) -> Result<Vec<Case>> {
        self.first.iter().map(|it| it.load(problem)).collect()
    }

    pub fn hints(&self, Subject { problem, source, .. }: &Subject) -> Result<Hints> {
        let samples = self.cases(problem)?.into_iter().map(|it| problem.tidy(it.input));
        Ok(Hints {
            constants: source.as_ref().map(Source::constants).unwrap_or_default(),
            words: source.as_ref().map(Source::words).unwrap_or_default(),
            samples: samples.collect::<Result<_>>()?,
        })
    }

    /// Returns whether the solution on each test alone has become the naive solver, for want of one.
    pub fn let_tests_answer_alone(&self, subject: &mut Subject) -> Result<bool> {
        let problem = &subject.problem;
        let draws_from_a_spec = problem.generator.as_ref().is_some_and(|it| it.spec().is_some());
        if problem.naive.is_some() || problem.solver.is_some() || !draws_from_a_spec {
            return Ok(false);
        }
        let Entry::Ready { contestant, .. } = subject.enter()? else { return Ok(false) };
        let alone = EachTestAlone::of(contestant, problem, &self.cases(problem)?)?;
        subject.problem.naive = alone.map(|it| Arc::new(it) as _);
        Ok(subject.problem.naive.is_some())
    }

    /// Only a guess needs one.
    pub fn witness(&self, stress: &StressTest) -> Result<Option<Witness>> {
        let is_needed = !self.guesses.is_empty() && stress.plain.problem.validator.is_none();
        if is_needed { stress.witness(&self.first) } else { Ok(None) }
    }

    pub fn try_first(&self, stress: &StressTest) -> Result<Option<Counterexample>> {
        stress.hold_naive_to(&self.first)?;
        stress.try_tests(&self.first, &mut Coverage::default())
    }

    /// For a search that found nothing.
    pub fn try_last(&self, stress: &StressTest) -> Result<Option<Counterexample>> {
        let found = stress.try_tests(&self.last, &mut Coverage::default())?;
        // A test that both programs fail may belong to another problem.
        match found.as_ref().map(|_| stress.hold_naive_to(&self.last)) {
            Some(Ok(())) => return Ok(found),
            Some(Err(error)) => events::warn(format!("{error:#}")),
            None => {}
        }
        if let Some(misfit) = &self.misfit {
            bail!(
                "{misfit}\ncorrect the spec, or the test; to search among fewer inputs, use --where"
            );
        }
        Ok(None)
    }
}
