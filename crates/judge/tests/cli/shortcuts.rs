//! No speed-up, guess or swallowed error decides a verdict.

use crate::support::{Folder, lacks, signal, wait_until};
use std::fs::File;

const SUM: &str = "#!read a b; echo $((a + b))";
const PAIR: &str = "#!echo $(($1 % 1000)) 1";
const SAMPLE: [(&str, &str); 2] = [("tests/1.in", "1 2\n"), ("tests/1.ans", "3\n")];

fn with_sample(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[&SAMPLE, files].concat())
}

#[test]
fn the_precompiled_header_may_be_reached_twice() {
    if !lacks(&["g++"]) {
        let source =
            "#include <bits/stdc++.h>\n#include \"debug.h\"\nint main() { std::cout << 3; }";
        with_sample(&[("a.cpp", source), ("debug.h", "#include <bits/stdc++.h>")])
            .judge("test a.cpp")
            .expect(0, "AC");
    }
}

#[test]
fn what_only_a_fork_does_is_no_verdict() {
    if lacks(&["python3"]) {
        return;
    }
    let is_forked = "import sys\nforked = sys._getframe().f_back is not None\na, b = map(int, input().split())\n";
    let folder = Folder::with(&[("gen.sh", PAIR), ("brute.sh", SUM)]);
    folder.write("a.py", format!("{is_forked}print(a + b + forked)"));
    folder.judge("stress a.py --cases 12").expect(0, "a quick start changed a result");
    // Wrong only when started plainly, and only past the first cases.
    folder.write("a.py", format!("{is_forked}print(a + b + (a > 8 and not forked))"));
    folder.judge("stress a.py --cases 20 --shrink-seconds 0").expect(1, "fails case 9");
    folder.judge("test a.py").expect(1, "WA");
}

#[test]
fn a_generators_line_ends_are_those_of_the_saved_case() {
    let folder = Folder::with(&[
        ("gen.sh", r"#!printf '%s\r\n' $1"),
        ("a.sh", r"#!tr -cd '\r' | wc -c"),
        ("brute.sh", "#!echo 0"),
    ]);
    folder.judge("stress a.sh --cases 5").expect(0, "passed 5 cases");
}

#[test]
fn a_source_built_from_another_folder_is_not_stale() {
    if !lacks(&["gcc"]) {
        let source = "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\", N); }";
        let folder = with_sample(&[
            ("a.c", source),
            ("n.h", "#define N 3"),
            ("b/a.c", source),
            ("b/n.h", "#define N 3"),
        ]);
        folder.paste("cd b && judge run a.c").expect(0, "3");
        folder.write("b/n.h", "#define N 4");
        folder.judge("test -s b/a.c --tests tests").expect(1, "found \"4\"");
    }
}

#[test]
fn no_neighbour_passes_a_wrong_solution() {
    let folder = with_sample(&[("a.sh", "#!echo 0"), ("checkposts.sh", "#!true")]);
    folder.judge("test a.sh").expect(1, "WA").expect(1, "checkposts.sh is not taken");
    folder.judge("test").expect(2, "which solution is meant?");

    let folder = with_sample(&[
        ("a.sh", "#!echo 3"),
        ("tests/1.actual", ""),
        ("tests/big/2.in", "2 2"),
        ("tests/big/2.ans", "4"),
    ]);
    assert_eq!(folder.judge("test --json").expect(1, "a.sh").column("verdict"), "AC WA");
    folder
        .paste("touch tests/big/2.actual; mv tests failures; judge test a.sh --tests failures")
        .expect(0, "failures/big holds another problem's");
}

#[test]
fn settings_for_one_language_leave_the_others_alone() {
    if !lacks(&["python3"]) {
        let settings = "format = 1\ncompiler = 'g++'\nflags = '-O2'";
        with_sample(&[("a.py", "print(3)"), ("judge.toml", settings)])
            .judge("test a.py")
            .expect(0, "for another language than Python");
    }
}

#[test]
fn a_generator_that_fails_on_every_large_case_is_a_fault() {
    let manifest = "format = 1\ntitle = 'Echo'\ntime-limit = 1\nmemory-limit = 64\n\
        [programs]\ngenerator = 'gen.sh'\nsolver = 'cat.sh'\n[limits]\nn = [1, 9000]";
    let folder = Folder::with(&[
        ("problems/echo/problem.toml", manifest),
        (
            "problems/echo/gen.sh",
            "#![ ${2#n=} -le 1000 ] && echo $1 || { echo no room >&2; exit 1; }",
        ),
        ("problems/echo/cat.sh", "#!exec cat"),
    ]);
    folder
        .judge("stress echo -s problems/echo/cat.sh --cases 301")
        .expect(2, "no room")
        .expect(2, "48 large cases could not be made");
}

#[test]
fn watch_follows_an_imported_module() {
    if lacks(&["python3"]) {
        return;
    }
    let folder =
        with_sample(&[("a.py", "import pkg.m"), ("pkg/m.py", "print(4)"), ("logs/out", "")]);
    let log = File::create(folder.path("logs/out")).unwrap();
    let mut judge = folder.command("test a.py --watch").stdout(log).spawn().unwrap();
    wait_until(|| folder.read("logs/out").contains("WA, score 0"));
    folder.write("pkg/m.py", "print(3)");
    wait_until(|| folder.read("logs/out").contains("AC, score 100"));
    signal(&judge, rustix::process::Signal::INT);
    assert_eq!(judge.wait().unwrap().code(), Some(130));
}

fn shrunk_by(generator: (&str, &str), variables: &[(&str, &str)]) -> (Folder, serde_json::Value) {
    let folder = Folder::with(&[generator, ("a.sh", "#!echo 0"), ("brute.sh", "#!echo 1")]);
    let report = folder.judge_with(variables, "stress a.sh --json").expect(1, "").json();
    (folder, report)
}

#[test]
fn a_value_of_no_weight_is_never_drawn_with_either_compiler() {
    let source = "#include <cstdio>\n#include <random>\nint main(int, char **v) { std::mt19937 r(atoi(v[1]));\n\
        printf(\"%d\\n\", std::discrete_distribution<int>{0, 0, 1, 0, 99}(r)); }";
    for compiler in ["g++", "clang++"].into_iter().filter(|it| !lacks(&[it])) {
        assert_eq!(shrunk_by(("gen.cpp", source), &[("CXX", compiler)]).1["input"], "2\n");
    }
}

#[test]
fn a_short_stream_that_is_drawn_twice_is_left_alone() {
    let python = "import random, sys\nrandom.seed(sys.argv[1])\ns = random.getstate()\na = random.randint(1, 99)\n";
    let again = "\nprint(a, random.randint(1, 99))";
    let c = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { for (; n--;) srand(atoi(v[1])), printf(\"%d \", rand() % 99); }";
    for (tool, name, source) in [
        ("python3", "gen.py", format!("{python}random.setstate(s){again}")),
        ("python3", "gen.py", format!("{python}random.seed(sys.argv[1]){again}")),
        ("gcc", "gen.c", c.to_string()),
    ] {
        if !lacks(&[tool]) {
            let report = shrunk_by((name, &source), &[]).1;
            assert!(report["unreached"].as_str().unwrap().contains("twice"), "{report}");
        }
    }
}

#[test]
fn a_set_of_strings_comes_in_one_order() {
    if !lacks(&["python3"]) {
        let generator = "import sys\nprint(*{word + sys.argv[1][0] for word in 'abcdefghijklmn'})";
        let folder =
            Folder::with(&[("gen.py", generator), ("a.sh", "#!echo 0"), ("brute.sh", "#!echo 1")]);
        let report = folder.judge("stress a.sh --shrink-seconds 0 --json").json();
        assert_eq!(report["input"], folder.paste(report["generated_by"].as_str().unwrap()).stdout);
    }
}

/// Without their deadlines, these would wait for minutes and then end in another way.
#[test]
fn deadlines_reach_into_a_running_program() {
    let folder = Folder::with(&[
        ("a.sh", "#!exec cat"),
        ("gen.sh", PAIR),
        ("brute.sh", "#!read a b; [ $a = 2 ] && exec sleep 900; echo $a $b"),
    ]);
    folder.judge("stress a.sh --seconds 2 --time-limit 60").expect(0, "1 case went unanswered");
    folder.write_all(&[
        ("valid.sh", "#!read a; [ $a = 77 ] || exec sleep 900"),
        ("brute.sh", "#!echo 0"),
        ("big", "77\n"),
    ]);
    folder
        .judge("stress a.sh --input big --shrink-seconds 0.2 --time-limit 60")
        .expect(1, "stopped early");
}

#[test]
fn a_failed_solution_does_not_wait_for_a_slow_interactor() {
    let folder = with_sample(&[
        ("a.sh", "#!seq 5000; exit 3"),
        ("interactor.sh", "#!while read n; do sleep 1; echo no; done"),
    ]);
    folder.judge("test a.sh --time-limit 60").expect(1, "exit code 3");
}

#[test]
fn a_wrong_answer_needs_no_derived_time_limit() {
    let folder = Folder::with(&[
        ("p/problem.yaml", "name: Sum"),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "3\n"),
        ("a.sh", "#!echo 4"),
    ]);
    // With no accepted submission, deriving the limit would be an error.
    folder.judge("test p -s a.sh").expect(1, "1 s or more");
    folder.judge("stress p -s a.sh").expect(1, "WA");
    folder.script("a.sh", "echo 3");
    folder.judge("test p -s a.sh").expect(2, "no accepted submission");
}

#[test]
fn the_quirks_of_linux_change_nothing() {
    if !judge_system::HAS_LINUX_GUARDS {
        return;
    }
    let folder = with_sample(&[("a.sh", "#!awk '/core file/ { print $5 + 2 }' /proc/self/limits")]);
    // Where the hard limit is 0, the soft one cannot be 1.
    if rustix::process::getrlimit(rustix::process::Resource::Core).maximum != Some(0) {
        folder.paste("trap '' CHLD; exec judge test a.sh").expect(0, "AC");
    }
    folder.write_all(&[("cc", "#!grep NoNewPrivs /proc/self/status >&2; exit 127"), ("b.c", "")]);
    let own = std::fs::read_to_string("/proc/self/status").unwrap();
    let own = own.lines().find(|line| line.starts_with("NoNewPrivs")).unwrap();
    folder.judge("test b.c --compiler ./cc").expect(2, &own.replace('\t', "  "));
    folder
        .judge_with(&[("JUDGE_CACHE", "/proc/none")], "test b.c --compiler ./cc")
        .expect(2, "set JUDGE_CACHE");
}
