use super::{Schedule, Stress};
use crate::contestant::{Contestant, Verdict};
use crate::jury::Jury;
use crate::problem::{Library, Problem, Recipe};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

fn embedded(id: &str) -> Problem {
    Library { root: None, root_was_given: false }.problem(id).unwrap()
}

#[test]
fn a_wrong_built_in_solver_is_caught_and_shrunk() {
    let problem = embedded("salary-thuwc");
    // Forgets every query after the second.
    let solve = |text: &[u8], backend, out: &mut dyn std::io::Write| {
        let mut right = Vec::new();
        (salary_core::THUWC.solve)(text, backend, &mut right)?;
        let mut rows = right.split_inclusive(|&byte| byte == b'\n').take(2);
        rows.try_for_each(|row| out.write_all(row)).map_err(fastio::Error::Output)
    };
    let stress = Stress {
        jury: &Jury::of(&problem).unwrap(),
        contestant: &Contestant::InProcess(fastio::Solver { solve, ..salary_core::THUWC }),
        trusts_solver: false,
        schedule: Schedule::of(&problem.manifest),
        seed: 1,
        jobs: 2,
        tally: Default::default(),
    };
    let (case, mut finding) = stress.search(Some(1000), None).unwrap().unwrap();
    let deadline = Instant::now() + Duration::from_secs(600);
    assert!(stress.shrink(&mut finding, Some(case), deadline).unwrap());
    assert_eq!(finding.outcome.verdict, Verdict::Wa);
    assert_eq!(finding.input, b"1 3 1\n1 1\n1\n1\n1\n");
}

#[test]
fn three_hundred_cases_reach_every_shape_and_limit() {
    let salary = [("k", 20), ("n", 3000), ("q", 3000), ("salary", 1_000_000_000)];
    let moments = [("N", 1000), ("K", 3000), ("T", 3000), ("tag", 1_000_000_000)];
    for (id, limits) in [("salary-thuwc", salary), ("best-moments", moments)] {
        let manifest = embedded(id).manifest;
        let schedule = Schedule::of(&manifest);
        for seed in 0..20 {
            let recipes: Vec<Recipe> = (0..300).map(|case| schedule.recipe(seed, case)).collect();
            let shapes = BTreeSet::from_iter(recipes.iter().map(|recipe| &recipe.shape));
            assert_eq!(shapes.len(), manifest.shapes().len());
            for (name, limit) in limits {
                assert_eq!(recipes[0].settings.get(limits[0].0), Some(&1), "it starts tiny");
                assert_eq!(recipes.iter().map(|recipe| recipe.settings[name]).max(), Some(limit));
            }
        }
    }
}
