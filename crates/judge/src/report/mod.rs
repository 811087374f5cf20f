//! What reaches the terminal. Text from a program or a file passes through `text::escape` first.

pub mod check;
mod comparison;
mod editors;
mod evidence;
pub mod failure;
pub mod harden;
pub mod progress;
pub mod shell;
pub mod stress;
pub mod test;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use judge_base::text;
use judge_model::{Cause, Ending, Outcome, Verdict};
use std::io::{self, Write};

pub fn paint(good: bool, text: impl std::fmt::Display) -> String {
    let colour = if good { AnsiColor::Green } else { AnsiColor::Red };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    format!("{style}{text}{style:#}")
}

pub fn painted(verdict: Verdict) -> String {
    paint(verdict == Verdict::Ac, verdict)
}

/// A score, which in JSON stays an integer if it is whole.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Score(pub f64);

impl serde::Serialize for Score {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_whole = self.0 as i64 as f64 == self.0;
        if is_whole {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        ((self.0 * 1e4).round() / 1e4).fmt(formatter)
    }
}

fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}

/// Whether the end of its stderr belongs to its cause.
fn crashed(outcome: &Outcome) -> bool {
    matches!(outcome.cause, Some(Cause::Ended(Ending::Exited(_) | Ending::Signalled(_))))
}

/// The cause in full.
fn detail(outcome: &Outcome) -> Option<String> {
    let tail = if crashed(outcome) { text::stderr_tail(&outcome.stderr) } else { String::new() };
    outcome.cause.as_ref().map(|cause| format!("{cause}{tail}"))
}

/// Broken at spaces to fit a terminal. A file or a pipe gets whole lines, for other tools to read.
pub fn wrapped(text: &str) -> String {
    wrapped_for(io::stdout(), text)
}

fn wrapped_for(stream: impl std::os::fd::AsFd, text: &str) -> String {
    let Some(width) = evidence::width_of(stream) else { return text.to_string() };
    let options = textwrap::Options::new(width.max(20))
        .subsequent_indent("    ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    Vec::from_iter(text.split('\n').map(|line| textwrap::fill(line, &options))).join("\n")
}

/// Lines up the cells of `rows`, which tabs part.
pub fn table(rows: &str) -> Result<String> {
    let mut table = tabwriter::TabWriter::new(Vec::new()).ansi(true);
    table.write_all(rows.as_bytes())?;
    let text = String::from_utf8(table.into_inner()?)?;
    Ok(text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect())
}

/// Prints a report, in colour only to a terminal.
pub fn print(report: &str) -> Result<()> {
    write_all(anstream::stdout(), report.as_bytes())
}

pub fn print_raw(bytes: &[u8]) -> Result<()> {
    write_all(io::stdout(), bytes)
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    // JSON itself leaves the control characters above ASCII as they are.
    let mut json = serde_json::to_string_pretty(value)?;
    for control in '\u{7f}'..='\u{9f}' {
        if json.contains(control) {
            json = json.replace(control, &format!("\\u{:04x}", u32::from(control)));
        }
    }
    print_raw((json + "\n").as_bytes())
}

fn write_all(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// An error, a warning or a note, on stderr.
pub fn complain(kind: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(|line| text::escape(line.as_bytes())).collect();
    let colour = match kind {
        "error" => AnsiColor::Red,
        "warning" => AnsiColor::Yellow,
        _ => AnsiColor::Cyan,
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    progress::aside(&format!("{style}{kind}{style:#}: {}", lines.join("\n")));
}

/// What a compiler said of a source that it did compile.
pub fn warn_of(warnings: &[u8]) {
    if !warnings.trim_ascii().is_empty() {
        complain("warning", &format!("the compiler says:{}", text::head(warnings, 12)));
    }
}
