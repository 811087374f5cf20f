//! `task.md` as plain Markdown in English. Its examples are left to whoever shows the samples.

use anyhow::Result;
use judge_base::{cache, files};
use regex_lite::{Captures, Regex};
use std::path::{Path, PathBuf};

const HEADINGS: [(&str, &str); 4] = [
    ("statement", "Problem"),
    ("constraints", "Constraints"),
    ("input", "Input"),
    ("output", "Output"),
];

pub fn stage(folder: &Path, parameters: &toml::Table) -> Result<Option<PathBuf>> {
    let path = folder.join("task.md");
    if !path.is_file() {
        return Ok(None);
    }
    let text = in_english(&String::from_utf8_lossy(&files::read_text(Some(&path))?), parameters)?;
    Ok(Some(cache::unpack(&[("statement.md".into(), text)])?.join("statement.md")))
}

fn in_english(text: &str, parameters: &toml::Table) -> Result<String> {
    let (mut english, mut is_shown) = (String::new(), true);
    for line in text.lines() {
        match line.trim().strip_prefix("@{lang.") {
            Some(language) => is_shown = ["en}", "end}"].contains(&language),
            None if is_shown
                && !line.contains("@{keyword.sample}")
                && !line.contains("@{example.") =>
            {
                english.extend([line, "\n"])
            }
            None => {}
        }
    }
    let value = |found: &Captures| match (&found[1], parameters.get(&found[2])) {
        ("param", Some(toml::Value::String(text))) => text.clone(),
        ("param", Some(number)) => number.to_string(),
        _ => HEADINGS.iter().find(|it| it.0 == &found[2]).map_or(&found[2], |it| it.1).to_string(),
    };
    Ok(Regex::new(r"@\{(param|keyword)\.(\w+)\}")?
        .replace_all(&english, value)
        .trim_end()
        .to_string()
        + "\n")
}
