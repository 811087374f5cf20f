//! This process's descendants. It is their subreaper, so none can leave the tree.

use crate::Load;
use anyhow::Result;
use procfs::process::Process;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpid};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;

fn children(parent: Pid) -> Vec<Pid> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| std::fs::exists("/proc/thread-self/children").unwrap_or(false));
    let ids: Vec<i32> = if *LISTED {
        let tasks =
            Process::new(parent.as_raw_pid()).and_then(|it| it.tasks()).into_iter().flatten();
        tasks
            .flatten()
            .flat_map(|task| task.children().unwrap_or_default())
            .map(|id| id as i32)
            .collect()
    } else {
        let all = procfs::process::all_processes().into_iter().flatten().flat_map(|it| it?.stat());
        all.filter(|stat| stat.ppid == parent.as_raw_pid()).map(|stat| stat.pid).collect()
    };
    ids.into_iter().filter_map(Pid::from_raw).collect()
}

/// From now on, this process becomes the parent of any descendant that loses its own.
pub fn adopt_orphans() -> Result<()> {
    Ok(process::set_child_subreaper(Some(getpid()))?)
}

/// All that a launcher has started.
pub struct Family {
    /// Finding this list anew would take longer than a forked run does.
    children: Option<File>,
}

impl Family {
    /// For a new launcher, which has one thread and leads a session.
    pub fn found() -> Result<Family> {
        adopt_orphans()?;
        Ok(Family { children: File::open("/proc/thread-self/children").ok() })
    }

    /// CPU time so far and resident memory now, summed over all but the `server` itself.
    pub fn load(&mut self, server: Option<Pid>) -> Result<Load> {
        let (mut load, mut pending) = (Load::default(), children(getpid()));
        while let Some(id) = pending.pop() {
            pending.extend(children(id));
            let stat = Process::new(id.as_raw_pid()).and_then(|process| process.stat());
            if let Some(stat) = stat.ok().filter(|_| Some(id) != server) {
                let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
                load.seconds += ticks as f64 / procfs::ticks_per_second() as f64;
                load.memory_bytes += stat.rss * procfs::page_size();
            }
        }
        Ok(load)
    }

    /// After a run.
    pub fn kill_all_but(&mut self, server: Option<Pid>) {
        if !server.is_some_and(|it| self.is_only_child(it)) {
            kill_children_but(server.as_slice());
        }
    }

    fn is_only_child(&self, child: Pid) -> bool {
        let mut ids = [0; 32];
        let length =
            self.children.as_ref().and_then(|it| it.read_at(&mut ids, 0).ok()).unwrap_or(0);
        ids[..length].trim_ascii() == child.as_raw_pid().to_string().as_bytes()
    }
}

/// Kills all that a launcher started, from that launcher or after its death. Other launchers are `spared`.
pub fn kill_what_is_left(_launcher: Pid, spared: &[Pid]) {
    kill_children_but(spared);
}

/// Kills and reaps until no other child is left. Each death hands over the next generation.
fn kill_children_but(spared: &[Pid]) {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while process::waitid(WaitId::All, peek).is_ok() {
        let mut strays = children(getpid());
        strays.retain(|child| !spared.contains(child));
        strays.retain(|&stray| process::kill_process(stray, Signal::KILL).is_ok());
        if strays.is_empty() {
            return;
        }
        for stray in strays {
            _ = process::waitpid(Some(stray), WaitOptions::empty());
        }
    }
}
