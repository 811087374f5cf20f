//! Every strategy on every back end, each forced, against the naive solver.

use best_moments::tuning::{Strategy, Tuning, solve};
use fastio::Backend;
use generators::Settings;
use generators::moments::{SHAPES, generate};
use judge_base::dice::Dice;
use reference::{Instance, moments::Moments};

const STRATEGIES: [Option<Strategy>; 11] = [
    None,
    Some(Strategy::Scan),
    Some(Strategy::Postings),
    Some(Strategy::Bitmaps),
    Some(Strategy::Projections),
    Some(Strategy::Slices),
    Some(Strategy::Balls),
    Some(Strategy::Prefixes),
    Some(Strategy::Tables),
    Some(Strategy::Split(1)),
    Some(Strategy::Split(3)),
];

fn instance(dice: &mut Dice, [attributes, users, moments]: [i64; 3]) -> Moments {
    let most_tags = if dice.one_in(4) { 1_000_000_000 } else { 300 };
    let tags = dice.any_scale(most_tags);
    let settings = [
        ("N", attributes),
        ("K", users),
        ("T", moments),
        ("M", tags),
        ("tag", 1_000_000_000),
        ("cells", i64::MAX),
    ];
    let settings = Settings::from(settings.map(|(name, value)| (name.to_string(), value)));
    generate(SHAPES[dice.below(SHAPES.len())].name, dice.word(), &settings).unwrap()
}

fn check(instance: &Moments, threads: usize) {
    let (text, right) = (instance.render(), instance.solve());
    for backend in Backend::available() {
        for strategy in STRATEGIES {
            let (tuning, mut output) =
                (Tuning { strategy, threads: Some(threads), ..Tuning::new(backend) }, Vec::new());
            solve(&text, tuning, &mut output).unwrap();
            assert!(output == right, "{tuning:?}:\n{}", String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn tiny_inputs() {
    let mut dice = Dice::new(1);
    for _ in 0..1500 {
        let sizes = [6, 4, 9].map(|most| dice.integer(1, most));
        check(&instance(&mut dice, sizes), 1);
    }
}

#[test]
fn sizes_around_strips_and_counter_widths() {
    let mut dice = Dice::new(2);
    for attributes in [1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65, 128, 129] {
        for moments in [63, 65, 128, 129, 256, 257, 511, 512, 513, 1100] {
            check(&instance(&mut dice, [attributes, 9, moments]), 1);
        }
    }
    for attributes in [255, 256, 257, 1024, 1025] {
        (0..3).for_each(|_| check(&instance(&mut dice, [attributes, 4, 40]), 1));
    }
}

#[test]
fn two_tags_an_attribute() {
    let mut dice = Dice::new(6);
    for attributes in [
        1, 2, 5, 6, 7, 41, 64, 65, 127, 128, 129, 170, 171, 184, 185, 192, 216, 217, 558, 559, 1030,
    ] {
        // With many users, more counter starts are in use than the kernel has slots for.
        for (users, moments) in [(12, 12), (150, 128), (12, 300), (12, 700)] {
            // From even to lopsided, so that a row may have only lower or only higher tags.
            let mut row = |index: usize| {
                let (usual, times) = (dice.integer(1, 2), dice.any_scale(4000) as usize + 1);
                let tag = |attribute| match (attribute, index) {
                    (0, _) => 7,
                    (_, 0 | 1) => index as i64 + 1,
                    _ if dice.one_in(times) => 3 - usual,
                    _ => usual,
                };
                Vec::from_iter((0..attributes).map(tag))
            };
            let (users, moments) =
                ((0..users).map(&mut row).collect(), (0..moments).rev().map(&mut row).collect());
            check(&Moments { most_tags: 2, lists: vec![vec![1]; attributes], users, moments }, 1);
        }
    }
}

#[test]
fn many_rows_on_several_threads() {
    let mut dice = Dice::new(3);
    for round in 0..40 {
        let sizes = [dice.any_scale(10), dice.any_scale(1500), dice.integer(1, 2000)];
        check(&instance(&mut dice, sizes), 2 + round % 3);
    }
}

/// Large enough that the choice by cost takes slices, with users of every kind among them.
#[test]
fn near_users_among_far_ones() {
    let mut dice = Dice::new(7);
    for (attributes, tags) in [(48, 16), (40, 4), (70, 2)] {
        let fresh =
            |dice: &mut Dice| Vec::from_iter((0..attributes).map(|_| dice.integer(1, tags)));
        let mut moments = Vec::from_iter((0..6000).map(|_| fresh(&mut dice)));
        // Copies make ties, and one bucket that is too full.
        (0..900).for_each(|copy| moments[copy * 6 + 5] = moments[copy % 3 * 6].clone());
        let user = |index: usize| {
            let mut user = moments[dice.below(moments.len())].clone();
            for _ in 0..if index.is_multiple_of(40) { attributes } else { index % 4 } {
                user[dice.below(attributes)] = dice.integer(1, tags + 1);
            }
            user
        };
        let users = (0..6000).map(user).collect();
        let it = Moments { most_tags: tags + 1, lists: vec![vec![1]; attributes], users, moments };
        assert!(strategies_taken(&it).contains(&Strategy::Slices), "{attributes}");
    }
}

/// Large enough that the choice by cost takes balls. Where half of the moments are strays, which
/// the users do not show, it starts on them and gives up.
#[test]
fn clusters_with_and_without_strays() {
    let mut dice = Dice::new(9);
    for strays in [false, true] {
        let fresh = |dice: &mut Dice| Vec::from_iter((0..90).map(|_| dice.integer(1, 4)));
        let centres = Vec::from_iter((0..150).map(|_| fresh(&mut dice)));
        let mut row = |changes: usize| {
            let mut row = centres[dice.below(centres.len())].clone();
            (0..changes).for_each(|_| row[dice.below(90)] = dice.integer(1, 4));
            row
        };
        let changes = |far: bool, index: usize| if far { 400 } else { 10 + index % 12 };
        let users = (0..5000).map(|user| row(changes(user % 130 == 0, user))).collect();
        let moments = (0..9000).map(|it| row(changes(strays && it % 2 == 0, it))).collect();
        let taken =
            strategies_taken(&Moments { most_tags: 4, lists: vec![vec![1]; 90], users, moments });
        assert_eq!(taken.contains(&Strategy::Balls), !strays, "{taken:?}");
    }
}

/// Large enough that the choice by cost takes prefixes, with users who stay below the floor.
#[test]
fn skewed_tags() {
    let mut dice = Dice::new(10);
    let mut row = |_| Vec::from_iter((0..9).map(|_| dice.any_scale(200)));
    let (users, moments) =
        ((0..20_000).map(&mut row).collect(), (0..20_000).map(&mut row).collect());
    let taken =
        strategies_taken(&Moments { most_tags: 200, lists: vec![vec![1]; 9], users, moments });
    assert!(taken.contains(&Strategy::Prefixes), "{taken:?}");
}

/// Checks some users on the portable back end, whose bitmaps are the easiest to beat.
fn strategies_taken(instance: &Moments) -> Vec<Strategy> {
    let log = &*Box::leak(Box::default());
    let backend = Backend::available().next().unwrap();
    let (tuning, mut output) =
        (Tuning { threads: Some(3), log: Some(log), ..Tuning::new(backend) }, Vec::new());
    solve(&instance.render(), tuning, &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    for (user, best) in output.split_whitespace().enumerate().step_by(13) {
        assert_eq!(best.parse(), Ok(instance.answer(user)[0]), "user {user}");
    }
    log.lock().unwrap().clone()
}

#[test]
fn threads_report_the_error_that_one_would() {
    let mut dice = Dice::new(8);
    for _ in 0..300 {
        let mut text = instance(&mut dice, [7, 150, 150]).render();
        for _ in 0..dice.integer(1, 3) {
            let at = dice.below(text.len());
            text[at] = b"x \0\t\x0b-9"[dice.below(7)];
        }
        let outcomes = [1, 2, 5].map(|threads| {
            let tuning = Tuning { threads: Some(threads), ..Tuning::new(Backend::best()) };
            let mut output = Vec::new();
            solve(&text, tuning, &mut output).map(|()| output).map_err(|error| error.to_string())
        });
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    }
}

#[test]
fn negative_and_64_bit_tags() {
    let mut dice = Dice::new(4);
    let changes: [fn(i64) -> i64; 5] = [
        |tag| 2 - tag,
        |tag| i64::MIN + (tag - 1),
        |tag| tag << 32,
        |tag| if tag % 2 == 0 { i64::MAX - tag / 2 } else { i64::MIN + tag / 2 },
        |tag| if tag % 2 == 0 { (1 << 31) - tag / 2 } else { tag / 2 - (1 << 31) },
    ];
    for round in 0..300 {
        let sizes = [20, 30, 100].map(|most| dice.any_scale(most));
        let mut changed = instance(&mut dice, sizes);
        let tags = changed.users.iter_mut().chain(&mut changed.moments).flatten();
        tags.for_each(|tag| *tag = changes[round % changes.len()](*tag));
        check(&changed, 1);
    }
}

#[test]
fn the_library_function() {
    let mut dice = Dice::new(5);
    for _ in 0..100 {
        let sizes = [20, 300, 300].map(|most| dice.any_scale(most));
        let it = instance(&mut dice, sizes);
        let best =
            best_moments::best_moments(it.lists.len(), &it.users.concat(), &it.moments.concat());
        assert_eq!(
            best,
            Ok(Vec::from_iter((0..it.questions()).map(|user| it.answer(user)[0] as usize - 1)))
        );
    }
    assert!(best_moments::best_moments(2, &[1], &[1, 2]).is_err());
    assert!(best_moments::best_moments(1, &[1], &[]).is_err());
    assert!(best_moments::best_moments(0, &[], &[]).is_err());
}
