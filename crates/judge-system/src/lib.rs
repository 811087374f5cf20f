//! All that differs between systems. `linux` and `posix` are two back ends with the same items, and no other
//! crate of the judge asks which system it is on. Internal: nothing here is a stable interface.
#![allow(missing_docs)]

#[cfg_attr(all(target_os = "linux", not(feature = "posix")), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "posix"), path = "posix/mod.rs")]
mod back_end;
mod common;
mod rights;
pub mod toolchain;

pub use back_end::*;
pub use common::*;
