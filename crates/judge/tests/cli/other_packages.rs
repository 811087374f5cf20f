//! Polygon's and Library Checker's problems. Each is a + b.

use crate::support::{Folder, lacks};

const POLYGON: &str = r#"<problem><names><name language="english" value="Sum"/></names>
<judging input-file="" output-file=""><testset name="tests">
  <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="manual" sample="true" group="each" points="10"/>
    <test cmd="gen 3 5" method="generated" group="each" points="20"/>
    <test cmd="many" from-file="3" method="generated" group="last" points="40"/>
    <test cmd="gen 8 1" method="generated" group="free" points="30"/>
  </tests>
  <groups>
    <group name="each" points-policy="each-test"/>
    <group name="last" points="40" points-policy="complete-group"><dependencies><dependency group="each"/></dependencies></group>
    <group name="free" points="30" points-policy="complete-group"/>
  </groups>
</testset></judging>
<files><executables>
  <executable><source path="files/gen.sh"/><binary path="files/gen.exe"/></executable>
  <executable><source path="files/many.sh"/></executable>
</executables></files>
<assets>
  <checker><source path="files/check.sh"/></checker>
  <validators><validator><source path="files/valid.sh"/><testset>
    <input-path-pattern>files/tests/%02d</input-path-pattern><tests><test verdict="valid"/><test verdict="invalid"/></tests>
  </testset></validator></validators>
  <solutions>
    <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
    <solution tag="wrong-answer"><source path="solutions/or.py" type="python.3"/>
      <extra-tags><extra-tag group="free" tag="accepted"/></extra-tags></solution>
    <solution tag="do-not-run"><source path="solutions/draft.py" type="python.3"/></solution>
  </solutions>
</assets></problem>"#;

#[test]
fn a_polygon_package_is_made_scored_and_exported() {
    if lacks(&["python3"]) {
        return;
    }
    let folder = Folder::with(&[
        ("p/problem.xml", &POLYGON.replace('\n', "\r\n")),
        ("p/tests/01", "1 2\r\n"),
        ("p/files/tests/01", "1 2\r\n"),
        ("p/files/tests/02", "0 2\r\n"),
        ("p/files/gen.sh", "#!echo $1 $2"),
        ("p/files/many.sh", "#!echo 4 2 > 3"),
        (
            "p/files/check.sh",
            "#!cmp -s $2 $3 || { printf 'wrong answer first\\nsecond' >&2; exit 1; }",
        ),
        ("p/files/valid.sh", "#!read a b; [ $a -gt 0 ] && [ $b -gt 0 ]"),
        ("p/solutions/sum.py", crate::packages::SUM),
        ("p/solutions/or.py", crate::packages::OR),
        ("p/statement-sections/english/legend.tex", "Add $a$ and $b$.\r\n"),
    ]);
    let files = || judge_base::files::tree(&folder.path("p")).unwrap();
    let before = files();
    folder.judge("show p").expect(0, "Add $a$ and $b$.");
    folder.judge("check p").expect(0, "draft.py is not run");
    let report = folder
        .judge("test p -s p/solutions/or.py --json")
        .expect(1, "wrong answer first; second")
        .json();
    assert_eq!(
        Vec::from_iter((0..3).map(|it| report["subtasks"][it]["score"].clone())),
        [10, 0, 30]
    );
    assert_eq!(folder.judge("stress p -s p/solutions/or.py --json").json()["input"], "1 1\n");
    folder.judge("export p --to icpc --out q").expect(0, "Wrote q");
    assert_eq!(folder.judge("test q -s p/solutions/or.py --json").json()["score"], 40);
    assert_eq!(files(), before);

    folder.edit("p/problem.xml", "wrong-answer", "time-limit-exceeded");
    folder.judge("check p").expect(1, "may get only AC or TLE");
}

#[test]
fn a_library_checker_problem_is_held_to_its_hashes() {
    if lacks(&["g++", "sha256sum"]) {
        return;
    }
    let program = |body: &str| {
        format!("#include \"random.h\"\nint main(int, char **words) {{ long a, b; {body} }}")
    };
    let info = "title = 'Sum'\ntimelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'top.cpp'\nnumber = 1\n\
        [[solutions]]\nname = 'or.cpp'\nexpect = 'WA'\n[params]\nMOST = 1_000";
    let (read, generator) = (
        "scanf(\"%ld %ld\", &a, &b);",
        program("printf(\"%lld %d\\n\", MOST, 8 + atoi(words[1]));"),
    );
    let folder = Folder::with(&[
        ("common/random.h", "#include <cstdio>\n#include <cstdlib>\n"),
        ("math/sum/info.toml", info),
        ("math/sum/task.md", "@{lang.en}\nUp to @{param.MOST}.\n@{lang.ja}\n和\n@{lang.end}\n"),
        ("math/sum/gen/example_00.in", "1 2\n"),
        ("math/sum/gen/top.cpp", &format!("#include \"../params.h\"\n{generator}")),
        ("math/sum/sol/correct.cpp", &program(&format!("{read} printf(\"%ld\\n\", a + b);"))),
        ("math/sum/sol/or.cpp", &program(&format!("{read} printf(\"%ld\\n\", a | b);"))),
        (
            "math/sum/verifier.cpp",
            &format!("#include \"params.h\"\n{}", program(&format!("{read} return a > MOST;"))),
        ),
        (
            "math/sum/checker.cpp",
            &program(
                "fscanf(fopen(words[2], \"r\"), \"%ld\", &a); fscanf(fopen(words[3], \"r\"), \"%ld\", &b); return a != b;",
            ),
        ),
    ]);
    let hashes = [
        ("example_00.in", "1 2"),
        ("example_00.out", "3"),
        ("top_00.in", "1000 8"),
        ("top_00.out", "1008"),
    ]
    .map(|(name, text)| {
        format!(
            "\"{name}\": \"{}\"",
            &folder.paste(&format!("echo {text} | sha256sum")).stdout[..64]
        )
    });
    folder.write("math/sum/hash.json", format!("{{{}}}", hashes.join(",")));
    folder.judge("show math/sum").expect(0, "Up to 1000.\n\n");
    folder.judge("check math").expect(0, "math/sum is sound");
    folder.judge("export math/sum --to hydro --out sum.zip").expect(0, "Wrote sum.zip");
    assert!(!folder.path("math/sum/params.h").exists());

    folder.edit("math/sum/gen/top.cpp", "8 +", "9 +");
    folder
        .judge("check math/sum")
        .expect(1, "top_00 is not as recorded: its input does not match hash.json");
    folder.judge("test math/sum -s math/sum/sol/correct.cpp").expect(2, "does not match hash.json");
}
