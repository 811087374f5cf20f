//! What `check --record` writes: a first suite, missing answers, and the tests' hashes. Of
//! `problem.toml` it changes no other byte.

use super::{FIXTURES, MANIFEST, ProblemFolder, first_suite, suite};
use crate::{Options, test_folder};
use anyhow::{Context, Result, anyhow};
use judge_base::{events, files};
use judge_model::{Origin, Proposer, Suite};
use std::ops::Range;
use std::path::Path;

impl ProblemFolder<'_> {
    pub(super) fn write_what_is_missing(
        &self,
        root: &Path,
        folder: &Path,
        proposer: Proposer,
    ) -> Result<()> {
        let problem = self.roles(&Options::default())?;
        let fixtures = test_folder::fixtures(&root.join(FIXTURES).join(&self.id), false)?;
        let unanswered = fixtures.iter().filter_map(suite::lacking_answer);
        for path in unanswered.filter(|_| !problem.output_check.is_interactive()) {
            let input = files::read_text(Some(path))?;
            let validity = problem.validator()?.validate(&input, &problem.loosest_arguments)?;
            validity.map_err(|cause| {
                anyhow!("{} is invalid, so it gets no answer: {cause}", path.display())
            })?;
            files::create(&path.with_extension("ans"), &problem.solver()?.solve(&input)?)?;
            events::note(format!(
                "wrote {}, from the solver",
                path.with_extension("ans").display()
            ));
        }
        if self.manifest.tests.is_none() && self.manifest.spec.is_some() {
            let inputs = fixtures.iter().map(|test| Ok(test.load(&problem)?.input));
            let inputs = inputs.collect::<Result<Vec<_>>>()?;
            let tests = first_suite::plan(&problem, &self.manifest, &inputs, proposer)?;
            files::edit(&folder.join(MANIFEST), |original| {
                // Another run, or the setter, may have written some meanwhile.
                if toml_edit::Document::parse(without_crs(original))?.contains_key("tests") {
                    return Ok(original.to_string());
                }
                let tests =
                    if original.ends_with(['\n', '\r']) { tests } else { format!("\n{tests}") };
                Ok(original.to_string() + &tests.replace('\n', line_end(original)))
            })?;
            events::note(format!("wrote a suite into {MANIFEST}"));
        }
        Ok(())
    }
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The parser takes no stray CR. A space or an LF in its place keeps every offset.
fn without_crs(text: &str) -> String {
    text.replace("\r\r\n", " \r\n").replace("\r\n", " \n").replace('\r', "\n")
}

/// Nothing is written while some test has none, as it could not be made.
pub fn record_hashes(manifest: &Path, suite: &Suite) -> Result<()> {
    let hashes = suite.tests.iter().filter_map(|test| match &test.origin {
        Origin::Generated { hash, .. } => Some(hash.clone()),
        Origin::Files { .. } | Origin::Made(_) => None,
    });
    let Some(hashes) = hashes.collect::<Option<Vec<_>>>() else { return Ok(()) };
    files::edit(manifest, |original| {
        let plain = without_crs(original);
        let (document, mut text) =
            (toml_edit::Document::parse(plain.as_str())?, original.to_string());
        let mut hashes = hashes.iter().map(String::as_str);
        let tests = (0..).map_while(|index: usize| document.get("tests")?.get(index));
        let edits = Vec::from_iter(tests.map(|test| {
            let count =
                test.get("count").and_then(toml_edit::Item::as_integer).unwrap_or(1) as usize;
            let own = Vec::from_iter(hashes.by_ref().take(count));
            edit(original, test, &own.join(" ")).filter(|_| own.len() == count)
        }));
        for edit in edits.into_iter().rev() {
            let (span, new) = edit.context("problem.toml changed during the check")?;
            text.replace_range(span, &new);
        }
        Ok(text)
    })
}

fn edit(text: &str, test: &toml_edit::Item, hash: &str) -> Option<(Range<usize>, String)> {
    if let Some(old) = test.get("hash") {
        let span = old.span()?;
        return Some((
            span.clone(),
            if old.as_str() == Some(hash) { text[span].to_string() } else { format!("\"{hash}\"") },
        ));
    }
    let values = test.as_table_like()?.iter().filter_map(|(_, item)| item.as_value()?.span());
    let last = values.map(|span| span.end).max()?;
    if test.is_inline_table() {
        return Some((last..last, format!(", hash = \"{hash}\"")));
    }
    let end = last + text[last..].find(['\r', '\n']).unwrap_or(text.len() - last);
    Some((end..end, format!("{}hash = \"{hash}\"", line_end(text))))
}
