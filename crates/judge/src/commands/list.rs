//! `judge list` and `judge show`

use super::subject::Target;
use crate::report;
use anyhow::{Result, bail};
use judge_base::files;
use judge_base::text::{self, escape};
use judge_formats::Options;
use judge_formats::problem_folder::{Library, ProblemFolder};
use judge_model::{Limits, Parameters};
use std::fmt::Write;
use std::path::Path;

pub fn run(library: &Library, id: Option<&str>) -> Result<()> {
    let ids = id.map_or_else(|| library.ids(), |id| [id.to_string()].into());
    let descriptions =
        ids.iter().map(|id| describe(&library.find(id)?)).collect::<Result<Vec<_>>>()?;
    report::print(&descriptions.join("\n"))
}

pub fn show(library: &Library, name: &Path) -> Result<()> {
    let (problem, limits) = match Target::of(library, name)? {
        Target::File(path) => bail!("{} is no problem or package", path.display()),
        Target::ProblemFolder(stored) => (stored.whole(&Options::default())?, describe(&stored)?),
        Target::Package(package) => {
            let problem = package.problem(&Options::default())?;
            let Limits { seconds, memory_mib, .. } = problem.limits;
            let time = if problem.timing.is_some() {
                "a time derived from its submissions".to_string()
            } else {
                format!("{seconds} s")
            };
            let limits = format!(
                "{}\n  allows {time}, {memory_mib} MiB\n",
                escape(problem.title.as_bytes())
            );
            (problem, limits)
        }
    };
    let statement = problem.statement.map(|path| files::read_text(Some(&path))).transpose()?;
    let statement = statement.unwrap_or(b"There is no statement.".into());
    let line = |line: &[u8]| {
        Vec::from_iter(line.split(|&byte| byte == b'\t').map(escape)).join("\t") + "\n"
    };
    report::print(&format!("{}\n{limits}", String::from_iter(text::lines(&statement).map(line))))
}

fn describe(stored: &ProblemFolder) -> Result<String> {
    let problem = stored.roles(&Options::default())?;
    let Parameters { limits, defaults, shapes, .. } = &problem.parameters;
    let mut text = format!("{}\n", escape(format!("{}: {}", stored.id, problem.title).as_bytes()));
    if let Some(folder) = stored.folder() {
        writeln!(text, "  folder\t{}", text::path(&folder))?;
    }
    writeln!(
        text,
        "  solver\t{}",
        problem.solver.as_ref().map_or("none".to_string(), |solver| solver.name())
    )?;
    writeln!(text, "  allows\t{} s, {} MiB", problem.limits.seconds, problem.limits.memory_mib)?;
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
    let subtasks = stored.subtasks().map(|(subtask, score, own)| {
        let own = own.into_iter().filter(|(name, own)| *own != limits[name]);
        let own: String = own.map(|(name, limit)| format!(", {name} in {limit:?}")).collect();
        (subtask, format!("{score} points{own}"))
    });
    section("subtasks", subtasks.collect())?;
    section("shapes", shapes.iter().map(|it| (it.name.as_str(), it.about.to_string())).collect())?;
    report::table(&text)
}
