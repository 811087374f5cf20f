//! Salary distribution with the header `k n q`.
#![forbid(unsafe_code)]

#[global_allocator]
static ALLOCATOR: fastio::HugePages = fastio::HugePages;

fn main() -> std::process::ExitCode {
    salary_core::REORDERED.main()
}
