//! Programs that misbehave.

use crate::snapshot;
use crate::support::{Folder, lacks};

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
    let flags = "--memory-limit 64 --time-limit 20";
    assert_eq!(verdicts(&["block 32", "grow", "delegate grow"], flags), "AC MLE MLE");
    // These blocks are never touched.
    if judge_system::HAS_LINUX_GUARDS {
        assert_eq!(verdicts(&["block 65", "block 1000000", "stretch 65"], flags), "MLE MLE MLE");
    }
}

#[test]
fn a_static_array_over_the_limit_is_mle() {
    // Only ELF files are looked into.
    if judge_system::toolchain::EXECUTABLE_MARK != b"\x7fELF" {
        return;
    }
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

#[test]
fn a_limit_above_the_machine_still_lets_threads_start() {
    assert_eq!(verdicts(&["thread"], "--memory-limit 1000000 --time-limit 20"), "AC");
}

#[test]
fn reserved_addresses_and_initialised_arrays_are_not_held_against_a_program() {
    if lacks(&["gcc"]) {
        return;
    }
    let reserving = "#include <sys/mman.h>\nint main() { void *all = mmap(0, 1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return mmap(all, 1 << 29, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != all; }";
    let folder = Folder::with(&[
        ("reserving.c", reserving),
        ("array.c", "char all[270 << 20] = {1};\nint main() { return !*all; }"),
    ]);
    folder.test("1", "", "");
    folder.judge("test reserving.c --memory-limit 64").expect(0, "AC");
    // It needs no 32-bit library: it exits by a system call.
    if cfg!(target_arch = "x86_64") {
        folder.write("narrow.c", r#"void _start() { __asm__("int $0x80" : : "a"(1), "b"(0)); }"#);
        if folder.paste("gcc -m32 -nostdlib -static narrow.c -o narrow && ./narrow").code == 0 {
            folder.judge("test narrow").expect(0, "AC");
        }
    }
    let cache = folder.path("cache");
    folder
        .judge_with(&[("JUDGE_CACHE", cache.to_str().unwrap())], "test array.c --time-limit 20")
        .expect(0, "AC");
}

#[test]
fn a_sanitizer_report_is_a_runtime_error_with_its_place() {
    if lacks(&["gcc"]) {
        return;
    }
    let source = "#include <stdlib.h>\nint main(int n, char **words) {\n  int *leaked = calloc(2, 4);\n  volatile int x = BODY;\n}";
    let folder = Folder::new();
    folder.test("1", "", "");
    for (body, code, text) in [
        ("leaked[n]", 0, "AC"),
        ("leaked[n + 1]", 1, "my a.c:4: heap-buffer-overflow"),
        ("n + 2147483647", 1, "my a.c:4: signed integer overflow"),
    ] {
        folder.write("my a.c", source.replace("BODY", body));
        folder
            .judge("test 'my a.c' --flags '-O0 -fsanitize=address,undefined' --time-limit 20")
            .expect(code, text);
    }
}
