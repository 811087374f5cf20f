//! Drawing and validating by a spec, beside testlib programs for the same input; and guessing one.

use crate::rig::{Rig, SOURCES, Words, heading, printed};
use anyhow::{Context, Result};
use std::fs;
use std::process::Command;

const SIZE: usize = 200_000;
const KINDS: [(&str, &str, &str); 2] = [
    ("tree", "-DTREE", "n; repeat n - 1 { u v }; tree(n, u, v)"),
    ("array", "-UTREE", "n; a[n]; 1 <= a <= 1e9"),
];

fn words(parts: &[&str]) -> Words {
    parts.iter().map(|part| part.to_string()).collect()
}

fn scratch(rig: &Rig, name: &str) -> String {
    rig.folder.path().join(name).display().to_string()
}

fn with_testlib(rig: &Rig, name: &str, flag: &str) -> Result<String> {
    let (source, program) = (format!("{SOURCES}/peers/testlib/{name}.cpp"), scratch(rig, name));
    printed(Command::new("g++").args(["-O2", "-std=gnu++20", flag, &source, "-o", &program]))
        .context("this part needs the folder of testlib.h in CPATH")?;
    Ok(program)
}

pub fn run(rig: &Rig) -> Result<()> {
    let (judge, generator) = (rig.binary("judge"), with_testlib(rig, "gen", "-UTREE")?);
    heading(&["Of 200,000", "With a spec", "Share of testlib's time", "At ten times the size"]);
    fs::write(rig.input(), "")?;
    for (kind, flag, text) in KINDS {
        let [spec, large_spec, large] = ["a.spec", "b.spec", "b.in"].map(|it| scratch(rig, it));
        fs::write(&spec, format!("{text}; 1 <= n <= {SIZE}"))?;
        fs::write(&large_spec, format!("{text}; 1 <= n <= {}", 10 * SIZE))?;
        let drawing = [
            words(&[&judge, "gen", &spec, "--max"]),
            words(&[&generator, kind, &SIZE.to_string()]),
            words(&[&judge, "gen", &large_spec, "--max"]),
        ];
        fs::write(rig.input(), rig.run(&drawing[0])?.1)?;
        fs::write(&large, rig.run(&drawing[2])?.1)?;
        let validating = [
            words(&[&judge, "validate", &spec]),
            words(&[&with_testlib(rig, "valid", flag)?]),
            words(&[&judge, "validate", &large_spec, &large]),
        ];
        for (work, runners) in [("drawing", drawing), ("validating", validating)] {
            let times = rig.race(&runners)?;
            let [share, growth] = [times[0] / times[1], times[2] / times[0]];
            println!("| {kind}, {work} | {:.1} ms | {share:.2} | {growth:.1}x |", 1e3 * times[0]);
        }
    }
    guessing(rig)
}

fn guessing(rig: &Rig) -> Result<()> {
    heading(&["Guessing from", "Time"]);
    let (judge, spec) = (rig.binary("judge"), scratch(rig, "a.spec"));
    let rules = format!("1 <= n <= {SIZE}; 1 <= a <= 1e9; tree(n, u, v)");
    fs::write(&spec, format!("n; a[n]; repeat n - 1 {{ u v }}; {rules}"))?;
    for (large_tests, name) in [(0, "samples"), (21, "tests")] {
        let (folder, mut bytes) = (rig.folder.path().join(name), 0);
        fs::create_dir(&folder)?;
        for seed in 0..3 + large_tests {
            let shape = if seed < 3 { "small" } else { "max" };
            let drawing = [&judge, "gen", &spec, "--shape", shape, "--seed", &seed.to_string()];
            let input = rig.run(&words(&drawing))?.1;
            bytes += input.len();
            fs::write(folder.join(format!("{seed}.in")), input)?;
            fs::write(folder.join(format!("{seed}.ans")), "")?;
        }
        let time = rig.race(&[words(&[&judge, "spec", &scratch(rig, name)])])?[0];
        println!("| {} {name}, {bytes} bytes | {time:.3} s |", 3 + large_tests);
    }
    Ok(())
}
