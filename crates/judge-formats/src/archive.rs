//! A package of any kind in a `.zip` or a `.kpp`. It is unpacked into the cache.

use crate::contest_folder::FAILURES;
use crate::{Options, ProblemSource, Purpose, source};
use anyhow::{Context, Result, bail, ensure};
use judge_base::cache::{self, Part};
use judge_base::events::{self, Event, Task};
use judge_base::{MIB, files, text, workers};
use judge_model::Problem;
use judge_run::Source;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};

const MOST_BYTES: u64 = 2048 * MIB;
const MOST_FILES: usize = 200_000;

pub struct Archive {
    path: PathBuf,
    package: Box<dyn ProblemSource>,
    /// Keeps its files in the cache.
    _held: File,
}

pub fn is_archive(path: &Path) -> bool {
    path.is_file()
        && path
            .extension()
            .is_some_and(|it| ["zip", "kpp"].iter().any(|kind| it.eq_ignore_ascii_case(kind)))
}

impl ProblemSource for Archive {
    fn problem(&self, purpose: Purpose, flags: &Options) -> Result<Problem> {
        Ok(Problem {
            id: Some(self.path.to_string_lossy().into_owned()),
            ..self.package.problem(purpose, flags)?
        })
    }

    fn solution(&self, path: &Path, flags: &Options) -> Result<Source> {
        self.package.solution(path, flags)
    }

    fn failures(&self) -> PathBuf {
        Path::new(FAILURES).join(self.path.file_stem().unwrap_or_default())
    }
}

impl Archive {
    pub fn open(path: &Path) -> Result<Archive> {
        events::emit(Event::Read(path));
        let file = path.metadata()?;
        let identity = (file.dev(), file.ino(), file.len(), file.ctime(), file.ctime_nsec());
        let cache = cache::folder(Part::Sources)?;
        let folder = cache.join(files::hash([format!("{identity:?}")]));
        if !folder.is_dir() {
            let staging = tempfile::tempdir_in(&cache)?;
            unpack(path, staging.path())
                .with_context(|| format!("cannot unpack {}", path.display()))?;
            // Another judge may have been quicker.
            fs::rename(staging.path(), &folder)
                .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
        }
        let held = cache::hold(&folder)?;
        match &source::packages_in(&folder)?[..] {
            [only] => Ok(Archive {
                path: path.to_path_buf(),
                package: source::open_package(only)?,
                _held: held,
            }),
            [] => bail!(source::no_problem_in(path)),
            all => bail!(
                "{} holds {} problems; unpack it, and name its folder",
                path.display(),
                all.len()
            ),
        }
    }
}

/// A name keeps its bytes, as a zip need not say what encoding they are in. Some tools on Windows part
/// folders with backslashes, but in GBK and Shift JIS that byte may also be half of a character.
fn with_slashes(raw: &[u8]) -> PathBuf {
    let (mut name, mut is_second_half) = (raw.to_vec(), false);
    let is_utf8 = str::from_utf8(raw).is_ok();
    for byte in &mut name {
        if *byte == b'\\' && !is_second_half {
            *byte = b'/';
        }
        is_second_half = !is_utf8 && !is_second_half && !byte.is_ascii();
    }
    std::ffi::OsString::from_vec(name).into()
}

fn unpack(path: &Path, folder: &Path) -> Result<()> {
    let mut zip = zip::ZipArchive::new(File::open(path)?)?;
    let too_large = "it swells past the limit of 2 GiB";
    ensure!(zip.len() <= MOST_FILES, "it has over {MOST_FILES} files");
    ensure!(zip.decompressed_size().is_none_or(|bytes| bytes <= MOST_BYTES.into()), too_large);
    let (task, mut room, mut links) =
        (Task::start("unpacking", Some(zip.len())), MOST_BYTES, Vec::new());
    for index in 0..zip.len() {
        workers::check_interrupt()?;
        let mut entry = zip.by_index(index)?;
        let name = with_slashes(entry.name_raw());
        let is_folder = name.as_os_str().as_encoded_bytes().ends_with(b"/");
        let stays_inside =
            name.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
        ensure!(stays_inside, "the path {name:?} leaves the archive");
        let place = folder.join(&name);
        fs::create_dir_all(if is_folder { &place } else { files::folder_of(&place) })?;
        if entry.is_symlink() {
            links.push((name, io::read_to_string(entry.take(4096))?));
        } else if !is_folder {
            let mode = 0o644 | (entry.unix_mode().unwrap_or(0) & 0o111);
            let mut file = File::options()
                .write(true)
                .create_new(true)
                .mode(mode)
                .open(&place)
                .with_context(|| text::path(&name))?;
            // The sizes that it states may be false.
            let written = io::copy(&mut entry.by_ref().take(room + 1), &mut file)?;
            room = room.checked_sub(written).context(too_large)?;
        }
        task.advance();
    }
    // Links come last, so that no file is written through one.
    for (name, target) in &links {
        std::os::unix::fs::symlink(target, folder.join(name)).with_context(|| text::path(name))?;
    }
    let root = folder.canonicalize()?;
    for (name, target) in &links {
        let is_inside = folder.join(name).canonicalize().is_ok_and(|it| it.starts_with(&root));
        ensure!(
            is_inside && !target.starts_with('/'),
            "the link {name:?} leads to nothing in the archive"
        );
    }
    Ok(())
}
