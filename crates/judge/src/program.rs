//! Turns a source file into a command. Builds are cached by the content of all that went in.

use crate::run::Runner;
use crate::{files, show};
use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::os::unix::{ffi::OsStringExt, fs::MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, fs};

const COMPILE_SECONDS: f64 = 120.0;
const PYTHON_PROBE: &str = "import sys\n\
    sys.tracebacklimit = 0\n\
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')\n\
    sys.stdout.write(sys.executable)";

#[derive(Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    /// In place of the language's usual compiler or interpreter.
    pub compiler: Option<OsString>,
    /// They follow the usual flags, so they win.
    pub flags: Vec<String>,
}

impl From<PathBuf> for Source {
    fn from(path: PathBuf) -> Source {
        Source { path, ..Source::default() }
    }
}

#[derive(Clone)]
pub struct Program {
    pub command: Vec<OsString>,
    /// Changes whenever the program does.
    pub fingerprint: String,
}

/// The program, or what its compiler said.
pub type Built = Result<Program, String>;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Cpp,
    C,
    Rust,
    Python,
}

impl Language {
    fn of(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "cpp" | "cc" | "cxx" | "c++" => Some(Language::Cpp),
            "c" => Some(Language::C),
            "rs" => Some(Language::Rust),
            "py" => Some(Language::Python),
            _ => None,
        }
    }

    fn compiler(self, source: &Source) -> Result<PathBuf> {
        let (variable, usual) = match self {
            Language::Cpp => ("CXX", "g++"),
            Language::C => ("CC", "gcc"),
            Language::Rust => ("RUSTC", "rustc"),
            Language::Python => ("PYTHON", "python3"),
        };
        let chosen = source.compiler.clone().or(env::var_os(variable));
        let name = chosen.filter(|name| !name.is_empty()).unwrap_or(usual.into());
        which::which(&name).ok().with_context(|| {
            let (file, name) = (source.path.display(), name.display());
            format!("{file} needs {name}, which was not found; install it, or set {variable}")
        })
    }

    /// The flags to go before the user's, less those that the user has set and rustc takes once.
    fn usual_flags(self, own: &[String]) -> Vec<&'static str> {
        let mut flags = match self {
            Language::Cpp => vec!["-O2", "-std=gnu++20", "-DONLINE_JUDGE", "-xc++"],
            Language::C => vec!["-O2", "-std=gnu17", "-DONLINE_JUDGE", "-xc"],
            Language::Rust => vec!["-Copt-level=3", "--edition=2021", "--crate-name=main"],
            Language::Python => vec!["-B"],
        };
        let name = |flag: &str| flag.split('=').next().map(String::from);
        flags.retain(|flag| {
            !flag.starts_with("--") || own.iter().all(|own| name(own) != name(flag))
        });
        flags
    }
}

pub fn build(source: &Source) -> Result<Built> {
    let content = files::hash([files::read_raw(Some(&source.path))?]);
    let path = std::path::absolute(&source.path)?;
    let Some(language) = Language::of(&path) else {
        if which::which(&path).is_err() {
            let name = source.path.display();
            bail!("{name} is neither executable nor a .cpp, .c, .rs or .py file");
        }
        return Ok(Ok(Program { command: vec![path.into()], fingerprint: content }));
    };
    let compiler = language.compiler(source)?;
    let mut command: Vec<OsString> = vec![compiler.clone().into()];
    command.extend(language.usual_flags(&source.flags).into_iter().map(OsString::from));
    if language == Language::Python {
        // The probe finds syntax errors, and the real interpreter behind a slow wrapper script.
        let probe = [compiler.into(), "-c".into(), PYTHON_PROBE.into(), source.path.clone().into()];
        return Ok(run_compiler(&probe)?.map(|interpreter| {
            command[0] = OsString::from_vec(interpreter);
            command.extend(source.flags.iter().map(OsString::from).chain([path.into()]));
            Program { command, fingerprint: content }
        }));
    }
    // A name that starts with `-` or `@` would be taken for an option.
    command.push(Path::new(".").join(&source.path).into());
    if language != Language::Rust {
        command.extend(["-xnone", "-lm"].map(OsString::from));
    }
    command.extend(source.flags.iter().map(OsString::from));
    compile(language, command, &path)
}

/// The cache has, under the command's hash, the list of files that its last build read; and under
/// the hash of the command and those files' contents, the executable.
fn compile(language: Language, mut command: Vec<OsString>, source: &Path) -> Result<Built> {
    let cache = files::cache("builds")?;
    let version = run_compiler(&[command[0].clone(), "--version".into()])?.unwrap_or_default();
    let words = command.iter().map(|word| word.as_encoded_bytes());
    let key = files::hash(words.chain([source.as_os_str().as_encoded_bytes(), &version]));
    let list = cache.join(format!("{key}.d"));
    let fingerprint = |listed: &[u8]| {
        let contents = inputs(listed).chain([source.into()]).map(fs::read);
        let contents = contents.collect::<Result<Vec<_>, _>>().ok()?;
        Some(files::hash(contents.iter().map(Vec::as_slice).chain([key.as_bytes()])))
    };
    let program = |fingerprint: String| Program {
        command: vec![cache.join(&fingerprint).into()],
        fingerprint,
    };
    let known = fs::read(&list).ok().and_then(|listed| fingerprint(&listed));
    if let Some(known) = known.filter(|known| cache.join(known).exists()) {
        return Ok(Ok(program(known)));
    }

    let staging = tempfile::tempdir_in(&cache)?;
    let (executable, listed) = (staging.path().join("main"), staging.path().join("main.d"));
    command.push(if language == Language::Rust { "--emit=link,dep-info" } else { "-MMD" }.into());
    command.extend(["-o".into(), executable.clone().into()]);
    let changed = |path: &Path| path.metadata().map(|file| (file.ctime(), file.ctime_nsec())).ok();
    let started = changed(staging.path());
    if let Err(message) = run_compiler(&command)? {
        return Ok(Err(message));
    }
    let listed = fs::read(listed).unwrap_or_default();
    // A file saved during the build may not be the one that was compiled: that build is used once.
    let settled = || inputs(&listed).all(|input| changed(&input) <= started);
    let name = fingerprint(&listed).filter(|_| !listed.is_empty() && settled());
    let name = name.map_or_else(|| fs::read(&executable).map(|bytes| files::hash([bytes])), Ok);
    let name = name.context("the compiler wrote no program")?;
    fs::rename(executable, cache.join(&name)).context("the compiler wrote no program")?;
    files::replace(&list, &listed)?;
    Ok(Ok(program(name)))
}

/// Its stdout, or the start of its complaint.
fn run_compiler(command: &[OsString]) -> Result<Result<Vec<u8>, String>> {
    let run = Runner::lenient(COMPILE_SECONDS, 0).run(command, &[], b"")?;
    Ok(match () {
        _ if run.succeeded() => Ok(run.stdout),
        _ if run.stderr.is_empty() => Err(format!("the compiler {}", run.account())),
        _ => Err(format!("the compiler says:{}", show::head(&run.stderr, 24))),
    })
}

/// The prerequisites of the first rule in a compiler's list for `make`.
fn inputs(listed: &[u8]) -> impl Iterator<Item = PathBuf> {
    let text = String::from_utf8_lossy(listed).replace("\\\n", " ").replace("\\ ", "\0");
    let rule = text.lines().next().and_then(|rule| rule.split_once(": ")).unwrap_or_default();
    let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    let words = rule.1.split(' ').filter(|word| !word.is_empty());
    words.map(unescape).map(PathBuf::from).collect::<Vec<_>>().into_iter()
}
