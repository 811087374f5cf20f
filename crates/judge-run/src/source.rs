//! A program as the user has it: a file or a folder, and how to build it.

use crate::Unavailable;
use crate::languages::{self, Language};
use anyhow::Result;
use judge_base::files;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    /// In place of the one that its extension names.
    pub language: Option<&'static Language>,
    /// In place of the language's usual compiler or interpreter.
    pub compiler: Option<OsString>,
    pub flags: Vec<String>,
    /// The file that has the `main` and calls it, if it is only functions.
    pub grader: Option<PathBuf>,
    /// The file or class to start, where there are several.
    pub entry: Option<String>,
    /// Whether it may start in a quicker way than usual: linked statically, or forked.
    pub shortcuts: bool,
    /// Its like will be built again, so a precompiled header is worth making.
    pub rebuilt: bool,
    pub debug: bool,
    /// Whether it is built with counters. That needs `shortcuts` too.
    pub traced: bool,
    /// Added to its environment when it is judged.
    pub variables: Vec<(String, String)>,
    /// A folder whose files it finds in its own when it runs.
    pub working_folder: Option<PathBuf>,
    /// Whether the headers that the environment or the compiler's name would add are out of reach.
    pub is_isolated: bool,
    pub errors: crate::Errors,
}

impl From<PathBuf> for Source {
    fn from(path: PathBuf) -> Source {
        Source { path, ..Source::default() }
    }
}

impl Source {
    /// Its language and its files in that language, the main one first. `None` for a file in no
    /// known language.
    pub fn parts(&self) -> Result<Option<(&'static Language, Vec<PathBuf>)>> {
        if !self.path.is_dir() {
            let language = self.language.or(languages::of(&self.path));
            return Ok(language.map(|language| (language, vec![self.path.clone()])));
        }
        let mut sources = files::tree(&self.path)?;
        let has =
            |language: &Language| sources.iter().any(|it| languages::of(it) == Some(language));
        let found = languages::LANGUAGES.into_iter().find(|language| has(language));
        let unknown =
            || Unavailable(format!("{} is in no language that judge knows", self.path.display()));
        let language =
            self.language.filter(|language| has(language)).or(found).ok_or_else(unknown)?;
        sources.retain(|path| languages::of(path) == Some(language));
        sources.sort_by_key(|path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let named = self.entry.as_ref().is_some_and(|entry| path.ends_with(entry));
            (!named, stem != "__main__", stem != "main", stem == "__init__")
        });
        Ok(Some((self.language.unwrap_or(language), sources)))
    }

    /// With these folders searched for headers, if its language has any.
    pub fn with_headers(mut self, folders: &[PathBuf]) -> Source {
        if languages::of(&self.path).is_some_and(|it| it.inputs == languages::Inputs::Headers) {
            self.flags.extend(folders.iter().map(|it| format!("-I{}", it.display())));
        }
        self
    }

    /// Its language, if the tools for that are here.
    pub fn installed_language(&self) -> Option<&'static Language> {
        let (language, _) = self.parts().ok()??;
        crate::toolchain::Tool::find(language, self).ok().map(|_| language)
    }

    /// Its main file. One that cannot be read has no text.
    fn text(&self) -> String {
        let main = self.parts().ok().flatten().and_then(|(_, files)| std::fs::read(&files[0]).ok());
        String::from_utf8_lossy(&main.unwrap_or_default()).into_owned()
    }

    /// The whole numbers above 2 that it mentions.
    pub fn constants(&self) -> Vec<i128> {
        let text = self.text().replace(['_', '\''], "");
        let literal = regex_lite::Regex::new(r"\b\d+(?:e\d+)?").expect("the pattern is valid");
        let value = |it: regex_lite::Match| {
            it.as_str().parse().ok().or_else(|| Some(it.as_str().parse::<f64>().ok()? as i128))
        };
        let all = literal.find_iter(&text).filter_map(value).filter(|it| (3..1 << 64).contains(it));
        Vec::from_iter(BTreeSet::from_iter(all))
    }

    /// Its string literals that could be a token.
    pub fn words(&self) -> Vec<Vec<u8>> {
        let literal = regex_lite::Regex::new(r#""([!#-~]{1,40})"|'([!-&(-~]{1,40})'"#)
            .expect("the pattern is valid");
        let text = self.text();
        let words =
            literal.captures_iter(&text).map(|it| it.extract::<1>().1[0].as_bytes().to_vec());
        Vec::from_iter(BTreeSet::from_iter(words))
    }

    pub fn takes_shortcut(&self) -> bool {
        let has_one = |language: &Language| language.forks || language.linking.is_some();
        self.shortcuts && matches!(self.parts(), Ok(Some((language, _))) if has_one(language))
    }

    /// Whether it is a folder with its own `build` or `run` script.
    pub fn has_scripts(&self) -> bool {
        ["build", "run"].iter().any(|name| self.path.join(name).is_file())
    }
}
