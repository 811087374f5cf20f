//! Time and memory at a million rows, over those at a tenth of that.

use crate::rig::{Rig, heading};
use anyhow::Result;

pub fn run(rig: &Rig) -> Result<()> {
    heading(&["From 10^5 to 10^6 rows", "Time", "Memory"]);
    for shape in ["random", "staircase", "distinct"] {
        let label = format!("salary, {shape}, k = 20");
        compare(rig, salary_core::THUWC.name, &label, &|rows| rig.write_salary(shape, [rows, 20]))?;
    }
    let write = |rows| rig.write_moments("uniform", [6, 30, rows, rows]);
    compare(rig, best_moments::SOLVER.name, "moments, uniform, N = 6, M = 30", &write)
}

fn compare(rig: &Rig, name: &str, label: &str, write: &dyn Fn(i64) -> Result<()>) -> Result<()> {
    let (solver, small) = (rig.binary(name), rig.folder.path().join("small"));
    write(100_000)?;
    let small_peak = rig.peaks(&solver)?[0];
    std::fs::rename(rig.input(), &small)?;
    write(1_000_000)?;
    let times =
        rig.race(&[vec![solver.clone(), small.display().to_string()], vec![solver.clone()]])?;
    println!(
        "| {label} | {:.1}x | {:.1}x |",
        times[1] / times[0],
        rig.peaks(&solver)?[0] / small_peak
    );
    Ok(())
}
