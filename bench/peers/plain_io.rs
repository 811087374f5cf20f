//! What the peers share: the input and output that a contestant would write, with no checks.

use std::io::{Read, Write};

pub fn numbers() -> impl FnMut() -> u32 {
    let (mut text, mut at) = (Vec::new(), 0);
    std::io::stdin().read_to_end(&mut text).unwrap();
    move || {
        let mut value = 0;
        while text[at] >= b'0' {
            value = value * 10 + u32::from(text[at] - b'0');
            at += 1;
        }
        at += 1;
        value
    }
}

pub fn print_row(out: &mut impl Write, row: &[u32]) {
    for (position, &value) in row.iter().enumerate() {
        let mut text = [if position + 1 == row.len() { b'\n' } else { b' ' }; 11];
        let (mut start, mut rest) = (10, value);
        while rest > 0 {
            start -= 1;
            text[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        out.write_all(&text[start..]).unwrap();
    }
}
