//! Each form of the language tells a valid input from an invalid one, and can be drawn from.

use judge_spec::{Sizes, Spec, Style};

/// In the inputs, a slash ends a line.
#[track_caller]
fn means(text: &str, valid: &[&str], invalid: &[&str]) {
    let spec = Spec::parse("spec", text).unwrap_or_else(|error| panic!("{error}"));
    let check = |input: &str| spec.check(format!("{}\n", input.replace('/', "\n")).as_bytes());
    for input in valid {
        check(input).unwrap_or_else(|error| panic!("{text} rejects {input}: {error}"));
    }
    for input in invalid {
        assert!(check(input).is_err(), "{text} admits {input}");
    }
    let shapes = Style::SHAPES.map(|shape| Style::shape(shape.0).unwrap());
    let searches = (0..12).map(|turn| Style::search(Sizes::About(1 + turn * turn)));
    for (seed, style) in (0..).zip(shapes.into_iter().chain(searches)) {
        let drawn = spec.draw_or_fall_short(&style, seed);
        let (_, obstacle) = drawn.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(obstacle, None, "{text} falls short with seed {seed}");
    }
}

#[track_caller]
fn is_refused(text: &str, cause: &str) {
    let error = Spec::parse("spec", text).err().expect(text).to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn rounds_have_numbers_and_lines_may_be_blank() {
    let triangle = "n; blank; repeat n as i { a[i] }; 1 <= n <= 60; 0 <= a <= i";
    means(triangle, &["2//1/2 0"], &["2/1/2 0", "2//2/2 0", "2//1/2"]);
    means("repeat as i { a }; a = i; len(a) <= 9", &["1/2"], &["1/1"]);
    means("blank; as; 1 <= blank, as <= 2", &["1/2"], &["/2"]);
    is_refused("i; repeat i as i { a }; 1 <= a <= 2", "twice");
}

#[test]
fn a_rule_may_hold_in_either_of_two_ways() {
    means("n; a[n]; 1 <= n <= 99; a = -1 or 1 <= a <= n", &["2/-1 2"], &["2/0 2", "2/3 1"]);
    means("a b; (a = 0 or a = 1e9); b in {1, 2} or b = a", &["0 0", "0 2"], &["1 1", "0 3"]);
    let points = "a b c d; 1 <= a, b, c, d <= 2; (a, b) != (c, d)";
    means(points, &["1 1 1 2", "1 2 2 2"], &["1 2 1 2"]);
    means("x y z; 1 <= x, y, z <= 3; distinct(x, y, z)", &["3 1 2"], &["1 2 1"]);
    means("a b; -1e9 <= a, b <= 1e9; gcd(a, b) = 1", &["-4 9", "0 1"], &["6 9", "0 0"]);
    let kinds = "h w q; repeat q { t x }; 1 <= h, w, q, x <= 99; t in {1, 2}; t != 1 or x <= h";
    means(kinds, &["1 1 1/2 9"], &["1 1 1/1 9"]);
    is_refused("n; a[n]; 1 <= n, a <= 9; n = 1 or sorted(a)", "nothing else");
}

#[test]
fn a_value_has_a_place_and_a_neighbour() {
    let list = |rules: &str| format!("n; a[n]; 1 <= n <= 200; -9 <= a <= 1e9; {rules}");
    means(&list("a[1] = 1; a[n] >= 1; a[3] = 7"), &["1/1", "3/1 0 7"], &["1/2", "2/1 0"]);
    means(&list("a != prev(a)"), &["1/0", "3/1 2 1"], &["2/4 4"]);
    means(&list("prefix(a) >= 0"), &["2/2 -2"], &["1/-1", "3/2 -3 9"]);
    means(&list("a[1] <= a[n]"), &["3/1 9 1"], &["3/2 9 1"]);
    means(&format!("{}; x; 1 <= x <= 300; a[x] != 5", list("a <= 9")), &["1/5/2"], &["2/1 5/2"]);
    means(
        "n; repeat n as i { a[n] }; 1 <= n <= 30; 0 <= a <= 9; a[i][i] = 0",
        &["2/0 1/1 0"],
        &["2/0 1/1 1"],
    );
    is_refused("n; repeat n as i { a }; 1 <= n, a <= 9; a[i - 1] < a", "prev(a)");
    is_refused(&list("sum(prev(a)) = 0"), "only a comparison");
}

#[test]
fn a_letter_has_a_place() {
    means(
        "s; s in [0-9]; len(s) <= 99; s[1] != \"0\"; s[9] = \"1\"",
        &["10"],
        &["01", "999999999"],
    );
    let grid = |before: &str, after: &str| {
        let rules = "1 <= x <= h <= 30; 1 <= y <= w <= 30; len(s) = w; s in [.#]; s[x][y] = \".\"";
        format!("h w {before}; repeat h {{ s }}; {after}; {rules}")
    };
    means(&grid("x y", ""), &["2 2 1 2/#./##"], &["2 2 2 1/#./##"]);
    means(&grid("", "repeat 3 { x y }"), &["1 2/#./1 2/1 2/1 2"], &["1 2/#./1 2/1 1/1 2"]);
    is_refused("s; s in [01]; len(s) = 2; s[1] = 1", "a letter in quotes");
}

#[test]
fn an_integer_may_have_any_length() {
    let (nines, power) = ("9".repeat(99), format!("1{}", "0".repeat(99)));
    means("x; 1 <= x < 10^99", &["1", &nines], &["0", "01", "-1", "1-1", &power]);
    means("x; |x| <= 10^99", &["0", &format!("-{power}")], &["-0", &format!("-{nines}9")]);
    means("l r; 0 <= l < r <= 5 * 10^99 + 1", &[&format!("{nines} {power}")], &["10 9", "7 7"]);
    let top = "340282366920938463463374607431768211456";
    means("x; 2^64 <= x <= 2^128", &[top], &["18446744073709551615", &top.replace("456", "457")]);
    is_refused("x; 1 <= x <= 10^99; x % 2 = 0", "a number is needed");
    is_refused("x; x <= 10^99", "no lower bound");
}

#[test]
fn a_word_may_have_a_pattern() {
    means(r#"s; s matches "([01]\d|2[0-3]):[0-5]\d""#, &["23:59"], &["24:00", "23:599"]);
    means(r#"n; s; 1 <= n <= 99; len(s) = n; s matches "[A-Z][a-z]*""#, &["2/Ab"], &["2/AB"]);
    means(r#"s; s matches "(ab)+|c"; len(s) <= 99"#, &["abab", "c"], &["aba", "abc"]);
    means(r#"s; s matches "[a-z]+( [a-z]+)*"; s in [ab ]; len(s) <= 9"#, &["a b"], &["a  b", "c"]);
    is_refused(r#"s; s matches "(a""#, "unclosed group");
    is_refused(r#"s; s matches "a{9999}""#, "too many states");
}

#[test]
fn kinds_of_values_are_counted() {
    let list = |rules: &str| format!("n k; a[n]; 1 <= n, k <= 200; 1 <= a <= 1000; {rules}");
    means(&list("kinds(a) = k"), &["3 2/5 1 5"], &["3 2/5 5 5", "3 2/1 2 3"]);
    means(&list("1 < kinds(a) < 4; sorted(a)"), &["2 1/1 2"], &["1 1/1", "4 1/1 2 3 4"]);
    means("s; s in [a-z]; len(s) <= 99; kinds(s) = 2", &["aba"], &["aa", "abc"]);
    is_refused("n; a[n]; k; 1 <= n, a, k <= 9; kinds(a) <= k", "known before");
    is_refused(&list("kinds(a) + 1 <= k"), "stand alone");
}

#[test]
fn dots_have_to_stand_for_a_whole_list() {
    means("n; a[n]; 1 <= n <= 9; 9 >= a_1 >= ... >= a_n >= 0", &["2/3 3"], &["2/3 4"]);
    is_refused("n; a[n]; 1 <= n <= 9; 1 <= a_2, ..., a_n <= 9", "some places only");
    is_refused("x; x in {1, 3, ..., 9}", "no whole list");
}

#[test]
fn a_graph_has_a_root_and_degrees() {
    let graph =
        |rules: &str| format!("n m s; repeat m {{ u v }}; 1 <= s <= n <= 200; m <= 400; {rules}");
    means(&graph("reachable(n, u, v, s)"), &["3 2 2/2 1/1 3"], &["3 2 1/2 1/1 3"]);
    let (path, star) = ("4 3 1/1 2/2 3/3 4", "4 3 1/1 2/1 3/1 4");
    means(&graph("degree(n, u, v) <= 2; tree(n, u, v)"), &[path], &[star]);
    means(&graph("1 <= degree(n, u, v) <= 3; simple(n, u, v)"), &[star], &["3 1 1/1 2"]);
    means(&graph("degree(n, u, v) = 2; u != v"), &["2 2 1/1 2/2 1"], &[path]);
}
