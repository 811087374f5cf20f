//! `list`, `gen`, `solve`, `validate` and help, on the built-in problems.

use crate::snapshot;
use crate::support::Folder;

pub const IDS: [&str; 3] = ["salary-thuwc", "salary-reordered", "best-moments"];

#[test]
fn help() {
    let commands = [
        "", "list", "show", "solve", "gen", "validate", "test", "run", "stress", "listen", "check",
        "export", "bundle", "new",
    ];
    let lines = commands.map(|command| format!("{command} --help"));
    snapshot!(Folder::new().transcript(&lines.each_ref().map(|line| line.trim())));
}

#[test]
fn list_and_gen() {
    snapshot!(Folder::new().transcript(&[
        "list",
        "gen salary-thuwc",
        "gen salary-reordered --shape chain --seed 7 --set n=3 --set k=2,salary=50",
        "gen salary-thuwc --shape one-employee",
        "gen best-moments --shape unlisted",
    ]));
}

#[test]
fn bad_usage() {
    snapshot!(Folder::new().transcript(&[
        "gen salary-thuwk",
        "gen salary-thuwc --shape chian",
        "gen salary-thuwc --set N=5",
        "gen salary-thuwc --set k=21",
        "gen best-moments --set N=1000 --set K=50000",
        "solve best-moments missing.in",
        "list --root nowhere",
        "test -s mine.cpp",
        "test salary-thuwc -s missing.cpp",
        "test salary-thuwc --time-limit nan",
        "stress",
        "new ../escape",
    ]));
}

#[test]
fn validate_wants_the_exact_format() {
    let folder = Folder::new();
    let files = [
        ("good", "1 1 2\n1 5 5\n4 4\n"),
        ("crlf", "1 1 2\r\n1 5 5\r\n4 4\r\n"),
        ("mark", "\u{feff}1 1 2\n1 5 5\n4 4\n"),
        ("space", "1 1 2\n1 5 5 \n4 4\n"),
        ("unended", "1 1 2\n1 5 5\n4 4"),
        ("zeros", "1 1 2\n1 05 5\n4 4\n"),
        ("short", "1 1 2\n1 5\n4 4\n"),
        ("employee", "1 1 2\n7 5 5\n4 4\n"),
        ("salary", "1 1 2\n1 5 5\n4 1000000001\n"),
        ("more", "1 1 2\n1 5 5\n4 4\n\n"),
        ("list", "1 3 1\n2 1\n1\n1\n1\n"),
    ];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    snapshot!(folder.transcript(&[
        "validate salary-thuwc good",
        "validate salary-thuwc good crlf mark space unended zeros short employee salary more",
        "validate best-moments list",
    ]));
}

#[test]
fn both_solvers_take_everyday_files() {
    let folder = Folder::new();
    for id in IDS {
        folder.copy(&format!("fixtures/{id}/sample.in"), "clean");
        folder.copy(&format!("fixtures/{id}/sample.ans"), "answer");
        folder.write("untidy", format!("\u{feff}{}", folder.read("clean").replace(' ', "\r\n\t0")));
        for arguments in ["clean", "clean --naive", "untidy", "untidy --naive"] {
            assert_eq!(
                folder.judge(&format!("solve {id} {arguments}")).stdout,
                folder.read("answer")
            );
        }
    }
    folder.write("swapped", "2 1 1\n1 5 5\n4 4\n");
    folder.judge("solve salary-thuwc swapped --naive").expect(2, "use salary-reordered");
}

#[test]
fn the_built_in_solvers_survive_stress() {
    for id in IDS {
        Folder::new().judge(&format!("stress {id} --cases 100")).expect(0, "passed 100 cases");
    }
}

#[test]
fn show_gives_the_statement_and_the_limits() {
    Folder::new().judge("show best-moments").expect(0, "## Input").expect(0, "2 s, 512 MiB");
}
