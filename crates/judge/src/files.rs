//! Reading people's files, writing without overwriting, and the cache folder.

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A file, or else standard input, as it is.
pub fn read_raw(path: Option<&Path>) -> Result<Vec<u8>> {
    let within_limit = |bytes: u64| {
        ensure!(bytes <= fastio::INPUT_LIMIT, "it is over the limit of 2 GiB");
        Ok(())
    };
    let read = || -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let source: Box<dyn Read> = match path {
            Some(path) => {
                let file = fs::File::open(path)?;
                let size = file.metadata()?.len();
                within_limit(size)?;
                bytes.reserve(size as usize + 1);
                Box::new(file)
            }
            None => Box::new(io::stdin()),
        };
        source.take(fastio::INPUT_LIMIT + 1).read_to_end(&mut bytes)?;
        within_limit(bytes.len() as u64)?;
        Ok(bytes)
    };
    read().with_context(|| {
        format!("cannot read {}", path.unwrap_or(Path::new("standard input")).display())
    })
}

/// As [`read_raw`], with a byte-order mark obeyed and every line ending made LF.
pub fn read_text(path: Option<&Path>) -> Result<Vec<u8>> {
    let mut bytes = read_raw(path)?;
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&bytes) {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    }
    if bytes.contains(&b'\r') {
        let mut before = 0;
        bytes.retain_mut(|byte| {
            let second_half = (before, *byte) == (b'\r', b'\n');
            before = *byte;
            *byte = if before == b'\r' { b'\n' } else { before };
            !second_half
        });
    }
    Ok(bytes)
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let permissions = fs::Permissions::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Replaces a file in one step: nobody sees half of it.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<_> { Ok(staged(path, bytes)?.persist(path)?) };
    write().map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Creates a file in one step. One that is there must already hold these bytes.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    ensure!(!exists(path), "{} exists already, and nothing is overwritten", path.display());
    let write = || -> io::Result<_> { Ok(staged(path, bytes)?.persist_noclobber(path)?) };
    write().map(drop).with_context(|| format!("cannot write {}", path.display()))
}

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|held| held == bytes)
}

/// A part of the cache. Anything in it may be deleted between runs.
pub fn cache(part: &str) -> Result<PathBuf> {
    let chosen = env::var_os("JUDGE_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("judge")));
    let folder = folder.context("there is no cache folder; set JUDGE_CACHE")?.join(part);
    fs::create_dir_all(&folder).with_context(|| {
        format!("cannot create {}; set JUDGE_CACHE to another folder", folder.display())
    })?;
    Ok(std::path::absolute(folder)?)
}

/// 16 hex digits of SHA-256 over each part's length and bytes. Recorded hashes depend on this.
pub fn hash<Part: AsRef<[u8]>>(parts: impl IntoIterator<Item = Part>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(&hasher.finalize()[..8])
}
