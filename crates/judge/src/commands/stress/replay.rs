//! What lets a user meet a finding again: its files, and the commands to paste.

use crate::cli::{self, Judging};
use crate::report::shell::line;
use anyhow::{Context, Result};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args};
use judge_base::files;
use judge_engine::Finding;
use judge_engine::stress::StressTest;
use judge_formats::test_folder::{ACTUAL, DOUBT, NO_ANSWER, UNDEFINED};
use judge_model::Recipe;
use judge_run::languages;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// These say how a run is made or shown, and change no verdict.
const NOT_REPLAYED: [&str; 4] = ["all_errors", "json", "jobs", "watch"];

/// Under the first number that is free, or that holds this very case.
pub fn save(
    Finding { case, outcome }: &Finding,
    doubt: Option<&str>,
    folder: &Path,
) -> Result<PathBuf> {
    let answer = if case.answer.is_some() { "ans" } else { NO_ANSWER };
    let parts = [
        (answer, case.answer()),
        (ACTUAL, outcome.transcript.as_ref().unwrap_or(&outcome.output)),
        ("in", &case.input),
    ];
    let path = |number: u64, extension: &str| folder.join(format!("{number}.{extension}"));
    let usable = |&number: &u64| {
        let free = |extension| !files::exists(&path(number, extension));
        parts.iter().all(|(extension, bytes)| files::holds(&path(number, extension), bytes))
            || ["in", "ans", "out", NO_ANSWER, ACTUAL, DOUBT, UNDEFINED].into_iter().all(free)
    };
    let number = (1..u64::MAX).find(usable).context("the folder is full")?;
    parts
        .iter()
        .try_for_each(|(extension, bytes)| files::create(&path(number, extension), bytes))?;
    if let Some(doubt) = doubt.filter(|_| !files::exists(&path(number, DOUBT))) {
        files::create(&path(number, DOUBT), format!("{doubt}\n").as_bytes())?;
    }
    Ok(path(number, "in"))
}

fn starts_with_dash(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

fn operand(path: &Path) -> OsString {
    if starts_with_dash(path.as_os_str()) { Path::new(".").join(path) } else { path.to_path_buf() }
        .into()
}

fn flag(name: &str, value: &OsStr) -> Vec<OsString> {
    match name {
        _ if starts_with_dash(value) => {
            vec![[format!("--{name}=").as_ref(), value].join("".as_ref())]
        }
        "solution" => vec!["-s".into(), value.into()],
        _ => vec![format!("--{name}").into(), value.into()],
    }
}

/// The `stress` command as it was parsed.
pub struct Invocation<'a> {
    pub options: &'a cli::Stress,
    pub matches: &'a ArgMatches,
}

impl Invocation<'_> {
    /// `judge`, the command, and what finds the same problem from the same folder.
    fn start(&self, command: &str) -> Vec<OsString> {
        let root =
            self.matches.get_one::<PathBuf>("root").map(|root| flag("root", root.as_os_str()));
        let words = ["judge".into(), command.into()]
            .into_iter()
            .chain(self.options.id.as_deref().map(operand));
        words.chain(root.into_iter().flatten()).collect()
    }

    pub fn replay(&self, folder: &Path, is_in_debug: bool) -> String {
        let mut words = self.start("test");
        words.extend(is_in_debug.then(|| "--debug".into()));
        let shared = Judging::augment_args(clap::Command::new("judging"));
        for argument in
            shared.get_arguments().filter(|it| !NOT_REPLAYED.contains(&it.get_id().as_str()))
        {
            let (id, name) = (argument.get_id().as_str(), argument.get_long().unwrap_or_default());
            match self
                .matches
                .subcommand_matches("stress")
                .filter(|it| it.value_source(id) == Some(ValueSource::CommandLine))
            {
                Some(given) if argument.get_action().takes_values() => {
                    words.extend(
                        given.get_raw(id).into_iter().flatten().flat_map(|value| flag(name, value)),
                    );
                }
                Some(_) => words.push(format!("--{name}").into()),
                None => {}
            }
        }
        line(words.into_iter().chain(flag("tests", folder.as_os_str())))
    }

    pub fn generating(&self, stress: &StressTest, recipe: &Recipe) -> Result<String> {
        if stress.plain.problem.takes_settings() {
            let shape = recipe.shape.iter().map(|shape| ("shape", shape.clone()));
            let flags = shape
                .chain([("seed", recipe.seed.to_string())])
                .chain(recipe.assignments().map(|it| ("set", it)));
            return Ok(line(
                self.start("gen")
                    .into_iter()
                    .chain(flags.flat_map(|(name, value)| flag(name, value.as_ref()))),
            ));
        }
        let generator = stress.plain.problem.generator()?;
        let path = generator.path().unwrap_or_default();
        let start = match languages::of(&path) {
            // A shell looks for a bare name on its PATH.
            None => {
                vec![if path.starts_with(".") { path } else { Path::new(".").join(path) }.into()]
            }
            Some(language)
                if *language == languages::PYTHON
                    && std::env::var_os(language.variable).is_none() =>
            {
                vec![language.tools[0].into(), operand(&path)]
            }
            Some(_) => vec!["judge".into(), "run".into(), operand(&path), "--".into()],
        };
        let variables = Vec::from_iter(
            generator.variables().into_iter().map(|(name, value)| format!("{name}={value}").into()),
        );
        let env = (!variables.is_empty()).then(|| OsString::from("env"));
        Ok(line(
            env.into_iter()
                .chain(variables)
                .chain(start)
                .chain(generator.arguments(recipe).into_iter().map(OsString::from)),
        ))
    }
}
