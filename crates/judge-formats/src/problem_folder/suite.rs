//! A problem folder's tests: its fixtures, then its recipes, sorted into subtasks.

use super::manifest::Manifest;
use super::recipes::{Maker, TestRecipe, Verbatim};
use crate::test_folder;
use anyhow::{Context, Result, ensure};
use judge_base::cache::{self, Part};
use judge_base::{events, files, workers};
use judge_model::*;
use judge_run::roles::{Calling, GeneratorProgram, JuryProgram};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folders that test the validator and the checker, and whether those are to accept.
const PROBES: [(&str, bool); 3] =
    [("invalid_input", false), ("invalid_output", false), ("valid_output", true)];

/// What the manifest says of the suite.
pub struct Layout {
    folder: PathBuf,
    fixtures: PathBuf,
    /// Without their members.
    subtasks: Vec<Group>,
    recipes: Vec<TestRecipe>,
    /// Whether some subtask has a `where`, so that limits do not tell which is the wider.
    has_rules: bool,
}

impl Layout {
    pub fn of(manifest: &Manifest, folder: PathBuf, fixtures: PathBuf) -> Result<Layout> {
        let subtasks = manifest.subtasks.iter().enumerate().map(|(index, subtask)| {
            let score = f64::from(subtask.get_ref().score);
            let policy = Policy {
                stops_on_failure: true,
                score: ScoreRule::Min,
                accept_score: score,
                ..Policy::default()
            };
            Ok(Group {
                name: subtask.get_ref().name.clone(),
                members: Vec::new(),
                policy,
                out_of: Some(score),
                demands: Some(manifest.demands_of(index, None)?),
                is_subtask: true,
            })
        });
        let recipes =
            manifest.tests.iter().flatten().map(|test| manifest.recipes_of(test.get_ref()));
        Ok(Layout {
            folder,
            fixtures,
            subtasks: subtasks.collect::<Result<_>>()?,
            recipes: recipes.collect::<Result<Vec<_>>>()?.concat(),
            has_rules: manifest.subtasks.iter().any(|it| it.get_ref().rules.is_some()),
        })
    }

    pub fn suite(&self, problem: &Problem) -> Result<Suite> {
        let mut tests = test_folder::fixtures(&self.fixtures, false)?;
        for test in tests.iter().filter(|_| !problem.output_check.is_interactive()) {
            if let Some(input) = lacking_answer(test) {
                anyhow::bail!(
                    "{} has no .ans or .out file; `judge check --record` writes one",
                    input.display()
                );
            }
        }
        let mut homes = vec![None; tests.len()];
        let mut programs = BTreeMap::new();
        for TestRecipe { name, maker, recipe, subtask, demands, hash } in
            self.recipes.iter().cloned()
        {
            ensure!(
                tests.iter().all(|test| test.name != name),
                "a fixture and a test are both named {name}"
            );
            let generator: Arc<dyn Generator> = match maker {
                Maker::Generator => problem.generator.clone().context("this needs a generator")?,
                Maker::Spec => problem.drawing_from(
                    demands.spec.as_ref().or(problem.spec.as_ref()).context("this needs a spec")?,
                    &demands.arguments,
                ),
                Maker::Verbatim => Arc::new(Verbatim),
                Maker::Program(path) => {
                    let program = JuryProgram::new(
                        "generator",
                        self.folder.join(&path).into(),
                        problem.limits,
                    );
                    programs
                        .entry(path)
                        .or_insert_with(|| Arc::new(GeneratorProgram::new(program, Calling::Plain)))
                        .clone()
                }
            };
            let arguments = demands.arguments.clone();
            let origin = Origin::Generated { generator, recipe, demands, hash };
            tests.push(Test { arguments, ..Test::new(name, origin) });
            homes.push(Some(subtask));
        }

        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        let memberships = workers::map(jobs, &tests, |index, test| {
            self.subtasks_of(problem, test, homes[index])
                .with_context(|| format!("on the test {}", test.name))
        })?;
        let mut subtasks = self.subtasks.clone();
        for (index, own) in memberships.into_iter().enumerate() {
            own.into_iter()
                .for_each(|subtask| subtasks[subtask].members.push(tests[index].member(index)));
        }
        let out_of = subtasks.iter().map(|subtask| subtask.out_of).sum();
        let root = Group {
            members: subtasks.into_iter().map(Member::Group).collect(),
            out_of,
            ..Group::default()
        };
        Ok(Suite { tests, root, probes: self.probes()?, ..Suite::default() })
    }

    /// A fixture counts for every subtask that it fits. A generated test counts for its `home`, and
    /// for those with wider limits; or, where there are rules, for all whose rules it keeps.
    fn subtasks_of(
        &self,
        problem: &Problem,
        test: &Test,
        home: Option<usize>,
    ) -> Result<Vec<usize>> {
        let demands = Vec::from_iter(self.subtasks.iter().flat_map(|subtask| &subtask.demands));
        let all = 0..demands.len();
        let admitting = |input: &[u8], among: Vec<usize>| -> Result<Vec<usize>> {
            let verdicts = among
                .iter()
                .map(|&it| demands[it].admits(problem, input))
                .collect::<Result<Vec<_>>>()?;
            Ok(among.into_iter().zip(verdicts).filter(|it| it.1).map(|it| it.0).collect())
        };
        let (Some(home), Origin::Generated { generator, recipe, hash, .. }) = (home, &test.origin)
        else {
            if demands.len() == 1 {
                return Ok(vec![0]);
            }
            let input = test.load(problem)?.input;
            if let Some(Err(cause)) = problem
                .validator
                .as_ref()
                .map(|it| it.validate(&input, &test.arguments))
                .transpose()?
            {
                events::warn(format!("the fixture {} is invalid: {cause}", test.name));
                return Ok(all
                    .filter(|&it| fits(&problem.parameters.limits, &demands[it].limits))
                    .collect());
            }
            return admitting(&input, all.collect());
        };
        let own = &demands[home].limits;
        let is_wider =
            |other: usize| demands[other].limits != *own && fits(own, &demands[other].limits);
        let others = Vec::from_iter(
            all.filter(|&other| other != home && (self.has_rules || is_wider(other))),
        );
        let validator = problem.validator.as_deref();
        if others.is_empty() || !(self.has_rules || validator.is_some_and(|it| it.heeds_subtasks()))
        {
            return Ok([vec![home], others].concat());
        }

        // It has to be made to tell, so the result is kept for as long as nothing changes.
        let mut key = recipe.arguments();
        key.extend(hash.clone());
        key.extend([
            generator.prepare()?,
            validator.map(|it| it.prepare()).transpose()?.unwrap_or_default(),
        ]);
        key.extend(others.iter().map(|&it| {
            let Demands { limits, spec, arguments } = demands[it];
            format!(
                "{it} {limits:?} {:?} {:?}",
                spec.as_ref().map(|spec| spec.text()),
                arguments.subtask
            )
        }));
        let memory = cache::folder(Part::Tests)?.join(files::hash(key)).with_extension("subtasks");
        let remembered = std::fs::read(&memory)
            .ok()
            .and_then(|text| serde_json::from_slice::<Vec<usize>>(&text).ok());
        let fitting = match remembered.filter(|known| known.iter().all(|it| others.contains(it))) {
            Some(fitting) => fitting,
            None => {
                // Only the hash tells which input a spec's recipe stands for.
                let input =
                    match hash.as_ref().and(generator.spec()).and_then(|_| test.make(problem).ok())
                    {
                        Some(case) => case.input,
                        None => generator.generate(recipe)?,
                    };
                let (wider, rest) = others.into_iter().partition::<Vec<_>, _>(|&it| is_wider(it));
                let mut fitting = admitting(&input, rest)?;
                for other in wider {
                    // Its limits are known to hold, whether or not the validator reports them.
                    let loose = Demands { limits: Ranges::new(), ..demands[other].clone() };
                    fitting.extend(loose.admits(problem, &input)?.then_some(other));
                }
                files::replace(&memory, &serde_json::to_vec(&fitting)?)?;
                fitting
            }
        };
        Ok([vec![home], fitting].concat())
    }

    fn probes(&self) -> Result<Vec<Probe>> {
        let mut probes = Vec::new();
        for (kind, valid) in PROBES {
            let has_output = kind.ends_with("output");
            for input in files::entries(&self.folder.join(kind))? {
                let extension = input.extension().unwrap_or_default();
                if extension != "in" {
                    let belongs = has_output
                        && (extension == "ans" || extension == "out")
                        && input.with_extension("in").is_file();
                    ensure!(
                        belongs,
                        "{} belongs to no test; name an input NAME.in",
                        input.display()
                    );
                    continue;
                }
                let name = format!("{kind}/{}", input.file_stem().unwrap_or_default().display());
                let answer = Some(input.with_extension("ans")).filter(|it| it.is_file());
                let output = has_output.then(|| input.with_extension("out"));
                probes.push(Probe { test: Test::of_files(name, input, answer), output, valid });
            }
        }
        Ok(probes)
    }
}

/// A fixture's input, if it has no answer and nothing says that it needs none.
pub fn lacking_answer(test: &Test) -> Option<&Path> {
    let Origin::Files { input, answer: None } = &test.origin else { return None };
    (!files::exists(&input.with_extension(test_folder::NO_ANSWER))).then_some(input)
}
