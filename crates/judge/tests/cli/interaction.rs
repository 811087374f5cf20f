//! Interactive problems. The interactor says a number, and wants it doubled.

use crate::snapshot;
use crate::support::Folder;

const DOUBLE: &str = r#"#!read n < "$1"; echo $n; read said; [ "$said" = $((2 * n)) ] || { echo "wrong answer not $said" >&2; exit 1; }"#;

fn with_interactor() -> Folder {
    Folder::with(&[("interactor.sh", DOUBLE), ("tests/1.in", "21\n")])
}

#[test]
fn whoever_fails_first_decides() {
    let folder = with_interactor();
    for (solution, verdict) in [
        ("read n; echo $((2 * n))", "AC"),
        ("read n; echo 0; read more; kill -SEGV $$", "WA"),
        ("read n; echo 0; exec sleep 30", "WA"),
        ("yes", "WA"),
        ("true", "WA"),
        ("read n; exit 3", "RE"),
        ("read n; echo 42; read more; exit 3", "RE"),
        ("read n; echo 42; exec sleep 30", "TLE"),
        ("while :; do :; done", "TLE"),
    ] {
        folder.script("a.sh", solution);
        assert_eq!(
            folder.judge("test a.sh --json --time-limit 0.5").column("verdict"),
            verdict,
            "{solution}"
        );
    }
}

#[test]
fn a_failure_shows_the_transcript() {
    let folder = with_interactor();
    folder.write_all(&[
        ("wrong.sh", "#!read n; echo $((n % 30 * 2))"),
        ("mute.sh", "#!read n; read more"),
        ("gen.sh", "#!echo $((40 + $1))"),
    ]);
    folder.write_all(&[("valid.sh", r#"#!read n && [ "$n" -gt 0 ]"#), ("broken", "#!exit 3")]);
    snapshot!(folder.transcript(&[
        "test mute.sh --time-limit 0.2",
        "stress wrong.sh",
        "test wrong.sh",
        "test mute.sh --interactor broken"
    ]));
}

#[test]
fn the_users_environment_hides_no_missing_flush() {
    if crate::support::lacks(&["python3"]) {
        return;
    }
    let folder = with_interactor();
    folder.write("a.py", "import sys\nprint(2 * int(input()))\nsys.stdin.read()\n");
    folder
        .judge_with(&[("PYTHONUNBUFFERED", "1")], "test a.py --time-limit 0.5")
        .expect(1, "a flush may be missing");
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let folder = Folder::with(&[
        ("interactor.sh", r#"#!cat > "$2""#),
        ("check.sh", r#"#!cmp -s "$2" "$3""#),
        ("a.sh", "#!echo 5"),
    ]);
    folder.test("1", "", "5\n");
    folder.test("2", "", "6\n");
    assert_eq!(folder.judge("test a.sh --json").column("verdict"), "AC WA");
}

#[test]
fn a_problem_folder_may_be_interactive() {
    let manifest = "format = 1\ntitle = 'Double'\ntime-limit = 2\nmemory-limit = 64\n\
        programs = { generator = 'gen', validator = 'valid', solver = 'right', interactor = 'talk' }\n\
        solutions = [{ file = 'wrong', verdict = 'WA', score = 0 }]\ntests = [{ name = 'one', seed = 7 }]";
    let folder = Folder::with(&[
        ("problems/double/problem.toml", manifest),
        ("problems/double/gen", "#!echo $1"),
        ("problems/double/valid", "#!true"),
        ("problems/double/talk", DOUBLE),
        ("problems/double/right", "#!read n; echo $((2 * n))"),
        ("problems/double/wrong", "#!read n; echo $n"),
    ]);
    folder.judge("check double --record").expect(0, "double is sound");
    folder.judge("export double --to icpc --out package").expect(0, "");
    folder.judge("test package -s problems/double/right").expect(0, "score 100");
    folder.judge("test package -s problems/double/wrong").expect(1, "wrong answer not 7");
}
