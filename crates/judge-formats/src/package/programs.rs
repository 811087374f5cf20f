//! A package's programs: which there are, and the source that each is built from.

use super::Package;
use super::passes::AllPasses;
use super::settings::{Settings, Version};
use crate::yaml::with_constants;
use anyhow::{Result, ensure};
use judge_base::{cache, files};
use judge_model::*;
use judge_run::roles::*;
use judge_run::{Source, languages};
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Files that lie among programs and are none.
const NOT_PROGRAMS: [&str; 12] =
    ["h", "hpp", "md", "txt", "yaml", "bin", "exe", "out", "o", "class", "pyc", "log"];

pub struct Programs<'a> {
    pub package: &'a Package,
    pub shortcuts: bool,
}

pub fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = super::entries(folder)?;
    entries.retain(|path| match path.is_dir() {
        // One that cannot be read is kept, so that its build says so.
        true => !files::entries(path).is_ok_and(|inside| inside.is_empty()),
        false => {
            path.extension().is_none_or(|it| !NOT_PROGRAMS.iter().any(|other| it == *other))
                && !path.ends_with("README")
        }
    });
    Ok(entries)
}

fn output_validators(folder: &Path) -> Result<Vec<PathBuf>> {
    let newer = folder.join("output_validator");
    Ok(match &programs_in(&newer)?[..] {
        [] => programs_in(&folder.join("output_validators"))?,
        // Drafts kept it one folder further down.
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![newer],
    })
}

pub fn is_custom(folder: &Path, settings: &Settings) -> Result<bool> {
    Ok(settings.is_custom
        || (settings.version > Version::Legacy && !output_validators(folder)?.is_empty()))
}

/// The judges that use this format run PyPy, and their time limits suppose it.
pub fn preferred_python() -> Option<OsString> {
    let is_free = std::env::var_os(languages::PYTHON.variable).is_none_or(|it| it.is_empty());
    which::which("pypy3").ok().filter(|_| is_free).map(Into::into)
}

pub fn slowness(submission: &Path) -> Option<&'static str> {
    let is_python =
        Source::from(submission.to_path_buf()).installed_language() == Some(&languages::PYTHON);
    (is_python && preferred_python().is_none())
        .then_some("it did not run on pypy3, which the time limit may suppose")
}

/// Old scripts often have no `#!` line, and then only their text tells.
fn is_python_2(text: &str) -> bool {
    let has = |pattern| Regex::new(pattern).expect("the patterns are valid").is_match(text);
    let uses_it =
        has(r#"(?m)^(?:[^#'"\n]*:)?[ \t]*print +(?:[\w"']|>>)|^[^#'"\n]*\b(?:raw_input|xrange)\("#);
    let serves_both = has(
        r"\b(?:raw_input|xrange) *=|NameError|version_info|def (?:raw_input|xrange)|import.*\b(?:six|xrange)\b",
    );
    has(r"\A#!.*python2") || (!has(r"\A#!.*(?:python|pypy)3") && uses_it && !serves_both)
}

/// A program with the constants filled in and, for a solution, the included files around it.
pub fn staged(package: &Package, mut source: Source, is_solution: bool) -> Result<Source> {
    let parts = if source.has_scripts() { None } else { source.parts().ok().flatten() };
    let mut code = parts.as_ref().map(|(language, _)| language.code);
    if let Some((_, files)) =
        parts.as_ref().filter(|(it, _)| **it == languages::PYTHON && source.language.is_none())
        && package.settings.version < Version::Stable
        && source.compiler.is_none()
        && is_python_2(&String::from_utf8_lossy(&files::read_raw(Some(&files[0]))?))
    {
        (source.language, code) = (Some(&languages::PYTHON_2), Some(languages::PYTHON_2.code));
    }
    let default = (package.settings.version > Version::Legacy).then_some("default");
    let mut included =
        code.into_iter().chain(default).map(|name| package.folder.join("include").join(name));
    let included = included.find(|folder| is_solution && folder.is_dir());
    if included.is_none()
        && (package.settings.constants.is_empty() || !source.path.starts_with(&package.folder))
    {
        let working_folder = Some(source.path.clone()).filter(|it| it.is_dir());
        return Ok(Source { working_folder, ..source });
    }
    let mut contents = BTreeMap::new();
    for root in [&source.path].into_iter().chain(&included) {
        for path in files::tree(root)? {
            let name = path
                .strip_prefix(if root.is_dir() { root } else { root.parent().unwrap_or(root) })?
                .to_path_buf();
            let filled = String::from_utf8(files::read_raw(Some(&path))?)
                .map(|text| with_constants(&text, &package.settings.constants));
            contents
                .insert(name, filled.map_or_else(|binary| binary.into_bytes(), String::into_bytes));
        }
    }
    let has_driver = contents.keys().any(|name| {
        name.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("main") || it == "__main__")
    });
    let own_name = source.path.file_name().filter(|_| source.path.is_file());
    let folder = cache::unpack(&Vec::from_iter(contents))?;
    let entry = source
        .entry
        .clone()
        .or(own_name.filter(|_| !has_driver).map(|name| name.to_string_lossy().into_owned()));
    let path =
        own_name.filter(|_| included.is_none()).map_or(folder.clone(), |name| folder.join(name));
    Ok(Source {
        working_folder: Some(path.clone()).filter(|it| it.is_dir()),
        path,
        entry,
        language: source.language.or(parts.map(|(language, _)| language)),
        ..source
    })
}

impl Programs<'_> {
    fn program(&self, role: &'static str, path: &Path, is_solution: bool) -> Result<JuryProgram> {
        let Package { folder, settings } = self.package;
        let source = Source { shortcuts: self.shortcuts, ..path.to_path_buf().into() };
        let label = judge_base::text::path(path.strip_prefix(folder)?);
        Ok(JuryProgram::new(role, staged(self.package, source, is_solution)?, settings.limits)
            .of_package(label, settings.validation_seconds))
    }

    pub fn validator(&self) -> Result<Option<Arc<dyn Validator>>> {
        let folders = ["input_validators", "input_format_validators"]
            .map(|name| self.package.folder.join(name));
        let paths = [programs_in(&folders[0])?, programs_in(&folders[1])?].concat();
        let programs = paths
            .into_iter()
            .map(|path| Ok((path.clone(), self.program("input validator", &path, false)?)));
        let programs = programs.collect::<Result<Vec<_>>>()?;
        Ok(if programs.is_empty() {
            None
        } else {
            Some(Arc::new(PackageValidators::new(folders[0].clone(), programs)))
        })
    }

    pub fn grader(&self) -> Result<Option<Arc<JuryProgram>>> {
        let paths = programs_in(&self.package.folder.join("graders"))?;
        ensure!(paths.len() <= 1, "{} has several graders", self.package.folder.display());
        paths.first().map(|path| self.program("grader", path, false).map(Arc::new)).transpose()
    }

    pub fn output_check(&self, tokens: Option<Tokens>) -> Result<OutputCheck> {
        let Package { folder, settings } = self.package;
        if !is_custom(folder, settings)? {
            return Ok(OutputCheck::Tokens(tokens.unwrap_or_default()));
        }
        let protocol = Protocol::Icpc(match settings.version {
            _ if !settings.is_scored => Scoring::Never,
            Version::Legacy if settings.validator_scores => Scoring::Always,
            _ => Scoring::Maybe,
        });
        let paths = output_validators(folder)?;
        let mut programs = paths
            .iter()
            .map(|path| self.program("output validator", path, false))
            .collect::<Result<Vec<_>>>()?;
        ensure!(
            !programs.is_empty(),
            "{} asks for an output validator, and has none",
            folder.display()
        );
        if !settings.is_interactive {
            return Ok(OutputCheck::Checker(Arc::new(CheckerProgram { programs, protocol })));
        }
        ensure!(
            programs.len() == 1,
            "{} is interactive, and has several output validators",
            folder.display()
        );
        Ok(OutputCheck::Interactor(Arc::new(InteractorProgram {
            program: programs.remove(0),
            protocol,
            checker: None,
        })))
    }

    /// An accepted submission that can run here, in a compiled language if there is one.
    pub fn solver(
        &self,
        submissions: &[Submission],
        arguments: Arc<TestArguments>,
    ) -> Result<Option<Arc<dyn Solver>>> {
        let mut usable = Vec::new();
        for submission in submissions.iter().filter(|it| it.expectation.is_to_pass()) {
            let source = staged(self.package, submission.path.clone().into(), true)?;
            usable.extend(
                source.installed_language().map(|language| (language.runtime, &submission.path)),
            );
        }
        let Some((_, path)) = usable.into_iter().min() else { return Ok(None) };
        let program = self.program("accepted submission", path, true)?;
        let solver = SolverProgram { program, files: NamedFiles::default() };
        let Settings { most_passes, limits, .. } = self.package.settings;
        Ok(Some(match most_passes {
            Some(_) => Arc::new(AllPasses {
                solver,
                output_check: self.output_check(None)?,
                limits,
                arguments,
            }),
            None => Arc::new(solver),
        }))
    }
}
