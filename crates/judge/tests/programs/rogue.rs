//! Misbehaves as the first word of its input says. Every act ends by itself within a minute.

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{self, Command};
use std::time::{Duration, Instant};

const MIB: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(60);

fn main() {
    let mut order = String::new();
    match std::env::args().nth(1) {
        Some(argument) => order = argument,
        None => _ = io::stdin().read_line(&mut order),
    }
    let (act, argument) = order.trim().split_once(' ').unwrap_or((order.trim(), ""));
    let start = Instant::now();
    match act {
        "copy" => _ = io::copy(&mut io::stdin(), &mut io::stdout()),
        "sleep" => std::thread::sleep(PATIENCE),
        "spin" => while start.elapsed() < PATIENCE {},
        "work-450-ms" => {
            let log = std::fs::File::options().append(true).open(argument);
            log.unwrap().write_all(b"ran\n").unwrap();
            while cpu_microseconds() < 450_000 && start.elapsed() < PATIENCE {}
        }
        "delegate" => _ = itself().arg(argument).status(),
        "breed-and-exit" | "breed-and-sleep" => {
            std::fs::write("litter", "").unwrap();
            std::fs::write(std::env::temp_dir().join("more-litter"), "").unwrap();
            let sleeper = |command: &mut Command| command.arg("sleep").spawn().unwrap().id();
            let near = sleeper(&mut itself());
            let escaped = sleeper(itself().process_group(0));
            std::fs::write(argument, format!("{} {near} {escaped}\n", process::id())).unwrap();
            if act == "breed-and-sleep" {
                std::thread::sleep(PATIENCE);
            }
        }
        "flood" => (0..300).for_each(|_| _ = io::stdout().write_all(&[b'\n'; MIB])),
        "flood-stderr" => (0..300).for_each(|_| _ = io::stderr().write_all(&[b'\n'; MIB])),
        "block" => _ = black_box(vec![0u8; argument.parse::<usize>().unwrap() * MIB]),
        "stretch" => {
            let mut block = black_box(Vec::<u8>::with_capacity(MIB));
            black_box(&mut block).reserve(argument.parse::<usize>().unwrap() * MIB);
        }
        "thread" => start_a_plain_thread(),
        "grow" => _ = black_box(Vec::from_iter((0..600).map(|_| vec![1u8; MIB]))),
        "recurse" => _ = black_box(recurse(500_000)),
        "array" => array(),
        "debug" => eprintln!("step 1\nstep 2"),
        "garbage" => io::stdout().write_all(b"\x1b[2J\xff\xc2\x9b").unwrap(),
        "exit" => {
            eprintln!("first\nlast \x1b[31mwords");
            process::exit(3)
        }
        "abort" => process::abort(),
        _ => _ = io::stdin().read(&mut [0]),
    }
    println!("ok");
}

/// As C does it, with the stack size that the limit implies.
fn start_a_plain_thread() {
    extern "C" {
        fn pthread_create(
            id: *mut usize,
            how: usize,
            run: extern "C" fn(usize) -> usize,
            with: usize,
        ) -> i32;
    }
    extern "C" fn nothing(_: usize) -> usize {
        0
    }
    // SAFETY: the id is a live word, and null asks for the usual attributes.
    assert_eq!(unsafe { pthread_create(&mut 0, 0, nothing, 0) }, 0);
}

fn itself() -> Command {
    Command::new(std::env::current_exe().unwrap())
}

fn cpu_microseconds() -> usize {
    extern "C" {
        fn clock() -> usize;
    }
    // SAFETY: it takes nothing, and gives a plain number.
    unsafe { clock() }
}

fn recurse(depth: u32) -> u32 {
    let frame = black_box([depth; 16]);
    if depth == 0 {
        0
    } else {
        black_box(recurse(depth - 1)) ^ black_box(&frame)[0]
    }
}

#[inline(never)]
fn array() {
    black_box(&mut [1u8; 40 * MIB]);
}
