//! Rows sorted by rank, and for each rank the prefixes that end with it.

use super::plan::Plan;

/// A row's number shares 32 bits with a length or a score.
pub const ROW_BITS: u32 = 24;
pub const MOST_ATTRIBUTES: usize = u8::MAX as usize;
/// Ranks that are compared at once.
const RUN: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Prefix(u32);

impl Prefix {
    #[inline(always)]
    pub fn row(self) -> usize {
        (self.0 % (1 << ROW_BITS)) as usize
    }

    #[inline(always)]
    pub fn length(self) -> u32 {
        self.0 >> ROW_BITS
    }
}

pub struct Lists {
    pub width: usize,
    /// The sorted rows. No cell is above `ranks()`.
    cells: Vec<u16>,
    /// While the lists fill, `starts[r + 1]` is where the next prefix of rank `r` goes.
    starts: Vec<u32>,
    prefixes: Vec<Prefix>,
}

impl Lists {
    /// Each list is in the order of the rows, which settles ties.
    pub fn by_row<'a>(rows: impl ExactSizeIterator<Item = &'a [u32]>, plan: &Plan) -> Lists {
        let (count, mut lists) = (rows.len(), Lists::unfilled(rows, plan));
        for row in 0..count {
            (plan.floor..=plan.width).for_each(|length| lists.push(row, length));
        }
        lists
    }

    /// Prefixes of one length stand together, so that loops over them are predicted.
    pub fn by_length<'a>(rows: impl ExactSizeIterator<Item = &'a [u32]>, plan: &Plan) -> Lists {
        let (count, mut lists) = (rows.len(), Lists::unfilled(rows, plan));
        for length in plan.floor..=plan.width {
            (0..count).for_each(|row| lists.push(row, length));
        }
        lists
    }

    fn unfilled<'a>(rows: impl ExactSizeIterator<Item = &'a [u32]>, plan: &Plan) -> Lists {
        let Plan { width, floor, ref ranks, unmatched, backend, .. } = *plan;
        let mut cells = vec![unmatched; rows.len() * width];
        let mut starts = vec![0; usize::from(unmatched) + 3];
        backend.vectorised(
            #[inline(always)]
            || {
                let mut unsorted = [0; MOST_ATTRIBUTES.next_multiple_of(RUN)];
                for (sorted, row) in cells.chunks_exact_mut(width).zip(rows) {
                    unsorted.iter_mut().zip(row).for_each(|(it, &code)| *it = ranks[code as usize]);
                    sort(&unsorted, sorted);
                    sorted[floor - 1..].iter().for_each(|&it| starts[usize::from(it) + 2] += 1);
                }
            },
        );
        (1..starts.len()).for_each(|rank| starts[rank] += starts[rank - 1]);
        let total = starts.pop().unwrap_or_default();
        Lists { width, cells, starts, prefixes: vec![Prefix(0); total as usize] }
    }

    #[inline(always)]
    fn push(&mut self, row: usize, length: usize) {
        let next = &mut self.starts[usize::from(self.cells[row * self.width + length - 1]) + 1];
        self.prefixes[*next as usize] = Prefix((length << ROW_BITS | row) as u32);
        *next += 1;
    }

    /// Those of the codes that can match. One more stands for the codes that cannot.
    #[inline(always)]
    pub fn ranks(&self) -> usize {
        self.starts.len() - 2
    }

    #[inline(always)]
    pub fn ending_with(&self, rank: usize) -> &[Prefix] {
        &self.prefixes[self.starts[rank] as usize..self.starts[rank + 1] as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, prefix: Prefix) {
        fastio::prefetch(&self.cells, prefix.row() * self.width);
    }

    /// All its ranks but the last.
    #[inline(always)]
    pub fn before_last(&self, prefix: Prefix) -> &[u16] {
        &self.cells[prefix.row() * self.width..][..prefix.length() as usize - 1]
    }
}

/// A rank's place is the number of lower ones. Only the highest can repeat, and `sorted` comes
/// filled with it.
#[inline(always)]
fn sort(padded: &[u16], sorted: &mut [u16]) {
    let ranks = &padded[..sorted.len()];
    for (run, real) in padded.as_chunks::<RUN>().0.iter().zip(ranks.chunks(RUN)) {
        let mut places = [0u16; RUN];
        for &other in ranks {
            places = std::array::from_fn(|lane| places[lane] + u16::from(other < run[lane]));
        }
        real.iter().zip(places).for_each(|(&rank, place)| sorted[usize::from(place)] = rank);
    }
}
