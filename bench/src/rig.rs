//! Builds peers, writes inputs, and measures processes.

use anyhow::{Context, Result, ensure};
use generators::Settings;
use reference::Instance;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;
use wait4::Wait4;

pub const PEAK_ARGUMENT: &str = "--peak";
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");
const ROUNDS: usize = 9;

/// A program and its arguments.
pub type Words = Vec<String>;

pub struct Rig {
    seed: u64,
    /// Where Cargo put the binaries.
    binaries: PathBuf,
    pub folder: tempfile::TempDir,
}

pub fn command(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// What a command printed on stdout and on stderr.
pub fn printed(command: &mut Command) -> Result<(Vec<u8>, String)> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{command:?} failed: {stderr}");
    Ok((output.stdout, stderr))
}

impl Rig {
    pub fn new(seed: u64) -> Result<Rig> {
        let binaries = std::env::current_exe()?.with_file_name("");
        Ok(Rig { seed, folder: tempfile::tempdir_in(&binaries)?, binaries })
    }

    pub fn binary(&self, name: &str) -> String {
        self.binaries.join(name).display().to_string()
    }

    /// Peers are built for this very processor; the solvers are not.
    pub fn peer(&self, name: &str) -> Result<String> {
        let program = self.folder.path().join(name);
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "-Copt-level=3", "-Ctarget-cpu=native", "-o"]).arg(&program);
        printed(rustc.arg(Path::new(SOURCES).join(format!("peers/{name}.rs"))))?;
        Ok(program.display().to_string())
    }

    pub fn input(&self) -> PathBuf {
        self.folder.path().join("input")
    }

    pub fn write_salary(&self, shape: &str, [rows, k]: [i64; 2]) -> Result<()> {
        let settings = settings(&[("n", rows), ("q", rows), ("k", k), ("salary", 1_000_000_000)]);
        let instance = generators::salary::generate::<false>(shape, self.seed, &settings)?;
        self.write(instance.render())
    }

    pub fn write_moments(&self, shape: &str, [n, m, k, t]: [i64; 4]) -> Result<()> {
        let sizes = [("N", n), ("M", m), ("K", k), ("T", t), ("tag", m), ("cells", i64::MAX)];
        self.write(generators::moments::generate(shape, self.seed, &settings(&sizes))?.render())
    }

    fn write(&self, text: Vec<u8>) -> Result<()> {
        fs::write(self.input(), text)?;
        // Or the kernel would write it out during the measurements.
        Ok(File::open(self.input())?.sync_all()?)
    }

    /// Wall-clock seconds and output, from file to file; `None` if it outlasts `patience` seconds.
    pub fn run_within(&self, words: &[String], patience: f64) -> Result<Option<(f64, Vec<u8>)>> {
        let (mut out, mut command) = (tempfile::tempfile_in(self.folder.path())?, command(words));
        command.stdin(File::open(self.input())?).stdout(out.try_clone()?).stderr(Stdio::null());
        let start = Instant::now();
        let mut child = command.spawn().with_context(|| format!("cannot start {}", words[0]))?;
        let Some(status) = child.wait_timeout(Duration::from_secs_f64(patience))? else {
            child.kill()?;
            return Ok(child.wait().map(|_| None)?);
        };
        let (seconds, mut output) = (start.elapsed().as_secs_f64(), Vec::new());
        ensure!(status.success(), "{words:?} failed");
        out.rewind()?;
        out.read_to_end(&mut output)?;
        Ok(Some((seconds, output)))
    }

    pub fn run(&self, words: &[String]) -> Result<(f64, Vec<u8>)> {
        self.run_within(words, 3600.0)?.context("it took an hour")
    }

    /// Median seconds of each. They take turns, so that noise falls on all alike.
    pub fn race(&self, runners: &[Words]) -> Result<Vec<f64>> {
        let mut times = vec![Vec::new(); runners.len()];
        for _ in 0..ROUNDS {
            for (times, words) in times.iter_mut().zip(runners) {
                times.push(self.run(words)?.0);
            }
        }
        times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        Ok(times.iter().map(|times| times[ROUNDS / 2]).collect())
    }

    /// The output that all of `runners` give.
    pub fn agreed_answer(&self, runners: &[Words]) -> Result<Vec<u8>> {
        let answer = self.run(&runners[0])?.1;
        for words in &runners[1..] {
            ensure!(self.run(words)?.1 == answer, "{words:?} and {:?} disagree", runners[0]);
        }
        Ok(answer)
    }

    /// Peak resident MiB, from a file and from a pipe.
    pub fn peaks(&self, program: &str) -> Result<[f64; 2]> {
        let peak = |stdin: Stdio| -> Result<f64> {
            let mut measurer = Command::new("/proc/self/exe");
            let (stdout, _) = printed(measurer.args([PEAK_ARGUMENT, program]).stdin(stdin))?;
            Ok(String::from_utf8(stdout)?.trim().parse()?)
        };
        let mut cat = Command::new("cat").arg(self.input()).stdout(Stdio::piped()).spawn()?;
        let piped = peak(cat.stdout.take().context("cat has no output")?.into());
        cat.wait()?;
        Ok([peak(File::open(self.input())?.into())?, piped?])
    }
}

/// A child's peak starts from its parent's, so a fresh copy of this program is the parent.
pub fn report_peak() -> Result<ExitCode> {
    let words = Words::from_iter(std::env::args().skip(2));
    let ended = command(&words).stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.success(), "{words:?} failed");
    println!("{}", ended.rusage.maxrss as f64 / f64::from(1 << 20));
    Ok(ExitCode::SUCCESS)
}

fn settings(pairs: &[(&str, i64)]) -> Settings {
    pairs.iter().map(|&(name, value)| (name.to_string(), value)).collect()
}

/// Starts a Markdown table.
pub fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
