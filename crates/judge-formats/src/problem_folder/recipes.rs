//! The `[[tests]]` of `problem.toml`: which generator makes each, and from what.

use super::manifest::Manifest;
use anyhow::{Context, Result, ensure};
use judge_base::files;
use judge_model::{
    Demands, Generator, HookedGenerator, Parameters, Recipe, Role, Settings, Unreached,
    spec_shapes, with_final_newline,
};
use serde::Deserialize;
use std::path::PathBuf;

const SEED: &str = "{seed}";
const MOST_COPIES: u64 = 1000;
/// What a test does not ask of a spec is at its subtask's highest, as with any generator.
const USUAL_SHAPE: &str = "max";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: String,
    pub shape: Option<String>,
    pub seed: Option<u64>,
    #[serde(default)]
    pub set: Settings,
    #[serde(rename = "where")]
    pub rules: Option<String>,
    pub command: Option<String>,
    /// The input itself.
    pub input: Option<String>,
    pub count: Option<u64>,
    pub subtask: Option<String>,
    /// One for each of `count`, parted by spaces.
    pub hash: Option<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Maker {
    /// The problem's own.
    Generator,
    Spec,
    Program(PathBuf),
    /// The recipe's one word is the input.
    Verbatim,
}

pub struct Verbatim;

impl Role for Verbatim {
    fn is_trusted(&self) -> bool {
        true
    }
}

impl Generator for Verbatim {
    fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>> {
        Ok(with_final_newline(recipe.arguments().concat().into_bytes()))
    }

    fn takes_settings(&self) -> bool {
        false
    }

    fn hooked(&self) -> Result<&dyn HookedGenerator, Unreached> {
        Err("it draws nothing".to_string())
    }
}

#[derive(Clone)]
pub struct TestRecipe {
    pub name: String,
    pub maker: Maker,
    pub recipe: Recipe,
    pub subtask: usize,
    pub demands: Demands,
    pub hash: Option<String>,
}

/// Taken from the name, so that a test stays the same wherever it is moved. Recorded hashes depend on this.
fn usual_seed(name: &str) -> u64 {
    u64::from_str_radix(&files::hash([name])[..7], 16).expect("a hash is in hex")
}

impl Manifest {
    pub fn has_generator(&self) -> bool {
        self.programs.generator.is_some() || self.built_in.is_some()
    }

    /// One for each of its `count`.
    pub fn recipes_of(&self, test: &Test) -> Result<Vec<TestRecipe>> {
        let count = test.count.unwrap_or(1);
        ensure!((1..=MOST_COPIES).contains(&count), "a count is from 1 to {MOST_COPIES}");
        let subtask = self.subtask_of(test)?;
        let demands = self.demands_of(subtask, test.rules.as_deref())?;
        let first_seed = test.seed.unwrap_or_else(|| usual_seed(&test.name));
        let mut hashes = test.hash.iter().flat_map(|hashes| hashes.split_whitespace());
        let copy = |number: u64| {
            let seed = first_seed.wrapping_add(number);
            let (maker, recipe) = match (&test.input, &test.command) {
                (Some(input), _) => verbatim(test, input)?,
                (None, Some(command)) => commanded(test, command, seed)?,
                (None, None) => self.generated(test, subtask, seed)?,
            };
            let name = if test.count.is_some() {
                format!("{}-{}", test.name, number + 1)
            } else {
                test.name.clone()
            };
            let hash = hashes.next().map(String::from);
            Ok(TestRecipe { name, maker, recipe, subtask, demands: demands.clone(), hash })
        };
        (0..count).map(copy).collect()
    }

    fn generated(&self, test: &Test, subtask: usize, seed: u64) -> Result<(Maker, Recipe)> {
        let mut parameters = Parameters {
            limits: self.limits_of(subtask),
            defaults: Settings::new(),
            ..self.parameters()
        };
        let names_shape_of = |shapes: &[judge_model::Shape]| {
            shapes.iter().any(|it| Some(&it.name) == test.shape.as_ref())
        };
        let has_rules = test.rules.is_some() || self.subtasks[subtask].get_ref().rules.is_some();
        // A generator knows nothing of rules, unless the test picks a shape of its own for them.
        let is_for_generator = self.has_generator()
            && (names_shape_of(&parameters.shapes)
                || !(has_rules || names_shape_of(&spec_shapes())));
        if self.spec.is_none() || is_for_generator {
            return Ok((
                Maker::Generator,
                parameters.recipe(test.shape.as_deref(), seed, &test.set)?,
            ));
        }
        (parameters.shapes, parameters.leaves_unset_free) = (spec_shapes(), true);
        let shape = test.shape.as_deref().unwrap_or(USUAL_SHAPE);
        Ok((Maker::Spec, parameters.recipe(Some(shape), seed, &test.set)?))
    }
}

fn verbatim(test: &Test, input: &str) -> Result<(Maker, Recipe)> {
    let is_alone = test.shape.is_none()
        && test.set.is_empty()
        && test.command.is_none()
        && test.count.is_none();
    ensure!(is_alone, "a test with an input takes no `shape`, `set`, `command` or `count`");
    Ok((Maker::Verbatim, Recipe { words: Some(vec![input.to_string()]), ..Recipe::default() }))
}

/// The command is split as a shell would, and never reaches one.
fn commanded(test: &Test, command: &str, seed: u64) -> Result<(Maker, Recipe)> {
    ensure!(
        test.shape.is_none() && test.set.is_empty(),
        "a test with a command takes no `shape` or `set`"
    );
    ensure!(
        test.count.unwrap_or(1) == 1 || command.contains(SEED),
        "these tests would all be the same; put {SEED} in the command"
    );
    let mut words = shlex::split(&command.replace(SEED, &seed.to_string()))
        .context("the command has an unclosed quote")?;
    if words.len() > 1 && ["python", "python3"].contains(&words[0].as_str()) {
        words.remove(0);
    }
    ensure!(!words.is_empty(), "the command is empty");
    let program = Maker::Program(words.remove(0).into());
    Ok((program, Recipe { seed, words: Some(words), ..Recipe::default() }))
}
