//! Input sections as sites write them, each with a sample. A slash in a sample is a line end.

use judge_read::{Page, Reading};

fn read(input: &str, sample: &str) -> Reading {
    let page = Page::parse(&format!("## Input\n\n{input}\n\n## Output\n\nPrint it.\n")).unwrap();
    page.read(&[&(sample.replace('/', "\n") + "\n")], None).unwrap()
}

/// The spec admits the sample and every `valid` input, refuses every `invalid` one, and is sure of that.
#[track_caller]
fn check(input: &str, valid: &[&str], invalid: &[&str]) {
    let reading = read(input, valid[0]);
    assert!(reading.unread.is_empty(), "{}", reading.text());
    let admits = |it: &str| reading.spec.admits((it.replace('/', "\n") + "\n").as_bytes());
    valid.iter().for_each(|it| assert!(admits(it), "{it}\n{}", reading.text()));
    invalid.iter().for_each(|it| assert!(!admits(it), "{it}\n{}", reading.text()));
}

#[test]
fn several_tests_with_a_bound_on_their_sum() {
    check(
        r"The first line has an integer $t$ ($1 \le t \le 10^4$), the number of test cases.

The first line of each test case has $n$ ($1 \le n \le 3$). The second line has $n$ distinct integers
$h_1, h_2, \ldots, h_n$ ($|h_i| \le 2 \cdot 10^9$).

The sum of $n$ over all test cases does not exceed $4$.",
        &["2/1/7/2/1 2", "1/3/-2000000000 0 5"],
        &["2/2/1 2/3/1 2 3", "1/2/4 4", "1/1/2000000001"],
    );
}

#[test]
fn a_drawing_with_constraints() {
    let input = "$N$ $M$\n\n$u_1$ $v_1$\n\n$\\vdots$\n\n$u_M$ $v_M$\n\n## Constraints\n\n\
        - $2 \\leq N \\leq 10^5$\n- $1 \\leq M \\leq 10^5$\n- $1 \\leq u_i, v_i \\leq N$\n\
        - The graph is simple and connected.\n- All values are integers.";
    check(input, &["3 2/1 2/3 2", "2 1/2 1"], &["3 1/1 2", "2 2/1 2/2 1", "2 2/1 2/1 1"]);
}

#[test]
fn kinds_of_query() {
    check(
        r"The first line has two integers $n$ and $q$ ($1 \le n, q \le 100$).

Each of the next $q$ lines has one of these forms:

- `1 l r` ($1 \le l \le r \le n$): paint the boards.
- `2 x` ($1 \le x \le n$): print the colour.",
        &["4 2/1 2 3/2 4", "1 1/2 1"],
        &["4 1/1 3 2", "4 1/2 5", "4 1/3 1"],
    );
}

#[test]
fn words_and_grids() {
    check(
        "The first line has two integers h and w (1 ≤ h, w ≤ 50). Each of the next h lines has w characters, \"#\" or \".\".",
        &["2 3/..#/###", "1 1/."],
        &["1 2/.", "1 1/x"],
    );
    check(
        r"The first line has an integer $n$ ($1 \le n \le 9$), the length of the string $s$. The second line has a string $s$ of $n$ lowercase letters.",
        &["3/aba", "1/z"],
        &["2/a", "1/A"],
    );
    check(
        "The only line has a string of length $n$ with characters a–z.\n\n## Constraints\n\n- $2 \\le n \\le 5$",
        &["aba", "zz"],
        &["a", "aaaaaa"],
    );
}

#[test]
fn rows_of_their_own_length_and_a_triangle() {
    check(
        r"The first line has $n$ ($1 \le n \le 9$). Then follow $n$ lines. Each starts with an integer $k_i$ ($1 \le k_i \le 5$).
Then follow the integers $c_{i,1}, \dots, c_{i,k_i}$ ($1 \le c_{i,j} \le 100$).",
        &["2/3 1 2 100/1 7"],
        &["1/2 1", "1/1 101"],
    );
    let triangle = "```\nN\nA_{1,1}\nA_{2,1} A_{2,2}\n⋮\nA_{N,1} … A_{N,N}\n```\n\n## Constraints\n\n- $1 \\le N \\le 9$\n- $0 \\le A_{i,j} \\le N$";
    check(triangle, &["3/1/2 3/0 0 1", "1/1"], &["2/1 1/1 1", "1/2"]);
}

#[test]
fn japanese_and_chinese() {
    let japanese = "$N$\n\n$P_1$ $P_2$ $\\ldots$ $P_N$\n\n## 制約\n\n- $2 \\leq N \\leq 9$\n- $P$ は $(1,2,\\ldots,N)$ の順列\n- 入力はすべて整数";
    check(japanese, &["3/3 1 2"], &["2/1 1", "2/1 3"]);
    let chinese = "第一行一个整数 $n$。\n\n接下来 $n-1$ 行，每行两个整数 $u,v$，保证构成一棵树。\n\n## 提示\n\n\
        对于 $30\\%$ 的数据，$n \\le 3$。\n\n对于 $100\\%$ 的数据，$2 \\le n \\le 10^5$。";
    check(chinese, &["3/1 2/1 3", "4/1 2/2 3/4 1"], &["3/1 2/2 1"]);
}

#[test]
fn what_binds_and_is_not_understood_is_unread() {
    let start = r"The only line has two integers $a$ and $b$ ($1 \le a, b \le 100$).";
    for (more, shown) in [
        ("It is guaranteed that the boat floats.", "boat"),
        ("No two digits of them coincide in value, and they must rhyme.", "rhyme"),
        (r"Also, $\varphi(a) < b$.", "phi"),
        (r"Also, $a \nmid b$.", "∤"),
        // The sample breaks it, so it was misread.
        (r"Also, $a > b$.", "a > b"),
    ] {
        let reading = read(&format!("{start} {more}"), "2 3");
        assert!(reading.text().contains("# unread: "), "{more}");
        assert!(reading.doubt(b"1 1\n").unwrap().contains(shown), "{}", reading.text());
    }
    assert_eq!(read(start, "2 3").doubt(b"1 1\n"), None);
}

#[test]
fn only_what_is_stated_rejects_an_input() {
    let reading = read(r"The only line has two integers $a$ ($1 \le a \le 9$) and $b$.", "2 30");
    assert!(reading.text().contains("these come from the samples: `1 <= b`, `b <= 30`"));
    assert_eq!(reading.objection(b"1 31\n".into()), None);
    assert!(reading.objection(b"10 1\n".into()).unwrap().contains("a <= 9"));
}
