//! A program that is ready to start.

use crate::languages::{Language, Runtime};
use crate::launch::{ProcessLimits, Runner, Serving};
use anyhow::Result;
use judge_base::files::Contents;
use judge_base::{MIB, cache};
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

const HOOKS: [(&str, &str); 7] = [
    ("forks.c", include_str!("../hooks/forks.c")),
    ("trace.c", include_str!("../hooks/trace.c")),
    ("tracing.py", include_str!("../hooks/tracing.py")),
    ("forks.py", include_str!("../hooks/forks.py")),
    ("draws.py", include_str!("../hooks/draws.py")),
    ("draws.c", include_str!("../hooks/draws.c")),
    ("draws.hpp", include_str!("../hooks/draws.hpp")),
];

/// The folder that holds the hooks as files.
pub fn hooks() -> Result<PathBuf> {
    cache::unpack(&HOOKS.map(|(name, text)| (PathBuf::from(name), text)))
}

/// What goes into the placeholders of a language's commands.
#[derive(Clone, Default)]
pub struct Placeholders {
    pub tool: Vec<OsString>,
    pub flags: Vec<String>,
    pub sources: Vec<PathBuf>,
    pub out: PathBuf,
    pub java: PathBuf,
    pub main: OsString,
}

impl Placeholders {
    pub fn fill(&self, template: &[impl AsRef<str>]) -> Vec<OsString> {
        let words = template.iter().flat_map(|word| match word.as_ref() {
            "{tool}" => self.tool.clone(),
            "{flags}" => self.flags.iter().map(OsString::from).collect(),
            "{sources}" => self.sources.iter().map(OsString::from).collect(),
            "{java}" => vec![self.java.clone().into()],
            "{main}" => vec![self.main.clone()],
            word => vec![
                Vec::from_iter(word.split("{out}").map(OsString::from)).join(self.out.as_os_str()),
            ],
        });
        words.collect()
    }
}

#[derive(Clone, Default)]
pub struct Program {
    pub(crate) language: Option<&'static Language>,
    pub(crate) placeholders: Placeholders,
    /// Arguments that always follow, where it has no language.
    pub(crate) arguments: Vec<OsString>,
    /// Changes whenever the program does.
    pub fingerprint: String,
    pub warnings: Vec<u8>,
    /// The files that its build read.
    pub(crate) inputs: Vec<PathBuf>,
    /// What it finds in its folder when it runs.
    pub(crate) working_files: Arc<Contents>,
    /// Whether `hooks/forks.c` is linked in.
    pub(crate) forks: bool,
    /// Keeps the build in the cache.
    pub(crate) _held: Option<Arc<File>>,
}

impl Program {
    pub fn of_command(executable: PathBuf, arguments: Vec<OsString>) -> Program {
        let placeholders = Placeholders { main: executable.into(), ..Placeholders::default() };
        Program { placeholders, arguments, ..Program::default() }
    }

    /// The program itself, unless a runtime starts it.
    pub(crate) fn executable(&self) -> Option<PathBuf> {
        let command = self.command(ProcessLimits::lenient(0));
        let direct = self.language.is_none_or(|language| language.runtime == Runtime::Native);
        direct.then(|| PathBuf::from(&command[0]))
    }

    fn command(&self, process_limits: ProcessLimits) -> Vec<OsString> {
        let Some(language) = self.language else {
            return [vec![self.placeholders.main.clone()], self.arguments.clone()].concat();
        };
        // A runtime has to meet its own bound before the kernel's, and a heap cannot pass the machine.
        let stack_kib = (process_limits.stack_bytes.min(1024 * MIB) / 1024 * 15 / 16).to_string();
        let memory_mib =
            (process_limits.memory_bytes.min(ProcessLimits::largest_block()) / MIB).to_string();
        let sized =
            |word: &&str| word.replace("{stack}", &stack_kib).replace("{memory}", &memory_mib);
        self.placeholders.fill(&Vec::from_iter(language.run.iter().map(sized)))
    }

    pub(crate) fn runner(&self, process_limits: ProcessLimits) -> Runner {
        let runtime_bytes = self.language.map_or(0, |language| language.runtime_mib * MIB);
        let memory_bytes = process_limits.memory_bytes + runtime_bytes;
        let own = |name| std::env::var(name).unwrap_or_default();
        // No judge minds a leak, and undefined behaviour must not pass.
        Runner::new(self.command(process_limits), ProcessLimits { memory_bytes, ..process_limits })
            .with_variable(
                "ASAN_OPTIONS",
                &format!("detect_leaks=0:quarantine_size_mb=16:{}", own("ASAN_OPTIONS")),
            )
            .with_variable(
                "UBSAN_OPTIONS",
                &format!("print_stacktrace=1:{}:halt_on_error=1", own("UBSAN_OPTIONS")),
            )
    }

    /// As [`Program::runner`], but where it can, it starts the program once and forks it.
    pub(crate) fn forking_runner(
        &self,
        process_limits: ProcessLimits,
        options: &[&str],
    ) -> Result<Runner> {
        let runner = self.runner(process_limits);
        if self.forks {
            return Ok(runner.with_server(Serving::Itself));
        }
        if !self.language.is_some_and(|language| language.forks) {
            return Ok(runner);
        }
        let mut server = self.command(process_limits);
        server.insert(server.len() - 1, hooks()?.join("forks.py").into());
        server.extend(options.iter().map(OsString::from));
        Ok(runner.with_server(Serving::Script(server)))
    }
}
