//! Wrong: it takes a plan that outlasts 2,000 attempts to be final. Random tests agree.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let order = if cfg!(reordered) { [1, 2, 0] } else { [0, 1, 2] };
    let [n, _, k] = order.map(|position| numbers[position] as usize);
    let (attempts, queries) = numbers[3..].split_at(n * (k + 1));
    let rows: Vec<&[u32]> = attempts.chunks(k + 1).collect();
    let replacement = |plan: &[u32], from: usize| {
        let raises = |row: &[u32]| row[row[0] as usize] > plan[row[0] as usize - 1];
        (from..n).take(2000).find(|&time| raises(rows[time]))
    };
    let mut ending = vec![0; n];
    for time in (0..n).rev() {
        ending[time] = replacement(&rows[time][1..], time + 1).map_or(time, |next| ending[next]);
    }
    for query in queries.chunks(k) {
        let plan = replacement(query, 0).map_or(query, |time| &rows[ending[time]][1..]);
        println!("{}", Vec::from_iter(plan.iter().map(u32::to_string)).join(" "));
    }
}
