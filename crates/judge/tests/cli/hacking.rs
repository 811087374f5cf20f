//! What `stress` learns from the solution itself: its counters, its sanitizers, and each test alone.

use crate::support::{Folder, lacks};

/// No draw would meet both values, and neither is in the source.
const LOCK: &str = "a b; 1 <= a, b <= 1e9";
const LOCKED: [(&str, &str, &str); 3] = [
    (
        "python3",
        "a.py",
        "a, b = map(int, input().split())\nk = 31 ** 5\nif a == k + 77:\n    if b == k * 9:\n        exit(3)\nprint(0)",
    ),
    (
        "gcc",
        "a.c",
        "#include <stdio.h>\nvolatile int k = 31;\nint main() { int a, b, p = k * k * k * k * k; scanf(\"%d%d\", &a, &b);\n\
         if (a == p + 77) { fflush(stdout); if (b == p * 9) return 3; } puts(\"0\"); }",
    ),
    (
        "gcc",
        "a.rs",
        "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap(); let k = std::hint::black_box(31i64).pow(5);\n\
         let v: Vec<i64> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();\n\
         if v[0] == k + 77 { print!(\" \"); if v[1] == k * 9 { std::process::exit(3) } } println!(\"0\"); }",
    ),
];

#[test]
fn compared_operands_open_a_rare_branch() {
    for (_, name, source) in LOCKED.into_iter().filter(|it| !lacks(&[it.0])) {
        let folder = Folder::with(&[("input.spec", LOCK), (name, source)]);
        let found = folder.judge(&format!("stress {name} --cases 3000 --shrink-seconds 0 --json"));
        assert_eq!(found.expect(1, "").json()["input"], "28629228 257662359\n");
    }
}

#[test]
fn a_word_of_the_source_is_tried() {
    if lacks(&["python3"]) {
        return;
    }
    let source = "assert not input().endswith('wensday')\nprint(0)";
    let folder = Folder::with(&[("input.spec", "s; s in [a-z]; len(s) <= 20"), ("a.py", source)]);
    folder.test("1", "hello\n", "0\n");
    folder.judge("stress a.py --cases 290 --shrink-seconds 0").expect(1, "wensday");
}

#[test]
fn undefined_behaviour_is_found_after_any_plain_failure() {
    if lacks(&["gcc"]) {
        return;
    }
    let source = "#include <stdio.h>\nint seen[10], spare[9];\nint main() { int x; scanf(\"%d\", &x);\nvolatile int y = seen[x]; printf(\"%d\\n\", x + 0); }";
    let folder =
        Folder::with(&[("input.spec", "x; 1 <= x <= 12"), ("a.c", source), ("brute", "#!cat")]);
    let found = folder.judge("stress a.c --cases 50").expect(1, "a.c:4: index 10 out of bounds");
    found.expect(1, "undefined behaviour").expect(1, "judge test a.c --debug --tests failures");
    folder.judge("test a.c --debug --tests failures").expect(1, "RE");
    folder.judge("test a.c").expect(1, "index 10 out of bounds");
    std::fs::remove_file(folder.path("failures/1.undefined")).unwrap();
    folder.judge("test a.c --tests failures").expect(0, "AC");
    folder.edit("a.c", "x + 0", "x % 12 + 0");
    folder.judge("stress a.c --cases 50").expect(1, "WA");
}

#[test]
fn a_build_that_fails_is_named_and_the_search_goes_on() {
    if lacks(&["gcc"]) {
        return;
    }
    let source =
        "#include <stdio.h>\n#ifndef __OPTIMIZE__\n#error\n#endif\nint main() { puts(\"0\"); }";
    let folder = Folder::with(&[("input.spec", "x; 1 <= x <= 9"), ("a.c", source)]);
    folder
        .judge("stress a.c --cases 9")
        .expect(0, "goes on without sanitizers")
        .expect(0, "% of the limit");
}

#[test]
fn state_left_between_tests_needs_no_naive_solver() {
    let highest = |start: &str| {
        format!(
            "#!awk 'NR > 1 && NR % 2 {{ {start} for (i = 1; i <= NF; i++) if ($i > m) m = $i; print m }}'"
        )
    };
    let folder = Folder::with(&[
        ("input.spec", "t; repeat t { n; a[n] }; 1 <= t, n, a <= 9"),
        ("keeps", &highest("")),
        ("clears", &highest("m = 0;")),
        ("numbers", "#!awk 'NR > 1 && NR % 2 { print ++test }'"),
    ]);
    folder.test("1", "2\n1\n1\n1\n2\n", "1\n2\n");
    let found = folder.judge("stress keeps --cases 99 --save found --json").expect(1, "").json();
    assert_eq!(found["input"], "2\n1\n2\n1\n1\n");
    folder.judge("stress clears --cases 30").expect(0, "the answer that it gets alone");
    folder.judge("stress numbers --cases 30").expect(0, "Answers were not compared");
}

#[test]
fn a_large_finding_is_told_in_a_line() {
    let folder = Folder::with(&[
        ("input.spec", "n; a[n]; 1 <= n <= 9000; a = 7"),
        ("a", "#!read n; test $n != 9000 && echo 0"),
    ]);
    folder
        .judge("stress a --cases 301 --shrink-seconds 0")
        .expect(1, "It has n = 9000, every a = 7");
}
