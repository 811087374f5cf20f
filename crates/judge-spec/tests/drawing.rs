//! What is drawn is valid, and is what the shape or the rules ask for.

use judge_base::dice::Dice;
use judge_spec::{Sizes, Spec, Style};

fn rows(input: &[u8]) -> Vec<Vec<i64>> {
    let lines = str::from_utf8(input).unwrap().lines();
    lines.map(|line| line.split_whitespace().map(|it| it.parse().unwrap()).collect()).collect()
}

fn draw(text: &str, shape: &str, seed: u64) -> Vec<u8> {
    let spec = Spec::parse("spec", text).unwrap_or_else(|error| panic!("{error}"));
    spec.draw(&Style::shape(shape).unwrap(), seed)
        .unwrap_or_else(|error| panic!("{shape}: {error}"))
}

/// Each can be met by luck only seldom.
const TIGHT: [&str; 16] = [
    "n m; repeat m { u v }; n = 60; m = n * (n - 1) / 2; u < v; simple(n, u, v)",
    "n m; repeat m { u v }; 2 <= n <= 300; m <= 900; u > v; acyclic(n, u, v); connected(n, u, v); simple(n, u, v)",
    "n m; repeat m { u v }; n = 30; m = 870; 1 <= u, v <= n; u != v; distinct(u, v)",
    "n; p[n - 1]; 2 <= n <= 500; p <= index(p); tree(n, p, index(p) + 1)",
    "n; repeat n - 1 { u v }; 1 <= n <= 500; path(n, u + 1, v + 1)",
    "n; p[n]; 2 <= n <= 500; permutation(p); p != index(p)",
    "n k; a[n]; 1 <= n <= 500; 1 <= k <= 1e9; 1 <= a <= 1e7; sum(a) = k",
    "n m; a[n]; 1 <= n <= 400; 1 <= m <= 400; 1 <= a <= m; increasing(a)",
    "n; a[n]; b[n]; 1 <= n <= 400; 1 <= a < b <= 1e9; b - a <= 2; b % 1000 = 7",
    "n; a[n]; k; 1 <= n <= 400; 0 <= a <= k <= 1e9; max(a) = 77",
    "h w; repeat h { s }; 1 <= h, w <= 40; len(s) = w; s in [.#SG]; sum(count(s, \"S\")) = 1; sum(count(s, \"G\")) = 1",
    "n; s; len(s) = 2n; 1 <= n <= 400; balanced(s)",
    "n; repeat n { s }; 1 <= n <= 50; 1 <= len(s) <= 8; s in [a-z]; distinct(s)",
    "t; repeat t { n m; repeat n { a[m] } }; 1 <= t <= 50; 1 <= n, m <= 900; sum(n * m) <= 900; a in {0, 7}",
    "repeat { a b }; 0 0; 0 <= a, b <= 1; 50 <= len(a) <= 60",
    "x y z; 1 <= x, y, z <= 1e18; x * y = z; x % 12345 = 11; y^2 > 1e12",
];

#[test]
fn tight_rules_are_met_in_every_shape_and_style() {
    for text in TIGHT {
        let spec = Spec::parse("spec", text).unwrap_or_else(|error| panic!("{error}"));
        let shapes = Style::SHAPES.map(|shape| Style::shape(shape.0).unwrap());
        let searches = (0..30).map(|turn| Style::search(Sizes::About(1 + turn * turn)));
        for (seed, style) in (0..).zip(shapes.into_iter().chain(searches)) {
            let input =
                spec.draw(&style, seed).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert!(spec.admits(&input));
        }
    }
}

#[test]
fn the_largest_input_fills_its_sum_and_its_product() {
    let tests =
        "t; repeat t { n; a[n] }; 1 <= t <= 100; 1 <= n <= 1500; sum(n) <= 2000; 0 <= a <= 1";
    for (shape, count) in [("max", 2), ("many", 100)] {
        let rows = rows(&draw(tests, shape, 1));
        assert_eq!((rows[0][0], rows[2..].iter().step_by(2).map(Vec::len).sum()), (count, 2000));
    }
    let grid = "n m; repeat n { a[m] }; 1 <= n, m <= 900; n * m <= 900; 0 <= a <= 1";
    let sides = std::collections::BTreeSet::from_iter(
        (0..20).map(|seed| rows(&draw(grid, "max", seed)).remove(0)),
    );
    assert_eq!(Vec::from_iter(sides), [[1, 900], [30, 30], [900, 1]]);
}

#[test]
fn shapes_of_trees_are_what_they_say() {
    for (shape, highest_degree) in [("path", 2), ("star", 99)] {
        let ends = rows(&draw("n; repeat n - 1 { u v }; 1 <= n <= 100; tree(n, u, v)", shape, 1))
            [1..]
            .concat();
        assert_eq!(
            (1..=100).map(|vertex| ends.iter().filter(|&&end| end == vertex).count()).max(),
            Some(highest_degree)
        );
    }
}

/// Recorded tests depend on these bytes. If this fails, the change has to go into a new shape.
#[test]
fn a_shape_and_a_seed_keep_their_bytes() {
    let usual = "n q; a[n]; repeat q { 1 i x | \"ask\" l r }; 1 <= n, q <= 99; -1e18 <= a <= 1e18; 0 < x < 9; decimals(x) <= 3; 1 <= i <= n; 1 <= l <= r <= n";
    let hashes = Style::SHAPES.map(|(shape, ..)| {
        let inputs = TIGHT
            .iter()
            .chain([&usual])
            .flat_map(|text| [1, 2].map(|seed| draw(text, shape, seed)));
        format!("{shape} {}\n", judge_base::files::hash(inputs))
    });
    insta::assert_snapshot!(hashes.concat());
}

type Check = fn(&[i64], &[i64], &[i64]) -> bool;

/// Rules for `n k; a[n]; b[n]`, each with a check that shares no code with the crate.
const RULES: [(&str, Check); 17] = [
    ("distinct(a)", |_, a, _| (0..a.len()).all(|at| !a[..at].contains(&a[at]))),
    ("distinct(a, b)", |_, a, b| {
        (0..a.len()).all(|at| (0..at).all(|it| (a[it], b[it]) != (a[at], b[at])))
    }),
    ("prime(b + 1)", |_, _, b| b.iter().all(|b| [1, 2, 4, 6].contains(b))),
    ("sorted(b)", |_, _, b| b.is_sorted()),
    ("increasing(-a)", |_, a, _| a.is_sorted_by(|x, y| x > y)),
    ("permutation(b)", |head, _, b| (1..=head[0]).all(|it| b.contains(&it))),
    ("sum(a) = k", |head, a, _| a.iter().sum::<i64>() == head[1]),
    ("sum(a * b) <= 20", |_, a, b| a.iter().zip(b).map(|(a, b)| a * b).sum::<i64>() <= 20),
    ("a < b", |_, a, b| a.iter().zip(b).all(|(a, b)| a < b)),
    ("abs(a - b) != k", |head, a, b| a.iter().zip(b).all(|(a, b)| (a - b).abs() != head[1])),
    ("a % 3 = k % 3", |head, a, _| a.iter().all(|a| (a - head[1]) % 3 == 0)),
    ("b <= index(b)", |_, _, b| b.iter().zip(1..).all(|(b, place)| *b <= place)),
    ("n * k >= 12", |head, _, _| head[0] * head[1] >= 12),
    ("k = max(b)", |head, _, b| b.iter().max() == Some(&head[1])),
    ("count(a, 0) = 1", |_, a, _| a.iter().filter(|&&it| it == 0).count() == 1),
    ("a in {-2, 0, 5}", |_, a, _| a.iter().all(|a| [-2, 0, 5].contains(a))),
    ("k / 2 <= min(n, 3)", |head, _, _| head[1] / 2 <= head[0].min(3)),
];

#[test]
fn random_specs_draw_and_admit_just_what_their_rules_say() {
    let (mut dice, mut drawn) = (Dice::new(1), 0);
    for seed in 0..300 {
        let rules = Vec::from_iter((0..dice.between(1, 3)).map(|_| RULES[dice.below(RULES.len())]));
        let text = format!(
            "n k; a[n]; b[n]; 0 <= n <= 6; 0 <= k <= 9; -4 <= a, b <= 9; {}",
            Vec::from_iter(rules.iter().map(|it| it.0)).join("; ")
        );
        let holds =
            |rows: &[Vec<i64>]| rules.iter().all(|(_, check)| check(&rows[0], &rows[1], &rows[2]));
        let spec = Spec::parse("spec", &text);
        if let Some(input) =
            spec.iter().find_map(|spec| spec.draw(&Style::search(Sizes::About(6)), seed).ok())
        {
            assert!(holds(&rows(&input)), "{text}\n{}", input.escape_ascii());
            drawn += 1;
        }
        for _ in 0..40 {
            let length = dice.between(0, 3) as i64;
            let mut row =
                |length, low| Vec::from_iter((0..length).map(|_| dice.between(low, 5) as i64));
            let rows = [[vec![length], row(1, 0)].concat(), row(length, -2), row(length, 0)];
            let input = String::from_iter(
                rows.iter()
                    .map(|row| Vec::from_iter(row.iter().map(i64::to_string)).join(" ") + "\n"),
            );
            assert_eq!(
                spec.as_ref().is_ok_and(|spec| spec.admits(input.as_bytes())),
                holds(&rows),
                "{text}\n{input}"
            );
        }
    }
    assert!(drawn >= 290, "only {drawn} were drawn");
}

#[test]
fn a_chain_binds_nothing_through_a_kind_of_line_that_never_comes() {
    let text = "n; repeat 1 { 1 u | 2 }; 1 <= n <= 5; 2 <= u < n";
    assert!(Spec::parse("spec", text).unwrap().admits(b"1\n2\n"));
    assert_eq!(draw(text, "min", 1), b"1\n2\n");
}

/// The first way to draw gives up the sizes of each. With each is the number of tokens at the limits.
const CORNERS: [(&str, usize); 11] = [
    ("n; a[n]; 1 <= n <= 2000; 1 <= a <= 1e9; sorted(a); sum(a) <= 1e9", 2001),
    ("n; a[n]; 1 <= n <= 2000; 1 <= a <= 1e9; sorted(-a); sum(a) = 1e9", 2001),
    ("n; a[n]; 1 <= n <= 2000; 1 <= a <= 1e9; distinct(a); sum(a) <= 1e7", 2001),
    ("n; u[n - 1]; v[n - 1]; 2 <= n <= 2000; tree(n, u, v)", 3999),
    ("n; u[n - 1]; v[n - 1]; 2 <= n <= 2000; u < v; tree(n, u + 1, v + 1)", 3999),
    (
        "t; repeat t { n m; a[n]; b[m] }; 1 <= t <= 9; 1 <= n, m <= 2000; sum(n) + sum(m) <= 2000; 0 <= a, b <= 9",
        2003,
    ),
    ("n; repeat n { a b }; 1 <= n <= 2000; 1 <= a < b <= 1e9; increasing(a); increasing(b)", 4001),
    ("n; repeat n { l r }; 1 <= n <= 2000; 1 <= l <= r <= 1e9; l > prev(r)", 4001),
    ("n; repeat n { a b }; 1 <= n <= 2000; 1 <= a, b <= 1e9; sum(a) = sum(b)", 4001),
    ("n; a[n]; 1 <= n <= 8000; 1 <= a <= 1e9; a % 2 = 1; distinct(a)", 8001),
    ("n; a[n]; 1 <= n <= 1000; 1 <= a <= 8000; prime(a); increasing(a)", 1001),
];

#[test]
fn rules_that_corner_a_plan_are_met_at_the_limits_in_the_same_bytes() {
    let hashes = CORNERS.map(|(text, tokens)| {
        let inputs = ["max", "low", "high"].map(|shape| draw(text, shape, 1));
        // High values may leave no room in a sum for many.
        for input in &inputs[..2] {
            assert_eq!(judge_base::text::token_count(input), tokens, "{text}");
        }
        judge_base::files::hash(inputs) + "\n"
    });
    insta::assert_snapshot!(hashes.concat());
}

#[test]
fn an_input_that_falls_short_of_the_limits_comes_near_and_names_the_rule_in_its_way() {
    // At most 446 different values have such a sum.
    let spec =
        Spec::parse("", "n; a[n]; 1 <= n <= 1000; 1 <= a <= 1e5; distinct(a); sum(a) <= 1e5");
    let (input, obstacle) =
        spec.unwrap().draw_or_fall_short(&Style::shape("max").unwrap(), 1).unwrap();
    assert!(obstacle.is_some());
    assert!(rows(&input)[0][0] > 223);
}

#[test]
fn a_classic_and_a_seed_keep_their_bytes() {
    let text = "n m; s; a[n]; repeat m { u v w }; 2 <= n <= 300; m <= 600; len(s) = n; s in [a-z]; \
        1 <= a, w <= 1e9; connected(n, u, v)";
    let hash = |name| format!("{name} {}\n", judge_base::files::hash([draw(text, name, 1)]));
    insta::assert_snapshot!(String::from_iter(
        judge_spec::classics::ALL.iter().map(|it| hash(it.name))
    ));
}
