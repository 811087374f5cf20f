//! Estimated nanoseconds on one core. Only their ratios matter; `just bench sweep` checks them.

use fastio::Backend;

pub fn scan(attributes: usize, users: usize, moments: usize) -> f64 {
    users as f64 * moments as f64 * (1.6 + pair(attributes))
}

/// Comparing two rows: the cells left over from whole vectors cost extra.
fn pair(attributes: usize) -> f64 {
    1.4 + attributes as f64 * 0.065 + (attributes % 8) as f64 * 0.35
}

/// Renumbering and indexing, which every strategy but the scan pays first. Tags that lie far apart
/// need hashing, or tables that miss the cache.
pub fn preparation(attributes: usize, users: usize, moments: usize, far_apart: bool) -> f64 {
    let per_cell = if far_apart { 6.0 } else { 2.0 };
    (users as f64 * 2.0 + moments as f64 * 0.8) * (attributes as f64 * per_cell + 16.0)
}

/// Looking up the code of each of `cells` in a table.
pub fn lookups(cells: usize, codes: usize) -> f64 {
    cells as f64 * if codes > 250_000 { 8.0 } else { 3.0 }
}

/// Counting the codes, and the one pass over the cells that any strategy then makes.
pub fn census(cells: usize, codes: usize) -> f64 {
    lookups(cells, codes) + codes as f64 * 10.0
}

/// Filling posting lists, on one thread.
pub fn listing(entries: u64) -> f64 {
    entries as f64 * 20.0
}

/// Most lookups go to the `popular` ones among the `codes`.
pub fn bitmaps(
    backend: Backend,
    attributes: usize,
    [codes, popular]: [usize; 2],
    users: usize,
    moments: usize,
) -> f64 {
    let lanes = crate::bitmaps::lanes(backend);
    let among = |codes: usize| match codes * lanes / 8 {
        0..=32_768 => 0.4,
        32_769..=786_432 => 0.8,
        bytes => (bytes as f64 / 600_000.0).clamp(2.5, 14.0),
    };
    let per_bitmap = among(codes);
    let per_user = 4.0 + attributes as f64 * (2.0 * among(popular) + per_bitmap) / 3.0;
    let per_strip = users as f64 * per_user + codes as f64 * per_bitmap;
    let setup = (moments * attributes) as f64 * 2.0 * per_bitmap + users as f64 * 24.0;
    setup + moments.div_ceil(lanes) as f64 * per_strip
}

/// Sorting the rows, and listing their prefixes from `floor` codes up. Each side takes one thread.
pub fn prefix_listing(attributes: usize, floor: usize, users: usize, moments: usize) -> f64 {
    let per_row = attributes * 5 + attributes * attributes / 8 + (attributes + 1 - floor) * 3;
    (per_row * 2 * users.max(moments)) as f64
}

/// Entering a moment's prefix of `length` codes in the bitmaps, where so many `ranks` are in use.
pub fn prefix_lane(backend: Backend, length: usize, ranks: usize) -> f64 {
    6.0 + length as f64 * 1.3 + ranks as f64 / crate::bitmaps::lanes(backend) as f64
}

/// Scoring a user's prefix of `length` codes against a list of `moments`.
pub fn prefix_visit(backend: Backend, length: usize, moments: usize) -> f64 {
    let strips = 1.0 + moments as f64 / crate::bitmaps::lanes(backend) as f64;
    9.0 + strips * (8.0 + length as f64)
}

/// One subset of the attributes.
pub fn projection(users: usize, moments: usize) -> f64 {
    500.0 + (users + moments) as f64 * 4.0
}

/// Visiting `hits` entries of posting lists, and scoring each on `frequent` other attributes.
pub fn postings(hits: u64, frequent: usize, moments: usize) -> f64 {
    let fetching = if frequent * moments > 250_000 { 35.0 } else { 5.0 };
    hits as f64 * if frequent == 0 { 1.5 } else { fetching + 3.0 * pair(frequent) }
}

/// Packing the moments, and comparing the first few users with them.
pub fn near_attempt(attributes: usize, users: usize, moments: usize) -> f64 {
    (users + moments * 2) as f64 * attributes as f64 * 0.15 + moments as f64 * 10.0
}

/// Sorting moments of so many `words` into buckets.
pub fn bucket_sorting(words: usize, moments: usize) -> f64 {
    moments as f64 * (6.0 + words as f64 * 1.5) * if moments * words > 200_000 { 2.0 } else { 1.0 }
}

/// Scoring a bucket of `met` moments.
pub fn bucket(backend: Backend, words: usize, met: f64) -> f64 {
    15.0 + (met + 8.0) * packed_pair(backend, words)
}

/// Packing one user, and scoring all the moments, which may not fit the cache.
pub fn packed_scan(backend: Backend, words: usize, moments: usize) -> f64 {
    let fetching = if moments * words > 100_000 { 2.0 } else { 1.0 };
    30.0 + words as f64 * 8.0 + moments as f64 * packed_pair(backend, words) * fetching
}

pub fn packed_pair(backend: Backend, words: usize) -> f64 {
    if backend.has_avx2() { 0.15 + words as f64 * 0.08 } else { 1.0 + words as f64 * 0.3 }
}

/// Meeting one more centre of a ball: every user does, and half of the moments.
pub fn centre(backend: Backend, attributes: usize, users: usize, moments: usize) -> f64 {
    (users + moments / 2) as f64 * (10.0 + attributes as f64 * 0.5)
        / crate::bitmaps::lanes(backend) as f64
}
