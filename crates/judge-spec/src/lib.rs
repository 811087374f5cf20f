//! A *spec* says what an input is: its layout, and the rules that its values keep. This crate parses
//! one, checks an input against it, and draws inputs from it. It knows no process and no file.
//! Internal: nothing here is a stable interface.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

pub mod bounds;
pub mod error;
pub mod expr;
pub mod model;
pub mod properties;
pub mod range;
pub mod resolve;
pub mod syntax;
