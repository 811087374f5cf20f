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

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let (folder, solution) = (Folder::new(), "problems/salary-thuwc/solutions/replace-on-tie.rs");
    folder.copy(solution, solution);
    let line = format!("stress salary-thuwc -s {solution}");
    let printed = folder.judge(&line).expect(1, "").stdout;
    let finding = &printed[..printed.find("\nFound by").unwrap()];
    let readme = include_str!("../../../../README.md");
    assert!(readme.contains(&line) && readme.contains(finding), "{printed}");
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

#[test]
fn passing_on_nothing_is_no_pass() {
    let folder = echo_problem();
    folder.write_all(&[("silent", "#!true"), ("late", "#!touch started; sleep 30")]);
    folder
        .judge("stress -s silent --generator generator --naive silent --cases 9")
        .expect(2, "nothing was printed on any case");
    folder
        .judge("stress -s wrong --generator silent --naive wrong --cases 9")
        .expect(2, "every input was empty");
    let judge = folder.command("stress -s naive --generator late --naive naive").spawn().unwrap();
    wait_until(|| folder.path("started").exists());
    signal(&judge, rustix::process::Signal::INT);
    assert_eq!(Ran::from(judge.wait_with_output().unwrap()).expect(130, "interrupted").stdout, "");
}

#[test]
fn a_checker_needs_no_naive_solver_and_a_crash_needs_neither() {
    let folder = echo_problem();
    folder.write_all(&[
        ("same", r#"#!cmp -s "$1" "$2""#),
        ("crashing", r#"#!read n; echo $n; [ "$n" -lt 500 ]"#),
    ]);
    folder
        .judge("stress -s wrong --generator generator --checker same --validator validator")
        .expect(1, "Input:\n    50\n");
    folder
        .judge("stress -s wrong --generator generator --cases 5")
        .expect(0, "Answers were not compared");
    folder
        .judge("stress -s crashing --generator generator --validator validator --save kept")
        .expect(1, "Input:\n    500\n");
    folder.judge("test -s crashing --tests kept").expect(1, "RE");
    folder.judge("test -s wrong --tests kept").expect(0, "AC");
}

#[test]
fn a_failure_that_comes_and_goes_is_flaky() {
    let folder = echo_problem();
    let mark = folder.path("mark").display().to_string();
    folder.script(
        "moody",
        &format!("rmdir '{mark}' 2> /dev/null && exec cat; mkdir '{mark}'; echo wrong"),
    );
    for (solution, flaky) in [("moody", true), ("wrong", false)] {
        let line = format!(
            "stress -s {solution} --generator generator --naive naive --validator validator -j1 --json"
        );
        let report = folder.judge(&line).expect(1, "").json();
        assert_eq!(report["flaky"], flaky);
        assert!(folder.path(report["saved"].as_str().unwrap()).exists());
    }
}

#[test]
fn the_lines_to_paste_do_the_same_again_whatever_the_names() {
    let folder = echo_problem();
    let stress = r#"for name in wrong generator; do cp -- $name $'-a\t$(b)\n\xff\''$name; done
        judge stress --solution=$'-a\t$(b)\n\xff\'wrong' --generator=$'-a\t$(b)\n\xff\'generator' \
            --naive naive --save='-it is' --ignore-case --shrink-seconds 0.001"#;
    let report = folder.paste(stress).expect(1, "WA").stdout;
    let line = |label| report.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    assert_eq!(folder.paste(line("Found by:")).stdout, "920\n");
    assert!(line("Replay:").contains("--ignore-case"));
    folder.paste(line("Replay:")).expect(1, "found \"big\"");
}

#[test]
fn a_bug_past_the_naive_solvers_reach_is_found() {
    let folder = Folder::new();
    folder.copy("problems/salary-thuwc/solutions/accepted.rs", "mine.rs");
    folder.edit("mine.rs", "    let row =", "    assert!(n < 5000);\n    let row =");
    let report = folder
        .judge("stress salary-thuwc -s mine.rs --cases 301 --shrink-seconds 600 --json")
        .expect(1, "")
        .json();
    let input = report["input"].as_str().unwrap();
    assert_eq!(input, format!("5000 1 1\n{}1\n", "1 1\n".repeat(5000)));
}
