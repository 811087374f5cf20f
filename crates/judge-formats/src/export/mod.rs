//! Writes a problem as other judges take it. A failure leaves nothing behind.

mod icpc;
mod icpc_data;
mod points;
mod selection;
mod sites;
mod subtasks;
mod wrappers;

use crate::source::SubtaskSummary;
use crate::statement::{self, Statement};
use anyhow::{Context, Result, ensure};
use judge_base::files;
use judge_model::{Problem, ProgramFile, Submission, Suite, Verdict};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Icpc,
    Luogu,
    Hydro,
}

/// A program as one file.
pub struct OneFile {
    /// Its extension tells its language.
    pub name: PathBuf,
    pub text: Vec<u8>,
}

impl OneFile {
    /// The source with the effect of its flags written into it, if they have none but that.
    pub fn without_flags(&self, flags: &[impl AsRef<str>]) -> Option<Vec<u8>> {
        flags.iter().map(AsRef::as_ref).try_fold(self.text.clone(), |text, flag| {
            if let Some(name) = flag.strip_prefix("--cfg=") {
                let text =
                    String::from_utf8(text).ok()?.replace(&format!("cfg!({name})"), "cfg!(all())");
                let text = text.replace(&format!("cfg({name})"), "cfg(all())");
                Some(text.replace(&format!("cfg(not({name}))"), "cfg(any())").into_bytes())
            } else if let Some(definition) = flag.strip_prefix("-D") {
                let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
                Some([format!("#define {name} {value}\n").into_bytes(), text].concat())
            } else {
                ["-O", "-std=", "-W", "-g", "-I"]
                    .iter()
                    .any(|harmless| flag.starts_with(harmless))
                    .then_some(text)
            }
        })
    }
}

/// What an export needs of the layers above.
pub trait Assistant: Sync {
    /// With what it includes inlined, less `testlib.h` if the site has its own.
    fn flatten(&self, program: &ProgramFile, keeps_testlib: bool) -> Result<OneFile>;
    /// The compiled-in solver, as a source.
    fn built_in_solver(&self) -> Result<OneFile>;
    /// What a solution gets, for one that does not declare it exactly. `None` if it cannot run here.
    fn result(&self, submission: &Submission) -> Result<Option<(Verdict, f64)>>;
    /// Whether a program that builds here does so under this `-std=` flag too.
    fn builds_with(&self, program: &ProgramFile, standard: &str) -> Result<bool>;
    /// The first of `tests` that a solution fails beyond doubt, by their places in the suite.
    fn first_failure(&self, submission: &Submission, tests: &[usize]) -> Result<Option<usize>>;
    /// The longest that any solution which has to pass takes on a test.
    fn slowest_accepted_seconds(&self) -> Result<f64>;
}

struct Export<'a> {
    problem: &'a Problem,
    suite: &'a Suite,
    subtasks: &'a [SubtaskSummary],
    /// The subtasks as they are written.
    parts: Vec<subtasks::Part>,
    /// Whether the checker may give a share of a test.
    has_points: bool,
    assistant: &'a dyn Assistant,
    jobs: usize,
}

/// Returns what the user has to know about the result.
pub fn write(
    problem: &Problem,
    suite: &Suite,
    subtasks: &[SubtaskSummary],
    target: Target,
    out: &Path,
    assistant: &dyn Assistant,
    jobs: usize,
) -> Result<Vec<String>> {
    files::refuse_existing(out)?;
    ensure!(
        !problem.uses_files_as_stored,
        "an ICPC package cannot be exported; other judges take it as it is"
    );
    suite.require_whole()?;
    let has_files = problem.files.input.is_some() || problem.files.output.is_some();
    ensure!(!has_files || target == Target::Hydro, "that format has no input or output files");
    let (parts, has_points) = (subtasks::flat(suite)?, points::are_given(&problem.output_check));
    let export = Export { problem, suite, subtasks, parts, has_points, assistant, jobs };
    if target != Target::Icpc {
        let (zip, notes) = export.for_site(target)?;
        return files::create(out, &zip).map(|()| notes);
    }
    let cannot = || format!("cannot write {}", out.display());
    std::fs::create_dir_all(files::folder_of(out)).with_context(cannot)?;
    let staging = tempfile::TempDir::with_prefix_in(".export-", files::folder_of(out))
        .with_context(cannot)?;
    let mut notes = export.as_package(&staging.path().join("package"))?;
    files::refuse_existing(out)?;
    std::fs::rename(staging.path().join("package"), out).with_context(cannot)?;
    let name = out.file_name().unwrap_or_default().as_encoded_bytes();
    if !name.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        notes.push("problemtools wants a folder's name to hold only a to z and digits".to_string());
    }
    Ok(notes)
}

/// A YAML string. Any JSON string is one.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Export<'_> {
    /// `None` unless it is in Markdown.
    fn statement(&self, has_samples: bool) -> Result<Option<Statement>> {
        let path = self.problem.statement.as_ref().filter(|path| statement::is_markdown(path));
        path.map(|_| Statement::of(self.problem, self.subtasks, has_samples.then_some(self.suite)))
            .transpose()
    }
}
