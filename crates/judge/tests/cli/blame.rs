//! `stress` and `harden` pass no failure that they saw, and name the program that is at fault.

use crate::setting::problem;
use crate::specs::SUM;
use crate::support::Folder;

const ARRAY: &str = "n; a[n]; 2 <= n <= 50; 1 <= a <= 100";

fn beside_a_spec(solution: &str) -> Folder {
    let folder = Folder::with(&[("a.sh", solution), ("brute.sh", SUM), ("input.spec", ARRAY)]);
    folder.test("1", "3\n5 2 5\n", "12\n");
    folder
}

#[test]
fn an_empty_answer_is_compared_if_a_sample_has_one() {
    let odd = "#!awk 'NR == 2 { for (i = 1; i <= NF; i++) if ($i % 2) print $i }'";
    let wrong = odd.replace("print $i", "{ print $i; any = 1 }; if (!any && NF > 2) print 0");
    let folder = Folder::with(&[("a.sh", &wrong), ("brute.sh", odd)]);
    folder.test("1", "3\n5 2 4\n", "5\n");
    folder.test("2", "2\n8 8\n", "");
    let report = folder.judge("stress a.sh --json --cases 300").expect(1, "").json();
    assert_eq!((&report["expected"], &report["actual"]), (&"".into(), &"0\n".into()));
}

#[test]
fn the_samples_are_run_and_held_to_the_spec() {
    let folder = beside_a_spec(&SUM.replace("print s", "print s == 12 ? 0 : s"));
    folder.judge("stress a.sh --cases 1").expect(1, "fails the test 1");
    folder.judge("stress a.sh --cases 1 --where 'n = 2; a = 1'").expect(1, "fails the test 1");

    let folder = beside_a_spec(&SUM.replace("print s", "print NF == 1 ? 0 : s"));
    folder.test("2", "1\n7\n", "7\n");
    folder.judge("stress a.sh --cases 5").expect(1, "fails the test 2");
    folder
        .judge("stress brute.sh --naive brute.sh --cases 5")
        .expect(2, "the spec rejects the test 2");
}

#[test]
fn a_generator_does_not_hide_a_failing_sample() {
    let wrong = SUM.replace("print s", "print s == 12 ? 0 : s");
    let folder =
        Folder::with(&[("a.sh", &wrong), ("brute.sh", SUM), ("gen.sh", "#!echo 1; echo $1")]);
    folder.test("1", "3\n5 2 5\n", "12\n");
    folder.judge("stress a.sh --cases 5 --no-guess").expect(1, "fails the test 1");
}

#[test]
fn what_the_validator_rejects_is_drawn_again() {
    let folder = beside_a_spec(&SUM.replace("print s", "print NF % 2 ? s : 0"));
    folder.script("valid.sh", "read n; [ $((n % 2)) = 1 ]");
    assert_eq!(folder.judge("stress a.sh --cases 20 --json").expect(0, "").json()["cases"], 20);
}

#[test]
fn a_pass_says_how_far_answers_were_compared() {
    let folder = beside_a_spec(SUM);
    folder.write_all(&[("brute.sh", &SUM.replace("print s", "if (NF > 30) exit 1; print s"))]);
    let report =
        folder.judge("stress a.sh --cases 301").expect(0, "Covered: a up to 100, n up to 50");
    report.expect(0, "Compared: a up to 100, n up to 2").expect(0, "Next: give a quicker --naive");
}

#[test]
fn a_solution_that_outlasts_the_search_is_the_one_that_is_blamed() {
    let folder = beside_a_spec("#!read n; [ $n = 3 ] && echo 12 || exec sleep 30");
    folder.script("brute.sh", "read n; [ $n = 3 ] && echo 12 || echo 0");
    folder.judge("stress a.sh --seconds 0.1 --time-limit 0.4 --shrink-seconds 0").expect(1, "TLE");
}

#[test]
fn a_generator_that_hangs_is_named() {
    let generator = "#![ $1 = 2 ] && exec sleep 30; echo 1; echo $1";
    let folder = Folder::with(&[("a.sh", SUM), ("brute.sh", SUM), ("gen.sh", generator)]);
    let ran = folder.judge("stress a.sh --seconds 2 -j2");
    ran.expect(0, "1 case went unanswered").expect(0, "gen.sh");
}

#[test]
fn harden_does_not_pass_on_nothing_or_past_a_failing_accepted_solution() {
    let folder = problem("[[tests]]\nname = \"max\"\nshape = \"max\"\n");
    folder.write("fixtures/sum/sample.ans", "701\n");
    folder.judge("harden sum").expect(1, "nothing was tried");
    let folder = problem(
        "[[solutions]]\nfile = \"no.sh\"\nverdict = \"AC\"\n[[tests]]\nname = \"max\"\nshape = \"max\"\n",
    );
    folder.script("problems/sum/no.sh", "echo 0");
    folder.write("fixtures/sum/sample.ans", "701\n");
    folder.judge("harden sum").expect(1, "no.sh should pass, but it gets WA on sample");
}
