//! Rare tags: a list of moments for each, so a user meets only the moments that share one.
//! O(N (K + T)) plus the lengths of the lists visited.

use crate::codes::Coded;
use crate::cost;
use crate::table::{Match, score};
use crate::tuning::Tuning;
use fastio::prefetch;

/// Lists are copied in whole steps, because a loop that ends at each list's own end mispredicts.
const STEP: usize = 16;

struct Postings {
    /// Code `c` has the entries `starts[c]..starts[c + 1]`.
    starts: Vec<u32>,
    /// Padded by a step.
    moments: Vec<u32>,
}

/// Raises `best` by the moments that share a rare tag with the user. `lengths` is each rare code's
/// number of moments, and `frequent` holds the tags that are not rare.
pub fn search(
    coded: &Coded,
    lengths: Vec<u32>,
    hits: u64,
    frequent: Option<&Coded>,
    tuning: Tuning,
    best: &mut [Match],
) {
    let postings = Postings::new(coded, lengths);
    let work =
        cost::postings(hits, frequent.map_or(0, |part| part.users.width), coded.moments.len())
            + coded.users.cells.len() as f64 * 3.0;
    tuning.spread(work, (best, 1), |first_user, best| {
        tuning.backend.vectorised(
            #[inline(always)]
            || {
                // A count at or below `zero` means none, so the counts need no clearing between users.
                let mut counts = vec![0u32; coded.moments.len()];
                let mut buffer = Vec::new();
                #[cfg(feature = "shortcuts")]
                let mut repeats = (frequent.is_none() && few_hits(coded, hits, tuning))
                    .then(|| crate::repeats::Repeats::new(counts.len()));
                for (user, best) in (first_user..).zip(best) {
                    let zero = (user * coded.users.width) as u32;
                    postings.look_ahead(
                        &coded.users.cells[(user + 1) * coded.users.width..],
                        coded.users.width,
                    );
                    let met = postings.gather(coded.users.row(user), &mut buffer);
                    // How many meetings with each moment go uncounted.
                    let (first, mut leader) = (0, *best);
                    #[cfg(feature = "shortcuts")]
                    let (met, first) = repeats.as_mut().map_or((met, first), |repeats| {
                        leader = met
                            .iter()
                            .copied()
                            .reduce(u32::min)
                            .map_or(leader, |it| Match::new(1, it));
                        (repeats.among(met), 1)
                    });
                    for &moment in met {
                        let count = &mut counts[moment as usize];
                        *count = zero.max(*count) + 1;
                        leader = leader.max(Match::new(*count - zero + first, moment));
                    }
                    if let Some(Coded { users, moments, .. }) = frequent {
                        for &moment in met {
                            let rare = std::mem::replace(&mut counts[moment as usize], zero) - zero;
                            if rare > 0 {
                                let total =
                                    rare + score(users.row(user), moments.row(moment as usize));
                                leader = leader.max(Match::new(total, moment));
                            }
                        }
                    }
                    *best = leader;
                }
            },
        );
    });
}

/// Whether users meet few moments twice. Forced postings take this way too, as a split takes the other.
#[cfg(feature = "shortcuts")]
fn few_hits(coded: &Coded, hits: u64, tuning: Tuning) -> bool {
    tuning.strategy == Some(crate::tuning::Strategy::Postings)
        || hits * 4 < coded.users.len() as u64 * coded.moments.len() as u64
}

impl Postings {
    fn new(coded: &Coded, lengths: Vec<u32>) -> Postings {
        // While the lists fill, `starts[c + 1]` is where the next moment of code `c` goes.
        let mut starts = Vec::with_capacity(lengths.len() + 1);
        let mut total = 0;
        starts.push(0);
        for length in &lengths {
            starts.push(total);
            total += length;
        }
        let mut moments = vec![0; total as usize + STEP];
        for (moment, row) in (0..).zip(coded.moments.rows()) {
            // Where most cells are listed, the stores below would wait on the cache.
            if cfg!(feature = "shortcuts") && total as usize > coded.moments.cells.len() / 2 {
                let coming = coded.moments.cells.iter().skip((moment as usize + 2) * row.len());
                for &code in coming.take(row.len()) {
                    prefetch(&moments, starts[code as usize + 1] as usize);
                }
            }
            for &code in row.iter().filter(|&&code| lengths[code as usize] > 0) {
                let next = &mut starts[code as usize + 1];
                moments[*next as usize] = moment;
                *next += 1;
            }
        }
        Postings { starts, moments }
    }

    /// Fetches the next user's lists, and where the lists of the one after that start.
    #[inline(always)]
    fn look_ahead(&self, coming: &[u32], width: usize) {
        for &code in coming.iter().take(width) {
            let start = self.starts[code as usize] as usize;
            prefetch(&self.moments, start);
            prefetch(&self.moments, start + STEP - 1);
        }
        for &code in coming.iter().skip(width).take(width) {
            prefetch(&self.starts, code as usize);
        }
    }

    /// The lists of all `codes`, joined.
    #[inline(always)]
    fn gather<'a>(&self, codes: &[u32], buffer: &'a mut Vec<u32>) -> &'a [u32] {
        let mut len = 0;
        for &code in codes {
            let (start, end) =
                (self.starts[code as usize] as usize, self.starts[code as usize + 1] as usize);
            if buffer.len() < len + (end - start) + STEP {
                buffer.resize(len + (end - start) + STEP, 0);
            }
            buffer[len..][..STEP].copy_from_slice(&self.moments[start..][..STEP]);
            if end - start > STEP {
                buffer[len..][..end - start].copy_from_slice(&self.moments[start..end]);
            }
            len += end - start;
        }
        &buffer[..len]
    }
}
