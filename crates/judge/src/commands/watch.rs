//! `--watch`: runs a command again whenever a file that it read is saved.
//!
//! Folders are watched and not files, because many editors save by renaming a new file into place.

use crate::{report, signals};
use anyhow::Result;
use judge_base::events::Event;
use judge_base::{files, lock, workers};
use judge_formats::contest_folder::{FAILURES, SETTINGS};
use notify::event::{EventKind, ModifyKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

/// One save is often several changes.
const SETTLING: Duration = Duration::from_millis(40);

static WATCHER: Mutex<Option<RecommendedWatcher>> = Mutex::new(None);
/// Files that a run read or looked for, and folders whose whole content matters.
static WATCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Starts to watch what the layers below read.
pub fn notice(event: &Event) {
    let (&Event::Read(path), Some(watcher)) = (event, &mut *lock(&WATCHER)) else { return };
    let beside_link = files::folder_of(path)
        .canonicalize()
        .map(|folder| folder.join(path.file_name().unwrap_or_default()));
    for path in [beside_link, path.canonicalize()].into_iter().flatten() {
        lock(&WATCHED).insert(path.clone());
        _ = match path.is_dir() {
            true => watcher.watch(&path, RecursiveMode::Recursive),
            false
                if lock(&WATCHED)
                    .iter()
                    .any(|folder| *folder != path && path.starts_with(folder)) =>
            {
                Ok(())
            }
            false => watcher.watch(files::folder_of(&path), RecursiveMode::NonRecursive),
        };
    }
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
    *lock(&WATCHER) =
        Some(notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_change = |kind| {
                !matches!(kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)))
            };
            if event.is_ok_and(|event| {
                is_change(event.kind) && event.paths.iter().any(|path| matters(path, reads_tests))
            }) {
                workers::set_interrupted(true);
                _ = saved.send(());
            }
        })?);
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
