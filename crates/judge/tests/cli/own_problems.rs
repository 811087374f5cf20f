//! `judge new` and `judge check`, and problem folders in general.

use crate::snapshot;
use crate::support::{Folder, REPOSITORY, Ran, lacks};
use std::fs;

const MANIFEST: &str = "problems/demo/problem.toml";

fn with_demo() -> Folder {
    let folder = Folder::new();
    folder.judge("new demo").expect(0, "judge check demo");
    folder
}

#[test]
fn a_new_problem_works_with_every_command() {
    let folder = with_demo();
    snapshot!(folder.transcript(&[
        "new demo",
        "list demo",
        "gen demo --shape negative --set n=3",
        "solve demo fixtures/demo/sample.in",
        "solve demo fixtures/demo/sample.in --naive",
        "validate demo fixtures/demo/sample.in fixtures/demo/sample.ans",
        "check demo",
        "test demo",
        "test demo -s problems/demo/solutions/wrong.rs",
        "test demo -s problems/demo/solutions/wrong.rs --all",
        "stress demo --cases 20",
        "stress demo -s problems/demo/solutions/wrong.rs",
        "gen demo --suite suite",
        "test -s problems/demo/naive.rs --tests fixtures/demo",
    ]));
    assert_eq!(
        folder.judge("bundle demo").stdout,
        folder.read("problems/demo/solutions/accepted.rs")
    );

    folder.write("suite/one.in", "mine");
    folder.judge("gen demo --suite suite").expect(2, "suite/one.in exists already");
    assert_eq!(folder.read("suite/one.in"), "mine");

    let mut from_inside = folder.command("list demo");
    from_inside.current_dir(folder.path("problems/demo/solutions"));
    Ran::from(from_inside.output().unwrap()).expect(0, "Best stretch");
    let root = folder.path("");
    Folder::new()
        .judge(&format!("list demo --root '{}'", root.display()))
        .expect(0, "Best stretch");
}

#[test]
fn check_fails_when_a_suite_is_weakened_or_corrupted() {
    let folder = with_demo();
    let fault = |file: &str, old: &str, new: &str, message: &str| {
        let before = folder.read(file);
        folder.edit(file, old, new);
        folder.judge("check demo").expect(1, message);
        folder.write(file, before);
    };
    let manifest = folder.read(MANIFEST);
    let [_, one, _, _, extreme] = manifest.split("[[tests]]").collect::<Vec<_>>()[..] else {
        panic!()
    };
    fault(MANIFEST, &format!("[[tests]]{one}"), "", "wrong.rs is declared WA 0, but gets AC 100");
    fault(MANIFEST, &format!("[[tests]]{extreme}"), "", "no test reaches value = 1000000000");
    fault(MANIFEST, "seed = 3", "seed = 33", "random does not match its recorded hash");
    fault(
        "fixtures/demo/sample.ans",
        "4",
        "5",
        "sample has an answer that the naive solver denies",
    );
    fault("fixtures/demo/sample.in", "5", "6", "sample is invalid: line 2");
    fault("fixtures/demo/sample.in", "-4", "-4000000000", "value = -4000000000 is outside");
    fault(
        "problems/demo/generator.rs",
        r#"setting("n=")"#,
        r#"setting("n=").max(1001)"#,
        "does not fit its subtask",
    );

    folder.edit(MANIFEST, "seed = 3", "seed = 33");
    folder.judge("test demo").expect(2, "does not match its recorded hash");
    folder.judge("check demo --record").expect(0, "demo is sound");
    let recorded = folder.read(MANIFEST);
    assert_eq!(recorded.lines().zip(manifest.lines()).filter(|(new, old)| new != old).count(), 2);
}

#[test]
fn a_problem_may_set_a_tolerance() {
    let folder = with_demo();
    folder.script("nearly", "echo 4.0001");
    let line = "test demo -s nearly --tests fixtures/demo";
    folder.judge(line).expect(1, "WA");
    folder.edit(MANIFEST, "[programs]", "tolerance = 1e-3\n[programs]");
    folder.judge(line).expect(0, "AC");
}

#[test]
fn a_damaged_or_contended_cache_changes_nothing() {
    let mut folder = with_demo();
    folder.cache = folder.path("cache");
    for judge in [(); 2].map(|()| folder.command("test demo").spawn().unwrap()) {
        Ran::from(judge.wait_with_output().unwrap()).expect(0, "score 100");
    }
    let cached = Vec::from_iter(fs::read_dir(folder.path("cache/tests")).unwrap());
    assert_eq!(cached.len(), 8);
    cached.into_iter().for_each(|file| fs::write(file.unwrap().path(), "1\n").unwrap());
    folder.judge("test demo").expect(0, "score 100");
}

#[test]
fn mistakes_in_the_manifest_give_line_and_cause() {
    let (folder, mut all) = (with_demo(), String::new());
    let manifest = folder.read(MANIFEST);
    for (old, new) in [
        ("format = 1", "format = 2\nnovelty = true"),
        ("time-limit", "timelimit"),
        ("time-limit = 1", "time-limit = -1"),
        ("title = \"Best stretch\"", "title = Best"),
        ("[programs]", "builtin = \"best-moment\"\n[programs]"),
        ("n = [1, 200_000]", "n = [1, 2, 3]"),
        ("n = [1, 1000]", "n = [1, 1000000]"),
        ("sizes = { n", "sizes = { m"),
        ("verdict = \"WA\"", "verdict = \"wrong\""),
        ("shape = \"extreme\"", "shape = \"extreem\""),
        ("subtask = \"small\"", "subtask = \"smal\""),
        ("name = \"one\"", "name = \"../one\""),
        ("name = \"one\"", "name = \"random\""),
    ] {
        folder.edit(MANIFEST, old, new);
        all += &format!("{new:?}\n  {}", folder.judge("list demo").expect(2, "line ").stderr);
        folder.write(MANIFEST, &manifest);
    }
    snapshot!(all);
    folder.write(MANIFEST, format!("\u{feff}{}", manifest.replace('\n', "\r\n")));
    folder.judge("list demo").expect(0, "Best stretch");
}

#[test]
fn a_problem_in_python_and_cpp_with_several_right_answers() {
    if lacks(&["python3", "g++"]) {
        return;
    }
    let folder = Folder::new();
    for file in fs::read_dir(format!("{REPOSITORY}/crates/judge/tests/programs/pairs")).unwrap() {
        let file = file.unwrap();
        folder.write(
            &format!("problems/pairs/{}", file.file_name().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    folder.judge("check pairs").expect(1, "has no recorded hash");
    folder.judge("check pairs --record").expect(0, "pairs is sound");
    folder.judge("test pairs -s problems/pairs/naive.py").expect(0, "score 100");
    let ran = folder.judge(
        "stress pairs -s problems/pairs/wrong.cpp --json --seconds 600 --shrink-seconds 600",
    );
    let report = ran.expect(1, "not two positions of equal values").json();
    assert_eq!(report["tokens"], 4, "{report}");
}

#[test]
fn recording_changes_only_the_hashes() {
    use std::os::unix::fs::PermissionsExt;
    let folder = with_demo();
    let right = format!("\u{feff}{}", folder.read(MANIFEST).replace('\n', "\r\n"));
    folder.write(
        MANIFEST,
        right.replace("hash = \"e6598110dfaa850a\"\r\n", "").replace("927c", "0000"),
    );
    fs::set_permissions(folder.path(MANIFEST), fs::Permissions::from_mode(0o640)).unwrap();
    folder.judge("check demo --record").expect(0, "demo is sound");
    assert_eq!(folder.read(MANIFEST), right);
    assert_eq!(folder.path(MANIFEST).metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn parameters_may_come_as_testlib_reads_them() {
    let folder = with_demo();
    folder.script("problems/demo/echo", r#"echo "$@""#);
    folder.edit(MANIFEST, "generator.rs", "echo");
    folder.judge("gen demo").expect(0, "1 random n=8 value=10");
    folder.script("problems/demo/echo", "echo \"$@\" # testlib.h: opt<int>(\"n\")");
    folder.judge("gen demo").expect(0, "1 random -n=8 -value=10");
    folder.edit(MANIFEST, "[generator]", "[generator]\ndashes = false");
    folder.judge("gen demo").expect(0, "1 random n=8 value=10");
}
