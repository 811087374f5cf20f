//! A solution that is a binary of a Cargo package.

use crate::support::{Folder, signal, wait_until};

const SUM: &str = "fn main() {\n    let all = words::read();\n    println!(\"{}\", words::add(all[0], all[1]));\n}\n";
const LIBRARY: &str = "pub fn read() -> Vec<u8> {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
    text.split_whitespace().map(|it| it.parse().unwrap()).collect()\n}\npub fn add(a: u8, b: u8) -> u8 {\n    a + b\n}\n";
const SUITE: &str = "type: Batch\ntimelimit: 2s 500ms\nmatch: Lines\ncases:\n  - name: first\n    in: |\n      1 2\n    out: |\n      3\n  \
    - name: second\n    in: |\n      4 8\n    out: |\n      12\nextend:\n  - type: Text\n    path: ./a\n";

/// Its binary has a name of its own, and a sibling that is broken.
fn package() -> Folder {
    let manifest = "[package]\nname = \"day\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n\
        [[bin]]\nname = \"day-a\"\npath = \"src/bin/a.rs\"\n[dependencies]\nwords.path = \"words\"\n";
    Folder::with(&[
        ("day/Cargo.toml", manifest),
        (
            "day/words/Cargo.toml",
            "[package]\nname = \"words\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
        ),
        ("day/words/src/lib.rs", LIBRARY),
        ("day/src/bin/a.rs", SUM),
        ("day/src/bin/b.rs", "fn main() {\n    unfinished\n}\n"),
        ("day/testcases/a.yml", SUITE),
        ("day/testcases/b.yml", SUITE),
    ])
}

#[test]
fn it_is_built_with_its_dependencies_and_tested_on_its_saved_cases() {
    let folder = package();
    folder.write_all(&[
        ("day/testcases/a/in/own.txt", "5 5\n"),
        ("day/testcases/a/out/own.txt", "10\n"),
    ]);
    let ran = folder.judge("test day/src/bin/a.rs --json").expect(0, "");
    assert_eq!(ran.json()["time_limit"], 2.5);
    assert_eq!(ran.column("name"), "first second in/own");
    folder.paste("cd day/src/bin && echo 2 2 | judge run a.rs").expect(0, "4\n");
    folder.judge("test day/src/bin/b.rs").expect(1, "Place: day/src/bin/b.rs:2: CE");
    folder.edit("day/words/src/lib.rs", "a + b", "a * b");
    folder.judge("test day/src/bin/a.rs").expect(1, "WA");
}

#[test]
fn an_older_file_moved_into_place_is_built() {
    let folder = package();
    folder.write("older.rs", "fn main() {}\n");
    folder.judge("test day/src/bin/a.rs").expect(0, "AC");
    std::fs::rename(folder.path("older.rs"), folder.path("day/src/bin/a.rs")).unwrap();
    folder.judge("test day/src/bin/a.rs").expect(1, "WA");
}

#[test]
fn an_overflow_in_a_library_explains_a_wrong_answer() {
    let folder = package();
    folder.edit("day/testcases/a.yml", "4 8", "200 200");
    folder
        .judge("test day/src/bin/a.rs")
        .expect(1, "day/words/src/lib.rs:6: attempt to add with overflow");
}

#[test]
fn a_sibling_is_the_naive_solver_and_another_try_shares_the_cases() {
    let folder = package();
    folder.write("day/src/bin/a_brute.rs", SUM);
    folder
        .write("day/src/bin/a_or.rs", SUM.replace("words::add(all[0], all[1])", "all[0] | all[1]"));
    folder.judge("test day/src/bin/a_or.rs").expect(0, "passed 2 of 2");
    folder.write("day/src/bin/a.rs", folder.read("day/src/bin/a_or.rs"));
    folder.judge("stress day/src/bin/a.rs").expect(1, "--naive day/src/bin/a_brute.rs");
    assert_eq!(folder.read("day/src/bin/failures/a/1.in"), "1 3\n");
}

#[test]
fn the_saved_way_to_compare_is_kept_or_refused() {
    let folder = package();
    let with = |old: &str, new: &str| {
        folder.write("day/testcases/a.yml", SUITE.replace(old, new).replace("12\n", "12.01\n"));
        folder.judge("test day/src/bin/a.rs")
    };
    with("Lines", "Lines").expect(1, "WA");
    with("Lines", "{Float: {relative_error: 1e-2, absolute_error: ~}}").expect(0, "AC");
    with("Lines", "{Checker: {cmd: x}}").expect(2, "give --checker");
    with("Batch", "Interactive").expect(2, "the problem is interactive");
    with("2s 500ms", "soon").expect(2, "timelimit must be a time");
}

#[test]
fn a_lone_file_that_wants_a_crate_is_told_how_to_get_it() {
    let folder = Folder::with(&[("a.rs", "use words::read;\nfn main() {}\n")]);
    folder.test("1", "", "");
    folder.judge("test a.rs").expect(1, "a binary of a Cargo package");
}

#[test]
fn watch_follows_a_library_and_the_saved_cases() {
    let folder = package();
    folder.write("logs/out", "");
    let log = std::fs::File::create(folder.path("logs/out")).unwrap();
    let mut judge = folder.command("test day/src/bin/a.rs --watch").stdout(log).spawn().unwrap();
    wait_until(|| folder.read("logs/out").contains("passed 2 of 2"));
    folder.edit("day/words/src/lib.rs", "a + b", "a * b");
    wait_until(|| folder.read("logs/out").contains("passed 0 of 2"));
    folder.edit("day/testcases/a.yml", "12\n", "32\n");
    wait_until(|| folder.read("logs/out").contains("passed 1 of 2"));
    signal(&judge, rustix::process::Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}
