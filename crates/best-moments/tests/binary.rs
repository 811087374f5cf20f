//! The real binary.

#[path = "../../../tests/solver_binary.rs"]
mod solver_binary;

use solver_binary::{answer, refusals};

const BINARY: &str = env!("CARGO_BIN_EXE_best-moments");

#[test]
fn zero_counts_and_extreme_values_are_fine() {
    assert_eq!(answer("1 1 0\n1 1\n0\n"), "\n");
    assert_eq!(answer("0 0 2\n3\n"), "1 1\n");
    let (low, high) = (i64::MIN, i64::MAX);
    assert_eq!(answer(format!("1 1 2\n0\n{high}\n{low}\n3\n0\n{low}\n{high}\n")), "3 2\n");
}

#[test]
fn bad_input_is_located() {
    insta::assert_snapshot!(refusals(&[
        "",
        "1 1 1\n-1\n",
        "1 1 1\n1 1\n1\n0\n",
        "2 1 1\n1 1\n1 1\n1 x\n",
        "1 1 1\n1 1\n1\n1\n1\n1\n",
        "1 1 1000000000000\n1 1\n1\n",
        "1 1 1\n1000000000000 1\n",
    ]));
}
