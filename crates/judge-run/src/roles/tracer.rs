//! A program with counters, and the file in which those tell what it did.

use crate::launch::{self, Job, Place, ProcessLimits, Runner};
use crate::{Program, Source};
use anyhow::{Result, anyhow};
use judge_base::{MIB, files, text};
use judge_model::{Case, Limits, NamedFiles, Trace, Tracer};
use std::path::Path;

const TRACE: &str = "judge-trace";
/// The counters end a program long before this, unless it hangs where nothing is counted.
const SECONDS: f64 = 2.0;

struct Traced {
    program: Program,
    runner: Runner,
    files: NamedFiles,
}

/// `None` if its language has no counters.
pub fn of(source: &Source, limits: Limits, files: &NamedFiles) -> Result<Option<Box<dyn Tracer>>> {
    let source = Source { shortcuts: true, traced: true, rebuilt: false, ..source.clone() };
    if !source.takes_shortcut() || source.has_scripts() {
        return Ok(None);
    }
    let program = crate::build(&source)?.map_err(|_| anyhow!("it does not compile with them"))?;
    let runner =
        program.forking_runner(ProcessLimits::lenient(limits.memory_mib * MIB), &["trace"])?;
    // The order of a set of strings would change from run to run.
    let runner = runner.with_variable("JUDGE_TRACE", TRACE).with_variable("PYTHONHASHSEED", "0");
    Ok(Some(Box::new(Traced { program, runner, files: files.clone() })))
}

fn parsed(file: &[u8]) -> Trace {
    let number = |token: &[u8]| str::from_utf8(token).ok()?.parse().ok();
    let mut trace = Trace::default();
    for line in text::lines(file) {
        match Vec::from_iter(text::tokens(line))[..] {
            [b"at", place, times] => trace.places.extend(number(place).zip(number(times))),
            [b"met", a, b] => trace.operands.push([a.to_vec(), b.to_vec()]),
            _ => {}
        }
    }
    trace
}

impl Tracer for Traced {
    fn trace(&self, case: &Case) -> Result<Trace> {
        let given = files::contents(case.arguments.files.as_deref())?;
        let job = Job {
            arguments: launch::words(&case.arguments.solution),
            input: &case.input,
            files: self.files.input.iter().map(|name| (Path::new(name), &case.input[..])).collect(),
            collect: vec![TRACE],
            place: Place::Scratch,
            ..Job::within(SECONDS)
        };
        let mut run =
            self.runner.run(job.with_files(&given).with_files(&self.program.working_files))?;
        Ok(parsed(&run.collected.pop().flatten().unwrap_or_default()))
    }
}
