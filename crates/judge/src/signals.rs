//! Ctrl-C and its kin.

use anyhow::Result;
use judge_base::workers;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub const INTERRUPTED_CODE: u8 = 130;
/// How long work that does not look at the flag may go on after Ctrl-C.
const GRACE: Duration = Duration::from_secs(5);

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// From now on they unwind as an error, so temporary files go and findings are saved.
pub fn catch() -> Result<()> {
    let wanted =
        [SIGINT, SIGTERM].into_iter().chain((!judge_system::ignores_hangup()).then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    std::thread::Builder::new().spawn(move || {
        signals.forever().next();
        SIGNALLED.store(true, Relaxed);
        workers::set_interrupted(true);
        std::thread::sleep(GRACE);
        std::process::exit(INTERRUPTED_CODE.into());
    })?;
    Ok(())
}

/// Whether the user has asked the judge to end. `--watch` interrupts its own runs too.
pub fn received() -> bool {
    SIGNALLED.load(Relaxed)
}
