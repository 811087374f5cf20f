//! Best moments by a vector scan on every core, for tags of 1 to M where M and N are below 256. It
//! scores 32 moments at a time. With at most 16 tags it packs attributes into four bits, and looks
//! their points up by a byte shuffle, as product quantisation's fast scan does.

mod plain_io;

use std::arch::x86_64::*;

/// Vectors of moments that are scored side by side.
const SIDE_BY_SIDE: usize = 4;
const BLOCK: usize = 32 * SIDE_BY_SIDE;
/// Users who read a block while it is in the cache.
const BATCH: usize = 16;

/// For each block and each group of attributes, a byte for each moment.
type Block = [[u8; 32]; SIDE_BY_SIDE];

/// Each moment's points, if any has more than `best`.
#[target_feature(enable = "avx2")]
unsafe fn score<const PACKED: bool>(
    groups: &[Block],
    wishes: &[[u8; 32]],
    best: u8,
) -> Option<Block> {
    let load = |bytes: &[u8; 32]| _mm256_loadu_si256(bytes.as_ptr().cast());
    let mut sums = [_mm256_setzero_si256(); SIDE_BY_SIDE];
    for (codes, wish) in groups.iter().zip(wishes) {
        for (sum, codes) in sums.iter_mut().zip(codes) {
            *sum = match PACKED {
                true => _mm256_add_epi8(*sum, _mm256_shuffle_epi8(load(wish), load(codes))),
                false => _mm256_sub_epi8(*sum, _mm256_cmpeq_epi8(load(wish), load(codes))),
            };
        }
    }
    let top = _mm256_max_epu8(_mm256_max_epu8(sums[0], sums[1]), _mm256_max_epu8(sums[2], sums[3]));
    let above = _mm256_subs_epu8(top, _mm256_set1_epi8(best as i8));
    (_mm256_testz_si256(above, above) == 0)
        .then(|| std::mem::transmute::<[__m256i; SIDE_BY_SIDE], Block>(sums))
}

fn main() {
    let mut next = plain_io::numbers();
    let [width, tags, user_count] = [(); 3].map(|()| next() as usize);
    for _ in 0..width {
        (0..next()).for_each(|_| _ = next());
    }
    let users = Vec::from_iter((0..user_count * width).map(|_| next() as u8 - 1));
    let moments = Vec::from_iter((0..next() as usize * width).map(|_| next() as u8 - 1));
    let (count, is_packed) = (moments.len() / width, tags <= 16);
    let bits = tags.next_power_of_two().ilog2().max(1) as usize;
    let each = if is_packed { 4 / bits } else { 1 };
    let pack =
        |tags: &[u8]| tags.iter().rev().fold(0, |code, &tag| code << bits | u32::from(tag)) as u8;
    let groups = width.div_ceil(each);

    // Copies of the last moment fill its block, and lose every tie.
    let mut blocks = vec![[[0; 32]; SIDE_BY_SIDE]; count.div_ceil(BLOCK) * groups];
    for place in 0..count.next_multiple_of(BLOCK) {
        let row = &moments[place.min(count - 1) * width..][..width];
        for (group, tags) in row.chunks(each).enumerate() {
            blocks[place / BLOCK * groups + group][place % BLOCK / 32][place % 32] = pack(tags);
        }
    }
    let wish = |tags: &[u8]| -> [u8; 32] {
        let agrees = |code: usize, at: usize| {
            ((code % 16) >> (at * bits)) % (1 << bits) == usize::from(tags[at])
        };
        std::array::from_fn(|code| {
            if is_packed {
                (0..tags.len()).filter(|&at| agrees(code, at)).count() as u8
            } else {
                tags[0]
            }
        })
    };
    let answer = |users: &[u8]| {
        let wishes = Vec::from_iter(users.chunks(width).flat_map(|row| row.chunks(each)).map(wish));
        let mut best = vec![(0, 0); users.len() / width];
        for (first, block) in (0..).step_by(BLOCK).zip(blocks.chunks(groups)) {
            for (best, wishes) in best.iter_mut().zip(wishes.chunks(groups)) {
                // SAFETY: the benchmark runs this only where there is AVX2.
                let sums = unsafe {
                    if is_packed {
                        score::<true>(block, wishes, best.0)
                    } else {
                        score::<false>(block, wishes, best.0)
                    }
                };
                for (place, &points) in (first..).zip(sums.iter().flatten().flatten()) {
                    *best = if points > best.0 { (points, place) } else { *best };
                }
            }
        }
        best.into_iter().map(|(_, place): (u8, u32)| place + 1)
    };
    let share = user_count.div_ceil(std::thread::available_parallelism().unwrap().get()) * width;
    let answers: Vec<u32> = std::thread::scope(|scope| {
        let of_part = |part| {
            scope
                .spawn(move || Vec::from_iter(<[u8]>::chunks(part, BATCH * width).flat_map(answer)))
        };
        Vec::from_iter(users.chunks(share).map(of_part))
            .into_iter()
            .flat_map(|it| it.join().unwrap())
            .collect()
    });
    plain_io::print_row(&mut std::io::BufWriter::new(std::io::stdout()), &answers);
}
