//! Stress with a guessed spec: from the samples alone, and to shrink a generator's input.

use crate::snapshot;
use crate::specs::{SUM, WRONG_SUM};
use crate::support::{Folder, lacks};

fn with_samples(solution: &str, naive: &str) -> Folder {
    let folder = Folder::with(&[("a.sh", solution), ("brute.sh", naive)]);
    folder.test("1", "3\n5 2 5\n", "12\n");
    folder.test("2", "5\n1 9 3 9 7\n", "29\n");
    folder.test("3", "2\n80 1\n", "81\n");
    folder
}

#[test]
fn samples_are_enough() {
    snapshot!(with_samples(WRONG_SUM, SUM).transcript(&[
        "stress a.sh --cases 500",
        "spec tests",
        "stress a.sh --cases 40 --where 'distinct(a)'",
        "stress a.sh --no-guess",
    ]));
}

#[test]
fn no_rule_of_the_guess_is_cut_to_fit_the_screen() {
    let folder =
        Folder::with(&[("a.sh", "#!echo 1"), ("brute.sh", "#!awk 'END { print NR < 4 }'")]);
    folder.test("1", "4 2\n1 2\n3 4\n", "1\n");
    folder.test("2", "5 1\n2 5\n", "1\n");
    folder.test("3", "3 2\n1 2\n2 3\n", "1\n");
    folder.judge("stress a.sh --cases 200").expect(1, "simple(n, u, v)");
}

#[test]
fn a_finding_outside_the_samples_carries_a_doubt() {
    let folder = with_samples(&SUM.replace("print s", "print NF == 1 ? 0 : s"), SUM);
    let report = folder.judge("stress a.sh --json --cases 300").expect(1, "").json();
    assert_eq!(report["input"], "1\n1\n");
    assert_eq!(report["doubt"], "n is 1 here, and every sample keeps `n >= 2`");
}

#[test]
fn a_crash_outside_the_samples_is_reported_unless_something_surer_comes() {
    let crashing = SUM.replace("print s", "if (NF > 8) exit 1; print s");
    let folder = with_samples(&crashing, SUM);
    let report = folder.judge("stress a.sh --json --cases 100").expect(1, "").json();
    assert_eq!(report["doubt"], "n is 9 here, and every sample keeps `n <= 8`");
    folder.script("valid.sh", "exit 0");
    let report = folder.judge("stress a.sh --json --cases 100").expect(1, "").json();
    assert_eq!((&report["verdict"], report.get("doubt")), (&"RE".into(), None));
    let folder = with_samples(&crashing.replace("print s", "print NF == 1 ? 0 : s"), SUM);
    assert_eq!(
        folder.judge("stress a.sh --json --cases 300").expect(1, "").json()["verdict"],
        "WA"
    );
    let folder = with_samples(&SUM.replace("print s", "if (NF == 1) exit 1; print s"), SUM);
    assert_eq!(
        folder.judge("stress a.sh --json --cases 300").expect(1, "").json()["verdict"],
        "RE"
    );
}

#[test]
fn a_finding_with_no_output_carries_a_doubt() {
    let folder = with_samples(&SUM.replace("print s", "if (s != 2) print s"), SUM);
    let report = folder.judge("stress a.sh --json --cases 500").expect(1, "").json();
    assert_eq!(report["doubt"], "nothing is printed here, so the statement may rule the case out");
}

#[test]
fn the_naive_solver_is_evidence() {
    let picky = SUM.replace("print s", "if (NF == 4) exit 1; print s");
    let folder = with_samples(&SUM.replace("print s", "print NF == 4 ? 0 : s"), &picky);
    let report = folder.judge("stress a.sh --json --cases 60").expect(0, "").json();
    assert!(report["dropped"].as_u64() > Some(0), "{report}");
    with_samples(SUM, "#!echo 12").judge("stress a.sh").expect(2, "brute.sh fails the test 2");
}

#[test]
fn a_guess_shrinks_past_a_generators_constant_size() {
    let generator = "#!awk -v seed=$1 'BEGIN { srand(seed); print 40
        for (i = 1; i <= 40; i++) printf \"%d%s\", 1 + int(rand() * 9), i < 40 ? \" \" : \"\\n\" }'";
    let folder = Folder::with(&[("a.sh", WRONG_SUM), ("brute.sh", SUM), ("gen.sh", generator)]);
    let report = folder.judge("stress a.sh --json --cases 50").expect(1, "").json();
    assert_eq!(report["input"], "2\n1 1\n");
    assert!(folder.read(report["also_saved"].as_str().unwrap()).starts_with("40\n"));
    assert_eq!(folder.judge("stress a.sh --json --cases 50 --no-guess").json()["tokens"], 41);
}

#[test]
fn a_generator_may_write_a_file_and_overwrites_none() {
    if lacks(&["python3"]) {
        return;
    }
    let generator = "import random\nwith open('data.in', 'w') as out:\n    print(2, file=out)\n    \
                     print(random.randint(1, 2), random.randint(1, 2), file=out)\n";
    let folder = Folder::with(&[("a.sh", WRONG_SUM), ("brute.sh", SUM), ("gen.py", generator)]);
    folder.write("data.in", "mine");
    assert_eq!(
        folder.judge("stress a.sh --json --cases 50").expect(1, "").json()["input"],
        "2\n1 1\n"
    );
    assert_eq!(folder.read("data.in"), "mine");
}

#[test]
fn some_cases_lean_to_the_ends_of_a_range() {
    if lacks(&["python3"]) {
        return;
    }
    let folder = Folder::with(&[
        ("a.sh", "#!read x; [ $x = 999999999999999999 ] || echo $x"),
        ("brute.sh", "#!cat"),
        ("gen.py", "import random\nprint(random.randint(1, 10**18))\n"),
    ]);
    let report = folder.judge("stress a.sh --json --cases 2000").expect(1, "").json();
    assert_eq!(report["input"], "999999999999999999\n");
}

#[test]
fn the_readme_shows_what_its_example_prints() {
    if lacks(&["g++", "python3"]) {
        return;
    }
    let folder = Folder::new();
    for name in [
        "statement.md",
        "greedy.cpp",
        "brute.py",
        "tests/1.in",
        "tests/1.ans",
        "tests/2.in",
        "tests/2.ans",
    ] {
        folder.copy(&format!("examples/coins/{name}"), &format!("examples/coins/{name}"));
    }
    let printed =
        folder.judge("stress examples/coins/greedy.cpp --cases 2000").expect(1, "").stdout;
    let finding = &printed[..printed.find("\nSaved as").unwrap()];
    assert!(include_str!("../../../../README.md").contains(finding), "{printed}");
}

#[test]
fn of_two_layouts_the_one_that_the_naive_solver_can_read_is_taken() {
    let triples = "#!awk 'NR > 1 { if (NF != 3) exit 1; print $1 + $2 + $3 }'";
    let folder = Folder::with(&[("a.sh", triples), ("brute.sh", triples)]);
    folder.test("1", "3\n1 20 2\n7 2 3\n5 2 4\n", "23\n12\n11\n");
    folder.judge("spec tests").expect(0, "repeat n { a[n] }");
    folder.judge("stress a.sh --cases 20").expect(0, "repeat n { x y z }");
}

#[test]
fn a_naive_solver_that_reads_past_an_input_refutes_its_layout() {
    if lacks(&["gcc"]) {
        return;
    }
    // Each test is three numbers, but the one sample also fits a square. Past the end of such an
    // input, each program adds up what it read before.
    let program = |start: u8| {
        format!(
            "#include <stdio.h>\nint main() {{ int t, x; scanf(\"%d\", &t); while (t--) {{ int sum = 0;\n\
             for (int i = 0; i < 3; i++) x = {start}, scanf(\"%d\", &x), sum += x; printf(\"%d\\n\", sum); }} }}"
        )
    };
    let folder = Folder::with(&[("a.c", &program(0)), ("brute.c", &program(1))]);
    folder.test("1", "3\n5 2 4\n9 1 7\n3 8 6\n", "11\n17\n17\n");
    folder.judge("stress a.c --cases 40").expect(0, "repeat n { x y z }");
}
