//! The rules of Polygon's format, and that an export keeps them. The problem is to copy a number.

use crate::support::{Folder, lacks};
use judge_base::dice::Dice;

const CHECKER: &str = "#!cmp -s $2 $3 || { echo wrong answer >&2; exit 1; }";
const RIGHT: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()); }";

/// The parts of `problem.xml` in which the tests here differ.
#[derive(Default)]
struct Package<'a> {
    /// The attributes of each test. Its input is its number.
    tests: &'a [String],
    groups: &'a str,
    testset: &'a str,
    validators: &'a str,
    solutions: &'a str,
}

impl Package<'_> {
    fn folder(&self) -> Folder {
        let Package { groups, testset, validators, solutions, .. } = self;
        let tests = self.tests.iter().map(|it| format!("<test method='manual' {it}/>"));
        let tests = String::from_iter(tests);
        let xml = format!(
            "<problem><names><name language='english' value='Copy'/></names>
            <judging {testset}><testset name='tests'>
              <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
              <input-path-pattern>tests/%02d</input-path-pattern>
              <answer-path-pattern>tests/%02d.a</answer-path-pattern>
              <tests>{tests}</tests><groups>{groups}</groups>
            </testset></judging><assets>
              <checker><source path='check.sh'/></checker><validators>{validators}</validators>
              <solutions><solution tag='main'><source path='right.rs'/></solution>{solutions}</solutions>
            </assets></problem>"
        );
        let folder = Folder::with(&[
            ("p/problem.xml", &xml),
            ("p/check.sh", CHECKER),
            ("p/right.rs", RIGHT),
        ]);
        for number in 1..=self.tests.len() {
            folder.write(&format!("p/tests/{number:02}"), format!("{number}\n"));
        }
        folder
    }
}

fn two_groups() -> [String; 2] {
    ["group='a' points='40'", "group='b' points='60'"].map(String::from)
}

#[test]
fn a_tag_of_a_group_holds_there_alone() {
    let tagged = |tag: &str| {
        let solutions = &format!(
            "<solution tag='accepted'><source path='one.rs'/>
            <extra-tags><extra-tag group='a' tag='{tag}'/></extra-tags></solution>"
        );
        Package { tests: &two_groups(), solutions, ..Package::default() }.folder()
    };
    for tag in ["wrong-answer", "do-not-run"] {
        let folder = tagged(tag);
        folder.write("p/one.rs", "fn main() { println!(\"2\"); }");
        folder.judge("check p").expect(0, "p is sound");
        folder.edit("p/one.rs", "2", "0");
        folder.judge("check p").expect(1, "one.rs");
    }
}

#[test]
fn every_validator_runs_and_is_told_the_group() {
    let validators = "<validator><source path='first.sh'/></validator>
        <validator><source path='second.sh'/></validator>";
    let folder = Package { tests: &two_groups(), validators, ..Package::default() }.folder();
    folder.script("p/first.sh", "exit 0");
    folder.script("p/second.sh", "case \"$*\" in *'--group b'*) echo not for b >&2; exit 3; esac");
    folder.judge("check p").expect(1, "not for b");
    folder.judge("export p --to icpc --out q").expect(0, "Wrote q");
    folder.judge("check q").expect(1, "not for b");
}

#[test]
fn the_main_solution_is_built_as_on_windows_and_has_to_pass_the_examples() {
    if lacks(&["gcc"]) {
        return;
    }
    let folder = Package { tests: &["sample='true'".into()], ..Package::default() }.folder();
    folder.edit("p/problem.xml", "path='right.rs'", "path='main.c' type='c.gcc'");
    folder.write_all(&[
        ("p/tests/01", "5000000000\n"),
        ("p/statements/english/example.01", "5000000000\n"),
        ("p/statements/english/example.01.a", "5000000000\n"),
        (
            "p/main.c",
            "#include <stdio.h>\nint main() { long long n; scanf(\"%I64d\", &n); printf(\"%I64d\\n\", n); }",
        ),
    ]);
    folder.judge("test p -s p/right.rs").expect(0, "AC");
    folder.edit("p/main.c", ", n)", ", n + 1)");
    folder.judge("test p -s p/right.rs").expect(2, "fails the statement's example 1");
}

/// A few groups of a few tests, with every way to score them.
fn random_package(dice: &mut Dice) -> Folder {
    let mut tests = Vec::new();
    let mut groups = String::new();
    for group in 0..dice.integer(1, 3) {
        let mut worth = 0;
        for _ in 0..dice.integer(1, 2) {
            let points = 10 * dice.integer(1, 3);
            tests.push(format!("group='{group}' points='{points}'"));
            worth += points;
        }
        let policy = match dice.one_in(2) {
            true => "points-policy='each-test'".to_string(),
            false => format!("points-policy='complete-group' points='{worth}'"),
        };
        let required = match group > 0 && dice.one_in(2) {
            true => format!("<dependencies><dependency group='{}'/></dependencies>", group - 1),
            false => String::new(),
        };
        groups += &format!("<group name='{group}' {policy}>{required}</group>");
    }
    let is_percent = dice.one_in(2);
    let testset = &format!("treat-points-from-checker-as-percent='{is_percent}'");
    let folder = Package { tests: &tests, groups: &groups, testset, ..Package::default() }.folder();
    let part = if is_percent { 50 } else { 1 };
    let partly = format!("grep -q part $2 && {{ echo points {part} >&2; exit 7; }}\ncmp");
    folder.edit("p/check.sh", "cmp", &partly);
    folder
}

#[test]
fn every_solution_scores_the_same_after_an_export() {
    let mut partial_scores = 0;
    for seed in 0..6 {
        let dice = &mut Dice::new(seed);
        let folder = random_package(dice);
        folder.judge("export p --to icpc --out q").expect(0, "Wrote q");
        for _ in 0..3 {
            let replies = (1..=6).map(|test| {
                let reply = dice
                    .pick(&["echo $n", "echo $n", "echo $n", "echo part", "echo 0", "exit 1"])
                    .unwrap();
                format!("{test}) {reply};;")
            });
            folder.script(
                "mine.sh",
                &format!("read n; case $n in {} esac", String::from_iter(replies)),
            );
            let [before, after] = ["p", "q"].map(|it| {
                let ran = folder.judge(&format!("test {it} -s mine.sh --json"));
                // The ICPC format has to call a test AC to give it part of its points.
                let has_failed = ran.code == 1 || folder.read("mine.sh").contains("part");
                (has_failed, ran.json()["score"].as_f64().unwrap())
            });
            assert_eq!(
                before,
                after,
                "{}\n{}",
                folder.read("p/problem.xml"),
                folder.read("mine.sh")
            );
            partial_scores += usize::from(before.0 && before.1 > 0.0);
        }
    }
    assert!(partial_scores >= 4, "only {partial_scores} solutions scored in part");
}
