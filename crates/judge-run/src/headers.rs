//! Where a build finds the user's own headers, and a build that finds none of them.

use crate::build::Compiled;
use crate::languages::{self, Inputs};
use crate::toolchain::Tool;
use crate::{Source, Unavailable};
use anyhow::Result;
use judge_base::cache;
use std::path::{Path, PathBuf};

pub(crate) const VARIABLES: [&str; 3] = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"];
pub const FLAGS_WITH_A_PATH: [&str; 6] =
    ["-I", "-L", "-isystem", "-iquote", "-idirafter", "-include"];

/// Each list is in the order of the compiler's search.
#[derive(Default)]
pub struct OwnHeaders {
    /// For `#include "..."` alone.
    pub quoted_folders: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Read before the source.
    pub forced: Vec<PathBuf>,
}

/// The flags that only this machine has, each with its value; and the others.
pub(crate) fn split_flags(flags: &[String]) -> (Vec<(&'static str, String)>, Vec<String>) {
    let (mut local, mut others, mut words) = (Vec::new(), Vec::new(), flags.iter());
    while let Some(word) = words.next() {
        let mut known = FLAGS_WITH_A_PATH.into_iter().chain(["-D"]);
        match known.find_map(|flag| Some((flag, word.strip_prefix(flag)?))) {
            Some((flag, "")) => local.extend(words.next().map(|value| (flag, value.clone()))),
            Some((flag, value)) => local.push((flag, value.to_string())),
            None => others.push(word.clone()),
        }
    }
    (local, others)
}

impl OwnHeaders {
    pub fn of(source: &Source) -> Result<OwnHeaders> {
        let Some((language, _)) = source.parts()? else { return Ok(OwnHeaders::default()) };
        let tool_flags = match Tool::find(language, source) {
            Err(error) if error.is::<Unavailable>() => Vec::new(),
            tool => tool?.flags,
        };
        let (local, _) = split_flags(&[&tool_flags[..], &source.flags].concat());
        let by_flag = |flag| {
            Vec::from_iter(local.iter().filter(|it| it.0 == flag).map(|it| PathBuf::from(&it.1)))
        };
        let by_variable = |name| {
            let paths = std::env::var_os(name).filter(|it| !it.is_empty());
            Vec::from_iter(paths.iter().flat_map(std::env::split_paths))
        };
        let own_variable = VARIABLES[if *language == languages::C { 2 } else { 1 }];
        let mut folders = [
            by_flag("-I"),
            by_variable(VARIABLES[0]),
            by_flag("-isystem"),
            by_variable(own_variable),
            by_flag("-idirafter"),
        ]
        .concat();
        folders.retain(|folder| {
            !["/usr/include", "/usr/lib"].iter().any(|root| folder.starts_with(root))
        });
        Ok(OwnHeaders { quoted_folders: by_flag("-iquote"), folders, forced: by_flag("-include") })
    }
}

/// Builds `text` in place of `source`, as an online judge would: in a folder of its own, and with
/// none of the user's headers or definitions.
pub fn build_alone(source: &Source, text: &[u8]) -> Result<Compiled<()>> {
    let name = Path::new(source.path.file_name().unwrap_or_default());
    let path = cache::unpack(&[(name.to_path_buf(), text)])?.join(name);
    let is_isolated = languages::of(name).is_some_and(|it| it.inputs == Inputs::Headers);
    let flags = if is_isolated { split_flags(&source.flags).1 } else { source.flags.clone() };
    let built = crate::build(&Source { path: path.clone(), flags, is_isolated, ..source.clone() })?;
    Ok(built.map(drop).map_err(|said| said.replace(&*path.to_string_lossy(), "bundle")))
}
