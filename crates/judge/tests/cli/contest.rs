//! A solution as the only argument, in a contestant's folder.

use crate::snapshot;
use crate::support::{Folder, lacks, signal, wait_until};
use std::fs::{self, File};

const SUM: &str = "#!read a b; echo $((a + b))";

#[test]
fn tests_and_programs_are_found_beside_the_solution() {
    let folder = Folder::with(&[
        ("p/a.sh", "#!read a b; echo $((a | b))"),
        ("p/gen.sh", "#!echo $1 1"),
        ("p/brute.sh", SUM),
        ("p/test/sample-1.in", "1 2\n"),
        ("p/test/sample-1.out", "3\n"),
        ("p/judge.toml", "format = 1\ntime-limit = 1.5\n"),
    ]);
    let mut shown =
        folder.transcript(&["test p/a.sh", "stress p/a.sh", "test p/a.sh --time-limit 3"]);
    folder.write_all(&[("p/naive.py", ""), ("p/tests/1.in", ""), ("p/tests/1.ans", "")]);
    shown += &folder.transcript(&["stress p/a.sh", "test p/a.sh", "test p/b.cpp", "test p"]);
    folder.write("p/judge.toml", "format = 1\n\ntimelimit = 2");
    snapshot!(shown + &folder.transcript(&["run p/a.sh"]));
}

#[test]
fn in_one_folder_for_a_whole_contest_each_solution_has_its_own_tests() {
    let folder = Folder::with(&[
        ("a.sh", SUM),
        ("b.py", ""),
        ("a1.in", "1 2"),
        ("a1.out", "3"),
        ("b1.in", "1 2"),
        ("b1.out", "2"),
    ]);
    assert_eq!(folder.judge("test a.sh --json").expect(0, "").column("name"), "a1");
}

#[test]
fn a_wrong_answer_is_cut_to_a_screen() {
    let numbers = |count| Vec::from_iter((1..=count).map(|it: u32| it.to_string()));
    let (column, row) = (numbers(500).join("\n"), numbers(500).join(" "));
    let folder = Folder::with(&[(
        "a.sh",
        "#!seq 30 >&2; sed 's/^200$/0/; s/ 300 / 3000 /; s/xy/xz/; /^500$/d'",
    )]);
    let mut shown = String::new();
    for text in [column, row, format!("{0}y{0}", "x".repeat(200))] {
        folder.test("1", &text, &text);
        shown += &folder.transcript(&["test a.sh"]);
    }
    assert!(shown.lines().all(|line| line.len() <= 80 || line.contains("MiB")));
    snapshot!(shown);
}

#[test]
fn a_crash_is_explained_by_a_debug_build_and_warnings_are_kept() {
    let cpp = "#include <cstdio>\n#include <vector>\nint forgot(int n) { if (n) return 1; }\nint main() {\n  std::vector<int> none;\n  std::printf(\"%d\", none[std::getchar()]);\n}";
    let sources = [
        ("g++", "a.cpp", cpp, "a.cpp:6: attempt to subscript container"),
        (
            "gcc",
            "a.c",
            "int main(int n, char **words) {\n  int unset;\n  return *words[n] + unset;\n}",
            "a.c:3: load of null pointer",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() {\n  let idle = 0;\n  std::process::exit([1, 2][std::env::args().len() - 2]);\n}",
            "a.rs:3: attempt to subtract with overflow",
        ),
    ];
    for (_, name, source, diagnosis) in sources.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        let folder = Folder::with(&[(name, source), ("tests/1.in", "1"), ("tests/1.ans", "1")]);
        for _ in ["built", "cached"] {
            folder
                .judge(&format!("test {name}"))
                .expect(1, "RE")
                .expect(1, diagnosis)
                .expect(1, "warning: ");
        }
    }
}

#[test]
fn run_uses_the_users_own_streams() {
    let folder = Folder::with(&[("a.sh", r#"#!read a; echo "$a $1"; exit $2"#)]);
    assert_eq!(
        folder.paste("echo typed | judge run a.sh -- '-x y' 0").expect(0, " MiB").stdout,
        "typed -x y\n"
    );
    folder.judge("run a.sh -- x 3").expect(1, "RE: ended with exit code 3");
}

#[test]
fn named_files_serve_the_solution_and_the_naive_solver() {
    let folder = Folder::with(&[
        ("a.sh", "#!read a b < add.in; echo $((a | b)) > add.out"),
        ("forgetful.sh", SUM),
        ("brute.sh", "#!read a b < add.in; echo $((a + b)) > add.out"),
        ("gen.sh", "#!echo $1 1"),
        ("judge.toml", "format = 1\ninput-file = 'add.in'\noutput-file = 'add.out'"),
        ("add.out", "mine"),
    ]);
    folder.test("1", "1 2\n", "3\n");
    folder.judge("test a.sh").expect(0, "AC");
    folder.judge("test forgetful.sh").expect(1, "wrote no add.out");
    folder.judge("stress a.sh").expect(1, "expected \"2\", found \"1\"");
    folder.judge("test a.sh --output-file ../add.out").expect(2, "with no folder");
    assert_eq!(folder.read("add.out"), "mine");
}

#[test]
fn watch_follows_every_kind_of_save_and_stops_a_stale_run() {
    let folder = Folder::with(&[("a.sh", "#!echo 4")]);
    folder.test("1", "1 2\n", "3\n");
    fs::create_dir(folder.path("logs")).unwrap();
    let mut command = folder.command("test a.sh --watch --time-limit 100");
    let mut judge = command.stdout(File::create(folder.path("logs/out")).unwrap()).spawn().unwrap();
    let shows = |text: &str| wait_until(|| folder.read("logs/out").contains(text));
    let save_by_renaming = |body: &str| {
        folder.script("logs/new", body);
        fs::rename(folder.path("logs/new"), folder.path("a.sh")).unwrap();
    };
    shows("WA, score 0");
    save_by_renaming(&format!("touch '{}'; exec sleep 100", folder.path("logs/stale").display()));
    wait_until(|| folder.path("logs/stale").exists());
    save_by_renaming(&SUM[2..]);
    shows("passed 1 of 1");
    folder.test("2", "2 2\n", "4\n");
    shows("passed 2 of 2");
    signal(&judge, rustix::process::Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    assert!(!folder.read("logs/out").contains("TLE"));
}
