//! A launcher's descendants, known by its session and listed by `ps`. One that starts a session of its own is lost.
#![allow(unsafe_code)]

use crate::Load;
use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, getpid, getsid, kill_process};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A listing takes far longer than a small run.
const BETWEEN_LISTINGS: Duration = Duration::from_millis(100);
/// Each sweep kills what was started during the one before.
const MOST_SWEEPS: usize = 20;
const HIGHEST_STRAY_FILE: i32 = 1023;

/// From such as `00:01:05` or `1:05.25`.
fn seconds(time: &str) -> f64 {
    time.split(':').fold(0.0, |total, part| 60.0 * total + part.parse().unwrap_or(0.0))
}

/// The living processes of a session, but for its leader.
fn members(session: Pid) -> Result<Vec<(Pid, Load)>> {
    let mut ps = Command::new("ps");
    ps.arg("-A").args(["pid=", "stat=", "rss=", "time="].into_iter().flat_map(|it| ["-o", it]));
    let ps = ps
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .context("judge needs ps")?;
    let (lister, listing) = (Pid::from_child(&ps), ps.wait_with_output()?);
    ensure!(listing.status.success(), "ps cannot list the processes");
    let member = |line: &str| {
        let [id, state, kib, time] = Vec::from_iter(line.split_whitespace())[..] else {
            return None;
        };
        let id = Pid::from_raw(id.parse().ok()?).filter(|id| ![session, lister].contains(id))?;
        let load = Load { seconds: seconds(time), memory_bytes: 1024 * kib.parse::<u64>().ok()? };
        // SAFETY: it takes and gives plain numbers. The session of one of the kernel's own processes is 0.
        let its_session = unsafe { libc::getsid(id.as_raw_pid()) };
        (its_session == session.as_raw_pid() && !state.starts_with('Z')).then_some((id, load))
    };
    Ok(String::from_utf8_lossy(&listing.stdout).lines().filter_map(member).collect())
}

fn sweep(session: Pid, spared: Option<Pid>) {
    for _ in 0..MOST_SWEEPS {
        let mut strays = members(session).unwrap_or_default();
        strays.retain(|&(id, _)| Some(id) != spared && kill_process(id, Signal::KILL).is_ok());
        if strays.is_empty() {
            return;
        }
    }
}

/// POSIX has no way to.
pub fn adopt_orphans() -> Result<()> {
    Ok(())
}

pub struct Family {
    /// Set once a run has been asked about.
    next_listing: Option<Instant>,
}

impl Family {
    pub fn found() -> Result<Family> {
        // macOS makes a pipe in one step and keeps it from children in another, so some may have come along.
        for number in 3..=HIGHEST_STRAY_FILE {
            // SAFETY: a new launcher has opened no file, so none of these has an owner here.
            unsafe { libc::close(number) };
        }
        ensure!(getsid(None)? == getpid(), "the launcher has no session of its own");
        Ok(Family { next_listing: None })
    }

    /// Between two listings, it tells of no load.
    pub fn load(&mut self, server: Option<Pid>) -> Result<Load> {
        let (now, mut total) = (Instant::now(), Load::default());
        if now >= *self.next_listing.get_or_insert(now + BETWEEN_LISTINGS) {
            for (_, load) in members(getpid())?.into_iter().filter(|it| Some(it.0) != server) {
                total.seconds += load.seconds;
                total.memory_bytes += load.memory_bytes;
            }
            self.next_listing = Some(Instant::now() + BETWEEN_LISTINGS);
        }
        Ok(total)
    }

    /// What a short run leaves outside its process group waits for a longer run, or for the launcher's end.
    pub fn kill_all_but(&mut self, server: Option<Pid>) {
        if self.next_listing.take().is_some() {
            sweep(getpid(), server);
        }
    }
}

pub fn kill_what_is_left(launcher: Pid, _spared: &[Pid]) {
    sweep(launcher, None);
}

#[cfg(test)]
mod tests {
    #[test]
    fn times_are_read_as_linux_and_macos_write_them() {
        assert_eq!(["01:01:05", "1:05.25"].map(super::seconds), [3665.0, 65.25]);
    }
}
