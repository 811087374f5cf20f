//! Writes the tests' hashes into `problem.toml`, and changes no other byte.

use anyhow::{Context, Result};
use judge_base::files;
use std::ops::Range;
use std::path::Path;

pub fn record_hashes(manifest: &Path, hashes: &[String]) -> Result<()> {
    files::edit(manifest, |original| {
        // The parser takes no stray CR. A space or an LF in its place keeps every offset.
        let plain = original.replace("\r\r\n", " \r\n").replace("\r\n", " \n").replace('\r', "\n");
        let (document, mut text) =
            (toml_edit::Document::parse(plain.as_str())?, original.to_string());
        let mut hashes = hashes.iter().map(String::as_str);
        let tests = (0..).map_while(|index: usize| document.get("tests")?.get(index));
        let edits = Vec::from_iter(tests.map(|test| {
            let count =
                test.get("count").and_then(toml_edit::Item::as_integer).unwrap_or(1) as usize;
            let own = Vec::from_iter(hashes.by_ref().take(count));
            edit(original, test, &own.join(" ")).filter(|_| own.len() == count)
        }));
        for edit in edits.into_iter().rev() {
            let (span, new) = edit.context("problem.toml changed during the check")?;
            text.replace_range(span, &new);
        }
        Ok(text)
    })
}

fn edit(text: &str, test: &toml_edit::Item, hash: &str) -> Option<(Range<usize>, String)> {
    if let Some(old) = test.get("hash") {
        let span = old.span()?;
        return Some((
            span.clone(),
            if old.as_str() == Some(hash) { text[span].to_string() } else { format!("\"{hash}\"") },
        ));
    }
    let values = test.as_table_like()?.iter().filter_map(|(_, item)| item.as_value()?.span());
    let last = values.map(|span| span.end).max()?;
    if test.is_inline_table() {
        return Some((last..last, format!(", hash = \"{hash}\"")));
    }
    let end = last + text[last..].find(['\r', '\n']).unwrap_or(text.len() - last);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Some((end..end, format!("{line_end}hash = \"{hash}\"")))
}
