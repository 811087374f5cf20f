//! Where no attribute has a third tag, half of a user's bitmaps are enough.
//!
//! Call each attribute's lower tag side 0, and its higher side 1. Let U be the attributes where a
//! user is on their rarer side, and M those where a moment is on that side. The moment misses
//! |M| - |U| + 2 |U - M| attributes. |M| is counted once a strip, and |U - M| takes |U| bitmaps.

use crate::codes::{Coded, FIRST_CODE, UNMATCHED_TAG, UNMATCHED_WISH};

/// No cell has this code, so its bitmap is free to be empty.
pub const PADDING: u32 = UNMATCHED_TAG;
/// With fewer attributes, adding |M| costs more than is saved.
const FEWEST_ATTRIBUTES: usize = 40;

#[inline(always)]
pub fn applies(coded: &Coded) -> bool {
    let matched = |cells: &[u32]| {
        cells.iter().fold(FIRST_CODE, |lowest, &code| code.min(lowest)) == FIRST_CODE
    };
    coded.users.width >= FEWEST_ATTRIBUTES
        && coded.starts.windows(2).all(|range| range[1] - range[0] <= 2)
        && matched(&coded.users.cells)
        && matched(&coded.moments.cells)
}

pub struct Halving {
    /// For each side, the codes whose bitmaps add up to |M|.
    pub opposites: [Vec<u32>; 2],
    /// Each user's side and |U|.
    sides: Vec<(u32, u32)>,
    /// Each user's codes in U, padded to `stride`.
    codes: Vec<u32>,
    stride: usize,
}

impl Halving {
    #[inline(always)]
    pub fn new(coded: &Coded, users: impl ExactSizeIterator<Item = u32>) -> Halving {
        let (lower, stride) =
            (&coded.starts[..coded.users.width], (coded.users.width / 2 + 1).next_multiple_of(8));
        let higher =
            |range: &[u32]| if range[1] - range[0] == 2 { range[0] + 1 } else { UNMATCHED_WISH };
        let opposites = [coded.starts.windows(2).map(higher).collect(), lower.to_vec()];
        let (mut sides, mut codes) =
            (Vec::with_capacity(users.len()), vec![PADDING; users.len() * stride]);
        for (user, codes) in users.zip(codes.chunks_mut(stride)) {
            let tags = coded.users.row(user as usize).iter().zip(lower);
            let high: u32 = tags.clone().map(|(code, lower)| code - lower).sum();
            let (side, mut count) = (u32::from(2 * high as usize <= lower.len()), 0);
            for (&code, lower) in tags {
                codes[count] = code;
                count += usize::from(code - lower == side);
            }
            codes[count] = PADDING;
            sides.push((side, count as u32));
        }
        Halving { opposites, sides, codes, stride }
    }

    /// Whole groups of eight, which cost less than an uneven rest.
    #[inline(always)]
    pub fn user(&self, index: usize) -> (&[u32], (u32, u32)) {
        let side = self.sides[index];
        (&self.codes[index * self.stride..][..side.1.next_multiple_of(8) as usize], side)
    }
}
