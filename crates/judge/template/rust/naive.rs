//! Tries every stretch.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let values = text.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
    let (values, mut best) = (Vec::from_iter(values), i64::MIN);
    for start in 0..values.len() {
        let mut sum = 0;
        for value in &values[start..] {
            sum += value;
            best = best.max(sum);
        }
    }
    println!("{best}");
}
