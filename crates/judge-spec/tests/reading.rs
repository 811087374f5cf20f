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
        (r"($1 \le N \le {10}^5$； $0 \le A_1, A_2, \dots, A_N \le 9$)", [(0, 9), (1, 100_000)]),
        (
            r"N \in [2, 9); A_1, \ldots, A_N (A_i \in \lbrace 1, 2, ..., N \rbrace)",
            [(1, 8), (2, 8)],
        ),
        (r"（N ≥ 1）; 0 < A_1 < A_2 < \cdots < A_N \le 5", [(1, 5), (1, 5)]),
        (r"N >= 2; A >= 3; A_1 + ... + A_N <= 20; \sum_{i=1}^N A_i <= 19", [(3, 16), (2, 6)]),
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

#[test]
fn a_comma_parts_rules_only_where_a_list_would_make_no_sense() {
    for (rules, limits) in [
        ("1 <= n, m <= 1000, n + m <= 1500", [(1, 1000), (1, 1000)]),
        ("1 <= n, m <= 9, 2 <= n", [(1, 9), (2, 9)]),
        ("1 <= n <= 9, 2 <= m <= n", [(2, 9), (2, 9)]),
        ("1 <= n <= 9; 1 <= m <= n, m + n <= 6", [(1, 5), (1, 5)]),
        ("n, m >= 3, n <= 5, m <= 7", [(3, 7), (3, 5)]),
        ("9 >= n, m, 0 <= n; m >= 1", [(1, 9), (0, 9)]),
    ] {
        let found = parse(&format!("n m; {rules}")).limits();
        assert_eq!(Vec::from_iter(found.values().map(|it| (it.low, it.high))), limits, "{rules}");
    }
}

#[test]
fn a_rule_that_would_be_misread_is_refused_with_its_cause() {
    let list = "n; p[n]; 1 <= n <= 9; 0 <= p <= 9";
    let kinds = "k; repeat k { 1 a | 2 c }; 1 <= k, a, c <= 9";
    let words = "n; repeat n { s }; 1 <= n <= 9; s in [a-z]; len(s) <= 9";
    for (spec, rule, cause) in [
        ("n", "1≤n≤2⋅105", "10^5"),
        ("n", "1 <= n <= 2*105", "10^5"),
        ("n", "1≤n≤1018", "10^18"),
        ("n", "0≤n<230", "2^30"),
        (list, "p >= 1 (2 <= i <= n)", "some places only"),
        (list, "p >= 1 (1 <= i < n)", "some places only"),
        (list, "p >= 1 (i != 3)", "some places only"),
        (kinds, "distinct(a, c)", "no kind of line"),
        (kinds, "prime(a + c)", "no kind of line"),
        (kinds, "2 <= a < c <= 8", "no kind of line"),
        (words, "count(s, \"ab\") <= 1", "counts one letter"),
    ] {
        let said = Spec::parse("", &format!("{spec}\n{rule}")).err().expect(rule).to_string();
        assert!(said.contains(cause), "{said}");
    }
    parse("n; p[n - 1]; 2 <= n <= 105; 1 <= p_i <= 9 (2 <= i <= n); 0 < p (0 <= i < n - 1)");
    parse("h w; repeat h { a[w] }; 1 ≤ h, w ≤ 105e0; 1 <= a <= 9 (1 <= i <= h, 1 <= j <= w)");
}

#[test]
fn the_ends_of_sums_and_real_numbers_are_known() {
    let spec = parse(
        "t; repeat t { n x }; 1 <= t, n <= 9; sum(n) <= 12; sum(n) <= 99; 0 <= x < 1; decimals(x) <= 1",
    );
    let ends = spec.further_ends();
    assert_eq!(
        Vec::from_iter(
            ends.iter().map(|it| (&it.equation[..], it.is_reached_by(b"2\n9 0.9\n3 0.5\n")))
        ),
        [("sum(n) = 12", true), ("x = 0", false), ("x = 1 - 1e-1", true)]
    );
}
