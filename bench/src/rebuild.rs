//! From saving a C++ solution to its verdict on the samples, beside a plain build of it.

use crate::rig::{Rig, SOURCES, heading, printed};
use anyhow::Result;
use std::fs;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 7;

pub fn run(rig: &Rig) -> Result<()> {
    let folder = tempfile::tempdir_in(rig.folder.path())?;
    for (name, text) in
        [("1.in", "2\n3 4\n"), ("1.ans", "7\n"), ("2.in", "1\n5\n"), ("2.ans", "5\n")]
    {
        fs::write(folder.path().join(name), text)?;
    }
    let source = fs::read_to_string(format!("{SOURCES}/peers/sum.cpp"))?;
    let commands = [
        vec![rig.binary("judge"), "test".into(), "a.cpp".into()],
        ["g++", "-O2", "a.cpp"].map(String::from).into(),
    ];
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..=ROUNDS {
        fs::write(folder.path().join("a.cpp"), format!("{source}// {round}\n"))?;
        for (times, words) in times.iter_mut().zip(&commands) {
            let (start, mut command) = (Instant::now(), Command::new(&words[0]));
            printed(
                command
                    .args(&words[1..])
                    .current_dir(folder.path())
                    .env("JUDGE_CACHE", folder.path().join("cache")),
            )?;
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let first = times[0][0];
    let [judged, plain] = times.map(|mut times| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + ROUNDS / 2]
    });
    heading(&["judge test, after a save", "g++ -O2 alone", "Share", "With an empty cache"]);
    println!("| {judged:.2} s | {plain:.2} s | {:.2} | {first:.1} s |", judged / plain);
    Ok(())
}
