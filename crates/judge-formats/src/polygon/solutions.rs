//! A Polygon package's solutions, and what their tags demand.

use super::Polygon;
use super::xml::Element;
use crate::sources_only::{self, rule};
use anyhow::Result;
use judge_base::text;
use judge_model::Verdict::{Mle, Ole, Re, Tle, Wa};
use judge_model::{Expectation, NamedFiles, Rule, Submission};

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

/// A group's own tag takes the place of the solution's in that group alone. One such as `do-not-run`
/// demands nothing there.
fn rules_of(package: &Polygon, solution: &Element, tag: &str) -> Result<Option<Vec<Rule>>> {
    let testset = package.testset()?.get("name");
    let mut extras = solution.all("extra-tags/extra-tag");
    extras.retain(|it| it.get("testset").is_none_or(|own| Some(own) == testset));
    let of_testset =
        extras.iter().find(|it| it.get("group").is_none()).and_then(|it| it.get("tag"));
    let Some(whole) = rule_of(of_testset.unwrap_or(tag)) else { return Ok(None) };
    let (mut rules, mut except) = (Vec::new(), Vec::new());
    for extra in extras {
        let Some(group) = extra.get("group").map(String::from) else { continue };
        let own = rule_of(extra.need("tag")?);
        if own.as_ref().is_none_or(|own| own.permitted != whole.permitted) {
            except.push(group.clone());
        }
        rules.extend(own.map(|rule| Rule { scope: Some(group), ..rule }));
    }
    rules.insert(0, Rule { except, ..whole });
    Ok(Some(rules))
}

/// The main one, or else an accepted one that can run here.
pub fn reference(package: &Polygon) -> Result<Option<&Element>> {
    for tag in ["main", "accepted"] {
        for solution in package.root.all(ALL).into_iter().filter(|it| it.get("tag") == Some(tag)) {
            let rules = rules_of(package, solution, tag)?.unwrap_or_default();
            let passes_all = tag == "main" || Expectation::Rules(rules).is_to_pass();
            if passes_all && package.source(solution)?.installed_language().is_some() {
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
        let name = super::name_of(solution)?.to_string_lossy().into_owned();
        let Some(rules) = rules_of(package, solution, tag)? else {
            notes.push(text::escape(format!("{name} is not run, as its tag is {tag}").as_bytes()));
            continue;
        };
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
