//! From a spec and a solution to a suite, a statement and an export.

use crate::support::{Folder, lacks};

/// The sum of a list. `first.sh` is right on a list of one.
pub fn problem(more: &str) -> Folder {
    let manifest = format!(
        "format = 1\ntitle = \"Sum\"\ntime-limit = 2\nmemory-limit = 256\n[programs]\nsolver = \"sum.sh\"\n{more}"
    );
    Folder::with(&[
        ("problems/sum/problem.toml", &manifest),
        ("problems/sum/input.spec", "n\na[n]\n1 <= n <= 20; 1 <= a <= 1000\n"),
        (
            "problems/sum/sum.sh",
            "#!read n; read a; s=0; for x in $a; do s=$((s + x)); done; echo $s",
        ),
        ("problems/sum/first.sh", "#!read n; read a rest; echo $a"),
        ("fixtures/sum/sample.in", "1\n701\n"),
    ])
}

const SCORED: &str = "[[subtasks]]\nname = \"one\"\nscore = 30\nwhere = \"n = 1\"\n[[subtasks]]\nname = \"all\"\nscore = 70\n\
    [[solutions]]\nfile = \"first.sh\"\nverdict = \"WA\"\nscore = 30\n";

#[test]
fn a_spec_and_a_solver_make_a_sound_suite_once() {
    let folder = problem(SCORED);
    folder.judge("check --record").expect(0, "sum is sound").expect(0, "there is no statement.md");
    assert_eq!(folder.read("fixtures/sum/sample.ans"), "701\n");
    let recorded = folder.read("problems/sum/problem.toml");
    assert!(["one-min", "all-max"].iter().all(|name| recorded.contains(name)), "{recorded}");
    folder.judge("check . --record").expect(0, "sum is sound");
    assert_eq!(folder.read("problems/sum/problem.toml"), recorded);

    folder.write_all(&[("fixtures/sum/twin.in", "1\n701\n"), ("fixtures/sum/twin.ans", "701\n")]);
    folder.write("problems/sum/solutions/stray.py", "");
    folder
        .judge("check problems/sum")
        .expect(0, "sample and twin are the same")
        .expect(0, "stray.py");
    folder.write("problems/sum/invalid_input/fine.in", "1\n1\n");
    folder.judge("check").expect(1, "invalid_input/fine is accepted, and should not be");
}

#[test]
fn a_test_may_have_its_own_command() {
    let folder = problem("[[tests]]\nname = \"own\"\ncommand = \"make.sh 2 {seed}\"\ncount = 2\n");
    folder.script("problems/sum/make.sh", "echo $1; echo 5 $(($2 % 9 + 1))");
    folder.judge("check sum --record").expect(1, "no test reaches");
    folder.judge("gen sum --suite all").expect(0, "");
    let [first, second] = ["all/own-1.in", "all/own-2.in"].map(|it| folder.read(it));
    assert!(first.starts_with("2\n5 ") && first != second, "{first}{second}");
}

#[test]
fn a_statement_is_one_page_with_the_problems_own_facts() {
    let folder = problem(SCORED);
    folder.write(
        "problems/sum/statement.md",
        "# Sum\n\nPrint $\\sum a_i$. <script>x</script>\n\n![](dot.png)\n\n{{limits}}\n",
    );
    folder.write("problems/sum/dot.png", b"\x89PNG\r\n\x1a\n");
    folder.judge("check --record").expect(0, "");
    folder.judge("statement sum --out sum.html").expect(0, "Wrote sum.html");
    let page = folder.read("sum.html");
    for part in ["<math", "data:image/png;base64", "1000", "701", "256 MiB", "<table"] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    assert!(!page.contains("<script") && !page.contains("{{"), "{page}");

    folder.write("mine.html", "mine");
    folder.judge("statement sum --out mine.html").expect(2, "mine.html");
    assert_eq!(folder.read("mine.html"), "mine");
    folder
        .judge_with(&[("JUDGE_BROWSER", "no-browser")], "statement sum --out a.pdf")
        .expect(2, "a PDF needs Chromium");
    folder.write("problems/sum/statement.md", "![](lost.png)");
    folder.judge("statement sum --out other.html").expect(2, "lost.png");
}

#[test]
fn a_new_problem_in_either_language_is_sound() {
    for (language, tool) in [("cpp", "g++"), ("py", "python3")] {
        if !lacks(&[tool]) {
            let folder = Folder::new();
            folder.judge(&format!("new demo --lang {language}")).expect(0, "");
            folder.edit("problems/demo/input.spec", "2e5", "2000");
            folder.judge("check --record").expect(0, "demo is sound");
        }
    }
}

#[test]
fn a_testlib_validator_gets_its_group_and_tells_its_bounds() {
    let folder =
        problem(&format!("validator = \"valid.sh\"\n{}", SCORED.replace("\"one\"", "\"low\"")));
    let validator = "# As registerValidation does.\nread n; read a rest\n[ \"$2\" = low ] && [ $a = 1000 ] && { echo 'too high for its group' >&2; exit 3; }\n\
        [ -n \"$4\" ] && echo '\"k\": min-value-hit' > \"$4\"; exit 0";
    folder.script("problems/sum/valid.sh", validator);
    folder
        .judge("check --record")
        .expect(0, "all 8 inputs of the shape high: too high for its group");
    folder.edit("problems/sum/valid.sh", "= 1000", "= 1001");
    assert!(folder.judge("check").stdout.contains("highest k"), "{}", folder.judge("check").stdout);
}
