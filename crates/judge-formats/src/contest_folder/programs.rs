//! The programs and the spec beside a solution, found by their names.

use super::{ContestFolder, stem};
use crate::role_names::{self, Fit, RoleName};
use crate::{GeneratorCall, Options, spec_file};
use anyhow::{Result, bail};
use judge_base::{events, text};
use judge_run::languages;
use std::path::{Path, PathBuf};

impl ContestFolder {
    /// Fills the roles that are still open, by the names of files, and says which it took.
    pub(super) fn find_programs(&self, options: &mut Options, for_stress: bool) -> Result<()> {
        let mut taken = Vec::new();
        let mut fill = |role: &mut Option<PathBuf>, name: &RoleName| -> Result<()> {
            if role.is_none() {
                *role = self.program(name)?;
                let flag = name.flag;
                taken.extend(role.iter().map(|path| format!("--{flag} {}", text::path(path))));
            }
            Ok(())
        };
        if for_stress {
            let mut generator = options.generator.as_ref().map(|call| call.path.clone());
            if options.rules.is_none() {
                fill(&mut generator, &role_names::GENERATOR)?;
            }
            let found =
                generator.map(|path| GeneratorCall::parse(&path, Path::new(""))).transpose()?;
            options.generator = options.generator.take().or(found);
            fill(&mut options.naive, &role_names::NAIVE)?;
            fill(&mut options.validator, &role_names::VALIDATOR)?;
        }
        fill(&mut options.checker, &role_names::CHECKER)?;
        fill(&mut options.interactor, &role_names::INTERACTOR)?;
        if for_stress && options.spec.is_none() {
            options.spec = self.find_spec();
            taken.extend(options.spec.iter().map(|path| format!("--spec {}", text::path(path))));
        }
        if !taken.is_empty() {
            events::note(format!("taking {}", taken.join(" ")));
        }
        Ok(())
    }

    /// A task may come with one for each language.
    pub(super) fn find_grader(&self, solution: &Path) -> Option<PathBuf> {
        let language = languages::of(solution)
            .filter(|_| self.takes_neighbours && stem(solution) != role_names::GRADER)?;
        let suits = |path: &&PathBuf| {
            stem(path) == role_names::GRADER
                && languages::of(path).is_some_and(|it| language.takes_a_grader_in(it))
        };
        self.entries
            .iter()
            .filter(suits)
            .max_by_key(|it| languages::of(it) == Some(language))
            .cloned()
    }

    pub(super) fn find_spec(&self) -> Option<PathBuf> {
        let named =
            |name: &str| self.entries.iter().find(|it| spec_file::is_spec(it) && stem(it) == name);
        named(&stem(&self.solution)).or(named("input")).cloned()
    }

    /// Sources, and scripts that are no old build of a source.
    pub(super) fn programs(&self) -> Vec<&Path> {
        let is_source = |path: &Path| languages::of(path).is_some();
        let is_script = |path: &Path| {
            ["", "sh"].map(std::ffi::OsStr::new).contains(&path.extension().unwrap_or_default())
                && which::which(Path::new(".").join(path)).is_ok()
                && self.entries.iter().all(|it| !is_source(it) || stem(it) != stem(path))
        };
        let files = self.entries.iter().map(PathBuf::as_path).filter(|path| path.is_file());
        files.filter(|path| is_source(path) || is_script(path)).collect()
    }

    fn program(&self, role: &RoleName) -> Result<Option<PathBuf>> {
        let mut found = self.programs();
        found.retain(|path| stem(path) != stem(&self.solution));
        let others = Vec::from_iter(found.iter().copied().filter(|it| !role_names::is_helper(it)));
        let fit = |path: &Path| role.fit(path, &self.solution, &others);
        let (flag, best) = (role.flag, found.iter().map(|path| fit(path)).max().unwrap_or(Fit::No));
        found.retain(|path| fit(path) == best);
        if best == Fit::Unclear {
            events::note(format!(
                "{} is not taken for the {flag}; --{flag} would take it",
                text::path(found[0])
            ));
        }
        if best < Fit::Shared {
            return Ok(None);
        }
        if found.len() > 1 {
            let names = Vec::from_iter(found.iter().map(|path| path.display().to_string()));
            bail!(
                "{} could each play the same part; choose one with --{flag}",
                names.join(" and ")
            );
        }
        Ok(Some(found[0].to_path_buf()))
    }
}
