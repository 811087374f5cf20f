//! Why the input of a finding may be invalid, where a statement or a guess stands behind it.

use super::samples::Samples;
use crate::report::failure::Failure;
use anyhow::Result;
use judge_engine::search::Coverage;
use judge_engine::stress::{Guessed, Guessing, StressTest};

pub fn of(
    stress: &StressTest,
    failure: &Failure,
    coverage: &Coverage,
    samples: &Samples,
) -> Result<Option<String>> {
    let (problem, finding) = (stress.plain.problem, &failure.reduction.finding);
    let missing_rule = coverage.lacks_a_rule().then(|| {
        let crashes = coverage.crashes_within_guess;
        format!("the naive solver could not answer {crashes} such inputs, so a rule is missing")
    });
    if let Some(doubt) = problem.doubt.as_ref().filter(|_| failure.is_new) {
        return Ok(doubt(&finding.case.input).or(missing_rule));
    }
    let Some(guessed) = failure.reduction.guessed.as_ref().filter(|_| problem.validator.is_none())
    else {
        return Ok(None);
    };
    let doubt = of_rules(guessed).or(missing_rule);
    let Guessing::Search { guess, witness, .. } = stress.guessing else { return Ok(doubt) };
    // A sample that fails shows a bug, whatever the guess lacks.
    if doubt.is_some() || guessed.certain.is_some() || !failure.is_new {
        return Ok(doubt);
    }
    let misreading =
        witness.map(|it| stress.misreading(it, &finding.case.input)).transpose()?.flatten();
    let doubt = match () {
        _ if misreading.is_some() => {
            "the naive solver reads all of each sample, and not all of this"
        }
        _ if finding.is_mute() => "nothing is printed here, so the statement may rule the case out",
        _ if guess.has_many_ties() => {
            "the samples tie many values together, so the statement may ask for more"
        }
        _ if samples.tokens == 1 => "the guess rests on one value",
        _ => return Ok(None),
    };
    Ok(Some(doubt.to_string()))
}

fn of_rules(guessed: &Guessed) -> Option<String> {
    let every = if guessed.examples.is_some() { "example" } else { "sample" };
    match &guessed.doubt.shown {
        Some((what, None)) => Some(format!("{what} here, unlike in any {every}")),
        Some((what, Some(rule))) => Some(format!("{what} here, and every {every} keeps `{rule}`")),
        None => {
            (guessed.examples == Some(1)).then(|| "the guess rests on this one input".to_string())
        }
    }
}
