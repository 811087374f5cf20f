//! Reads one run of rows on several threads. Each finds its own start by counting tokens, which is
//! many times faster than reading them.

use crate::error::Error;
use crate::reader::Reader;
use std::sync::Mutex;

/// A stretch of tokens, and what its reader needs.
pub struct Part<J> {
    /// How many tokens the parts before it have.
    pub after: usize,
    /// What is handed to the reader.
    pub job: J,
}

/// How many threads `tokens` justify.
pub fn threads_to_read(tokens: usize) -> usize {
    const WORTH_A_THREAD: usize = 100_000;
    // Each thread counts all the tokens before its own, so more would gain nothing.
    const MOST: usize = 8;
    match tokens / WORTH_A_THREAD {
        0 | 1 => 1,
        wanted => wanted.min(MOST).min(std::thread::available_parallelism().map_or(1, usize::from)),
    }
}

/// Calls `read` on every part, and leaves `reader` after the last. The error is that of the first
/// part that has one, and so the same that a single thread would meet.
pub fn read_parts<J: Send>(
    reader: &mut Reader<'_>,
    parts: impl Iterator<Item = Part<J>>,
    read: impl Fn(&mut Reader<'_>, J) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let parts = Vec::from_iter(parts);
    let mut outcomes = Vec::from_iter(parts.iter().map(|_| None));
    let (threads, start) = (parts.len(), &*reader);
    let queue = Mutex::new(parts.into_iter().zip(&mut outcomes));
    let next = || queue.lock().expect("taking a part cannot panic").next();
    let drain = || {
        while let Some((part, outcome)) = next() {
            let mut own = start.clone();
            own.skip_tokens(part.after);
            *outcome = Some((read(&mut own, part.job), own));
        }
    };
    crate::threads::on_threads(threads, drain);
    let finish = |(result, after)| {
        *reader = after;
        result
    };
    outcomes.into_iter().flatten().try_for_each(finish)
}

/// The offset after the next `tokens` tokens from `at`, or the end. Control bytes count as space:
/// whoever reads that stretch refuses them.
#[inline(always)]
pub fn offset_after(text: &[u8], mut at: usize, mut tokens: usize) -> usize {
    // Few enough that a byte can count their tokens.
    const BLOCK: usize = 256;
    let ends = |byte: u8, next: u8| (byte > b' ') & (next <= b' ');
    while tokens > BLOCK && at + BLOCK < text.len() {
        let pairs = text[at..][..BLOCK].iter().zip(&text[at + 1..][..BLOCK]);
        tokens -= usize::from(pairs.map(|(&byte, &next)| u8::from(ends(byte, next))).sum::<u8>());
        at += BLOCK;
    }
    while tokens > 0 && at < text.len() {
        tokens -= usize::from(ends(text[at], text.get(at + 1).copied().unwrap_or(b' ')));
        at += 1;
    }
    at
}
