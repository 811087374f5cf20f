//! From what is on disk to a `Problem`, and back. Internal: nothing here is a stable interface.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod archive;
pub mod companion;
pub mod contest_folder;
pub mod contest_settings;
pub mod export;
mod library_checker;
pub mod new_folder;
mod options;
mod package;
mod polygon;
pub mod problem_folder;
mod role_names;
pub mod source;
mod sources_only;
pub mod spec_file;
pub mod statement;
pub mod statement_file;
pub mod test_folder;
mod yaml;

pub use options::{GeneratorCall, Options};
pub use source::{ProblemSource, Purpose};

use anyhow::{Result, anyhow};
use std::ops::Range;

/// An error at a place in a text.
fn located(text: &str, span: Range<usize>, cause: &dyn std::fmt::Display) -> anyhow::Error {
    anyhow!("line {}: {cause:#}", text[..span.start].split('\n').count())
}

/// Reads a TOML file that states its `format`, which so far is 1.
fn parse_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: toml::Spanned<i64>,
    }
    let explain =
        |error: toml::de::Error| located(text, error.span().unwrap_or(0..0), &error.message());
    let Version { format } = toml::from_str(text).map_err(explain)?;
    if *format.get_ref() != 1 {
        return Err(located(
            text,
            format.span(),
            &format!("this judge reads format 1, not {}", format.get_ref()),
        ));
    }
    toml::from_str(text).map_err(explain)
}
