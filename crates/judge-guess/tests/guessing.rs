//! The layouts and rules that contests use, each from a few samples. A slash is a line end.

use judge_guess::Guess;
use judge_spec::{Sizes, Spec, Style};

fn guess(samples: &[&str]) -> Result<Guess, judge_guess::NoFit> {
    let samples = Vec::from_iter(samples.iter().map(|it| it.replace('/', "\n") + "\n"));
    Guess::best(&Vec::from_iter(samples.iter().map(String::as_bytes)), 1)
        .map(|mut all| all.remove(0))
}

#[test]
fn usual_inputs_get_their_specs() {
    let all: [&[&str]; 14] = [
        &["3/5 2 4", "5/1 9 9 3 7", "1/8"],
        &["4/2 4 1 3", "6/6 1 2 5 4 3"],
        &["3/2/5 1/4/7 7 2 9/1/3"],
        &["2 3/.#./..S", "3 2/S#/../#."],
        &["4/0110", "6/101100"],
        &["4/1 2/3 2/2 4", "6/5 1/1 2/2 3/6 2/4 3"],
        &["4 4/1 2 70/2 3 15/3 4 8/1 3 90", "5 2/1 5 3/2 4 100"],
        &["5/1 1 2 2", "7/1 2 1 3 3 5"],
        &["4 3/7 10 90 7/1 2 50/2 1 4/2 3 3", "2 2/1 1/2 1 2/1 1 6"],
        &["3/2 10 40/0/3 7 7 20", "2/1 5/4 1 2 30 4"],
        &["2/1.5 -0.25/3 10.125", "1/0 0"],
        &["13 3 50", "5 60 6", "2000 314 31"],
        &["9 4/10 20/7 7/0 0", "3 2/0 0"],
        &["2 4/3 1/add 4/ask/add 90/ask", "1 1/5/ask"],
    ];
    let shown = all.map(|samples| {
        format!(
            "{samples:?}\n{}\n",
            guess(samples).map_or_else(|it| format!("{it:?}\n"), |it| it.tight.text().to_string())
        )
    });
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn rules_that_take_a_formula_are_seen() {
    let cases: [(&[&str], &str, &str); 5] = [
        (&["judge/jugdge", "cat/cast", "tt/ttt"], "tt/cat", "tt/tt"),
        (&["2 3 5", "4 3 12", "5 6 17"], "3 4 12", "3 4 13"),
        (&["5/1 1 2 2", "7/1 2 1 3 3 5"], "3/1 2", "3/2 2"),
        (&["1/1 1 1", "2/1 2 2 1 1 2 1", "3/1 3 2 3 3 2 2 1 1 1 2"], "1/1 1 1", "2/1 2"),
        (
            &["3 2/5 1 7/2 2 9", "4 2/1 1 8 3/6 4 4 2", "2 2/9 3/1 5"],
            "3 2/5 1 7/2 2 9",
            "3 2/5 1 7",
        ),
    ];
    for (samples, within, outside) in cases {
        let tight = guess(samples).unwrap().tight;
        let admits = |input: &str| tight.admits((input.replace('/', "\n") + "\n").as_bytes());
        assert_eq!([admits(within), admits(outside)], [true, false], "{}", tight.text());
        assert!(!tight.text().contains("repeat m"), "{}", tight.text());
    }
}

#[test]
fn a_bound_of_the_users_replaces_the_guessed_one() {
    let with = |rules| guess(&["3/5 2 4/ab", "5/1 9 9 3 7/ba"]).unwrap().with_rules("", rules);
    let ends = |rules, name: &str| {
        let range = with(rules).unwrap().tight.limits()[name];
        [range.low, range.high]
    };
    assert_eq!(ends("-100 <= a <= 10^12", "a"), [-100, 10i128.pow(12)]);
    assert_eq!(ends("a < 4", "a"), [1, 3]);
    assert_eq!(ends("n = 1000", "n"), [1000, 1000]);
    assert_eq!(ends("n <= 1", "n"), [1, 1]);
    assert!(with("s in [01]").unwrap().tight.admits(b"3\n5 2 4\n01\n"));
    assert!(with("z > 1").is_err() && with("n m").is_err());
}

#[test]
fn an_input_past_the_samples_carries_a_doubt() {
    let guess = guess(&["3/5 2 4", "5/1 9 9 3 7", "2/8 1"]).unwrap();
    assert!(guess.doubt(b"2\n1 1\n").shown.is_none());
    let doubt = guess.doubt(b"1\n3\n");
    let (what, rule) = doubt.shown.unwrap();
    assert_eq!([what, rule.unwrap().to_string()], ["n is 1", "n >= 2"]);
    assert!(guess.without(&doubt.broken).unwrap().admits(b"1\n3\n"));
}

#[test]
fn where_no_layout_fits_the_place_is_named() {
    let no_fit = guess(&["2/1 2/é", "3/1 2 3/ü"]).err().unwrap();
    assert_eq!(no_fit.example, 0);
}

/// What a spec draws is enough to find its layout again, and every guess admits its own examples.
#[test]
fn a_guess_from_drawn_inputs_reads_others_and_keeps_their_property() {
    for text in [
        "t; repeat t { n m; repeat n { s } }; 1 <= t, n, m <= 9; len(s) = m; s in [.#]",
        "n m q; repeat m { u v w }; repeat q { 1 x | 2 l r }; 2 <= n, q <= 30; m <= 60; 1 <= w, x <= 1e9; 1 <= l <= r <= n; simple(n, u, v); connected(n, u, v)",
        "t; repeat t { n; a[n]; repeat n - 1 { u v } }; 1 <= t <= 8; 2 <= n <= 30; 0 <= a <= 1e6; tree(n, u, v)",
        "n k; p[2n]; 1 <= k <= n <= 30; permutation(p)",
        "n; s; 1 <= n <= 30; len(s) = 2n; balanced(s)",
    ] {
        let spec = Spec::parse("spec", text).unwrap();
        let examples = Vec::from_iter(
            (0..30).map(|seed| spec.draw(&Style::shape("medium").unwrap(), seed).unwrap()),
        );
        let guess =
            Guess::best(&Vec::from_iter(examples.iter().map(Vec::as_slice)), 1).unwrap().remove(0);
        assert!(examples.iter().all(|it| guess.tight.admits(it)));
        let reread = Spec::parse("", guess.tight.text()).unwrap();
        for seed in 0..30 {
            let style = Style::search(Sizes::About(12));
            assert_eq!(reread.draw(&style, seed).unwrap(), guess.tight.draw(&style, seed).unwrap());
            let drawn = guess.tight.draw(&style, seed).unwrap();
            assert!(spec.admits(&drawn), "{}\n{}", guess.tight.text(), drawn.escape_ascii());
        }
    }
}

#[test]
fn a_value_below_a_vast_number_keeps_its_own_bound() {
    let guess = guess(&["2 5/2 0/5 3", "2 400000000000000/1000000000 7/3 1000000000"]).unwrap();
    assert!(guess.tight.admits(b"2 4000000000\n1000000000 7\n3 9\n"), "{}", guess.tight.text());
    assert!(!guess.tight.admits(b"2 4000000000\n2000000000 7\n3 9\n"), "{}", guess.tight.text());
}

#[test]
fn a_long_list_that_many_layouts_would_read_gets_the_plain_one() {
    let rows = (0..120_000u64)
        .map(|it| format!("{} {} {}\n", it % 2, it * 7919 % 50_000, it * 104_729 % 50_000));
    let input = "50000 120000\n".to_string() + &String::from_iter(rows);
    let guess = Guess::best(&[input.as_bytes()], 1).unwrap().remove(0);
    assert_eq!(guess.tight.text().matches("repeat").count(), 1, "{}", guess.tight.text());
}

#[test]
fn blank_lines_triangles_and_small_sets_are_seen() {
    let cases: [(&[&str], &str, &str); 5] = [
        (&["3/1/2 3/4 5 6", "4/6/2 9/7 1 3/5 8 2 4"], "2/1/3 2", "2/1 2/3 2"),
        (&["3/4 5 6/2 3/1", "4/5 8 2 4/7 1 3/2 9/6"], "2/3 2/1", "2/1/3 2"),
        (&["2//3/5 2 4//4/9 1 3 7"], "2//2/1 2//2/4 3", "2/2/1 2/2/4 3"),
        (&["3//5 2 4/", "5//1 9 9 3 7/"], "2/1 2", "3/1 2"),
        (&["4/5 0 5 0", "11/5 5 5 5 5 5 5 5 0 5 5"], "2/0 5", "2/0 1"),
    ];
    for (samples, within, outside) in cases {
        let tight = guess(samples).unwrap().tight;
        let admits = |input: &str| tight.admits((input.replace('/', "\n") + "\n").as_bytes());
        assert_eq!([admits(within), admits(outside)], [true, false], "{}", tight.text());
    }
}
