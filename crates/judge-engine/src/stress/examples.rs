//! The inputs that a spec is guessed from.

use super::attempt::{AnswerFrom, Attempt};
use super::{StressTest, Witness};
use crate::search::Counterexample;
use anyhow::{Result, anyhow, bail, ensure};
use judge_base::{text, workers};
use judge_guess::{Guess, NoFit};
use judge_model::{Cause, Conditions, Limits, Origin, Problem, Test, Verdict};
use judge_spec::Sizes;
use std::time::{Duration, Instant};

/// Of tests, the smallest are read up to this size in all.
const MOST_BYTES: usize = 256 << 20;
/// A generator is asked for this many inputs, within this time.
const MOST_GENERATED: u64 = 60;
const GENERATING_TIME: Duration = Duration::from_secs(2);

const NAIVE_SAMPLE_SECONDS: f64 = 1.0;
/// Where several layouts fit, each is tried on this many inputs, for this long each.
const TRIALS: u64 = 6;
const TRIAL_TIME: Duration = Duration::from_millis(500);

/// Each with what messages call it.
#[derive(Default)]
pub struct Examples(Vec<(String, Vec<u8>)>);

impl Examples {
    pub fn of_tests(problem: &Problem, tests: &[Test]) -> Result<Examples> {
        let mut tests = Vec::from_iter(tests.iter().filter(|test| !test.is_finding));
        tests.sort_by_cached_key(|test| test.stored_bytes());
        let (mut examples, mut bytes) = (Examples::default(), 0);
        for test in tests {
            let input = match &test.origin {
                Origin::Files { input, .. } => judge_base::files::read_text(Some(input))?,
                Origin::Generated { .. } | Origin::Made(_) => test.load(problem)?.input,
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

    /// Up to `most`, the likeliest first. `rules` are the user's, to add to each.
    pub fn guesses(&self, rules: Option<&str>, most: usize) -> Result<Vec<Guess>> {
        ensure!(!self.is_empty(), "there is no test to guess from");
        let inputs = Vec::from_iter(self.0.iter().map(|(_, input)| &input[..]));
        // The user's rules name what the likeliest layout names.
        let most = if rules.is_some() { 1 } else { most };
        let guesses = Guess::best(&inputs, most);
        judge_base::workers::check_interrupt()?;
        let guesses = guesses.map_err(|no_fit| self.explain(no_fit))?;
        let Some(rules) = rules else { return Ok(guesses) };
        guesses.into_iter().map(|guess| Ok(guess.with_rules("--where", rules)?)).collect()
    }

    pub fn guess(&self, rules: Option<&str>) -> Result<Guess> {
        Ok(self.guesses(rules, 1)?.remove(0))
    }

    fn explain(&self, NoFit { example, line, start }: NoFit) -> anyhow::Error {
        let (name, input) = &self.0[example];
        let shown = text::lines(input.trim_ascii_start()).nth(line - 1);
        let shown = shown.map(|it| format!(" (\"{}\")", text::excerpt(it, 24))).unwrap_or_default();
        let start = text::head(if start.is_empty() { "n\na[n]\n" } else { &start }.as_bytes(), 12);
        anyhow!(
            "no layout fits {name} from line {line} on{shown}\n\
             finish this as input.spec, with a bound for each name:{start}"
        )
    }
}

impl StressTest<'_> {
    /// The first of several guesses whose inputs the programs can read. A witness tells that, and
    /// without one, a wrong layout at least tends to crash them.
    pub fn most_readable<'g>(
        &self,
        guesses: &'g [Guess],
        witness: Option<&Witness>,
    ) -> Result<&'g Guess> {
        let (mut best, seeds) = ((&guesses[0], usize::MAX), Vec::from_iter(0..TRIALS));
        for guess in guesses.iter().filter(|_| guesses.len() > 1) {
            let misfits = workers::map(self.jobs, &seeds, |_, &seed| {
                let mut style = self.style(Sizes::About(4 + 6 * seed));
                style.largest_value = Some(12);
                let Ok(input) = guess.tight.draw(&style, seed) else { return Ok(true) };
                if let Some(witness) = witness {
                    return Ok(self.misreading(witness, &input)?.is_some());
                }
                let attempt = Attempt {
                    answer_by: Some(Instant::now() + TRIAL_TIME),
                    patience: Some(TRIAL_TIME),
                    ..Attempt::new(&input, &self.plain.problem.loosest_arguments, AnswerFrom::Naive)
                };
                let tried = self.run(self.fastest(), attempt);
                workers::check_interrupt()?;
                Ok(tried.map_or(true, |it| it.outcome.verdict() == Verdict::Re))
            })?;
            let misfits = misfits.into_iter().filter(|&it| it).count();
            // A less likely layout has to do clearly better.
            if 2 * misfits < best.1 {
                best = (guess, misfits);
            }
            if best.1 <= 1 {
                break;
            }
        }
        Ok(best.0)
    }

    /// A search rests on the naive solver's word, so that has to be right where the answer is known.
    pub fn hold_naive_to(&self, samples: &[Test]) -> Result<()> {
        let problem = self.plain.problem;
        let has_work = !samples.is_empty() && !problem.output_check.is_interactive();
        let Some(naive) = problem.naive.as_ref().filter(|it| has_work && !it.is_trusted()) else {
            return Ok(());
        };
        let limits = Limits { seconds: NAIVE_SAMPLE_SECONDS, overtime: 1.0, ..problem.limits };
        let contestant = naive.enter(limits)?;
        let answered = workers::map(self.jobs, samples, |_, test| {
            let case = test.load(problem)?;
            let outcome =
                problem.output_check.attempt(&*contestant, &case, Conditions::default())?;
            // A brute force is not meant for the large sample.
            let is_wrong = |it: &Cause| !matches!(it.verdict(), Verdict::Tle | Verdict::Mle);
            let Some(cause) = outcome.cause.filter(is_wrong) else { return Ok(()) };
            let (name, said) = (naive.name(), text::stderr_tail(&outcome.stderr));
            let hint = match cause {
                Cause::Differs { .. } => {
                    "\nif several answers are right, give a --checker, or else --any-answer"
                }
                _ => "",
            };
            bail!("the naive solver {name} fails the test {}: {cause}{said}{hint}", test.name)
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
                .and_then(|suite| Examples::of_tests(problem, &suite.tests))
                .unwrap_or_default(),
        };
        let start = Instant::now();
        for case in (0..MOST_GENERATED)
            .take_while(|_| problem.generator.is_some() && start.elapsed() < GENERATING_TIME)
        {
            // Seeds that are far apart, as near ones start testlib on almost the same numbers.
            let recipe = self.schedule().recipe(self.seed, case * 7919 + 100);
            self.generate(&recipe).into_iter().for_each(|input| {
                examples.add(format!("the input for seed {}", recipe.seed), input)
            });
        }
        examples.add("the failing input".to_string(), found.finding.case.input.clone());
        examples.add("the shrunk input".to_string(), shrunk.to_vec());
        examples
    }
}
