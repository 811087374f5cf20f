//! Native programs with the judge's own C objects linked in, to fork them and to count what they do.

use super::store::{self, Made};
use super::{Compiled, Plan, inputs};
use crate::languages::{self, Inputs};
use crate::launch::Place;
use crate::toolchain::Tool;
use crate::{Program, Source, program};
use anyhow::{Context, Result};
use judge_base::{files, workers};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A C file of the judge's own, compiled to be linked with `source`. Clang takes no C file among
/// the flags of a C++ build. The object stays in the cache while the open file is kept.
pub fn c_object(source: &Source, file: &Path, flags: &[&str]) -> Result<(PathBuf, Arc<File>)> {
    let tool = match source.parts()? {
        Some((language, _)) if language.inputs == Inputs::Headers => Tool::find(language, source)?,
        _ => Tool::find(&languages::C, &Source::default())?,
    };
    let machine = tool.flags.iter().chain(&source.flags).filter(|flag| flag.starts_with("-m"));
    let flags = Vec::from_iter(flags.iter().map(|it| it.to_string()).chain(machine.cloned()));
    let key = files::hash([
        inputs::setting(&tool, &[], &flags)?.as_bytes(),
        &files::read_raw(Some(file))?,
    ]);
    let built = store::fetch_or_make(&key, |out| {
        let mut arguments = Vec::from_iter(flags.iter().map(OsString::from));
        arguments.extend([
            "-xc".into(),
            "-c".into(),
            file.into(),
            "-o".into(),
            out.join("own.o").into(),
        ]);
        let run = tool.run(&arguments, Place::Users)?;
        Ok(if run.succeeded() { Ok(Made::default()) } else { Err(run.account()) })
    })?;
    let build = built.map_err(|said| anyhow::anyhow!("the compiler of the hooks {said}"))?;
    Ok((build.out.join("own.o"), build.held))
}

impl Plan<'_> {
    /// A static program forks twice as fast, but some libraries misbehave in one.
    fn may_be_static(&self) -> bool {
        let has_threads = ["thread", "async", "dlopen"].iter().any(|word| self.mentions(word));
        judge_system::toolchain::LINKS_STATICALLY
            && !["-fopenmp", "-l"].iter().any(|flag| self.has_flag(flag))
            && (!has_threads || self.language.inputs != Inputs::Headers)
    }

    fn link_hooks(&self) -> Result<Compiled<Program>> {
        let linking = self.language.linking.as_ref().context("it is not native")?;
        let (mut flags, mut held) = (Vec::new(), Vec::new());
        for hook in ["forks.c"].into_iter().chain(self.source.traced.then_some("trace.c")) {
            let (object, hold) =
                c_object(self.source, &program::hooks()?.join(hook), &["-O2", "-fPIC"])?;
            let path = object.to_str().context("the cache's path is not UTF-8")?;
            flags.push(format!("{}{path}", linking.object_flag));
            held.push(hold);
        }
        let mut flags = Vec::from_iter(flags.iter().map(String::as_str));
        flags.extend(linking.trace_flags.iter().filter(|_| self.source.traced));
        // The static libraries may not be installed.
        let statically = self
            .may_be_static()
            .then(|| self.compile(&[&flags[..], &[linking.static_flag]].concat()));
        let built = match statically.transpose()? {
            Some(Ok(program)) => Ok(program),
            _ => self.compile(&flags)?,
        };
        Ok(built.map(|program| Program { forks: true, ..program }))
    }

    /// Where only forking is wanted and the hooks cannot go in, the plain build does.
    pub(super) fn compile_with_hooks(&self) -> Result<Compiled<Program>> {
        // A sanitizer's runtime has to be the first to start.
        if self.has_flag("-fsanitize=") && !self.source.traced {
            return self.compile(&[]);
        }
        match self.link_hooks() {
            Ok(Err(_)) | Err(_) if !self.source.traced && !workers::must_stop() => {
                self.compile(&[])
            }
            built => built,
        }
    }
}
