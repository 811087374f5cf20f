//! `problem.xml`, as plain data.

use anyhow::{Context, Result};
use judge_base::files;
use std::collections::BTreeMap;
use std::path::Path;

const MOST_NODES: u32 = 200_000;

pub struct Element {
    tag: String,
    attributes: BTreeMap<String, String>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    pub fn read(path: &Path) -> Result<Element> {
        let text = files::read_string(path)?;
        let options = roxmltree::ParsingOptions { nodes_limit: MOST_NODES, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(&text, options)
            .with_context(|| path.display().to_string())?;
        Ok(Element::of(document.root_element(), 0))
    }

    fn of(node: roxmltree::Node, depth: usize) -> Element {
        // Nothing that is read lies deeper.
        let children = node.children().filter(|it| it.is_element() && depth < 10);
        Element {
            tag: node.tag_name().name().to_string(),
            attributes: node
                .attributes()
                .map(|it| (it.name().to_string(), it.value().to_string()))
                .collect(),
            text: node.text().unwrap_or_default().trim().to_string(),
            children: children.map(|it| Element::of(it, depth + 1)).collect(),
        }
    }

    /// Those at a path of tags, such as `assets/solutions/solution`.
    pub fn all(&self, path: &str) -> Vec<&Element> {
        path.split('/').fold(vec![self], |found, tag| {
            found.into_iter().flat_map(|it| &it.children).filter(|it| it.tag == tag).collect()
        })
    }

    pub fn first(&self, path: &str) -> Option<&Element> {
        self.all(path).into_iter().next()
    }

    /// An attribute, or else a child's text. An empty one is none.
    pub fn get(&self, name: &str) -> Option<&str> {
        let value = self.attributes.get(name).or_else(|| Some(&self.first(name)?.text));
        value.map(String::as_str).filter(|it| !it.is_empty())
    }

    pub fn need(&self, name: &str) -> Result<&str> {
        self.get(name).with_context(|| format!("a <{}> has no {name}", self.tag))
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        let parse = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0);
        self.get(name)
            .map(|text| parse(text).with_context(|| format!("the {name} {text:?} is no number")))
            .transpose()
    }

    /// The path that the pattern `name`, such as `tests/%02d`, gives a test.
    pub fn numbered(&self, name: &str, number: usize) -> Result<String> {
        let pattern = self.need(name)?;
        let parts = pattern
            .split_once('%')
            .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
        let (before, (width, after)) =
            parts.with_context(|| format!("the {name} {pattern:?} has no %d"))?;
        Ok(format!(
            "{before}{number:0width$}{after}",
            width = usize::from(width.parse::<u8>().unwrap_or(0))
        ))
    }
}
