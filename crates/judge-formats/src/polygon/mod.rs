//! Polygon packages, with their generated tests or without. A package is only read.

mod groups;
mod solutions;
mod statement;
mod tests;
mod xml;

use self::xml::Element;
use crate::sources_only::{self, CHECK_OVERTIME};
use crate::{Options, ProblemSource, Purpose, source};
use anyhow::{Context, Result, ensure};
use judge_base::{MIB, events};
use judge_model::*;
use judge_run::roles::*;
use judge_run::{Source, languages};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const DESCRIPTOR: &str = "problem.xml";
/// Where its headers are.
const RESOURCES: &str = "files";

pub struct Polygon {
    folder: PathBuf,
    root: Element,
}

impl ProblemSource for Arc<Polygon> {
    fn problem(&self, purpose: Purpose, flags: &Options) -> Result<Problem> {
        sources_only::refuse_comparisons(flags)?;
        let mut problem = self.read(flags.shortcuts).with_context(|| self.descriptor())?;
        let package = self.clone();
        problem.suite =
            Some(Box::new(move |_| tests::suite(&package).with_context(|| package.descriptor())));
        let NamedFiles { input: input_file, output: output_file } = problem.files.clone();
        flags
            .clone()
            .or(Options { input_file, output_file, ..Options::default() })
            .apply(&mut problem)?;
        if purpose == Purpose::Check {
            problem.limits.overtime = CHECK_OVERTIME;
        }
        Ok(problem)
    }

    fn solution(&self, path: &Path, flags: &Options) -> Result<Source> {
        Ok(sources_only::with_headers(flags.solution(path)?, &[self.folder.join(RESOURCES)]))
    }

    fn failures(&self) -> PathBuf {
        source::failures_outside(&self.folder)
    }
}

impl Polygon {
    pub fn open(folder: &Path) -> Result<Arc<Polygon>> {
        Ok(Arc::new(Polygon {
            root: Element::read(&folder.join(DESCRIPTOR))?,
            folder: folder.components().collect(),
        }))
    }

    fn descriptor(&self) -> String {
        self.folder.join(DESCRIPTOR).display().to_string()
    }

    /// The final tests, which any pretests are a part of.
    fn testset(&self) -> Result<&Element> {
        let all = self.root.all("judging/testset");
        all.iter()
            .find(|it| it.get("name") == Some("tests"))
            .or(all.first())
            .copied()
            .context("it has no <testset>")
    }

    fn limits(&self) -> Result<Limits> {
        let testset = self.testset()?;
        let seconds = testset.number("time-limit")?.context("it has no <time-limit>")? / 1000.0;
        let memory_mib = (testset.number("memory-limit")?.context("it has no <memory-limit>")?
            / MIB as f64)
            .ceil() as u64;
        check_seconds(seconds).and(check_memory(memory_mib))?;
        Ok(Limits { seconds, memory_mib, ..Limits::default() })
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.join(relative.replace('\\', "/"))
    }

    /// Of an element that has a `<source>`. Its `<binary>` is for Windows.
    fn source(&self, program: &Element) -> Result<Source> {
        let element = program.first("source").context("a program has no <source>")?;
        let (mut source, kind) = (
            Source::from(self.path(element.need("path")?)),
            element.get("type").unwrap_or_default(),
        );
        if ["python.2", "python.pypy2"].iter().any(|it| kind.starts_with(it)) {
            source.language = Some(&languages::PYTHON_2);
        } else if kind.starts_with("python.pypy3") {
            source.compiler = crate::package::preferred_python();
        } else if languages::of(&source.path)
            .is_some_and(|it| it.inputs == languages::Inputs::Headers)
        {
            source.flags.push(format!("-I{}", self.folder.join(RESOURCES).display()));
            let year =
                ["11", "14", "17"].into_iter().find(|year| kind.contains(&format!("g++{year}")));
            // The plain type is that of the oldest packages.
            let year = year
                .or((kind == "cpp.g++").then_some("11"))
                .or(kind.starts_with("cpp.ms").then_some("17"));
            source.flags.extend(year.map(|year| format!("-std=gnu++{year}")));
        }
        Ok(source)
    }

    fn program(
        &self,
        role: &'static str,
        element: &Element,
        shortcuts: bool,
    ) -> Result<JuryProgram> {
        Ok(sources_only::jury_program(
            role,
            Source { shortcuts, ..self.source(element)? },
            &self.folder,
            self.limits()?,
        ))
    }

    fn read(&self, shortcuts: bool) -> Result<Problem> {
        let (root, judging) =
            (&self.root, self.root.first("judging").context("it has no <judging>")?);
        ensure!(
            judging.number("run-count")?.is_none_or(|it| it <= 1.0),
            "solutions that run twice are not supported"
        );
        ensure!(
            root.all("files/resources/file/assets/asset")
                .iter()
                .all(|it| it.get("name") != Some("solution")),
            "solutions that are built with a grader are not supported"
        );
        let file = |name, stream| {
            judging
                .get(name)
                .filter(|it| *it != stream && root.first("assets/interactor").is_none())
                .map(String::from)
        };
        let files = NamedFiles {
            input: file("input-file", "stdin"),
            output: file("output-file", "stdout"),
        };
        let (names, validators) = (root.all("names/name"), root.all("assets/validators/validator"));
        let name = names.iter().find(|it| it.get("language") == Some("english")).or(names.first());
        if validators.len() > 1 {
            events::warn(format!("{}: only the first of its validators is run", self.descriptor()));
        }
        let validator = validators.first().copied().or(root.first("assets/validator"));
        let validator = validator.map(|it| self.program("validator", it, shortcuts)).transpose()?;
        let solver = solutions::reference(self)?
            .map(|it| self.program("solution", it, shortcuts))
            .transpose()?;
        let mut notes = Vec::new();
        Ok(Problem {
            id: Some(self.folder.to_string_lossy().into_owned()),
            title: name.and_then(|it| it.get("value")).unwrap_or_default().to_string(),
            statement: statement::stage(
                &self.folder,
                name.and_then(|it| it.get("language")).unwrap_or("english"),
            )?,
            limits: self.limits()?,
            validator: validator.map(|it| Arc::new(ValidatorProgram::new(it, Ranges::new())) as _),
            solver: solver
                .map(|program| Arc::new(SolverProgram { program, files: files.clone() }) as _),
            output_check: self.output_check(shortcuts)?,
            submissions: solutions::read(self, &files, &mut notes)?,
            loosest_arguments: tests::loosest_arguments(self)?,
            header_folders: vec![self.folder.join(RESOURCES)],
            is_package: true,
            files,
            notes,
            ..Problem::default()
        })
    }

    fn output_check(&self, shortcuts: bool) -> Result<OutputCheck> {
        let program = |role| {
            self.root
                .first(&format!("assets/{role}"))
                .map(|it| self.program(role, it, shortcuts))
                .transpose()
        };
        let protocol = Protocol::Testlib;
        let checker = program("checker")?.map(|it| {
            Arc::new(CheckerProgram { programs: vec![it], protocol }) as Arc<dyn Checker>
        });
        Ok(match program("interactor")? {
            Some(program) => {
                OutputCheck::Interactor(Arc::new(InteractorProgram { program, protocol, checker }))
            }
            None => OutputCheck::Checker(checker.context("it has no <checker>")?),
        })
    }
}
