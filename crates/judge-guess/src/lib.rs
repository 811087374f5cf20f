//! Guesses a spec from examples of an input. Internal: nothing here is a stable interface.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod layout;
pub mod search;
pub mod table;
