//! 128 lanes in plain Rust, which compilers turn into SSE2 or NEON.

use super::counters::{Bits, Task};

pub fn run(task: impl Task) {
    task.run::<Portable>();
}

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Portable([u64; 2]);

impl Bits for Portable {
    fn splat(word: u64) -> Self {
        Portable([word; 2])
    }

    fn and(self, other: Self) -> Self {
        Portable([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    fn or(self, other: Self) -> Self {
        Portable([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    fn xor(self, other: Self) -> Self {
        Portable([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }

    fn is_full(self) -> bool {
        self.0[0] & self.0[1] == !0
    }
}
