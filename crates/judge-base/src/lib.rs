//! What every layer of the judge stands on. Internal: nothing here is a stable interface.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod cache;
pub mod dice;
pub mod events;
pub mod files;
pub mod text;
pub mod workers;

use std::sync::{Mutex, MutexGuard};

pub const MIB: u64 = 1 << 20;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}
