//! The text format.

use crate::search::search;
use crate::table::Table;
use crate::tuning::Tuning;
use fastio::{Error, INPUT_LIMIT, Integer, Reader, Solver, Writer};
use std::io::Write;

/// The solver for the text format.
pub const SOLVER: Solver = Solver {
    name: "best-moments",
    help: "Best moments: for each user, the first moment that matches on the most attributes.\n\n\
           Input:\n  \
           N M K: the numbers of attributes, of tags an attribute may have, and of users\n  \
           N rows: a length, then that many tags (read, but of no effect)\n  \
           K rows: a user's N tags\n  \
           T: the number of moments\n  \
           T rows: a moment's N tags\n\
           Output:\n  \
           one row: each user's best moment, from 1\n",
    solve: |text, backend, out| solve(text, Tuning::new(backend), out),
};

/// Values read at a time, which keeps the reader's offsets in the cache.
const BATCH_VALUES: usize = 4096;

/// Checks the whole text, then writes the answer.
pub fn solve(text: &[u8], tuning: Tuning, out: &mut dyn Write) -> Result<(), Error> {
    let mut reader = Reader::new(text, tuning.backend)?;
    let attributes = reader.count("N (the number of attributes)")?;
    reader.count("M (the number of tags)")?;
    let before_users = reader.offset();
    let users = reader.count("K (the number of users)")?;
    // Rows without attributes take no room, so the input's size does not bound their number.
    if attributes == 0 && users as u64 > INPUT_LIMIT {
        return Err(reader.expected(before_users, "K (the number of users) to be at most 2^31"));
    }
    skip_lists(&mut reader, attributes)?;

    let mut writer = Writer::new(out);
    match answer::<i32>(reader.clone(), attributes, users, tuning, &mut writer) {
        Err(Error::TooWide) => answer::<i64>(reader, attributes, users, tuning, &mut writer),
        narrow => narrow,
    }?;
    writer.finish()
}

fn skip_lists(reader: &mut Reader<'_>, attributes: usize) -> Result<(), Error> {
    let mut batch = [0i64; BATCH_VALUES];
    for attribute in 1..=attributes {
        let length = reader.count(format_args!("the length of tag list {attribute}"))?;
        for first in (0..length).step_by(BATCH_VALUES) {
            let name = |i| format!("tag {} of list {attribute}", first + i + 1);
            reader.fill(&mut batch[..BATCH_VALUES.min(length - first)], name)?;
        }
    }
    Ok(())
}

fn answer<T: Integer>(
    mut reader: Reader<'_>,
    attributes: usize,
    user_count: usize,
    tuning: Tuning,
    writer: &mut Writer<'_>,
) -> Result<(), Error> {
    let users = read_table::<T>(&mut reader, user_count, attributes, "user", tuning)?;
    let before_count = reader.offset();
    let moment_count = reader.count("T (the number of moments)")?;
    if moment_count == 0 && user_count > 0 {
        return Err(reader.expected(before_count, "at least one moment for the users"));
    }
    let moments = read_table::<T>(&mut reader, moment_count, attributes, "moment", tuning)?;
    reader.finish()?;
    if attributes == 0 {
        return writer.row(std::iter::repeat_n(1, user_count));
    }
    writer.row(search(users, moments, tuning).iter().map(|best| i64::from(best.moment()) + 1))
}

fn read_table<T: Integer>(
    reader: &mut Reader<'_>,
    rows: usize,
    width: usize,
    kind: &str,
    tuning: Tuning,
) -> Result<Table<T>, Error> {
    let mut cells = vec![T::from(0); reader.room_for(rows, width)];
    let read = |reader: &mut Reader<'_>, (first, cells): (usize, &mut [T])| {
        (first..).step_by(BATCH_VALUES).zip(cells.chunks_mut(BATCH_VALUES)).try_for_each(
            |(first, batch)| {
                let name = |i| format!("tag {} of {kind} {}", i % width + 1, i / width + 1);
                reader.fill(batch, |i| name(first + i)).map(drop)
            },
        )
    };
    if cfg!(feature = "threads") {
        let threads = tuning.threads.unwrap_or_else(|| fastio::threads_to_read(cells.len()));
        let each = cells.len().div_ceil(threads).max(1);
        let parts = (0..).step_by(each).zip(cells.chunks_mut(each));
        fastio::read_parts(reader, parts.map(|job| fastio::Part { after: job.0, job }), read)?;
        return Ok(Table { width, cells });
    }
    read(reader, (0, &mut cells))?;
    Ok(Table { width, cells })
}
