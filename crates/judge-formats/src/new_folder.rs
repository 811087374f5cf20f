//! Makes a contestant's folder for a problem that comes from a site.

use crate::contest_settings::{SETTINGS, read_settings};
use crate::{Options, statement_file};
use anyhow::{Context, Result};
use judge_base::{events, files, text};
use judge_model::{check_memory, check_seconds};
use judge_read::Page;
use serde::Deserialize;
use std::path::{Path, PathBuf};

const LONGEST_NAME_BYTES: usize = 80;

pub struct NewProblem {
    pub settings: Options,
    pub samples: Vec<Sample>,
    /// Otherwise another problem may well have the same title, or none.
    pub is_told_by_settings: bool,
}

#[derive(Clone, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// How the user wants a problem's folder.
#[derive(Default)]
pub struct Habits {
    pub has_short_names: bool,
    /// A file's name and text, to start each solution from.
    pub template: Option<(PathBuf, Vec<u8>)>,
}

/// The index that a title starts with, as in "B1. Sum" or "P1001 Sum".
fn short_name(title: &str) -> Option<String> {
    let index = regex_lite::Regex::new(
        r"^\s*(?:(?:Problem|Task) )?(?:([A-Za-z]{1,2}\d?|\d+)\s*[-.:)]|([A-Za-z]{1,3}\d+[A-Za-z]?\d?)\s)",
    );
    let found = index.expect("the pattern is valid").captures(title)?;
    Some(found.get(1).or(found.get(2))?.as_str().to_lowercase())
}

/// Pages set samples with no-break spaces, where the real tests have plain ones.
fn with_plain_spaces(sample: &str) -> Vec<u8> {
    sample.replace('\u{a0}', " ").into_bytes()
}

/// Its letters and digits in any script, in lower case and parted by dashes.
fn folder_name(title: &str) -> String {
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let is_mark = |letter| matches!(letter, '\u{300}'..='\u{36f}');
    let words = title
        .split(|letter: char| !letter.is_alphanumeric() && !is_mark(letter))
        .filter(|word| !word.is_empty());
    let mut name = Vec::from_iter(words).join("-");
    while name.len() > LONGEST_NAME_BYTES || name.ends_with('-') {
        name.pop();
    }
    if name.is_empty() { "problem".to_string() } else { name }
}

impl NewProblem {
    pub fn of_page(page: &Page, address: Option<&str>) -> NewProblem {
        let settings = Options {
            format: 1,
            name: page.title.clone(),
            url: address.map(String::from),
            time_limit: page.seconds.filter(|&it| check_seconds(it).is_ok()),
            memory_limit: page.memory_mib.filter(|&it| check_memory(it).is_ok()),
            ..Options::default()
        };
        let sample =
            |it: &judge_read::Sample| Sample { input: it.input.clone(), output: it.output.clone() };
        NewProblem {
            settings,
            samples: page.samples.iter().map(sample).collect(),
            is_told_by_settings: address.is_some(),
        }
    }

    /// A new one, or the one that it got when it came before.
    pub fn folder(&self, habits: &Habits) -> Result<PathBuf> {
        let settings = &self.settings;
        let title = settings.name.as_deref().unwrap_or_default();
        let short = short_name(title).filter(|_| habits.has_short_names);
        let name = short.unwrap_or_else(|| folder_name(title));
        let is_ours = |folder: &PathBuf| {
            let has_first_sample = || {
                self.samples.iter().take(1).any(|it| {
                    files::holds(&folder.join("tests/1.in"), &with_plain_spaces(&it.input))
                })
            };
            read_settings(folder)
                .is_ok_and(|it| (&it.name, &it.url) == (&settings.name, &settings.url))
                && (self.is_told_by_settings || has_first_sample())
        };
        let mut folders = [name.clone()]
            .into_iter()
            .chain((2..u32::MAX).map(|it| format!("{name}-{it}")))
            .map(PathBuf::from);
        folders.find(|folder| !files::exists(folder) || is_ours(folder)).context("no name is free")
    }

    /// A folder that is there only gains what it lacks.
    pub fn save(&self, folder: &Path, habits: &Habits) -> Result<()> {
        let NewProblem { settings, samples, .. } = self;
        if !files::exists(&folder.join(SETTINGS)) {
            files::create(&folder.join(SETTINGS), toml::to_string(settings)?.as_bytes())?;
            habits
                .template
                .iter()
                .try_for_each(|(name, text)| files::create(&folder.join(name), text))?;
        }
        std::fs::create_dir_all(folder.join("tests"))?;
        let path =
            |number: usize, extension: &str| folder.join(format!("tests/{number}.{extension}"));
        let mut number = 0;
        for Sample { input, output } in samples {
            let (input, output) = (with_plain_spaces(input), with_plain_spaces(output));
            let usable = |&it: &usize| {
                files::holds(&path(it, "in"), &input)
                    || ["in", "ans"].iter().all(|kind| !files::exists(&path(it, kind)))
            };
            number = (number + 1..usize::MAX).find(usable).context("no name is free")?;
            let answer = path(number, "ans");
            if !files::exists(&answer) {
                files::create(&answer, &output)?;
            } else if !text::tokens(&files::read_text(Some(&answer))?).eq(text::tokens(&output)) {
                // The user may have edited the one that is there.
                let mut names = (1..u32::MAX).map(|it| {
                    path(
                        number,
                        &format!("ans.new{}", if it == 1 { String::new() } else { it.to_string() }),
                    )
                });
                let new = names
                    .find(|it| !files::exists(it) || files::holds(it, &output))
                    .context("no name is free")?;
                files::create(&new, &output)?;
                events::warn(format!(
                    "the answer in {} has changed; the new one is {}, to move over it",
                    text::path(&answer),
                    text::path(&new)
                ));
            }
            files::create(&path(number, "in"), &input)?;
        }
        Ok(())
    }
}

/// Where it is kept. One that is there stays, and a different one is put beside it.
pub fn save_statement(folder: &Path, page: &Page, bytes: &[u8]) -> Result<PathBuf> {
    let named = |stem: &str| folder.join(format!("{stem}.{}", page.extension));
    let mut others =
        statement_file::EXTENSIONS.iter().map(|it| folder.join(format!("statement.{it}")));
    let Some(old) = others.find(|it| files::exists(it) && !files::holds(it, bytes)) else {
        return files::create(&named("statement"), bytes).map(|()| named("statement"));
    };
    let mut names = (1..u32::MAX).map(|it| named(&format!("statement-new{it}")));
    let new = names
        .find(|it| !files::exists(it) || files::holds(it, bytes))
        .context("no name is free")?;
    files::create(&new, bytes)?;
    events::warn(format!(
        "{} is kept; to use the new statement, move {} over it",
        text::path(&old),
        text::path(&new)
    ));
    Ok(new)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_short_name_is_the_index() {
        for (title, name) in [
            ("A. Two Numbers", Some("a")),
            ("Ex - Sum", Some("ex")),
            ("Problem B2: Sum", Some("b2")),
            ("P1001 Sum", Some("p1001")),
            ("A Simple Task", None),
        ] {
            assert_eq!(super::short_name(title).as_deref(), name);
        }
    }

    #[test]
    fn any_title_makes_a_safe_and_readable_name() {
        for (title, name) in [
            ("A. Two Numbers", "a-two-numbers"),
            ("P1001 两数之和", "p1001-两数之和"),
            ("Б. Ёжик и \"сумма\"", "б-ёжик-и-сумма"),
            ("../../etc/Bob's\n\x1b[2J", "etc-bobs-2j"),
            ("-- ... --", "problem"),
        ] {
            assert_eq!(super::folder_name(title), name);
        }
        assert_eq!(super::folder_name(&"数".repeat(500)).len(), 78);
    }
}
