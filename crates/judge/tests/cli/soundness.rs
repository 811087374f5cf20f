//! What `check` must not call sound, and what must not leave a setter's folder or be lost from it.

use crate::packages::{NEWER, package};
use crate::setting::problem;
use crate::support::{Folder, lacks};
use std::io::Read;

const MANIFEST: &str = "problems/sum/problem.toml";

#[test]
fn a_validator_leaves_the_spec_in_force() {
    let folder = problem("validator = 'any.sh'\n");
    folder.script("problems/sum/any.sh", "exit 0");
    folder.write("high.in", "1\n1001\n");
    folder.judge("validate sum high.in").expect(1, "1001");
}

#[test]
fn the_limits_have_to_agree_with_the_spec() {
    problem("[limits]\nn = [1, 10]\n")
        .judge("check --record")
        .expect(1, "[limits] has n in 1..=10");
}

#[test]
fn the_ends_of_sums_and_real_numbers_are_asked_for() {
    let folder = problem("[[tests]]\nname = 'least'\nshape = 'min'\n");
    let spec =
        "n\na[n]\nx\n1 <= n <= 20; 1 <= a <= 9; sum(a) <= 99; 0 <= x <= 2.5; decimals(x) <= 1\n";
    folder.write_all(&[("problems/sum/input.spec", spec), ("fixtures/sum/sample.in", "1\n7\n1\n")]);
    folder.judge("check --record").expect(1, "reaches sum(a) = 99").expect(1, "reaches x = 2.5");
}

#[test]
fn a_generator_that_ignores_its_seed_is_named() {
    let folder = problem("[[tests]]\nname = 'own'\ncommand = 'make.sh {seed}'\n");
    folder.script("problems/sum/make.sh", "echo >> calls; echo 1; wc -l < calls");
    folder.judge("check --record");
    folder.judge("check").expect(1, "make.sh has to take its seed from its arguments");
}

#[test]
fn a_package_that_lacks_a_file_gives_no_score() {
    let Some(folder) = package("", &[("data/secret/lone.in", "1 1\n")]) else { return };
    folder.judge("test p -s sum.py --time-limit 2").expect(2, "lone");
}

#[test]
fn an_accepted_submission_has_to_keep_its_margin() {
    let limits = "limits:\n  time_limit: 2\n  time_multipliers:\n    ac_to_time_limit: 1000\n";
    let Some(folder) = package(&format!("{NEWER}{limits}"), &[]) else { return };
    folder.judge("check p").expect(1, "not 1000 times under the limit");
}

#[test]
fn two_recording_runs_write_one_suite() {
    let folder = problem("");
    let runs = [(); 2].map(|()| folder.command("check --record").spawn().unwrap());
    runs.into_iter().for_each(|run| drop(run.wait_with_output().unwrap()));
    assert_eq!(folder.read(MANIFEST).matches("name = \"max\"").count(), 1);
    folder.judge("check").expect(0, "sum is sound");
}

#[test]
fn an_export_has_all_of_the_statement_and_nothing_private() {
    let folder = problem("");
    let statement = "# Sum\n\n<!-- secret --> Add them.\n\n<div>\nQuickly.\n</div>\n\n| a | b |\n|---|---|\n| $|s|$ | last |\n";
    folder.write("problems/sum/statement.md", statement);
    folder.edit(MANIFEST, "time-limit = 2", "time-limit = 1");
    folder.judge("check --record").expect(0, "");
    folder.judge("export sum --to hydro --out sum.zip").expect(0, "");
    folder.judge("export sum --to icpc --out package").expect(0, "");
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(folder.path("sum.zip")).unwrap()).unwrap();
    let mut markdown = String::new();
    zip.by_name("sum/problem.md").unwrap().read_to_string(&mut markdown).unwrap();
    for text in [markdown, folder.read("package/problem_statement/problem.en.tex")] {
        assert!(["Add them.", "Quickly.", "last"].iter().all(|it| text.contains(it)), "{text}");
        assert!(!text.contains("secret"), "{text}");
    }

    folder.write_all(&[
        ("private.png", "x"),
        ("problems/sum/statement.md", "![](../../private.png)"),
    ]);
    folder.judge("export sum --to hydro --out leak.zip").expect(2, "lies outside");
}

#[test]
fn two_names_in_gbk_stay_two_files() {
    let Some(folder) = package("", &[("aaaa.txt", "1"), ("bbbb.txt", "2")]) else { return };
    folder.paste("python3 -m zipfile -c p.zip p").expect(0, "");
    let mut zip = std::fs::read(folder.path("p.zip")).unwrap();
    for (ascii, gbk) in [(b"aaaa.txt", b"\xcc\xe2\xc3\xe6"), (b"bbbb.txt", b"\xcc\xe2\xbd\xe2")] {
        while let Some(start) = zip.windows(ascii.len()).position(|it| it == ascii) {
            zip[start..][..gbk.len()].copy_from_slice(gbk);
        }
    }
    folder.write("p.zip", zip);
    folder.judge("test p.zip -s sum.py --time-limit 2").expect(0, "AC");
}

#[test]
fn a_bundle_that_needs_a_file_beside_it_is_refused() {
    let python = [("a.py", "import helper\n"), ("helper.py", "")];
    let script = [("a.js", "require('./helper');\n"), ("helper.js", "")];
    for (tool, files) in [("python3", python), ("node", script)] {
        if !lacks(&[tool]) {
            let ran = Folder::with(&files).judge(&format!("bundle {}", files[0].0));
            assert_eq!(ran.expect(1, files[1].0).stdout, "");
        }
    }
}
