//! Salary distribution with the header `n q k`.
#![forbid(unsafe_code)]

#[global_allocator]
static ALLOCATOR: fastio::HugePages = fastio::HugePages;

fn main() -> std::process::ExitCode {
    salary_core::THUWC.main()
}
