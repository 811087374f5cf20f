//! Building solutions.

use crate::support::{Folder, Ran, lacks};

fn expecting_42() -> Folder {
    let folder = Folder::new();
    folder.test("1", "", "42\n");
    folder
}

#[test]
fn each_language_runs_or_fails_to_compile() {
    let sources = [
        ("rustc", "my solution.v2.rs", r#"fn main() { println!("42") }"#),
        ("g++", "-a.CPP", "#include <cstdio>\nint main() { std::puts(\"42\"); }"),
        (
            "gcc",
            "a.c",
            "#include <math.h>\n#include <stdio.h>\nint main(int n) { printf(\"%.0f\", cbrt(74088 * n)); }",
        ),
        ("python3", "a.py", "print(42)"),
    ];
    let folder = expecting_42();
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        let line = format!("test '--solution={name}' --tests tests");
        folder.write(name, source);
        folder.judge(&line).expect(0, "AC");
        folder.write(name, format!("{source} )"));
        folder.judge(&line).expect(1, "CE: the compiler says");
    }
}

#[test]
fn an_edit_to_an_included_file_is_noticed() {
    if lacks(&["gcc"]) {
        return;
    }
    let folder = expecting_42();
    folder.write(
        "a.c",
        "#include <stdio.h>\n#include \"my value.h\"\nint main() { printf(\"%d\", VALUE); }",
    );
    let with = |header: &str, flags: &str| {
        folder.write("my value.h", header);
        folder.judge(&format!("test -s a.c --tests tests {flags}"))
    };
    with("#define VALUE 42", "").expect(0, "AC");
    with("#define VALUE 43", "").expect(1, "WA");
    with("", "--flags -DVALUE=42").expect(0, "AC");
    with("", "--flags -DVALUE=43").expect(1, "WA");
}

#[test]
fn an_unchanged_source_is_built_once() {
    let folder = expecting_42();
    folder.write("a.rs", r#"fn main() { println!("42") }"#);
    folder.script("counting", r#"[ "$1" = --version ] || echo build >> log; exec rustc "$@""#);
    let line = "test -s a.rs --tests tests --compiler ./counting";
    folder.judge(line).expect(0, "AC");
    folder.judge(line).expect(0, "AC");
    assert_eq!(folder.read("log"), "build\n");
    folder.edit("a.rs", "42", "43");
    folder.judge(line).expect(1, "WA");
}

#[test]
fn a_missing_compiler_or_language_is_named() {
    let folder = expecting_42();
    folder.write("a.cpp", "");
    folder.write("A.java", "");
    let ran =
        folder.command("test -s a.cpp --tests tests").env("PATH", "").env_remove("CXX").output();
    Ran::from(ran.unwrap()).expect(2, "a.cpp needs g++, which was not found");
    folder.judge("test -s A.java --tests tests").expect(2, "neither executable nor");
}
