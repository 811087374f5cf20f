//! Looks for cliffs: tables on which the matcher's choice loses to a forced strategy, or to plain
//! loops. A rival is stopped once it has plainly lost.

use crate::forced::{self, STRATEGIES};
use crate::rig::{Rig, Words, heading};
use anyhow::{Result, ensure};
use best_moments::tuning::Strategy;

const ATTRIBUTES: [i64; 6] = [1, 3, 8, 20, 100, 1000];
const TAGS: [(&str, i64); 9] = [
    ("clustered", 4),
    ("clustered", 30),
    ("uniform", 1),
    ("uniform", 2),
    ("uniform", 30),
    ("uniform", 1000),
    ("uniform", 1_000_000),
    ("skewed", 1000),
    ("mixed", 1_000_000),
];
const CELLS: i64 = 3_000_000;
/// A rival that wins by this much is raced again, against noise.
const SUSPECT: f64 = 1.25;
const ROWS_SHOWN: usize = 3;
/// The strategies that serve only special tables.
const SHORTCUTS: [Strategy; 5] = [
    Strategy::Tables,
    Strategy::Projections,
    Strategy::Slices,
    Strategy::Balls,
    Strategy::Prefixes,
];

pub fn run(rig: &Rig) -> Result<()> {
    let name = best_moments::SOLVER.name;
    let chosen = forced::command(name, "chosen");
    let forced = STRATEGIES.map(|strategy| forced::command(name, &format!("{strategy:?}")));
    let loops = [vec![rig.peer("loops")?]];
    let mut tables = [
        ("best forced strategy", &forced[..], SUSPECT, Vec::new()),
        ("plain loops", &loops[..], 0.8, Vec::new()),
    ];
    for attributes in ATTRIBUTES {
        let many = (CELLS / attributes).min(1_000_000);
        let even = (many / 2).min(100_000);
        for (shape, tags) in TAGS {
            for (users, moments) in [
                (1, many),
                (many, 1),
                (24, many),
                (many, 24),
                (500, many),
                (many, 500),
                (even, even),
            ] {
                rig.write_moments(shape, [attributes, tags, users, moments])?;
                let (seconds, answer) = rig.run(&chosen)?;
                for (_, rivals, suspect, rows) in &mut tables {
                    let (ratio, rival) =
                        worst_ratio(rig, (&chosen, seconds, &answer), rivals, *suspect)?;
                    rows.push((
                        ratio,
                        format!("{shape} | {attributes} | {tags} | {users} | {moments} | {rival}"),
                    ));
                }
            }
        }
    }
    for (rival, _, _, rows) in &mut tables {
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        heading(&[
            &format!("Worst of {}: time over the {rival}", rows.len()),
            "Shape",
            "N",
            "M",
            "K",
            "T",
            "Rival",
        ]);
        rows.iter().take(ROWS_SHOWN).for_each(|(ratio, row)| println!("| {ratio:.2}x | {row} |"));
    }
    Ok(())
}

/// For each shortcut, the table of the sweep's on which the matcher would lose most without it.
pub fn run_without_each(rig: &Rig) -> Result<()> {
    let name = best_moments::SOLVER.name;
    let (chosen, mut best) =
        (forced::command(name, "chosen"), SHORTCUTS.map(|_| (0.0, String::new())));
    for (attributes, (shape, tags)) in
        ATTRIBUTES.into_iter().flat_map(|it| TAGS.map(|tags| (it, tags)))
    {
        let rows = (CELLS / attributes / 2).min(100_000);
        rig.write_moments(shape, [attributes, tags, rows, rows])?;
        for (strategy, best) in SHORTCUTS.iter().zip(&mut best) {
            let pair = [forced::command(name, &format!("no-{strategy:?}")), chosen.clone()];
            if rig.run(&pair[0])?.0 / rig.run(&pair[1])?.0 > SUSPECT.max(best.0) {
                let times = rig.race(&pair)?;
                if times[0] / times[1] > best.0 {
                    *best =
                        (times[0] / times[1], format!("{shape} | {attributes} | {tags} | {rows}"));
                }
            }
        }
    }
    heading(&["Shortcut", "Time without it, at most", "Shape", "N", "M", "K = T"]);
    SHORTCUTS
        .iter()
        .zip(best)
        .for_each(|(strategy, (ratio, row))| println!("| {strategy:?} | {ratio:.1}x | {row} |"));
    Ok(())
}

/// The chosen strategy's time over the fastest rival's, and that rival; 0 if all were stopped.
fn worst_ratio<'a>(
    rig: &Rig,
    (chosen, seconds, answer): (&Words, f64, &[u8]),
    rivals: &'a [Words],
    suspect: f64,
) -> Result<(f64, &'a str)> {
    let mut fastest = (f64::INFINITY, &rivals[0]);
    for rival in rivals {
        if let Some((time, output)) =
            rig.run_within(rival, fastest.0.min(seconds / suspect * 1.3))?
        {
            ensure!(output == answer, "{rival:?} disagrees");
            fastest = if time < fastest.0 { (time, rival) } else { fastest };
        }
    }
    let (mut ratio, rival) = (seconds / fastest.0, fastest.1);
    if ratio > suspect {
        let times = rig.race(&[chosen.clone(), rival.clone()])?;
        ratio = times[0] / times[1];
    }
    Ok((ratio, rival[rival.len() - 1].rsplit('/').next().unwrap_or_default()))
}
