//! Bytes as words for people. Text from a program or a file passes through [`escape`].

use std::path::Path;

const LINE_BYTES: usize = 160;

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

pub fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
}

/// For a message or a trace, where a tab is only layout.
pub fn untabbed(line: &[u8]) -> Vec<u8> {
    Vec::from_iter(line.split(|&byte| byte == b'\t')).join(&b"  "[..])
}

/// On a new line, and cut if it is long.
pub fn indented(line: &[u8]) -> String {
    format!("\n    {}", excerpt(&untabbed(&line[..line.len().min(LINE_BYTES + 4)]), LINE_BYTES))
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

/// The last lines of a text, each on a new line and indented.
pub fn tail(text: &[u8]) -> String {
    let last: Vec<&[u8]> = lines(text.trim_ascii()).rev().take(6).collect();
    let end_of = |line: &&[u8]| indented(&line[line.len().saturating_sub(LINE_BYTES)..]);
    last.iter().rev().map(end_of).collect()
}

/// The end of what a program wrote on stderr, to follow a sentence.
pub fn stderr_tail(stderr: &[u8]) -> String {
    match stderr.trim_ascii() {
        [] => String::new(),
        stderr => format!("; stderr ends:{}", tail(stderr)),
    }
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

pub fn token_count(text: &[u8]) -> usize {
    tokens(text).count()
}

/// With commas between the thousands.
pub fn number(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", self::number(number / 1000), number % 1000),
    }
}

pub fn count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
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
