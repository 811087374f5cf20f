//! Every back end against the naive solver.

use fastio::Backend;
use generators::Settings;
use generators::salary::{SHAPES, generate};
use judge_base::dice::Dice;
use reference::{Instance, salary::Salary};
use salary_core::{Attempt, REORDERED, THUWC, surviving_attempts};

fn instance(dice: &mut Dice, [n, q, k]: [i64; 3]) -> Salary<false> {
    let salary = dice.any_scale(1_000_000_000);
    let settings = [("n", n), ("q", q), ("k", k), ("salary", salary)];
    let settings = Settings::from(settings.map(|(name, value)| (name.to_string(), value)));
    generate(SHAPES[dice.below(SHAPES.len())].name, dice.word(), &settings).unwrap()
}

fn check(thuwc: Salary<false>) {
    let (text, right) = (thuwc.render(), thuwc.solve());
    let Salary { employees, attempts, queries } = thuwc;
    let reordered = Salary::<true> { employees, attempts, queries }.render();
    for backend in Backend::available() {
        for (solver, text) in [(THUWC, &text), (REORDERED, &reordered)] {
            let mut output = Vec::new();
            (solver.solve)(text, backend, &mut output).unwrap();
            assert!(
                output == right,
                "{} on {backend:?}:\n{}",
                solver.name,
                String::from_utf8_lossy(text)
            );
        }
    }
}

#[test]
fn tiny_inputs() {
    let mut dice = Dice::new(1);
    for _ in 0..5000 {
        let sizes = [8, 4, 4].map(|most| dice.integer(1, most));
        check(instance(&mut dice, sizes));
    }
}

#[test]
fn sizes_around_blocks_lanes_and_batches() {
    let mut dice = Dice::new(2);
    for n in [15, 16, 17, 31, 32, 33, 255, 256, 257, 1025] {
        for k in [1, 2, 7, 8, 9, 16, 17, 20, 24, 25, 33, 70] {
            for q in [1, 15, 16, 17, 130] {
                check(instance(&mut dice, [n, q, k]));
            }
        }
    }
    for sizes in [[5000, 2100, 1], [5000, 700, 3], [3000, 300, 20], [40, 20, 2100]] {
        (0..8).for_each(|_| check(instance(&mut dice, sizes)));
    }
}

#[test]
fn inputs_that_are_read_on_several_threads() {
    let mut dice = Dice::new(5);
    for sizes in [[12_001, 20, 20], [20, 12_001, 20], [5, 220_001, 1]] {
        let day = instance(&mut dice, sizes);
        let text = day.render();
        let cut = &text[..text[..text.len() - 1].iter().rposition(|&it| it == b'\n').unwrap()];
        let error = (THUWC.solve)(cut, Backend::best(), &mut Vec::new()).unwrap_err().to_string();
        assert!(error.contains(&format!("salary 1 of query {}, found", sizes[1])), "{error}");
        check(day);
    }
}

#[test]
fn negative_and_64_bit_values() {
    let mut dice = Dice::new(3);
    let lowest =
        [i64::MIN, i64::from(i32::MIN), -5, i64::from(i32::MAX) - 5, i64::MAX - 1_000_000_000];
    for round in 0..1000 {
        let sizes = [100, 40, 30].map(|most| dice.any_scale(most));
        let mut shifted = instance(&mut dice, sizes);
        let plans = shifted.attempts.iter_mut().map(|it| &mut it.plan).chain(&mut shifted.queries);
        plans.flatten().for_each(|salary| *salary = lowest[round % lowest.len()] + (*salary - 1));
        check(shifted);
    }
}

#[test]
fn the_library_function() {
    let mut dice = Dice::new(4);
    for _ in 0..300 {
        let sizes = [200, 40, 30].map(|most| dice.any_scale(most));
        let day = instance(&mut dice, sizes);
        let attempts = day
            .attempts
            .iter()
            .map(|it| Attempt { employee: it.employee as usize - 1, plan: &it.plan });
        let attempts = Vec::from_iter(attempts);
        let queries = Vec::from_iter(day.queries.iter().map(Vec::as_slice));
        for (query, survivor) in
            surviving_attempts(&attempts, &queries).unwrap().into_iter().enumerate()
        {
            assert_eq!(survivor.map_or(queries[query], |it| attempts[it].plan), day.answer(query));
        }
    }
    assert!(surviving_attempts(&[Attempt { employee: 1, plan: &[1] }], &[]).is_err());
    assert!(surviving_attempts(&[], &[&[1], &[1, 2]]).is_err());
}
