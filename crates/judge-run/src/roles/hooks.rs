//! Lays a generator's draws open, through the files in `hooks/`.
//!
//! They talk in 64-bit words, by two files in the generator's `TMPDIR`. `script`, if it is there,
//! has the script's `zeros`, `seed`, `most_draws` and `lean`, and then for each site its name, a count and
//! that many values. `draws` gets the site, value and highest of each draw. A file
//! `rewinds` says that the generator went back to an earlier state of its random numbers.

use super::output_file::{self, OwnFolder};
use super::{Calling, JuryProgram};
use crate::Source;
use crate::languages::{self, Inputs};
use crate::launch::{self, Job, Runner};
use crate::program::{self, Program};
use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_base::events::Task;
use judge_base::{cache, files};
use judge_model::{Draw, Drawn, HookedGenerator, Recipe, Script, Unreached};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Each function of testlib's that draws, and what its body is to begin with.
const TESTLIB: [(&str, &str); 3] = [
    (r"\bint next\(int n\)", "JUDGE_DRAW_BELOW(n)"),
    (r"\blong long next\(long long n\)", "JUDGE_DRAW_BELOW(n)"),
    (r"\bdouble next\(\)", "JUDGE_DRAW_FRACTION()"),
];

pub struct Hooked {
    /// It keeps its build in the cache.
    _program: Program,
    runner: Runner,
    calling: Calling,
    own_folder: Option<Arc<OwnFolder>>,
    seconds: f64,
    name: String,
    unhooked_source: Option<&'static str>,
}

impl Hooked {
    pub fn new(
        program: &JuryProgram,
        calling: Calling,
        own_folder: Option<Arc<OwnFolder>>,
    ) -> Result<Hooked, Unreached> {
        let open = || -> Result<Hooked> {
            let built = match program.source.parts()?.map(|(language, _)| language) {
                Some(language) if language.forks => program.built()?.0.clone(),
                Some(language) if language.inputs == Inputs::Headers => {
                    rebuild(program, *language == languages::CPP)?
                }
                Some(language) => bail!("it is in {}, not Python, C or C++", language.name),
                None => bail!("it is not a source file in Python, C or C++"),
            };

            let runner = built
                .forking_runner(program.process_limits(), &["draws"])?
                .with_variables(&program.variables);
            Ok(Hooked {
                _program: built,
                runner,
                calling,
                own_folder,
                seconds: program.limits.seconds,
                name: program.name(),
                unhooked_source: unhooked_source(&program.source)?,
            })
        };
        open().map_err(|error| format!("{error:#}"))
    }
}

fn unhooked_source(source: &Source) -> Result<Option<&'static str>> {
    let numpy = regex_lite::Regex::new(r"\b(?:np|numpy)\.random\b|from numpy import.*\brandom\b")?;
    for file in source.parts()?.into_iter().flat_map(|(_, files)| files) {
        if numpy.is_match(&String::from_utf8_lossy(&files::read_raw(Some(&file))?)) {
            return Ok(Some("NumPy"));
        }
    }
    Ok(None)
}

fn rebuild(program: &JuryProgram, is_cpp: bool) -> Result<Program> {
    let _task = Task::start(&format!("building {} with hooks", program.label()), Some(1));
    let hooks = program::hooks()?;
    let text = |path: PathBuf| {
        path.into_os_string().into_string().ok().context("the cache's path is not UTF-8")
    };
    // Unoptimised, each call keeps its frame, and the frames tell the sites apart.
    let usual = [
        "-O0",
        "-fno-omit-frame-pointer",
        "-w",
        "-Wl,--wrap=rand,--wrap=random,--wrap=lrand48,--wrap=drand48",
    ];
    let mut flags = [program.source.flags.clone(), usual.map(String::from).into()].concat();
    // One that includes no file of its own need not wait for the plain build to learn what it reads.
    let source =
        String::from_utf8_lossy(&files::read_raw(Some(&program.source.path))?).into_owned();
    let included = regex_lite::Regex::new(r#"#\s*include\s*[<"]([^>"]+)"#)?;
    let mut inputs =
        Vec::from_iter(included.captures_iter(&source).map(|name| PathBuf::from(&name[1])));
    let testlib = files::folder_of(&program.source.path).join("testlib.h");
    inputs
        .iter_mut()
        .filter(|name| *name == "testlib.h" && testlib.is_file())
        .for_each(|name| *name = testlib.clone());
    if inputs.iter().any(|name| {
        name.extension().is_some()
            && !name.ends_with("stdc++.h")
            && (*name != testlib || !testlib.is_file())
    }) {
        inputs = program.built()?.0.inputs.clone();
    }
    let read = |name: &str| inputs.iter().find(|path| path.ends_with(name));
    let mut headers = String::new();
    if is_cpp && ["random", "stdc++.h", "testlib.h"].iter().any(|name| read(name).is_some()) {
        headers += &format!("#include \"{}\"\n", text(hooks.join("draws.hpp"))?);
        headers +=
            &read("testlib.h").map(|path| hooked_testlib(path)).transpose()?.unwrap_or_default();
    }
    let prelude = cache::unpack(&[(PathBuf::from("prelude.h"), headers)])?.join("prelude.h");
    let (object, _held) =
        crate::build::c_object(&program.source, &hooks.join("draws.c"), &usual[..3])?;
    flags.extend(["-include".to_string(), text(prelude)?, text(object)?]);
    let built = crate::build(&Source { flags, ..program.source.clone() })?;
    built.map_err(|_| anyhow!("it does not compile with the hooks"))
}

/// The user's header with a line added to each function that draws. Its guard silences the original.
fn hooked_testlib(path: &Path) -> Result<String> {
    let mut header = String::from_utf8_lossy(&files::read_text(Some(path))?).into_owned();
    for (signature, line) in TESTLIB {
        let found = regex_lite::Regex::new(&format!(r"{signature}\s*\{{"))?.find(&header);
        let end = found.context("its testlib.h is of a kind that judge does not know")?.end();
        header.insert_str(end, line);
    }
    Ok(header)
}

fn encode(Script { draws, zeros, seed, most_draws, lean }: &Script) -> Vec<u8> {
    let mut sites = BTreeMap::<u64, Vec<u64>>::new();
    draws.iter().for_each(|draw| sites.entry(draw.site).or_default().push(draw.value));
    let sites = sites
        .into_iter()
        .flat_map(|(site, values)| [site, values.len() as u64].into_iter().chain(values));
    [*zeros, *seed, *most_draws, *lean]
        .into_iter()
        .chain(sites)
        .flat_map(u64::to_ne_bytes)
        .collect()
}

fn decode(log: &[u8]) -> Vec<Draw> {
    let draw = |words: &[[u8; 8]; 3]| {
        let [site, value, highest] = words.map(u64::from_ne_bytes);
        Draw { site, value, highest }
    };
    log.as_chunks::<8>().0.as_chunks::<3>().0.iter().map(draw).collect()
}

impl HookedGenerator for Hooked {
    fn draw(
        &self,
        recipe: &Recipe,
        script: Option<&Script>,
        patience: Option<Duration>,
    ) -> Result<Drawn> {
        let script = script.map(encode);
        let mut job = Job {
            arguments: launch::words(&self.calling.arguments(recipe)),
            files: script.iter().map(|script| (Path::new("script"), &script[..])).collect(),
            collect: vec!["draws", "rewinds"],
            ..Job::within(self.seconds)
        };
        if let Some(folder) = &self.own_folder {
            job = folder.prepare(job);
        }
        let mut run = self.runner.run(job.given_up_after(patience))?;
        ensure!(run.succeeded(), "{} {}", self.name, run.account());
        let rewinds = run.collected.pop().flatten().is_some();
        let draws = decode(&run.collected.pop().flatten().unwrap_or_default());
        Ok(Drawn { draws, input: files::as_text(output_file::input_of(run, recipe.seed)), rewinds })
    }

    fn unhooked_source(&self) -> Option<&str> {
        self.unhooked_source
    }
}
