//! Why a solution failed, as data, and the one line that says it.

use crate::Verdict;
use judge_base::{MIB, text};
use serde::{Deserialize, Serialize};
use std::fmt;

const TOKEN_BYTES: usize = 32;
const REMARK_BYTES: usize = 200;

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfCpuTime,
    OutOfWallTime,
    OutOfMemory,
    /// It asked for a single block over the limit.
    HugeBlock,
    /// It passed this many bytes.
    OutOfOutput(u64),
    /// The judge had no more use for it.
    Stopped,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// `None` is the end of the output. Lines and tokens count from 1.
    Differs {
        line: usize,
        token: usize,
        expected: Option<Vec<u8>>,
        found: Option<Vec<u8>>,
    },
    Spacing {
        line: usize,
    },
    /// By a checker or an interactor, with its remark.
    Rejected(Vec<u8>),
    PartlyRight {
        share: f64,
        remark: Vec<u8>,
    },
    NoOutputFile(String),
    Ended(Ending),
    StaticData {
        bytes: u64,
    },
    /// The solution and the interactor each waited for the other.
    Deadlock,
    Crashed(Diagnosis),
}

/// What a sanitizer or a runtime said of a crash.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub what: String,
    /// A file and a line.
    pub place: Option<String>,
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Cause::Differs { .. }
            | Cause::Spacing { .. }
            | Cause::Rejected(_)
            | Cause::PartlyRight { .. }
            | Cause::NoOutputFile(_) => Verdict::Wa,
            Cause::Ended(Ending::Exited(_) | Ending::Signalled(_)) | Cause::Crashed(_) => {
                Verdict::Re
            }
            Cause::Ended(Ending::OutOfCpuTime | Ending::OutOfWallTime | Ending::Stopped)
            | Cause::Deadlock => Verdict::Tle,
            Cause::Ended(Ending::OutOfMemory | Ending::HugeBlock) | Cause::StaticData { .. } => {
                Verdict::Mle
            }
            Cause::Ended(Ending::OutOfOutput(_)) => Verdict::Ole,
        }
    }
}

/// The rest of a sentence about a program.
impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Ending::Exited(code) => write!(out, "ended with exit code {code}"),
            Ending::Signalled(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => write!(out, "was killed by {name}"),
                None => write!(out, "was killed by signal {number}"),
            },
            Ending::OutOfCpuTime => write!(out, "ran past the time limit"),
            Ending::OutOfWallTime => write!(out, "ran past the wall-clock limit"),
            Ending::OutOfMemory => write!(out, "used more memory than the limit"),
            Ending::HugeBlock => write!(out, "asked for a block of memory over the limit"),
            Ending::OutOfOutput(bytes) => write!(out, "wrote more than {} MiB", bytes / MIB),
            Ending::Stopped => write!(out, "was stopped"),
        }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let place = self.place.iter().map(|place| format!("{}: ", text::escape(place.as_bytes())));
        write!(
            out,
            "{}{}",
            String::from_iter(place),
            text::excerpt(self.what.as_bytes(), REMARK_BYTES)
        )
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let describe = |token: &Option<Vec<u8>>| match token {
            Some(token) => format!("\"{}\"", text::excerpt(token, TOKEN_BYTES)),
            None => "the end of the output".to_string(),
        };
        match self {
            Cause::Differs { line, token, expected, found } => {
                let (expected, found) = (describe(expected), describe(found));
                write!(out, "line {line}, token {token}: expected {expected}, found {found}")
            }
            Cause::Spacing { line } => write!(out, "line {line}: the white space differs"),
            Cause::Rejected(remark) if remark.is_empty() => write!(out, "the checker rejects it"),
            Cause::Rejected(remark) => write!(out, "{}", text::excerpt(remark, REMARK_BYTES)),
            Cause::PartlyRight { share, remark } => {
                let percent = (share * 1e4).round() / 100.0;
                write!(out, "earns {percent}% of the test: {}", text::excerpt(remark, REMARK_BYTES))
            }
            Cause::NoOutputFile(name) => write!(out, "wrote no {}", text::escape(name.as_bytes())),
            Cause::Ended(ending) => write!(out, "{ending}"),
            Cause::StaticData { bytes } => {
                write!(out, "has {} MiB of static data", bytes.div_ceil(MIB))
            }
            Cause::Deadlock => write!(out, "both sides waited; a flush may be missing"),
            Cause::Crashed(diagnosis) => write!(out, "{diagnosis}"),
        }
    }
}
