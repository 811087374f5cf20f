//! `judge stress` beside the shell loop that people write. The loop gets the easier job: its cases
//! all stay tiny, and its generator and reference are native programs too.

use crate::rig::{Rig, heading, printed};
use anyhow::{Context, Result};
use std::process::Command;
use std::time::Instant;

const LOOP_CASES: u32 = 1000;
/// Each case has files of its own, because overwriting a file is slow on ext4.
const LOOP: &str = r#"set -e
for seed in $(seq "$3"); do
    "$1" gen salary-thuwc --seed "$seed" > "$seed.in"
    "$1" solve salary-thuwc --naive < "$seed.in" > "$seed.ans"
    "$2" < "$seed.in" > "$seed.out"
    cmp "$seed.ans" "$seed.out"
done"#;

pub fn run(rig: &Rig) -> Result<()> {
    let (judge, solution) = (rig.binary("judge"), rig.peer("stacks")?);
    let mut shell = Command::new("bash");
    shell.args(["-c", LOOP, "loop", &judge, &solution, &LOOP_CASES.to_string()]);
    let start = Instant::now();
    printed(shell.current_dir(rig.folder.path()))?;
    let looped = f64::from(LOOP_CASES) / start.elapsed().as_secs_f64();

    let mut stress = Command::new(&judge);
    let (report, _) = printed(stress.args(["stress", "salary-thuwc", "--json", "-s", &solution]))?;
    let report: serde_json::Value = serde_json::from_slice(&report)?;
    let field = |name: &str| report[name].as_f64().context("the report lacks a field");
    let stressed = field("cases")? / field("seconds")?;
    heading(&["judge stress, cases a second", "Shell loop", "Ratio"]);
    println!("| {stressed:.0} | {looped:.0} | {:.1}x |", stressed / looped);
    Ok(())
}
