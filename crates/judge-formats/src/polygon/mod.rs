//! Polygon packages, with their generated tests or without. A package is only read.

mod examples;
mod groups;
mod solutions;
mod statement;
mod tests;
mod xml;

use self::xml::Element;
use crate::sources_only::{self, CHECK_OVERTIME};
use crate::{Options, ProblemSource, Purpose, source};
use anyhow::{Context, Result, ensure};
use judge_base::{MIB, cache, files};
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
        Ok(flags.solution(path)?.with_headers(&[self.folder.join(RESOURCES)]))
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

    /// In English, if it has one.
    fn name(&self) -> Option<&Element> {
        let names = self.root.all("names/name");
        names.iter().find(|it| it.get("language") == Some("english")).or(names.first()).copied()
    }

    fn language(&self) -> &str {
        self.name().and_then(|it| it.get("language")).unwrap_or("english")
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
            source = portable(source.with_headers(&[self.folder.join(RESOURCES)]))?;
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
        let source = Source { shortcuts, ..self.source(element)? };
        Ok(sources_only::jury_program(role, source, &name_of(element)?, self.limits()?))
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
        let validators = root.all("assets/validators/validator");
        let validators = validators.into_iter().chain(root.first("assets/validator")).map(|it| {
            let program = self.program("validator", it, shortcuts)?;
            Ok(Arc::new(ValidatorProgram::of_polygon(program)) as Arc<dyn Validator>)
        });
        let validators = validators.collect::<Result<Vec<_>>>()?;
        let solver = solutions::reference(self)?
            .map(|it| self.program("solution", it, shortcuts))
            .transpose()?;
        let mut notes = Vec::new();
        Ok(Problem {
            id: Some(self.folder.to_string_lossy().into_owned()),
            title: self.name().and_then(|it| it.get("value")).unwrap_or_default().to_string(),
            statement: statement::stage(&self.folder, self.language())?,
            limits: self.limits()?,
            validator: (!validators.is_empty()).then(|| Arc::new(AllValidators(validators)) as _),
            solver: solver
                .map(|program| Arc::new(SolverProgram { program, files: files.clone() }) as _),
            output_check: self.output_check(shortcuts)?,
            submissions: solutions::read(self, &files, &mut notes)?,
            loosest_arguments: tests::loosest_arguments(self)?,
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

/// The path of an element's `<source>`, within the package.
fn name_of(program: &Element) -> Result<PathBuf> {
    let source = program.first("source").context("a program has no <source>")?;
    Ok(source.need("path")?.replace('\\', "/").into())
}

/// Polygon runs on Windows, where `%I64d` is a 64-bit integer. Here it would be a 32-bit one, padded
/// to 64 places, so such a program is built from a copy that says `%lld`.
fn portable(source: Source) -> Result<Source> {
    // One that cannot be read fails when it is built.
    let Ok(bytes) = files::read_raw(Some(&source.path)) else { return Ok(source) };
    let text = String::from_iter(bytes.into_iter().map(char::from));
    let format = regex_lite::Regex::new(r"(%[-+#\d.*]*)I64([diuoxX])")?;
    if !format.is_match(&text) {
        return Ok(source);
    }
    let copy = Vec::from_iter(format.replace_all(&text, "${1}ll$2").chars().map(|it| it as u8));
    let name = PathBuf::from(source.path.file_name().unwrap_or_default());
    let folder = files::folder_of(&source.path).to_path_buf();
    let path = cache::unpack(&[(name.clone(), copy)])?.join(name);
    Ok(Source { path, ..source }.with_headers(&[folder]))
}
