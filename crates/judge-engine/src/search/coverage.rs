//! What a search has got through, and what it had to leave.

use super::{End, Standing, Trial};
use crate::Finding;
use anyhow::{Result, bail, ensure};
use judge_base::text;
use judge_model::{Settings, Trace};
use std::collections::{BTreeMap, HashSet};

/// A generator's variety is judged on this many inputs.
const INPUTS_COMPARED: usize = 200;

/// Why the solution was not run on a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    /// A large case could not be made.
    Unmade,
    /// The validator rejected a drawn input.
    Invalid,
    /// The naive solver crashed on an input that may be invalid, or read past its end.
    Crashed,
    /// It printed nothing for one, though every sample has an answer.
    Mute,
    /// It was too slow for one.
    Slow,
    /// The jury was still at work when the time ran out.
    Unfinished,
}

/// What a case that passed adds.
pub struct Pass {
    pub input: Vec<u8>,
    pub trace: Option<Trace>,
    seconds: f64,
    is_compared: bool,
    reached: Settings,
    tokens: usize,
    has_input: bool,
    has_output: bool,
}

#[derive(Default)]
pub struct Coverage {
    pub passed: u64,
    pub large_passed: u64,
    /// Those of either size that only had to end well, as the naive solver gave no answer.
    pub uncompared: u64,
    /// The highest setting of each parameter, and the highest on a case that was compared.
    pub reached: Settings,
    pub compared: Settings,
    pub most_tokens: usize,
    /// The CPU time that the solution took at most, and on which input.
    pub slowest: Option<(f64, Vec<u8>)>,
    /// Inputs that the naive solver crashed on, though they kept every rule that was guessed or read.
    pub crashes_within_guess: u64,
    /// How many there were of each kind, and the cause of the first.
    skipped: BTreeMap<Skip, (u64, String)>,
    any_input: bool,
    any_output: bool,
    generated: Vec<u64>,
}

impl Pass {
    pub fn of(
        Finding { case, outcome }: Finding,
        is_compared: bool,
        reached: Settings,
        trace: Option<Trace>,
    ) -> Pass {
        let tokens = text::token_count(&case.input);
        let printed = outcome.transcript.as_ref().unwrap_or(&outcome.output);
        let has_input = tokens > 0 || outcome.transcript.is_some();
        let has_output = !printed.trim_ascii().is_empty();
        Pass {
            input: case.input,
            trace,
            seconds: outcome.seconds,
            is_compared,
            reached,
            tokens,
            has_input,
            has_output,
        }
    }
}

fn raise(highest: &mut Settings, settings: &Settings) {
    for (name, &value) in settings {
        if highest.get(name).is_none_or(|&known| value > known) {
            highest.insert(name.clone(), value);
        }
    }
}

impl Coverage {
    pub fn count(&mut self, Trial { turn, hash, standing, end }: &Trial) {
        match end {
            End::Failed(_) => {}
            End::Skipped(skip, cause) => {
                self.skipped.entry(*skip).or_insert_with(|| (0, cause.clone())).0 += 1;
                let is_within = !matches!(standing, Standing::Guessed(it) if !it.broken.is_empty());
                self.crashes_within_guess += u64::from(*skip == Skip::Crashed && is_within);
            }
            End::Passed(pass) => {
                *(if turn.is_large { &mut self.large_passed } else { &mut self.passed }) += 1;
                // A stored test shows something even if its input or its answer is empty.
                let is_stored = matches!(standing, Standing::Stored);
                self.any_input |= pass.has_input || is_stored;
                self.any_output |= pass.has_output || is_stored;
                self.most_tokens = self.most_tokens.max(pass.tokens);
                if self.slowest.as_ref().is_none_or(|it| pass.seconds > it.0) {
                    self.slowest = Some((pass.seconds, pass.input.clone()));
                }
                raise(&mut self.reached, &pass.reached);
                match pass.is_compared {
                    true => raise(&mut self.compared, &pass.reached),
                    false => self.uncompared += 1,
                }
                if matches!(standing, Standing::Vouched) && self.generated.len() < INPUTS_COMPARED {
                    self.generated.push(*hash);
                }
            }
        }
    }

    pub fn skipped(&self, kinds: &[Skip]) -> u64 {
        kinds.iter().filter_map(|kind| self.skipped.get(kind)).map(|(count, _)| count).sum()
    }

    /// The guessed inputs that the naive solver gave no answer to.
    pub fn dropped(&self) -> u64 {
        self.skipped(&[Skip::Crashed, Skip::Mute, Skip::Slow])
    }

    /// Whether the naive solver crashes so often within the guess that it has to lack a rule.
    pub fn lacks_a_rule(&self) -> bool {
        self.crashes_within_guess >= 3 && 10 * self.crashes_within_guess > self.passed
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let warning = |skip, noun, what| {
            let (count, cause) = self.skipped.get(&skip)?;
            Some(format!("{} {what}; the first: {cause}", text::count(*count, noun)))
        };
        let unmade = warning(Skip::Unmade, "large case", "could not be made");
        let unfinished = warning(Skip::Unfinished, "case", "went unanswered");
        [self.lack_of_variety(), unmade, unfinished].into_iter().flatten()
    }

    fn lack_of_variety(&self) -> Option<String> {
        match (HashSet::<_>::from_iter(&self.generated).len(), self.generated.len()) {
            (1, 2..) => Some("the generator printed the same input for every seed; it should seed itself from its first argument".to_string()),
            (different, seeds) if different > 1 && different * 20 <= seeds => {
                Some(format!("the generator printed only {different} different inputs for {seeds} seeds"))
            }
            _ => None,
        }
    }

    /// An error if a search that found no failure shows nothing.
    pub fn require_evidence(&self) -> Result<()> {
        let passed = self.passed + self.large_passed;
        match self.skipped.last_key_value() {
            _ if passed > 0 => {}
            Some((Skip::Invalid, (_, cause))) => {
                bail!("the validator rejects every drawn input; the first: {cause}")
            }
            Some((Skip::Crashed | Skip::Mute | Skip::Slow, (_, cause))) => {
                bail!("the naive solver failed on every drawn input; the first: {cause}")
            }
            Some((Skip::Unmade | Skip::Unfinished, (_, cause))) => {
                bail!("no case was finished: {cause}")
            }
            None => bail!("no case could be made"),
        }
        ensure!(self.uncompared < passed, "the naive solver answered no case in time");
        ensure!(self.any_input, "every input was empty; a generator has to print to stdout");
        ensure!(
            self.any_output,
            "nothing was printed on any case; if the programs write a file, name it with --output-file"
        );
        Ok(())
    }
}
