//! The user's own line that a compiler's complaint, or a runtime's last words, points to.

use crate::diagnosis::is_the_users;
use regex_lite::{Captures, Regex};
use std::path::{Path, PathBuf};

/// The first with a match in one of the user's files wins.
const PLACES: [&str; 7] = [
    // Go is built from a copy of this name.
    r"/src/(?<class>part0\.go):(?<line>\d+)",
    r"(?m)^ *(?<file>\S.*?):(?<line>\d+)(?::\d+)?: +(?:fatal error|error|runtime error|required from)",
    r"(?m)^ *error\b.*\n *--> (?<file>.+):(?<line>\d+):\d+$",
    r"panicked at (?<file>.+):(?<line>\d+):\d+:",
    r"(?m)^\s+(?:at (?:.* \()?)?(?<file>\S.*?):(?<line>\d+)(?::\d+\)?)$",
    r"(?m)^ *(?<file>\S.*?):(?<line>\d+)(?::|$)",
    r"(?m)^\s+at [\w.$<>]+\((?<class>\w+\.(?:java|kt)):(?<line>\d+)\)",
];
/// Python names the innermost call last.
const TRACEBACK: &str = r#"File "(?<file>.+)", line (?<line>\d+)"#;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
}

impl Place {
    /// A class is in the file of its name beside the `program`, or else in the program itself.
    pub fn in_text(text: &str, program: &Path) -> Option<Place> {
        let here = std::env::current_dir().unwrap_or_default();
        let place = |found: Captures| {
            let file = match found.name("class").map(|it| program.with_file_name(it.as_str())) {
                Some(own) => {
                    if own.is_file() {
                        own
                    } else {
                        program.to_path_buf()
                    }
                }
                None if is_the_users(&format!("{}:0", &found["file"])) => {
                    PathBuf::from(&found["file"])
                }
                None => return None,
            };
            Some(Place {
                file: file.strip_prefix(&here).unwrap_or(&file).to_path_buf(),
                line: found["line"].parse().ok()?,
            })
        };
        let regex = |pattern: &str| Regex::new(pattern).expect("the patterns are valid");
        let innermost = regex(TRACEBACK).captures_iter(text).filter_map(place).last();
        innermost
            .or_else(|| PLACES.iter().find_map(|it| regex(it).captures_iter(text).find_map(place)))
    }
}
