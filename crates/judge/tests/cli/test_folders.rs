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
fn a_gap_in_the_tests_is_named() {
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

/// The tests that are found, in a folder where each file holds the digits of its own name.
fn found(files: &str) -> crate::support::Ran {
    let folder = with_cat();
    files.split(' ').for_each(|name| {
        folder.write(&format!("t/{name}"), name.replace(|it: char| !it.is_ascii_digit(), ""))
    });
    folder.judge("test -s cat --tests t --json")
}

#[test]
fn tests_are_found_however_they_are_kept() {
    for (files, names) in [
        ("1.in 1.ans big/2.in big/2.out in.in in.ans out.in out.ans", "1 big/2 in out"),
        ("01 01.a 02 02.a problem.xml", "01 02"),
        ("input1.txt output1.txt input10.txt output10.txt notes.txt", "input1 input10"),
        ("in/a1.txt out/a1.txt in/2.in out/2.ans", "in/2 in/a1"),
        ("input/input00.txt output/output00.txt", "input/input00"),
        (
            "SUM/TEST01/SUM.INP SUM/TEST01/sum.out SUM/Test02/Sum.inp SUM/Test02/SUM.OUT",
            "SUM/TEST01/SUM SUM/Test02/Sum",
        ),
        ("I.1 O.1 I.2 O.2 a.out", "I.1 I.2"),
        (
            "1.in 1.ans ._2.in .#3.in #4.in# 5.in~ 6.in.bak __MACOSX/7.in .git/8.in 1.in:Zone.Identifier",
            "1",
        ),
        ("1.in 1.ans input.txt output.txt", "1"),
        ("1.in 1.ans 1.actual big/2.in big/2.ans", "1 big/2"),
    ] {
        assert_eq!(found(files).expect(0, "").column("name"), names);
    }
}

#[test]
fn a_missing_file_or_a_second_reading_is_named() {
    for (files, name) in [("01 01.a 02", "02"), ("input1.txt output1.txt input2.txt", "input2")] {
        assert_eq!(found(files).expect(1, "").json()["not_judged"][0]["name"], name);
    }
    found("in1.txt input1.txt out1.txt").expect(2, "could each be the input for t/out1.txt");
    let folder = with_cat();
    folder.write_all(&[("t/input1.txt", "1"), ("t/output1.txt", "1"), ("t/answer1.txt", "2")]);
    folder.judge("test -s cat --tests t").expect(2, "could each be the answer to t/input1.txt");
    folder.write_all(&[("u/1.in", "1"), ("u/1.ans", "1"), ("u/1.out", "2")]);
    folder.judge("test -s cat --tests u").expect(0, "u/1.ans and u/1.out could each be the answer");
}
