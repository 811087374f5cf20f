//! What lets a user meet a finding again: its files, and the commands to type.

use crate::problem::Library;
use crate::stress::{Finding, Stress};
use crate::{cli, files};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// Under the first number that is free, or that holds this very case.
pub fn save(finding: &Finding, folder: &Path) -> Result<PathBuf> {
    let parts =
        [("ans", &finding.expected), ("actual", &finding.outcome.output), ("in", &finding.input)];
    let path = |number: u64, extension: &str| folder.join(format!("{number}.{extension}"));
    let usable = |&number: &u64| {
        let free = |extension| !files::exists(&path(number, extension));
        parts.iter().all(|(extension, bytes)| files::holds(&path(number, extension), bytes))
            || ["in", "ans", "out", "actual"].into_iter().all(free)
    };
    let number = (1..u64::MAX).find(usable).context("the folder is full")?;
    parts
        .iter()
        .try_for_each(|(extension, bytes)| files::create(&path(number, extension), bytes))?;
    Ok(path(number, "in"))
}

fn command(words: impl IntoIterator<Item = String>) -> String {
    let plain = |word: &str| {
        word.contains('=') && word.chars().all(|it| it.is_alphanumeric() || "=_-".contains(it))
    };
    let quote = |word: String| match shlex::try_quote(&word) {
        Ok(quoted) if !plain(&word) => quoted.into_owned(),
        _ => word,
    };
    Vec::from_iter(words.into_iter().map(quote)).join(" ")
}

/// `judge`, the command, and what finds the same problem from the same folder.
fn judge_words(name: &str, options: &cli::Stress, library: &Library) -> Vec<String> {
    let root = library.root.as_ref().filter(|_| library.root_was_given);
    let root = root.into_iter().flat_map(|root| ["--root".to_string(), root.display().to_string()]);
    ["judge", name].map(String::from).into_iter().chain(options.id.clone()).chain(root).collect()
}

pub fn generating_command(
    options: &cli::Stress,
    library: &Library,
    stress: &Stress,
    case: u64,
) -> String {
    let recipe = stress.schedule.recipe(options.seed, case);
    match &options.generator {
        Some(path) => command([path.display().to_string()].into_iter().chain(recipe.arguments())),
        None => command([judge_words("gen", options, library), recipe.flags()].concat()),
    }
}

pub fn replay_command(options: &cli::Stress, library: &Library, folder: &Path) -> String {
    let judging = &options.judging;
    let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
    let flags = [
        ("-s", path(&judging.solution)),
        ("--tests", Some(folder.display().to_string())),
        ("--compiler", judging.compiler.as_ref().map(|name| name.display().to_string())),
        ("--flags", judging.flags.clone()),
        ("--checker", path(&judging.checker)),
        ("--tolerance", judging.tolerance.map(|it| it.to_string())),
        ("--time-limit", judging.time_limit.map(|it| it.to_string())),
        ("--memory-limit", judging.memory_limit.map(|it| it.to_string())),
    ];
    let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_string(), value?]));
    command(judge_words("test", options, library).into_iter().chain(given.flatten()))
}
