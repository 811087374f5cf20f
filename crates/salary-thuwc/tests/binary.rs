//! The real binary.

#[path = "../../../tests/solver_binary.rs"]
mod solver_binary;

use solver_binary::{answer, refusals};

const BINARY: &str = env!("CARGO_BIN_EXE_salary-thuwc");

#[test]
fn zero_counts_and_extreme_values_are_fine() {
    assert_eq!(answer("0 1 2\n+5 007\n"), "5 7\n");
    assert_eq!(answer("1 0 1\n1 5\n"), "");
    assert_eq!(answer("0 0 0\n"), "");
    let (low, high) = (i64::MIN, i64::MAX);
    assert_eq!(
        answer(format!("1 2 2\n1 {high} {low}\n{low} -0\n{high} -0\n")),
        format!("{high} {low}\n{high} 0\n")
    );
}

#[test]
fn bad_input_is_located() {
    insta::assert_snapshot!(refusals(&[
        "",
        "1 1 2\n1 5 5\n4\n",
        "1 1 2\n1 5 5.0\n4 4\n",
        "1 1 2\n1 5 5\n4 \u{1b}[2J\n",
        "1 1 1\n1 9223372036854775808\n4\n",
        "1 -1 2\n",
        "1 1 2\r\n\r\n3 5 5\r\n4 4\r\n",
        "1 1 2\n0 5 5\n4 4\n",
        "1 1 1\n1 5\n4\n4\n",
        "1000000000000 1000000000000 1000000\n1 5\n",
        "4 2 3\n1 1 1 1 1\n2 2 2 2 2\n3 3 3 3\n1 1 1 1\n2 2 2 2\n",
    ]));
}
