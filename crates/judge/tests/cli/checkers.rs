//! What a checker's exit code and message mean.

use crate::support::Folder;

#[test]
fn each_of_testlibs_endings_has_its_verdict_and_score() {
    let folder =
        Folder::with(&[("cat", "#!exec cat"), ("tests/1.in", "x"), ("tests/1.ans", "a hint")]);
    for (message, exit, ruling) in [
        ("ok fine", 0, Some(("AC", 100.0))),
        ("wrong answer no", 1, Some(("WA", 0.0))),
        ("wrong answer as ejudge has it", 5, Some(("WA", 0.0))),
        ("partially correct (0) nothing", 0, Some(("WA", 0.0))),
        ("partially correct (3) a little", 3, Some(("WA", 3.0))),
        ("points 0.125 an eighth", 7, Some(("WA", 12.5))),
        ("points 40", 7, Some(("WA", 40.0))),
        ("points 1.0", 7, Some(("AC", 100.0))),
        ("points points_info=x", 7, None),
        ("FAIL bad answer file", 3, None),
        ("Traceback (most recent call last):", 1, None),
    ] {
        folder.script("checker", &format!("echo '{message}' >&2; exit {exit}"));
        let ran = folder.judge("test cat --json");
        let report = (ran.code != 2).then(|| ran.json());
        let got = report
            .as_ref()
            .map(|it| (it["verdict"].as_str().unwrap(), it["score"].as_f64().unwrap()));
        assert_eq!(got, ruling, "{message}");
    }
}

#[test]
fn a_subtask_earns_its_lowest_share_and_a_conflict_of_flags_is_an_error() {
    let folder = Folder::new();
    folder.judge("new demo").expect(0, "");
    folder.script(
        "problems/demo/halves",
        r#"read n < "$1"; echo points $([ "$n" -gt 1000 ] && echo 0.25 || echo 0.5) >&2; exit 7"#,
    );
    folder.edit("problems/demo/problem.toml", "[programs]", "[programs]\nchecker = \"halves\"");
    assert_eq!(folder.judge("test demo --json").json()["score"], 15.0 + 17.5);
    folder
        .judge("test demo --tolerance 0.1")
        .expect(2, "--tolerance cannot be used here, as the checker");
    folder.judge("test demo --ignore-case").expect(2, "--ignore-case cannot be used here");
}
