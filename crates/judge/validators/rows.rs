//! Reads rows in the exact layout, and notes the range of each quantity.

use std::collections::BTreeMap;

pub struct Rows<'a> {
    lines: std::str::Split<'a, char>,
    line: usize,
    seen: BTreeMap<&'static str, (i64, i64)>,
}

/// Runs `read` on standard input. It prints the ranges, or else the cause and exits with 1.
pub fn validate(read: fn(&mut Rows) -> Option<()>) {
    let text = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    let mut rows = Rows { lines: text.split('\n'), line: 0, seen: BTreeMap::new() };
    if read(&mut rows).is_none() || !rows.lines.eq([""]) {
        eprintln!("line {}: this row, or what follows it, is not as the statement says", rows.line);
        std::process::exit(1);
    }
    for (name, (lowest, highest)) in rows.seen {
        println!("{name} {lowest} {highest}");
    }
}

impl Rows<'_> {
    pub fn any_row(&mut self) -> Option<Vec<i64>> {
        self.line += 1;
        let plain = |word: &str| !word.starts_with(['+', '-', '0']) || word == "0";
        self.lines
            .next()?
            .split(' ')
            .map(|word| word.parse().ok().filter(|_| plain(word)))
            .collect()
    }

    pub fn row(&mut self, length: i64) -> Option<Vec<i64>> {
        self.any_row().filter(|row| row.len() as i64 == length)
    }

    pub fn note(&mut self, name: &'static str, values: &[i64]) {
        for &value in values {
            let (lowest, highest) = self.seen.entry(name).or_insert((value, value));
            (*lowest, *highest) = (value.min(*lowest), value.max(*highest));
        }
    }
}
