//! `judge test --tests`: files as people have them, and how outputs are compared.

use crate::snapshot;
use crate::support::Folder;

fn with_cat() -> Folder {
    let folder = Folder::new();
    folder.script("cat", "exec cat");
    folder
}

#[test]
fn everyday_files_get_the_verdicts_of_clean_ones() {
    let folder = Folder::new();
    let name = "my решение; $(x) 解";
    // It fails unless its input arrives clean.
    folder.script(name, r#"read a; read b; echo "[$a][$b]""#);
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let files: [(&str, Vec<u8>); 9] = [
        ("crlf.in", "1\r\n2\r\n".into()),
        ("crlf.out", "[1][2] \r\n".into()),
        ("mark.IN", "\u{feff}1\n2".into()),
        ("mark.ANS", "\u{feff}[1][2]".into()),
        ("power shell.in", utf16("1\r\n2\r\n")),
        ("power shell.ans", utf16("[1][2]\r\n")),
        ("._crlf.in", "resource fork".into()),
        ("wrong.in", "1\r\n2\r\n".into()),
        ("wrong.ans", utf16("[1][3]\r\n")),
    ];
    files.iter().for_each(|(name, bytes)| folder.write(&format!("тесты 1/{name}"), bytes));
    let ran = folder.judge(&format!("test -s '{name}' --tests 'тесты 1' --json"));
    assert_eq!(ran.column("verdict"), "AC AC AC WA");
    assert_eq!((ran.code, &ran.json()["score"]), (1, &75.into()));
}

#[test]
fn tests_run_in_natural_order() {
    let folder = with_cat();
    ["10", "2", "1"].iter().for_each(|name| folder.test(name, "x", "x"));
    assert_eq!(folder.judge("test -s cat --tests tests --json").column("name"), "1 2 10");
}

#[test]
fn a_gap_in_the_tests_is_an_error() {
    let folder = with_cat();
    folder.write("empty/notes.txt", "");
    folder.test("1", "x", "x");
    folder.write("tests/2.in", "x");
    snapshot!(folder.transcript(&[
        "test -s cat --tests tests",
        "test -s cat --tests empty",
        "test -s cat --tests missing",
    ]));
}

#[test]
fn a_tolerance_or_a_checker_decides() {
    let folder = with_cat();
    folder.test("1", "0.3333", "0.33333333");
    folder.script("lenient", r#"grep -q 0.3333 "$1" && grep -q 0.33333333 "$3""#);
    folder.script("strict", r#"cmp -s "$2" "$3" || { echo too coarse >&2; exit 1; }"#);
    folder.script("contrary", "exit 1");
    folder.script("broken", "echo no such line >&2; exit 3");
    let lines = [
        "--tolerance 1e-3",
        "--tolerance 1e-6",
        "--checker lenient",
        "--checker strict",
        "--checker contrary",
        "--checker broken",
    ];
    let lines = lines.map(|flags| format!("test -s cat --tests tests {flags}"));
    snapshot!(folder.transcript(&lines.each_ref().map(String::as_str)));
}
