//! `judge list` and `judge show`

use crate::report;
use anyhow::Result;
use judge_base::files;
use judge_base::text::{self, escape};
use judge_formats::problem_folder::Library;
use judge_formats::statement::Statement;
use judge_formats::{Options, ProblemSource, Purpose, source};
use judge_model::{Parameters, Problem};
use std::fmt::Write;
use std::path::Path;

pub fn run(library: &Library, id: Option<&str>) -> Result<()> {
    let ids = id.map_or_else(|| library.ids(), |id| [id.to_string()].into());
    let description = |id: &String| {
        let origin = library.find(id)?;
        describe(&origin, &origin.problem(Purpose::Roles, &Options::default())?)
    };
    let descriptions = ids.iter().map(description).collect::<Result<Vec<_>>>()?;
    report::print(&descriptions.join("\n"))
}

pub fn show(library: &Library, name: &Path) -> Result<()> {
    let origin = source::open_problem(library, name)?;
    let problem = origin.problem(Purpose::Test, &Options::default())?;
    let limits = describe(&*origin, &problem)?;
    let mut statement = match &problem.statement {
        Some(path) => files::read_text(Some(path))?,
        None => b"There is no statement.".into(),
    };
    if !problem.is_package && statement.windows(2).any(|it| it == b"{{") {
        let filled = Statement::of(&problem, &origin.subtasks(), Some(&problem.suite()?))?;
        statement = format!("# {}\n\n{}", problem.title, filled.markdown).into();
    }
    let line = |line: &[u8]| {
        Vec::from_iter(line.split(|&byte| byte == b'\t').map(escape)).join("\t") + "\n"
    };
    report::print(&format!("{}\n{limits}", String::from_iter(text::lines(&statement).map(line))))
}

fn describe(origin: &dyn ProblemSource, problem: &Problem) -> Result<String> {
    let Parameters { limits, defaults, shapes, .. } = &problem.parameters;
    let mut text = format!(
        "{}\n",
        escape(
            format!("{}: {}", problem.id.as_deref().unwrap_or_default(), problem.title).as_bytes()
        )
    );
    if let Some(folder) = origin.folder() {
        writeln!(text, "  folder\t{}", text::path(&folder))?;
    }
    writeln!(
        text,
        "  solver\t{}",
        problem.solver.as_ref().map_or("none".to_string(), |solver| solver.name())
    )?;
    let time = match problem.timing {
        Some(_) => "a time derived from its submissions".to_string(),
        None => format!("{} s", problem.limits.seconds),
    };
    writeln!(text, "  allows\t{time}, {} MiB", problem.limits.memory_mib)?;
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
    let subtasks = origin.subtasks();
    let subtasks = subtasks.iter().map(|subtask| {
        let own = subtask.limits.iter().filter(|(name, own)| **own != limits[*name]);
        let own: String = own.map(|(name, limit)| format!(", {name} in {limit:?}")).collect();
        let rules =
            subtask.rules.iter().map(|rules| format!(", {}", rules.trim().replace('\n', "; ")));
        (
            subtask.name.as_str(),
            format!("{} points{own}{}", subtask.score, String::from_iter(rules)),
        )
    });
    section("subtasks", subtasks.collect())?;
    section("shapes", shapes.iter().map(|it| (it.name.as_str(), it.about.to_string())).collect())?;
    report::table(&text)
}
