//! The user's own files that a script imports. No compiler lists them, so they are read off its text.

use crate::languages::Language;
use anyhow::Result;
use judge_base::files;
use regex_lite::Regex;
use std::path::{Path, PathBuf};

/// `sources` and all that they import, at any depth. The first is the main one.
pub fn closure(language: &Language, sources: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (statement, root) = (Regex::new(language.imports)?, files::folder_of(&sources[0]));
    let mut found = sources.to_vec();
    let mut real: Vec<PathBuf> = sources.iter().flat_map(|it| it.canonicalize()).collect();
    for next in 0.. {
        let Some(file) = found.get(next).cloned() else { break };
        let text = String::from_utf8_lossy(&files::read_raw(Some(&file))?).into_owned();
        for import in statement.captures_iter(&text) {
            let part = |name| import.name(name).map_or("", |it| it.as_str());
            let names =
                candidates(part("path"), part("from"), part("names"), language.extensions[0]);
            let places = [root, files::folder_of(&file)].into_iter();
            for path in places.flat_map(|folder| names.iter().map(move |name| folder.join(name))) {
                if let Some(new) =
                    path.canonicalize().ok().filter(|it| it.is_file() && !real.contains(it))
                {
                    real.push(new);
                    found.push(path);
                }
            }
        }
    }
    Ok(found)
}

/// The files that a path, or a list of dotted names inside the module `from`, may stand for.
fn candidates(path: &str, from: &str, names: &str, extension: &str) -> Vec<PathBuf> {
    if !path.is_empty() {
        return [String::new(), format!(".{extension}"), format!("/index.{extension}")]
            .map(|end| PathBuf::from(format!("{path}{end}")))
            .into();
    }
    let ups = from.chars().take_while(|&it| it == '.').count().saturating_sub(1);
    let inner = from.trim_start_matches('.').replace('.', "/");
    let base = Path::new(&"../".repeat(ups)).join(inner);
    let names = names
        .split(',')
        .filter_map(|name| name.split(['(', ')', ' ', '\n', '\r']).find(|it| !it.is_empty()));
    let modules = Vec::from_iter(names.map(|name| base.join(name.replace('.', "/"))));
    let packages = modules.iter().flat_map(|module| module.ancestors());
    packages.flat_map(|it| [it.with_extension(extension), it.join("__init__.py")]).collect()
}

#[cfg(test)]
mod tests {
    use crate::languages::{JAVASCRIPT, PYTHON};
    use judge_base::files;

    #[test]
    fn imports_are_followed_through_packages() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("a.py", "import sys, pkg.m as m\nif True: from other import (x,\n y)"),
            ("pkg/m.py", "from .n import f\nimport a"),
            ("pkg/n.py", ""),
            ("other/y.py", ""),
            ("unused.py", ""),
            ("a.js", "const m = require('./lib/m')"),
            ("lib/m.js", ""),
        ] {
            files::create(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let imported = |language, main| {
            let all = super::closure(language, &[folder.path().join(main)]).unwrap();
            Vec::from_iter(all.iter().map(|it| it.file_name().unwrap().display().to_string()))
                .join(" ")
        };
        assert_eq!(imported(&PYTHON, "a.py"), "a.py m.py y.py n.py");
        assert_eq!(imported(&JAVASCRIPT, "a.js"), "a.js m.js");
    }
}
