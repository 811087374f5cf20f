//! Reads the cause and the place of a crash out of what a sanitizer or a runtime wrote.

use judge_model::Diagnosis;
use regex_lite::Regex;
use std::path::Path;

const SANITIZERS: [&str; 2] = [
    r"(?m)^(?<place>.+:\d+):\d+: runtime error: (?<what>.+)",
    r"(?:ERROR|WARNING): \w+Sanitizer: (?<what>data race|[\w-]+(?: double-free| free)?)",
];
/// They come first, as a sanitizer sees only the abort that follows.
const RUNTIMES: [&str; 5] = [
    r"(?m)^Error: (?<what>(?:.+\n)+)\s+Objects involved",
    r"(?m)^\S+: (?<place>.+?:\d+): .*(?<what>Assertion .* failed)",
    r"instance of '(?<what>.+'(?:\n  what\(\):.*)?)",
    r"panicked at (?<place>.+:\d+):\d+:\n(?<what>.+)",
    r"has (?<what>overflowed its stack)",
];
const FRAME: &str = r"(?m)^ +(?:#\d+ 0x\w+ in|at)(?<rest> .+?:\d+)(?::\d+)?$";

pub fn of_sanitizer(stderr: &[u8]) -> Option<Diagnosis> {
    find(&SANITIZERS, stderr)
}

pub fn of_debug_build(stderr: &[u8]) -> Option<Diagnosis> {
    find(&RUNTIMES, stderr).or_else(|| of_sanitizer(stderr))
}

fn find(patterns: &[&str], stderr: &[u8]) -> Option<Diagnosis> {
    let text = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(64 << 10)..]);
    let regex = |pattern| Regex::new(pattern).expect("the patterns are valid");
    let report = patterns.iter().find_map(|pattern| regex(pattern).captures(&text))?;
    let frame = regex(FRAME);
    // A path may hold spaces, and so may the function before it.
    let frames =
        frame.captures_iter(&text[report.get(0)?.start()..]).filter_map(|frame| frame.name("rest"));
    let frames = frames.flat_map(|rest| {
        rest.as_str().match_indices(' ').map(move |(at, _)| &rest.as_str()[at + 1..])
    });
    let place = report
        .name("place")
        .map(|it| it.as_str())
        .into_iter()
        .chain(frames)
        .find(|it| is_the_users(it));
    let here = std::env::current_dir().unwrap_or_default();
    let place = place.map(|place| {
        Path::new(place).strip_prefix(&here).unwrap_or(Path::new(place)).to_string_lossy()
    });
    let what = Vec::from_iter(report["what"].split_whitespace()).join(" ");
    let what = match what.as_str() {
        "SEGV" => "bad memory access".to_string(),
        _ if report[0].starts_with("instance") => {
            format!("uncaught {}", what.replacen('\'', "", 1))
        }
        _ => what,
    };
    Some(Diagnosis { what, place: place.map(|place| place.trim_start_matches("./").to_string()) })
}

/// Not a library's: those lie in the system's folders, or are not on this machine at all.
pub fn is_the_users(place: &str) -> bool {
    let file = place.rsplit_once(':').map_or(place, |(file, _)| file);
    let library = ["/usr/", "/include/c++/", "/rustlib/", "/lib/python", "/.cargo/registry/"]
        .iter()
        .any(|part| file.contains(part));
    !library && !crate::build::is_the_systems(Path::new(file)) && Path::new(file).is_file()
}
