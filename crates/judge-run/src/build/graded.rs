//! A task in the IOI's style: the program is only functions, and a *grader* that calls them has the `main`.

use super::{Compiled, build_files, imports};
use crate::languages::{self, Inputs, Language};
use crate::{Program, Source};
use anyhow::{Result, bail};
use judge_base::events::{self, Event};
use judge_base::{cache, files, text};
use regex_lite::Regex;
use std::path::{Path, PathBuf};

fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&files::read_raw(Some(path))?).into_owned())
}

/// A program that is whole, or in another language, is built without the grader.
pub fn build(
    source: &Source,
    language: &'static Language,
    files: Vec<PathBuf>,
    grader: &Path,
) -> Result<Compiled<Program>> {
    let grader_text = read(grader)?;
    let program = read(&files[0])?;
    let Some(graders) = languages::of(grader) else {
        bail!("the grader {} is in no language that judge knows", text::path(grader))
    };
    let note = |how: &str| {
        events::note(format!("{} is built {how} {}", text::path(&source.path), text::path(grader)))
    };
    let alone = || build_files(source, language, files.clone());
    if !language.takes_a_grader_in(graders) {
        note("without");
        return alone();
    }
    if matches!(language.inputs, Inputs::Interpreted | Inputs::Modules) {
        if !is_called_by(&program, &grader_text)? {
            note("without");
            return alone();
        }
        note("into");
        let main = in_place_of_the_module(&files[0], language, grader)?;
        return build_files(&Source { path: main.clone(), ..source.clone() }, language, vec![main]);
    }
    // Only a build can tell whether a `main` is in a comment, or in a part for the author's own runs.
    if Regex::new(r"\bmain\b")?.is_match(&program)
        && let whole @ Ok(_) = alone()?
    {
        note("without");
        return Ok(whole);
    }
    note("with");
    let headers = [std::path::absolute(files::folder_of(grader))?];
    build_files(
        &source.clone().with_headers(&headers),
        language,
        [&files[..], &[grader.to_path_buf()]].concat(),
    )
}

/// Whether a module has a function that the grader names, and reads no input of its own.
fn is_called_by(module: &str, grader: &str) -> Result<bool> {
    let (function, reading) = (
        Regex::new(r"\b(?:def|fn|function|class) +(\w+)|\bexports\.(\w+)")?,
        Regex::new(r"\binput\(|\bstdin\b|\bopen\(0")?,
    );
    let names = Vec::from_iter(grader.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let is_named = function
        .captures_iter(module)
        .any(|it| it.extract::<1>().1[0] != "main" && names.contains(&it.extract::<1>().1[0]));
    Ok(is_named && !reading.is_match(module))
}

/// The user's files that a grader loads by name.
fn modules(language: &Language, grader: &Path) -> Result<Vec<PathBuf>> {
    if language.inputs == Inputs::Interpreted {
        return Ok(imports::closure(language, &[grader.to_path_buf()])?.split_off(1));
    }
    let file = |found: regex_lite::Captures| grader.with_file_name(format!("{}.rs", &found[1]));
    Ok(Regex::new(r"\bmod +(\w+) *;")?.captures_iter(&read(grader)?).map(file).collect())
}

/// The grader, or a copy of it, that finds this program under the name that it loads.
fn in_place_of_the_module(program: &Path, language: &Language, grader: &Path) -> Result<PathBuf> {
    let (modules, real) = (modules(language, grader)?, program.canonicalize()?);
    if modules.iter().any(|it| it.canonicalize().is_ok_and(|it| it == real)) {
        return Ok(grader.to_path_buf());
    }
    let grader_text = read(grader)?;
    let mut called = Vec::new();
    for module in &modules {
        let is_the_tasks = modules.len() == 1 || is_called_by(&read(module)?, &grader_text)?;
        called.extend(is_the_tasks.then_some(module));
    }
    let [replaced] = called[..] else {
        bail!(
            "cannot tell under which name {} loads {}; give it that name, beside the grader",
            text::path(grader),
            text::path(program)
        );
    };
    let folder = files::folder_of(grader);
    let name = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_path_buf();
    let mut copies = vec![(name(grader), files::read_raw(Some(grader))?)];
    for module in &modules {
        let original = if module == replaced { program } else { module };
        events::emit(Event::Read(original));
        anyhow::ensure!(
            name(module).iter().all(|it| it != ".." && it != "/"),
            "{} loads a file from outside its folder",
            text::path(grader)
        );
        copies.push((name(module), files::read_raw(Some(original))?));
    }
    Ok(cache::unpack(&copies)?.join(name(grader)))
}
