//! `judge list`

use crate::jury::Jury;
use crate::problem::{PROBLEMS, Problem};
use crate::show::{self, escape};
use anyhow::Result;
use std::fmt::Write;

pub fn run(problems: &[Problem]) -> Result<()> {
    let descriptions = problems.iter().map(describe).collect::<Result<Vec<_>>>()?;
    show::print(&descriptions.join("\n"))
}

fn describe(problem: &Problem) -> Result<String> {
    let (manifest, allowance) = (&problem.manifest, problem.allowance());
    let (limits, defaults) = (manifest.limits(), manifest.defaults());
    let mut text =
        format!("{}\n", escape(format!("{}: {}", problem.id, manifest.title).as_bytes()));
    if problem.root.is_some() {
        writeln!(text, "  folder\t{}", show::path(&problem.folder(PROBLEMS)?))?;
    }
    writeln!(text, "  solver\t{}", Jury::of(problem)?.solver_name())?;
    writeln!(text, "  allows\t{} s, {} MiB", allowance.seconds, allowance.memory_mib)?;
    let mut section = |mut label, rows: Vec<(&str, String)>| {
        rows.into_iter().try_for_each(|(name, about)| {
            let (name, about) = (escape(name.as_bytes()), escape(about.as_bytes()));
            writeln!(text, "  {}\t{name}\t{about}", std::mem::take(&mut label))
        })
    };
    let parameters = limits.iter().map(|(name, limit)| {
        let default = defaults.get(name).map(|value| format!(", default {value}"));
        (name.as_str(), format!("{limit:?}{}", default.unwrap_or_default()))
    });
    section("limits", parameters.collect())?;
    let subtasks = manifest.subtasks.iter().enumerate().map(|(index, subtask)| {
        let own = manifest.limits_of(index).into_iter().filter(|(name, own)| *own != limits[name]);
        let own: String = own.map(|(name, limit)| format!(", {name} in {limit:?}")).collect();
        (subtask.get_ref().name.as_str(), format!("{} points{own}", subtask.get_ref().score))
    });
    section("subtasks", subtasks.collect())?;
    let shapes = manifest.shapes();
    section("shapes", shapes.iter().map(|it| (it.name.as_str(), it.about.to_string())).collect())?;
    show::table(&text)
}
