//! A folder with its own `build` and `run` scripts. They work on a copy.

use super::Compiled;
use super::inputs::Footprint;
use super::store::{self, Made};
use crate::launch::Place;
use crate::toolchain::run_build_step;
use crate::{Program, Unavailable};
use anyhow::Result;
use judge_base::files;
use judge_model::Ending;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub fn build(folder: &Path) -> Result<Compiled<Program>> {
    let contents = files::contents(Some(folder))?;
    let parts =
        contents.iter().flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes]);
    let build = store::fetch_or_make(&files::hash(parts), |out| {
        for (name, bytes) in &contents {
            // An archive or Windows may have lost a script's mode and line ends.
            let is_script = bytes.starts_with(b"#!");
            let bytes = if is_script { &files::with_plain_line_ends(bytes.clone()) } else { bytes };
            files::replace(&out.join(name), bytes)?;
            fs::set_permissions(out.join(name), fs::Permissions::from_mode(0o755))?;
        }
        if out.join("build").is_file() {
            let run = run_build_step(command(&out.join("build"))?, Place::In(out.to_path_buf()))?;
            let failure = || format!("its build script {}", run.account());
            match run.usage.ending {
                Ending::Exited(0) => {}
                Ending::Exited(127) => return Err(Unavailable(failure()).into()),
                _ => return Ok(Err(failure())),
            }
        }
        let made =
            Made { footprint: Footprint::default(), warnings: Vec::new(), main: String::new() };
        Ok(out
            .join("run")
            .is_file()
            .then_some(made)
            .ok_or("its build script left no `run`".to_string()))
    })?;
    let build = match build {
        Ok(build) => build,
        Err(complaint) => return Ok(Err(complaint)),
    };
    let mut words = command(&build.out.join("run"))?;
    let mut program = Program::of_command(words.remove(0).into(), words);
    program.placeholders.out = build.out;
    Ok(Ok(Program { fingerprint: build.fingerprint, _held: Some(build.held), ..program }))
}

/// The format lets a script go without a `#!` line.
fn command(path: &Path) -> Result<Vec<OsString>> {
    let content = fs::read(path)?;
    let starts_itself =
        content.starts_with(b"#!") || content.starts_with(judge_system::toolchain::EXECUTABLE_MARK);
    Ok((!starts_itself).then(|| "/bin/sh".into()).into_iter().chain([path.into()]).collect())
}
