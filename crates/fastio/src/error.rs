//! Why a solver gave no answer.

use std::{fmt, io};

/// A solver's failure. It displays as one line.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input is unreadable or wrong, and nothing was written.
    Input(String),
    /// A value needs more bits than the caller asked for: read again as `i64`.
    TooWide,
    /// The answer could not be written.
    Output(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Input(message) => formatter.write_str(message),
            Error::TooWide => formatter.write_str("a value does not fit 32 bits"),
            Error::Output(cause) => write!(formatter, "cannot write the answer: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
