//! The inputs that a spec is guessed from.

use super::{Counterexample, StressTest};
use anyhow::{Result, anyhow, ensure};
use judge_base::{text, workers};
use judge_guess::{Guess, NoFit};
use judge_model::{Conditions, Origin, Problem, Suite};
use std::time::{Duration, Instant};

/// Of tests, the smallest are read up to this size in all.
const MOST_BYTES: usize = 256 << 20;
/// A generator is asked for this many inputs, within this time.
const MOST_GENERATED: u64 = 60;
const GENERATING_TIME: Duration = Duration::from_secs(2);

const NAIVE_SAMPLE_SECONDS: f64 = 1.0;

/// Each with what messages call it.
#[derive(Default)]
pub struct Examples(Vec<(String, Vec<u8>)>);

impl Examples {
    pub fn of_tests(problem: &Problem, suite: &Suite) -> Result<Examples> {
        let mut tests = Vec::from_iter(suite.tests.iter().filter(|test| !test.is_finding));
        tests.sort_by_cached_key(|test| test.stored_bytes());
        let (mut examples, mut bytes) = (Examples::default(), 0);
        for test in tests {
            let input = match &test.origin {
                Origin::Files { input, .. } => judge_base::files::read_text(Some(input))?,
                Origin::Generated { .. } => test.load(problem)?.input,
            };
            bytes += input.len();
            examples.add(format!("the test {}", test.name), input);
            if bytes > MOST_BYTES {
                break;
            }
        }
        Ok(examples)
    }

    pub(super) fn add(&mut self, name: String, input: Vec<u8>) {
        if self.0.iter().all(|(_, known)| *known != input) {
            self.0.push((name, input));
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `rules` are the user's, to add to it.
    pub fn guess(&self, rules: Option<&str>) -> Result<Guess> {
        ensure!(!self.is_empty(), "there is no test to guess from");
        let guess = Guess::of(&Vec::from_iter(self.0.iter().map(|(_, input)| &input[..]))).map_err(|NoFit { example, line, start }| {
            let shown = text::lines(self.0[example].1.trim_ascii_start()).nth(line - 1).map(|it| format!(" (\"{}\")", text::excerpt(it, 24)));
            let start = if start.is_empty() { "n\na[n]\n" } else { &start };
            anyhow!(
                "no layout fits {} from line {line} on{}\nfinish this as input.spec, with a bound for each name:{}",
                self.0[example].0, shown.unwrap_or_default(), text::head(start.as_bytes(), 12)
            )
        })?;
        Ok(match rules {
            Some(rules) => guess.with_rules("--where", rules)?,
            None => guess,
        })
    }
}

impl StressTest<'_> {
    /// A guess rests on the naive solver's word, so that has to be right where the answer is known.
    pub fn hold_naive_to(&self, samples: &Suite) -> Result<()> {
        let problem = self.plain.problem;
        let Some(naive) = problem.naive.as_ref().filter(|_| !problem.output_check.is_interactive())
        else {
            return Ok(());
        };
        let contestant = naive.enter(judge_model::Limits {
            seconds: NAIVE_SAMPLE_SECONDS,
            overtime: 1.0,
            ..problem.limits
        })?;
        let answered = workers::map(self.jobs, &samples.tests, |_, test| {
            let outcome = problem.output_check.attempt(
                &*contestant,
                &test.load(problem)?,
                Conditions::default(),
            )?;
            // A brute force is not meant for the large sample.
            match outcome.cause.filter(|cause| {
                !matches!(cause.verdict(), judge_model::Verdict::Tle | judge_model::Verdict::Mle)
            }) {
                Some(cause) => Err(anyhow!(
                    "the naive solver {} fails the test {}: {cause}{}",
                    naive.name(),
                    test.name,
                    text::stderr_tail(&outcome.stderr)
                )),
                None => Ok(()),
            }
        });
        answered.map(drop)
    }

    /// The generator's inputs, or else the tests; and in any case those that are known to fail.
    pub(super) fn examples(&self, found: &Counterexample, shrunk: &[u8]) -> Examples {
        let problem = self.plain.problem;
        let mut examples = match problem.generator {
            Some(_) => Examples::default(),
            // Tests that cannot be found or read leave the finding as the only example.
            None => problem
                .suite()
                .and_then(|suite| Examples::of_tests(problem, &suite))
                .unwrap_or_default(),
        };
        let start = Instant::now();
        for case in (0..MOST_GENERATED)
            .take_while(|_| problem.generator.is_some() && start.elapsed() < GENERATING_TIME)
        {
            // Seeds that are far apart, as near ones start testlib on almost the same numbers.
            let recipe = self.schedule.recipe(self.seed, case * 7919 + 100);
            self.generate(&recipe).into_iter().for_each(|input| {
                examples.add(format!("the input for seed {}", recipe.seed), input)
            });
        }
        examples.add("the failing input".to_string(), found.finding.case.input.clone());
        examples.add("the shrunk input".to_string(), shrunk.to_vec());
        examples
    }
}
