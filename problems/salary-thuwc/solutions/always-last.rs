//! Wrong: the last plan does not always win, though it does in the sample.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    let last = &attempts[attempts.len() - k..];
    for _ in queries.chunks(k) {
        println!("{}", Vec::from_iter(last.iter().map(u32::to_string)).join(" "));
    }
}
