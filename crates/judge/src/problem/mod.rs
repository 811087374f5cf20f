//! Finds problems: under a root folder, or else inside this binary.

mod builtin;
pub mod manifest;
mod recipe;

pub use builtin::{Builtin, builtin, solve_in_process};
pub use manifest::Manifest;
pub use recipe::Recipe;

use crate::contestant::Allowance;
use crate::{files, show};
use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub const PROBLEMS: &str = "problems";
pub const FIXTURES: &str = "fixtures";
pub const MANIFEST: &str = "problem.toml";

static EMBEDDED: [(&str, Dir); 2] = [
    (PROBLEMS, include_dir!("$CARGO_MANIFEST_DIR/../../problems")),
    (FIXTURES, include_dir!("$CARGO_MANIFEST_DIR/../../fixtures")),
];

pub struct Problem {
    pub id: String,
    pub manifest: Manifest,
    /// `None` for the copy inside this binary.
    pub root: Option<PathBuf>,
}

/// Every problem within reach. One under the root hides a built-in one of the same name.
pub struct Library {
    pub root_was_given: bool,
    pub root: Option<PathBuf>,
}

impl Library {
    /// Without `root`, takes the nearest folder upwards that has a problem.
    pub fn open(root: Option<PathBuf>) -> Result<Library> {
        if let Some(root) = &root {
            ensure!(root.is_dir(), "the root {} is not a folder", root.display());
        }
        let depth = std::env::current_dir().map_or(0, |here| here.ancestors().count());
        let mut upwards = (0..depth).map(|steps| PathBuf::from("../".repeat(steps)));
        Ok(Library {
            root_was_given: root.is_some(),
            root: root.or_else(|| upwards.find(|root| !ids_under(root).is_empty())),
        })
    }

    pub fn ids(&self) -> BTreeSet<String> {
        let embedded = builtin::BUILTINS.iter().map(|builtin| builtin.solver().name.to_string());
        embedded.chain(self.root.iter().flat_map(|root| ids_under(root))).collect()
    }

    pub fn problem(&self, id: &str) -> Result<Problem> {
        let id = id.trim_end_matches('/');
        let root = self.root.clone().filter(|root| ids_under(root).iter().any(|own| own == id));
        let path = root.clone().unwrap_or_default().join(PROBLEMS).join(id).join(MANIFEST);
        // The checkout may have had other problems in it when this binary was built.
        let embedded = builtin(id).and(EMBEDDED[0].1.get_file(Path::new(id).join(MANIFEST)));
        let text = match (&root, embedded) {
            (Some(_), _) => files::read_text(Some(&path))?,
            (None, Some(embedded)) => embedded.contents().to_vec(),
            (None, None) => {
                bail!(show::unknown("problem", id, self.ids().iter().map(String::as_str)))
            }
        };
        let parse = || Manifest::parse(str::from_utf8(&text).context("it is not UTF-8")?);
        let manifest = parse().with_context(|| path.display().to_string())?;
        Ok(Problem { id: id.to_string(), manifest, root })
    }

    /// The named problem, or else all.
    pub fn select(&self, id: Option<&str>) -> Result<Vec<Problem>> {
        let ids = id.map_or_else(|| self.ids(), |id| [id.to_string()].into());
        ids.iter().map(|id| self.problem(id)).collect()
    }
}

fn ids_under(root: &Path) -> Vec<String> {
    let folders = fs::read_dir(root.join(PROBLEMS)).into_iter().flatten().flatten();
    let problems = folders.filter(|folder| folder.path().join(MANIFEST).is_file());
    problems.filter_map(|folder| folder.file_name().into_string().ok()).collect()
}

impl Problem {
    pub fn allowance(&self) -> Allowance {
        let Manifest { time_limit, memory_limit, .. } = &self.manifest;
        Allowance { seconds: *time_limit.get_ref(), memory_mib: *memory_limit.get_ref() }
    }

    /// Its folder under [`PROBLEMS`] or [`FIXTURES`].
    pub fn folder(&self, kind: &str) -> Result<PathBuf> {
        let root = self.root.clone().map_or_else(unpacked, Ok)?;
        Ok(root.join(kind).join(&self.id))
    }
}

/// Every file in an embedded folder.
pub fn embedded_files<'a>(folder: &Dir<'a>) -> Vec<&'a include_dir::File<'a>> {
    folder.files().chain(folder.dirs().flat_map(embedded_files)).collect()
}

/// The embedded problems as a root in the cache, since compilers need files.
fn unpacked() -> Result<PathBuf> {
    let place = |(kind, folder): &(&str, Dir<'static>)| {
        let placed =
            |file: &'static include_dir::File| (Path::new(kind).join(file.path()), file.contents());
        embedded_files(folder).into_iter().map(placed).collect::<Vec<_>>()
    };
    let embedded: Vec<(PathBuf, &[u8])> = EMBEDDED.iter().flat_map(place).collect();
    let parts =
        embedded.iter().flat_map(|(path, bytes)| [path.as_os_str().as_encoded_bytes(), bytes]);
    let root = files::cache("built-in")?.join(files::hash(parts));
    for (path, bytes) in &embedded {
        if !files::holds(&root.join(path), bytes) {
            files::replace(&root.join(path), bytes)?;
        }
    }
    Ok(root)
}
