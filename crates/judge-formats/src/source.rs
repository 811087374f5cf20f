//! Where a problem comes from. A new kind of problem meets this trait, and a package gets a row in
//! `PACKAGES`.

use crate::Options;
use crate::archive::{self, Archive};
use crate::contest_folder::{ContestFolder, FAILURES};
use crate::library_checker::{self, LibraryChecker};
use crate::package::{self, Package};
use crate::polygon::{self, Polygon};
use crate::problem_folder::{Library, MANIFEST};
use crate::spec_file::{self, SpecFile};
use anyhow::{Context, Result, bail};
use judge_base::files;
use judge_model::{Problem, Ranges};
use judge_run::Source;
use std::path::{Path, PathBuf};

/// What a command is going to do with a problem.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only call its programs. Its tests, statement and solutions may be left out.
    Roles,
    Test,
    Stress,
    Check,
}

pub struct SubtaskSummary {
    pub name: String,
    pub score: u32,
    pub limits: Ranges,
    /// What it adds to the spec.
    pub rules: Option<String>,
}

pub trait ProblemSource: Sync {
    /// `flags` win over what is stored.
    fn problem(&self, purpose: Purpose, flags: &Options) -> Result<Problem>;

    /// A solution, with the settings and the files that it gets here.
    fn solution(&self, path: &Path, flags: &Options) -> Result<Source> {
        flags.solution(path)
    }

    /// The solution that it was found by, if it is only what lies around one.
    fn own_solution(&self) -> Option<&Path> {
        None
    }

    /// Where `stress` saves its cases.
    fn failures(&self) -> PathBuf;

    /// The folder that its setter edits, if `judge` may record into it.
    fn folder(&self) -> Option<PathBuf> {
        None
    }

    /// Where its setter keeps small tests.
    fn fixtures(&self) -> Option<PathBuf> {
        None
    }

    /// Writes what its setter has left to the judge. It has to be opened again afterwards.
    fn complete(&self, _proposer: judge_model::Proposer) -> Result<()> {
        Ok(())
    }

    /// The compiled-in problem that fills the roles which have no program.
    fn built_in(&self) -> Option<&'static str> {
        None
    }

    /// Those that are known without finding the tests.
    fn subtasks(&self) -> Vec<SubtaskSummary> {
        Vec::new()
    }
}

type Opener = fn(&Path) -> Result<Box<dyn ProblemSource>>;

/// Each kind of package, by the file that marks its folder.
const PACKAGES: &[(&str, Opener)] = &[
    (package::SETTINGS, |folder| Ok(Box::new(Package::open(folder)?))),
    (polygon::DESCRIPTOR, |folder| Ok(Box::new(Polygon::open(folder)?))),
    (library_checker::INFO, |folder| Ok(Box::new(LibraryChecker::open(folder)?))),
];
/// A contest's folder may sort its packages into rounds.
const CONTEST_DEPTH: usize = 3;

fn opener(folder: &Path) -> Option<Opener> {
    PACKAGES.iter().find(|(mark, _)| files::exists(&folder.join(mark))).map(|it| it.1)
}

pub(crate) fn open_package(folder: &Path) -> Result<Box<dyn ProblemSource>> {
    opener(folder).with_context(|| no_problem_in(folder))?(folder)
}

pub fn no_problem_in(folder: &Path) -> String {
    let marks = Vec::from_iter(PACKAGES.iter().map(|it| it.0)).join(", ");
    format!("{} holds no problem: it has none of {MANIFEST}, {marks}", folder.display())
}

/// The folder itself, or else the packages under it.
pub fn packages_in(folder: &Path) -> Result<Vec<PathBuf>> {
    fn under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
        if opener(folder).is_some() {
            return Ok(vec![folder.to_path_buf()]);
        }
        let below = files::entries(folder)?
            .into_iter()
            .filter(|it| depth > 0 && it.is_dir() && (!it.is_symlink() || opener(it).is_some()));
        Ok(below.map(|it| under(&it, depth - 1)).collect::<Result<Vec<_>>>()?.concat())
    }
    under(folder, CONTEST_DEPTH)
}

/// What an argument names. A problem's ID wins where a file or a folder has that name too.
pub fn open<'a>(library: &'a Library, name: &Path) -> Result<Box<dyn ProblemSource + 'a>> {
    let id = name.to_string_lossy();
    Ok(match () {
        _ if library.ids().contains(id.trim_end_matches('/')) => Box::new(library.find(&id)?),
        _ if name.join(MANIFEST).is_file() => Box::new(library.at(name)?),
        _ if name.is_dir() => open_package(name)?,
        _ if archive::is_archive(name) => Box::new(Archive::open(name)?),
        _ if spec_file::is_spec(name) => Box::new(SpecFile(name.to_path_buf())),
        _ if name.exists() || judge_run::languages::of(name).is_some() => {
            Box::new(ContestFolder::beside(name)?)
        }
        _ => Box::new(library.find(&id)?),
    })
}

/// Whether a folder is a whole problem.
pub fn is_problem(library: &Library, folder: &Path) -> bool {
    library.ids().contains(folder.to_string_lossy().trim_end_matches('/'))
        || folder.join(MANIFEST).is_file()
        || opener(folder).is_some()
}

/// As [`open`], for a command that a lone solution is no use to.
pub fn open_problem<'a>(library: &'a Library, name: &Path) -> Result<Box<dyn ProblemSource + 'a>> {
    let source = open(library, name)?;
    if let Some(path) = source.own_solution() {
        bail!("{} is no problem or package; to judge a solution, use `judge test`", path.display());
    }
    Ok(source)
}

/// Where `stress` saves the cases of a problem that is only read. Nothing is written into its
/// folder, even from inside it.
pub fn failures_outside(folder: &Path) -> PathBuf {
    let folder = folder.canonicalize().unwrap_or(folder.to_path_buf());
    let is_inside = std::env::current_dir().is_ok_and(|here| here.starts_with(&folder));
    let above = folder.parent().filter(|_| is_inside).unwrap_or(Path::new(""));
    above.join(FAILURES).join(folder.file_name().unwrap_or_default())
}
