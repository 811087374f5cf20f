//! The finer rules of ICPC packages, and packages in archives.

use crate::packages::{NEWER, OR, SUM, package};
use crate::support::Folder;
use std::io::Write;
use zip::write::SimpleFileOptions;

const SECRET: [(&str, &str); 2] = [("data/secret/1.in", "3 5\n"), ("data/secret/1.ans", "8\n")];

/// Checks a package that has these settings and files too.
#[track_caller]
fn check(settings: &str, files: &[(&str, &str)], code: i32, said: &str) {
    let timed = [(".timelimit", "1")];
    if let Some(folder) = package(settings, &[&timed[..], &SECRET, files].concat()) {
        folder.judge("check p").expect(code, said);
    }
}

fn validator(body: &str) -> String {
    format!(
        "import os, sys\ndef say(name, text): open(sys.argv[3] + name, 'w').write(text)\n{body}\nsys.exit(42)"
    )
}

#[test]
fn rules_hold_in_any_order_and_on_accepted_tests() {
    let rules = "wrong_answer/w.py: {authors: Jury}\nwrong_answer: {permitted: [AC, WA, RTE]}\naccepted: {message: fine}";
    let judge = validator(
        "say('judgemessage.txt', 'fine')\nif input() != open(sys.argv[2]).read().strip(): sys.exit(43)",
    );
    let wrong = ("submissions/wrong_answer/w.py", "print(1 // (int(input()[0]) - 3))");
    check(
        NEWER,
        &[wrong, ("submissions/submissions.yaml", rules), ("output_validator/v.py", &judge)],
        0,
        "is sound",
    );
}

#[test]
fn a_slow_submission_with_a_rule_for_the_samples_meets_the_derived_limit() {
    let slow = "n = sum(map(int, input().split()))\nwhile n == 8: pass\nprint(n)";
    let rules = (
        "submissions/submissions.yaml",
        "time_limit_exceeded/slow.py: {sample: {permitted: [AC]}}",
    );
    let files = [SECRET[0], SECRET[1], rules, ("submissions/time_limit_exceeded/slow.py", slow)];
    if let Some(folder) = package(NEWER, &files) {
        assert_eq!(
            folder.judge("check p --json").expect(0, "").json()["solutions"][1]["verdict"],
            "TLE"
        );
    }
}

#[test]
fn programs_find_their_files_where_they_run() {
    let reads = format!("assert open('zero.txt').read() == '0'\n{SUM}");
    let valid = "import os, sys\nsys.exit(42 if os.path.exists('own.txt') and os.path.exists('map') == (input() == '3 5') else 43)";
    let files = [
        ("include/default/zero.txt", "0"),
        ("submissions/accepted/reads.py", &reads),
        ("input_validators/w/main.py", valid),
        ("input_validators/w/own.txt", ""),
        ("data/secret/1.files/map", ""),
    ];
    check(NEWER, &files, 0, "is sound");
}

#[test]
fn what_the_format_forbids_is_a_fault_and_what_it_ignores_is_not() {
    let (scored, generous) =
        (format!("{NEWER}type: scoring"), validator("say('score.txt', '150')"));
    check(
        &scored,
        &[("output_validator/v.py", &generous)],
        1,
        "is given 150 on secret/1, which is worth 100",
    );
    let strict = "import sys\nsys.exit(43 if b'\\r' in sys.stdin.buffer.read() else 42)";
    check(
        "",
        &[("data/secret/1.in", "3 5\r\n"), ("input_validators/w.py", strict)],
        1,
        "with its CRLF",
    );
    check(
        "",
        &[("submissions/accepted/-old.py", OR), ("data/secret/1 copy.in", "")],
        0,
        "-old.py is ignored",
    );
    let noisy = format!("import sys\nsys.stderr.write('x' * 2_000_000)\n{SUM}");
    check(
        &format!("{NEWER}limits: {{output: 1}}"),
        &[("submissions/accepted/noisy.py", &noisy)],
        1,
        "wrote more than 1 MiB",
    );
}

#[test]
fn older_keys_and_custom_graders_give_their_scores() {
    let grader = "import sys\nprint('AC', sum(float(line.split()[1]) for line in sys.stdin) * int(sys.argv[1]))";
    let custom = [
        ("graders/times.py", grader),
        ("data/secret/testdata.yaml", "grading: custom\ngrader_flags: 7"),
    ];
    let draft = [("data/secret/testdata.yaml", "grading: {score: 30, aggregation: min}")];
    for (settings, files, score) in [
        ("type: scoring\ngrading: {accept_score: 5, on_reject: grade}", &[][..], 10),
        ("type: scoring", &custom, 8),
        ("type: scoring\nproblem_format_version: 2023-07-draft", &draft, 30),
    ] {
        let Some(folder) = package(settings, &[&SECRET, files].concat()) else { return };
        assert_eq!(
            folder.judge("test p -s sum.py --time-limit 5 --json").json()["score"],
            score,
            "{settings}"
        );
    }
}

#[test]
fn a_validator_asks_for_passes_and_keeps_its_files() {
    let twice = validator(
        "said = input()\nif not os.path.exists(sys.argv[3] + 'seen'):\n    say('seen', ''); say('nextpass.in', said + ' 0')\n\
         elif said != open(sys.argv[2]).read().strip(): sys.exit(43)",
    );
    let settings = format!("{NEWER}type: multi-pass");
    check(
        &settings,
        &[("output_validator/v.py", &twice), ("submissions/wrong_answer/or.py", OR)],
        0,
        "is sound",
    );
    let for_ever = validator("say('nextpass.in', '1 2')");
    check(&settings, &[("output_validator/v.py", &for_ever)], 2, "more than 2 passes");
}

#[test]
fn a_solution_that_closes_its_output_and_sleeps_is_too_slow() {
    let talk = validator(
        "print(open(sys.argv[1]).read(), flush=True)\nif not sys.stdin.readline(): sys.exit(43)",
    );
    let sleeper = (
        "submissions/time_limit_exceeded/sleep.py",
        "import os, time\nos.close(1)\ntime.sleep(20)",
    );
    check(
        &format!("{NEWER}type: interactive"),
        &[("output_validator/v.py", &talk), sleeper],
        0,
        "is sound",
    );
}

fn zipped(entries: &[(&str, &str)], links: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    links.iter().for_each(|(name, target)| {
        zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap()
    });
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_archive_opens_unless_it_leaves_itself_or_swells() {
    let folder = Folder::with(&[("a.sh", "#!echo 9")]);
    let files = [
        ("sum/problem.yaml", "limits: {time_limit: 2}"),
        ("sum/data/secret/1.in", "1 2\n"),
        ("sum/answer", "3\n"),
    ];
    folder.write("sum.kpp", zipped(&files, &[("sum/data/secret/1.ans", "../../answer")]));
    folder.judge("test sum.kpp -s a.sh").expect(1, "on sum.kpp").expect(1, "expected \"3\"");

    let mut swollen = zipped(&files[..1], &[]);
    let record = swollen.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    swollen[record + 24..][..4].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    for (bytes, said) in [
        (zipped(&[("../out", "")], &[]), "leaves the archive"),
        (zipped(&files, &[("sum/up", "../..")]), "leads to nothing in the archive"),
        (swollen, "past the limit of 2 GiB"),
        (zipped(&[("notes", "")], &[]), "holds no problem"),
    ] {
        folder.write("bad.zip", bytes);
        folder.judge("show bad.zip").expect(2, said);
    }
}
