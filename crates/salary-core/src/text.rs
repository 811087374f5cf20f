//! The two text formats. Every output row is a row of the input, so it is kept as offsets.

use crate::day::Day;
use crate::tree::{LANES, NOBODY};
use fastio::{Backend, Error, INPUT_LIMIT, Integer, Reader, Solver, Writer, prefetch};
use std::io::Write;
use std::iter::repeat_n;

macro_rules! help {
    ($header:expr) => {
        concat!(
            "Salary distribution: the plan on the desk after n attempts to replace it, for each of q\n",
            "first plans. An attempt succeeds if it pays its own employee strictly more.\n\n",
            "Input:\n  ",
            $header,
            "\n  n rows: the employee (1 to k), then the k salaries of their plan\n",
            "  q rows: the k salaries of a first plan\n",
            "Output:\n  q rows: the k salaries of the final plan\n"
        )
    };
}

/// The solver for the header `n q k`.
pub const THUWC: Solver = Solver {
    name: "salary-thuwc",
    help: help!("n q k"),
    solve: |text, backend, out| solve(Order::Thuwc, text, backend, out),
};

/// The solver for the header `k n q`.
pub const REORDERED: Solver = Solver {
    name: "salary-reordered",
    help: help!("k n q"),
    solve: |text, backend, out| solve(Order::Reordered, text, backend, out),
};

/// Values read at a time: few enough to stay in the first-level cache.
const BATCH_VALUES: usize = 2048;

#[derive(Clone, Copy)]
enum Order {
    Thuwc,
    Reordered,
}

#[derive(Clone, Copy, PartialEq)]
struct Header {
    attempts: usize,
    queries: usize,
    employees: usize,
}

/// Where a plan stands in the text.
type Span = [u32; 2];

fn solve(order: Order, text: &[u8], backend: Backend, out: &mut dyn Write) -> Result<(), Error> {
    let mut reader = Reader::new(text, backend)?;
    let header = read_header(order, &mut reader)?;
    let mut writer = Writer::new(out);
    if header.employees == 0 {
        reader.finish()?;
        (0..header.queries).try_for_each(|_| writer.row(std::iter::empty()))?;
        return writer.finish();
    }
    let final_plans = match final_plans::<i32>(header, reader.clone(), backend) {
        Err(Error::TooWide) => final_plans::<i64>(header, reader, backend),
        narrow => narrow,
    }?;
    backend.vectorised(
        #[inline(always)]
        || {
            for (query, &[start, end]) in final_plans.iter().enumerate() {
                if let Some(&[coming, _]) = final_plans.get(query + 16) {
                    (0..4).for_each(|line| prefetch(text, coming as usize + 64 * line));
                }
                writer.row_from_text(&text[start as usize..end as usize])?;
            }
            writer.finish()
        },
    )
}

fn read_header(order: Order, reader: &mut Reader<'_>) -> Result<Header, Error> {
    let (n, q, k) =
        ("n (the number of attempts)", "q (the number of queries)", "k (the number of employees)");
    let names = match order {
        Order::Thuwc => [n, q, k],
        Order::Reordered => [k, n, q],
    };
    let (first, second, third) =
        (reader.count(names[0])?, reader.count(names[1])?, reader.count(names[2])?);
    let thuwc =
        (Header { attempts: first, queries: second, employees: third }, "n q k", THUWC.name);
    let reordered =
        (Header { employees: first, attempts: second, queries: third }, "k n q", REORDERED.name);
    let ((header, letters, _), (other, other_letters, other_name)) = match order {
        Order::Thuwc => (thuwc, reordered),
        Order::Reordered => (reordered, thuwc),
    };
    let refuse = |message: String| {
        Err(Error::Input(format!("line {}: {message}", reader.line_of(reader.offset()))))
    };
    if other != header && other.fits_the_rows(reader) && !header.fits_the_rows(reader) {
        return refuse(format!(
            "expected the header `{letters}`, found rows that fit only `{other_letters}`: use {other_name}"
        ));
    }
    // Empty plans take no room, so the input's size does not bound their number.
    if header.employees == 0 && (header.attempts > 0 || header.queries as u64 > INPUT_LIMIT) {
        return refuse(format!("expected {k} to be 1 or more, found 0"));
    }
    Ok(header)
}

impl Header {
    fn fits_the_rows(self, reader: &Reader<'_>) -> bool {
        let queries = if self.employees == 0 { 0 } else { self.queries };
        let lengths =
            repeat_n(self.employees + 1, self.attempts).chain(repeat_n(self.employees, queries));
        (self.employees > 0 || self.attempts == 0) && reader.row_lengths().eq(lengths)
    }
}

fn final_plans<T: Integer>(
    header: Header,
    mut reader: Reader<'_>,
    backend: Backend,
) -> Result<Vec<Span>, Error> {
    let Header { attempts, queries, employees } = header;
    let width = employees + 1;
    let room = reader.room_for(attempts, width);
    let mut rows = vec![T::from(0); room + LANES];
    let mut forged_plans = vec![[0; 2]; room.div_ceil(width)];
    let each = rows_a_thread(forged_plans.len(), width);
    let parts =
        rows[..room].chunks_mut(each.saturating_mul(width)).zip(forged_plans.chunks_mut(each));
    read_rows(&mut reader, (each, width), parts, |reader, first, (rows, plans)| {
        read_attempts(reader, (first, employees), rows, plans)
    })?;
    let day = (attempts > 0).then(|| Day::new(employees, rows, backend));

    let mut plans = vec![[0; 2]; reader.room_for(queries, employees).div_ceil(employees)];
    let mut outcomes = vec![NOBODY; plans.len()];
    let each = rows_a_thread(plans.len(), employees);
    let parts = plans.chunks_mut(each).zip(outcomes.chunks_mut(each));
    read_rows(&mut reader, (each, employees), parts, |reader, first, (plans, outcomes)| {
        read_queries(reader, (first, employees), day.as_ref(), plans, outcomes)
    })?;
    reader.finish()?;

    if let Some(day) = day {
        day.follow_to_the_end(&mut outcomes);
    }
    for (plan, &attempt) in plans.iter_mut().zip(&outcomes) {
        if attempt != NOBODY {
            *plan = forged_plans[attempt as usize];
        }
    }
    Ok(plans)
}

fn rows_a_thread(rows: usize, width: usize) -> usize {
    if cfg!(feature = "threads") {
        // The last thread has the most tokens to pass over first, so it gets fewer rows.
        let shares = 4 * fastio::threads_to_read(rows.saturating_mul(width)) - 1;
        return (4 * rows.div_ceil(shares)).min(rows).max(1);
    }
    rows.max(1)
}

/// Calls `read` on each of `parts`, which are `each` rows of `width`, with its first row's index.
fn read_rows<P: Send>(
    reader: &mut Reader<'_>,
    (each, width): (usize, usize),
    parts: impl Iterator<Item = P>,
    read: impl Fn(&mut Reader<'_>, usize, P) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let mut parts = (0..).step_by(each).zip(parts);
    if cfg!(feature = "threads") {
        let parts = parts.map(|job| fastio::Part { after: job.0 * width, job });
        return fastio::read_parts(reader, parts, |reader, (first, part)| {
            read(reader, first, part)
        });
    }
    parts.try_for_each(|(first, part)| read(reader, first, part))
}

fn read_attempts<T: Integer>(
    reader: &mut Reader<'_>,
    (first, employees): (usize, usize),
    rows: &mut [T],
    plans: &mut [Span],
) -> Result<(), Error> {
    let (width, mut done) = (employees + 1, 0);
    for batch in rows.chunks_mut(BATCH_VALUES.div_ceil(width) * width) {
        let first = first + done;
        let name = |i: usize| match (first + i / width + 1, i % width) {
            (attempt, 0) => format!("the employee of attempt {attempt} (1 to {employees})"),
            (attempt, employee) => format!("salary {employee} of attempt {attempt}"),
        };
        let ends = reader.fill(batch, name)?;
        for start in (0..batch.len()).step_by(width) {
            if !(1..=employees as i64).contains(&batch[start].into()) {
                let offset = ends[start] as usize;
                return Err(reader.expected(offset, name(start)));
            }
            plans[done] = [ends[start + 1], ends[start + width]];
            done += 1;
        }
    }
    Ok(())
}

/// Notes each query's place and first replacement, so that its salaries need not be kept.
fn read_queries<T: Integer>(
    reader: &mut Reader<'_>,
    (first, employees): (usize, usize),
    day: Option<&Day<T>>,
    plans: &mut [Span],
    outcomes: &mut [u32],
) -> Result<(), Error> {
    let batch_rows = BATCH_VALUES.div_ceil(employees).min(plans.len());
    let room = reader.room_for(batch_rows, employees);
    let mut batch = vec![T::from(0); room + LANES];
    let batches = plans.chunks_mut(batch_rows).zip(outcomes.chunks_mut(batch_rows));
    for (first, (plans, outcomes)) in (first..).step_by(batch_rows).zip(batches) {
        let name =
            |i| format!("salary {} of query {}", i % employees + 1, first + i / employees + 1);
        let ends = reader.fill(&mut batch[..room.min(plans.len() * employees)], name)?;
        for (row, plan) in plans.iter_mut().enumerate() {
            *plan = [ends[row * employees], ends[(row + 1) * employees]];
        }
        if let Some(day) = day {
            day.first_replacements(&batch, outcomes);
        }
    }
    Ok(())
}
