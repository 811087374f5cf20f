//! Too slow: it plays the whole day for every query.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    let attempts: Vec<Vec<u32>> = attempts.chunks(k + 1).map(Vec::from).collect();
    for mut desk in queries.chunks(k).map(Vec::from) {
        for row in &attempts {
            let employee = row[0] as usize;
            if row[employee] > desk[employee - 1] {
                desk = row[1..].to_vec();
            }
        }
        println!("{}", Vec::from_iter(desk.iter().map(u32::to_string)).join(" "));
    }
}
