//! The cache of builds never gives a stale or a damaged one.

use crate::languages::expecting_42;
use crate::support::lacks;
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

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
fn whatever_changes_a_build_is_noticed() {
    if lacks(&["gcc", "ar"]) {
        return;
    }
    let header = "#include <value.h>";
    let linked = "extern int value;";
    let optional =
        "#if __has_include(\"new.h\")\n#include \"new.h\"\n#else\n#include <value.h>\n#endif";
    for (declaration, variables, flags, change) in [
        (header, &[][..], "-isystem lib", "echo 'int value = 43;' > lib/value.h"),
        (header, &[("CPATH", "lib")], "", "echo 'int value = 43;' > lib/value.h"),
        (
            header,
            &[("C_INCLUDE_PATH", "early:lib")],
            "",
            "mkdir early; echo 'int value = 43;' > early/value.h",
        ),
        ("#include \"value.h\"", &[], "-Ilib", "echo 'int value = 43;' > value.h"),
        (optional, &[], "-Ilib", "echo 'int value = 43;' > new.h"),
        ("", &[], "-include lib/value.h", "echo 'int value = 43;' > lib/value.h"),
        (linked, &[], "second.c -pipe", "echo 'int value = 43;' > lib/value.h"),
        (linked, &[], "second.o", "echo 'int value = 43;' | gcc -xc -c - -o second.o"),
        (
            linked,
            &[],
            "-Llib -lsecond",
            "echo 'int value = 43;' | gcc -xc -c - -o second.o; ar r lib/libsecond.a second.o",
        ),
        ("int value = VALUE;", &[], "@options", "echo -DVALUE=43 > options"),
    ] {
        let folder = expecting_42();
        folder.write_all(&[
            ("lib/value.h", "int value = 42;"),
            ("second.c", "#include \"lib/value.h\""),
            ("options", "-DVALUE=42"),
        ]);
        folder.write(
            "a.c",
            format!("#include <stdio.h>\n{declaration}\nint main() {{ printf(\"%d\", value); }}"),
        );
        folder.paste("gcc -c second.c && ar rc lib/libsecond.a second.o").expect(0, "");
        let line = format!("test a.c '--flags={flags}'");
        folder.judge_with(variables, &line).expect(0, "AC");
        folder.paste(change).expect(0, "");
        folder.judge_with(variables, &line).expect(1, "found \"43\"");
    }
}

#[test]
fn a_variable_that_rust_reads_is_noticed() {
    let folder = expecting_42();
    folder.write("a.rs", r#"fn main() { println!(env!("ANSWER")) }"#);
    folder.judge_with(&[("ANSWER", "42")], "test a.rs").expect(0, "AC");
    folder.judge_with(&[("ANSWER", "43")], "test a.rs").expect(1, "WA");
}

#[test]
fn the_standard_header_is_precompiled_once_and_macros_before_it_still_count() {
    if lacks(&["g++"]) {
        return;
    }
    let mut folder = expecting_42();
    folder.cache = folder.path("cache");
    folder.script("logging", r#"case "$*" in *c++-header*) echo header;; *-MD*) echo source;; esac >> log; exec g++ "$@""#);
    for (first_line, verdict) in [("", "RE"), ("// Again.", "RE"), ("#define NDEBUG", "AC")] {
        folder.write("a.cpp", format!("{first_line}\n#include <bits/stdc++.h>\nint main() {{ assert(0); std::cout << 42; }}"));
        for _ in 0..2 {
            assert_eq!(
                folder.judge("run a.cpp --compiler ./logging").stdout == "42",
                verdict == "AC"
            );
        }
    }
    assert_eq!(folder.read("log"), "header\nsource\nsource\nsource\n");
}

#[test]
fn a_damaged_build_is_made_again() {
    let mut folder = expecting_42();
    folder.cache = folder.path("cache");
    folder.write("a.rs", r#"fn main() { println!("42") }"#);
    folder.judge("test a.rs").expect(0, "AC");
    for damage in [
        "truncate -s 900 cache/builds/*/main",
        "chmod -x cache/builds/*/main",
        "truncate -s 9 cache/builds/*.json",
    ] {
        folder.paste(damage).expect(0, "");
        folder.judge("test a.rs").expect(0, "AC");
    }
}

#[test]
fn the_cache_drops_its_oldest_entries_and_nothing_else() {
    let mut folder = expecting_42();
    folder.cache = folder.path("");
    let names = ["tests/mine.dat", "tests/00000000000000aa.dat", "tests/00000000000000bb.dat"];
    for (age, name) in [3000, 2000, 1000].into_iter().zip(names) {
        let file = File::create(folder.path(name)).unwrap();
        file.set_len(60 << 20).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
    }
    folder.write("a.rs", r#"fn main() { println!("42") }"#);
    folder.judge_with(&[("JUDGE_CACHE_MIB", "100")], "test a.rs").expect(0, "AC");
    assert_eq!(names.map(|name| fs::exists(folder.path(name)).unwrap()), [true, false, true]);
}
