//! A solver as one file for an online judge: each crate becomes a module, and each module's file
//! is inlined. The work is on lines, which rustfmt keeps regular, so the layout stays. To fit 64,000
//! bytes, only each module's opening comment is kept.

use crate::files;
use crate::jury::Jury;
use crate::problem::Problem;
use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use std::path::Path;

macro_rules! crates {
    ($($name:literal in $folder:tt),* $(,)?) => { [$(($name, include_dir!($folder))),*] };
}

static CRATES: [(&str, Dir); 5] = crates![
    "fastio" in "$CARGO_MANIFEST_DIR/../fastio/src",
    "salary_core" in "$CARGO_MANIFEST_DIR/../salary-core/src",
    "salary_thuwc" in "$CARGO_MANIFEST_DIR/../salary-thuwc/src",
    "salary_reordered" in "$CARGO_MANIFEST_DIR/../salary-reordered/src",
    "best_moments" in "$CARGO_MANIFEST_DIR/../best-moments/src",
];

/// A program's solver is one file already.
pub fn of(problem: &Problem) -> Result<Vec<u8>> {
    let jury = Jury::of(problem)?;
    let Some(builtin) = jury.compiled(&jury.solver) else {
        return files::read_raw(Some(jury.solver.path.as_ref().context("this needs a solver")?));
    };
    let name = builtin.solver().name.replace('-', "_");
    let (_, sources) =
        CRATES.iter().find(|(it, _)| *it == name).context("its sources are not listed")?;
    let mut text = inline(sources, Path::new("main.rs"), None)?;
    let (head, body) = text.split_once("\n\n").context("main.rs has no heading")?;
    // The comment has to stay first, and an online judge's compiler is not to warn.
    text = format!("{head}\n#![allow(unused, unexpected_cfgs)]\n\n{body}");
    let mut inlined = Vec::new();
    let used = |text: &str, name: &str| text.contains(&format!("crate::{name}::"));
    while let Some((name, sources)) =
        CRATES.iter().find(|(it, _)| used(&text, it) && !inlined.contains(it))
    {
        text +=
            &format!("\nmod {name} {{\n{}}}\n", inline(sources, Path::new("lib.rs"), Some(name))?);
        inlined.push(name);
    }
    Ok(text.replace("\n\n\n", "\n\n").into_bytes())
}

/// One file of the crate that becomes `module`, with its modules in place.
fn inline(sources: &Dir, file: &Path, module: Option<&str>) -> Result<String> {
    let source = sources.get_file(file).and_then(|file| file.contents_utf8());
    let mut lines = source.with_context(|| format!("{} is missing", file.display()))?.lines();
    let mut text = String::new();
    while let Some(line) = lines.next() {
        let code = line.trim_start_matches(' ');
        let indent = line.len() - code.len();
        if is_switched_off(code) {
            // The item ends at its own indentation.
            let ends = |line: &str| {
                line.len() - line.trim_start().len() == indent && line.ends_with([';', '}', ','])
            };
            lines.find(|line| ends(line));
        } else if let Some(name) =
            code.trim_start_matches("pub ").strip_prefix("mod ").and_then(|it| it.strip_suffix(';'))
        {
            let (flat, nested) = (
                file.with_file_name(format!("{name}.rs")),
                file.with_file_name(name).join("mod.rs"),
            );
            let body =
                inline(sources, if sources.contains(&flat) { &flat } else { &nested }, module)?;
            text += &format!("{} {{\n{body}}}\n", code.trim_end_matches(';'));
        } else if code.starts_with("//!")
            || !(code.starts_with("//") || code.contains("(unsafe_code)]"))
        {
            text += &format!("{}{}\n", "\t".repeat(indent / 4), repath(code, module));
        }
    }
    Ok(text)
}

/// A bundle has no tests and no Cargo features.
fn is_switched_off(code: &str) -> bool {
    code == "#[cfg(test)]"
        || (code.starts_with("#[cfg(") && code.contains("feature =") && !code.contains("not("))
}

/// Every path starts from the bundle's root, which reads the same in every edition.
fn repath(code: &str, module: Option<&str>) -> String {
    let mut code = code.to_string();
    if let Some(module) = module {
        code = code.replace("crate::", &format!("crate::{module}::"));
    }
    for (name, _) in CRATES.iter().filter(|(name, _)| Some(*name) != module) {
        code = code.replace(&format!("{name}::"), &format!("crate::{name}::"));
    }
    code
}
