//! A generator is a function from its random draws to an input.

/// One random choice, from 0 to `highest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    /// Stands for the calls that led to it, so all the draws of one loop share it.
    pub site: u64,
    pub value: u64,
    pub highest: u64,
}

/// Marks a value to be taken modulo its range. Any other that is too high is clamped.
pub const WRAPS: u64 = 1 << 63;

/// Draws to play back. Each site takes its own in order, so a shorter loop displaces no other.
#[derive(Clone, Default)]
pub struct Script {
    pub draws: Vec<Draw>,
    /// This many draws that the script lacks are 0. Later ones are random, so that a loop which
    /// rejects repeats still ends.
    pub zeros: u64,
    pub seed: u64,
    /// The generator is stopped after this many draws.
    pub most_draws: u64,
    /// Of 16 random draws, this many are at or beside an end of their range.
    pub lean: u64,
}

/// An input, and the draws that made it.
#[derive(Clone)]
pub struct Drawn {
    pub input: Vec<u8>,
    pub draws: Vec<Draw>,
    /// Whether the generator went back to an earlier state of its random numbers.
    pub rewinds: bool,
}
