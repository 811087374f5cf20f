//! Every shape is valid at any size, does what it says, and never changes.

use generators::{Settings, moments, salary};
use judge_base::dice::Dice;
use reference::{Instance, Layout, Ranges};
use std::collections::BTreeSet;

fn settings<const N: usize>(pairs: [(&str, i64); N]) -> Settings {
    Settings::from(pairs.map(|(name, value)| (name.to_string(), value)))
}

fn day(
    shape: &str,
    seed: u64,
    [n, q, k, top]: [i64; 4],
) -> (reference::salary::Salary<false>, Settings) {
    let settings = settings([("n", n), ("q", q), ("k", k), ("salary", top)]);
    (salary::generate(shape, seed, &settings).unwrap(), settings)
}

fn tables(
    shape: &str,
    seed: u64,
    [n, m, k, t, top]: [i64; 5],
) -> (reference::moments::Moments, Settings) {
    let settings =
        settings([("N", n), ("M", m), ("K", k), ("T", t), ("tag", top), ("cells", 4_000_000)]);
    (moments::generate(shape, seed, &settings).unwrap(), settings)
}

fn assert_valid<I: Instance>((instance, settings): (I, Settings), shape: &str) {
    let exact = |name: &str| name.len() == 1;
    let limit = |(name, &value): (&String, &i64)| {
        (name.clone(), if exact(name) { value } else { 1 }..=value)
    };
    let limits: Ranges = settings.iter().map(limit).collect();
    match I::read(&instance.render(), Layout::Exact, &limits) {
        Ok((read, _)) => assert!(read == instance, "{shape} {settings:?}"),
        Err(error) => panic!("{shape} {settings:?}: {error}"),
    }
}

#[test]
fn every_shape_is_valid_at_any_size() {
    let mut dice = Dice::new(1);
    for seed in 0..600 {
        let top = if seed % 2 == 0 { 8 } else { 1_000_000_000 };
        for salary in salary::SHAPES {
            let sizes = [60, 20, 20, top].map(|most| dice.any_scale(most));
            assert_valid(day(salary.name, seed, sizes), salary.name);
        }
        for moments in moments::SHAPES {
            let sizes = [20, top, 20, 60, top].map(|most| dice.any_scale(most));
            assert_valid(tables(moments.name, seed, sizes), moments.name);
        }
    }
}

#[test]
fn shapes_do_what_they_say() {
    let big = |shape| day(shape, 1, [2000, 2000, 6, 1_000_000_000]).0;
    let answers = |shape| {
        let day = big(shape);
        BTreeSet::from_iter((0..2000).map(|query| day.answer(query))).len()
    };
    assert!((800..920).contains(&answers("distinct")));
    assert!(answers("jumps") > 150);
    let untouched = big("untouched");
    assert!((0..2000).all(|query| untouched.answer(query) == untouched.queries[query]));

    let apart = tables("no-match", 1, [5, 9, 50, 50, 100]).0;
    let shares =
        |user: &Vec<i64>| apart.moments.iter().any(|it| it.iter().zip(user).any(|(a, b)| a == b));
    assert!(!apart.users.iter().any(shares));
    let exact = tables("exact", 1, [5, 9, 50, 50, 100]).0;
    assert!(exact.users.iter().all(|user| exact.moments.contains(user)));
}

/// People keep seeds. If this fails, undo the change: do not accept the new snapshot.
#[test]
fn a_seed_keeps_its_bytes() {
    let mut all = String::new();
    let mut add = |name: String, text: Vec<u8>| {
        all += &format!("# {name}\n{}", String::from_utf8(text).unwrap())
    };
    for shape in salary::SHAPES {
        add(
            format!("salary {}", shape.name),
            day(shape.name, 7, [6, 3, 3, 1_000_000_000]).0.render(),
        );
    }
    for shape in moments::SHAPES {
        add(
            format!("moments {}", shape.name),
            tables(shape.name, 7, [3, 5, 2, 4, 1_000_000_000]).0.render(),
        );
    }
    insta::assert_snapshot!(all);
}
