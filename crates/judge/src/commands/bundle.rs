//! `judge bundle`

use crate::cli::Bundle;
use crate::{bundle, report};
use anyhow::{Result, ensure};
use judge_base::events::{self, Task};
use judge_base::text;
use judge_formats::problem_folder::Library;
use judge_formats::{Options, Purpose, source};
use judge_model::Verdict;
use judge_mutate::Syntax;
use judge_run::languages::{self, Runtime};
use judge_run::{Source, Unavailable, headers};

/// What Codeforces takes.
const MOST_BYTES: usize = 65_535;

pub fn run(library: &Library, options: &Bundle) -> Result<bool> {
    let origin = &*source::open(library, &options.id)?;
    let flags = options.building.options();
    let source = match origin.own_solution() {
        Some(path) => origin.solution(path, &flags)?,
        None => {
            let problem = origin.problem(Purpose::Roles, &Options::default())?;
            ensure!(
                !problem.is_package,
                "a package has no solver of its own; name one of its submissions"
            );
            if let Some(row) = super::compiled_solver(origin, &problem) {
                return report::print_raw(bundle::of_solver(row.solver.name)?.as_bytes())
                    .map(|()| true);
            }
            flags.solution(&problem.solver()?.path().unwrap_or_default())?
        }
    };
    let (mut text, language) = (bundle::of_file(&source, false)?, languages::of(&source.path));
    let syntax = language.and_then(|it| Syntax::of(it.code)).filter(|&it| it != Syntax::Python);
    match syntax {
        Some(syntax) if options.strip => text = bundle::strip(&text, syntax)?,
        None if options.strip => events::warn("--strip is for C, C++, Java and Rust"),
        _ => {}
    }
    if let Some(lack) = bundle::lack_of(&source)?.filter(|_| !options.unchecked) {
        report::complain("error", &format!("{lack}\n--unchecked prints it all the same"));
        return Ok(false);
    }
    if !options.unchecked
        && language.is_some_and(|it| it.runtime != Runtime::Interpreter)
        && !builds(&source, &text)?
    {
        return Ok(false);
    }
    if text.len() > MOST_BYTES {
        let way_out =
            if options.strip || syntax.is_none() { "" } else { "; --strip makes it smaller" };
        events::warn(format!(
            "it has {} bytes, past the 64 KB of Codeforces{way_out}",
            text::number(text.len() as u64)
        ));
    }
    report::print_raw(&text).map(|()| true)
}

/// False if it is sure to get CE, which is then reported.
fn builds(source: &Source, text: &[u8]) -> Result<bool> {
    let task = Task::start("building the bundle alone", Some(1));
    let complaint = match headers::build_alone(source, text) {
        Ok(Ok(())) => return Ok(true),
        Ok(Err(complaint)) => complaint,
        Err(error) if error.is::<Unavailable>() => {
            events::warn(format!("the bundle was not built: {error:#}"));
            return Ok(true);
        }
        Err(error) => return Err(error),
    };
    drop(task);
    // Some sites offer crates, which rustc alone does not find.
    if languages::of(&source.path) == Some(&languages::RUST)
        && ["E0432", "E0433", "E0463"].iter().any(|it| complaint.contains(it))
        && judge_run::build(source)?.is_err()
    {
        events::warn(format!("the bundle builds only where the site has its crates; {complaint}"));
        return Ok(true);
    }
    let verdict = report::painted(Verdict::Ce);
    report::progress::aside(&format!(
        "{verdict}: the bundle does not build alone; {complaint}\n--unchecked prints it all the same"
    ));
    Ok(false)
}
