//! What a search counts as a failure, and how much doubt each has.

use crate::Finding;
use crate::search::{Coverage, Input, Standing};
use judge_model::{Doubter, Verdict};

/// It ranks a failure behind every wrong answer, as the odds of an input go up to 1.
const LIKELY_INVALID: f64 = 1.0;
const MOST_HANDY_BYTES: usize = 1000;

/// Where no validator has spoken, a failure on a guessed input is in doubt as far as the input is.
pub fn any_failure(input: &Input, finding: &Finding, coverage: &Coverage) -> Option<f64> {
    let verdict = finding.outcome.cause.as_ref()?.verdict();
    let Standing::Guessed(stray) = &input.standing else { return Some(0.0) };
    // Right solutions crash, hang or say nothing on invalid inputs, far more often than wrong ones
    // do just outside the samples. The exceptions are the corners that people forget.
    let gives_up = verdict != Verdict::Wa || finding.is_mute();
    let is_suspect = coverage.lacks_a_rule() || !stray.is_corner;
    Some(stray.odds + if gives_up && is_suspect { LIKELY_INVALID } else { 0.0 })
}

/// For inputs drawn from a statement. Where those are in doubt, a wrong answer is the surest failure.
pub fn any_read_failure(doubt: &Doubter, finding: &Finding, coverage: &Coverage) -> Option<f64> {
    let gives_up = finding.outcome.cause.as_ref()?.verdict() != Verdict::Wa || finding.is_mute();
    let is_suspect = coverage.lacks_a_rule() || doubt(&finding.case.input).is_some();
    Some(if gives_up && is_suspect { LIKELY_INVALID } else { 0.0 })
}

/// For inputs that a validator has accepted.
pub fn any_valid_failure(_: &Input, finding: &Finding, _: &Coverage) -> Option<f64> {
    finding.outcome.cause.as_ref().map(|_| 0.0)
}

/// For a new test, which a solution that is only just too slow would pass on another day.
pub fn steady_failure(input: &Input, finding: &Finding, coverage: &Coverage) -> Option<f64> {
    any_valid_failure(input, finding, coverage).filter(|_| !finding.is_barely_too_slow())
}

/// A timeout that takes a long input is reported only if the small cases show nothing, as one of those
/// is far easier to learn from.
pub fn small_first(doubt: f64, finding: &Finding) -> f64 {
    let is_unwieldy =
        finding.outcome.verdict() == Verdict::Tle && finding.case.input.len() > MOST_HANDY_BYTES;
    if is_unwieldy { doubt + f64::EPSILON } else { doubt }
}
