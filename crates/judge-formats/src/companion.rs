//! A problem as the Competitive Companion browser extension sends it.

use crate::Options;
use crate::contest_settings::{SETTINGS, read_settings};
use anyhow::{Context, Result};
use judge_base::files;
use judge_model::{check_memory, check_seconds};
use serde::Deserialize;
use std::path::{Path, PathBuf};

const LONGEST_NAME_BYTES: usize = 80;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Received {
    pub name: String,
    url: Option<String>,
    pub interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// A contest comes as `size` requests with one `id`.
#[derive(Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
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

impl Received {
    fn settings(&self) -> Options {
        let file = |stream: &Option<Stream>| {
            let name = stream.as_ref().filter(|it| it.kind == "file")?.file_name.as_ref()?;
            Some(Path::new(name).file_name()?.to_string_lossy().into_owned())
        };
        Options {
            format: 1,
            name: Some(self.name.clone()),
            url: self.url.clone().filter(|url| !url.is_empty()),
            interactive: self.interactive.filter(|&interactive| interactive),
            time_limit: self
                .time_limit
                .map(|it| it / 1000.0)
                .filter(|&it| check_seconds(it).is_ok()),
            memory_limit: self
                .memory_limit
                .map(|it| it.ceil() as u64)
                .filter(|&it| check_memory(it).is_ok()),
            input_file: file(&self.input),
            output_file: file(&self.output),
            ..Options::default()
        }
    }

    /// Into a new folder. If it came before, only samples that its folder lacks are added.
    pub fn save(&self) -> Result<PathBuf> {
        let (name, settings) = (folder_name(&self.name), self.settings());
        let is_ours = |folder: &PathBuf| {
            read_settings(folder)
                .is_ok_and(|it| (&it.name, &it.url) == (&settings.name, &settings.url))
        };
        let mut folders = [name.clone()]
            .into_iter()
            .chain((2..u32::MAX).map(|it| format!("{name}-{it}")))
            .map(PathBuf::from);
        let folder = folders
            .find(|folder| !files::exists(folder) || is_ours(folder))
            .context("no name is free")?;
        if !files::exists(&folder) {
            files::create(&folder.join(SETTINGS), toml::to_string(&settings)?.as_bytes())?;
        }
        std::fs::create_dir_all(folder.join("tests"))?;
        let path =
            |number: usize, extension: &str| folder.join(format!("tests/{number}.{extension}"));
        let mut number = 0;
        for Sample { input, output } in &self.tests {
            let usable = |&it: &usize| {
                files::holds(&path(it, "in"), input.as_bytes())
                    || ["in", "ans"].iter().all(|kind| !files::exists(&path(it, kind)))
            };
            number = (number + 1..usize::MAX).find(usable).context("no name is free")?;
            if !files::exists(&path(number, "in")) {
                files::create(&path(number, "ans"), output.as_bytes())?;
                files::create(&path(number, "in"), input.as_bytes())?;
            }
        }
        Ok(folder)
    }
}

#[cfg(test)]
mod tests {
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
