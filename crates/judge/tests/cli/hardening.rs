//! `judge harden`, and `stress --keep`.

use crate::setting::problem;
use crate::support::{Folder, lacks};

/// Wrong only where two values are equal and the list has three, which no shape makes.
fn with_a_rare_bug() -> Folder {
    let folder = problem(
        "[[solutions]]\nfile = \"rare.sh\"\nverdict = \"WA\"\n[[tests]]\nname = \"max\"\nshape = \"max\"\n",
    );
    let rare = "read n; read a; set -- $a; s=0; for x in $a; do s=$((s + x)); done; [ $n = 3 ] && [ $1 = $2 ] && s=0; echo $s";
    folder.script("problems/sum/rare.sh", rare);
    folder.judge("check --record").expect(1, "");
    folder
}

#[test]
fn a_declared_solution_gets_one_small_test_and_no_second() {
    let folder = with_a_rare_bug();
    folder.judge("harden sum").expect(0, "1 test added");
    assert_eq!(folder.read("fixtures/sum/hardened-1.in"), "3\n1 1 1\n");
    assert_eq!(folder.read("fixtures/sum/hardened-1.ans"), "3\n");
    folder.judge("harden sum").expect(0, "0 tests added");
    folder.judge("test sum -s problems/sum/rare.sh").expect(1, "Input of hardened-1");
}

#[test]
fn a_finding_is_kept_with_one_flag() {
    let folder = with_a_rare_bug();
    folder.judge("stress sum -s problems/sum/rare.sh --keep --cases 5000").expect(1, "kept as");
    assert_eq!(folder.read("fixtures/sum/stress-1.in"), "3\n1 1 1\n");
}

#[test]
fn a_mutant_that_passes_the_suite_is_failed() {
    if lacks(&["python3"]) {
        return;
    }
    let folder = problem("[[tests]]\nname = \"max\"\nshape = \"max\"\n");
    folder
        .write("problems/sum/sum.py", "n = int(input())\nif n == 2:\n    print('two')\nprint(n)\n");
    folder.edit("problems/sum/problem.toml", "sum.sh", "sum.py");
    folder.judge("check --record").expect(1, "");
    folder.judge("harden sum").expect(0, "sum.py:2: `False` for `n == 2`");
    assert_eq!(folder.read("fixtures/sum/hardened-1.in"), "2\n1000 1000\n");
}

#[test]
fn a_finding_outlives_a_later_fault() {
    let folder = with_a_rare_bug();
    let declared = "[[solutions]]\nfile = \"right.sh\"\nverdict = \"WA\"\n";
    folder.write("problems/sum/problem.toml", folder.read("problems/sum/problem.toml") + declared);
    let solver = folder.read("problems/sum/sum.sh").replace("#!/bin/sh\n", "");
    folder.script("problems/sum/right.sh", &solver);
    let found = folder.path("fixtures/sum/found-1.in");
    let breaking = format!("[ -e '{}' ] && exit 9\n{solver}", found.display());
    folder.script("problems/sum/sum.sh", &breaking);
    folder.judge("harden sum -j1").expect(2, "exit code 9");
    assert_eq!(folder.read("fixtures/sum/found-1.in"), "3\n1 1 1\n");
}
