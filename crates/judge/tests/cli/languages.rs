//! Each row of the table of languages.

use crate::support::{Folder, Ran, lacks};

const JAVA: &str = r#"package contest.round1;
    // public class Decoy {
    class Helper { public static class Inner {} static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; } }
    public final class Answer {
        public static void main(String[] arguments) { System.out.println(Helper.depth(4200000) / 100000); }
    }"#;

pub fn expecting_42() -> Folder {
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
        ("g++", "b.C", "#include <iostream>\nint main() { std::cout << 42; }"),
        ("rustc", "judged.rs", r#"fn main() { println!("{}", 42 * cfg!(ONLINE_JUDGE) as u8) }"#),
        ("go", "a_test.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(42) }"),
        ("node", "a.js", "const f = n => n ? f(n - 1) + 1 : 0; console.log(f(420000) / 10000)"),
        ("kotlinc", "my-answer.kt", "package a.b\nfun main() = println(42)"),
        ("javac", "a.java", JAVA),
    ];
    let folder = expecting_42();
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        let line = format!("test '--solution={name}' --tests tests --time-limit 20");
        folder.write(name, source);
        folder.judge(&line).expect(0, "AC");
        folder.write(name, format!("{source} )"));
        folder.judge(&line).expect(1, "CE: the compiler says");
    }
}

#[test]
fn a_missing_compiler_or_language_is_named() {
    let folder = expecting_42();
    folder.write("a.cpp", "");
    folder.write("a.hs", "");
    let ran =
        folder.command("test -s a.cpp --tests tests").env("PATH", "").env_remove("CXX").output();
    Ran::from(ran.unwrap()).expect(2, "a.cpp needs g++, which was not found");
    folder.judge("test -s a.hs --tests tests").expect(2, "neither executable nor");
}

#[test]
fn a_broken_toolchain_is_no_compile_error() {
    let folder = expecting_42();
    folder.write_all(&[
        ("a.rs", ""),
        ("a.py", ""),
        ("shim", "#!echo no toolchain is installed >&2; exit 1"),
    ]);
    for name in ["a.rs", "a.py"] {
        folder
            .judge(&format!("test {name} --compiler ./shim"))
            .expect(2, "shim does not work here");
    }
    folder
        .judge_with(&[("RUSTC", "absent-rustc -g")], "test a.rs")
        .expect(2, "needs absent-rustc,");
}

#[test]
fn a_compiler_variable_may_hold_flags_and_a_wrapper() {
    let folder = expecting_42();
    folder.write(
        "a.rs",
        r#"fn main() { let r#async = 42; println!("{}", async * cfg!(mine) as u8) }"#,
    );
    folder
        .judge_with(&[("RUSTC", "env rustc --cfg mine --edition=2015")], "test a.rs")
        .expect(0, "AC");
}

#[test]
fn pypy_runs_by_the_compiler_flag() {
    if !lacks(&["pypy3"]) {
        let folder = expecting_42();
        folder.write("a.py", "import __pypy__\nprint(42)");
        folder.judge("test a.py --compiler pypy3 --time-limit 20").expect(0, "AC");
    }
}

#[test]
fn a_runtime_is_out_of_memory_only_when_its_heap_is() {
    let sources = [
        (
            "javac",
            "a.java",
            "class A { public static void main(String[] a) { new Thread(() -> { byte[][] all = new byte[COUNT][1 << 20]; System.out.println(42); }).start(); } }",
        ),
        (
            "node",
            "a.js",
            "const all = []; while (all.length < COUNT) all.push(new Array(1 << 17).fill(0.5)); console.log(42)",
        ),
        (
            "go",
            "a.go",
            "package main\nimport (\"bytes\"; \"fmt\")\nvar all [][]byte\nfunc main() { for len(all) < COUNT { all = append(all, bytes.Repeat([]byte{1}, 1<<20)) }; fmt.Println(42) }",
        ),
        ("python3", "a.py", "all = [b'x' * 2**20 for _ in range(COUNT)]\nprint(42)"),
    ];
    let folder = expecting_42();
    for (_, name, source) in sources.into_iter().filter(|(tool, ..)| !lacks(&[tool])) {
        for (mib, code, verdict) in [("80", 0, "AC"), ("400", 1, "MLE")] {
            folder.write(name, source.replace("COUNT", mib));
            folder
                .judge(&format!("test {name} --memory-limit 128 --time-limit 20"))
                .expect(code, verdict);
        }
    }
}
