//! A YAML file, read loosely: a key is looked at only if it bears on judging. Every scalar stays the
//! text that was written, as only its key says whether it is a number.

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::{MIB, files};
use saphyr::{ScalarStyle, Yaml, YamlLoader};
use serde_json::{Map, Value};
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
            node.value = parse(&text).with_context(|| file.display().to_string())?;
        }
        ensure!(node.value.is_object() || node.is_absent(), node.fault("a map of keys to values"));
        Ok(node)
    }

    /// The same place, with another value.
    pub fn holding(&self, value: Value) -> Node {
        Node { value, ..self.clone() }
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
        self.value.as_str().map(String::from)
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
            Value::Array(items) => items.iter().map(|it| it.as_str().map(String::from)).collect(),
            other => other.as_str().map(|text| text.split_whitespace().map(String::from).collect()),
        };
        words.ok_or_else(|| self.fault("a string or a list of strings"))
    }
}

fn parse(text: &str) -> Result<Value> {
    let mut loader = YamlLoader::<Yaml>::default();
    loader.early_parse(false);
    loader.allow_duplicate_keys(true);
    saphyr_parser::Parser::new_from_str(text).load(&mut loader, true)?;
    if let Some(error) = loader.error() {
        return Err(error.clone().into());
    }
    let mut documents = Vec::from_iter(loader.into_documents().iter().map(plain));
    documents.retain(|it| !it.is_null());
    ensure!(documents.len() <= 1, "it holds several documents, parted by ---");
    Ok(documents.pop().unwrap_or_default())
}

fn plain(node: &Yaml) -> Value {
    match node {
        Yaml::Representation(text, ScalarStyle::Plain, _)
            if ["", "~", "null", "Null", "NULL"].contains(&&**text) =>
        {
            Value::Null
        }
        Yaml::Representation(text, ..) => text.to_string().into(),
        Yaml::Sequence(items) => items.iter().map(plain).collect(),
        Yaml::Mapping(entries) => {
            let key = |key| plain(key).as_str().unwrap_or_default().to_string();
            let mut map =
                Map::from_iter(entries.iter().map(|(name, value)| (key(name), plain(value))));
            let merged = map.remove("<<").map(|it| it.as_array().cloned().unwrap_or(vec![it]));
            for (name, value) in merged.iter().flatten().filter_map(Value::as_object).flatten() {
                map.entry(name).or_insert(value.clone());
            }
            map.into()
        }
        Yaml::Tagged(_, inner) => plain(inner),
        _ => Value::Null,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_value_is_the_text_that_was_written() {
        let text =
            "---\na: &a {b: YES, c: 010}\nd: {<<: *a, c: 100000000000000000000, e: ~}\n---\n";
        let d = json!({ "b": "YES", "c": "100000000000000000000", "e": null });
        assert_eq!(super::parse(text).unwrap(), json!({ "a": { "b": "YES", "c": "010" }, "d": d }));
        assert!(super::parse(&format!("a: &a x\nb: [{}]", "*a, ".repeat(500))).is_ok());
        assert!(super::parse("a: 1\n---\nb: 2").is_err());
        assert!(super::parse(&"- ".repeat(200_000)).is_err());
    }
}
