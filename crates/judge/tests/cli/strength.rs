//! How a suite is chosen, and what `check` says of its strength.

use crate::setting::problem;
use crate::support::{Folder, lacks};

const SHAPES: &str =
    "[[tests]]\nname = \"min\"\nshape = \"min\"\n[[tests]]\nname = \"max\"\nshape = \"max\"\n";

fn with_solver(name: &str, source: &str, more: &str) -> Folder {
    let folder = problem(more);
    folder.write(&format!("problems/sum/{name}"), source);
    folder.edit("problems/sum/problem.toml", "sum.sh", name);
    folder
}

#[test]
fn a_first_suite_reaches_a_branch_that_no_shape_does() {
    if lacks(&["python3"]) {
        return;
    }
    let solver = "n = int(input())\na = list(map(int, input().split()))\nif n == 7 and a[0] == 613:\n    print('rare')\nprint(sum(a))\n";
    let folder = with_solver("sum.py", solver, "");
    let checked = folder.judge("check --record").expect(0, "sum is sound");
    assert!(!checked.stdout.contains("no test reaches"), "{}", checked.stdout);
    folder.write("plain.py", solver.replace("print('rare')", "pass"));
    folder.judge("test sum -s plain.py").expect(1, "Input of chosen-");
}

#[test]
fn a_test_may_hold_its_input() {
    let folder = problem(&format!("{SHAPES}[[tests]]\nname = \"own\"\ninput = \"2\\n3 4\"\n"));
    folder.judge("check --record");
    folder.judge("gen sum --suite all").expect(0, "");
    assert_eq!([folder.read("all/own.in"), folder.read("all/own.ans")], ["2\n3 4\n", "7\n"]);
    folder.edit("problems/sum/problem.toml", "input =", "shape = \"max\"\ninput =");
    folder.judge("check").expect(2, "a test with an input takes no `shape`");
}

#[test]
fn a_suite_with_one_answer_is_noted() {
    let folder = problem(SHAPES);
    folder.script("problems/sum/sum.sh", "echo NO");
    let checked = folder.judge("check --record --json").json();
    assert_eq!(checked["answers"]["different"], 1);
    assert!(checked["notes"].to_string().contains("only prints `NO` passes 3 of the 3 tests"));
}

#[test]
fn lines_that_no_test_reaches_and_large_tests_with_no_work_are_named() {
    if lacks(&["python3"]) {
        return;
    }
    let solver = "n = int(input())\ns = 0\nif n == 7:\n    s = 1\nif n < 100:\n    for x in input().split():\n        s += int(x)\nprint(s)\n";
    let some = "[[tests]]\nname = \"some\"\nshape = \"max\"\nwhere = \"n = 50\"\n";
    let folder = with_solver("sum.py", solver, &format!("{SHAPES}{some}"));
    folder.edit("problems/sum/input.spec", "20", "20000");
    let said = folder.judge("check --record").stdout;
    assert!(said.contains("no test reaches these lines of sum.py: 4\n"), "{said}");
    assert!(said.contains("does almost nothing on these large tests: max\n"), "{said}");
}

#[test]
fn a_checker_that_takes_junk_or_rejects_a_sample_is_noted() {
    let folder = problem(&format!("checker = \"check.sh\"\n{SHAPES}"));
    folder.script("problems/sum/check.sh", "exit 0");
    let said = folder.judge("check --record").stdout;
    assert!(
        said.contains("accepts an empty output") && said.contains("accepts a garbled output"),
        "{said}"
    );

    folder.script("problems/sum/check.sh", "read n < \"$1\"; grep -qx '[0-9][0-9]*' \"$2\"");
    folder.write("fixtures/sum/sample.ans", "seven\n");
    let said = folder.judge("check").stdout;
    assert!(said.contains("rejects the answer of sample") && !said.contains("accepts"), "{said}");
}

#[test]
fn undefined_behaviour_in_an_accepted_solution_is_noted() {
    if lacks(&["g++"]) {
        return;
    }
    let solver = "#include <cstdio>\nint a[20];\nint main() {\n    int n, s = 0;\n    scanf(\"%d\", &n);\n    \
        for (int i = 1; i <= n; i++) scanf(\"%d\", &a[i]), s += a[i];\n    printf(\"%d\\n\", s);\n}\n";
    let said = with_solver("sum.cpp", solver, SHAPES).judge("check --record").stdout;
    assert!(said.contains("has undefined behaviour on the test max"), "{said}");
}

/// These hashes were recorded when `max` drew 59 values for this spec.
#[test]
fn a_stored_test_whose_shape_fell_short_runs_until_it_is_recorded_anew() {
    let stored = "[[tests]]\nname = \"min\"\nshape = \"min\"\nhash = \"ad52b067525a9061\"\n\
        [[tests]]\nname = \"max\"\nshape = \"max\"\nhash = \"d6a29d6dd5e20663\"\n";
    let folder = problem(stored);
    folder.write(
        "problems/sum/input.spec",
        "n; a[n]; 1 <= n <= 2000; 1 <= a <= 1e9; sorted(a); sum(a) <= 1e9\n",
    );
    folder.write("fixtures/sum/sample.ans", "701\n");
    folder.judge("test sum").expect(0, "max");
    folder.judge("gen sum --suite before").expect(0, "");
    assert!(folder.read("before/max.in").starts_with("59\n"));

    folder.judge("check sum").expect(1, "--record");
    folder.judge("check sum --record");
    folder.judge("gen sum --suite after").expect(0, "");
    assert!(folder.read("after/max.in").starts_with("2000\n"));
    assert!(folder.read("problems/sum/problem.toml").contains("ad52b067525a9061"));
}
