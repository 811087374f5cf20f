//! Best moments by plain loops, which the compiler vectorises. It answers every STRIDEth user.

mod plain_io;

fn main() {
    let stride = std::env::args().nth(1).map_or(1, |stride| stride.parse().unwrap());
    let mut next = plain_io::numbers();
    let [n, _, k] = [(); 3].map(|()| next() as usize);
    for _ in 0..n {
        (0..next()).for_each(|_| _ = next());
    }
    let users = Vec::from_iter((0..k * n).map(|_| next()));
    let moments = Vec::from_iter((0..next() as usize * n).map(|_| next()));
    let best = |user: &[u32]| {
        let (mut best, mut best_score) = (1, 0);
        for (number, moment) in (1..).zip(moments.chunks_exact(n)) {
            let score: u32 = user.iter().zip(moment).map(|(a, b)| u32::from(a == b)).sum();
            if score > best_score {
                (best, best_score) = (number, score);
            }
        }
        best
    };
    let answers = Vec::from_iter(users.chunks_exact(n).step_by(stride).map(best));
    plain_io::print_row(&mut std::io::BufWriter::new(std::io::stdout()), &answers);
}
