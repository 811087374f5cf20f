//! Turns files into programs, runs them under limits, and lets them play the roles of a problem.
//! Internal: nothing here is a stable interface.
#![allow(missing_docs)]

mod build;
mod complaint;
mod debugger;
mod diagnosis;
pub mod headers;
pub mod languages;
mod launch;
mod places;
mod program;
pub mod roles;
mod source;
mod toolchain;

pub use build::{build, imported_files, package_folder, required_name};
pub use complaint::Errors;
pub use launch::{LAUNCHER_ARGUMENT, serve};
pub use places::Place;
pub use program::Program;
pub use source::Source;
pub use toolchain::Unavailable;
