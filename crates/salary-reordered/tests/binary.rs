//! The real binary.

#[path = "../../../tests/solver_binary.rs"]
mod solver_binary;

use solver_binary::{answer, fixtures, refusals};

const BINARY: &str = env!("CARGO_BIN_EXE_salary-reordered");

/// The other binary is held to the same answers by its own tests.
#[test]
fn agrees_with_salary_thuwc_once_the_header_is_swapped() {
    for (name, input, right) in fixtures("salary-thuwc") {
        let [n, q, k, rest] = input.splitn(4, [' ', '\n']).collect::<Vec<_>>()[..] else {
            panic!()
        };
        assert_eq!(answer(format!("{k} {n} {q}\n{rest}")), right, "{name}");
    }
}

#[test]
fn bad_input_is_located() {
    insta::assert_snapshot!(refusals(&[
        "x",
        "2 1 1\n3 5 5\n4 4\n",
        "4 2 3\n1 1 1 1\n2 2 2 2\n3 3 3 3\n1 1 1 1\n2 2 2\n3 3 3\n",
    ]));
}
