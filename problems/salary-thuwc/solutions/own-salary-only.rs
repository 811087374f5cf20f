//! Wrong: the whole plan is replaced, not one salary.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    let mut highest = vec![0; k];
    for row in attempts.chunks(k + 1) {
        let employee = row[0] as usize;
        highest[employee - 1] = row[employee].max(highest[employee - 1]);
    }
    for query in queries.chunks(k) {
        let raised = Vec::from_iter(query.iter().zip(&highest).map(|(a, b)| *a.max(b)));
        println!("{}", Vec::from_iter(raised.iter().map(u32::to_string)).join(" "));
    }
}
