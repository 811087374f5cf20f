//! Reads all of its input and writes as many bytes as its argument says. No solver can do less.

use std::fs::File;
use std::io::{stdin, stdout, Read, Write};
use std::os::fd::AsFd;

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut block = vec![0; 1 << 17];
    while stdin().read(&mut block).unwrap() > 0 {}
    let mut out = File::from(stdout().as_fd().try_clone_to_owned().unwrap());
    for start in (0..size).step_by(block.len()) {
        out.write_all(&block[..block.len().min(size - start)]).unwrap();
    }
}
