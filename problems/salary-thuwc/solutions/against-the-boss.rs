//! Wrong: an employee looks at the plan on the desk, not at the boss's.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    for query in queries.chunks(k) {
        let beats_boss = |row: &&[u32]| query[row[0] as usize - 1] < row[row[0] as usize];
        let winner = attempts.rchunks(k + 1).find(beats_boss).map_or(query, |row| &row[1..]);
        println!("{}", Vec::from_iter(winner.iter().map(u32::to_string)).join(" "));
    }
}
