use super::InProcess;
use judge_engine::search::{Budget, Coverage};
use judge_engine::stress::{Guessing, Schedule, Setup, Shrinking, StressTest, objectives};
use judge_formats::problem_folder::Library;
use judge_formats::{ProblemSource, Purpose};
use judge_model::{Problem, Recipe, Verdict};
use std::collections::BTreeSet;
use std::time::Duration;

fn embedded(id: &str) -> Problem {
    let library = Library { root: None, ..super::library(None).unwrap() };
    library.find(id).unwrap().problem(Purpose::Roles, &Default::default()).unwrap()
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
    let stress = StressTest {
        plain: Setup {
            problem: &problem,
            contestant: &InProcess(fastio::Solver { solve, ..salary_core::THUWC }),
        },
        shortcuts: Default::default(),
        trusts_solver: false,
        guessing: Guessing::Off,
        hints: Default::default(),
        builds: None,
        is_in_debug: false,
        seed: 1,
        jobs: 2,
    };
    let budget = Budget::new(Some(1000), None);
    let found = stress.search(budget, &objectives::any_failure, &mut Coverage::default());
    let reduction = stress.shrink(found.unwrap().unwrap(), Duration::from_secs(600)).unwrap();
    assert!(reduction.shrinking == Shrinking::Finished);
    assert_eq!(reduction.finding.outcome.verdict(), Verdict::Wa);
    assert_eq!(reduction.finding.case.input, b"1 3 1\n1 1\n1\n1\n1\n");
}

#[test]
fn three_hundred_cases_reach_every_shape_and_limit() {
    let salary = [("k", 20), ("n", 3000), ("q", 3000), ("salary", 1_000_000_000)];
    let moments = [("N", 1000), ("K", 3000), ("T", 3000), ("tag", 1_000_000_000)];
    for (id, limits) in [("salary-thuwc", salary), ("best-moments", moments)] {
        let problem = embedded(id);
        let schedule = Schedule::of(&problem);
        for seed in 0..20 {
            let recipes: Vec<Recipe> = (0..300).map(|case| schedule.recipe(seed, case)).collect();
            let shapes = BTreeSet::from_iter(recipes.iter().map(|recipe| &recipe.shape));
            assert_eq!(shapes.len(), problem.parameters.shapes.len());
            for (name, limit) in limits {
                assert_eq!(recipes[0].settings.get(limits[0].0), Some(&1), "it starts tiny");
                assert_eq!(recipes.iter().map(|recipe| recipe.settings[name]).max(), Some(limit));
            }
        }
    }
}

#[test]
fn large_cases_take_each_size_to_its_limit() {
    let problem = embedded("salary-thuwc");
    let schedule = Schedule::of(&problem);
    let recipes = Vec::from_iter((0..12).map(|case| schedule.large_recipes(1, case).remove(0)));
    let sizes =
        Vec::from_iter(recipes.iter().map(|it| ["n", "q", "k"].map(|name| it.settings[name])));
    assert_eq!((sizes[0][0], sizes[1][1], sizes[11]), (100_000, 100_000, [100_000, 100_000, 20]));
}
