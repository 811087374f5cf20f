//! Moments go in blocks, one to a bit. A user's tags pick bitmaps, which are added three into two
//! until one is left for each binary digit of the scores.

use std::array::from_fn;
use std::collections::HashMap;

const WORDS: usize = 32;
type Bitmap = [u64; WORDS];

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_ascii_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut take = |count| Vec::from_iter(words.by_ref().take(count));
    let [n, _, k] = take(3)[..] else { panic!("no header") };
    for _ in 0..n {
        let length = take(1)[0];
        take(length);
    }
    let (users, t) = (take(k * n), take(1)[0]);
    let moments = take(t * n);

    let mut codes = HashMap::new();
    let mut code = |(cell, tag): (usize, usize)| {
        let next = codes.len() as u32;
        *codes.entry((cell % n, tag)).or_insert(next) as usize
    };
    let users: Vec<usize> = users.into_iter().enumerate().map(&mut code).collect();
    let moments: Vec<usize> = moments.into_iter().enumerate().map(&mut code).collect();

    let mut wanted = vec![false; codes.len()];
    users.iter().for_each(|&code| wanted[code] = true);
    let (mut best, mut slots) = (vec![(0, 1); k], vec![0u32; codes.len()]);
    let mut carries = vec![[0; WORDS]; n];
    for (block, cells) in moments.chunks(64 * WORDS * n).enumerate() {
        let mut bitmaps = vec![[0; WORDS]];
        for (cell, &code) in cells.iter().enumerate().filter(|&(_, &code)| wanted[code]) {
            if slots[code] == 0 {
                slots[code] = bitmaps.len() as u32;
                bitmaps.push([0; WORDS]);
            }
            bitmaps[slots[code] as usize][cell / n / 64] |= 1 << (cell / n % 64);
        }
        for (user, best) in users.chunks(n).zip(&mut best) {
            let present = user.iter().map(|&code| slots[code] as usize).filter(|&slot| slot > 0);
            let (score, lane) = highest(present.map(|slot| &bitmaps[slot]), &mut carries);
            if score > best.0 {
                *best = (score, 64 * WORDS * block + lane + 1);
            }
        }
        cells.iter().for_each(|&code| slots[code] = 0);
    }
    best.iter().for_each(|(_, moment)| print!("{moment} "));
}

/// The most of `bitmaps` that have one bit in common, and the first such bit.
fn highest<'a>(bitmaps: impl Iterator<Item = &'a Bitmap>, carries: &mut [Bitmap]) -> (u32, usize) {
    let mut digits = [[0; WORDS]; 10];
    let (mut bitmaps, mut count, mut length) = (bitmaps.fuse(), 0, 1);
    while let Some(a) = bitmaps.next() {
        carries[count] = add(&mut digits[0], a, bitmaps.next().unwrap_or(&[0; WORDS]));
        count += 1;
    }
    while count > 1 {
        for pair in 0..count.div_ceil(2) {
            let b = if 2 * pair + 1 < count { &carries[2 * pair + 1] } else { &[0; WORDS] };
            carries[pair] = add(&mut digits[length], &carries[2 * pair], b);
        }
        (count, length) = (count.div_ceil(2), length + 1);
    }
    let (mut score, mut leaders) = (0, [!0; WORDS]);
    for digit in digits[..length].iter().chain(&carries[..count]).rev() {
        let ahead: Bitmap = from_fn(|word| leaders[word] & digit[word]);
        score *= 2;
        if ahead.iter().fold(0, |any, word| any | word) != 0 {
            (score, leaders) = (score + 1, ahead);
        }
    }
    let word = leaders.iter().position(|&word| word != 0).unwrap();
    (score, 64 * word + leaders[word].trailing_zeros() as usize)
}

/// Adds two bitmaps to `sum`, and returns the carry.
#[inline(always)]
fn add(sum: &mut Bitmap, a: &Bitmap, b: &Bitmap) -> Bitmap {
    from_fn(|word| {
        let (before, odd) = (sum[word], a[word] ^ b[word]);
        sum[word] ^= odd;
        a[word] & b[word] | before & odd
    })
}
