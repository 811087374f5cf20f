//! Best moments by a textbook index, on every core: `indexes inverted` or `indexes multi`. Tags are
//! 1 to M.

mod plain_io;

use std::cmp::Reverse;

struct Tables {
    width: usize,
    tags: usize,
    users: Vec<u32>,
    moments: Vec<u32>,
}

/// The moments of each key, in one array.
struct Lists {
    ends: Vec<u32>,
    moments: Vec<u32>,
}

impl Lists {
    fn new(key_count: usize, keys: &[usize]) -> Lists {
        let mut ends = vec![0; key_count + 1];
        keys.iter().for_each(|&key| ends[key] += 1);
        (1..=key_count).for_each(|key| ends[key] += ends[key - 1]);
        let mut moments = vec![0; keys.len()];
        for (moment, &key) in keys.iter().enumerate().rev() {
            ends[key] -= 1;
            moments[ends[key] as usize] = moment as u32;
        }
        Lists { ends, moments }
    }

    fn of(&self, key: usize) -> &[u32] {
        &self.moments[self.ends[key] as usize..self.ends[key + 1] as usize]
    }
}

/// `searcher` is called once a thread.
fn answer_all<S: FnMut(&[u32]) -> u32>(it: &Tables, searcher: impl Fn() -> S + Sync) -> Vec<u32> {
    let threads = std::thread::available_parallelism().unwrap().get();
    let share = (it.users.len() / it.width).div_ceil(threads) * it.width;
    let answer = |users: &[u32]| Vec::from_iter(users.chunks(it.width).map(searcher()));
    std::thread::scope(|scope| {
        let parts = Vec::from_iter(it.users.chunks(share).map(|part| scope.spawn(|| answer(part))));
        parts.into_iter().flat_map(|part| part.join().unwrap()).map(|best| best + 1).collect()
    })
}

fn inverted(it: &Tables) -> Vec<u32> {
    let column = |attribute: usize| {
        let tags = it.moments[attribute..].iter().step_by(it.width).map(|&tag| tag as usize);
        Lists::new(it.tags + 1, &Vec::from_iter(tags))
    };
    let columns = &Vec::from_iter((0..it.width).map(column));
    answer_all(it, || {
        let mut shared = vec![0u16; it.moments.len() / it.width];
        move |user: &[u32]| {
            let lists = || columns.iter().zip(user).map(|(lists, &tag)| lists.of(tag as usize));
            let mut best = u64::from(u32::MAX);
            for list in lists() {
                for &moment in list {
                    shared[moment as usize] += 1;
                    best = best.max(u64::from(shared[moment as usize]) << 32 | u64::from(!moment));
                }
            }
            if lists().map(<[u32]>::len).sum::<usize>() * 32 > shared.len() {
                shared.fill(0);
            } else {
                lists().flatten().for_each(|&moment| shared[moment as usize] = 0);
            }
            !(best as u32)
        }
    })
}

/// Multi-index hashing: each slice exactly, then each with one tag changed, then a scan.
fn multi(it: &Tables) -> Vec<u32> {
    let count = it.moments.len() / it.width;
    // About as many keys in a slice as there are moments.
    let ideal = (count.ilog(it.tags) as usize).clamp(1, it.width);
    let slices = (it.width + ideal / 2) / ideal;
    let length = it.width / slices;
    let digits = |row: &[u32]| Vec::from_iter(row.iter().map(|&tag| tag as u8 - 1));
    let key = |row: &[u8], slice: usize| {
        row[slice * length..][..length].iter().fold(0, |key, &tag| key * it.tags + tag as usize)
    };
    let moments = digits(&it.moments);
    let index = |slice| {
        let keys = Vec::from_iter(moments.chunks(it.width).map(|row| key(row, slice)));
        Lists::new(it.tags.pow(length as u32), &keys)
    };
    let indexes = Vec::from_iter((0..slices).map(index));
    let search = |user: &[u32]| {
        let user = digits(user);
        let rate = |moment: u32| {
            let row = &moments[moment as usize * it.width..][..it.width];
            (Reverse(row.iter().zip(&user).map(|(a, b)| u8::from(a != b)).sum::<u8>()), !moment)
        };
        let mut best = rate(0);
        for step in 0..2 * slices {
            let (lists, own) = (&indexes[step % slices], key(&user, step % slices));
            let mut visit = |key| lists.of(key).iter().for_each(|&it| best = best.max(rate(it)));
            if step < slices {
                visit(own);
            } else {
                for weight in (0..length as u32).map(|place| it.tags.pow(place)) {
                    let zeroed = own - own / weight % it.tags * weight;
                    let near = (0..it.tags).map(|tag| zeroed + tag * weight);
                    near.filter(|&near| near != own).for_each(&mut visit);
                }
            }
            if usize::from(best.0 .0) <= step {
                return !best.1;
            }
        }
        !(0..count as u32).map(rate).max().unwrap().1
    };
    answer_all(it, || search)
}

fn main() {
    let mut next = plain_io::numbers();
    let [width, tags, user_count] = [(); 3].map(|()| next() as usize);
    for _ in 0..width {
        (0..next()).for_each(|_| _ = next());
    }
    let users = Vec::from_iter((0..user_count * width).map(|_| next()));
    let moments = Vec::from_iter((0..next() as usize * width).map(|_| next()));
    let solve = if std::env::args().any(|word| word == "multi") { multi } else { inverted };
    let answers = solve(&Tables { width, tags, users, moments });
    plain_io::print_row(&mut std::io::BufWriter::new(std::io::stdout()), &answers);
}
