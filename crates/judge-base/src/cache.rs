//! The cache folder. Anything in it may be deleted between runs.

use crate::{MIB, files};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;
use std::{env, io};

const USUAL_CAP_MIB: u64 = 2048;

/// A folder of the cache. Each entry's name starts with a [`files::hash`].
#[derive(Clone, Copy)]
pub enum Part {
    Builds,
    Tests,
    /// Files that a compiler needs on disk: embedded ones, and edited copies.
    Sources,
    TimeLimits,
}

const PARTS: [&str; 4] = ["builds", "tests", "built-in", "time-limits"];

static USED: AtomicBool = AtomicBool::new(false);

fn root() -> Result<PathBuf> {
    let chosen = env::var_os("JUDGE_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
    let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("judge")));
    Ok(std::path::absolute(root.context("there is no cache folder; set JUDGE_CACHE")?)?)
}

pub fn folder(part: Part) -> Result<PathBuf> {
    USED.store(true, Relaxed);
    let folder = root()?.join(PARTS[part as usize]);
    let writable = |()| Ok(rustix::fs::access(&folder, rustix::fs::Access::WRITE_OK)?);
    fs::create_dir_all(&folder).and_then(writable).with_context(|| {
        format!("cannot write in {}; set JUDGE_CACHE to a folder of your own", folder.display())
    })?;
    Ok(folder)
}

pub fn holds(path: &Path) -> bool {
    root().is_ok_and(|root| PARTS.iter().any(|part| path.starts_with(root.join(part))))
}

/// Marks an entry as just used. No judge drops it while the result is kept.
pub fn hold(entry: &Path) -> io::Result<File> {
    let file = File::open(entry)?;
    // A file system may have no locks, and another user's entry may not be marked.
    _ = file.lock_shared();
    _ = file.set_modified(SystemTime::now());
    Ok(file)
}

/// A folder that holds just these files, under these relative names.
pub fn unpack<Bytes: AsRef<[u8]>>(contents: &[(PathBuf, Bytes)]) -> Result<PathBuf> {
    let parts = contents
        .iter()
        .flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes.as_ref()]);
    let root = folder(Part::Sources)?.join(files::hash(parts));
    for (name, bytes) in contents {
        if !files::holds(&root.join(name), bytes.as_ref()) {
            files::replace(&root.join(name), bytes.as_ref())?;
        }
    }
    _ = hold(&root);
    Ok(root)
}

/// Drops the entries that were used longest ago, until the cache is within its cap.
pub fn prune() -> Result<()> {
    if !USED.swap(false, Relaxed) {
        return Ok(());
    }
    let cap = env::var("JUDGE_CACHE_MIB").map_or(Ok(USUAL_CAP_MIB), |cap| cap.trim().parse());
    let cap = cap.context("JUDGE_CACHE_MIB must be a whole number")?.saturating_mul(MIB);
    let root = root()?;
    let listed = PARTS.iter().flat_map(|part| fs::read_dir(root.join(part))).flatten().flatten();
    // JUDGE_CACHE may name a folder that has the user's own `tests`.
    let ours = listed.filter(|entry| {
        let name = entry.file_name();
        name.as_encoded_bytes().get(..16).is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit))
    });
    let mut entries: Vec<_> = ours
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .map(|(used, path)| (used, size(&path), path))
        .collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
    for (_, size, path) in entries {
        if total <= cap {
            break;
        }
        let file = File::open(&path);
        let in_use = |file: &File| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        if !file.as_ref().is_ok_and(in_use) && files::remove(&path).is_ok() {
            total -= size;
        }
    }
    Ok(())
}

fn size(entry: &Path) -> u64 {
    let parts = walkdir::WalkDir::new(entry).into_iter().flatten();
    parts.flat_map(|part| part.metadata()).map(|part| part.len().max(4096)).sum()
}
