//! A generator that writes its input to a file. It runs in a folder of its own, so that nothing of
//! the user's is overwritten, and the file is taken from there.

use crate::Source;
use crate::launch::{Job, Place, Run};
use anyhow::Result;
use judge_base::{MIB, files};
use regex_lite::Regex;
use std::path::{Path, PathBuf};

/// How the usual languages, CYaRon and the shell open a file for writing.
const WRITING: &str = r#"open\s*\([^\n]*["'][wax][bt+]*["']|\bofstream\b|\bIO\s*\(\s*[^)\s]|write_text\(|savetxt\(|startTest\(|File(?:Writer|OutputStream)|Print(?:Writer|Stream)\s*\(\s*(?:"|new File)|File::create|fs::write|os\.Create\(|writeFile"#;
const REDIRECTION: &str = r"(?m)(?:^|[^2])>\s*[\w.]+\s*$";
const LARGEST_COPY: u64 = 16 * MIB;
/// The hooks' own.
const RESERVED: [&str; 3] = ["script", "draws", "rewinds"];

pub struct OwnFolder {
    /// The files of the working folder that its source names, as it may read them.
    copies: Vec<(PathBuf, Vec<u8>)>,
}

impl OwnFolder {
    /// `None` if its source shows no sign of writing a file.
    pub fn of(source: &Source) -> Result<Option<OwnFolder>> {
        let main = source.parts()?.map(|(_, mut files)| files.remove(0));
        let text =
            String::from_utf8_lossy(&files::read_raw(Some(main.as_ref().unwrap_or(&source.path)))?)
                .into_owned();
        let is_script = main.is_none() && text.starts_with("#!");
        if !(main.is_some() && Regex::new(WRITING)?.is_match(&text)
            || is_script && Regex::new(REDIRECTION)?.is_match(&text))
        {
            return Ok(None);
        }
        let is_named = |path: &PathBuf| {
            text.contains(&*path.to_string_lossy())
                && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_COPY)
        };
        let named = files::entries(Path::new(""))?
            .into_iter()
            .filter(is_named)
            .filter(|it| !RESERVED.iter().any(|name| it.ends_with(name)));
        let copies =
            named.map(|path| Ok((path.clone(), std::fs::read(path)?))).collect::<Result<_>>()?;
        Ok(Some(OwnFolder { copies }))
    }

    pub fn prepare<'a>(&'a self, mut job: Job<'a>) -> Job<'a> {
        job.files.extend(self.copies.iter().map(|(name, bytes)| (name.as_path(), &bytes[..])));
        Job { place: Place::Scratch, collects_written: true, ..job }
    }
}

/// Files named as inputs come first, then what it printed, then any other file. Of several, the
/// seed picks one.
pub fn input_of(mut run: Run, seed: u64) -> Vec<u8> {
    run.written
        .retain(|(name, bytes)| !bytes.is_empty() && !RESERVED.iter().any(|it| name.ends_with(it)));
    let has_word = |name: &Path, words: &[&str]| {
        name.to_string_lossy()
            .to_lowercase()
            .split(|it: char| !it.is_alphabetic())
            .any(|word| words.contains(&word))
    };
    let is_input = |name: &Path| has_word(name, &["in", "inp", "input"]);
    if run.written.iter().any(|(name, _)| is_input(name)) {
        run.written.retain(|(name, _)| is_input(name));
    } else if !run.stdout.trim_ascii().is_empty() {
        return run.stdout;
    }
    run.written
        .retain(|(name, _)| is_input(name) || !has_word(name, &["out", "output", "ans", "log"]));
    match seed.checked_rem(run.written.len() as u64) {
        Some(place) => run.written.swap_remove(place as usize).1,
        None => run.stdout,
    }
}
