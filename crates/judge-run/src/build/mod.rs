//! From a source to a program, by its language's row and through the cache.

mod cargo;
mod graded;
mod hooked;
mod imports;
mod inputs;
mod jvm;
mod precompiled;
mod scripts;
mod store;

pub use self::cargo::package_folder;
pub use self::hooked::c_object;
pub(crate) use self::inputs::is_the_systems;

use self::inputs::Footprint;
use self::store::{Build, Made};
use crate::languages::{self, Inputs, Language, Runtime};
use crate::launch::{Place, Run};
use crate::program::{Placeholders, Program};
use crate::toolchain::Tool;
use crate::{Source, Unavailable};
use anyhow::Result;
use judge_base::events::{self, Event};
use judge_base::files;
use judge_system::toolchain;
use std::ffi::OsString;

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result, or the rest of a sentence that begins "it does not compile; ".
pub type Compiled<T> = Result<T, String>;

struct Plan<'a> {
    source: &'a Source,
    language: &'static Language,
    tool: Tool,
    /// The main one first.
    files: Vec<PathBuf>,
    texts: Vec<Vec<u8>>,
    flags: Vec<String>,
    /// Set if Cargo is to build it.
    cargo: Option<cargo::Binary>,
}

pub fn build(source: &Source) -> Result<Compiled<Program>> {
    let working_files = Arc::new(files::contents(source.working_folder.as_deref())?);
    Ok(build_program(source)?.map(|program| Program { working_files, ..program }))
}

/// The user's own files that a script needs beside it.
pub fn imported_files(source: &Source) -> Result<Vec<PathBuf>> {
    match source.parts()? {
        Some((language, files)) if language.inputs == Inputs::Interpreted => {
            Ok(imports::closure(language, &files)?.split_off(files.len()))
        }
        _ => Ok(Vec::new()),
    }
}

/// The name, less its extension, that a source's compiler insists on.
pub fn required_name(file: &Path, text: &[u8]) -> Option<String> {
    jvm::file_name(languages::of(file).filter(|it| **it == languages::JAVA)?, file, text)
}

fn build_program(source: &Source) -> Result<Compiled<Program>> {
    if source.has_scripts() {
        return scripts::build(&source.path);
    }
    let Some((language, files)) = source.parts()? else {
        return without_a_row(source);
    };
    match &source.grader {
        Some(grader) => graded::build(source, language, files, grader),
        None => build_files(source, language, files),
    }
}

fn build_files(
    source: &Source,
    language: &'static Language,
    files: Vec<PathBuf>,
) -> Result<Compiled<Program>> {
    let texts = files.iter().map(|file| files::read_raw(Some(file))).collect::<Result<_>>()?;
    let tool = Tool::find(language, source)?;
    let tool = if source.is_isolated { tool.isolated() } else { tool };
    let mut flags = [&tool.flags[..], &source.flags].concat();
    flags.extend(language.debug_flags.iter().filter(|_| source.debug).map(|it| it.to_string()));
    flags.extend(
        language
            .linking
            .zip(toolchain::STACK_FLAG)
            .map(|(it, flag)| format!("{}{flag}", it.object_flag)),
    );
    let cargo = if *language == languages::RUST { cargo::Binary::of(source)? } else { None };
    let plan = Plan { source, language, tool, files, texts, flags, cargo };
    match language.inputs {
        Inputs::Interpreted => plan.interpret(),
        _ if source.shortcuts && language.linking.is_some() => plan.compile_with_hooks(),
        _ => plan.compile(&[]),
    }
}

/// A file whose extension names no language.
fn without_a_row(source: &Source) -> Result<Compiled<Program>> {
    let Some(compiler) = &source.compiler else { return executable(&source.path).map(Ok) };
    let (text, path) = (files::read_raw(Some(&source.path))?, std::path::absolute(&source.path)?);
    let known = languages::of_tool(&compiler.to_string_lossy()).map(|all| all[0]);
    if text.starts_with(toolchain::EXECUTABLE_MARK)
        || (known.is_some() && which::which(&path).is_ok())
    {
        return executable(&source.path).map(Ok);
    }
    if known.is_some() {
        return build(&Source { language: known, ..source.clone() });
    }
    let Tool { mut command, flags, .. } = Tool::find(&languages::OTHER, source)?;
    command.extend(flags.iter().chain(&source.flags).map(OsString::from).chain([path.into()]));
    let fingerprint = files::hash([format!("{command:?}").into_bytes(), text]);
    Ok(Ok(Program { fingerprint, ..Program::of_command(command.remove(0).into(), command) }))
}

fn executable(path: &Path) -> Result<Program> {
    let fingerprint = files::hash([files::read_raw(Some(path))?]);
    let absolute = std::path::absolute(path)?;
    if which::which(&absolute).is_err() {
        let known = languages::LANGUAGES.map(|language| format!(".{}", language.extensions[0]));
        let (name, known) = (path.display(), known.join(" "));
        let way_out = "give it a #! line and `chmod +x`";
        return Err(Unavailable(format!(
            "{name} is neither executable nor one of {known}; {way_out}"
        ))
        .into());
    }
    Ok(Program { fingerprint, ..Program::of_command(absolute, Vec::new()) })
}

/// A name that starts with `-` or `@` would be taken for an option.
fn as_argument(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.to_path_buf(),
    }
}

impl Plan<'_> {
    fn mentions(&self, word: &str) -> bool {
        self.texts.iter().any(|text| text.windows(word.len()).any(|part| part == word.as_bytes()))
    }

    fn has_flag(&self, start: &str) -> bool {
        self.flags.iter().any(|flag| flag.starts_with(start))
    }

    /// The flags to go before the user's, less those that the user has set and rustc takes once.
    fn leading_flags(&self) -> Vec<&'static str> {
        let is_set = |flag: &str| flag.split_once('=').is_some_and(|(name, _)| self.has_flag(name));
        let usual =
            self.language.usual_flags.iter().filter(|it| !(it.starts_with("--") && is_set(it)));
        let warnings = self.language.warning_flags.iter().filter(|_| !self.has_flag("-Werror"));
        // A sanitizer needs it to name a line.
        let lines = self.has_flag("-fsanitize=").then_some("-g");
        usual.chain(warnings).copied().chain(lines).collect()
    }

    fn interpret(mut self) -> Result<Compiled<Program>> {
        self.tool = self.tool.unwrapped()?;
        let inputs = imports::closure(self.language, &self.files)?;
        let placeholders = Placeholders {
            tool: self.tool.command.clone(),
            flags: self.flags,
            sources: self.files.iter().map(|file| as_argument(file)).collect(),
            main: std::path::absolute(&self.files[0])?.into(),
            ..Placeholders::default()
        };
        let run = self.tool.run(&placeholders.fill(self.language.build), Place::Users)?;
        if !run.succeeded() {
            return self.tool.complaint(&run).map(Err);
        }
        let texts = inputs.iter().map(|file| files::read_raw(Some(file)));
        let (language, fingerprint) =
            (Some(self.language), files::hash(texts.collect::<Result<Vec<_>>>()?));
        Ok(Ok(Program {
            language,
            placeholders,
            fingerprint,
            warnings: run.stderr,
            inputs,
            ..Program::default()
        }))
    }

    fn compile(&self, link_flags: &[&str]) -> Result<Compiled<Program>> {
        if let Some(binary) = &self.cargo {
            return binary.build(self, link_flags);
        }
        let java = (self.language.runtime == Runtime::Jvm).then(|| self.tool.java(self.source));
        let java = java.transpose()?.unwrap_or_default();
        let setting = inputs::setting(&self.tool, &self.leading_flags(), &self.flags)?;
        let mut key = vec![setting.clone().into_bytes(), link_flags.concat().into_bytes()];
        key.push(format!("{:?} {:?}", self.language.build, self.source.entry).into_bytes());
        for (file, text) in self.files.iter().zip(&self.texts) {
            key.extend([
                std::path::absolute(file)?.into_os_string().into_encoded_bytes(),
                // The files that it read are listed as seen from here.
                file.clone().into_os_string().into_encoded_bytes(),
                text.clone(),
            ]);
        }
        let build = store::fetch_or_make(&files::hash(key), |out| match self.language.inputs {
            Inputs::Copies => self.compile_copies(out),
            _ => self.compile_in_place(out, &setting, link_flags),
        })?;
        Ok(build.map(|Build { out, made, fingerprint, held }| {
            let inputs = Vec::from_iter(made.footprint.files.into_iter().map(PathBuf::from));
            let own = inputs.iter().filter(|path| !inputs::is_the_systems(path));
            own.for_each(|path| events::emit(Event::Read(path)));
            let placeholders =
                Placeholders { out, java, main: made.main.into(), ..Placeholders::default() };
            let (language, warnings) = (Some(self.language), made.warnings);
            Program {
                language,
                placeholders,
                fingerprint,
                warnings,
                inputs,
                _held: Some(held),
                ..Program::default()
            }
        }))
    }

    fn arguments(&self, sources: Vec<PathBuf>, out: &Path) -> Vec<OsString> {
        // With `-pipe`, the list of headers would go to the assembler.
        let flags = self.flags.iter().filter(|flag| *flag != "-pipe").cloned().collect();
        let placeholders =
            Placeholders { flags, sources, out: out.to_path_buf(), ..Placeholders::default() };
        placeholders.fill(&[&self.leading_flags(), self.language.build].concat())
    }

    fn compile_in_place(
        &self,
        out: &Path,
        setting: &str,
        link_flags: &[&str],
    ) -> Result<Compiled<Made>> {
        let by_headers = self.language.inputs == Inputs::Headers;
        let given = if by_headers { &self.files[..] } else { &self.files[..1] };
        let mut arguments = self.arguments(given.iter().map(|it| as_argument(it)).collect(), out);
        let listing: &[&str] =
            if by_headers { &["-MD", "-MF", "-", "-Wl,-t"] } else { &["--emit=link,dep-info=-"] };
        arguments.extend(link_flags.iter().chain(listing).map(OsString::from));
        let mut header = precompiled::header(self, setting)?;
        let with_header = header.iter().flat_map(|it| ["-I".into(), it.out.clone().into()]);
        let mut run = self
            .tool
            .run(&Vec::from_iter(arguments.iter().cloned().chain(with_header)), Place::Users)?;
        // Only a plain build may call a source wrong.
        let had_header = !run.succeeded() && header.take().is_some();
        let mut newer = None;
        if let Some(flag) =
            self.language.newer_standard.filter(|_| !run.succeeded() && !self.has_flag("-std="))
        {
            let tried = self.tool.run(&[&arguments[..], &[flag.into()]].concat(), Place::Users)?;
            // A compiler that lacks it says so by name.
            newer = Some(tried)
                .filter(|it| it.succeeded() || !String::from_utf8_lossy(&it.stderr).contains(flag));
        }
        if had_header && !newer.as_ref().is_some_and(Run::succeeded) {
            run = self.tool.run(&arguments, Place::Users)?;
        }
        if !run.succeeded() {
            run = newer.unwrap_or(run);
        }
        if !run.succeeded() {
            run.stdout.clear();
            return self.tool.complaint(&run).map(Err);
        }
        let mut footprint = match by_headers {
            true => Footprint::of_headers(self, &run.stdout, header.as_ref())?,
            false => Footprint::of_modules(self, &run.stdout),
        };
        footprint.unsure |= !given.iter().all(|file| footprint.lists(file));
        anyhow::ensure!(out.join("main").is_file(), "the compiler wrote no program");
        Ok(Ok(Made { footprint, warnings: run.stderr, main: String::new() }))
    }

    fn compile_copies(&self, out: &Path) -> Result<Compiled<Made>> {
        let mut copies = Vec::new();
        for (index, (file, text)) in self.files.iter().zip(&self.texts).enumerate() {
            // None of these compilers takes every name, and javac no byte-order mark.
            let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
            let name = jvm::file_name(self.language, file, text).unwrap_or(format!("part{index}"));
            copies.push(out.join("src").join(format!("{name}.{}", self.language.extensions[0])));
            files::replace(&copies[index], text)?;
        }
        // Go would heed a module in the user's folder.
        let place =
            if *self.language == languages::GO { Place::In(out.join("src")) } else { Place::Users };
        let mut arguments = self.arguments(copies.clone(), out);
        let mut run = self.tool.run(&arguments, place)?;
        // Only then, as the sources beside it may be those of other problems.
        let takes_neighbours =
            !run.succeeded() && *self.language == languages::JAVA && self.source.path.is_file();
        if takes_neighbours {
            let folder = files::folder_of(&self.source.path);
            let neighbours = files::entries(folder)?
                .into_iter()
                .filter(|it| languages::of(it) == Some(self.language));
            neighbours.for_each(|path| events::emit(Event::Read(&path)));
            arguments.splice(0..0, ["-sourcepath".into(), as_argument(folder).into()]);
            run = self.tool.run(&arguments, Place::Users)?;
        }
        let mut said = String::from_utf8_lossy(&run.stderr).into_owned();
        for (copy, file) in copies.iter().zip(&self.files) {
            let name = copy.file_name().unwrap_or_default().display().to_string();
            let copy = regex_lite::Regex::new(&format!(r"\S*/{}", regex_lite::escape(&name)))?;
            said =
                copy.replace_all(&said, regex_lite::NoExpand(&file.to_string_lossy())).into_owned();
        }
        run.stderr = said.into_bytes();
        if !run.succeeded() {
            return self.tool.complaint(&run).map(Err);
        }
        let main = match self.language.runtime == Runtime::Jvm {
            true => jvm::main_class(out, self.source.entry.as_deref(), &copies[0])?,
            false => {
                out.join("main").metadata().is_ok_and(|it| is_executable(&it)).then(String::new)
            }
        };
        // A flag may name a folder of classes or packages.
        let unsure = takes_neighbours
            || self
                .flags
                .iter()
                .any(|flag| flag.contains('/') || flag.ends_with("path") || flag == "-cp");
        let made = |main| Made {
            footprint: Footprint { unsure, ..Footprint::default() },
            warnings: run.stderr,
            main,
        };
        Ok(main.map(made).ok_or("it has no main function".to_string()))
    }
}

fn is_executable(file: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0
}
