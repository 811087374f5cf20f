//! Wrong: a forged plan can be replaced in its turn.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    for query in queries.chunks(k) {
        let raises = |row: &&[u32]| row[row[0] as usize] > query[row[0] as usize - 1];
        let plan = attempts.chunks(k + 1).find(raises).map_or(query, |row| &row[1..]);
        println!("{}", Vec::from_iter(plan.iter().map(u32::to_string)).join(" "));
    }
}
