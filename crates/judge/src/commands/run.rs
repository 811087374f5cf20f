//! `judge run`

use crate::cli::Run;
use crate::report;
use anyhow::Result;
use judge_base::events::Task;
use judge_formats::ProblemSource;
use judge_formats::contest_folder::ContestFolder;
use judge_model::{Limits, Verdict};

pub fn run(run: &Run) -> Result<bool> {
    let source = ContestFolder::beside(&run.file)?.solution(&run.file, &run.building.options())?;
    let source = judge_run::Source { rebuilt: true, ..source };
    let task = Task::start(&format!("building {}", run.file.display()), Some(1));
    let built = judge_run::build(&source)?;
    drop(task);
    let program = match built {
        Ok(program) => program,
        Err(complaint) => {
            report::progress::aside(&format!("{}: {complaint}", report::painted(Verdict::Ce)));
            return Ok(false);
        }
    };
    report::warn_of(&program.warnings);
    let limits = Limits {
        seconds: run.time_limit.unwrap_or(1e9),
        memory_mib: run.memory_limit.unwrap_or(4096),
        output_bytes: 1 << 60,
        ..Limits::default()
    };
    let outcome = judge_run::roles::run_attached(program, &run.arguments, limits)?;
    let failure = outcome
        .cause
        .as_ref()
        .map(|cause| format!("{}: {cause}; ", report::painted(cause.verdict())));
    report::progress::aside(&format!(
        "{}{:.3} s, {:.1} MiB",
        failure.unwrap_or_default(),
        outcome.seconds,
        outcome.memory_mib
    ));
    Ok(outcome.cause.is_none())
}
