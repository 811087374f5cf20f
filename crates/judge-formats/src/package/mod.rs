//! ICPC (Kattis) problem packages, in the legacy format and in 2025-09 with its drafts. A package is
//! only read.

mod data;
mod groups;
mod passes;
mod programs;
mod settings;
mod submissions;
#[cfg(test)]
mod tests;

pub(crate) use self::programs::{preferred_python, slowness};

use self::programs::Programs;
use self::settings::Settings;
use crate::sources_only::{CHECK_OVERTIME, refuse_comparisons};
use crate::{Options, ProblemSource, Purpose, source};
use anyhow::Result;
use judge_base::{events, files, text};
use judge_model::{Problem, Timing};
use judge_run::Source;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub const SETTINGS: &str = "problem.yaml";

/// What a folder holds, less the names that the format says to ignore.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = files::entries(folder)?;
    entries.retain(|path| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let counts = !name.starts_with(b"-")
            && name.iter().all(|it| it.is_ascii_alphanumeric() || b"_.-".contains(it));
        if !counts {
            events::warn(format!(
                "{} is ignored, as the format allows no such name",
                text::path(path)
            ));
        }
        counts
    });
    Ok(entries)
}

pub struct Package {
    folder: PathBuf,
    settings: Settings,
}

impl ProblemSource for Arc<Package> {
    fn problem(&self, purpose: Purpose, flags: &Options) -> Result<Problem> {
        refuse_comparisons(flags)?;
        let (settings, suite) = (&self.settings, data::suite(self)?);
        let programs = Programs { package: self, shortcuts: flags.shortcuts };
        let submissions = submissions::read(self)?;
        let mut problem = Problem {
            id: Some(self.folder.to_string_lossy().into_owned()),
            title: settings.title.clone(),
            statement: self.statement()?,
            limits: settings.limits,
            timing: settings
                .timing
                .clone()
                .map(|timing| {
                    Ok::<_, anyhow::Error>(Timing { fingerprint: self.fingerprint()?, ..timing })
                })
                .transpose()?,
            margins: settings.margins,
            validator: programs.validator()?,
            output_check: programs
                .output_check(suite.tests.last().and_then(|test| test.arguments.tokens))?,
            solver: programs.solver(&submissions, data::loosest_arguments(&suite))?,
            loosest_arguments: data::loosest_arguments(&suite),
            submissions,
            is_package: true,
            uses_files_as_stored: true,
            ..Problem::default()
        };
        // It is read at once, so that its faults show, and again only if it is wanted twice.
        let (package, first) = (self.clone(), Mutex::new(Some(suite)));
        let again = move || data::suite(&package);
        problem.suite =
            Some(Box::new(move |_| judge_base::lock(&first).take().map_or_else(&again, Ok)));
        flags.apply(&mut problem)?;
        if purpose == Purpose::Check {
            problem.limits.overtime = problem.margins.map_or(CHECK_OVERTIME, |it| it.slow);
        }
        Ok(problem)
    }

    /// With the package's `include/` files around it.
    fn solution(&self, path: &Path, flags: &Options) -> Result<Source> {
        programs::staged(self, flags.solution(path)?, true)
    }

    fn failures(&self) -> PathBuf {
        source::failures_outside(&self.folder)
    }
}

impl Package {
    pub fn open(folder: &Path) -> Result<Arc<Package>> {
        let folder: PathBuf = folder.components().collect();
        Ok(Arc::new(Package { settings: Settings::read(&folder)?, folder }))
    }

    /// In English, if there is one.
    fn statement(&self) -> Result<Option<PathBuf>> {
        let mut all = [
            files::entries(&self.folder.join("statement"))?,
            files::entries(&self.folder.join("problem_statement"))?,
        ]
        .concat();
        let name =
            |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        all.retain(|path| {
            name(path).starts_with("problem.")
                && [".md", ".tex"].iter().any(|it| name(path).ends_with(it))
        });
        Ok(all.into_iter().min_by_key(|path| !name(path).contains(".en.")))
    }

    /// Of all that a derived time limit rests on.
    fn fingerprint(&self) -> Result<String> {
        let parts = [SETTINGS, "data", "submissions", "include"].map(|part| self.folder.join(part));
        let entries =
            parts.iter().flat_map(|part| walkdir::WalkDir::new(part).sort_by_file_name()).flatten();
        let describe = |entry: walkdir::DirEntry| {
            let file = entry.path().metadata().ok().filter(|file| file.is_file())?;
            Some(format!(
                "{:?} {} {:?}",
                entry.path().strip_prefix(&self.folder),
                file.len(),
                file.modified()
            ))
        };
        let tools = judge_run::languages::LANGUAGES
            .map(|it| (std::env::var_os(it.variable), which::which(it.tools[0]).ok()));
        let setting =
            format!("{:?} {tools:?} {:?}", self.folder.canonicalize()?, preferred_python());
        Ok(files::hash(entries.filter_map(describe).chain([setting])))
    }
}
