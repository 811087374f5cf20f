//! What reaches the terminal. Text from a program or a file passes through [`escape`].

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::path::Path;

const LINE_BYTES: usize = 160;
/// Parts how a program ended from the excerpt of its stderr.
pub const STDERR_ENDS: &str = "; stderr ends:";

/// One line, with control characters and invalid UTF-8 spelled out.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for piece in chunk.valid().split_inclusive(['"', '\'', '\\']) {
            let plain = piece.trim_end_matches(['"', '\'', '\\']);
            text.extend(plain.escape_debug());
            text.push_str(&piece[plain.len()..]);
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

pub fn path(path: &Path) -> String {
    escape(path.as_os_str().as_encoded_bytes())
}

/// As [`escape`], cut after `most` bytes.
pub fn excerpt(bytes: &[u8], most: usize) -> String {
    if bytes.len() <= most {
        return escape(bytes);
    }
    let starts_a_character = |&end: &usize| bytes[end] & 0xc0 != 0x80;
    let end = (most.saturating_sub(3)..=most).rev().find(starts_a_character).unwrap_or(most);
    escape(&bytes[..end]) + "..."
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

fn indented(line: &[u8]) -> String {
    format!("\n    {}", excerpt(line, LINE_BYTES))
}

/// The first lines of a text, each on a new line and indented.
pub fn head(text: &[u8], most_lines: usize) -> String {
    if text.trim_ascii().is_empty() {
        return "\n    (nothing)".to_string();
    }
    let shown: String = lines(text).take(most_lines).map(indented).collect();
    match lines(text).skip(most_lines).count() {
        0 => shown,
        more => format!("{shown}\n    ... and {}", count(more as u64, "more line")),
    }
}

/// The end of what a program wrote on stderr, to follow a sentence.
pub fn stderr_tail(stderr: &[u8]) -> String {
    if stderr.trim_ascii().is_empty() {
        return String::new();
    }
    let last: Vec<&[u8]> = lines(stderr.trim_ascii()).rev().take(6).collect();
    let end_of = |line: &&[u8]| indented(&line[line.len().saturating_sub(LINE_BYTES)..]);
    format!("{STDERR_ENDS}{}", last.iter().rev().map(end_of).collect::<String>())
}

pub fn count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

pub fn paint(good: bool, text: impl std::fmt::Display) -> String {
    let colour = if good { AnsiColor::Green } else { AnsiColor::Red };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    format!("{style}{text}{style:#}")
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
    let safe = |letter: char| match letter {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(letter)).chars().collect(),
        _ => vec![letter],
    };
    let json: String = serde_json::to_string_pretty(value)?.chars().flat_map(safe).collect();
    print_raw((json + "\n").as_bytes())
}

fn write_all(mut out: impl Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// An error or a warning, on stderr.
pub fn complain(kind: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(|line| escape(line.as_bytes())).collect();
    _ = writeln!(anstream::stderr(), "{}: {}", paint(false, kind), lines.join("\n"));
}

/// A bar if the length is known, else a spinner. It shows only on a terminal, and until dropped.
pub fn progress(length: Option<usize>, message: String) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length as u64), "{bar:24} {pos}/{len} {wide_msg}"),
        None => (ProgressBar::new_spinner(), "{spinner} {human_pos} tried, {elapsed}: {wide_msg}"),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    bar.set_message(message);
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(100));
    }
    bar.with_finish(ProgressFinish::AndClear)
}

/// The complaint about a name that is not among `known`.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => format!("there is no {kind} {name:?}, nor any other"),
        Some(nearest) if likeness(nearest) > 0.7 => {
            format!("there is no {kind} {name:?}; did you mean {nearest:?}?")
        }
        Some(_) => format!("there is no {kind} {name:?}; choose from {}", known.join(", ")),
    }
}
