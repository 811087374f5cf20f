//! Finds a language's compiler or interpreter, and runs it.

use crate::languages::Language;
use crate::launch::{Job, Place, ProcessLimits, Run, Runner};
use crate::{Source, complaint, headers};
use anyhow::Result;
use judge_base::{MIB, lock};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fmt};

const COMPILE_SECONDS: f64 = 120.0;

/// A program cannot run on this machine. That is never a verdict.
#[derive(Clone, Debug)]
pub struct Unavailable(pub String);

impl fmt::Display for Unavailable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}

pub struct Tool {
    /// More than one word for the likes of `ccache g++`.
    pub command: Vec<OsString>,
    /// Those that came with its name.
    pub flags: Vec<String>,
    language: &'static Language,
    errors: complaint::Errors,
}

fn installed(name: impl AsRef<std::ffi::OsStr>) -> Option<PathBuf> {
    std::path::absolute(which::which(name).ok()?).ok()
}

impl Tool {
    pub fn find(language: &'static Language, source: &Source) -> Result<Tool> {
        let missing = |name: &str| {
            let (file, variable) = (source.path.display(), language.variable);
            Unavailable(format!(
                "{file} needs {name}, which was not found; install it, or set {variable}"
            ))
        };
        let tool = |path: PathBuf| Tool {
            command: vec![path.into()],
            flags: Vec::new(),
            language,
            errors: source.errors,
        };
        let chosen = source.compiler.clone().or(env::var_os(language.variable));
        let Some(chosen) = chosen.filter(|name| !name.is_empty()) else {
            let found = language.tools.iter().find_map(installed);
            return Ok(tool(found.ok_or_else(|| missing(&language.tools.join(" or ")))?));
        };
        if let Some(path) = installed(&chosen) {
            return Ok(tool(path));
        }
        let chosen = chosen.to_string_lossy();
        let mut words = shlex::split(&chosen).unwrap_or_default();
        let flags = words.split_off(words.iter().take_while(|it| !it.starts_with('-')).count());
        let name = words.first().ok_or_else(|| missing(&chosen))?;
        let mut tool = Tool { flags, ..tool(installed(name).ok_or_else(|| missing(name))?) };
        tool.command.extend(words[1..].iter().map(OsString::from));
        Ok(tool)
    }

    /// With none of the folders for headers that its name or the environment adds.
    pub fn isolated(mut self) -> Tool {
        let emptied = headers::VARIABLES.map(|name| OsString::from(format!("{name}=")));
        self.command.splice(0..0, [OsString::from("/usr/bin/env")].into_iter().chain(emptied));
        Tool { flags: headers::split_flags(&self.flags).1, ..self }
    }

    /// The interpreter behind a wrapper script, such as pyenv's, which is slow to start.
    pub fn unwrapped(mut self) -> Result<Tool> {
        static KNOWN: Mutex<BTreeMap<Vec<OsString>, OsString>> = Mutex::new(BTreeMap::new());
        if self.language.real_tool.is_empty() {
            return Ok(self);
        }
        let mut known = lock(&KNOWN);
        if !known.contains_key(&self.command) {
            let ask = Vec::from_iter(self.language.real_tool.iter().map(OsString::from));
            let run = self.run(&ask, Place::Users)?;
            if !run.succeeded() || run.stdout.is_empty() {
                return Err(self.broken(&run).into());
            }
            known.insert(self.command.clone(), OsString::from_vec(run.stdout));
        }
        self.command = vec![known[&self.command].clone()];
        Ok(self)
    }

    /// The virtual machine of the same installation, or else the usual one.
    pub fn java(&self, source: &Source) -> Result<PathBuf> {
        let beside = Path::new(&self.command[0]).canonicalize()?.with_file_name("java");
        let missing =
            || Unavailable(format!("{} needs java, which was not found", source.path.display()));
        Ok(installed(beside).or_else(|| installed("java")).ok_or_else(missing)?)
    }

    pub fn version(&self) -> Result<Option<Run>> {
        let ask = Vec::from_iter(self.language.version.iter().map(OsString::from));
        (!ask.is_empty()).then(|| self.run(&ask, Place::Users)).transpose()
    }

    pub fn run(&self, arguments: &[OsString], place: Place) -> Result<Run> {
        run_build_step([&self.command, arguments].concat(), place)
    }

    fn broken(&self, run: &Run) -> Unavailable {
        let command = self.command.join(" ".as_ref());
        Unavailable(format!("{} does not work here: it {}", command.display(), run.account()))
    }

    /// What a failed build says about the source. If the fault is the machine's, it is an error.
    pub fn complaint(&self, run: &Run) -> Result<String> {
        const NOT_THE_SOURCE: [&str; 5] = [
            "fatal error: cannot execute '",
            "linker `cc` not found",
            "cannot find 'ld'",
            "No space left on device",
            "build cache is required",
        ];
        let said = [&run.stderr[..], &run.stdout].into_iter().find(|said| !said.is_empty());
        let stderr = String::from_utf8_lossy(&run.stderr);
        if stderr.contains("'bits/stdc++.h' file not found") {
            let way_out = "install GCC, on a Mac by `brew install gcc`, or name it with CXX";
            return Err(
                Unavailable(format!("this compiler has no bits/stdc++.h; {way_out}")).into()
            );
        }
        if matches!(run.usage.ending, judge_model::Ending::Exited(126 | 127))
            || NOT_THE_SOURCE.iter().any(|sign| stderr.contains(sign))
            || self.version()?.is_some_and(|version| !version.succeeded())
        {
            return Err(self.broken(run).into());
        }
        Ok(match said {
            Some(said) => {
                let lacks_a_crate = stderr.contains("you might be missing a crate named");
                let hint = if lacks_a_crate {
                    "\nTo use a crate, make this file a binary of a Cargo package that depends on it"
                } else {
                    ""
                };
                format!("the compiler says:{}{hint}", complaint::excerpt(said, self.errors))
            }
            None => format!("the compiler {}", run.account()),
        })
    }
}

pub fn run_build_step(command: Vec<OsString>, place: Place) -> Result<Run> {
    // An initialised array is written out in full.
    let process_limits = ProcessLimits { file_bytes: 8192 * MIB, ..ProcessLimits::lenient(0) };
    // Messages are read by the judge too.
    let runner = Runner::new(command, process_limits).with_variable("LANGUAGE", "C");
    runner.run(Job { place, ..Job::within(COMPILE_SECONDS) })
}
