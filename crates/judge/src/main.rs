//! The `judge` command.
#![forbid(unsafe_code)]

#[global_allocator]
static ALLOCATOR: fastio::HugePages = fastio::HugePages;

fn main() -> std::process::ExitCode {
    judge::main()
}
