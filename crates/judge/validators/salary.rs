//! Validates an input of salary distribution. It prints what it saw, to be held to the limits.

mod rows;

fn main() {
    rows::validate(|rows| {
        let header = rows.row(3)?;
        let [n, q, k] = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] }.map(|at| header[at]);
        for (name, count) in [("n", n), ("q", q), ("k", k)] {
            rows.note(name, &[count]);
        }
        for _ in 0..n {
            let attempt = rows.row(k.checked_add(1)?).filter(|row| (1..=k).contains(&row[0]))?;
            rows.note("salary", &attempt[1..]);
        }
        for _ in 0..q {
            let plan = rows.row(k)?;
            rows.note("salary", &plan);
        }
        Some(())
    });
}
