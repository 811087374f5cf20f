//! What cargo-compete saves for a binary of a Cargo package, in `testcases/NAME.yml`.

use super::stem;
use crate::yaml::{Constants, Node};
use crate::{Options, test_folder};
use anyhow::{Context, Result, bail};
use judge_base::{cache, events, files, text};
use judge_model::{Test, check_seconds, check_tolerance};
use judge_run::languages;
use std::path::{Path, PathBuf};

/// That of `a.rs` or `a/main.rs`. Another try at the problem, such as `a_dp.rs`, takes it too.
pub fn find(solution: &Path) -> Option<PathBuf> {
    languages::of(solution).filter(|it| **it == languages::RUST)?;
    let name = if stem(solution) == "main" { stem(solution.parent()?) } else { stem(solution) };
    let suites = files::entries(&judge_run::package_folder(solution)?.join("testcases")).ok()?;
    let is_its = |path: &PathBuf| {
        let rest = name.strip_prefix(&stem(path));
        path.extension().is_some_and(|it| it == "yml")
            && rest.is_some_and(|it| it.is_empty() || it.starts_with(['_', '-']))
    };
    suites.into_iter().filter(is_its).max_by_key(|it| stem(it).len())
}

fn items(list: Node) -> Result<Vec<Node>> {
    match list.value.as_array() {
        Some(items) => Ok(items.iter().map(|it| list.holding(it.clone())).collect()),
        None if list.is_absent() => Ok(Vec::new()),
        None => Err(list.fault("a list")),
    }
}

/// Its limit and its way to compare, for whatever `options` leave open.
pub fn settle(path: &Path, options: Options) -> Result<Options> {
    events::note(format!("taking {}", text::path(path)));
    let suite = Node::read(path, &Constants::new())?;
    let (limit, comparison) = (suite.get("timelimit"), suite.get("match"));
    let time_limit = limit.text().map(|text| {
        let seconds = humantime::parse_duration(&text).ok().map(|it| it.as_secs_f64());
        seconds
            .filter(|&it| check_seconds(it).is_ok())
            .ok_or_else(|| limit.fault("a time such as 2s or 2s 500ms"))
    });
    let float = comparison.get("Float");
    let errors = [float.get("absolute_error").number()?, float.get("relative_error").number()?];
    let tolerance = errors.into_iter().flatten().reduce(f64::min);
    tolerance.map(check_tolerance).transpose().with_context(|| text::path(path))?;
    let is_decided =
        options.checker.is_some() || options.tolerance.is_some() || options.any_answer.is_some();
    if !is_decided && !comparison.get("Checker").is_absent() {
        bail!(
            "{} has a checker for cargo-compete, which judge cannot call; give --checker or --any-answer",
            text::path(path)
        );
    }
    if !is_decided && !float.is_absent() && tolerance.is_none() {
        bail!("{} has real numbers and no error for them; give --tolerance", text::path(path));
    }
    let interactive = (suite.get("type").text().as_deref() == Some("Interactive")).then_some(true);
    Ok(options.or(Options {
        time_limit: time_limit.transpose()?,
        tolerance,
        interactive,
        ..Options::default()
    }))
}

/// Its own cases, and those in the folders that it names.
pub fn tests(path: &Path, needs_answers: bool) -> Result<Vec<Test>> {
    let (suite, shown) = (Node::read(path, &Constants::new())?, text::path(path));
    let mut tests = Vec::new();
    for (case, number) in items(suite.get("cases"))?.into_iter().zip(1..) {
        let name = case.get("name").text().unwrap_or(number.to_string());
        if ["timelimit", "match"].iter().any(|key| !case.get(key).is_absent()) {
            events::warn(format!(
                "in {shown}, case {number} is judged as the others are, not by its own keys"
            ));
        }
        let input = case.get("in").text().ok_or_else(|| case.get("in").fault("a text"))?;
        let answer = case.get("out").text().map(|it| (PathBuf::from("case.ans"), it));
        let folder =
            cache::unpack(&Vec::from_iter([("case.in".into(), input)].into_iter().chain(answer)))?;
        tests.extend(
            test_folder::find(&folder, needs_answers)?
                .into_iter()
                .map(|it| Test { name: name.clone(), ..it }),
        );
    }
    for more in items(suite.get("extend"))? {
        match more.get("path").text().map(|it| files::folder_of(path).join(it)) {
            Some(folder) if folder.is_dir() => {
                tests.extend(test_folder::find(&folder, needs_answers)?)
            }
            // cargo-compete names a folder for the user's own tests, and does not make it.
            Some(_) => {}
            None => events::warn(format!("tests that {shown} has no folder for are left out")),
        }
    }
    Ok(tests)
}
