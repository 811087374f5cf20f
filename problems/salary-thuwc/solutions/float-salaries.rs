//! Wrong: 32-bit floats cannot tell neighbouring large salaries apart.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    for query in queries.chunks(k) {
        let plan = attempts.chunks(k + 1).fold(query, |desk, row| {
            let own = row[0] as usize;
            if row[own] as f32 > desk[own - 1] as f32 {
                &row[1..]
            } else {
                desk
            }
        });
        println!("{}", Vec::from_iter(plan.iter().map(u32::to_string)).join(" "));
    }
}
