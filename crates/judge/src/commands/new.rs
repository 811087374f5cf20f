//! `judge new`

use crate::built_in::{self, embedded_files};
use anyhow::{Result, ensure};
use include_dir::{Dir, include_dir};
use judge_base::{files, text};
use judge_formats::problem_folder::{FIXTURES, PROBLEMS, check_name, find_root};
use std::path::PathBuf;

static TEMPLATE: [(&str, Dir); 2] = [
    (PROBLEMS, include_dir!("$CARGO_MANIFEST_DIR/template/problem")),
    (FIXTURES, include_dir!("$CARGO_MANIFEST_DIR/template/fixtures")),
];

pub fn run(root: Option<PathBuf>, id: &str) -> Result<()> {
    check_name(id)?;
    ensure!(built_in::row(id).is_none(), "{id} exists already, as a built-in problem");
    let root = root.or(find_root(None)?).unwrap_or_default();
    let folder = |kind: &str| root.join(kind).join(id);
    TEMPLATE.iter().try_for_each(|(kind, _)| files::refuse_existing(&folder(kind)))?;
    let mut report = String::new();
    for (kind, template) in &TEMPLATE {
        for file in embedded_files(template) {
            let path = folder(kind).join(file.path());
            files::create(&path, file.contents())?;
            report += &format!("{}\n", text::path(&path));
        }
    }
    crate::report::print(&format!("{report}\nNext: judge check {id}\n"))
}
