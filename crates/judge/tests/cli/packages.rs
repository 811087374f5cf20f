//! ICPC packages. The problem is a + b, and `or` is right only if the two share no bit.

use crate::snapshot;
use crate::support::{Folder, lacks};
use std::os::unix::fs::symlink;

pub const SUM: &str = "print(sum(map(int, input().split())))";
pub const OR: &str = "a, b = map(int, input().split())\nprint(a | b)";
const VALIDATOR: &str = "import sys\na, b = map(int, input().split())\nsys.exit(42 if 0 < min(a, b) and a + b < int((sys.argv + [999])[1]) else 43)";
pub const NEWER: &str = "problem_format_version: 2025-09\n";

/// `None` without Python.
pub fn package(settings: &str, files: &[(&str, &str)]) -> Option<Folder> {
    let folder = Folder::with(&[("or.py", OR), ("sum.py", SUM)]);
    let usual = [
        ("problem.yaml", settings),
        ("data/sample/1.in", "1 2\n"),
        ("data/sample/1.ans", "3\n"),
        ("submissions/accepted/sum.py", SUM),
        ("input_validators/v.py", VALIDATOR),
    ];
    usual
        .iter()
        .chain(files)
        .for_each(|(name, text)| folder.write_all(&[(&format!("p/{name}"), text)]));
    (!lacks(&["python3"])).then_some(folder)
}

const SECRET: [(&str, &str); 2] = [("data/secret/1.in", "99 45\n"), ("data/secret/1.ans", "144\n")];
const GROUPS: [(&str, &str); 6] = [
    ("data/secret/a/1.in", "4 1\n"),
    ("data/secret/a/1.ans", "5\n"),
    ("data/secret/b/2.in", "3 5\n"),
    ("data/secret/b/2.ans", "8\n"),
    ("data/secret/b/3.in", "8 1\n"),
    ("data/secret/b/3.ans", "9\n"),
];

#[test]
fn an_untidy_package_is_checked_as_far_as_it_can_be() {
    let untidy = [
        (".timelimit", "1\n"),
        ("data/secret/generate.py", ""),
        ("data/secret/1.in.bak", ""),
        ("input_validators/format.viva", ""),
        ("submissions/accepted/.gitkeep", ""),
        ("submissions/accepted/sum.hs", ""),
        ("submissions/accepted/old.py", "print sum(map(int, raw_input().split()))"),
        ("submissions/accepted/parts/__main__.py", "import adder"),
        ("submissions/accepted/parts/adder.py", SUM),
        ("submissions/run_time_error/zero.py", "1 // 0"),
        ("submissions/slow/sum.py", SUM),
        ("submissions/time_limit_exceeded/spin.py", "while True: pass"),
        ("submissions/wrong_answer/or.py", OR),
        ("submissions/wrong_answer/right.py", SUM),
    ];
    let Some(folder) =
        package("name: {fr: Somme}\nlicense: mine\ncolour: red", &[&SECRET[..], &untidy].concat())
    else {
        return;
    };
    let files = || judge_base::files::tree(&folder.path("p")).unwrap();
    let (before, ran) = (files(), folder.judge_with(&[("PYTHON2", "no-python2")], "check p"));
    assert_eq!((ran.code, files()), (1, before));
    snapshot!(ran.stdout + &ran.stderr);
}

#[test]
fn legacy_groups_share_a_test_and_run_it_once() {
    let counting = "import os\nopen(os.environ['LOG'], 'a').write('ran ')\n";
    let scoring = [
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        (
            "data/secret/a/testdata.yaml",
            "accept_score: 30\ngrader_flags: min\ninput_validator_flags: 9",
        ),
        ("data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: avg always_accept"),
        ("submissions/partially_accepted/or.py", OR),
    ];
    let Some(folder) =
        package("type: scoring\nlimits: {time_limit: 9}", &[&GROUPS[..], &scoring].concat())
    else {
        return;
    };
    ["in", "ans"].iter().for_each(|it| {
        symlink(format!("../a/1.{it}"), folder.path(&format!("p/data/secret/b/1.{it}"))).unwrap()
    });
    folder.write("or.py", format!("{counting}{OR}"));
    let report = folder
        .judge_with(&[("LOG", folder.path("log").to_str().unwrap())], "test p -s or.py --json")
        .expect(1, "")
        .json();
    assert_eq!(
        (&report["score"], folder.read("log").as_str()),
        (&76.666667.into(), "ran ran ran ran ")
    );
    folder.judge("check p").expect(0, "p is sound");
    folder.edit("p/data/secret/b/testdata.yaml", "70", "70\ninput_validator_flags: 5");
    folder.judge("check p").expect(1, "the test secret/a/1 is invalid: as secret/b/1,");
}

#[test]
fn the_newer_format_has_its_own_groups_demands_and_constants() {
    let files = [
        ("data/secret/a/test_group.yaml", "max_score: {{first}}"),
        (
            "data/secret/b/test_group.yaml",
            "max_score: 80\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
        ("data/invalid_input/zero.in", "0 1\n"),
        ("include/default/bonus.py", "VALUE = {{first}}"),
        ("submissions/rejected/or.py", OR),
        ("submissions/rejected/fixed.py", "import bonus\nprint(bonus.VALUE)"),
        (
            "submissions/submissions.yaml",
            "rejected/or.*:\n  score: 60\n  secret/a: {permitted: [AC]}\n'*/{fixed,other}.py': {score: 0, permitted: [WA]}",
        ),
    ];
    let settings =
        format!("{NEWER}type: [scoring]\nconstants: {{first: 20}}\nlimits: {{time_limit: 9}}");
    let Some(folder) = package(&settings, &[&GROUPS[..], &files].concat()) else { return };
    folder.judge("check p").expect(0, "p is sound");
    folder.edit("p/submissions/submissions.yaml", "secret/a", "secret/b");
    folder.write("p/data/invalid_input/fine.in", "1 1\n");
    folder
        .judge("check p")
        .expect(1, "or.py may get only AC, but gets WA on secret/b/2")
        .expect(1, "invalid_input/fine is accepted");
}

#[test]
fn an_output_validator_is_built_by_its_scripts_and_scores() {
    let run = r#"#!read said; read right < "$2"; [ $said -le $right ] || { echo too much > "$3/judgemessage.txt"; exit 43; }
        echo $((said * $4)) > "$3/score.txt"; exit 42"#;
    let files = [
        ("output_validators/v/build", "cp template run"),
        ("output_validators/v/template", run),
        ("data/testdata.yaml", "grader_flags: ignore_sample"),
    ];
    let settings =
        "type: scoring\nvalidation: custom score\nvalidator_flags: 2\nlimits: {time_limit: 9}";
    let Some(folder) = package(settings, &[&SECRET[..], &files].concat()) else { return };
    assert_eq!(folder.judge("test p -s or.py --json").json()["score"], 2 * (99 | 45));
    folder.write("more.py", "print(1000)");
    folder.judge("test p -s more.py").expect(1, "too much");
    folder.edit("p/output_validators/v/template", "exit 42", "exit 0");
    folder
        .judge("test p -s or.py")
        .expect(2, "the output validator output_validators/v ended with exit code 0");
}

#[test]
fn a_time_limit_is_derived_once() {
    let Some(folder) = package(&format!("{NEWER}limits: {{time_resolution: 30}}"), &SECRET) else {
        return;
    };
    folder.judge("test p -s sum.py").expect(0, "(30 s, 2048 MiB)").expect(0, "are timed");
    assert!(!folder.judge("test p -s sum.py").expect(0, "(30 s").stderr.contains("are timed"));
    folder.edit("p/problem.yaml", "30", "40");
    folder.judge("test p -s sum.py").expect(0, "(40 s");
}

#[test]
fn a_failed_secret_test_is_shrunk_with_nothing_more() {
    let Some(folder) = package("", &SECRET) else { return };
    folder
        .judge("stress p -s or.py")
        .expect(1, "fails the test secret/1")
        .expect(1, "Input:\n    1 1\n");
    folder.judge("test p -s or.py --tests failures/p").expect(1, "WA");
    folder.write_all(&[
        ("capped.py", "print(min(sum(map(int, input().split())), 200))"),
        ("gen.sh", "#!echo 300 $1"),
    ]);
    folder.judge("stress p -s capped.py").expect(0, "passed 2 cases");
    folder.judge("stress p -s capped.py --generator gen.sh").expect(1, "expected \"201\"");
}

#[test]
fn what_is_malformed_or_unsupported_is_named() {
    let mut bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_string();
    bomb.extend(
        (1..12)
            .map(|it| format!("a{it}: &a{it} [{}]\n", vec![format!("*a{}", it - 1); 9].join(", "))),
    );
    let Some(folder) = package("", &SECRET) else { return };
    for (settings, message) in [
        ("name: x\nlimits: [1,\n", "line 3"),
        ("limits: {memory: lots}", "p/problem.yaml: limits.memory must be a number"),
        ("- a list", "a map of keys"),
        (&bomb, "line "),
        (&"#".repeat(2 << 20), "at most 1 MiB"),
        (
            "problem_format_version: 2023-07-draft\ntype: [pass-fail, submit-answer]",
            "submit-answer problems are not supported",
        ),
        ("validator_flags: float_tolerence 1", "no flag \"float_tolerence\""),
        ("validation: custom", "has none"),
    ] {
        folder.write("p/problem.yaml", settings);
        folder.judge("check p").expect(2, message);
    }
    folder.write_all(&[("p/problem.yaml", ""), ("p/data/secret/testdata.yaml", "grading: custom")]);
    folder.judge("check p").expect(2, "a custom grader, and graders/ has none");
    folder.write("p/data/secret/testdata.yaml", "");
    for target in [".", "loop"] {
        folder.paste(&format!("ln -sfn {target} p/data/secret/loop")).expect(0, "");
        folder.judge("check p").expect(2, "p/data/secret/loop");
    }
}

#[test]
fn a_contest_is_checked_package_by_package() {
    let Some(folder) = package("limits: {time_limit: 9}", &SECRET) else { return };
    folder.paste("mkdir -p c/round; cp -r p c/a; cp -r p c/round/b; cd c/round/b/submissions/accepted; mv sum.py sum.hs").expect(0, "");
    let report =
        folder.judge("check c --json").expect(1, "no accepted submission can run here").json();
    assert_eq!(
        (&report["problems"][0]["passed"], &report["solutions"][1]["verdict"]),
        (&true.into(), &"skipped".into())
    );
}
