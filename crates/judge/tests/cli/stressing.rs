//! `judge stress`

use crate::snapshot;
use crate::support::{Folder, REPOSITORY, Ran, signal, wait_until};

fn stress(id: &str, solution: &str, flags: &str) -> serde_json::Value {
    let solution = format!("{REPOSITORY}/problems/{id}/solutions/{solution}.rs");
    let line =
        format!("stress {id} -s '{solution}' --json --cases 2000 --shrink-seconds 600 {flags}");
    Folder::new().judge(&line).expect(1, "").json()
}

#[test]
fn classic_bugs_shrink_to_the_fewest_numbers() {
    for (id, solution, numbers) in [
        ("salary-thuwc", "replace-on-tie", 8),
        ("salary-thuwc", "always-last", 6),
        ("best-moments", "last-tie", 9),
    ] {
        for seed in 1..=4 {
            let report = stress(id, solution, &format!("--seed {seed}"));
            assert_eq!(
                report["input"].as_str().unwrap().split_whitespace().count(),
                numbers,
                "{report}"
            );
        }
    }
}

#[test]
fn a_bug_between_large_neighbours_shrinks_to_where_it_starts() {
    assert_eq!(
        stress("salary-thuwc", "float-salaries", "")["input"],
        "1 1 1\n1 16777217\n16777216\n"
    );
}

#[test]
fn jobs_do_not_change_the_finding() {
    let [one, many] = ["-j1", "-j7"].map(|jobs| stress("best-moments", "any-attribute", jobs));
    for field in ["cases", "generated_by", "input"] {
        assert_eq!(one[field], many[field]);
    }
}

#[test]
fn a_finding_is_shown_saved_and_replayed() {
    let folder = Folder::new();
    folder.copy("problems/salary-thuwc/solutions/replace-on-tie.rs", "mine.rs");
    folder.write("failures/salary-thuwc/1.actual", "kept");
    folder.write(
        "given.in",
        folder
            .judge("gen salary-thuwc --shape jumps --set n=300,q=300,k=20")
            .stdout
            .replace('\n', "\r\n"),
    );
    folder.write("invalid.in", "1 1 1\n1 0\n1\n");
    snapshot!(folder.transcript(&[
        "stress salary-thuwc -s mine.rs",
        "stress salary-thuwc -s mine.rs --input given.in",
        "stress salary-thuwc -s mine.rs --input invalid.in",
        "test salary-thuwc -s mine.rs --tests failures/salary-thuwc",
    ]));
    assert_eq!(folder.read("failures/salary-thuwc/1.actual"), "kept");
}

/// A problem in shell scripts: print the number that was read.
fn echo_problem() -> Folder {
    let folder = Folder::new();
    folder.script("generator", "echo $(( $1 * 7919 % 1000 + 1 ))");
    folder.script("naive", "exec cat");
    folder.script("validator", r#"read n && [ "$n" -ge 1 ] && ! read more"#);
    folder.script("wrong", r#"read n; [ "$n" -lt 50 ] && echo "$n" || echo big"#);
    folder
}

#[test]
fn any_programs_will_do() {
    let folder = echo_problem();
    folder.script("crashing", r#"read n; [ "$n" -lt 500 ] || kill -SEGV $$; echo "$n""#);
    folder.script("constant", "echo 5");
    snapshot!(folder.transcript(&[
        "stress -s wrong --generator generator --naive naive --validator validator",
        "stress -s crashing --generator generator --naive naive --validator validator",
        "stress -s naive --generator constant --naive naive --cases 5",
    ]));
}

#[test]
fn without_a_validator_no_input_is_invented() {
    let folder = echo_problem();
    folder.script("generator", "case $1 in 1) echo 7000;; 3) echo 600;; *) echo 1000;; esac");
    let ran = folder.judge("stress -s wrong --generator generator --naive naive --json");
    assert_eq!(ran.expect(1, "no-validator").json()["input"], "600\n");
}

#[test]
fn a_timeout_is_a_finding() {
    let folder = echo_problem();
    folder.script("stuck", "exec sleep 30");
    let line = "stress -s stuck --generator generator --naive naive --time-limit 0.05 --shrink-seconds 0.001";
    folder.judge(line).expect(1, "TLE");
}

#[test]
fn a_broken_jury_is_named() {
    let folder = echo_problem();
    folder.script("broken", "echo out of order >&2; exit 7");
    snapshot!(folder.transcript(&[
        "stress -s wrong --generator broken --naive naive",
        "stress -s wrong --generator generator --naive broken",
        "stress -s wrong --generator generator --naive naive --validator broken",
        "stress -s wrong --generator generator --naive naive --checker broken",
    ]));
}

#[test]
fn ctrl_c_keeps_the_smallest_case_so_far() {
    let folder = echo_problem();
    folder.script(
        "validator",
        r#"read n && [ "$n" -ge 1 ] || exit 1; [ "$n" = 920 ] || { touch shrinking; sleep 30; }"#,
    );
    let mut command = folder
        .command("stress -s wrong --generator generator --naive naive --validator validator -j1");
    let judge = command.spawn().unwrap();
    wait_until(|| folder.path("shrinking").exists());
    signal(&judge, rustix::process::Signal::INT);
    Ran::from(judge.wait_with_output().unwrap()).expect(1, "stopped early");
    assert_eq!(folder.read("failures/1.in"), "920\n");
}
