//! A Rust file that is a binary of a Cargo package. Cargo builds it alone, and the program is copied into the cache.

use super::store::{self, Made};
use super::{Compiled, Plan, inputs};
use crate::launch::{Job, Place, ProcessLimits, Run, Runner};
use crate::program::{Placeholders, Program};
use crate::{Source, Unavailable, complaint};
use anyhow::{Context, Result};
use judge_base::events::{self, Event};
use judge_base::{MIB, files, text};
use regex_lite::{Captures, Regex};
use serde::Deserialize;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

const MANIFEST: &str = "Cargo.toml";
/// A first build fetches and compiles every dependency.
const BUILD_SECONDS: f64 = 1800.0;

/// What `cargo metadata` prints.
#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    path: Option<PathBuf>,
}

#[derive(Clone, Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

/// A line of what a build prints.
#[derive(Deserialize)]
struct Artifact {
    target: Target,
    executable: PathBuf,
    fresh: bool,
}

pub struct Binary {
    target: Target,
    manifest: PathBuf,
    /// The compiler's messages name files from here.
    root: PathBuf,
}

/// The folder of the nearest manifest above a file, as a path from where the file's own starts.
pub fn package_folder(file: &Path) -> Option<PathBuf> {
    let has_manifest = |folder: &&Path| folder.join(MANIFEST).is_file();
    let written = file.ancestors().skip(1).take_while(|it| !it.ends_with("..")).find(has_manifest);
    written.map(Path::to_path_buf).or_else(|| {
        Some(file.canonicalize().ok()?.ancestors().skip(1).find(has_manifest)?.to_path_buf())
    })
}

/// It runs beside the manifest, where the package's own settings and toolchain apply.
fn run_cargo(manifest: &Path, arguments: &[String]) -> Result<Run> {
    let cargo =
        which::which("cargo").map_err(|_| Unavailable("cargo was not found".to_string()))?;
    let command = [std::path::absolute(cargo)?.into()]
        .into_iter()
        .chain(arguments.iter().map(OsString::from));
    let limits = ProcessLimits {
        file_bytes: 8192 * MIB,
        memory_bytes: u64::MAX,
        ..ProcessLimits::lenient(0)
    };
    let runner = Runner::new(command.collect(), limits).with_variable("CARGO_TERM_COLOR", "never");
    let place = Place::In(files::folder_of(manifest).to_path_buf());
    runner.run(Job { place, cpu_seconds: 1e9, wall_seconds: BUILD_SECONDS, ..Job::default() })
}

impl Binary {
    /// `None` for a file that is no binary of a package, or for which the user names a compiler.
    pub fn of(source: &Source) -> Result<Option<Binary>> {
        let is_candidate =
            source.compiler.is_none() && source.path.is_file() && which::which("cargo").is_ok();
        let Some(folder) = package_folder(&source.path).filter(|_| is_candidate) else {
            return Ok(None);
        };
        let manifest = std::path::absolute(folder.join(MANIFEST))?;
        events::emit(Event::Read(&manifest));
        let run = run_cargo(
            &manifest,
            &["metadata", "--no-deps", "--format-version=1"].map(String::from),
        )?;
        if !run.succeeded() {
            events::warn(format!(
                "{} is built without Cargo, which {}",
                text::path(&source.path),
                run.account()
            ));
            return Ok(None);
        }
        let workspace: Workspace = serde_json::from_slice(&run.stdout)
            .context("cannot read what Cargo says of the package")?;
        let file = source.path.canonicalize()?;
        let is_it = |target: &Target| {
            target.kind.iter().any(|it| it == "bin" || it == "example")
                && target.src_path.canonicalize().is_ok_and(|it| it == file)
        };
        for Package { manifest_path, targets, dependencies } in workspace.packages {
            if let Some(target) = targets.into_iter().find(is_it) {
                dependencies
                    .iter()
                    .flat_map(|it| &it.path)
                    .for_each(|it| events::emit(Event::Read(&it.join("src"))));
                return Ok(Some(Binary {
                    target,
                    manifest: manifest_path,
                    root: workspace.workspace_root,
                }));
            }
        }
        Ok(None)
    }

    /// The debug build takes Cargo's own, so that the user's libraries have their checks too.
    fn run(&self, plan: &Plan, flags: &[&str]) -> Result<(Run, Option<Artifact>)> {
        let Target { name, kind, required_features, .. } = &self.target;
        let mut arguments = vec!["rustc".to_string(), format!("--{}={name}", kind[0])];
        arguments.extend(required_features.iter().map(|it| format!("--features={it}")));
        let profile = (!plan.source.debug).then_some("--release");
        let checks = plan.source.debug.then_some("-Coverflow-checks=on");
        let usual = [
            "--quiet",
            "--message-format=json-render-diagnostics",
            "--",
            "--cfg=ONLINE_JUDGE",
            "-Aunexpected_cfgs",
        ];
        let own = plan.flags.iter().map(String::as_str).chain(checks).chain(flags.iter().copied());
        arguments.extend(profile.into_iter().chain(usual).chain(own).map(String::from));
        let run = run_cargo(&self.manifest, &arguments)?;
        let artifacts = text::lines(&run.stdout)
            .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
        let artifact =
            artifacts.rev().find(|it| it.target.name == *name).filter(|_| run.succeeded());
        Ok((run, artifact))
    }

    /// With each file named as from the working folder.
    fn relocated(&self, said: &[u8]) -> Result<Vec<u8>> {
        let here = std::env::current_dir()?;
        let moved = |found: &Captures| {
            let path = self.root.join(&found[2]);
            format!("{}{}", &found[1], path.strip_prefix(&here).unwrap_or(&path).display())
        };
        let place = Regex::new(r"(?m)^( *(?:-->|:::) )(.+)")?;
        Ok(place.replace_all(&String::from_utf8_lossy(said), moved).into_owned().into_bytes())
    }

    pub(super) fn build(&self, plan: &Plan, link_flags: &[&str]) -> Result<Compiled<Program>> {
        // Every build of this binary writes one path, so each is copied before the next begins.
        let turn = File::open(&self.manifest)?;
        turn.lock().with_context(|| format!("cannot lock {}", self.manifest.display()))?;
        let (mut run, mut artifact) = self.run(plan, link_flags)?;
        if let Some(texts) = artifact.as_ref().and_then(unnoticed_change) {
            (run, artifact) =
                self.run(plan, &[link_flags, &[&format!("--cfg=judge_{texts}")]].concat())?;
        }
        let said = self.relocated(&run.stderr)?;
        let Some(Artifact { executable, .. }) = artifact else {
            if !String::from_utf8_lossy(&said).contains("could not compile") {
                let cause = complaint::excerpt(&said, plan.source.errors);
                return Err(Unavailable(format!(
                    "Cargo cannot build {}; it {}:{cause}",
                    self.target.name, run.usage.ending
                ))
                .into());
            }
            return plan.tool.complaint(&Run { stderr: said, ..run }).map(Err);
        };
        let (inputs, bytes) = (inputs_of(&executable), files::read_raw(Some(&executable))?);
        drop(turn);
        inputs.iter().for_each(|path| events::emit(Event::Read(path)));
        let copy = store::fetch_or_make(&files::hash([&bytes]), |out| {
            fs::write(out.join("main"), &bytes)?;
            fs::set_permissions(out.join("main"), fs::Permissions::from_mode(0o755))?;
            Ok(Ok(Made::default()))
        })?;
        Ok(copy.map(|copy| Program {
            language: Some(plan.language),
            placeholders: Placeholders { out: copy.out, ..Placeholders::default() },
            fingerprint: copy.fingerprint,
            warnings: said,
            inputs,
            _held: Some(copy.held),
            ..Program::default()
        }))
    }
}

/// The user's own files that went into it.
fn inputs_of(executable: &Path) -> Vec<PathBuf> {
    let rule = fs::read(executable.with_extension("d")).unwrap_or_default();
    inputs::rule_words(&rule).map(PathBuf::from).filter(|it| it.is_file()).collect()
}

/// Cargo goes by dates, and so misses an older file that is moved into place. This hashes the sources if it may have.
fn unnoticed_change(artifact: &Artifact) -> Option<String> {
    let built = artifact.executable.metadata().ok().map(|it| (it.mtime(), it.mtime_nsec()));
    let sources = inputs_of(&artifact.executable);
    let is_stale = artifact.fresh && sources.iter().any(|it| inputs::change_time(it) > built);
    is_stale.then(|| files::hash(sources.iter().flat_map(fs::read)))
}
