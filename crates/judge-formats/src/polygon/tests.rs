//! A Polygon package's tests. What it does not hold is made by its generators and its main solution.

use super::examples::Examples;
use super::xml::Element;
use super::{Polygon, groups};
use crate::sources_only::{self, cached};
use anyhow::{Context, Result, bail};
use judge_base::{events, files, lock};
use judge_model::*;
use judge_run::roles::JuryProgram;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

enum Input {
    Stored(PathBuf),
    /// With its arguments. If it writes several tests, `file` names this one.
    Generated {
        program: Arc<JuryProgram>,
        arguments: Vec<String>,
        file: Option<String>,
        number: usize,
    },
}

pub fn suite(package: &Polygon) -> Result<Suite> {
    let (testset, mut suite, mut generators) =
        (package.testset()?, Suite::default(), BTreeMap::new());
    for other in
        package.root.all("judging/testset").into_iter().filter(|it| !std::ptr::eq(*it, testset))
    {
        events::note(format!("the testset {} is left out", other.get("name").unwrap_or_default()));
    }
    let (mut listed, examples) = (Vec::new(), Arc::new(Examples::of(package)?));
    let made = |input, answer| made(input, answer, examples.clone());
    for (number, element) in (1..).zip(testset.all("tests/test")) {
        let stored = package.path(&testset.numbered("input-path-pattern", number)?);
        let answer = testset
            .get("answer-path-pattern")
            .map(|_| testset.numbered("answer-path-pattern", number))
            .transpose()?;
        let answer = answer.map(|it| package.path(&it)).filter(|it| it.is_file());
        let name = stored.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let origin = match (stored.is_file(), answer, element.get("cmd")) {
            (true, answer @ Some(_), _) => Origin::Files { input: stored, answer },
            (true, None, _) => made(Input::Stored(stored), None),
            (false, answer, Some(command)) => {
                let mut arguments = shlex::split(command)
                    .with_context(|| format!("the command {command:?} has an unclosed quote"))?;
                let generator = arguments.drain(..arguments.len().min(1)).collect::<String>();
                if !generators.contains_key(&generator) {
                    generators
                        .insert(generator.clone(), Arc::new(generator_named(package, &generator)?));
                }
                let file = element.get("from-file").map(String::from);
                made(
                    Input::Generated {
                        program: generators[&generator].clone(),
                        arguments,
                        file,
                        number,
                    },
                    answer,
                )
            }
            (false, _, None) => {
                suite.left_out.push(format!("the test {number} has no input file"));
                continue;
            }
        };
        let (arguments, is_sample) =
            (arguments(package, element)?, element.get("sample") == Some("true"));
        let samples_before = suite.tests.iter().filter(|it| it.is_sample).count();
        let shown = examples.shown.get(samples_before).filter(|_| is_sample).cloned();
        suite.tests.push(Test { arguments, is_sample, shown, ..Test::new(name, origin) });
        listed.push(element);
    }
    suite.root = groups::root(testset, &listed, &suite.tests)?;
    suite.probes = probes(package)?;
    Ok(suite)
}

/// Those of the last test, whose group is usually the widest.
pub fn loosest_arguments(package: &Polygon) -> Result<Arc<TestArguments>> {
    package
        .testset()?
        .all("tests/test")
        .last()
        .map_or(Ok(Arc::default()), |test| arguments(package, test))
}

fn arguments(package: &Polygon, test: &Element) -> Result<Arc<TestArguments>> {
    let is_percent =
        package.root.first("judging").and_then(|it| it.get("treat-points-from-checker-as-percent"))
            == Some("true");
    let testset = test.get("testset").or(package.testset()?.get("name")).unwrap_or("tests");
    Ok(Arc::new(TestArguments {
        validator: ["--testset", testset].map(String::from).into(),
        subtask: test.get("group").map(String::from),
        full_points: if is_percent {
            Some(100.0)
        } else {
            test.number("points")?.filter(|&it| it > 0.0)
        },
        ..TestArguments::default()
    }))
}

fn generator_named(package: &Polygon, name: &str) -> Result<JuryProgram> {
    for executable in package.root.all("files/executables/executable") {
        if package.source(executable)?.path.file_stem() == Path::new(name).file_stem() {
            return package.program("generator", executable, false);
        }
    }
    bail!("a test is made by {name}, which is not among its executables")
}

fn made(input: Input, answer: Option<PathBuf>, examples: Arc<Examples>) -> Origin {
    // Solutions that are graded side by side need not each make it.
    let making = Mutex::new(());
    Origin::Made(Box::new(move |problem| {
        let _making = lock(&making);
        let input = input.read()?;
        let answer = match (&answer, &problem.output_check) {
            (Some(path), _) => files::read_text(Some(path))?,
            (None, OutputCheck::Interactor(interactor)) => {
                let solver = problem.solver()?;
                let key = solver.prepare()? + &interactor.prepare()?;
                cached(&[key.as_bytes(), &input], || {
                    interactor.record(&*solver.enter(problem.limits)?, &input)
                })?
            }
            (None, _) => {
                examples.hold_main_solution(problem)?;
                sources_only::answer(problem, &input)?
            }
        };
        Ok((input, answer))
    }))
}

impl Input {
    fn read(&self) -> Result<Vec<u8>> {
        let (program, arguments, file, number) = match self {
            Input::Stored(path) => return files::read_text(Some(path)),
            Input::Generated { program, arguments, file, number } => {
                (program, arguments, file, *number)
            }
        };
        let key = format!("{} {arguments:?} {file:?} {number}", program.fingerprint()?);
        cached(&[key.as_bytes()], || {
            let (printed, written) = program.call(arguments)?;
            let is_this = |name: &Path| match file {
                Some(file) if name == Path::new(file) => true,
                Some(file) => {
                    file.parse::<usize>().is_ok_and(|it| name.to_string_lossy().parse() == Ok(it))
                }
                None => printed.is_empty() && name.to_string_lossy().parse() == Ok(number),
            };
            match (written.into_iter().find(|(name, _)| is_this(name)), file) {
                (Some((_, bytes)), _) => Ok(files::as_text(bytes)),
                (None, Some(file)) => bail!("its generator wrote no file {file}"),
                (None, None) => Ok(files::as_text(printed)),
            }
        })
    }
}

/// The tests of its validator and of its checker.
fn probes(package: &Polygon) -> Result<Vec<Probe>> {
    let mut probes = Vec::new();
    for (role, path) in [
        ("validator", "assets/validators/validator/testset"),
        ("checker", "assets/checker/testset"),
    ] {
        let Some(testset) = package.root.first(path) else { continue };
        for (number, test) in (1..).zip(testset.all("tests/test")) {
            let file = |pattern| testset.numbered(pattern, number).map(|it| package.path(&it));
            let of_checker = |pattern| (role == "checker").then(|| file(pattern)).transpose();
            let (name, verdict) = (format!("the {role}'s test {number}"), test.need("verdict")?);
            let test = Test {
                arguments: arguments(package, test)?,
                ..Test::of_files(
                    name,
                    file("input-path-pattern")?,
                    of_checker("answer-path-pattern")?,
                )
            };
            if ["valid", "invalid", "ok", "wrong-answer", "presentation-error"].contains(&verdict) {
                probes.push(Probe {
                    test,
                    output: of_checker("output-path-pattern")?,
                    valid: ["valid", "ok"].contains(&verdict),
                });
            } else {
                events::note(format!("{} is left out, as it expects {verdict}", test.name));
            }
        }
    }
    Ok(probes)
}
