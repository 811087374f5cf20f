//! For each user, the moment that shares the most tags: exact nearest-neighbour search under
//! Hamming distance, with the earliest moment on ties.
//!
//! With few users or few moments every pair is compared (`scan`). Otherwise tags are renumbered
//! (`codes`) and split by estimated cost (`cost`) into frequent and rare ones. `bitmaps`, or one of
//! the `shortcuts` (`projections`, `near` and `prefixes`), finds each user's best moment on the
//! frequent tags alone. Any better moment shares a rare tag with the user, and `postings` scores
//! exactly those.

mod bitmaps;
mod codes;
mod cost;
mod library;
mod near;
mod postings;
mod prefixes;
mod projections;
#[cfg(feature = "shortcuts")]
mod repeats;
mod scan;
mod search;
mod shortcuts;
mod split;
mod table;
mod text;
#[doc(hidden)]
pub mod tuning;

pub use self::library::{ShapeError, best_moments};
pub use self::text::SOLVER;
