//! A package's submissions, and what their folders and `submissions.yaml` demand of them.

use super::settings::Version;
use super::{Package, programs};
use crate::sources_only::skipped_if_unavailable;
use crate::yaml::Node;
use anyhow::Result;
use judge_base::events;
use judge_model::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use judge_model::*;
use judge_run::{Source, Unavailable, languages, roles};
use std::path::Path;
use std::sync::Arc;

/// The format has no verdicts for memory and output.
const RTE: [Verdict; 3] = [Re, Mle, Ole];
const RULE_KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
/// Under this many, a precompiled header would cost more than it saves.
const WORTH_A_HEADER: usize = 4;

pub fn read(package: &Arc<Package>) -> Result<Vec<Submission>> {
    let root = package.folder.join("submissions");
    let demands =
        Node::read(&root.join("submissions.yaml"), &package.settings.constants)?.entries();
    // Older tools look only at the verdict of the whole, and packages of their time rely on that.
    let is_strict = package.settings.version == Version::Stable || !demands.is_empty();
    let mut paths = Vec::new();
    for folder in super::entries(&root)?.iter().filter(|it| it.is_dir()) {
        paths.extend(programs::programs_in(folder)?);
    }
    let has_header = |path: &&std::path::PathBuf| {
        std::fs::read_to_string(path).is_ok_and(|it| it.contains("bits/stdc++.h"))
    };
    let rebuilt = paths.iter().filter(has_header).count() >= WORTH_A_HEADER;

    let mut submissions = Vec::new();
    for path in paths {
        let name = path.strip_prefix(&root)?.to_string_lossy().into_owned();
        let folder = name.split('/').next().unwrap_or_default();
        let mut matching = Vec::from_iter(
            demands.iter().filter(|(pattern, _)| matches_or_lies_under(pattern, &name)),
        );
        // The longest pattern is the most specific, and its settings win.
        matching.sort_by_key(|(pattern, _)| (std::cmp::Reverse(pattern.len()), pattern));
        let mut of_folder = folder_rule(folder, is_strict);
        let mut rules = Vec::new();
        for (pattern, node) in &matching {
            // A folder's own name changes its rule. Any other pattern adds one.
            let base = of_folder.take_if(|_| pattern.trim_end_matches('/') == folder);
            rules.push(rule(node, base.unwrap_or_default())?);
            for (scope, node) in
                node.entries().into_iter().filter(|(key, _)| !RULE_KEYS.contains(&key.as_str()))
            {
                rules.push(rule(&node, Rule { scope: Some(scope), ..Rule::default() })?);
            }
        }
        rules.splice(0..0, of_folder);
        if rules.is_empty() {
            events::warn(format!(
                "{} is in a folder that the format does not know, and is left out",
                path.display()
            ));
            continue;
        }
        let setting = |key| matching.iter().find_map(|(_, node)| node.get(key).text());
        let source = Source { entry: setting("entrypoint"), rebuilt, ..path.clone().into() };
        let (package, code) = (package.clone(), setting("language"));
        let enter = Box::new(move |limits| {
            skipped_if_unavailable(enter(&package, source.clone(), code.as_deref(), limits))
        });
        submissions.push(Submission {
            name,
            slowness: programs::slowness(&path),
            path,
            flags: Vec::new(),
            expectation: Expectation::Rules(rules),
            enter,
        });
    }
    submissions.sort_by_key(|submission| !submission.expectation.is_to_pass());
    Ok(submissions)
}

fn enter(
    package: &Package,
    mut source: Source,
    code: Option<&str>,
    limits: Limits,
) -> Result<Entry> {
    let unknown =
        |path: &Path| Unavailable(format!("{} is in no language that judge knows", path.display()));
    if let Some(code) = code {
        let language =
            languages::LANGUAGES.into_iter().find(|it| it.code == code.trim_end_matches("numpy"));
        source.language = Some(language.ok_or_else(|| unknown(&source.path))?);
    }
    source.parts()?.ok_or_else(|| unknown(&source.path))?;
    let mut source = programs::staged(package, source, true)?;
    if source.parts()?.is_some_and(|(language, _)| *language == languages::PYTHON)
        && code != Some("python3numpy")
    {
        source.compiler = programs::preferred_python();
    }
    roles::enter(&source, limits, &NamedFiles::default())
}

fn folder_rule(folder: &str, is_strict: bool) -> Option<Rule> {
    let failures = match folder {
        "accepted" => {
            return Some(Rule {
                permitted: Some(vec![Ac]),
                bounds_the_time_limit: true,
                ..Rule::default()
            });
        }
        "partially_accepted" => {
            return Some(Rule {
                overall: Some(vec![Ac]),
                short_of_the_best: true,
                ..Rule::default()
            });
        }
        "rejected" => {
            return Some(Rule {
                required: Some([&[Wa, Tle][..], &RTE].concat()),
                ..Rule::default()
            });
        }
        "wrong_answer" => vec![Wa],
        "time_limit_exceeded" => vec![Tle],
        "run_time_error" => RTE.to_vec(),
        "brute_force" => [&[Tle][..], &RTE].concat(),
        _ => return None,
    };
    Some(match is_strict {
        true => Rule {
            permitted: Some([&[Ac][..], &failures].concat()),
            bounds_the_time_limit: !failures.contains(&Tle),
            is_clearly_slow: failures == [Tle],
            required: Some(failures),
            ..Rule::default()
        },
        false => Rule { overall: Some(failures), ..Rule::default() },
    })
}

fn rule(node: &Node, base: Rule) -> Result<Rule> {
    let verdicts = |key| -> Result<Option<Vec<Verdict>>> {
        let node = node.get(key);
        let named = node.words()?.into_iter().map(|word| match word.as_str() {
            "AC" => Ok(vec![Ac]),
            "WA" => Ok(vec![Wa]),
            "TLE" => Ok(vec![Tle]),
            "RTE" => Ok(RTE.to_vec()),
            _ => Err(node.fault("a list of AC, WA, TLE and RTE")),
        });
        Ok(Some(named.collect::<Result<Vec<_>>>()?.concat()).filter(|_| !node.is_absent()))
    };
    let ends =
        node.get("score").words()?.iter().map(|end| end.parse()).collect::<Result<Vec<f64>, _>>();
    let score = match ends.as_deref() {
        Ok([]) => None,
        Ok(&[only]) => Some(only - 1e-6..=only + 1e-6),
        Ok(&[lowest, highest]) => Some(lowest..=highest),
        _ => return Err(node.get("score").fault("one number or two")),
    };
    let permitted = verdicts("permitted")?.or(base.permitted);
    let (required, message) = (verdicts("required")?.or(base.required), node.get("message").text());
    let (bounds_the_time_limit, is_clearly_slow) =
        match node.get("use_for_time_limit").text().map(|it| it.to_lowercase()).as_deref() {
            Some("lower") => (true, false),
            Some("upper") => (false, true),
            Some("false") => (false, false),
            _ => (
                permitted.as_ref().is_some_and(|permitted| !permitted.contains(&Tle)),
                required.as_deref() == Some(&[Tle]),
            ),
        };
    Ok(Rule { permitted, required, score, message, bounds_the_time_limit, is_clearly_slow, ..base })
}
