//! The salary solver beside monotonic stacks, and beside the cost of the bytes alone.

use crate::forced;
use crate::rig::{Rig, heading};
use anyhow::Result;

const WORKLOADS: [(&str, [i64; 2]); 7] = [
    ("random", [100_000, 20]),
    ("chain", [100_000, 20]),
    ("untouched", [100_000, 20]),
    ("staircase", [100_000, 20]),
    ("distinct", [100_000, 20]),
    ("staircase", [1_000_000, 1]),
    ("staircase", [2000, 1000]),
];

pub fn run(rig: &Rig) -> Result<()> {
    let name = salary_core::THUWC.name;
    let (solver, floor) = (rig.binary(name), rig.peer("floor")?);
    let solvers =
        [vec![solver.clone()], vec![rig.peer("stacks")?], forced::command(name, "portable")];
    heading(&[
        "Shape",
        "n = q",
        "k",
        "Time",
        "Over stacks",
        "Portable over stacks",
        "Of the floor",
        "MiB, file",
        "MiB, pipe",
    ]);
    for (shape, sizes @ [rows, k]) in WORKLOADS {
        rig.write_salary(shape, sizes)?;
        let floor = [vec![floor.clone(), rig.agreed_answer(&solvers)?.len().to_string()]];
        let times = rig.race(&[&solvers[..], &floor].concat())?;
        let (ours, stacks, portable, floor) = (times[0], times[1], times[2], times[3]);
        let [file, pipe] = rig.peaks(&solver)?;
        println!(
            "| {shape} | {rows} | {k} | {:.0} ms | {:.1}x | {:.1}x | {:.1}x | {file:.0} | {pipe:.0} |",
            ours * 1e3,
            stacks / ours,
            stacks / portable,
            ours / floor
        );
    }
    Ok(())
}
