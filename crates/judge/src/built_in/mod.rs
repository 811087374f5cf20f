//! The table of problems that are compiled in, and their files.

mod roles;

use self::roles::Compiled;
use anyhow::Result;
use generators::{moments, salary};
use include_dir::{Dir, include_dir};
use judge_formats::problem_folder::{self, BuiltIn, FIXTURES, Library, PROBLEMS};
use std::path::{Path, PathBuf};

pub struct Row {
    pub roles: &'static dyn BuiltIn,
    pub solver: fastio::Solver,
}

macro_rules! row {
    ($solver:expr, $shapes:expr, $generate:expr) => {
        Row {
            roles: &Compiled { solver: $solver, shapes: $shapes, generate: $generate },
            solver: $solver,
        }
    };
}

pub static ROWS: [Row; 3] = [
    row!(salary_core::THUWC, salary::SHAPES, salary::generate::<false>),
    row!(salary_core::REORDERED, salary::SHAPES, salary::generate::<true>),
    row!(best_moments::SOLVER, moments::SHAPES, moments::generate),
];

/// The sources that bundles are made of, by the crate's name in Rust.
pub static CRATES: [(&str, Dir); 5] = [
    ("fastio", include_dir!("$CARGO_MANIFEST_DIR/../fastio/src")),
    ("salary_core", include_dir!("$CARGO_MANIFEST_DIR/../salary-core/src")),
    ("salary_thuwc", include_dir!("$CARGO_MANIFEST_DIR/../salary-thuwc/src")),
    ("salary_reordered", include_dir!("$CARGO_MANIFEST_DIR/../salary-reordered/src")),
    ("best_moments", include_dir!("$CARGO_MANIFEST_DIR/../best-moments/src")),
];

static FOLDERS: [(&str, Dir); 2] = [
    (PROBLEMS, include_dir!("$CARGO_MANIFEST_DIR/../../problems")),
    (FIXTURES, include_dir!("$CARGO_MANIFEST_DIR/../../fixtures")),
];

pub fn row(name: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.solver.name == name)
}

/// Every file in an embedded folder.
pub fn embedded_files<'a>(folder: &Dir<'a>) -> Vec<&'a include_dir::File<'a>> {
    folder.files().chain(folder.dirs().flat_map(embedded_files)).collect()
}

pub fn library(root: Option<PathBuf>) -> Result<Library> {
    let place = |(kind, folder): &'static (&str, Dir)| {
        embedded_files(folder)
            .into_iter()
            .map(move |file| (Path::new(kind).join(file.path()), file.contents()))
    };
    let (built_ins, embedded) =
        (ROWS.iter().map(|row| row.roles).collect(), FOLDERS.iter().flat_map(place).collect());
    Ok(Library { root: problem_folder::find_root(root)?, built_ins, embedded })
}

pub use roles::InProcess;

#[cfg(test)]
mod tests;
