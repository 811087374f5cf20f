//! `judge bundle`

use crate::basics::IDS;
use crate::support::{Folder, REPOSITORY, lacks};

#[test]
fn bundles_fit_and_pass_the_fixtures_in_every_edition() {
    let folder = Folder::new();
    for id in IDS {
        let bundle =
            folder.judge(&format!("bundle {id}")).expect(0, "is_x86_feature_detected").stdout;
        let sizes = (bundle.len(), bundle.replace('\n', "\r\n").len());
        assert!(sizes.0 < 60_000 && sizes.1 < 62_000, "{id} has {sizes:?} bytes");
        for unwanted in ["#[test]", "thread::", "_mm512", env!("CARGO_MANIFEST_DIR")] {
            assert!(!bundle.contains(unwanted), "{id} has {unwanted}");
        }
        folder.write("bundle.rs", bundle);
        for edition in [2015, 2021, 2024] {
            let flags = format!("--edition={edition} -Copt-level=0 -Dwarnings");
            let line = format!(
                "test {id} -s bundle.rs --flags '{flags}' --tests '{REPOSITORY}/fixtures/{id}'"
            );
            folder.judge(&line).expect(0, "score 100");
        }
    }
}

/// Judges the bundle of `root` in a folder that has none of its parts.
fn prints_42_alone(folder: &Folder, root: &str) -> String {
    let (bundle, alone) =
        (folder.judge(&format!("bundle src/{root}")).expect(0, "").stdout, Folder::new());
    alone.write(root, &bundle);
    alone.test("1", "", "42\n");
    alone.judge(&format!("test {root}")).expect(0, "AC");
    bundle
}

#[test]
fn rust_modules_are_inlined_wherever_they_stand() {
    let main = r#"#[macro_use] mod macros;
        mod outer { pub mod inner; }
        #[path = "../library/far.rs"] mod renamed;
        #[cfg(any())] mod absent;
        macro_rules! declare { () => { pub mod late; } }
        declare!();
        // mod commented;
        fn main() {
            let _ = "mod quoted;";
            println!("{}", twice!(outer::inner::deep::A + renamed::near::B + late::C + include!("four.rs")) + include_str!("text").len());
        }"#;
    let folder = Folder::with(&[
        ("src/main.rs", main),
        (
            "src/macros.rs",
            "\u{feff}macro_rules! twice { ($x:expr) => { 2 * ($x) } } // no line end",
        ),
        ("src/outer/inner.rs", "//! Doc.\r\npub mod deep;\r\n"),
        ("src/outer/inner/deep/mod.rs", "pub const A: usize = 10;"),
        ("library/far.rs", "pub mod near;"),
        ("library/near.rs", "pub const B: usize = 5;"),
        ("src/late.rs", "pub const C: usize = 1;"),
        ("src/four.rs", "2 + 2"),
        ("src/text", "\"\n"),
    ]);
    assert!(prints_42_alone(&folder, "main.rs").contains("// mod commented;"));
    folder.write("src/late.rs", "\nmod lost;");
    folder
        .judge("bundle src/main.rs")
        .expect(2, "src/late.rs: line 2: the module lost has no file");
    folder.write("src/late.rs", "#[path = \"late.rs\"] mod again;");
    folder.judge("bundle src/main.rs").expect(2, "includes itself");
}

#[test]
fn own_headers_are_inlined_once() {
    if lacks(&["g++"]) {
        return;
    }
    let main = "#ifdef LOCAL\n#include \"debug.h\"\n#include \"lib/a.h\"\n#endif\n#include \"lib/a.h\"\n#include \"lib/b.h\"\n\
        /*\n#include \"a.cpp\"\n*/\n#include \"cstdio\"\nint main() { std::printf(\"%d\", a + b); }";
    let folder = Folder::with(&[
        ("src/a.cpp", main),
        ("src/lib/a.h", "#pragma once\n#include \"b.h\"\nint a = 2;"),
        ("src/lib/b.h", "// Forty.\n#ifndef B\n#define B\n#include \"a.h\"\nint b = 40;\n#endif"),
    ]);
    assert!(prints_42_alone(&folder, "a.cpp").contains("#include \"debug.h\""));
}
