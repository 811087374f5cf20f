//! Puts the user's own headers in place. Those that only the system has stay as they are.

use super::directives::{self, Line};
use anyhow::{Result, ensure};
use judge_base::{events, files};
use judge_run::headers::OwnHeaders;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const LARGEST_BYTES: usize = 16 << 20;

/// The compiler looks here too, but an online judge has none of it.
const INSTALLED: &str = "/usr/local/include";

struct Inliner<'a> {
    own: &'a OwnHeaders,
    keeps_testlib: bool,
    /// The files that are being read, the innermost last.
    open: Vec<PathBuf>,
    /// For each file that is read only once: its number, and whether it is sure to be in already.
    guarded: BTreeMap<PathBuf, (usize, bool)>,
}

pub fn inline(root: &Path, own: &OwnHeaders, keeps_testlib: bool) -> Result<Vec<u8>> {
    let mut inliner = Inliner { own, keeps_testlib, open: Vec::new(), guarded: BTreeMap::new() };
    let mut text = String::new();
    for name in &own.forced {
        let mut places = [name.clone()]
            .into_iter()
            .chain(own.quoted_folders.iter().chain(&own.folders).map(|it| it.join(name)));
        text += &match places.find(|place| place.is_file()) {
            Some(path) => inliner.file(&path, false)? + "\n",
            None => format!("#include <{}>\n", name.display()),
        };
    }
    text += &inliner.file(root, false)?;
    Ok(text.chars().map(|byte| byte as u8).collect())
}

impl Inliner<'_> {
    /// Each byte is one character here, so that any encoding passes through unchanged.
    fn file(&mut self, path: &Path, is_conditional: bool) -> Result<String> {
        let text = String::from_iter(files::read_text(Some(path))?.into_iter().map(char::from));
        let (real, lines) = (path.canonicalize()?, directives::lines(&text));
        let has_pragma = lines.iter().any(|(line, _)| *line == Line::PragmaOnce);
        let has_guard = directives::has_guard(&lines);
        let mut number = self.guarded.len();
        if has_pragma || has_guard {
            let (own_number, is_in) = self.guarded.entry(real.clone()).or_insert((number, false));
            if *is_in || self.open.contains(&real) {
                return Ok(String::new());
            }
            (number, *is_in) = (*own_number, !is_conditional);
        }
        ensure!(!self.open.contains(&real), "{} includes itself", path.display());
        self.open.push(real);
        let (mut inlined, mut done, mut depth) = (String::new(), 0, -i32::from(has_guard));
        for (line, span) in &lines {
            depth += line.deepening();
            let replacement = match line {
                Line::Include(name) => self.header(path, name, is_conditional || depth > 0)?,
                _ => (*line == Line::PragmaOnce).then(String::new),
            };
            if let Some(replacement) = replacement {
                inlined.extend([&text[done..span.start], &replacement]);
                done = span.end;
            }
            ensure!(inlined.len() <= LARGEST_BYTES, "{} comes to over 16 MiB", path.display());
        }
        self.open.pop();
        inlined += &text[done..];
        // Whether a conditional copy is taken is not known here, so the pragma becomes a guard.
        let guard = format!("BUNDLED_HEADER_{number}");
        Ok(if has_pragma {
            format!("#ifndef {guard}\n#define {guard}\n{}\n#endif\n", inlined.trim())
        } else {
            inlined
        })
    }

    /// `None` if the line is to stay. The name comes with its quotes or brackets.
    fn header(
        &mut self,
        includer: &Path,
        name: &str,
        is_conditional: bool,
    ) -> Result<Option<String>> {
        let (is_quoted, name) = (name.starts_with('"'), &name[1..name.len() - 1]);
        let name: std::ffi::OsString =
            std::os::unix::ffi::OsStringExt::from_vec(name.chars().map(|it| it as u8).collect());
        let nearest = [files::folder_of(includer)]
            .into_iter()
            .chain(self.own.quoted_folders.iter().map(PathBuf::as_path));
        let folders =
            nearest.filter(|_| is_quoted).chain(self.own.folders.iter().map(PathBuf::as_path));
        let found = folders.map(|it| it.join(&name)).find(|place| place.is_file());
        match found {
            _ if self.keeps_testlib && Path::new(&name).ends_with("testlib.h") => {
                Ok(Some("#include \"testlib.h\"".to_string()))
            }
            Some(path) => Ok(Some(self.file(&path, is_conditional)?.trim_end().to_string() + "\n")),
            None if Path::new(INSTALLED).join(&name).is_file() => {
                events::warn(format!(
                    "{} stays an #include; give -I{INSTALLED} in the flags to put it in",
                    name.display()
                ));
                Ok(None)
            }
            None if !is_quoted => Ok(None),
            None => {
                events::warn(format!(
                    "{} is not beside {}, so its #include stays",
                    name.display(),
                    includer.display()
                ));
                Ok(None)
            }
        }
    }
}
