//! `include_dir!` cannot tell Cargo which files it read.

fn main() {
    for embedded in ["../../problems", "../../fixtures", "template"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
}
