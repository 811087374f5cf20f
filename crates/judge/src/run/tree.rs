//! The launcher's descendants. It is their subreaper, so none can leave the tree.

use procfs::process::Process;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};
use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Load {
    pub seconds: f64,
    pub memory_bytes: u64,
}

impl Load {
    pub fn raise_to(&mut self, other: Load) {
        self.seconds = self.seconds.max(other.seconds);
        self.memory_bytes = self.memory_bytes.max(other.memory_bytes);
    }
}

fn children(parent: i32) -> Vec<i32> {
    let tasks = Process::new(parent).and_then(|process| process.tasks()).into_iter().flatten();
    tasks
        .flatten()
        .flat_map(|task| task.children().unwrap_or_default())
        .map(|id| id as i32)
        .collect()
}

fn descendants() -> Vec<i32> {
    let (mut found, mut visited) = (children(std::process::id() as i32), 0);
    while let Some(&parent) = found.get(visited) {
        found.extend(children(parent));
        visited += 1;
    }
    found
}

/// CPU time so far and resident memory now, summed.
pub fn load() -> Load {
    let mut load = Load::default();
    for stat in descendants().into_iter().flat_map(|id| Process::new(id)?.stat()) {
        let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
        load.seconds += ticks as f64 / procfs::ticks_per_second() as f64;
        load.memory_bytes += stat.rss * procfs::page_size();
    }
    load
}

/// The leader is not yet reaped, so its id is still its own.
pub fn kill_group(leader: Pid) {
    _ = kill_process_group(leader, Signal::KILL);
    _ = kill_process(leader, Signal::KILL);
}

/// Kills and reaps until no child is left. Each death hands the launcher the next generation.
pub fn kill_the_rest() {
    while let Ok(reaped) = wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            for child in children(std::process::id() as i32).into_iter().filter_map(Pid::from_raw) {
                _ = kill_process(child, Signal::KILL);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
