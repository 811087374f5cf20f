//! Everything that can change a build: the files that it read, and those that it would read if
//! they appeared.

use super::Plan;
use super::store::Build;
use crate::launch::Place;
use crate::toolchain::Tool;
use anyhow::Result;
use judge_base::files;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::os::unix::{ffi::OsStrExt, fs::MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Those that compilers heed.
const VARIABLES: &str = "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH \
    COMPILER_PATH GCC_EXEC_PREFIX SOURCE_DATE_EPOCH CCC_OVERRIDE_OPTIONS RUSTC_BOOTSTRAP \
    JAVA_HOME JDK_JAVAC_OPTIONS GOFLAGS GOARCH GOAMD64 GOEXPERIMENT GOPATH CGO_ENABLED";

/// Paths are strings of the system's, as JSON has no room for others.
type Paths = BTreeSet<OsString>;

#[derive(Default, Serialize, Deserialize)]
pub struct Footprint {
    pub files: Paths,
    /// Each of the names may be looked for in each of the folders.
    pub searches: Vec<(Paths, Paths)>,
    pub variables: Vec<String>,
    /// It may have read more, so the build serves once.
    pub unsure: bool,
}

/// The tool, its version, the environment, the flags, and any file that they name.
pub fn setting(tool: &Tool, leading_flags: &[&str], flags: &[String]) -> Result<String> {
    let version = tool.version()?.map(|run| run.stdout).unwrap_or_default();
    let tools = tool.command.iter().flat_map(which::which).map(|path| (identity(&path), path));
    let variables = Vec::from_iter(VARIABLES.split(' ').map(env::var_os));
    let words = flags.iter().flat_map(|flag| flag.split(['=', ',']));
    let named = Vec::from_iter(words.map(|word| signature(Path::new(word))));
    let all = (&tool.command, Vec::from_iter(tools), variables, leading_flags, flags, named);
    Ok(files::hash([format!("{all:?}").into_bytes(), version]))
}

pub fn is_the_systems(path: &Path) -> bool {
    judge_system::toolchain::FOLDERS.iter().any(|root| path.starts_with(root))
}

fn identity(path: &Path) -> Option<String> {
    let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
    Some(format!("{} {} {} {}", file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

/// The user's files change often, and maybe twice within a tick of the clock, so those are read.
fn signature(path: &Path) -> Option<String> {
    let identity = identity(path)?;
    if is_the_systems(path) { Some(identity) } else { Some(files::hash([fs::read(path).ok()?])) }
}

impl Footprint {
    /// From the rules for `make` and the linker's list of files, which share a stream.
    pub fn of_headers(plan: &Plan, listed: &[u8], header: Option<&Build>) -> Result<Footprint> {
        // The linker writes an archive's member as `(archive)member` or as `archive(member)`.
        let linked =
            listed.split(|byte| b"\n()".contains(byte)).map(|it| OsStr::from_bytes(it).into());
        let is_input = |path: &OsString| {
            Path::new(path).is_file()
                && header.is_none_or(|it| !Path::new(path).starts_with(&it.out))
        };
        let mut files: Paths = rule_words(listed).chain(linked).filter(is_input).collect();
        files.extend(header.iter().flat_map(|header| header.made.footprint.files.clone()));

        let (folders, found) = include_path(plan)?;
        let (mut names, mut unsure) = (Paths::new(), !found);
        for path in files.iter().map(Path::new) {
            names.extend(folders.iter().flat_map(|it| path.strip_prefix(it)).map(OsString::from));
        }
        let (mut own_folders, mut own_names) = (Paths::from([".".into()]), Paths::new());
        let quoted = Regex::new(r#"include\w*\W*?["<]([^">\n]+)[">]"#)?;
        for path in
            files.iter().map(Path::new).filter(|path| !is_the_systems(path) && !is_linked(path))
        {
            let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
            own_folders.insert(files::folder_of(path).into());
            own_names.extend(path.file_name().map(OsString::from));
            own_names.extend(quoted.captures_iter(&text).map(|found| found[1].into()));
            unsure |= text.contains(".incbin");
        }
        own_names.extend(
            own_names.clone().into_iter().map(|name| [name, ".gch".into()].join("".as_ref())),
        );
        own_folders.extend(folders.clone());

        let libraries = files.iter().map(Path::new).filter(|path| is_linked(path));
        let libraries =
            libraries.flat_map(|path| ["a", "so"].map(|kind| path.with_extension(kind)));
        let libraries = libraries.filter_map(|path| path.file_name().map(OsString::from)).collect();
        let opaque = [
            "@",
            "-B",
            "-specs",
            "-fplugin",
            "-fprofile-use",
            "-fmodule",
            "-M",
            "-Wp,",
            "--sysroot",
        ];
        unsure |= opaque.iter().any(|flag| plan.has_flag(flag));
        let searches = vec![
            (folders, names),
            (own_folders, own_names),
            (library_path(&plan.flags), libraries),
        ];
        Ok(Footprint { files, searches, variables: Vec::new(), unsure })
    }

    /// From rustc's rules for `make`, which also name the variables that the source asked for.
    pub fn of_modules(plan: &Plan, listed: &[u8]) -> Footprint {
        let first_rule = listed.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let text = String::from_utf8_lossy(listed);
        let variables =
            text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        Footprint {
            files: rule_words(first_rule).filter(|path| Path::new(path).is_file()).collect(),
            searches: Vec::new(),
            variables: variables.map(String::from).collect(),
            unsure: ["@", "-L", "-l", "--extern"].iter().any(|flag| plan.has_flag(flag))
                || plan
                    .flags
                    .iter()
                    .any(|flag| flag.contains("link-arg") && !flag.contains("-stack_size")),
        }
    }

    pub fn lists(&self, file: &Path) -> bool {
        let wanted = fs::canonicalize(file).ok();
        let own = self.files.iter().filter(|it| Path::new(it).file_name() == file.file_name());
        own.map(fs::canonicalize).any(|path| path.ok() == wanted)
    }

    fn paths(&self) -> BTreeSet<PathBuf> {
        let sought = self.searches.iter().flat_map(|(folders, names)| {
            folders
                .iter()
                .flat_map(move |folder| names.iter().map(move |it| Path::new(folder).join(it)))
        });
        // Most of these lie in a few folders that do not exist.
        let mut folders = HashMap::new();
        let sought = sought.filter(|path| {
            *folders.entry(files::folder_of(path).to_owned()).or_insert_with_key(|it| it.is_dir())
        });
        self.files.iter().map(PathBuf::from).chain(sought).collect()
    }

    /// Changes whenever the build would. `None` if something changed after `since`, a change time.
    pub fn stamp(&self, since: Option<(i64, i64)>) -> Option<String> {
        let mut parts =
            Vec::from_iter(self.variables.iter().map(|it| format!("{:?}", env::var_os(it))));
        for path in self.paths() {
            let Some(signature) = signature(&path) else { continue };
            if since.is_some() && !is_the_systems(&path) && change_time(&path) > since {
                return None;
            }
            parts.push(format!("{path:?} {signature}"));
        }
        Some(files::hash(parts))
    }
}

pub fn change_time(path: &Path) -> Option<(i64, i64)> {
    path.metadata().map(|file| (file.ctime(), file.ctime_nsec())).ok()
}

fn is_linked(path: &Path) -> bool {
    path.extension().is_some_and(|it| ["a", "o", "so"].iter().any(|kind| it == *kind))
        || path.to_string_lossy().contains(".so.")
}

/// The words of rules for `make`, with their escapes undone.
pub fn rule_words(rules: &[u8]) -> impl Iterator<Item = OsString> {
    let (mut words, mut bytes) = (vec![Vec::new()], rules.iter().copied().peekable());
    while let Some(byte) = bytes.next() {
        let escaped = bytes
            .next_if(|next| matches!((byte, next), (b'\\', b' ' | b'\t' | b'#') | (b'$', b'$')));
        match (escaped, words.last_mut()) {
            (None, _) if byte.is_ascii_whitespace() => words.push(Vec::new()),
            (_, Some(word)) => word.push(escaped.unwrap_or(byte)),
            (_, None) => {}
        }
    }
    words.into_iter().map(std::os::unix::ffi::OsStringExt::from_vec)
}

/// The folders that the compiler searches for headers, absent ones too, and whether it told.
fn include_path(plan: &Plan) -> Result<(Paths, bool)> {
    let flags = plan.flags.iter().filter(|flag| flag.starts_with('-') || !is_source(flag));
    let probe = ["-E", "-v", plan.language.build[0], "/dev/null"].map(OsString::from);
    let run =
        plan.tool.run(&Vec::from_iter(flags.map(OsString::from).chain(probe)), Place::Users)?;
    let (mut folders, mut listing, mut found) = (Paths::new(), false, false);
    for line in run.stderr.split(|&byte| byte == b'\n') {
        let absent = line.strip_prefix(b"ignoring nonexistent directory \"");
        listing = line.ends_with(b"search starts here:") || (listing && line.starts_with(b" "));
        found |= listing;
        let folder = absent
            .and_then(|it| it.strip_suffix(b"\""))
            .or(line.strip_prefix(b" ").filter(|_| listing));
        folders.extend(folder.map(|folder| OsStr::from_bytes(folder).into()));
    }
    Ok((folders, found))
}

fn is_source(word: &str) -> bool {
    crate::languages::of(Path::new(word)).is_some()
}

fn library_path(flags: &[String]) -> Paths {
    let words = Vec::from_iter(flags.iter().flat_map(|flag| flag.split(',')));
    let given =
        words.iter().enumerate().filter_map(|(index, word)| match word.strip_prefix("-L")? {
            "" => words.get(index + 1).copied(),
            folder => Some(folder),
        });
    let variable = env::var_os("LIBRARY_PATH").unwrap_or_default();
    given.map(OsString::from).chain(env::split_paths(&variable).map(OsString::from)).collect()
}
