//! `--watch`: runs a command again whenever a file that it read is saved.
//!
//! Folders are watched and not files, because many editors save by renaming a new file into place.
//! Some file systems send no events, such as NFS and the Windows drives of WSL, so the same folders
//! are polled too. A save that both watchers report counts once.

use crate::{report, signals};
use anyhow::Result;
use judge_base::events::Event;
use judge_base::{cache, files, lock, workers};
use judge_formats::contest_folder::FAILURES;
use judge_formats::contest_settings::SETTINGS;
use notify::event::{EventKind, MetadataKind, ModifyKind};
use notify::{PollWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

/// One save is often several changes.
const SETTLING: Duration = Duration::from_millis(40);

const POLLING: Duration = Duration::from_millis(500);

static WATCHERS: Mutex<Vec<Box<dyn Watcher + Send>>> = Mutex::new(Vec::new());
/// The change time of each path, when it was last reported.
static REPORTED: Mutex<BTreeMap<PathBuf, Option<(i64, i64)>>> = Mutex::new(BTreeMap::new());
/// Files that a run read or looked for, and folders whose whole content matters.
static WATCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Starts to watch what the layers below read.
pub fn notice(event: &Event) {
    let &Event::Read(path) = event else { return };
    let mut watchers = lock(&WATCHERS);
    // Each use of the cache changes its dates, which would start the next run.
    if watchers.is_empty() || cache::holds(path) {
        return;
    }
    let beside_link = files::folder_of(path)
        .canonicalize()
        .map(|folder| folder.join(path.file_name().unwrap_or_default()));
    for path in [beside_link, path.canonicalize()].into_iter().flatten() {
        let (folder, mode) = match path.is_dir() {
            true => (path.as_path(), RecursiveMode::Recursive),
            false => (files::folder_of(&path), RecursiveMode::NonRecursive),
        };
        let is_covered = path.ancestors().skip(1).any(|above| lock(&WATCHED).contains(above));
        let is_new = lock(&WATCHED).insert(path.clone());
        for watcher in watchers.iter_mut().filter(|_| is_new && !is_covered) {
            if let Err(error) = watcher.watch(folder, mode) {
                warn_of(&error);
            }
        }
    }
}

fn warn_of(error: &notify::Error) {
    // Editors' temporary files come and go.
    let is_gone = matches!(&error.kind, notify::ErrorKind::Io(cause) if cause.kind() == std::io::ErrorKind::NotFound);
    if !is_gone && !matches!(error.kind, notify::ErrorKind::PathNotFound) {
        report::progress::draw(Event::Warning(&format!("a save may go unnoticed: {error}")));
    }
}

fn is_news(path: &Path) -> bool {
    let changed = path.metadata().ok().map(|file| (file.ctime(), file.ctime_nsec()));
    lock(&REPORTED).insert(path.to_path_buf(), changed) != Some(changed)
}

fn matters(path: &Path, reads_tests: bool) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_test =
        path.extension().is_some_and(|it| ["in", "ans", "out"].iter().any(|kind| it == *kind))
            || ["tests", "test", FAILURES].iter().any(|folder| name == *folder);
    // A new program may take a role, and a new header mend a build.
    let is_header = path.extension().is_some_and(|it| it == "h" || it == "hpp");
    let may_be_read = judge_run::languages::of(path).is_some()
        || is_header
        || name == SETTINGS
        || (is_test && reads_tests);
    let watched = lock(&WATCHED);
    watched.contains(path)
        || (!files::is_litter(name)
            && (may_be_read || path.ancestors().any(|it| watched.contains(it))))
}

pub fn repeat(watch: bool, reads_tests: bool, run: impl Fn() -> Result<bool>) -> Result<bool> {
    signals::catch()?;
    if !watch {
        return run();
    }
    let (saved, saves) = mpsc::channel();
    let handler = move |event: notify::Result<notify::Event>| {
        let Ok(event) = event.inspect_err(warn_of) else { return };
        // A poll tells a save by its date alone. A folder's own date says nothing new.
        let is_change = match event.kind {
            EventKind::Modify(ModifyKind::Metadata(kind)) => {
                kind == MetadataKind::WriteTime && !event.paths.iter().any(|it| it.is_dir())
            }
            kind => !kind.is_access(),
        };
        let news = event
            .paths
            .iter()
            .filter(|path| is_change && matters(path, reads_tests) && is_news(path));
        if news.count() > 0 || event.need_rescan() {
            workers::set_interrupted(true);
            // The receiver has gone only if the judge is ending.
            _ = saved.send(());
        }
    };
    let polling = notify::Config::default().with_poll_interval(POLLING);
    lock(&WATCHERS).push(Box::new(PollWatcher::new(handler.clone(), polling)?));
    match notify::recommended_watcher(handler) {
        Ok(watcher) => lock(&WATCHERS).push(Box::new(watcher)),
        Err(error) => report::complain("warning", &format!("saves are only polled for: {error}")),
    }
    loop {
        if std::io::stderr().is_terminal() && std::io::stdout().is_terminal() {
            report::print_raw(b"\x1b[2J\x1b[H")?;
        }
        report::progress::start_new_run();
        let result = run();
        // With nothing read, no save could ever mend the error.
        if lock(&WATCHED).is_empty() {
            return result;
        }
        if !workers::interrupted() {
            super::exit_code(result.map(|_| ExitCode::SUCCESS));
            super::prune_cache();
            report::complain("note", "waiting for a save; Ctrl-C ends");
        }
        while !workers::interrupted() {
            _ = saves.recv_timeout(SETTLING);
        }
        while saves.recv_timeout(SETTLING).is_ok() {}
        workers::set_interrupted(false);
        if signals::received() {
            workers::set_interrupted(true);
            anyhow::bail!("interrupted");
        }
    }
}
