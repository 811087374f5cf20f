//! A program as one file, for an online judge.

mod directives;
mod edits;
mod includes;
mod modules;
mod reach;
mod solver;
mod strip;

pub use solver::of_solver;
pub use strip::strip;

use anyhow::{Context, Result};
use include_dir::Dir;
use judge_base::{files, text};
use judge_run::headers::OwnHeaders;
use judge_run::{Source, languages};
use std::path::Path;

/// Why a script would not run as one file, if it would not.
pub fn lack_of(source: &Source) -> Result<Option<String>> {
    Ok(judge_run::imported_files(source)?.first().map(|imported| {
        let [script, imported] = [&source.path, imported].map(|it| text::path(it));
        format!("{script} imports {imported}, which another judge lacks; paste that in")
    }))
}

/// A file in any other language stays as it is.
pub fn of_file(source: &Source, keeps_testlib: bool) -> Result<Vec<u8>> {
    let path = source.path.as_path();
    match languages::of(path) {
        Some(language) if *language == languages::RUST => modules::inline(path, &|path| {
            path.is_file().then(|| files::read_raw(Some(path))).transpose()
        })
        .map(String::into_bytes),
        Some(language) if language.inputs == languages::Inputs::Headers => {
            includes::inline(path, &OwnHeaders::of(source)?, keeps_testlib)
        }
        _ => files::read_raw(Some(path)),
    }
}

fn of_embedded(folder: &Dir, root: &str) -> Result<String> {
    modules::inline(Path::new(root), &|path| {
        Ok(folder.get_file(path).map(|file| file.contents().to_vec()))
    })
    .context("the built-in sources")
}
