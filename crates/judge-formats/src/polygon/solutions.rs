//! A Polygon package's solutions, and what their tags demand.

use super::Polygon;
use super::xml::Element;
use crate::sources_only::{self, rule};
use anyhow::Result;
use judge_base::text;
use judge_model::Verdict::{Mle, Ole, Re, Tle, Wa};
use judge_model::{NamedFiles, Rule, Submission};

const ALL: &str = "assets/solutions/solution";

/// `None` for a solution that is not to be run, or whose tag is unknown.
fn rule_of(tag: &str) -> Option<Rule> {
    let failures = match tag {
        "main" | "accepted" => &[][..],
        "wrong-answer" | "presentation-error" => &[Wa],
        "time-limit-exceeded" => &[Tle],
        "memory-limit-exceeded" => &[Mle],
        "runtime-error" => &[Re],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[Tle, Mle],
        "time-limit-exceeded-or-accepted" => return Some(rule(&[Tle], &[])),
        "rejected" => &[Wa, Tle, Mle, Ole, Re],
        _ => return None,
    };
    Some(rule(failures, failures))
}

/// The main one, or else an accepted one that can run here.
pub fn reference(package: &Polygon) -> Result<Option<&Element>> {
    for tag in ["main", "accepted"] {
        for solution in package.root.all(ALL).into_iter().filter(|it| it.get("tag") == Some(tag)) {
            if package.source(solution)?.installed_language().is_some() {
                return Ok(Some(solution));
            }
        }
    }
    Ok(None)
}

pub fn read(
    package: &Polygon,
    files: &NamedFiles,
    notes: &mut Vec<String>,
) -> Result<Vec<Submission>> {
    let mut submissions = Vec::new();
    for solution in package.root.all(ALL) {
        let (source, tag) = (package.source(solution)?, solution.need("tag")?);
        let name = source
            .path
            .strip_prefix(&package.folder)
            .unwrap_or(&source.path)
            .to_string_lossy()
            .into_owned();
        let Some(mut whole) = rule_of(tag) else {
            notes.push(text::escape(format!("{name} is not run, as its tag is {tag}").as_bytes()));
            continue;
        };
        let of_group = |extra: &Element| {
            Some(Rule {
                scope: Some(extra.get("group")?.to_string()),
                ..rule_of(extra.get("tag")?)?
            })
        };
        let mut rules =
            Vec::from_iter(solution.all("extra-tags/extra-tag").into_iter().filter_map(of_group));
        // A group's own tag takes the place of the whole's there.
        for permitted in whole.permitted.iter_mut() {
            let more = rules.iter().flat_map(|it| it.permitted.iter().flatten());
            more.for_each(|verdict| {
                permitted.extend((!permitted.contains(verdict)).then_some(*verdict))
            });
        }
        rules.insert(0, whole);
        let supposes_pypy = solution
            .first("source")
            .and_then(|it| it.get("type"))
            .is_some_and(|it| it.contains("pypy"));
        let slowness = crate::package::slowness(&source.path).filter(|_| supposes_pypy);
        submissions.push(Submission {
            slowness,
            ..sources_only::submission(name, source, rules, files.clone())
        });
    }
    submissions.sort_by_key(|it| !it.expectation.is_to_pass());
    Ok(submissions)
}
