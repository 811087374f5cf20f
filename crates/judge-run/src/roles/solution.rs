//! A program under judgement.

use crate::languages::Inputs;
use crate::launch::{self, Job, Place, ProcessLimits, Run, Runner, Usage};
use crate::{Program, Source, diagnosis};
use anyhow::Result;
use judge_base::{MIB, files};
use judge_model::*;
use std::ffi::OsString;
use std::os::fd::AsFd;
use std::path::Path;

/// The wall clock of an interaction also runs while the other side works.
pub(super) const INTERACTION_STRETCH: f64 = 10.0;

pub struct Solution {
    program: Program,
    /// What a debug build is made from.
    source: Option<Source>,
    limits: Limits,
    files: NamedFiles,
    executable: Option<Executable>,
    runner: Runner,
}

/// What an ELF file tells of itself.
#[derive(Clone, Copy)]
struct Executable {
    static_bytes: u64,
    is_32_bit: bool,
}

pub fn enter(source: &Source, limits: Limits, files: &NamedFiles) -> Result<Entry> {
    Ok(match crate::build(source)? {
        Ok(program) => Entry::Ready {
            warnings: program.warnings.clone(),
            contestant: Box::new(Solution::new(program, Some(source), limits, files)?),
        },
        Err(complaint) => Entry::CompileError(complaint),
    })
}

/// Runs a program on the user's own streams, in the user's folder.
pub fn run_attached(program: Program, arguments: &[OsString], limits: Limits) -> Result<Outcome> {
    let solution = Solution::new(program, None, limits, &NamedFiles::default())?;
    let streams = [std::io::stdin().as_fd(), std::io::stdout().as_fd(), std::io::stderr().as_fd()]
        .map(|stream| stream.try_clone_to_owned());
    let streams = streams.into_iter().collect::<Result<_, _>>()?;
    let job = Job {
        arguments: launch::words(arguments),
        streams,
        wall_seconds: 1e9,
        ..Job::within(limits.seconds)
    };
    Ok(solution.outcome(solution.runner.run(job)?))
}

impl Solution {
    pub fn new(
        program: Program,
        source: Option<&Source>,
        limits: Limits,
        files: &NamedFiles,
    ) -> Result<Solution> {
        let executable = program.executable().and_then(|path| Executable::read(&path));
        let mut process_limits = ProcessLimits::new(limits.memory_mib * MIB, limits.output_bytes);
        process_limits.counts_stderr = limits.counts_stderr;
        if executable.is_some_and(|it| it.is_32_bit) {
            // Every thread's stack comes out of 4 GiB of addresses.
            process_limits.stack_bytes = process_limits.stack_bytes.min(128 * MIB);
        }
        let runner = match source {
            Some(Source { debug: true, .. }) => program
                .runner(ProcessLimits { stack_bytes: 256 * MIB, ..process_limits })
                .with_variable("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1")
                .with_variable("RUST_BACKTRACE", "1"),
            Some(Source { shortcuts: true, .. }) => program.forking_runner(process_limits, &[])?,
            _ => program.runner(process_limits),
        };
        // A real judge buffers Python's output, which makes it faster and lets a flush go missing.
        let runner = runner.with_variable("PYTHONUNBUFFERED", "");
        let runner = runner.with_variables(source.map_or(&[], |it| &it.variables));
        Ok(Solution {
            program,
            source: source.cloned(),
            limits,
            files: files.clone(),
            executable,
            runner,
        })
    }

    fn outcome(&self, Run { usage, stdout, stderr, .. }: Run) -> Outcome {
        let (Usage { ending, seconds, memory_bytes }, limit) = (usage, self.limits.seconds);
        let near = if ending == Ending::OutOfWallTime { 0.1 } else { 0.8 };
        let cause = match ending {
            Ending::Exited(_) | Ending::Signalled(_) | Ending::Stopped if seconds > limit => {
                Some(Cause::Ended(Ending::OutOfCpuTime))
            }
            Ending::Exited(0) => None,
            Ending::Exited(_) | Ending::Signalled(_) => Some(self.crash(ending, &stdout, &stderr)),
            _ => Some(Cause::Ended(ending)),
        };
        Outcome {
            cause,
            output: stdout,
            stderr,
            seconds,
            memory_mib: memory_bytes as f64 / MIB as f64,
            close_call: (near * limit..self.limits.overtime * limit).contains(&seconds),
            ..Outcome::default()
        }
    }

    fn crash(&self, ending: Ending, stdout: &[u8], stderr: &[u8]) -> Cause {
        let end = |text: &[u8]| {
            String::from_utf8_lossy(&text[text.len().saturating_sub(16 << 10)..]).into_owned()
        };
        let signs = self
            .program
            .language
            .map_or(crate::languages::JAVA.out_of_memory, |it| it.out_of_memory);
        let (stdout_end, stderr_end) = (end(stdout), end(stderr));
        // The virtual machine writes its last words to stdout, and exits with 3.
        let said = |sign: &&str| {
            stderr_end.contains(sign) || (ending == Ending::Exited(3) && stdout_end.contains(sign))
        };
        let is_script = self.program.language.is_none() && self.executable.is_none();
        let diagnose = match self.source {
            Some(Source { debug: true, .. }) => diagnosis::of_debug_build,
            _ => diagnosis::of_sanitizer,
        };
        match () {
            _ if signs.iter().any(said) => Cause::Ended(Ending::OutOfMemory),
            // A shell passes on how its child died.
            _ if is_script && ending == Ending::Exited(128 + libc::SIGSYS) => {
                Cause::Ended(Ending::HugeBlock)
            }
            _ if stderr.is_empty() => Cause::Ended(ending),
            _ => diagnose(stderr).map_or(Cause::Ended(ending), Cause::Crashed),
        }
    }
}

impl Contestant for Solution {
    fn run(&self, case: &Case, conditions: Conditions) -> Result<Outcome> {
        let bytes = self.executable.map_or(0, |it| it.static_bytes);
        if bytes > self.limits.memory_mib * MIB {
            return Ok(Outcome {
                memory_mib: bytes as f64 / MIB as f64,
                ..Cause::StaticData { bytes }.into()
            });
        }
        let given = files::contents(case.arguments.files.as_deref())?;
        let NamedFiles { input, output } = &self.files;
        let input_file = input.iter().map(|name| (Path::new(name), &case.input[..]));
        let stretch = if conditions.pipes.is_some() { INTERACTION_STRETCH } else { 1.0 };
        let job = Job {
            arguments: launch::words(&case.arguments.solution),
            input: if input.is_some() || conditions.pipes.is_some() { b"" } else { &case.input },
            streams: conditions.pipes.into_iter().flatten().collect(),
            files: input_file.collect(),
            collect: output.as_deref().into_iter().collect(),
            place: Place::Scratch,
            collects_written: false,
            cpu_seconds: self.limits.overtime * self.limits.seconds,
            wall_seconds: stretch * self.limits.wall_seconds(),

            stop: conditions.stop,
        };
        let job = job.with_files(&given).with_files(&self.program.working_files);
        let mut run = self.runner.run(job.given_up_after(conditions.patience))?;
        let written = run.collected.pop();
        let mut outcome = self.outcome(run);
        if let (Some(name), Some(written)) = (output, written) {
            outcome.cause =
                outcome.cause.or(written.is_none().then(|| Cause::NoOutputFile(name.clone())));
            outcome.output = written.unwrap_or_default();
        }
        Ok(outcome)
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn debug_build(&self) -> Result<Option<Box<dyn Contestant>>> {
        let has_one =
            self.program.language.is_some_and(|language| !language.debug_flags.is_empty());
        let Some(source) = self.source.clone().filter(|it| has_one && !it.debug) else {
            return Ok(None);
        };
        let source = Source { debug: true, shortcuts: false, rebuilt: false, ..source };
        let Limits { seconds, memory_mib, .. } = self.limits;
        let limits =
            Limits { seconds: seconds.max(5.0), memory_mib: 4 * memory_mib + 512, ..self.limits };
        Ok(match enter(&source, limits, &self.files)? {
            Entry::Ready { contestant, .. } => Some(contestant),
            _ => anyhow::bail!("it does not compile with the checks"),
        })
    }

    fn debugger(&self, input: &Path) -> Option<Vec<OsString>> {
        self.source.as_ref().filter(|it| it.debug)?;
        crate::debugger::command(self.program.language?, &self.program.executable()?, input)
    }

    fn may_be_undefined(&self) -> bool {
        let is_checked = self.source.as_ref().is_some_and(|it| it.debug);
        !is_checked && self.program.language.is_some_and(|it| it.inputs == Inputs::Headers)
    }

    fn tracer(&self) -> Result<Option<Box<dyn Tracer>>> {
        self.source.as_ref().map_or(Ok(None), |it| super::tracer::of(it, self.limits, &self.files))
    }
}

impl Executable {
    fn read(path: &Path) -> Option<Executable> {
        use elf::abi::{PF_W, PT_LOAD};
        let file = std::fs::File::open(path).ok()?;
        let elf = elf::ElfStream::<elf::endian::AnyEndian, _>::open_stream(file).ok()?;
        let data =
            elf.segments().iter().filter(|it| it.p_type == PT_LOAD && it.p_flags & PF_W != 0);
        Some(Executable {
            static_bytes: data.fold(0, |total, segment| segment.p_memsz.saturating_add(total)),
            is_32_bit: elf.ehdr.class == elf::file::Class::ELF32,
        })
    }
}
