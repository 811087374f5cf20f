//! What contestants do without thinking. The problem is a + b.

use crate::support::{Folder, lacks};

const SUM: &str = "#!read a b; echo $((a + b))";

fn with_a_test(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.test("1", "1 2\n", "3\n");
    folder
}

#[test]
fn a_near_miss_stays_wrong_and_names_its_flag() {
    for (printed, answer, said) in [
        ("0.3333", "0.333333333", "--tolerance 1e-4, or set tolerance = 1e-4"),
        ("No", "NO", "--ignore-case, or set ignore-case = true"),
        ("no 0.5000001", "NO 0.5", "--tolerance 1e-6 --ignore-case"),
    ] {
        let folder = Folder::with(&[("a.sh", &format!("#!echo {printed}"))]);
        folder.test("1", "", answer);
        folder.judge("test a.sh").expect(1, said);
    }
    let far = with_a_test(&[("a.sh", "#!echo 3.5")]).judge("test a.sh").expect(1, "WA");
    assert!(!far.stdout.contains("--tolerance"));
}

#[test]
fn a_test_with_no_answer_is_shown_and_not_judged() {
    let folder = with_a_test(&[("a.sh", SUM), ("tests/2.in", "7000 77\n")]);
    folder
        .judge("test a.sh")
        .expect(1, "    7077\n")
        .expect(1, "Passed 1 of 2 tests; 1 not judged");
    let report = folder.judge("test a.sh --json").json();
    assert!(report["verdict"].is_null());
    assert_eq!(report["not_judged"][0]["output"], "7077\n");
}

#[test]
fn the_folders_above_give_defaults() {
    let folder = Folder::with(&[
        ("judge.toml", "format = 1\nignore-case = true\ntime-limit = 9\n"),
        ("b/judge.toml", "format = 1\ntime-limit = 3\n"),
        ("b/b.sh", "#!echo yes"),
        ("b/1.in", ""),
        ("b/1.ans", "YES"),
    ]);
    folder.judge("test b/b.sh").expect(0, "(3 s,");
    folder.paste("cd b && judge test").expect(0, "taking defaults from ../judge.toml");
}

#[test]
fn an_interpreter_with_no_row_runs_its_file() {
    let folder = with_a_test(&[("a.awk", "{ print $1 + $2 }")]);
    folder.judge("test a.awk --compiler 'awk -f'").expect(0, "AC");
    folder.judge("test a.awk").expect(2, "give it a #! line");
}

#[test]
fn a_compile_error_fits_a_screen_and_newer_cpp_builds() {
    if lacks(&["g++"]) {
        return;
    }
    let wrong = "#include <algorithm>\nint main() {\n  int a[3];\n  std::sort(a, a + 3, [](int x) { return x; });\n}";
    let newer = "#include <cstdio>\n#include <string>\nint main() { std::printf(\"%d\", 2 + std::string(\"ab\").contains('a')); }";
    let folder = with_a_test(&[("a.cpp", wrong), ("b.cpp", newer)]);
    let shown = folder.judge("test a.cpp").expect(1, "says:\n    a.cpp:4:").stdout;
    assert!(shown.lines().map(|line| line.len() / 80 + 1).sum::<usize>() < 24, "{shown}");
    assert!(folder.judge("test a.cpp --all-errors").stdout.len() > 2 * shown.len());
    folder.judge("test b.cpp").expect(0, "AC");
}

#[test]
fn java_sees_the_classes_beside_it_as_they_are_now() {
    if lacks(&["javac"]) {
        return;
    }
    let main =
        "class Solution { public static void main(String[] a) { System.out.println(Lib.n()); } }";
    let library =
        "class Lib { static int n() { return 3; } public static void main(String[] a) {} }";
    let folder = with_a_test(&[("1A.java", main), ("Lib.java", library), ("B.java", "unfinished")]);
    folder.judge("test 1A.java").expect(0, "AC");
    folder.edit("Lib.java", "return 3", "throw new Error()");
    let trace = folder.judge("test 1A.java").expect(1, "at Lib.n").stdout;
    assert!(!trace.contains("\\t"), "{trace}");
}

#[test]
fn a_bundle_has_every_header_of_the_users_and_builds_alone() {
    if lacks(&["g++"]) {
        return;
    }
    let source = "#include <cstdio>\n#include <mine/three>\nint main() { std::printf(\"%d\", three); } // sum\n";
    let folder = Folder::with(&[
        ("judge.toml", "format = 1\nflags = \"-I lib -DLOCAL\"\n"),
        ("lib/mine/three", &format!("/* {} */\nint three = 3;", "x".repeat(70_000))),
        ("a/a.cpp", source),
        ("a/b.cpp", "int main() { return LOCAL; }"),
    ]);
    folder.paste("cd a && judge bundle a.cpp").expect(0, "past the 64 KB");
    let stripped = folder.judge("bundle a/a.cpp --strip").stdout;
    assert_eq!(
        stripped,
        "#include <cstdio>\nint three = 3;\nint main() { std::printf(\"%d\", three); }\n"
    );
    assert_eq!(folder.judge("bundle a/b.cpp").expect(1, "does not build alone").stdout, "");
    folder.judge("bundle a/b.cpp --unchecked").expect(0, "return LOCAL");
}
