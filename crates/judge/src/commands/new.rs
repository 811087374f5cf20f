//! `judge new`

use crate::problem::manifest::check_name;
use crate::problem::{FIXTURES, Library, PROBLEMS, builtin, embedded_files};
use crate::{files, show};
use anyhow::{Result, ensure};
use include_dir::{Dir, include_dir};
use std::path::PathBuf;

static TEMPLATE: [(&str, Dir); 2] = [
    (PROBLEMS, include_dir!("$CARGO_MANIFEST_DIR/template/problem")),
    (FIXTURES, include_dir!("$CARGO_MANIFEST_DIR/template/fixtures")),
];

pub fn run(root: Option<PathBuf>, id: &str) -> Result<()> {
    check_name(id)?;
    ensure!(builtin(id).is_none(), "{id} exists already, as a built-in problem");
    let root = root.or(Library::open(None)?.root).unwrap_or_default();
    let folder = |kind: &str| root.join(kind).join(id);
    for (kind, _) in &TEMPLATE {
        let folder = folder(kind);
        ensure!(
            !files::exists(&folder),
            "{} exists already, and nothing is overwritten",
            folder.display()
        );
    }
    let mut report = String::new();
    for (kind, template) in &TEMPLATE {
        for file in embedded_files(template) {
            let path = folder(kind).join(file.path());
            files::create(&path, file.contents())?;
            report += &format!("{}\n", show::path(&path));
        }
    }
    show::print(&format!("{report}\nNext: judge check {id}\n"))
}
