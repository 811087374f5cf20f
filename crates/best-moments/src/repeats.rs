//! Where rare tags are all there is, most moments that a user meets share just one, and of those
//! only the earliest matters. So only moments met again need a count. A byte for each moment finds
//! them, in a quarter of the cache that the counts take.

pub struct Repeats {
    /// A moment was met by the present user if it has `stamp`.
    stamps: Vec<u8>,
    stamp: u8,
    again: Vec<u32>,
}

impl Repeats {
    pub fn new(moments: usize) -> Repeats {
        Repeats { stamps: vec![0; moments], stamp: 0, again: Vec::new() }
    }

    /// `met`, less the first meeting with each moment.
    #[inline(always)]
    pub fn among(&mut self, met: &[u32]) -> &[u32] {
        if self.stamp == u8::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.again.clear();
        let (stamps, stamp) = (&mut self.stamps[..], self.stamp);
        let mut meet = |moment: u32| {
            if std::mem::replace(&mut stamps[moment as usize], stamp) == stamp {
                self.again.push(moment);
            }
        };
        let (fours, rest) = met.as_chunks::<4>();
        fours.iter().for_each(|&four| four.into_iter().for_each(&mut meet));
        rest.iter().for_each(|&moment| meet(moment));
        &self.again
    }
}
