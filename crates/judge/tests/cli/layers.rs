//! The compiler keeps imports from going round. These keep them going down, and printing on top.

use crate::support::REPOSITORY;
use std::fs;
use std::path::Path;

/// A crate may use only those of lower rows.
const LAYERS: [&[&str]; 6] = [
    &["system"],
    &["base"],
    &["mutate", "spec"],
    &["guess", "model", "read"],
    &["run", "shrink"],
    &["engine", "formats"],
];

#[test]
fn imports_point_down_and_only_the_top_prints() {
    for (level, names) in LAYERS.iter().enumerate() {
        for folder in
            names.iter().map(|name| Path::new(REPOSITORY).join(format!("crates/judge-{name}")))
        {
            let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
            for other in LAYERS[level..].concat() {
                assert!(
                    !manifest.contains(&format!("judge-{other}.workspace")),
                    "{folder:?} uses {other}"
                );
            }
            for file in judge_base::files::tree(&folder.join("src")).unwrap() {
                let source = fs::read_to_string(&file).unwrap();
                assert!(
                    !["print!", "println!", "dbg!"].iter().any(|it| source.contains(it)),
                    "{file:?} prints"
                );
            }
        }
    }
}
