//! Commands to paste.

use judge_base::text;
use std::ffi::{OsStr, OsString};

/// Safe to show, and the same word again when pasted into bash or zsh.
fn quote(word: &OsStr) -> String {
    let bytes = word.as_encoded_bytes();
    let is_plain = |it: &str| {
        it.chars().all(|it| it.is_alphanumeric() || "=_-./+,:".contains(it)) && !it.starts_with('=')
    };
    match word.to_str().filter(|word| text::escape(bytes) == **word && !word.is_empty()) {
        Some(word) if is_plain(word) => word.to_string(),
        Some(word) => shlex::try_quote(word).unwrap_or_default().into_owned(),
        None => String::from_utf8_lossy(&shell_quote::Bash::quote_vec(bytes)).into_owned(),
    }
}

pub fn line(words: impl IntoIterator<Item = OsString>) -> String {
    Vec::from_iter(words.into_iter().map(|word| quote(&word))).join(" ")
}
