//! Programs that misbehave.

use crate::snapshot;
use crate::support::{Folder, Ran, signal, wait_until};
use rustix::process::Signal;
use std::path::Path;

/// The verdicts of the rogue on each order.
fn verdicts(orders: &[&str], flags: &str) -> String {
    let folder = Folder::new();
    for (number, order) in orders.iter().enumerate() {
        folder.test(&number.to_string(), format!("{order}\n"), "ok\n");
    }
    folder.judge(&format!("test -s ROGUE --tests tests --json {flags}")).column("verdict")
}

#[test]
fn large_input_and_output_never_deadlock() {
    let (folder, bulk) = (Folder::new(), "0123456789 abcde\n".repeat(500_000));
    folder.test("both", format!("copy\n{bulk}"), format!("{bulk}ok\n"));
    folder.test("unread", format!("ignore\n{bulk}"), "ok\n");
    folder.judge("test -s ROGUE --tests tests --time-limit 20").expect(0, "passed 2 of 2");
}

#[test]
fn sleeping_and_spinning_are_too_slow() {
    assert_eq!(verdicts(&["sleep", "spin", "delegate spin"], "--time-limit 0.1"), "TLE TLE TLE");
}

#[test]
fn a_close_call_is_measured_again() {
    let folder = Folder::new();
    folder.write("log", "");
    folder.test("1", format!("work-450-ms {}\n", folder.path("log").display()), "ok\n");
    folder.judge("test -s ROGUE --tests tests --time-limit 0.5 --jobs 2");
    assert_eq!(folder.read("log"), "ran\nran\n");
}

#[test]
fn endless_output_is_cut_off() {
    assert_eq!(verdicts(&["flood", "flood-stderr"], "--time-limit 20"), "OLE OLE");
}

#[test]
fn too_much_memory_is_never_a_runtime_error() {
    let orders = ["block 32", "block 65", "block 1000000", "grow", "delegate grow"];
    assert_eq!(verdicts(&orders, "--memory-limit 64 --time-limit 20"), "AC MLE MLE MLE MLE");
}

#[test]
fn a_static_array_over_the_limit_is_mle() {
    let folder = Folder::new();
    folder.test("1", "", "");
    let source = "static mut ALL: [u8; 100 << 20] = [0; 100 << 20];
        fn main() { std::hint::black_box(&raw mut ALL); }";
    folder.write("big.rs", source);
    folder.judge("test -s big.rs --tests tests --memory-limit 64").expect(1, "MLE");
    folder.judge("test -s big.rs --tests tests --memory-limit 128").expect(0, "AC");
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    assert_eq!(verdicts(&["recurse", "array"], "--time-limit 20"), "AC AC");
}

#[test]
fn the_memory_of_the_judge_is_not_charged_to_a_program() {
    let folder = Folder::new();
    // The judge holds an answer for as long as its test runs.
    folder.test("1", "quiet\n", "");
    std::fs::File::create(folder.path("tests/1.ans")).unwrap().set_len(400 << 20).unwrap();
    folder.script("crash", "exit 1");
    let ran = folder.judge("test -s crash --tests tests --json --memory-limit 32");
    assert_eq!(ran.column("verdict"), "RE");
    assert!(ran.json()["tests"][0]["memory_mib"].as_f64().unwrap() < 32.0);
}

#[test]
fn a_report_explains_each_failure_safely() {
    let folder = Folder::new();
    folder.copy("crates/judge/tests/programs/rogue.rs", "rogue.rs");
    for order in ["abort", "debug", "exit", "garbage"] {
        folder.test(order, order, "ok\n");
    }
    folder.test("name\x1b[2J", "quiet", "ok\n5\n");
    snapshot!(folder.transcript(&["test -s rogue.rs --tests tests"]));
}

/// Starts a program that breeds, lets `end` end the judge, and looks for what is left.
fn nothing_is_left(order: &str, flags: &str, end: Option<Signal>) -> Ran {
    let folder = Folder::new();
    folder.test("1", format!("{order} {}\n", folder.path("ids").display()), "ok\n");
    let judge = folder.command(&format!("test -s ROGUE --tests tests {flags}")).spawn().unwrap();
    wait_until(|| folder.path("ids").exists() && folder.read("ids").ends_with('\n'));
    end.inspect(|&end| signal(&judge, end));
    // The launchers share the judge's stderr, so this waits for them too.
    let ran = Ran::from(judge.wait_with_output().unwrap());
    for id in folder.read("ids").split_whitespace() {
        assert!(!Path::new("/proc").join(id).exists(), "process {id} is left");
    }
    assert_eq!(folder.temporary.path().read_dir().unwrap().count(), 0);
    assert!(!folder.path("litter").exists());
    ran
}

#[test]
fn children_and_files_go_however_a_run_ends() {
    nothing_is_left("breed-and-exit", "", None).expect(0, "AC");
    nothing_is_left("breed-and-sleep", "--time-limit 0.2", None).expect(1, "TLE");
    nothing_is_left("breed-and-sleep", "--time-limit 20", Some(Signal::INT)).expect(130, "");
    nothing_is_left("breed-and-sleep", "--time-limit 20", Some(Signal::KILL)).expect(-1, "");
}
