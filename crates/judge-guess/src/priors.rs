//! The odds that guessing goes by.

/// Some inputs of a search break rules whose odds come to the first, and a few to the second.
pub const USUAL_RISK: f64 = 0.22;
pub const HIGHEST_RISK: f64 = 0.36;
/// Shrinking leaves out rules below the first at once where a generator vouches for the rest, and
/// rules below the second for a much smaller input.
pub const IDLE: f64 = 0.15;
pub const WEAK: f64 = 0.3;
