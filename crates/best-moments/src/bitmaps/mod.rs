//! Frequent tags: O(K T N / lanes), where a vector has 128, 256 or 512 lanes of one bit.
//!
//! Moments are taken a strip at a time, one to a lane. Each code gets a bitmap of the moments that
//! lack it, and adding a user's N bitmaps counts every moment's misses at once. The counters start
//! so high that they overflow on reaching the misses of the user's best moment so far, and a strip
//! is done once all have.
#![allow(unsafe_code)]

/// The plain methods of `Bits`, for a type that wraps a register and exists only where it may.
#[cfg(target_arch = "x86_64")]
macro_rules! by_intrinsics {
    ($splat:ident, $($name:ident: $intrinsic:ident),*) => {
        #[inline(always)]
        fn splat(word: u64) -> Self {
            // SAFETY: see the type.
            Self(unsafe { $splat(word as i64) })
        }
        $(#[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: see the type.
            Self(unsafe { $intrinsic(self.0, other.0) })
        })*
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod counters;
#[cfg_attr(not(feature = "shortcuts"), allow(dead_code))]
mod filter;
mod kernel;
mod portable;
mod within;

pub use self::counters::{Bits, Counters, Task};
use self::kernel::Job;
pub use self::within::{Query, within};
use crate::codes::Coded;
use crate::cost;
use crate::table::Match;
use crate::tuning::Tuning;
use fastio::Backend;

/// Moments in a strip.
pub fn lanes(backend: Backend) -> usize {
    match backend {
        _ if cfg!(feature = "avx512") && backend.has_avx512() => 512,
        _ if backend.has_avx2() => 256,
        _ => 128,
    }
}

/// Runs `task` on vectors of `lanes(backend)`.
pub fn run(task: impl Task, backend: Backend) {
    #[cfg(target_arch = "x86_64")]
    if backend.has_avx2() {
        if cfg!(feature = "avx512") && backend.has_avx512() {
            // SAFETY: the back end has AVX-512F.
            return unsafe { avx512::run(task) };
        }
        // SAFETY: the back end has AVX2.
        return unsafe { avx2::run(task) };
    }
    _ = backend;
    portable::run(task);
}

/// What `search` costs for so many `users`.
pub fn price(coded: &Coded, users: usize, tuning: Tuning) -> f64 {
    let codes = [coded.code_count(); 2];
    cost::bitmaps(tuning.backend, coded.users.width, codes, users, coded.moments.len())
}

/// Finds the best match of each listed user, none of whom can miss fewer than `fewest_misses`.
pub fn search(coded: &Coded, users: &mut [(u32, Match)], fewest_misses: u32, tuning: Tuning) {
    let work = price(coded, users.len(), tuning);
    let mut filter = None;
    if cfg!(feature = "shortcuts") {
        filter = filter::group_size(coded, users.len(), tuning);
    }
    let search_among = |moments, users: &mut [(u32, Match)]| {
        run(Job { coded, users, moments, fewest_misses, filter }, tuning.backend);
    };
    let moments = coded.moments.len();
    // Each thread has to build the strips that it searches, which for few users is most of the work.
    if cfg!(feature = "threads") && users.len() * 8 < moments {
        let each = moments.div_ceil(tuning.threads_for(work));
        let mut shares = vec![users.to_vec(); moments.div_ceil(each)];
        tuning.spread(work, (&mut shares, 1), |first, shares| {
            for (share, users) in (first..).zip(shares) {
                search_among(share * each..moments.min((share + 1) * each), users);
            }
        });
        for (index, user) in users.iter_mut().enumerate() {
            *user = shares.iter().fold(*user, |best, share| best.max(share[index]));
        }
        return;
    }
    tuning.spread(work, (users, 1), |_, users| search_among(0..moments, users));
}
