//! The command that runs a debug build in gdb, or in lldb where there is only that, and stops at the crash.

use crate::languages::{self, Language};
use std::ffi::OsString;
use std::path::Path;

/// A sanitizer would otherwise end the program, and leave nothing to look at.
const STOPS: [&str; 3] = [
    "env",
    "ASAN_OPTIONS=abort_on_error=1:detect_leaks=0",
    "UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1",
];

pub fn command(language: &Language, executable: &Path, input: &Path) -> Option<Vec<OsString>> {
    // Either debugger splits this as a shell does.
    let input = shlex::try_quote(input.to_str()?).ok()?;
    let (debugger, flag, run) = match which::which("gdb").is_err() && which::which("lldb").is_ok() {
        true => ("lldb", "-o", format!("process launch -i {input}")),
        false => ("gdb", "-ex", format!("run < {input}")),
    };
    let start = if *language == languages::RUST {
        vec![debugger, flag, "b rust_panic"]
    } else {
        [&STOPS[..], &[debugger]].concat()
    };
    Some(
        start
            .into_iter()
            .chain([flag, &run])
            .map(OsString::from)
            .chain([executable.into()])
            .collect(),
    )
}
