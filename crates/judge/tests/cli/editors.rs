//! What an editor gets: streams and places in the JSON, a line for its matcher, and a debugger.

use crate::support::{Folder, REPOSITORY, lacks};
use serde_json::{Value, json};

/// Each goes wrong in its second line.
const FAULTS: [(&str, &str, &str); 12] = [
    ("g++", "no build.cpp", "#include <vector>\nint main() { return x; }"),
    ("g++", "crash.cpp", "int main() {\n    return *(volatile int *)0;\n}"),
    ("rustc", "unbuilt.rs", "fn main() { let idle = 1;\n    x\n}"),
    ("rustc", "crash.rs", "fn main() {\n    None::<u8>.unwrap();\n}"),
    ("python3", "unbuilt.py", "pass\nif"),
    ("python3", "crash.py", "import json\ndef f(): json.loads('')\nf()"),
    ("javac", "Unbuilt.java", "public class Unbuilt {\n    int x = y;\n}"),
    (
        "javac",
        "crash.java",
        "public class Main {\n    public static void main(String[] x) { Integer.parseInt(\"\"); }\n}",
    ),
    ("node", "unbuilt.js", "1;\nlet let;\n"),
    ("node", "crash.js", "1;\nnull.x;\n"),
    ("go", "unbuilt.go", "package main\nfunc main() { x }\n"),
    ("go", "crash.go", "package main\nfunc main() { panic(1) }\n"),
];

/// The task in the manual.
fn matcher() -> Value {
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/editors.md")).unwrap();
    let task: Value =
        serde_json::from_str(page.split("```").find_map(|it| it.strip_prefix("json")).unwrap())
            .unwrap();
    task["tasks"][0]["problemMatcher"]["pattern"].clone()
}

#[test]
fn the_manuals_matcher_and_the_json_name_the_line_in_every_language() {
    let (folder, matcher) = (Folder::new(), matcher());
    let pattern = regex_lite::Regex::new(matcher["regexp"].as_str().unwrap()).unwrap();
    folder.test("1", "", "");
    for (_, name, source) in FAULTS.into_iter().filter(|it| !lacks(&[it.0])) {
        folder.write(name, source);
        let said = folder.judge(&format!("test '{name}'")).stdout;
        let [found] = &Vec::from_iter(said.lines().filter_map(|it| pattern.captures(it)))[..]
        else {
            panic!("{said}")
        };
        let part = |key: &str| &found[matcher[key].as_u64().unwrap() as usize];
        assert_eq!([part("file"), part("line")], [name, "2"], "{said}");
        assert!(
            part("message").starts_with(if name.starts_with("crash") { "RE on 1" } else { "CE: " }),
            "{said}"
        );
        let report = folder.judge(&format!("test '{name}' --json")).json();
        assert_eq!([&report["file"], &report["line"]], [&json!(name), &json!(2)]);
    }
}

#[test]
fn a_failed_test_has_its_streams_up_to_a_size() {
    let folder = Folder::with(&[("a.sh", "#!echo aside >&2; cat")]);
    folder.test("1", "same\n", "same\n");
    folder.test("2", "in\n", "out\n");
    folder.test("3", "x".repeat(20_000), "out\n");
    let tests = folder.judge("test a.sh --json").json()["tests"].clone();
    let streams = |test: usize| {
        json!(["input", "expected", "actual", "stderr", "cut"].map(|key| &tests[test][key]))
    };
    assert_eq!(streams(0), json!([null, null, null, null, null]));
    assert_eq!(streams(1), json!(["in\n", "out\n", "in\n", "aside\n", null]));
    let start = "x".repeat(16 << 10);
    assert_eq!(streams(2), json!([start, "out\n", start, "aside\n", ["input", "actual"]]));
}

#[test]
fn the_debuggers_command_stops_at_the_crash() {
    let sources = [
        (
            "a.cpp",
            "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n);\n    if (n == 7) *(volatile int *)0 = 1;\n}",
        ),
        (
            "a.rs",
            "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\n    assert!(text != \"7\\n\");\n}",
        ),
    ];
    let folder = Folder::with(&sources);
    folder.test("1", "7\n", "");
    for (name, _) in sources.into_iter().filter(|_| !lacks(&["g++", "gdb"])) {
        let report = folder.judge(&format!("test {name} --json")).json();
        let trace =
            folder.paste(&format!("{} -batch -ex bt", report["debugger"].as_str().unwrap())).stdout;
        assert!(
            trace.lines().any(|it| it.starts_with('#') && it.ends_with(&format!("{name}:3"))),
            "{trace}"
        );
    }
}
