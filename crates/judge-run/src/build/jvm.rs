//! Java wants a file named after its public class, and the name of a class to start.

use crate::languages::{self, Language};
use anyhow::Result;
use judge_base::files;
use regex_lite::Regex;
use std::io::Read;
use std::path::Path;

/// The name, less its extension, that a source has to have. `None` where any will do.
pub fn file_name(language: &Language, file: &Path, text: &[u8]) -> Option<String> {
    let stem = file.file_stem()?.to_str().filter(|it| it.chars().all(char::is_alphanumeric));
    // A compact source's class is named after its file, and no name starts with a digit.
    let stem = stem
        .map(|it| if it.starts_with(char::is_numeric) { format!("_{it}") } else { it.to_string() });
    match language {
        _ if *language == languages::JAVA => public_class(text).or(stem),
        _ if *language == languages::KOTLIN => stem,
        _ => None,
    }
}

fn public_class(text: &[u8]) -> Option<String> {
    const PIECES: &str = r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$\x{80}-\x{10ffff}]+|[{};]"#;
    let (text, pieces) = (String::from_utf8_lossy(text), Regex::new(PIECES).ok()?);
    let mut words = pieces.find_iter(&text).map(|it| it.as_str()).filter(|it| !it.starts_with('/'));
    let (mut depth, mut public) = (0, false);
    while let Some(word) = words.next() {
        match word {
            "{" => depth += 1,
            "}" => depth -= 1,
            "public" if depth == 0 => public = true,
            "class" | "enum" | "interface" | "record" if public && depth == 0 => {
                return words.next().map(String::from);
            }
            _ => {}
        }
    }
    None
}

/// Of the classes with a `main`: the entry, else that of the main file, else `Main`, else the first.
pub fn main_class(out: &Path, entry: Option<&str>, main_file: &Path) -> Result<Option<String>> {
    let mut classes = Vec::new();
    for path in files::tree(out)?.iter().filter(|it| it.extension().is_some_and(|it| it == "class"))
    {
        classes.push(std::fs::read(path)?);
    }
    if let Ok(jar) = std::fs::File::open(out.join("main.jar")) {
        let mut jar = zip::ZipArchive::new(jar)?;
        for index in 0..jar.len() {
            let (mut file, mut class) = (jar.by_index(index)?, Vec::new());
            let name = file.enclosed_name().unwrap_or_default();
            if name.extension().is_some_and(|it| it == "class") && !name.starts_with("kotlin") {
                file.read_to_end(&mut class)?;
                classes.push(class);
            }
        }
    }
    let startable = classes.iter().filter_map(|class| {
        let mut options = cafebabe::ParseOptions::default();
        let class =
            cafebabe::parse_class_with_options(class, options.parse_bytecode(false)).ok()?;
        let mains = class.methods.iter().filter(|method| method.name == "main");
        let is_static =
            mains.map(|it| it.access_flags.contains(cafebabe::MethodAccessFlags::STATIC)).max()?;
        Some((is_static, class.this_class.replace('/', ".")))
    });
    let stem = main_file.file_stem().unwrap_or_default().to_string_lossy();
    let text = String::from_utf8_lossy(&std::fs::read(main_file)?).into_owned();
    let best = startable.min_by_key(|(is_static, name)| {
        let short = name.rsplit('.').next().unwrap_or(name).trim_end_matches("Kt");
        let is_its_own =
            short.eq_ignore_ascii_case(&stem) || text.contains(&format!("class {short}"));
        (
            entry != Some(name),
            !is_its_own,
            !is_static,
            !short.eq_ignore_ascii_case(&stem),
            short != "Main",
        )
    });
    Ok(best.map(|(_, name)| name))
}
