//! The judge's nouns. Internal: nothing here is a stable interface.
//!
//! A solution's failure is a [`Verdict`]. Every `Err` is bad usage or the jury's fault.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod all_validators;
mod cause;
mod demands;
mod draws;
mod goals;
mod limits;
mod outcome;
mod parameters;
mod problem;
mod proposals;
mod roles;
mod spec_roles;
mod submission;
mod suite;
mod tokens;
mod trace;

pub use all_validators::*;
pub use cause::*;
pub use demands::*;
pub use draws::*;
pub use goals::*;
pub use limits::*;
pub use outcome::*;
pub use parameters::*;
pub use problem::*;
pub use proposals::*;
pub use roles::*;
pub use spec_roles::*;
pub use submission::*;
pub use suite::*;
pub use tokens::*;
pub use trace::*;
