//! Solutions that are only a function, which a grader calls.

use crate::support::{Folder, lacks};

/// A tool, an extension, a grader, and a function with a blank for its operator.
const TASKS: [(&str, &str, &str, &str); 4] = [
    (
        "g++",
        "cpp",
        "#include <iostream>\n#include \"join.h\"\nint main() { int a, b; std::cin >> a >> b; std::cout << join(a, b); }",
        "#include \"join.h\"\n// The grader has main().\nint join(int a, int b) { return a ? b; }",
    ),
    (
        "python3",
        "py",
        "from join import join\nprint(join(*map(int, input().split())))",
        "def join(a, b):\n    return a ? b",
    ),
    (
        "javac",
        "java",
        "public class grader { public static void main(String[] x) { var s = new java.util.Scanner(System.in); \
            System.out.println(join.of(s.nextInt(), s.nextInt())); } }",
        "public class join { static int of(int a, int b) { return a ? b; } }",
    ),
    (
        "rustc",
        "rs",
        "mod join;\nfn main() { let t = std::io::read_to_string(std::io::stdin()).unwrap().into_bytes(); \
            println!(\"{}\", join::of(t[0] - 48, t[2] - 48)); }",
        "pub fn of(a: u8, b: u8) -> u8 { a ? b }",
    ),
];

#[test]
fn a_grader_goes_into_the_solution_and_the_naive_solver() {
    for (_, extension, grader, function) in TASKS.into_iter().filter(|it| !lacks(&[it.0])) {
        let folder = Folder::with(&[
            ("join.h", "int join(int, int);\n"),
            ("input.spec", "a b; 1 <= a, b <= 2"),
        ]);
        folder.write(&format!("grader.{extension}"), grader);
        folder.write(&format!("join.{extension}"), function.replace('?', "|"));
        folder.write(&format!("brute.{extension}"), function.replace('?', "+"));
        folder.test("1", "1 2\n", "3\n");
        folder.judge("test").expect(0, "AC");
        assert_eq!(
            folder.judge(&format!("stress join.{extension} --json")).json()["input"],
            "1 1\n"
        );
    }
}

#[test]
fn a_flag_names_one_that_lies_elsewhere_and_a_whole_program_takes_none() {
    if lacks(&["g++"]) {
        return;
    }
    let (_, _, grader, function) = TASKS[0];
    let folder = Folder::with(&[
        ("kit/grader.cpp", grader),
        ("kit/join.h", "int join(int, int);\n"),
        ("a.cpp", &function.replace('?', "|")),
        (
            "brute.cpp",
            "#include <cstdio>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", a + b); }",
        ),
    ]);
    folder.write_all(&[("samples/1.in", "1 2\n"), ("samples/1.ans", "3\n")]);
    let found = folder
        .judge("stress a.cpp --grader kit/grader.cpp --tests samples --json")
        .expect(1, "brute.cpp is built without");
    folder.paste(found.json()["replay"].as_str().unwrap()).expect(1, "WA");
}
