//! A YAML file, read loosely: a key is looked at only if it bears on judging.

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::{MIB, files};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A value, and where it stands.
#[derive(Clone, Default)]
pub struct Node {
    pub value: Value,
    file: PathBuf,
    key: String,
}

/// The values of `{{name}}` in a package's programs and group files.
pub type Constants = BTreeMap<String, String>;

pub fn with_constants(text: &str, constants: &Constants) -> String {
    let sequence = regex_lite::Regex::new(r"\{\{([\w.]+)\}\}").expect("the pattern is valid");
    let value = |found: &regex_lite::Captures| {
        constants.get(&found[1]).cloned().unwrap_or(found[0].to_string())
    };
    sequence.replace_all(text, value).into_owned()
}

impl Node {
    /// A missing file is empty.
    pub fn read(file: &Path, constants: &Constants) -> Result<Node> {
        let mut node = Node { file: file.to_path_buf(), ..Node::default() };
        if files::exists(file) {
            let size =
                file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
            ensure!(size.is_file() && size.len() <= MIB, node.fault("a file of at most 1 MiB"));
            // A name in Latin-1 does not bear on judging.
            let text =
                with_constants(&String::from_utf8_lossy(&files::read_text(Some(file))?), constants);
            let options = serde_saphyr::options! { duplicate_keys: serde_saphyr::options::DuplicateKeyPolicy::LastWins, with_snippet: false };
            node.value = serde_saphyr::from_str_with_options(&text, options)
                .with_context(|| file.display().to_string())?;
        }
        ensure!(node.value.is_object() || node.is_absent(), node.fault("a map of keys to values"));
        Ok(node)
    }

    pub fn fault(&self, expected: &str) -> anyhow::Error {
        let key = if self.key.is_empty() { "it" } else { &self.key };
        anyhow!("{}: {key} must be {expected}", self.file.display())
    }

    pub fn is_absent(&self) -> bool {
        self.value.is_null()
    }

    pub fn get(&self, key: &str) -> Node {
        let value = self.value.get(key).cloned().unwrap_or_default();
        Node {
            value,
            file: self.file.clone(),
            key: format!("{}.{key}", self.key).trim_start_matches('.').to_string(),
        }
    }

    pub fn or(self, other: Node) -> Node {
        if self.is_absent() { other } else { self }
    }

    pub fn entries(&self) -> Vec<(String, Node)> {
        self.value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, _)| (key.clone(), self.get(key)))
            .collect()
    }

    pub fn text(&self) -> Option<String> {
        scalar(&self.value)
    }

    pub fn number(&self) -> Result<Option<f64>> {
        let number = self
            .text()
            .and_then(|text| text.trim().parse::<f64>().ok())
            .filter(|number| !number.is_nan());
        if self.is_absent() {
            Ok(None)
        } else {
            number.map(Some).ok_or_else(|| self.fault("a number"))
        }
    }

    pub fn positive(&self) -> Result<Option<f64>> {
        let number = self.number()?;
        ensure!(
            number.is_none_or(|it| it > 0.0 && it <= 1e9),
            self.fault("a number above 0, up to 10^9")
        );
        Ok(number)
    }

    /// A list's items, or a string's words.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match &self.value {
            Value::Null => Some(Vec::new()),
            Value::Array(items) => items.iter().map(scalar).collect(),
            other => scalar(other).map(|text| text.split_whitespace().map(String::from).collect()),
        };
        words.ok_or_else(|| self.fault("a string or a list of strings"))
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
