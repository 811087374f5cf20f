//! `judge validate`

use super::named_file;
use crate::report;
use anyhow::Result;
use judge_base::{events, files, text};
use judge_model::{Problem, Ranges};
use std::path::PathBuf;

pub fn run(problem: &Problem, paths: &[PathBuf]) -> Result<bool> {
    let (mut all_valid, mut seen) = (true, Ranges::new());
    for path in paths {
        let input = files::read_raw(named_file(path))?;
        let validity = problem.validator()?.validate(&input, &problem.loosest_arguments)?;
        for (name, range) in validity.iter().flatten() {
            let all = seen.entry(name.clone()).or_insert(range.clone());
            *all = *all.start().min(range.start())..=*all.end().max(range.end());
        }
        all_valid &= validity.is_ok();
        let name = named_file(path).map_or("standard input".to_string(), text::path);
        report::print(&format!("{name}: {}\n", validity.err().as_deref().unwrap_or("valid")))?;
    }
    if problem.spec.is_some() && !seen.is_empty() {
        let ranges =
            seen.iter().map(|(name, it)| format!("{} <= {name} <= {}", it.start(), it.end()));
        events::note(format!("seen {}", Vec::from_iter(ranges).join("; ")));
    }
    Ok(all_valid)
}
