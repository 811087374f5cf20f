//! The cache of builds. `KEY.json` records a finished build, and names the folder that holds it.
//! The record is written last and in one step, so concurrent and interrupted builds are safe.

use super::Compiled;
use super::inputs::{Footprint, change_time};
use anyhow::Result;
use judge_base::cache::{self, Part};
use judge_base::{MIB, files};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default, Serialize, Deserialize)]
pub struct Made {
    pub footprint: Footprint,
    pub warnings: Vec<u8>,
    /// The class to start, if it has classes.
    pub main: String,
}

pub struct Build {
    pub out: PathBuf,
    pub made: Made,
    pub fingerprint: String,
    pub held: Arc<File>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    folder: String,
    stamp: String,
    digest: String,
    made: Made,
}

fn record_path(key: &str) -> Result<PathBuf> {
    Ok(cache::folder(Part::Builds)?.join(format!("{key}.json")))
}

/// The build under `key`, if it is whole and nothing that went into it has changed.
pub fn fetch(key: &str) -> Option<Build> {
    let path = record_path(key).ok()?;
    cache::hold(&path).ok()?;
    let Record { folder, stamp, digest, made } =
        serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
    let out = path.with_file_name(folder);
    let held = Arc::new(cache::hold(&out).ok()?);
    let sound = made.footprint.stamp(None)? == stamp && digest_of(&out).ok()? == digest;
    sound.then(|| Build { out, made, fingerprint: files::hash([key, &stamp]), held })
}

pub fn fetch_or_make(
    key: &str,
    make: impl FnOnce(&Path) -> Result<Compiled<Made>>,
) -> Result<Compiled<Build>> {
    if let Some(build) = fetch(key) {
        return Ok(Ok(build));
    }
    let folder =
        tempfile::TempDir::with_prefix_in(format!("{key}-"), cache::folder(Part::Builds)?)?;
    let held = Arc::new(cache::hold(folder.path())?);
    let started = change_time(folder.path());
    let made = match make(folder.path())? {
        Ok(made) => made,
        Err(complaint) => return Ok(Err(complaint)),
    };
    let out = folder.keep();
    let digest = digest_of(&out)?;
    // A file saved during the build may not be the one that was compiled.
    let Some(stamp) = made.footprint.stamp(started).filter(|_| !made.footprint.unsure) else {
        return Ok(Ok(Build { out, made, fingerprint: digest, held }));
    };
    let fingerprint = files::hash([key, &stamp]);
    let folder = out.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let record = Record { folder, stamp, digest, made };
    files::replace(&record_path(key)?, &serde_json::to_vec(&record)?)?;
    Ok(Ok(Build { out, made: record.made, fingerprint, held }))
}

/// Of all that a build wrote. A file too large to read each time goes by its size and date.
fn digest_of(out: &Path) -> Result<String> {
    let describe = |path: PathBuf| -> Result<String> {
        let file = path.metadata()?;
        let content = match file.len() > 16 * MIB {
            true => format!("{} {:?}", file.len(), file.modified()?),
            false => files::hash([fs::read(&path)?]),
        };
        Ok(format!("{:?} {} {content}", path.strip_prefix(out)?, file.mode()))
    };
    Ok(files::hash(files::tree(out)?.into_iter().map(describe).collect::<Result<Vec<_>>>()?))
}
