//! What every solver binary does around its algorithm: arguments, input, messages, exit codes.

use crate::backend::Backend;
use crate::error::Error;
use crate::input::Input;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

/// A solver, as a command.
#[derive(Clone, Copy)]
pub struct Solver {
    /// The binary's name.
    pub name: &'static str,
    /// The problem and its format, for `--help`.
    pub help: &'static str,
    /// Checks the whole text, then writes the answer.
    pub solve: fn(&[u8], Backend, &mut dyn Write) -> Result<(), Error>,
}

impl Solver {
    /// The binary's `main`.
    pub fn main(&self) -> ExitCode {
        let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
        let result = match &arguments[..] {
            [] => return self.run(None),
            [dash] if dash == "-" => return self.run(None),
            [flag] if flag == "-h" || flag == "--help" => self.print_help(),
            [file] if !file.as_encoded_bytes().starts_with(b"-") => {
                return self.run(Some(Path::new(file)));
            }
            _ => Err(Error::Input(format!(
                "expected one FILE at most, found {arguments:?}; see --help"
            ))),
        };
        self.exit(result)
    }

    /// Solves the file at `path`, or else standard input, onto standard output. From here on,
    /// memory that [`HugePages`](crate::HugePages) cannot get ends the process with exit code 2.
    pub fn run(&self, path: Option<&Path>) -> ExitCode {
        crate::pages::SOLVER_NAME.get_or_init(|| self.name);
        self.exit(Input::load(path).and_then(|input| {
            (self.solve)(
                input.bytes(),
                Backend::best(),
                &mut unbuffered_stdout().map_err(Error::Output)?,
            )
        }))
    }

    fn print_help(&self) -> Result<(), Error> {
        let Solver { name, help, .. } = self;
        writeln!(
            io::stdout(),
            "Usage: {name} [FILE]\n\n{help}\n\
             Reads FILE, or else standard input, up to 2 GiB. Any white space separates numbers,\n\
             and values are 64-bit integers. Bad input gives exit code 2 and no output.\n\n\
             Example:\n  {name} < case.in > case.out"
        )
        .map_err(Error::Output)
    }

    fn exit(&self, result: Result<(), Error>) -> ExitCode {
        match result {
            Ok(()) => ExitCode::SUCCESS,
            Err(Error::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => {
                ExitCode::SUCCESS
            }
            Err(error) => {
                // There is nowhere left to report a broken stderr.
                _ = writeln!(io::stderr(), "{}: {error}", self.name);
                ExitCode::from(2)
            }
        }
    }
}

/// `io::stdout` would cut the writer's whole blocks at their last newline.
#[cfg(unix)]
fn unbuffered_stdout() -> io::Result<std::fs::File> {
    use std::os::fd::AsFd;
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn unbuffered_stdout() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}
