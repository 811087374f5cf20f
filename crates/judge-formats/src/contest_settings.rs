//! `judge.toml`, of a problem's folder and of those above it.

use crate::{GeneratorCall, Options};
use anyhow::{Context, Result};
use judge_base::{events, files, text};
use judge_model::{check_memory, check_seconds, check_tolerance};
use judge_run::headers::FLAGS_WITH_A_PATH;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub const SETTINGS: &str = "judge.toml";

/// A folder's `judge.toml`, if it has one. Its paths start from that folder.
pub fn read_settings(folder: &Path) -> Result<Options> {
    let path = folder.join(SETTINGS);
    if !files::exists(&path) {
        return Ok(Options::default());
    }
    let text = files::read_string(&path)?;
    let parse = || -> Result<Options> {
        let mut settings: Options = crate::parse_toml(&text)?;
        settings.time_limit.map(check_seconds).transpose().context("time-limit")?;
        settings.memory_limit.map(check_memory).transpose().context("memory-limit")?;
        settings.tolerance.map(check_tolerance).transpose().context("tolerance")?;
        settings.generator =
            settings.generator.map(|line| GeneratorCall::parse(&line.path, folder)).transpose()?;
        settings.flags = settings.flags.map(|flags| flags_under(folder, flags));
        Ok(settings.under(folder))
    };
    parse().with_context(|| path.display().to_string())
}

/// What the folders above give, the nearest winning.
pub fn read_defaults(folder: &Path) -> Result<Options> {
    let (mut defaults, mut above) = (Options::default(), folder.to_path_buf());
    // A folder that is not there is reported when its solution is read.
    let Ok(real) = files::folder_of(&folder.join(SETTINGS)).canonicalize() else {
        return Ok(defaults);
    };
    for real in real.ancestors().skip(1) {
        if above.file_name().is_some() && !above.is_symlink() {
            above.pop();
        } else {
            above.push("..");
        }
        let Ok(file) = real.join(SETTINGS).metadata() else { continue };
        let path = text::path(&above.join(SETTINGS));
        // It can name programs to run, and anyone may leave a file in /tmp.
        if ![0, rustix::process::geteuid().as_raw()].contains(&file.uid()) {
            events::warn(format!("{path} is another user's, and is ignored"));
            continue;
        }
        events::note(format!("taking defaults from {path}"));
        defaults = defaults.or(read_settings(&above)?);
    }
    Ok(defaults)
}

/// A path that is not in the file's folder stays as it is, and starts from the working folder.
fn flags_under(folder: &Path, flags: String) -> String {
    let Some(given) = shlex::split(&flags) else { return flags };
    let mut words = given.clone();
    let mut is_path = false;
    for word in &mut words {
        let flag = FLAGS_WITH_A_PATH.into_iter().find(|flag| word.starts_with(flag));
        let start = if is_path { Some(0) } else { flag.map(str::len) };
        is_path = flag == Some(word.as_str());
        let path = start.filter(|_| !is_path).map(|start| (start, folder.join(&word[start..])));
        if let Some((start, path)) = path.filter(|(_, path)| path.exists()) {
            word.replace_range(start.., &path.to_string_lossy());
        }
    }
    let joined = shlex::try_join(words.iter().map(String::as_str));
    joined.ok().filter(|_| words != given).unwrap_or(flags)
}
