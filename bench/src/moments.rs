//! The matcher beside plain loops, a vector scan, two textbook indexes and FAISS.

use crate::forced;
use crate::rig::{Rig, SOURCES, heading, printed};
use anyhow::{Result, ensure};
use std::fs::File;
use std::process::Command;

/// The shape; N, M, and K = T; and the index that suits it, if one does.
const WORKLOADS: [(&str, [i64; 3], Option<&str>); 7] = [
    ("uniform", [32, 8, 40_000], None),
    ("uniform", [128, 2, 40_000], None),
    ("clustered", [64, 4, 40_000], Some("multi")),
    ("skewed", [16, 200, 40_000], Some("inverted")),
    ("uniform", [20, 10_000, 100_000], Some("inverted")),
    ("uniform", [6, 30, 100_000], Some("multi")),
    // Multi-index hashing would take most of a minute for each round.
    ("uniform", [6, 30, 1_000_000], None),
];
/// The plain loops answer this many users, and their time is scaled up.
const SAMPLE: i64 = 400;
/// FAISS is left out where its codes are longer than this, or the rows more.
const FAISS_MOST: (i64, i64) = (512, 100_000);

pub fn run(rig: &Rig) -> Result<()> {
    let name = best_moments::SOLVER.name;
    let (solver, loops, indexes) = (rig.binary(name), rig.peer("loops")?, rig.peer("indexes")?);
    let solvers =
        [forced::command(name, "avx2"), vec![solver.clone()], forced::command(name, "portable")];
    let scan = fastio::Backend::best().has_avx2().then(|| rig.peer("scan")).transpose()?;
    let python =
        install_faiss(rig).inspect_err(|cause| eprintln!("FAISS is left out: {cause}")).ok();
    heading(&[
        "Shape",
        "N",
        "M",
        "K = T",
        "AVX2",
        "Best back end",
        "Portable",
        "Over loops",
        "Over FAISS",
        "Over the scan",
        "Over the index",
        "MiB, file",
        "MiB, pipe",
    ]);
    for (shape, [attributes, tags, rows], index) in WORKLOADS {
        let mut rivals = solvers.to_vec();
        rivals.extend(index.map(|index| vec![indexes.clone(), index.to_string()]));
        let is_scanned = scan.is_some() && tags < 256 && rows <= FAISS_MOST.1;
        rivals.extend(scan.iter().filter(|_| is_scanned).map(|scan| vec![scan.clone()]));
        rig.write_moments(shape, [attributes, tags, rows, rows])?;
        let (answer, stride) = (String::from_utf8(rig.agreed_answer(&rivals)?)?, rows / SAMPLE);
        let (sampled, sample) = rig.run(&[loops.clone(), stride.to_string()])?;
        let sample = String::from_utf8(sample)?;
        let agreed =
            answer.split_whitespace().step_by(stride as usize).eq(sample.split_whitespace());
        ensure!(agreed, "the plain loops disagree");
        let reading = rig.run(&[loops.clone(), rows.to_string()])?.0;
        let times = rig.race(&rivals)?;
        let over_index = index
            .map(|index| format!("{:.1}x {index}", times[solvers.len()] / times[0]))
            .unwrap_or_default();

        let over_scan = if is_scanned {
            format!("{:.1}x", times[times.len() - 1] / times[0])
        } else {
            String::new()
        };
        let mut over_faiss = String::new();
        if let Some(python) =
            python.as_ref().filter(|_| attributes * tags <= FAISS_MOST.0 && rows <= FAISS_MOST.1)
        {
            let mut faiss = Command::new(python);
            faiss.arg(format!("{SOURCES}/peers/faiss_search.py")).stdin(File::open(rig.input())?);
            let (output, seconds) = printed(&mut faiss)?;
            ensure!(output == answer.as_bytes(), "FAISS disagrees");
            let seconds: f64 = seconds.lines().last().unwrap_or_default().parse()?;
            over_faiss = format!("{:.1}x", seconds / times[0]);
        }
        let over_loops = (reading + (sampled - reading) * stride as f64) / times[0];
        let times: String = times[..solvers.len()]
            .iter()
            .map(|seconds| format!(" {:.0} ms |", seconds * 1e3))
            .collect();
        let [file, pipe] = rig.peaks(&solver)?;
        println!(
            "| {shape} | {attributes} | {tags} | {rows} |{times} {over_loops:.0}x | {over_faiss} | {over_scan} | {over_index} | {file:.0} | {pipe:.0} |"
        );
    }
    Ok(())
}

/// Returns a Python that has it, kept beside the binaries.
fn install_faiss(rig: &Rig) -> Result<String> {
    let python = rig.binary("faiss/bin/python");
    if printed(Command::new(&python).args(["-c", "import faiss"])).is_err() {
        printed(Command::new("python3").args(["-m", "venv", &rig.binary("faiss")]))?;
        printed(Command::new(&python).args(["-m", "pip", "install", "faiss-cpu", "numpy"]))?;
    }
    Ok(python)
}
