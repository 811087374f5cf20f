//! Problem folders: under a root, or else inside the binary.

mod first_suite;
mod manifest;
mod recipes;
mod record;
mod suite;

pub use manifest::check_name;
pub use record::record_hashes;

use self::manifest::Manifest;
use crate::contest_folder::FAILURES;
use crate::source::SubtaskSummary;
use crate::spec_file::SPEC;
use crate::{GeneratorCall, Options, ProblemSource, Purpose};
use anyhow::{Context, Result, bail, ensure};
use judge_base::{cache, events, files, text};
use judge_model::*;
use judge_run::Source;
use judge_run::roles::{Calling, enter};
use judge_spec::Spec;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub const PROBLEMS: &str = "problems";
pub const FIXTURES: &str = "fixtures";
pub const MANIFEST: &str = "problem.toml";

/// A problem that is compiled in.
pub trait BuiltIn: Sync {
    fn name(&self) -> &'static str;
    fn shapes(&self) -> Vec<Shape>;
    /// Sets the generator, the validator, the naive solver and the solver.
    fn fill_roles(&self, problem: &mut Problem);
}

/// Every problem within reach. One under the root hides a built-in one of the same name.
pub struct Library {
    pub root: Option<PathBuf>,
    pub built_ins: Vec<&'static dyn BuiltIn>,
    /// The files of the built-in problems, as a root would hold them.
    pub embedded: Vec<(PathBuf, &'static [u8])>,
}

/// A problem's folder, once its manifest is read.
pub struct ProblemFolder<'a> {
    pub id: String,
    /// `None` for the copy inside the binary.
    pub root: Option<PathBuf>,
    library: &'a Library,
    manifest: Manifest,
}

/// The given folder, or else the nearest one upwards that has a problem.
pub fn find_root(given: Option<PathBuf>) -> Result<Option<PathBuf>> {
    if let Some(root) = &given {
        ensure!(root.is_dir(), "the root {} is not a folder", root.display());
    }
    let depth = std::env::current_dir().map_or(0, |here| here.ancestors().count());
    let mut upwards = (0..depth).map(|steps| PathBuf::from("../".repeat(steps)));
    Ok(given.or_else(|| upwards.find(|root| !ids_under(root).is_empty())))
}

fn ids_under(root: &Path) -> Vec<String> {
    let folders = fs::read_dir(root.join(PROBLEMS)).into_iter().flatten().flatten();
    let problems = folders.filter(|folder| folder.path().join(MANIFEST).is_file());
    problems.filter_map(|folder| folder.file_name().into_string().ok()).collect()
}

impl Library {
    pub fn ids(&self) -> BTreeSet<String> {
        let embedded = self.built_ins.iter().map(|built_in| built_in.name().to_string());
        embedded.chain(self.root.iter().flat_map(|root| ids_under(root))).collect()
    }

    /// A file of a problem's folder, if it has one, with its path. No root means the binary's copy.
    fn read(&self, root: Option<&Path>, id: &str, name: &str) -> Result<Option<(PathBuf, String)>> {
        let path = root.unwrap_or(Path::new("")).join(PROBLEMS).join(id).join(name);
        let text = match root {
            Some(_) => files::exists(&path).then(|| files::read_string(&path)).transpose()?,
            None => self
                .embedded
                .iter()
                .find(|(name, _)| *name == path)
                .map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned()),
        };
        Ok(text.map(|text| (path, text)))
    }

    pub fn find(&self, id: &str) -> Result<ProblemFolder<'_>> {
        let id = id.trim_end_matches('/');
        // The checkout may have had other problems in it when this binary was built.
        if !self.ids().contains(id) {
            bail!(text::unknown("problem", id, self.ids().iter().map(String::as_str)));
        }
        self.open(self.root.clone().filter(|root| ids_under(root).iter().any(|own| own == id)), id)
    }

    /// The problem whose `problem.toml` lies in this folder.
    pub fn at(&self, folder: &Path) -> Result<ProblemFolder<'_>> {
        let is_in_place = |folder: &PathBuf| {
            folder.parent().is_some_and(|it| it.ends_with(PROBLEMS)) && folder.file_name().is_some()
        };
        let forms =
            [folder.components().collect(), std::path::absolute(folder)?, folder.canonicalize()?];
        let found = forms.into_iter().find(is_in_place).with_context(|| {
            format!(
                "{} has to lie in a folder named {PROBLEMS}, with {FIXTURES} beside that",
                folder.display()
            )
        })?;
        let id = found.file_name().unwrap_or_default().to_string_lossy();
        self.open(found.ancestors().nth(2).map(Path::to_path_buf), &id)
    }

    /// Those under the root, or else the built-in ones.
    pub fn own_ids(&self) -> BTreeSet<String> {
        let own = BTreeSet::from_iter(self.root.iter().flat_map(|root| ids_under(root)));
        if own.is_empty() { self.ids() } else { own }
    }

    fn open(&self, root: Option<PathBuf>, id: &str) -> Result<ProblemFolder<'_>> {
        let (path, text) = self
            .read(root.as_deref(), id, MANIFEST)?
            .with_context(|| format!("{id} has no {MANIFEST}"))?;
        let spec = self.read(root.as_deref(), id, SPEC)?;
        let spec =
            spec.map(|(name, text)| Spec::parse(&name.to_string_lossy(), &text)).transpose()?;
        let manifest = Manifest::parse(&text, &self.built_ins, spec)
            .with_context(|| path.display().to_string())?;
        Ok(ProblemFolder { id: id.to_string(), root, library: self, manifest })
    }
}

impl ProblemSource for ProblemFolder<'_> {
    fn problem(&self, purpose: Purpose, flags: &Options) -> Result<Problem> {
        if purpose == Purpose::Roles {
            return self.roles(flags);
        }
        let mut problem = self.whole(flags)?;
        if purpose == Purpose::Check {
            problem.validator()?;
            problem.solver()?;
            problem.notes = self.omissions(&problem)?;
        }
        Ok(problem)
    }

    fn failures(&self) -> PathBuf {
        Path::new(FAILURES).join(&self.id)
    }

    fn folder(&self) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(PROBLEMS).join(&self.id))
    }

    fn fixtures(&self) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(FIXTURES).join(&self.id))
    }

    fn complete(&self, proposer: Proposer) -> Result<()> {
        let own = self.root.as_ref().zip(self.folder());
        own.map_or(Ok(()), |(root, folder)| self.write_what_is_missing(root, &folder, proposer))
    }

    fn built_in(&self) -> Option<&'static str> {
        self.manifest.built_in.map(BuiltIn::name)
    }

    fn subtasks(&self) -> Vec<SubtaskSummary> {
        let subtasks = self.manifest.subtasks.iter().map(|subtask| subtask.get_ref()).enumerate();
        subtasks
            .map(|(index, it)| SubtaskSummary {
                name: it.name.clone(),
                score: it.score,
                limits: self.manifest.limits_of(index),
                rules: it.rules.clone(),
            })
            .collect()
    }
}

impl ProblemFolder<'_> {
    /// The problem with its roles, which is all that most commands need. `flags` win.
    fn roles(&self, flags: &Options) -> Result<Problem> {
        let manifest = &self.manifest;
        let (id, title, parameters) =
            (Some(self.id.clone()), manifest.title.clone(), manifest.parameters());
        let mut problem = Problem { id, title, parameters, ..Problem::default() };
        manifest.built_in.into_iter().for_each(|built_in| built_in.fill_roles(&mut problem));
        let options = flags.clone().or(self.options()?);
        Options { spec: None, rules: None, ..options }.apply(&mut problem)?;
        manifest.spec.iter().for_each(|spec| problem.take_spec(spec.clone()));
        flags.apply_spec(&mut problem)?;
        Ok(problem)
    }

    /// With its tests, statement and solutions too. Compilers need files, so a built-in problem is
    /// unpacked into the cache.
    fn whole(&self, flags: &Options) -> Result<Problem> {
        let root = self.root.clone().map_or_else(|| cache::unpack(&self.library.embedded), Ok)?;
        let (mut problem, folder) = (self.roles(flags)?, root.join(PROBLEMS).join(&self.id));
        // A page or a PDF that was made from the text may lie beside it.
        let statements = files::entries(&folder)?
            .into_iter()
            .filter(|it| it.file_stem().is_some_and(|it| it == "statement"));
        problem.statement =
            statements.min_by_key(|path| path.extension().is_none_or(|it| it != "md"));
        let layout =
            suite::Layout::of(&self.manifest, folder.clone(), root.join(FIXTURES).join(&self.id))?;
        problem.suite = Some(Box::new(move |problem| layout.suite(problem)));

        let full_marks = self.subtasks().iter().map(|subtask| f64::from(subtask.score)).sum();
        problem.submissions.extend(problem.solver.clone().map(|solver| Submission {
            slowness: None,
            name: "(solver)".to_string(),
            path: solver.path().unwrap_or_default(),
            flags: Vec::new(),
            expectation: Expectation::Exactly(Verdict::Ac, Some(full_marks)),
            enter: Box::new(move |limits| {
                Ok(Entry::Ready { contestant: solver.enter(limits)?, warnings: Vec::new() })
            }),
        }));
        for solution in self.manifest.solutions.iter().map(|solution| solution.get_ref()) {
            let (path, flags, files) =
                (folder.join(&solution.file), solution.flags.clone(), problem.files.clone());
            let source = Source { flags: flags.clone(), ..path.clone().into() };
            problem.submissions.push(Submission {
                slowness: None,
                name: solution.file.to_string_lossy().into_owned(),
                path,
                flags,
                expectation: Expectation::Exactly(solution.verdict, solution.score),
                enter: Box::new(move |limits| enter(&source, limits, &files)),
            });
        }
        Ok(problem)
    }

    /// What a finished problem would have.
    fn omissions(&self, problem: &Problem) -> Result<Vec<String>> {
        let (Some(folder), Some(fixtures)) = (self.folder(), self.fixtures()) else {
            return Ok(Vec::new());
        };
        let programs = problem.submissions.iter().map(|it| it.path.clone());
        let declared = Vec::from_iter(
            programs
                .chain(problem.naive.as_ref().and_then(|it| it.path()))
                .flat_map(fs::canonicalize),
        );
        let mut notes = Vec::new();
        for path in files::entries(&folder.join("solutions"))? {
            if judge_run::languages::of(&path).is_some()
                && !declared.contains(&path.canonicalize()?)
            {
                notes.push(format!(
                    "{} is not among the [[solutions]], so it is not run",
                    text::path(path.strip_prefix(&folder)?)
                ));
            }
        }
        notes.extend(problem.statement.is_none().then(|| "there is no statement.md".to_string()));
        if !crate::test_folder::fixtures(&fixtures, false)?.iter().any(|test| test.is_sample) {
            notes.push(format!(
                "there is no sample; add {}",
                text::path(&fixtures.join("sample.in"))
            ));
        }
        if self.manifest.tests.is_none() && self.manifest.spec.is_some() {
            notes.push(
                "there are no [[tests]] yet; --record writes a suite from the spec".to_string(),
            );
        }
        Ok(notes)
    }

    fn options(&self) -> Result<Options> {
        let (manifest, folder) = (&self.manifest, self.folder().unwrap_or_default());

        let programs = manifest.programs.clone();
        let compares_tokens = programs.checker.is_none() && programs.interactor.is_none();
        if !compares_tokens && (manifest.tolerance.is_some() || manifest.ignore_case) {
            events::warn(format!(
                "in {MANIFEST}, `tolerance` and `ignore-case` do nothing beside a checker or an interactor"
            ));
        }
        let call = |path: PathBuf| {
            let dashes = manifest
                .generator
                .dashes
                .unwrap_or_else(|| asks_testlib_for(&path, &manifest.limits()));
            GeneratorCall { path, calling: if dashes { Calling::Dashed } else { Calling::Plain } }
        };
        Ok(Options {
            time_limit: Some(*manifest.time_limit.get_ref()),
            memory_limit: Some(*manifest.memory_limit.get_ref()),
            tolerance: manifest
                .tolerance
                .as_ref()
                .map(|it| *it.get_ref())
                .filter(|_| compares_tokens),
            ignore_case: Some(manifest.ignore_case && compares_tokens),
            input_file: manifest.input_file.clone(),
            output_file: manifest.output_file.clone(),
            generator: programs.generator.map(|file| call(folder.join(file))),
            validator: programs.validator,
            naive: programs.naive,
            solver: programs.solver,
            checker: programs.checker,
            interactor: programs.interactor,
            ..Options::default()
        }
        .under(&folder))
    }
}

/// Whether a generator reads one of the parameters with testlib's `opt`, which needs the dash.
fn asks_testlib_for(generator: &Path, limits: &Ranges) -> bool {
    let source = String::from_utf8_lossy(&fs::read(generator).unwrap_or_default()).into_owned();
    let calls = regex_lite::Regex::new(r#"\bopt\s*(?:<[^>]*>)?\s*\(\s*"([^"]+)""#)
        .expect("the pattern is valid");
    source.contains("testlib.h")
        && calls.captures_iter(&source).any(|call| limits.contains_key(&call[1]))
}
