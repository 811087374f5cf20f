//! Library Checker's problems. Their tests are generated into the cache, and held to `hash.json`.

mod statement;

use crate::sources_only::{self, CHECK_OVERTIME, cached};
use crate::{Options, ProblemSource, Purpose, source};
use anyhow::{Context, Result, bail, ensure};
use judge_base::{cache, events, files};
use judge_model::Verdict::{Mle, Ole, Re, Tle, Wa};
use judge_model::*;
use judge_run::roles::*;
use judge_run::{Source, languages};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const INFO: &str = "info.toml";
const HASHES: &str = "hash.json";
const PARAMETERS: &str = "params.h";
const REFERENCE: &str = "correct.cpp";
/// As on its site.
const MEMORY_MIB: u64 = 1024;

#[derive(Deserialize)]
struct Info {
    #[serde(default)]
    title: String,
    timelimit: f64,
    checker: Option<PathBuf>,
    verifier: Option<PathBuf>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Declared>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct Tests {
    name: PathBuf,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Declared {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Whether it is a function for the problem's grader to call.
    function: bool,
}

pub struct LibraryChecker {
    folder: PathBuf,
    info: Info,
    limits: Limits,
    header_folders: Vec<PathBuf>,
}

impl ProblemSource for Arc<LibraryChecker> {
    fn problem(&self, purpose: Purpose, flags: &Options) -> Result<Problem> {
        sources_only::refuse_comparisons(flags)?;
        let Info { title, checker, verifier, solutions, params, .. } = &self.info;
        let program = |role, path: &Path| self.program(role, path, flags.shortcuts);
        let checker = program("checker", checker.as_deref().unwrap_or("checker.cpp".as_ref()));
        let verifier = program("verifier", verifier.as_deref().unwrap_or("verifier.cpp".as_ref()));
        let solver = SolverProgram {
            program: program("solution", &Path::new("sol").join(REFERENCE)),
            files: NamedFiles::default(),
        };
        let (reference, package) =
            (Declared { name: REFERENCE.to_string(), ..Declared::default() }, self.clone());
        let mut problem = Problem {
            id: Some(self.folder.to_string_lossy().into_owned()),
            title: title.clone(),
            statement: statement::stage(&self.folder, params)?,
            limits: self.limits,
            validator: Some(Arc::new(ValidatorProgram::new(verifier, Ranges::new()))),
            solver: Some(Arc::new(solver)),
            output_check: OutputCheck::Checker(Arc::new(CheckerProgram {
                programs: vec![checker],
                protocol: Protocol::Testlib,
            })),
            suite: Some(Box::new(move |_| package.suite())),
            submissions: [&reference]
                .into_iter()
                .chain(solutions.iter().filter(|it| it.name != REFERENCE))
                .map(|it| self.submission(it))
                .collect::<Result<_>>()?,
            is_package: true,
            ..Problem::default()
        };
        flags.apply(&mut problem)?;
        if purpose == Purpose::Check {
            problem.limits.overtime = CHECK_OVERTIME;
        }
        Ok(problem)
    }

    fn solution(&self, path: &Path, flags: &Options) -> Result<Source> {
        Ok(flags.solution(path)?.with_headers(&self.header_folders))
    }

    fn failures(&self) -> PathBuf {
        source::failures_outside(&self.folder)
    }
}

fn definition((name, value): (&String, &toml::Value)) -> Result<String> {
    Ok(match value {
        toml::Value::Integer(value) => format!("#define {name} (long long){value}\n"),
        toml::Value::Float(value) => format!("#define {name} {value:?}\n"),
        toml::Value::String(value) => format!("#define {name} \"{value}\"\n"),
        _ => bail!("the parameter {name} is no number or string"),
    })
}

impl LibraryChecker {
    pub fn open(folder: &Path) -> Result<Arc<LibraryChecker>> {
        let (text, place) =
            (files::read_string(&folder.join(INFO))?, || folder.join(INFO).display().to_string());
        let located = |error: toml::de::Error| {
            crate::located(&text, error.span().unwrap_or(0..0), &error.message())
        };
        let info: Info = toml::from_str(&text).map_err(located).with_context(place)?;
        check_seconds(info.timelimit).with_context(place)?;
        let parameters =
            info.params.iter().map(definition).collect::<Result<String>>().with_context(place)?;
        if let Ok(left) = std::fs::read_to_string(folder.join(PARAMETERS)) {
            let is_current = |line: &str| {
                left.lines().any(|it| it.trim() == line)
                    || line.contains('.')
                    || line.contains("e-")
            };
            ensure!(
                parameters.lines().all(is_current),
                "{} is older than {INFO}; remove it",
                folder.join(PARAMETERS).display()
            );
        }
        // Programs ask for it as "params.h", "../params.h" and so on, from their own folders.
        let made =
            cache::unpack(&[(PARAMETERS.into(), parameters), ("a/b/empty".into(), String::new())])?;
        let mut header_folders = vec![made.clone(), made.join("a"), made.join("a/b")];
        let real = folder.canonicalize()?;
        match real
            .ancestors()
            .map(|it| it.join("common"))
            .find(|it| it.join("testlib.h").is_file() || it.join("random.h").is_file())
        {
            Some(common) => header_folders.insert(0, common),
            None => events::warn(format!(
                "no folder above {} has common/, whose headers its programs may need",
                folder.display()
            )),
        }
        let limits =
            Limits { seconds: info.timelimit, memory_mib: MEMORY_MIB, ..Limits::default() };
        Ok(Arc::new(LibraryChecker {
            folder: folder.components().collect(),
            info,
            limits,
            header_folders,
        }))
    }

    fn source(&self, path: &Path) -> Source {
        let mut source = Source::from(self.folder.join(path));
        if languages::of(path) == Some(&languages::CPP) {
            source.flags.push("-std=c++17".to_string());
        }
        source.with_headers(&self.header_folders)
    }

    fn program(&self, role: &'static str, path: &Path, shortcuts: bool) -> JuryProgram {
        sources_only::jury_program(
            role,
            Source { shortcuts, ..self.source(path) },
            path,
            self.limits,
        )
    }

    fn submission(&self, declared: &Declared) -> Result<Submission> {
        let kinds = [
            ("WA", declared.allow_wa, &[Wa][..]),
            ("RE", declared.allow_re, &[Re, Mle, Ole]),
            ("TLE", declared.allow_tle, &[Tle]),
        ];
        let required = match declared.expect.as_deref() {
            None | Some("AC" | "") => &[][..],
            Some(word) => {
                kinds
                    .iter()
                    .find(|it| it.0 == word)
                    .with_context(|| {
                        format!("{} expects {word:?}, which is no verdict", declared.name)
                    })?
                    .2
            }
        };
        let failures = Vec::from_iter(
            kinds.iter().filter(|it| it.1 || it.2 == required).flat_map(|it| it.2).copied(),
        );
        let name = format!("sol/{}", declared.name);
        let (mut source, grader) = (self.source(name.as_ref()), self.folder.join("grader"));
        if declared.function {
            source.flags.push(grader.join("grader.cpp").display().to_string());
            source = source.with_headers(&[grader]);
        }
        Ok(sources_only::submission(
            name,
            source,
            vec![sources_only::rule(&failures, required)],
            NamedFiles::default(),
        ))
    }

    fn suite(&self) -> Result<Suite> {
        let path = self.folder.join(HASHES);
        let mut hashes: BTreeMap<String, String> =
            serde_json::from_str(&files::read_string(&path)?)
                .with_context(|| path.display().to_string())?;
        let mut tests = Vec::new();
        for Tests { name: file, number } in &self.info.tests {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let is_typed = file.extension().is_some_and(|it| it == "in");
            let generator =
                Arc::new(self.program("generator", &Path::new("gen").join(file), false));
            for index in 0..*number {
                let name = format!("{stem}_{index:02}");
                let (generator, typed) = (
                    generator.clone(),
                    self.folder.join("gen").join(file).with_file_name(format!("{name}.in")),
                );
                let recorded = ["in", "out"].map(|kind| hashes.remove(&format!("{name}.{kind}")));
                let make = move |problem: &Problem| {
                    let input = match is_typed {
                        true => typed_input(&typed, recorded[0].as_deref())?,
                        false => cached(
                            &[generator.fingerprint()?.as_bytes(), &index.to_le_bytes()],
                            || Ok(generator.call(&[index.to_string()])?.0),
                        )?,
                    };
                    hold_to(&input, "input", recorded[0].as_deref())?;
                    let answer = sources_only::answer(problem, &input)?;
                    hold_to(&answer, "answer", recorded[1].as_deref())?;
                    Ok((input, answer))
                };
                tests.push(Test {
                    is_sample: stem == "example",
                    ..Test::new(name, Origin::Made(Box::new(make)))
                });
            }
        }
        let unmade = hashes.keys().filter_map(|name| name.strip_suffix(".in"));
        let left_out = unmade
            .map(|name| format!("the test {} of {HASHES} is not in {INFO}", name.escape_debug()))
            .collect();
        let root = sources_only::pass_fail(
            tests.iter().enumerate().map(|(index, test)| test.member(index)).collect(),
        );
        Ok(Suite { tests, root, left_out, ..Suite::default() })
    }
}

/// As it is stored; or, if a checkout has changed its line ends, as it was.
fn typed_input(path: &Path, recorded: Option<&str>) -> Result<Vec<u8>> {
    let stored = files::read_raw(Some(path))?;
    Ok(if hold_to(&stored, "", recorded).is_ok() { stored } else { files::as_text(stored) })
}

fn hold_to(bytes: &[u8], part: &str, recorded: Option<&str>) -> Result<(), Flaw> {
    match recorded {
        Some(hash) if hash == hex::encode(Sha256::digest(bytes)) => Ok(()),
        Some(_) => Err(Flaw::Mismatch(format!("its {part} does not match {HASHES}"))),
        None => Err(Flaw::Mismatch(format!("{HASHES} has no hash for its {part}"))),
    }
}

/// If a file is a problem's `task.md`: that as plain Markdown, and the inputs of its examples.
pub(crate) fn statement_and_samples(path: &Path) -> Result<Option<(PathBuf, Vec<String>)>> {
    let folder = files::folder_of(path);
    if !path.ends_with("task.md") || !folder.join(INFO).is_file() {
        return Ok(None);
    }
    let info: Info = toml::from_str(&files::read_string(&folder.join(INFO))?)?;
    let mut examples = files::entries(&folder.join("gen"))?;
    examples
        .retain(|it| it.file_name().is_some_and(|it| it.to_string_lossy().starts_with("example_")));
    let samples = examples.iter().map(|it| files::read_string(it)).collect::<Result<_>>()?;
    Ok(statement::stage(folder, &info.params)?.map(|staged| (staged, samples)))
}
