//! Reading people's files, and writing without overwriting.

use crate::events::{self, Event};
use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::ffi::OsStr;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

const MOST_MIB: u64 = 2048;

/// A file, or else standard input, as it is.
pub fn read_raw(path: Option<&Path>) -> Result<Vec<u8>> {
    read_within(path, MOST_MIB)
}

/// As [`read_raw`], for a kind of file that is never large.
pub fn read_within(path: Option<&Path>, most_mib: u64) -> Result<Vec<u8>> {
    let most_bytes = most_mib * crate::MIB;
    let within_limit = |bytes: u64| {
        ensure!(
            bytes <= most_bytes,
            "it is over the limit of {} MiB",
            crate::text::number(most_mib)
        );
        Ok(())
    };
    let read = || -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let source: Box<dyn Read> = match path {
            Some(path) => {
                events::emit(Event::Read(path));
                let file = fs::File::open(path)?;
                let size = file.metadata()?.len();
                within_limit(size)?;
                bytes.reserve(size as usize + 1);
                Box::new(file)
            }
            None => Box::new(io::stdin()),
        };
        source.take(most_bytes + 1).read_to_end(&mut bytes)?;
        within_limit(bytes.len() as u64)?;
        Ok(bytes)
    };
    read().with_context(|| {
        format!("cannot read {}", path.unwrap_or(Path::new("standard input")).display())
    })
}

/// As [`read_raw`], with a byte-order mark obeyed and every line ending made LF.
pub fn read_text(path: Option<&Path>) -> Result<Vec<u8>> {
    read_raw(path).map(as_text)
}

/// What [`read_text`] would give, had these bytes been saved.
pub fn as_text(bytes: Vec<u8>) -> Vec<u8> {
    with_plain_line_ends(decoded(bytes))
}

/// A settings file or a source, as [`read_text`] gives it.
pub fn read_string(path: &Path) -> Result<String> {
    String::from_utf8(read_text(Some(path))?)
        .with_context(|| format!("{}: it is not UTF-8", path.display()))
}

fn decoded(bytes: Vec<u8>) -> Vec<u8> {
    match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into_bytes(),
        None => bytes,
    }
}

/// Each conversion to CRLF adds a CR, so any number of them before an LF are one line end.
pub fn with_plain_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.contains(&b'\r') {
        let (mut start, mut before_lf) = (bytes.len(), false);
        for at in (0..bytes.len()).rev() {
            let byte = bytes[at];
            if byte != b'\r' || !before_lf {
                start -= 1;
                bytes[start] = if byte == b'\r' { b'\n' } else { byte };
                before_lf = byte == b'\n';
            }
        }
        bytes.drain(..start);
    }
    bytes
}

/// Changes a text file in one step, while no other judge does. Its line ends and its mode stay, and
/// it is written as UTF-8.
pub fn edit(path: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    let path = fs::canonicalize(path)?;
    // The file is replaced, so the lock is on its folder. A file system may have no locks.
    let folder = fs::File::open(folder_of(&path))?;
    _ = folder.lock();
    let raw = read_raw(Some(&path))?;
    let mark = if raw.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let before = String::from_utf8(decoded(raw))?;
    let after = change(&before)?;
    if after == before { Ok(()) } else { replace(&path, [mark, &after].concat().as_bytes()) }
}

/// The folder that holds `path`, in a form that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let usual = fs::Permissions::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(usual).tempfile_in(folder_of(path))?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Replaces a file in one step: nobody sees half of it.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<_> {
        let file = staged(path, bytes)?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(file.persist(path)?)
    };
    write().map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Creates a file in one step. One that is there must already hold these bytes.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    refuse_existing(path)?;
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder_of(path))?;
        judge_system::create_unseen(folder_of(path), path, bytes)
            .unwrap_or_else(|| Ok(staged(path, bytes)?.persist_noclobber(path).map(drop)?))
    };
    // Another judge may have been quicker with the same bytes.
    let written = write().or_else(|error| if holds(path, bytes) { Ok(()) } else { Err(error) });
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub fn refuse_existing(path: &Path) -> Result<()> {
    ensure!(!exists(path), "{} exists already, and nothing is overwritten", path.display());
    Ok(())
}

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|held| held == bytes)
}

/// Whether an editor, an archiver or a system made this name.
pub fn is_litter(name: &OsStr) -> bool {
    const ENDINGS: [&str; 9] =
        ["~", "#", ".bak", ".orig", ".swp", ".tmp", ":zone.identifier", "__macosx", "__pycache__"];
    let name = name.to_string_lossy().to_lowercase();
    name.starts_with(['.', '~']) || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// What a folder holds, less litter, by name. A missing folder holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || -> io::Result<Vec<PathBuf>> {
        let all = fs::read_dir(folder_of(&folder.join("x")))?.collect::<io::Result<Vec<_>>>()?;
        let names = all.iter().map(fs::DirEntry::file_name).filter(|name| !is_litter(name));
        Ok(names.map(|name| folder.join(name)).collect())
    };
    let mut paths = match list() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        listed => listed.with_context(|| format!("cannot read the folder {}", folder.display()))?,
    };
    paths.sort();
    Ok(paths)
}

/// Every file under a folder, less litter, by name and through links. A file gives itself.
pub fn tree(root: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => found.push(entry.into_path()),
            // An editor's lock is a link to nowhere.
            Err(error) if error.path().and_then(Path::file_name).is_some_and(is_litter) => {}
            Err(error) => {
                let place = error.path().unwrap_or(root).display().to_string();
                let cause = error.io_error().map(|cause| cause.to_string());
                let cause = cause.unwrap_or("it is a link to a folder that holds it".to_string());
                anyhow::bail!("cannot read {place}: {cause}");
            }
        }
    }
    Ok(found)
}

/// Files by their paths inside some folder.
pub type Contents = Vec<(PathBuf, Vec<u8>)>;

/// Every file under a folder, if there is one.
pub fn contents(folder: Option<&Path>) -> Result<Contents> {
    let Some(folder) = folder else { return Ok(Vec::new()) };
    let read =
        |path: PathBuf| Ok((path.strip_prefix(folder)?.to_path_buf(), read_raw(Some(&path))?));
    tree(folder)?.into_iter().map(read).collect()
}

/// Empties a folder, whatever modes a program gave to it and its parts.
pub fn clear(folder: &Path) -> io::Result<()> {
    let mode = folder.symlink_metadata()?.permissions().mode();
    if mode & 0o700 != 0o700 {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    fs::read_dir(folder)?.try_for_each(|entry| remove(&entry?.path()))
}

/// Removes a file or a folder, as [`clear`] does. Links are not followed.
pub fn remove(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| clear(path).and_then(|()| fs::remove_dir(path)))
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

#[cfg(test)]
mod tests {
    #[test]
    fn every_kind_of_line_end_is_one() {
        let plain = super::with_plain_line_ends(b"a\r\r\nb\r\n\r\nc\r\rd\n\r".to_vec());
        assert_eq!(plain, b"a\nb\n\nc\n\nd\n\n");
    }
}
