//! Integers in and out, located errors, and the entry point that the solvers share.
//!
//! The whole input is one byte slice, so a solver can check all of it before it prints
//! anything, and can copy text to the output where it would otherwise format numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod backend;
mod error;
mod input;
mod lanes;
mod pages;
mod parts;
mod reader;
mod solver;
mod threads;
mod token;
mod writer;

pub use self::backend::Backend;
pub use self::error::Error;
pub use self::input::INPUT_LIMIT;
pub use self::lanes::prefetch;
pub use self::pages::HugePages;
#[doc(hidden)]
pub use self::parts::{Part, read_parts, threads_to_read};
pub use self::reader::{Integer, Reader};
pub use self::solver::Solver;
#[doc(hidden)]
pub use self::threads::on_threads;
#[doc(hidden)]
pub use self::token::parse as parse_token;
pub use self::writer::Writer;
