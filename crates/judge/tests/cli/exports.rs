//! `judge export`

use crate::support::{Folder, lacks};
use std::io::Read;

const MANIFEST: &str = "problems/demo/problem.toml";

fn with_demo() -> Folder {
    let folder = Folder::new();
    folder.judge("new demo").expect(0, "");
    folder
}

/// The names in a zip, and the text of one of them.
fn unzip(folder: &Folder, zip: &str, name: &str) -> (Vec<String>, String) {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(folder.path(zip)).unwrap()).unwrap();
    let mut text = String::new();
    zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    (
        (0..zip.len())
            .map(|it| zip.by_index(it).unwrap().enclosed_name().unwrap().display().to_string())
            .collect(),
        text,
    )
}

#[test]
fn a_package_gives_the_same_scores_and_holds_tests_to_their_subtask() {
    let folder = with_demo();
    folder.write(
        "problems/demo/small.rs",
        folder.read("problems/demo/solutions/accepted.rs").replace(
            "    println!",
            "    assert!(!cfg!(small) || text.len() < 99_999);\n    println!",
        ),
    );
    folder.edit(MANIFEST, "[[solutions]]", "[[solutions]]\nfile = 'small.rs'\nverdict = 'RE'\nscore = 30\nflags = ['--cfg=small']\n[[solutions]]");
    folder.judge("export demo --to icpc --out demo2").expect(0, "Wrote demo2");
    let report = folder.judge("check demo2 --json").expect(0, "").json();
    let scores = report["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["score"]));
    assert_eq!(
        Vec::from_iter(scores),
        ["accepted/accepted.rs 100", "partially_accepted/small.rs 30", "wrong_answer/wrong.rs 0"]
    );
    folder.paste("cd demo2/data/secret; cp 2-full/4-random.* 1-small").expect(0, "");
    folder.judge("check demo2").expect(1, "n = 200000 is outside 1:1000");
    folder.judge("export demo --to icpc --out demo2").expect(2, "exists already");
}

#[test]
fn the_sites_get_their_own_names_and_files() {
    let folder = with_demo();
    folder.judge("export demo --to luogu --out luogu.zip").expect(0, "minimum");
    let (names, config) = unzip(&folder, "luogu.zip", "config.yml");
    assert_eq!(
        (names.len(), &names[..2]),
        (2 * (3 + 5) + 1, &["test001.in", "test001.out"].map(String::from)[..])
    );
    assert!(config.starts_with(
        "test001.in:\n  timeLimit: 1000\n  memoryLimit: 262144\n  score: 30\n  subtaskId: 1\n"
    ));
    assert_eq!(unzip(&folder, "luogu.zip", "test001.in").1, folder.read("fixtures/demo/sample.in"));

    // At 20 seconds a test, Hydro takes three. The wrong solution fails only the test "one".
    folder.edit(MANIFEST, "time-limit = 1 ", "time-limit = 20");
    folder
        .judge("export demo --to hydro --out hydro.zip")
        .expect(0, "left out to fit the site")
        .expect(0, "refuses Java");
    let (_, config) = unzip(&folder, "hydro.zip", "demo/testdata/config.yaml");
    assert_eq!((config.matches("input:").count(), config.matches("test1.in").count()), (3, 2));
    assert_eq!(unzip(&folder, "hydro.zip", "demo/testdata/test1.in").1, "1\n-5\n");

    // At 5 seconds, six of the eight leave room for Java.
    folder.edit(MANIFEST, "time-limit = 20", "time-limit = 5");
    folder
        .judge("export demo --to hydro --out java.zip")
        .expect(0, "count only for other subtasks");
    assert_eq!(
        unzip(&folder, "java.zip", "demo/testdata/config.yaml").1.matches("input:").count(),
        6
    );
}

#[test]
fn a_tolerance_becomes_a_checker() {
    if lacks(&["g++"]) {
        return;
    }
    let folder = with_demo();
    folder.edit(MANIFEST, "[programs]", "tolerance = 1e-3\n[programs]");
    folder.judge("export demo --to luogu --out luogu.zip").expect(0, "Special Judge");
    folder.write_all(&[
        ("checker.cpp", &unzip(&folder, "luogu.zip", "checker.cpp").1),
        ("cat", "#!exec cat"),
    ]);
    for (number, output) in
        ["1000.5 a", "1002.5 a", "1001 a", "1000 A", "nan a", "1000"].iter().enumerate()
    {
        folder.test(&number.to_string(), output, "1000 a");
    }
    assert_eq!(folder.judge("test cat --json").column("verdict"), "AC WA WA WA WA WA");
}

#[test]
fn a_failed_export_leaves_nothing() {
    let folder = with_demo();
    folder.edit(MANIFEST, "seed = 4", "seed = 5");
    for site in ["icpc", "luogu", "hydro"] {
        folder.judge(&format!("export demo --to {site} --out out/x")).expect(2, "recorded hash");
    }
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 0);
}
