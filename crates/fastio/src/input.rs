//! Gets the whole input into memory.

use crate::error::Error;
use crate::pages::Mapping;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

/// The largest input in bytes, 2 GiB. Offsets and counts therefore fit a `u32`.
pub const INPUT_LIMIT: u64 = 1 << 31;

pub enum Input {
    Mapped(Mapping),
    Read(Vec<u8>),
}

impl Input {
    /// Loads the file at `path`, or else standard input.
    pub fn load(path: Option<&Path>) -> Result<Input, Error> {
        let loaded = match path {
            Some(path) => File::open(path).and_then(from_file),
            None => from_stdin(),
        };
        loaded.map(Input::without_utf16).map_err(|cause| {
            let name = path.map_or("standard input".to_string(), |path| format!("{path:?}"));
            Error::Input(format!("cannot read {name}: {cause}"))
        })
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Input::Mapped(mapping) => mapping.bytes(),
            Input::Read(bytes) => bytes,
        }
    }

    /// Windows PowerShell's `>` saves UTF-16, and says so with a byte-order mark.
    fn without_utf16(self) -> Input {
        let unit = match self.bytes() {
            [0xff, 0xfe, ..] => u16::from_le_bytes,
            [0xfe, 0xff, ..] => u16::from_be_bytes,
            _ => return self,
        };
        let (pairs, odd_byte) = self.bytes().as_chunks();
        let mut units: Vec<u16> = pairs.iter().map(|&pair| unit(pair)).collect();
        units.extend(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER as u16));
        Input::Read(String::from_utf16_lossy(&units).into_bytes())
    }
}

#[cfg(unix)]
fn from_stdin() -> io::Result<Input> {
    use std::os::fd::AsFd;
    from_file(io::stdin().as_fd().try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn from_stdin() -> io::Result<Input> {
    from_stream(io::stdin())
}

fn from_file(mut file: File) -> io::Result<Input> {
    let metadata = file.metadata()?;
    // A shell may hand over a file that is partly read.
    if metadata.is_file() && file.stream_position()? == 0 {
        check_size(metadata.len())?;
        if let Some(mapping) = Mapping::new(&file, metadata.len() as usize) {
            return Ok(Input::Mapped(mapping));
        }
    }
    from_stream(file)
}

fn from_stream(stream: impl Read) -> io::Result<Input> {
    let mut bytes = Vec::new();
    stream.take(INPUT_LIMIT + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(Input::Read(bytes))
}

pub fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > INPUT_LIMIT {
        return Err(io::Error::other("expected at most 2 GiB of input, found more"));
    }
    Ok(())
}
