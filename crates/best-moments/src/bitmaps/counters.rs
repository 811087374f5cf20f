//! Bit-sliced counters: plane p holds bit p of every lane's count.

/// A vector of one-bit lanes. It is plain memory of whole words, in which any bits are valid.
pub trait Bits: Copy {
    const LANES: usize = 8 * size_of::<Self>();
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn is_full(self) -> bool;

    #[inline(always)]
    fn words(&mut self) -> &mut [u64] {
        // SAFETY: see the trait, which only this module's vectors have.
        unsafe { std::slice::from_raw_parts_mut((&raw mut *self).cast(), Self::LANES / 64) }
    }

    #[inline(always)]
    fn clear(&mut self, lane: usize) {
        self.words()[lane % Self::LANES / 64] &= !(1 << (lane % 64));
    }

    /// Two bitmaps of one weight, kept as the first and their xor, which add in fewer steps.
    #[inline(always)]
    fn pair(self, other: Self) -> [Self; 2] {
        [self, self.xor(other)]
    }

    /// Adds a pair to this plane, and returns the carry.
    #[inline(always)]
    fn add(&mut self, pair: [Self; 2]) -> Self {
        let [a, ab] = pair;
        let mixed = self.xor(a).or(ab);
        *self = self.xor(ab);
        mixed.xor(*self)
    }

    /// Adds two pairs, and returns the pair of their carries.
    #[inline(always)]
    fn add_two(&mut self, front: [Self; 2], back: [Self; 2]) -> [Self; 2] {
        let ([a, ab], [c, cd]) = (front, back);
        let (mixed, sum) = (self.xor(a).or(ab), self.xor(ab));
        *self = sum.xor(cd);
        [mixed.xor(sum), mixed.xor(sum.xor(c).and(cd.xor(Self::splat(!0))))]
    }
}

/// Work for vectors of any width. `run` must be inlined to gain the back end's instructions.
pub trait Task {
    fn run<V: Bits>(self);
}

#[derive(Clone, Copy)]
pub struct Counters<V, const PLANES: usize> {
    planes: [V; PLANES],
    overflowed: V,
}

/// The pair that 2^(n + 1) bitmaps carry into plane n, through a tree of adders.
macro_rules! carries {
    ($planes:expr, $bitmap:expr, $at:expr;) => {
        $bitmap($at).pair($bitmap($at + 1))
    };
    ($planes:expr, $bitmap:expr, $at:expr; $plane:tt $($lower:tt)*) => {{
        let front = carries!($planes, $bitmap, $at; $($lower)*);
        let back = carries!($planes, $bitmap, $at + (2 << $plane); $($lower)*);
        $planes[$plane].add_two(front, back)
    }};
}

impl<V: Bits, const PLANES: usize> Counters<V, PLANES> {
    #[inline(always)]
    pub fn starting_at(count: u32) -> Self {
        // A broadcast from memory is one instruction.
        static FILL: [u64; 2] = [0, !0];
        let mut planes = [V::splat(0); PLANES];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = V::splat(FILL[count as usize >> bit & 1]);
        }
        Counters { planes, overflowed: V::splat(0) }
    }

    /// Adds the bitmap of each code and tells whether some lane has not overflowed.
    ///
    /// # Safety
    /// Every code is an index into `bitmaps`.
    #[inline(always)]
    pub unsafe fn add_all<C: Copy + Into<u32>>(&mut self, bitmaps: &[V], mut codes: &[C]) -> bool {
        // SAFETY: the caller vouches for the codes.
        let bitmap = |code: C| unsafe { *bitmaps.get_unchecked(code.into() as usize) };
        macro_rules! carry_of_group {
            () => {
                bitmap(*codes.split_off_first().unwrap())
            };
            ($plane:tt $($lower:tt)*) => {{
                let group = codes.split_off(..2 << $plane).unwrap();
                let planes = &mut self.planes;
                let pair = carries!(planes, |at: usize| bitmap(group[at]), 0; $($lower)*);
                planes[$plane].add(pair)
            }};
        }
        while codes.len() >= 32 {
            let carry = carry_of_group!(4 3 2 1 0);
            self.ripple(5, carry);
            if self.overflowed.is_full() {
                return false;
            }
        }
        // Each binary digit of the rest is a group, whose carry meets that of the smaller groups.
        let (rest, mut carry) = (codes.len(), V::splat(0));
        macro_rules! add_digit {
            ($digit:tt $($lower:tt)*) => {
                if rest % (2 << $digit) > 0 {
                    let own = if rest >> $digit & 1 == 1 { carry_of_group!($($lower)*) } else { V::splat(0) };
                    carry = match self.planes.get_mut($digit) {
                        Some(plane) => plane.add(own.pair(carry)),
                        None => own.or(carry),
                    };
                }
            };
        }
        add_digit!(0);
        add_digit!(1 0);
        add_digit!(2 1 0);
        add_digit!(3 2 1 0);
        add_digit!(4 3 2 1 0);
        self.ripple(5, carry);
        !self.overflowed.is_full()
    }

    /// Adds up to 16 numbers of two binary digits. The adders of any that are missing fold away.
    #[inline(always)]
    pub fn add_numbers<const COUNT: usize>(
        &mut self,
        places: &[u32; COUNT],
        number: impl Fn(u32) -> [V; 2],
    ) {
        let planes = &mut self.planes;
        // The pairs that so many numbers carry into the planes above their own.
        macro_rules! of_four {
            ($at:expr) => {{
                let load = |at: usize| places.get(at).map(|&place| number(place));
                let none = [V::splat(0); 2];
                let [a, b] = [load($at).unwrap_or(none), load($at + 1).unwrap_or(none)];
                let [c, d] = [load($at + 2).unwrap_or(none), load($at + 3).unwrap_or(none)];
                let twos = planes[0].add_two(a[0].pair(b[0]), c[0].pair(d[0]));
                (twos, planes[1].add_two(a[1].pair(b[1]), c[1].pair(d[1])))
            }};
        }
        macro_rules! of_eight {
            ($at:expr) => {{
                let (front, back) = (of_four!($at), of_four!($at + 4));
                (planes[1].add_two(front.0, back.0), planes[2].add_two(front.1, back.1))
            }};
        }
        let (front, back) = (of_eight!(0), of_eight!(8));
        let eights = planes[2].add_two(front.0, back.0);
        let sixteens = planes[3].add_two(front.1, back.1);
        let (sixteen, thirty_two) = (planes[3].add(eights), planes[4].add(sixteens));
        let carry = planes[4].and(sixteen);
        planes[4] = planes[4].xor(sixteen);
        let carry = match planes.get_mut(5) {
            Some(plane) => plane.add(carry.pair(thirty_two)),
            None => carry.or(thirty_two),
        };
        self.ripple(6, carry);
    }

    #[inline(always)]
    pub fn have_all_overflowed(&self) -> bool {
        self.overflowed.is_full()
    }

    #[inline(always)]
    pub fn ripple(&mut self, level: usize, mut carry: V) {
        for plane in &mut self.planes[level.min(PLANES)..] {
            (*plane, carry) = (plane.xor(carry), plane.and(carry));
        }
        self.overflowed = self.overflowed.or(carry);
    }

    /// Adds other counters, lane by lane.
    #[inline(always)]
    pub fn add_counts(&mut self, other: &[V; PLANES]) {
        let mut carry = V::splat(0);
        for (plane, &other) in self.planes.iter_mut().zip(other) {
            carry = plane.add(other.pair(carry));
        }
        self.overflowed = self.overflowed.or(carry);
    }

    /// Half of each count, and the remainders. No count is above 2^PLANES.
    #[inline(always)]
    pub fn halved(mut self) -> ([V; PLANES], V) {
        let odd = std::mem::replace(&mut self.planes[0], self.overflowed);
        self.planes.rotate_left(1);
        (self.planes, odd)
    }

    /// The lanes that have not overflowed.
    #[inline(always)]
    pub fn lanes_left(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let words = self.overflowed.words();
            let open = words.iter().rev().fold(0u32, |open, &it| open << 1 | u32::from(it != !0));
            let at = open.trailing_zeros() as usize;
            let word = words.get_mut(at)?;
            let lane = 64 * at + word.trailing_ones() as usize;
            *word |= *word + 1;
            Some(lane)
        })
    }

    /// The lowest count that has not overflowed, and the first lane that has it.
    #[inline(always)]
    pub fn lowest(&self) -> (u64, u32) {
        let (mut count, mut beaten) = (0, self.overflowed);
        for &plane in self.planes.iter().rev() {
            count = count << 1 | narrow(&mut beaten, plane);
        }

        let mut lane = 0;
        for &word in beaten.words().iter().rev() {
            lane = if word == !0 { lane + 64 } else { word.trailing_ones() };
        }
        (count, lane)
    }
}

/// The lowest digit in `plane` among the lanes not yet `beaten`. Any higher digit beats its lane.
#[inline(always)]
fn narrow<V: Bits>(beaten: &mut V, plane: V) -> u64 {
    let all_set = beaten.or(plane).is_full();
    *beaten = beaten.or(plane.and(V::splat([!0, 0][usize::from(all_set)])));
    u64::from(all_set)
}
