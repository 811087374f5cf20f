//! A written spec, in `gen`, `validate` and `stress`.

use crate::snapshot;
use crate::support::{Folder, REPOSITORY};

pub const SUM: &str = "#!awk 'NR == 2 { for (i = 1; i <= NF; i++) s += $i; print s }'";
/// Counts equal neighbours once.
pub const WRONG_SUM: &str =
    "#!awk 'NR == 2 { for (i = 1; i <= NF; i++) if (i == 1 || $i != $(i - 1)) s += $i; print s }'";
const ARRAY: &str = "n\na[n]\n1 <= n <= 3000\n1 <= a <= 1000\n";

#[test]
fn a_spec_generates_validates_and_teaches() {
    let folder = Folder::with(&[
        ("input.spec", ARRAY),
        ("windows.spec", "\u{feff}n\r\na[n]\r\n1 ≤ n ≤ 3000\r\n1 ≤ a_i ≤ 10^3\r\n"),
        ("unbounded.spec", "n k\n1 <= n <= 5\n"),
        ("good.in", "2\n5 9\n"),
        ("bad.in", "2\n5 1001\n"),
    ]);
    snapshot!(folder.transcript(&[
        "gen input.spec --seed 3",
        "gen windows.spec --seed 3",
        "gen input.spec --max --where 'n <= 4; permutation(a)'",
        "gen input.spec --where 'n > 3000'",
        "gen unbounded.spec",
        "validate input.spec good.in bad.in",
    ]));
}

#[test]
fn a_spec_finds_and_shrinks_with_no_other_program() {
    let folder = Folder::with(&[
        ("a.spec", ARRAY),
        ("a.sh", WRONG_SUM),
        ("brute.sh", SUM),
        ("given.txt", "6\n900 4 77 77 3 12\n"),
    ]);
    for flags in ["--cases 500", "--input given.txt"] {
        let report = folder.judge(&format!("stress a.sh --json {flags}")).expect(1, "").json();
        assert_eq!(report["input"], "2\n1 1\n");
        assert!(report["spec"].is_null() && report["doubt"].is_null());
    }
    folder.judge("stress a.sh --cases 40 --where 'distinct(a)'").expect(0, "passed 40 cases");
}

#[test]
fn with_no_naive_solver_a_spec_tests_the_full_limits() {
    let folder =
        Folder::with(&[("input.spec", ARRAY), ("a.sh", "#!read n; [ $n -lt 3000 ] && echo 1")]);
    let report =
        folder.judge("stress a.sh --json --cases 400 --shrink-seconds 0").expect(1, "").json();
    assert_eq!(report["verdict"], "RE");
    assert!(report["input"].as_str().unwrap().starts_with("3000\n"));
}

/// Each side draws inputs for the other, and both have to rule alike when one number is changed.
#[test]
fn built_in_specs_agree_with_the_strict_readers() {
    let folder = Folder::new();
    for id in ["salary-thuwc", "salary-reordered", "best-moments"] {
        let spec = format!("'{REPOSITORY}/problems/{id}/input.spec'");
        let mut inputs = Vec::new();
        for seed in 1..=3 {
            for source in [&spec, id] {
                inputs.push(
                    folder.judge(&format!("gen {source} --seed {seed}")).expect(0, "").stdout,
                );
            }
        }
        let valid = inputs.len();
        let least = folder.judge(&format!("gen {spec} --shape min")).expect(0, "").stdout;
        for (place, _) in least.match_indices('1') {
            for value in ["0", "2", "1000000000", "1000000001"] {
                inputs.push([&least[..place], value, &least[place + 1..]].concat());
            }
        }
        for (number, input) in inputs.iter().enumerate() {
            folder.write("1.in", input);
            let [by_spec, by_reader] =
                [&spec, id].map(|it| folder.judge(&format!("validate {it} 1.in")).code);
            assert!(by_spec == by_reader && (number >= valid || by_spec == 0), "{id}:\n{input}");
        }
    }
}
