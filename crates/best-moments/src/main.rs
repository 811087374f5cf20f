//! The best-moments matcher.
#![forbid(unsafe_code)]

#[global_allocator]
static ALLOCATOR: fastio::HugePages = fastio::HugePages;

fn main() -> std::process::ExitCode {
    best_moments::SOLVER.main()
}
