//! An empty folder to run the judge in.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
pub const ROGUE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/rogue.rs");

pub struct Folder {
    home: TempDir,
    pub temporary: TempDir,
    /// Shared between tests unless changed, so that each program is built once.
    pub cache: PathBuf,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Folder {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        Folder { home: TempDir::new().unwrap(), temporary: TempDir::new().unwrap(), cache }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder::new();
        folder.write_all(files);
        folder
    }

    /// One that starts with `#!` becomes a script.
    pub fn write_all(&self, files: &[(&str, &str)]) {
        for (name, content) in files {
            self.write(name, "");
            match content.strip_prefix("#!") {
                Some(body) => self.script(name, body),
                None => self.write(name, content),
            }
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    /// From the repository.
    pub fn copy(&self, source: &str, name: &str) {
        self.write(name, fs::read(Path::new(REPOSITORY).join(source)).unwrap());
    }

    /// Written by another process: a child forked here meanwhile would keep the file busy.
    pub fn script(&self, name: &str, body: &str) {
        self.write("draft", format!("#!/bin/sh\n{body}\n"));
        assert!(
            Command::new("cp")
                .arg(self.path("draft"))
                .arg(self.path(name))
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// `tests/NAME.in` and `tests/NAME.ans`.
    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(&format!("tests/{name}.in"), input);
        self.write(&format!("tests/{name}.ans"), answer);
    }

    /// Splits `line` as a shell would. `ROGUE` stands for that program's path.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(JUDGE);
        command.args(words.iter().map(|word| if word == "ROGUE" { ROGUE } else { word }));
        self.isolate(&mut command);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Nothing that the user has set may change a result.
    fn isolate(&self, command: &mut Command) {
        // What the compilers need to find themselves.
        let is_needed = |name: &str| {
            ["PATH", "HOME", "LD_LIBRARY_PATH", "JAVA_HOME", "GOROOT"].contains(&name)
                || ["RUSTUP_", "CARGO_HOME", "PYENV_", "NIX_"]
                    .iter()
                    .any(|start| name.starts_with(start))
        };
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_needed)));
        command.current_dir(self.home.path()).env("JUDGE_CACHE", &self.cache);
        command.env("TMPDIR", self.temporary.path());
    }

    pub fn judge(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn judge_with(&self, variables: &[(&str, &str)], line: &str) -> Ran {
        self.command(line).envs(variables.iter().copied()).output().unwrap().into()
    }

    /// Runs a line in bash, with `judge` on the path.
    pub fn paste(&self, line: &str) -> Ran {
        let path = format!(
            "{}:{}",
            Path::new(JUDGE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut bash = Command::new("bash");
        self.isolate(&mut bash);
        bash.args(["-c", line]).env("PATH", path).output().unwrap().into()
    }

    /// Each line with its exit code and all that it printed.
    pub fn transcript(&self, lines: &[&str]) -> String {
        let entry = |line: &&str| {
            let Ran { code, stdout, stderr } = self.judge(line);
            format!("$ judge {line}\n{stdout}{stderr}[exit {code}]\n\n")
        };
        lines.iter().map(entry).collect()
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Ran {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Ran {
    /// Asserts the exit code, and that either stream has `text`.
    #[track_caller]
    pub fn expect(self, code: i32, text: &str) -> Ran {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert!(self.code == code && printed.contains(text), "exit {}:\n{printed}", self.code);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    /// One field of every test in a JSON report, parted by spaces.
    pub fn column(&self, field: &str) -> String {
        let json = self.json();
        let cells =
            json["tests"].as_array().unwrap().iter().map(|test| test[field].as_str().unwrap());
        Vec::from_iter(cells).join(" ")
    }
}

/// Whether to skip a test for want of `tools`. CI skips only Kotlin, which it cannot always get.
pub fn lacks(tools: &[&str]) -> bool {
    let missing = tools.iter().any(|tool| which::which(tool).is_err());
    assert!(
        !missing || tools == ["kotlinc"] || std::env::var_os("CI").is_none(),
        "this test needs {tools:?}"
    );
    missing
}

/// Snapshots `text` with measurements and the version blanked.
#[macro_export]
macro_rules! snapshot {
    ($text:expr) => {
        insta::with_settings!({ omit_expression => true, filters => vec![
            (r" +\d+\.\d{3} s +\d+\.\d MiB", "  [time] [memory]"),
            (r"in \d+\.\d s", "in [time]"),
            (r"Debug: .*", "Debug: [command]"),
(r"Slowest: .*", "Slowest: [time]"),
(r"\b\d\.\d\d s\b", "[time]"),
            (r"judge \d+\.\d+\.\d+", "judge [version]"),
        ]}, { insta::assert_snapshot!($text) })
    };
}

/// Polls for at most a minute.
pub fn wait_until(mut done: impl FnMut() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..6000).any(|_| done() || (pause(), false).1), "waited in vain");
}

pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}
