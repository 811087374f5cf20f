//! A Polygon statement's sections as one file of plain LaTeX, with its images beside it.

use anyhow::Result;
use judge_base::{cache, files};
use std::path::{Path, PathBuf};

const SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

pub fn stage(package: &Path, language: &str) -> Result<Option<PathBuf>> {
    let [parts, whole] =
        ["statement-sections", "statements"].map(|it| package.join(it).join(language));
    let read = |path: PathBuf| path.is_file().then(|| files::read_text(Some(&path))).transpose();
    let properties = read(whole.join("problem-properties.json"))?;
    let properties: serde_json::Value =
        properties.map(|it| serde_json::from_slice(&it)).transpose()?.unwrap_or_default();
    let mut text = String::new();
    for (name, heading) in SECTIONS {
        let own = read(parts.join(format!("{name}.tex")))?
            .map(|it| String::from_utf8_lossy(&it).into_owned());
        let section =
            own.or(properties[name].as_str().map(|it| it.replace('\r', ""))).unwrap_or_default();
        if !section.trim().is_empty() {
            text.extend((!heading.is_empty()).then(|| format!("\\section*{{{heading}}}\n")));
            text += &format!("{}\n\n", section.trim());
        }
    }
    if text.is_empty() {
        return Ok(Some(whole.join("problem.tex")).filter(|it| it.is_file()));
    }
    let mut contents = std::collections::BTreeMap::new();
    for path in [files::entries(&whole)?, files::entries(&parts)?].concat() {
        let name = PathBuf::from(path.file_name().unwrap_or_default());
        if path.is_file() && text.contains(&*name.to_string_lossy()) {
            contents.insert(name, files::read_raw(Some(&path))?);
        }
    }
    contents.insert("statement.tex".into(), text.into_bytes());
    Ok(Some(cache::unpack(&Vec::from_iter(contents))?.join("statement.tex")))
}
