//! Threads, deadlines, and the request to stop.

use crate::lock;
use anyhow::{Result, ensure};
use std::cell::{Cell, OnceCell};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IGNORES_INTERRUPT: Cell<bool> = const { Cell::new(false) };
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
static IS_UNWANTED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// While this is set, work unwinds as an error, so temporary files go and findings are saved.
pub fn set_interrupted(interrupted: bool) {
    INTERRUPTED.store(interrupted, Relaxed);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed) && !IGNORES_INTERRUPT.get()
}

/// For a last step on this thread that is worth most of a second, even after an interrupt.
pub fn in_spite_of_interrupt<T>(work: impl FnOnce() -> T) -> T {
    if !interrupted() {
        return work();
    }
    IGNORES_INTERRUPT.set(true);
    let result = until(Some(Instant::now() + Duration::from_millis(800)), work);
    IGNORES_INTERRUPT.set(false);
    result
}

/// Past `deadline`, `work` unwinds as on an interrupt, and so do the workers that it starts. An
/// earlier deadline from a caller still holds.
pub fn until<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    let outer = DEADLINE.get();
    DEADLINE.set(outer.into_iter().chain(deadline).min());
    let result = work();
    DEADLINE.set(outer);
    result
}

/// Does `work` while another thread does a `chore`, which is stopped if it outlasts that.
pub fn meanwhile<T>(chore: impl FnOnce() + Send, work: impl FnOnce() -> T) -> T {
    let is_unwanted = Arc::new(AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            IS_UNWANTED.with(|own| _ = own.set(is_unwanted.clone()));
            chore();
        });
        let result = work();
        is_unwanted.store(true, Relaxed);
        result
    })
}

/// Whether there was an interrupt, the deadline has passed, or this is a chore that has been stopped.
pub fn must_stop() -> bool {
    interrupted()
        || IS_UNWANTED.with(|own| own.get().is_some_and(|it| it.load(Relaxed)))
        || DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline)
}

pub fn check_interrupt() -> Result<()> {
    ensure!(!interrupted(), "interrupted");
    ensure!(!must_stop(), "the time ran out");
    Ok(())
}

/// Keeps the threads of several pools to one number of cores.
pub struct Cores {
    free: Mutex<usize>,
    freed: Condvar,
}

impl Cores {
    pub fn new(count: usize) -> Cores {
        Cores { free: Mutex::new(count), freed: Condvar::new() }
    }

    /// Waits for one to be free.
    pub fn on_one<T>(&self, work: impl FnOnce() -> T) -> T {
        *self.freed.wait_while(lock(&self.free), |free| *free == 0).expect("no holder panics") -= 1;
        let result = work();
        *lock(&self.free) += 1;
        self.freed.notify_one();
        result
    }
}

/// Calls `work` on 0, 1, 2 and so on while `more` allows, until a call gives something. Every
/// index below the lowest that gave something was tried, so `jobs` does not change the result.
pub fn find_first<T: Send>(
    jobs: usize,
    more: impl Fn(u64) -> bool + Sync,
    work: impl Fn(u64) -> Option<T> + Sync,
) -> Option<(u64, T)> {
    let (next, found) = (AtomicU64::new(0), Mutex::new(Vec::new()));
    let found = || lock(&found);
    let drain = || {
        while found().is_empty() {
            let claim = |index| more(index).then(|| index + 1);
            let Ok(index) = next.fetch_update(Relaxed, Relaxed, claim) else { return };
            if let Some(result) = work(index) {
                found().push((index, result));
            }
        }
    };
    let deadline = DEADLINE.get();
    std::thread::scope(|scope| {
        for _ in 1..jobs {
            // If it cannot start, the others do its share.
            _ = std::thread::Builder::new().spawn_scoped(scope, move || until(deadline, drain));
        }
        drain();
    });
    found().drain(..).min_by_key(|&(index, _)| index)
}

/// Maps `items` in parallel, starting them in order, up to the first error.
pub fn map<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(usize, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results = Mutex::new(Vec::new());
    let attempt = |index: usize| {
        check_interrupt()?;
        let result = work(index, &items[index])?;
        lock(&results).push((index, result));
        Ok(())
    };
    let more = |index| index < items.len() as u64;
    if let Some((_, error)) = find_first(jobs, more, |index| attempt(index as usize).err()) {
        return Err(error);
    }
    let mut results = results.into_inner().expect("no holder panics");
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
