//! What the language means, and what it says of a mistake in a spec or in an input.

use judge_spec::{Spec, Style};

fn parse(text: &str) -> Spec {
    Spec::parse("input.spec", text).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn rules_may_be_pasted_from_a_statement() {
    for (rules, limits) in [
        ("1 ≤ N ≤ 2 × 10^5; $5 \\le A_i \\leq 10^{9}$", [(5, 1_000_000_000), (1, 200_000)]),
        (
            "- 1 ≦ N ≦ 200,000.\n- −10⁹ ≤ A_{i} ≤ 2N (1 ≤ i ≤ N)",
            [(-1_000_000_000, 400_000), (1, 200_000)],
        ),
        ("1 \\le N \\le 2.5 \\cdot 10^3, 0 \\lt A \\lt 2^{30}", [(1, (1 << 30) - 1), (1, 2500)]),
        ("2 <= N <= 200\\,000; 0 <= A <= \\frac{N(N-1)}{2}", [(0, 19_999_900_000), (2, 200_000)]),
        ("1 <= N <= 1_000; |A| <= 3", [(-3, 3), (1, 1000)]),
        ("N >= 2; A >= 3; \\sum A_i <= 20", [(3, 17), (2, 6)]),
    ] {
        let found = parse(&format!("N\r\nA[N]\r\n{rules}")).limits();
        assert_eq!(Vec::from_iter(found.values().map(|it| (it.low, it.high))), limits, "{rules}");
    }
}

#[test]
fn an_invalid_input_gives_its_line_and_rule() {
    let graph =
        |property| format!("n m; repeat m {{ u v }}; 1 <= n <= 9; m <= 9; {property}(n, u, v)");
    let list = "n; a[n]; 0 <= n <= 9; -5 <= a <= n";
    let queries = "q; repeat q { 1 l x | \"ask\" l r }; 1 <= q <= 9; 1 <= l <= r <= 9; 0 <= x <= 1; decimals(x) <= 2";
    let mut shown = String::new();
    for (text, inputs) in [
        (
            list,
            &[
                "2\n1 3\n",
                "2\n1\n",
                "1\n1 1\n",
                "1\r\n1\r\n",
                "1\n01\n",
                "1\n-0\n",
                "1\n1 \n",
                " 1\n1\n",
                "1\n1",
                "1\n1\n\n",
                "",
                "99999999999999999999999999999999999999999999\n",
            ][..],
        ),
        (queries, &["1\n1 10 0\n", "1\n2 1 1\n", "2\nask 1 1\n1 1 0.125\n", "1\n1 1 1.01\n"]),
        ("s; s in [a-c()]; len(s) <= 4; balanced(s)", &["abd\n", "a)(\n", "\n"]),
        (
            "repeat { s }; \"END\"; s in {\"yes\", \"no\"}; distinct(s)",
            &["maybe\nEND\n", "no\nyes\nno\nEND\n", "no\n"],
        ),
        ("n; a[n]; k; 1 <= n <= 9; 1 <= a < k <= 9", &["2\n1 5\n5\n"]),
        (&graph("tree"), &["4 3\n1 2\n2 3\n3 1\n", "3 1\n1 2\n", "2 1\n1 3\n"]),
        (&graph("path"), &["4 3\n1 2\n1 3\n1 4\n"]),
        (&graph("star"), &["4 3\n1 2\n2 3\n3 4\n"]),
        (&graph("simple"), &["3 2\n1 2\n2 1\n", "3 1\n2 2\n"]),
        (&graph("connected"), &["4 3\n1 2\n2 1\n3 4\n"]),
        (&graph("acyclic"), &["4 4\n1 4\n1 2\n2 3\n3 1\n"]),
    ] {
        for input in inputs {
            shown += &format!("{input:?}: {}\n", parse(text).check(input.as_bytes()).unwrap_err());
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_mistake_in_a_spec_gives_its_place_and_a_way_out() {
    let list = |rules: &str| format!("n\na[n]\n1 <= n <= 20\n1 <= a <= 5\n{rules}");
    let mistakes = [
        "n weight\n1 <= n <= 5".to_string(),
        "s\ns in [a-z]".to_string(),
        "a[n]\nn".to_string(),
        "n\nrepeat n { x".to_string(),
        "n\nrepeat n { x }\nrepeat n { x }".to_string(),
        "repeat 3 { a b | c d }".to_string(),
        "repeat { a }\nb".to_string(),
        "n m\na[n][m]".to_string(),
        "x\n0 <= x <= 0.5".to_string(),
        "t\nrepeat t { n; a[n] }\n1 <= t, n, a <= 1e9".to_string(),
        list("distinkt(a)"),
        list("n >= 10; distinct(a)"),
        list("m <= 3"),
        list("a_i < a_{i+1}"),
        list("a_i != a_j"),
        list("a[i] <= 3"),
        list("n <= 10^40"),
        list("n <= 1e31"),
        list("sum(n) <= 9"),
        list("a * a % 4 = 3"),
        list(&format!("n <= {}1{}", "(".repeat(20), ")".repeat(20))),
        "#".repeat(70_000),
    ];
    let said = |text: &String| {
        let drawn = Spec::parse("input.spec", text)
            .and_then(|spec| spec.draw(&Style::shape("max").unwrap(), 1));
        format!("{}\n\n", drawn.unwrap_err())
    };
    let added = parse(&list("")).with_rules("--where", "n = 30").err().unwrap();
    insta::assert_snapshot!(String::from_iter(mistakes.iter().map(said)) + &added.to_string());
}

#[test]
fn a_rule_inside_an_empty_list_binds_nothing() {
    let spec = parse("n m; repeat m { u v }; 1 <= n <= 5; 0 <= m <= 5; 1 <= u < v <= n");
    assert_eq!(spec.draw(&Style::shape("min").unwrap(), 1).unwrap(), b"1 0\n");
}

#[test]
fn an_untidy_input_is_put_right() {
    let spec = parse("n; a[n]; 0 <= n, a <= 9");
    for (typed, tidy) in
        [("2 \n 1\t2", "2\n1 2\n"), ("\n1\n\n1\n\n", "1\n1\n"), ("0", "0\n\n"), ("2\n1", "2\n1")]
    {
        assert_eq!(spec.tidy(typed.into()), tidy.as_bytes());
    }
}
