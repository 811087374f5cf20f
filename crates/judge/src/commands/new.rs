//! `judge new`

use crate::built_in::{self, embedded_files};
use crate::cli::TemplateLanguage;
use anyhow::{Result, ensure};
use include_dir::{Dir, include_dir};
use judge_base::{files, text};
use judge_formats::problem_folder::{FIXTURES, PROBLEMS, check_name, find_root};
use std::path::PathBuf;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/template");

pub fn run(root: Option<PathBuf>, id: &str, language: Option<TemplateLanguage>) -> Result<()> {
    check_name(id)?;
    ensure!(built_in::row(id).is_none(), "{id} exists already, as a built-in problem");
    let root = root.or(find_root(None)?).unwrap_or_default();
    let folder = |kind: &str| root.join(kind).join(id);
    [PROBLEMS, FIXTURES].iter().try_for_each(|kind| files::refuse_existing(&folder(kind)))?;
    let (templates, flag): (&[&str], _) = match language {
        None => (&["rust"], ""),
        Some(TemplateLanguage::Cpp) => (&["with-spec", "cpp"], " --record"),
        Some(TemplateLanguage::Py) => (&["with-spec", "py"], " --record"),
    };
    let mut report = String::new();
    for (kind, template) in
        templates.iter().map(|it| (PROBLEMS, *it)).chain([(FIXTURES, "fixtures")])
    {
        for file in TEMPLATES.get_dir(template).into_iter().flat_map(embedded_files) {
            let path = folder(kind).join(file.path().strip_prefix(template)?);
            files::create(&path, file.contents())?;
            report += &format!("{}\n", text::path(&path));
        }
    }
    crate::report::print(&format!("{report}\nNext: judge check {id}{flag}\n"))
}
