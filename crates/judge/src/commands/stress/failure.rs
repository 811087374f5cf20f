//! What becomes of a finding: it is shrunk, explained, saved and reported.

use super::replay::{self, Invocation};
use super::samples::Samples;
use super::{doubts, print};
use crate::report::failure::Failure;
use crate::report::stress::{Conclusion, StressReport};
use crate::signals;
use anyhow::{Result, ensure};
use judge_base::{events, files, text, workers};
use judge_engine::search::{Counterexample, Provenance};
use judge_engine::stress::{Builds, StressTest};
use judge_formats::{ProblemSource, test_folder};
use std::path::PathBuf;
use std::time::Duration;

pub fn report(
    mut report: StressReport,
    origin: &dyn ProblemSource,
    stress: &StressTest,
    samples: &Samples,
    found: Counterexample,
    invocation: &Invocation,
) -> Result<()> {
    let options = invocation.options;
    let mut failure = shrink(stress, found, invocation)?;
    // Under `--watch`, the solution that failed is no more.
    ensure!(!workers::interrupted() || signals::received(), "interrupted");
    let folder =
        options.save.clone().unwrap_or_else(|| origin.failures()).components().collect::<PathBuf>();
    failure.doubt = doubts::of(stress, &failure, &report.coverage, samples)?;
    let saved = replay::save(&failure.reduction.finding, failure.doubt.as_deref(), &folder);
    if let (Ok(input), true) = (&saved, stress.is_in_debug) {
        files::create(&input.with_extension(test_folder::UNDEFINED), b"")?;
    }
    let certain = failure.reduction.guessed.as_ref().and_then(|it| it.certain.as_ref());
    let certain = certain.filter(|_| saved.is_ok() && report.guess.is_none());
    failure.also_saved = certain.map(|finding| replay::save(finding, None, &folder)).transpose()?;
    failure.saved = saved.as_ref().ok().cloned();
    failure.replay = saved.is_ok().then(|| invocation.replay(&folder, stress.is_in_debug));
    if let Some(fixtures) = origin.fixtures().filter(|_| options.keep) {
        ensure!(
            failure.doubt.is_none() && !failure.reduction.flaky,
            "a case that is in doubt is not kept; see {}",
            folder.display()
        );
        let kept = test_folder::add(&failure.reduction.finding.case, &fixtures, "stress")?;
        events::note(format!("kept as {}", kept.display()));
    }
    report.interrupted = workers::interrupted();
    report.conclusion = Conclusion::Failed(failure.into());
    print(&report, options)?;
    saved.map(drop)
}

fn shrink(stress: &StressTest, found: Counterexample, invocation: &Invocation) -> Result<Failure> {
    let (large, number) = (if found.turn.is_large { "large " } else { "" }, found.turn.number + 1);
    let (place, cases) = match &found.provenance {
        Provenance::Given => ("the given input".to_string(), 1),
        Provenance::Test(name) => (format!("the test {}", text::escape(name.as_bytes())), 1),
        Provenance::Drawn { .. } | Provenance::Generated { .. } => {
            (format!("{large}case {number} (seed {})", stress.seed), number)
        }
    };
    let generated_by = match &found.provenance {
        Provenance::Generated { recipe, drawn: None }
            if !stress.plain.problem.generator()?.writes_a_file() =>
        {
            Some(invocation.generating(stress, recipe)?)
        }
        _ => None,
    };
    let stored = matches!(found.provenance, Provenance::Test(_) | Provenance::Given)
        .then(|| found.finding.case.input.clone());
    let classic = if let Provenance::Drawn { classic } = found.provenance { classic } else { None };
    let bytes_before = found.finding.case.input.len();
    let tokens_before = text::token_count(&found.finding.case.input);
    let reduction =
        stress.shrink(found, Duration::from_secs_f64(invocation.options.shrink_seconds))?;
    // The finding is worth saving even if its explanation is interrupted.
    let is_debug_at_hand = stress.builds.is_some_and(Builds::has_debug);
    let explained =
        reduction.finding.explain(stress.plain.problem, stress.plain.contestant, is_debug_at_hand);
    let diagnosis = explained.unwrap_or_default();
    Ok(Failure {
        is_new: stored.as_ref() != Some(&reduction.finding.case.input),
        reduction,
        place,
        cases,
        tokens_before,
        bytes_before,
        output_check: stress.plain.problem.output_check.clone(),
        is_undefined: stress.is_in_debug,
        classic,
        doubt: None,
        also_saved: None,
        diagnosis,
        generated_by,
        saved: None,
        replay: None,
    })
}
