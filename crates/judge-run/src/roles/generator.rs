//! A program that prints inputs.

use super::JuryProgram;
use super::hooks::Hooked;
use super::output_file::{self, OwnFolder};
use crate::languages;
use crate::launch::{self, Job};
use anyhow::{Result, ensure};
use judge_model::{Generator, HookedGenerator, Recipe, Role, Unreached};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

const SEED: &str = "{seed}";

/// How a recipe becomes arguments.
#[derive(Clone)]
pub enum Calling {
    /// `SEED SHAPE name=value`
    Plain,
    /// `SEED SHAPE -name=value`, which testlib's `opt` reads.
    Dashed,
    /// These words, with the seed in place of `{seed}`, or else after them.
    Words(Vec<String>),
}

pub struct GeneratorProgram {
    program: JuryProgram,
    calling: Calling,
    own_folder: Option<Arc<OwnFolder>>,
    hooked: OnceLock<Result<Hooked, Unreached>>,
}

impl Role for GeneratorProgram {
    /// A stress run will want both of its builds, so they are made side by side.
    fn prepare(&self) -> Result<String> {
        std::thread::scope(|scope| {
            if self.program.source.shortcuts {
                scope.spawn(|| _ = self.hooked());
            }
            Ok(self.program.built()?.0.fingerprint.clone())
        })
    }

    fn takes_shortcut(&self) -> bool {
        self.program.source.takes_shortcut()
    }

    fn path(&self) -> Option<PathBuf> {
        Some(self.program.source.path.clone())
    }
}

fn hash_seed() -> (String, String) {
    let name = "PYTHONHASHSEED";
    (
        name.to_string(),
        std::env::var(name).ok().filter(|it| it.parse::<u32>().is_ok()).unwrap_or("0".to_string()),
    )
}

impl Calling {
    pub(super) fn arguments(&self, recipe: &Recipe) -> Vec<String> {
        let mut words = recipe.arguments();
        match self {
            Calling::Plain => words,
            Calling::Dashed => {
                words
                    .iter_mut()
                    .rev()
                    .take(recipe.settings.len())
                    .for_each(|word| word.insert(0, '-'));
                words
            }
            Calling::Words(given) => {
                let after = given.iter().all(|word| !word.contains(SEED)).then(|| words[0].clone());
                given.iter().map(|word| word.replace(SEED, &words[0])).chain(after).collect()
            }
        }
    }
}

impl GeneratorProgram {
    pub fn new(mut program: JuryProgram, calling: Calling) -> GeneratorProgram {
        // Or the order of a Python set of strings would differ from run to run.
        program.variables.push(hash_seed());
        // A problem's own generator has to print. One that cannot be read fails when it is built.
        let own_folder = matches!(calling, Calling::Words(_))
            .then(|| OwnFolder::of(&program.source).ok().flatten());
        GeneratorProgram {
            own_folder: own_folder.flatten().map(Arc::new),
            program,
            calling,
            hooked: OnceLock::new(),
        }
    }
}

impl Generator for GeneratorProgram {
    fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>> {
        let mut job =
            Job { arguments: launch::words(&self.arguments(recipe)), ..self.program.job() };
        if let Some(folder) = &self.own_folder {
            job = folder.prepare(job);
        }
        let run = self.program.run(job)?;
        ensure!(run.succeeded(), self.program.failure(&run));
        Ok(output_file::input_of(run, recipe.seed))
    }

    fn writes_a_file(&self) -> bool {
        self.own_folder.is_some()
    }

    fn arguments(&self, recipe: &Recipe) -> Vec<String> {
        self.calling.arguments(recipe)
    }

    fn variables(&self) -> Vec<(String, String)> {
        // Only a script that plainly has no set and no module of its own can do without.
        let may_hash = |file: &PathBuf| {
            let text =
                String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned();
            ["set", "hash", "{", ".keys()"].iter().any(|sign| text.contains(sign))
        };
        match self.program.built() {
            Ok((built, _))
                if built.language == Some(&languages::PYTHON)
                    && (built.inputs.len() > 1 || built.inputs.iter().any(may_hash)) =>
            {
                vec![hash_seed()]
            }
            _ => Vec::new(),
        }
    }

    fn takes_settings(&self) -> bool {
        !matches!(self.calling, Calling::Words(_))
    }

    fn hooked(&self) -> Result<&dyn HookedGenerator, Unreached> {
        match self.hooked.get_or_init(|| {
            Hooked::new(&self.program, self.calling.clone(), self.own_folder.clone())
        }) {
            Ok(hooked) => Ok(hooked),
            Err(reason) => Err(reason.clone()),
        }
    }
}
