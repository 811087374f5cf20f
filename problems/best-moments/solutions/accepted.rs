//! Moments go in blocks, one to a bit. A user's tags pick bitmaps, which are added three into two
//! until one is left for each binary digit of the scores.

use std::collections::HashMap;

const WORDS: usize = 64;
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
            let (score, lane) = highest(present.map(|slot| &bitmaps[slot]).collect(), &mut carries);
            if score > best.0 {
                *best = (score, 64 * WORDS * block + lane + 1);
            }
        }
        cells.iter().for_each(|&code| slots[code] = 0);
    }
    best.iter().for_each(|(_, moment)| print!("{moment} "));
}

/// The most of `bitmaps` that have one bit in common, and the first such bit.
fn highest<'a>(mut bitmaps: Vec<&'a Bitmap>, mut spare: &'a mut [Bitmap]) -> (u32, usize) {
    let mut digits = Vec::new();
    while let Some(&(mut sum)) = bitmaps.pop() {
        let carries;
        (carries, spare) = spare.split_at_mut(bitmaps.len().div_ceil(2));
        for (pair, carry) in bitmaps.chunks(2).zip(&mut *carries) {
            add(&mut sum, pair[0], pair.get(1).unwrap_or(&&[0; WORDS]), carry);
        }
        digits.push(sum);
        bitmaps.clear();
        bitmaps.extend(&*carries);
    }
    let (mut score, mut leaders) = (0, [!0; WORDS]);
    for digit in digits.iter().rev() {
        score *= 2;
        if leaders.iter().zip(digit).fold(0, |any, (a, b)| any | a & b) != 0 {
            score += 1;
            leaders.iter_mut().zip(digit).for_each(|(a, b)| *a &= b);
        }
    }
    let word = leaders.iter().position(|&word| word != 0).unwrap();
    (score, 64 * word + leaders[word].trailing_zeros() as usize)
}

/// Adds two bitmaps to `sum`. As a function of its own, it becomes vector code.
#[inline(never)]
fn add(sum: &mut Bitmap, a: &Bitmap, b: &Bitmap, carry: &mut Bitmap) {
    for word in 0..WORDS {
        let odd = a[word] ^ b[word];
        carry[word] = a[word] & b[word] | sum[word] & odd;
        sum[word] ^= odd;
    }
}
