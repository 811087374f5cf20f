//! Shrinking through a generator's draws. Each prints n and then n numbers that are all even, and
//! the solution fails once two are above 10. No validator keeps them even.

use crate::support::{Folder, lacks};
use serde_json::Value;

const WRONG: &str = "#!read n; read all; c=0; for x in $all; do [ $x -gt 10 ] && c=$((c + 1)); done; echo $((c > 1))";

const PYTHON: &str = "import random, sys
SEEDING
n = r.randint(1, 40)
values = [2 * r.choice([r.randrange(50), int(r.random() * 50)]) for _ in range(n)]
r.shuffle(values)
print(n)
print(*values)";

const CPP: &str = "#include <algorithm>\n#include <cstdio>\n#include <ctime>\n#include <random>\n#include <vector>
int rand(int low, int high) { return low + rand() % (high - low + 1); }
int main(int, char **words) {
    srand(SEED);
    std::mt19937_64 engine(SEED);
    std::vector<int> values(rand(1, 40));
    for (int &value : values) value = 2 * std::uniform_int_distribution(0, 49)(engine);
    std::ranges::shuffle(values, engine);
    printf(\"%zu\\n\", values.size());
    for (int value : values) printf(\"%d \", value);
}";

const C: &str = "#include <stdio.h>\n#include <stdlib.h>
int main(int count, char **words) {
    srand(atoi(words[count - 1]));
    int n = rand() % 40 + 1;
    for (printf(\"%d\\n\", n); n--;) printf(\"%d \", rand() % 50 * 2);
}";

/// It has the functions of testlib's that the hooks go into, and its guard.
const LIKE_TESTLIB: &str = "#ifndef _TESTLIB_H_\n#define _TESTLIB_H_
struct random_t {
    unsigned long long state = 1;
    long long bits() { return (state = state * 6364136223846793005ULL + 1) >> 11; }
    int next(int n) { return bits() % n; }
    long long next(long long n)
    { return bits() % n; }
    double next() { return bits() / 9007199254740992.0; }
} rnd;
#endif";

const WITH_TESTLIB: &str = "#include \"testlib.h\"\n#include <cstdio>\n#include <cstdlib>
int main(int, char **words) {
    rnd.state = std::atoi(words[1]);
    long long n = rnd.next(40LL) + 1;
    for (std::printf(\"%lld\\n\", n); n--;) std::printf(\"%d \", 2 * (rnd.next(2) ? rnd.next(50) : int(rnd.next() * 50)));
}";

fn shrunk(name: &str, source: &str, flags: &str) -> (Folder, Value) {
    let folder = Folder::with(&[
        ("a.sh", WRONG),
        ("brute.sh", "#!echo 0"),
        (name, source),
        ("testlib.h", LIKE_TESTLIB),
    ]);
    let report = folder
        .judge(&format!("stress a.sh --json --cases 99 --shrink-seconds 600 {flags}"))
        .expect(1, "")
        .json();
    (folder, report)
}

#[track_caller]
fn assert_least(report: &Value) {
    assert_eq!(
        Vec::from_iter(report["input"].as_str().unwrap().split_whitespace()),
        ["2", "12", "12"],
        "{report}"
    );
    assert!(report["unreached"].is_null());
}

/// The line that is shown prints the input as it was found.
fn assert_found_by(folder: &Folder, report: &Value) {
    let printed = folder.paste(report["generated_by"].as_str().unwrap()).stdout;
    assert_eq!(report["tokens_before"], printed.split_whitespace().count());
}

#[test]
fn python_is_reached_however_it_is_seeded() {
    if lacks(&["python3"]) {
        return;
    }
    let (folder, report) = shrunk(
        "my gen.py",
        &PYTHON.replace("SEEDING", "r = random.Random(sys.argv[2])"),
        "--generator 'my gen.py \"a b\" s{seed}'",
    );
    assert_least(&report);
    assert!(report["generated_by"].as_str().unwrap().contains("'my gen.py' 'a b' s"));
    assert_found_by(&folder, &report);
    assert_least(&shrunk("gen.py", &PYTHON.replace("SEEDING", "r = random"), "").1);
}

#[test]
fn c_and_cpp_and_testlib_are_reached() {
    if lacks(&["g++", "gcc"]) {
        return;
    }
    for (name, source) in [
        ("gen.cpp", &CPP.replace("SEED", "atoi(words[1])")[..]),
        ("gen.c", C),
        ("gen.cc", WITH_TESTLIB),
    ] {
        let (folder, report) = shrunk(name, source, "");
        assert_least(&report);
        assert_found_by(&folder, &report);
    }
    assert_least(&shrunk("gen.cpp", &CPP.replace("SEED", "time(0)"), "").1);
}

#[test]
fn a_hang_or_a_crash_on_edited_draws_only_drops_the_candidate() {
    if !lacks(&["python3"]) {
        let touchy = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 10**6)\nwhile n == 1: pass\n\
            assert n > 2\nprint(2)\nprint(n * 4, 12)";
        assert_least(&shrunk("gen.py", touchy, "").1);
    }
}

#[test]
fn the_report_says_why_draws_are_out_of_reach() {
    if lacks(&["python3"]) {
        return;
    }
    for (source, reason) in [
        (
            "import sys\nprint(2)\nprint(12, 20 + int(sys.argv[1]) % 7)",
            "no source that judge knows",
        ),
        (
            "import os, random\nprint(2)\nprint(random.randint(20, 99), 20 + int.from_bytes(os.urandom(6), 'big'))",
            "also draws from a source",
        ),
        (
            "import random\nfor _ in 'ab':\n    random.seed(5)\n    print(*[random.randint(20, 10**9) for _ in 'abc'])",
            "the same numbers twice",
        ),
    ] {
        let (_, report) = shrunk("gen.py", source, "");
        assert!(report["unreached"].as_str().unwrap().contains(reason), "{report}");
    }
}

#[test]
fn a_forked_script_behaves_as_a_fresh_one() {
    if lacks(&["python3"]) {
        return;
    }
    let script = r#"import atexit, os, random, sys, threading, time, helper
helper.runs += 1
assert (helper.runs, __name__, sys.argv[1:], os.listdir()) == (1, "__main__", [], [])
assert os.path.basename(sys.argv[0]) == os.path.basename(__file__) == "a.py"
unclosed = open("out", "w")
threading.Thread(target=lambda: (time.sleep(0.01), unclosed.write(open(0).read()))).start()
atexit.register(lambda: unclosed.write("last"))
sys.exit()"#;
    let folder = Folder::with(&[
        ("a.py", script),
        ("helper.py", "runs = 0"),
        ("gen.sh", "#!echo $1"),
        ("brute.sh", "#!cat; echo last"),
    ]);
    folder.judge("stress a.py --output-file out --cases 30").expect(0, "passed 30 cases");
    for (body, cause) in [
        ("import sys\nsys.exit('why')", "exit code 1; stderr ends:\n    why"),
        ("1 // 0", "ZeroDivisionError"),
        ("while True: pass", "TLE"),
    ] {
        folder.write("a.py", body);
        let ran =
            folder.judge("stress a.py --time-limit 0.3 --shrink-seconds 0.01").expect(1, cause);
        assert!(!ran.stdout.contains("forks.py") && !ran.stdout.contains("flaky"));
    }
}
