//! `judge stress` beside the shell loop that people write, on the same programs.

use crate::rig::{Rig, SOURCES, heading, printed};
use anyhow::{Context, Result};
use std::process::Command;
use std::time::Instant;

const SECONDS: f64 = 10.0;
/// The variables hold commands. Each case has files of its own, because overwriting a file is slow
/// on ext4. It prints how many cases it ran.
const LOOP: &str = r#"set -e
for ((seed = 1; SECONDS < 5; seed++)); do
    eval "$GENERATOR $seed" > "$seed.in"
    eval "$NAIVE" < "$seed.in" > "$seed.ans"
    eval "$SOLUTION" < "$seed.in" > "$seed.out"
    cmp "$seed.ans" "$seed.out"
done
echo $((seed - 1))"#;

pub fn run(rig: &Rig) -> Result<()> {
    heading(&["Programs", "judge stress, cases a second", "Shell loop", "Ratio"]);
    let peer = |name: &str| format!("{SOURCES}/peers/{name}");
    let on_sources = |generator, solution| {
        ["-s", solution, "--naive", solution, "--generator", generator].map(String::from)
    };

    let (judge, stacks) = (rig.binary("judge"), rig.peer("stacks")?);
    let commands = [
        vec![&*judge, "gen", "salary-thuwc", "--seed"],
        vec![&judge, "solve", "salary-thuwc", "--naive"],
        vec![&stacks],
    ];
    compare(
        rig,
        "salary-thuwc and a Rust solution",
        &["salary-thuwc", "-s", &stacks].map(String::from),
        commands,
    )?;

    // A wrapper script such as pyenv's would slow only the loop.
    let python = printed(
        Command::new("python3").args(["-c", "import sys; sys.stdout.write(sys.executable)"]),
    )?
    .0;
    let (python, generator, solution) =
        (String::from_utf8(python)?, peer("sum_gen.py"), peer("sum.py"));
    let commands = [&generator, &solution, &solution].map(|script| vec![&*python, script]);
    compare(rig, "three in Python", &on_sources(&generator, &solution), commands)?;

    let sources = [peer("sum_gen.cpp"), peer("sum.cpp")];
    let built =
        ["generator", "solution"].map(|name| rig.folder.path().join(name).display().to_string());
    for (source, built) in sources.iter().zip(&built) {
        printed(Command::new("g++").args(["-O2", source, "-o", built]))?;
    }
    let commands = [0, 1, 1].map(|it| vec![&*built[it]]);
    compare(rig, "three in C++", &on_sources(&sources[0], &sources[1]), commands.clone())?;
    let on_spec = ["-s", &sources[1], "--naive", &sources[1], "--spec", &peer("sum.spec")];
    compare(rig, "a spec and two in C++", &on_spec.map(String::from), commands)
}

fn compare(rig: &Rig, name: &str, arguments: &[String], commands: [Vec<&str>; 3]) -> Result<()> {
    let (folder, mut shell) = (tempfile::tempdir_in(rig.folder.path())?, Command::new("bash"));
    for (variable, words) in ["GENERATOR", "NAIVE", "SOLUTION"].iter().zip(commands) {
        shell.env(variable, shlex::try_join(words)?);
    }
    let start = Instant::now();
    let cases = String::from_utf8(printed(shell.args(["-c", LOOP]).current_dir(folder.path()))?.0)?;
    let looped = cases.trim().parse::<f64>()? / start.elapsed().as_secs_f64();

    let mut stress = Command::new(rig.binary("judge"));
    stress.arg("stress").args(arguments).args(["--json", "--seconds", &SECONDS.to_string()]);
    let report: serde_json::Value = serde_json::from_slice(&printed(&mut stress)?.0)?;
    let field = |name: &str| report[name].as_f64().context("the report lacks a field");
    let stressed = field("cases")? / field("seconds")?;
    println!("| {name} | {stressed:.0} | {looped:.0} | {:.1}x |", stressed / looped);
    Ok(())
}
